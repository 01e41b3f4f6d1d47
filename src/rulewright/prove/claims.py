"""A theorem to be proved, and one obligation towards it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rulewright.ir.spec import Theorem
from rulewright.ir.types import Type
from rulewright.prove.counting import counted_together
from rulewright.prove.encoder import Conjunct
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.symbolic import Symbolic, leaves
from rulewright.prove.system import System
from rulewright.prove.terms import Formula, Symbol, Term, all_of, digest_of, eq, implies, is_cell, subterms
from rulewright.semantics.interpreter import Values

#: A hard query is split on this many unknowns at most, each with no more than a few values.
_MOST_SPLITS, _FEW = 3, 10


@dataclass(frozen=True)
class Claim:
    theorem: Theorem
    #: The invariants that its proof may take to hold before a move.
    assumed: tuple[Theorem, ...]
    #: Those of them whose own proofs do not lean on this one, so that it may be a mere corollary of theirs.
    earlier: tuple[Theorem, ...] = ()
    #: Those that it may take as well, each only if a step fails without it.
    spare: tuple[Theorem, ...] = ()
    #: Whether new helpers may be sought for it.
    infers: bool = False
    #: Where an earlier search for them has stopped.
    tried: tuple[tuple[Theorem, float], ...] = ()


@dataclass(frozen=True)
class Obligation:
    """That the goals follow from the hypotheses, for all allowed parameters."""

    system: System
    #: If there is a move, the first is that it is legal.
    hypotheses: list[Formula]
    goals: list[Conjunct]
    #: The states and the move that it speaks of, by what to call them.
    states: dict[str, Values] = field(default_factory=dict)
    move: Values = ()
    #: The sizes of the sets that are counted together.
    sizes: tuple[Term, ...] = ()
    #: Further values that explain a failure, by what to call them.
    values: dict[str, tuple[Type, Symbolic]] = field(default_factory=dict)
    #: An obligation that would do instead, and is often far smaller.
    shortcut: "Obligation | None" = None
    #: It speaks only of where these hold. They are no hypotheses, for no played position need meet them.
    cases: tuple[Formula, ...] = ()
    #: The effect that it speaks of, if that is only a part of the move.
    effect: str = ""

    @property
    def kind(self) -> str:
        """The same for its like: for other players or colours, say, and in other cases of the parameters."""
        span = self.goals[0].span
        return (
            f"{self.effect} {span.place}:{span.column} {span.brief} {len(self.goals) > 1} {len(self.cases)}"
        )

    @cached_property
    def goal(self) -> Formula:
        return implies(all_of(self.cases), all_of(each.formula for each in self.goals))

    @cached_property
    def given(self) -> list[Formula]:
        given = [each for each in dict.fromkeys([*self.system.allowed, *self.hypotheses]) if each is not True]
        goals: list[Formula] = [each.formula for each in self.goals if each.formula is not True]
        if set(goals) <= set(given):
            # The move leaves the claim alone. With nothing else in it, this outlives most edits of the spec.
            return goals
        return [*given, *self.system.coordinates([*given, self.goal])]

    @cached_property
    def digest(self) -> bytes:
        parts = [[self.goal], self.given, self.sizes, cells_in(self.move)]
        own = hashlib.sha256(repr([list(map(digest_of, each)) for each in parts]).encode()).digest()
        return own + (self.shortcut.digest if self.shortcut else b"")

    @cached_property
    def pieces(self) -> list["Obligation"]:
        """Smaller ones that together would do: one for each goal or, of a single goal, for each value of an unknown."""
        if (
            len(
                open_goals := [
                    each for each in self.goals if each.formula is not True and each.formula not in self.given
                ]
            )
            > 1
        ):
            return [replace(self, goals=[each], shortcut=None) for each in open_goals]
        if not open_goals or (unknown := _most_deciding(open_goals[0].formula, self.cases)) is None:
            return []
        assert isinstance(unknown.op, Symbol)
        return [
            replace(self, cases=(*self.cases, eq(unknown, value)), shortcut=None)
            for value in range((unknown.op.high or 0) + 1)
        ]

    def assuming(self, hypotheses: Sequence[Formula]) -> "Obligation":
        return replace(self, hypotheses=[*self.hypotheses, *hypotheses])

    def query(self, breadth: Breadth) -> Query:
        counting = counted_together(self.sizes, cells_in(self.move)) if breadth > Breadth.BARE else ()
        return Query([*self.given, *counting], self.goal, cells_in(self.move), breadth)


def _most_deciding(goal: Formula, cases: Sequence[Formula]) -> Term | None:
    """The unknown of few values on which most choices in the goal hang, such as the player who moves."""
    if len(cases) >= _MOST_SPLITS:
        return None
    tests = Counter(each.args[0] for each in subterms([goal]) if each.op == "ite")
    weights, taken = Counter[Term](), set(subterms(cases))
    for test, count in tests.items():
        for each in subterms([test], lambda part: part.op in ("not", "and", "or", "=")):
            if (
                isinstance(each.op, Symbol)
                and not each.args
                and each.op.low == 0
                and (each.op.high or _FEW) < _FEW
            ):
                weights[each] += count
    return next((each for each, _ in weights.most_common() if each not in taken), None)


def cells_in(value: Symbolic) -> list[Term]:
    return list(filter(is_cell, leaves(value)))
