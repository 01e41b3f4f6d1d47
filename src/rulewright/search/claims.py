"""Which of a spec's theorems play should bear out."""

from rulewright.frontend.syntax import hyphenated
from rulewright.ir.spec import Spec, Theorem
from rulewright.semantics.setup import Setup, broken_by


def checked_invariants(setup: Setup) -> list[Theorem]:
    """All but those that the readings declare that they break, and the helpers that serve those.

    An inferred helper is nobody's claim: where it fails, the prover looks for another.
    """
    theorems, broken = setup.spec.theorems, broken_by(setup.spec, setup.readings)
    pending = [theorems[id] for id in broken if id in theorems]
    while pending:
        uses = pending.pop().uses
        for theorem in setup.spec.invariants:
            serves = theorem.is_helper and not theorem.range_of and (uses is None or theorem.id in uses)
            if serves and theorem.id not in broken:
                broken.add(theorem.id)
                pending.append(theorem)
    return [
        theorem for theorem in setup.spec.invariants if theorem.id not in broken and not theorem.is_inferred
    ]


def not_claimed(setup: Setup) -> set[str]:
    """The theorems that the readings declare broken, and those that the game waives."""
    return {*broken_by(setup.spec, setup.readings), *setup.spec.waived}


def claims_of(setup: Setup) -> list[Theorem]:
    """The theorems that one game can refute, and that are not declared broken."""
    broken = not_claimed(setup)
    others = (each for each in setup.spec.theorems.values() if each.kind not in ("invariant", "secret"))
    claimed = (each for each in others if each.id not in broken)
    return [*checked_invariants(setup), *claimed, *odds_claims(setup.spec)]


def odds_claims(spec: Spec) -> list[Theorem]:
    """That chance can be drawn. Play tests this, and the prover does not: its theorems cover every legal outcome."""
    return [
        Theorem(
            f"odds-of-{hyphenated(name)}",
            "odds",
            f"Whenever chance can play `{name}`, some outcome has odds above 0.",
            action.odds.span,
            actions=(name,),
        )
        for name, action in spec.actions.items()
        if action.odds
    ]


def every_claim(spec: Spec) -> dict[str, Theorem]:
    return spec.theorems | {each.id: each for each in odds_claims(spec)}
