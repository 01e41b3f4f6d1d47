"""How far the proof of one theorem has come."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.cases import Case
from rulewright.prove.obligations import ANY_STATE, COROLLARY, OPENING
from rulewright.prove.tasks import Result

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Failure:
    """A step that is not proved: for good or, if it is deferred, so far."""

    theorem: Theorem
    case: Case
    step: str
    result: Result
    #: The invariants that its proof had assumed before they failed, or for which it is waiting.
    lost: tuple["Failure", ...] = field(default=(), repr=False)

    @property
    def summary(self) -> str:
        place = {OPENING: "at the opening", ANY_STATE: "between moves"}.get(
            self.step, f"across `{self.step}`"
        )
        case = f" ({self.case.label})" if self.case.label else ""
        match self.result.kind:
            case "not inductive" if self.step == OPENING:
                return f"not shown to hold {place}{case}"
            case "not inductive" if self.step == ANY_STATE:
                what = "nobody can move" if self.theorem.kind == "no-dead-end" else "it fails"
                return f"the invariants allow a state in which {what}{case}"
            case "not inductive":
                return f"not inductive {place}{case}"
            case "vacuous":
                return (
                    f"a played position does not meet the hypotheses {place}{case}, so the proof may be empty"
                )
        return f"{self.result.details} {place}{case}"


@dataclass
class Goal:
    theorem: Theorem
    #: Those of an induction.
    every_step: tuple[str, ...]
    #: The steps that are proved.
    results: dict[tuple[Case, str], Result] = field(default_factory=dict)
    #: For each step, its last result in any case, which the next try begins from.
    last: dict[str, Result] = field(default_factory=dict)
    #: The invariants that a step has been found to need.
    needs: set[str] = field(default_factory=set)
    #: How much each step takes.
    patience: dict[str, int] = field(default_factory=dict)
    deferred: dict[tuple[Case, str], Failure] = field(default_factory=dict)
    failure: Failure | None = None
    lost: dict[str, Failure] = field(default_factory=dict)
    #: Whether it is being derived from other invariants. That is tried if an induction is hard.
    is_corollary: bool = False
    was_corollary: bool = False
    #: The new helpers that it has brought in.
    guesses: int = 0

    @property
    def steps(self) -> tuple[str, ...]:
        return (COROLLARY,) if self.is_corollary else self.every_step

    @property
    def has_failed(self) -> bool:
        return self.failure is not None and not self.is_corollary

    @property
    def uses(self) -> list[str]:
        return [each.id for (_, step), it in self.results.items() if step in self.steps for each in it.uses]

    def leave_corollary(self, *, may_return: bool) -> None:
        """What it was derived from may now be derived from it, so that must be forgotten."""
        self.results = {place: each for place, each in self.results.items() if place[1] != COROLLARY}
        self.is_corollary, self.was_corollary = False, not may_return

    def lacking(self, cases: Iterable[Case]) -> list[tuple[Case, str]]:
        return [(case, step) for case in cases for step in self.steps if (case, step) not in self.results]


def uses_of(spec: Spec, theorem: Theorem) -> list[str]:
    """The spec's invariants that a theorem's proof may assume. Ranges and inferred helpers are always among them."""
    return [
        each.id
        for each in spec.invariants
        if each.range_of or each.is_inferred or theorem.uses is None or each.id in (*theorem.uses, theorem.id)
    ]


def with_what_they_use(
    known: Mapping[str, _Item], ids: Iterable[str], uses: Callable[[_Item], Iterable[str]]
) -> list[str]:
    found, pending = dict[str, None](), list(ids)
    while pending:
        if (id := pending.pop()) not in found:
            found[id] = None
            pending += uses(known[id])
    return list(found)
