"""What an undecided verdict says: the step that fails, what was tried, and what to try next."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rulewright.ir.spec import Theorem
from rulewright.prove.cases import Plan
from rulewright.prove.goals import Failure
from rulewright.prove.obligations import OPENING
from rulewright.prove.verdicts import Verdict, name_of_a_query, scope_of
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup

_MOST_LISTED = 3


@dataclass
class Tried:
    """What a run has done for all its theorems."""

    moves: int = 0
    states: int = 0
    #: The setups in which every state was visited, and no theorem that is still open fails.
    holds_for: Plan | None = None
    #: Why no induction could begin.
    problem: str | None = None


def undecided(
    setup: Setup, given: Mapping[str, Json], theorem: Theorem, failure: Failure | None, tried: Tried
) -> Verdict:
    if failure:
        lines = [
            failure.summary,
            *_details(failure),
            *_what_was_tried(setup, theorem, failure, tried),
            _advice(failure),
        ]
    elif tried.problem:
        lines = [tried.problem]
    elif theorem.kind == "ranking" and not theorem.function:
        advice = "Add a `@ranking` to the proofs: numbers that every move lowers."
        lines = ["there is no ranking", *_what_was_tried(setup, theorem, None, tried), f"Next: {advice}"]
    else:
        lines = ["the time ran out before its turn", "Next: Raise --time-limit, or name it with --theorem."]
    scripts = (
        {
            name_of_a_query(theorem, failure.case, failure.step, "undecided"): it
            for it in failure.result.scripts
        }
        if failure
        else {}
    )
    return Verdict(
        theorem,
        "undecided",
        scope_of(setup, given, {}),
        dict(given),
        reason="\n".join(filter(None, lines)),
        scripts=scripts,
    )


def _details(failure: Failure) -> Iterator[str]:
    theorem, result = failure.theorem, failure.result
    assumed = {theorem.id, *(each.id for each in result.uses)}
    written = [
        *(theorem.uses or ()),
        *(each.theorem.id for each in failure.lost if not each.theorem.is_inferred),
    ]
    if lost := [id for id in dict.fromkeys(written) if id not in assumed]:
        yield f"It could not assume {', '.join(lost)}, which did not hold up."
    if theorem.kind == "ranking" and theorem.formula:
        yield f"The ranking was inferred: {theorem.formula.span.text}"
    if result.kind == "not inductive":
        yield result.details


def _what_was_tried(setup: Setup, theorem: Theorem, failure: Failure | None, tried: Tried) -> Iterator[str]:
    done = [f"up to {tried.moves:,} moves of random play"] if tried.moves else []
    done += [f"a visit to {tried.states:,} states"] if tried.states and theorem.kind != "secret" else []
    if done:
        yield f"Tried: {' and '.join(done)}, with no game that breaks it."
    if tried.holds_for and theorem.kind != "secret":
        scope = scope_of(setup, tried.holds_for.fixed, tried.holds_for.tied)
        yield f"It holds in every state of the usual game, which --param can fix for a proof: {scope}."
    guesses = [each for each in failure.lost if each.theorem.is_inferred] if failure else []
    if guesses:
        yield f"Tried: {len(guesses)} inferred helper(s), true in play but not proved:"
        yield from (f"  {each.theorem.text}: {each.summary}" for each in guesses[:_MOST_LISTED])


def _advice(failure: Failure) -> str:
    match failure.result.kind:
        case "not inductive" if failure.step == OPENING:
            return "Next: Narrow a parameter's range, add an `@assumption`, or mend the opening."
        case "not inductive":
            where = "" if failure.theorem.uses is None else ", and name it in `uses`"
            return f"Next: If no game reaches such a state, add a helper invariant that rules it out{where}."
        case "limit" if failure.result.is_hasty:
            return "Next: Raise --time-limit, name it with --theorem, or fix small parameters with --param."
        case "limit":
            return "Next: Fix small parameters with --param, split the claim with `and` or `all`, or give --effort 3."
    return ""
