"""What an engine has been seen to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rulewright.conform.protocol.engine import FaultKind
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup

Kind: TypeAlias = (
    Literal["differs", "allows", "refuses", "chooses", "shows", "leans", "garbles", "wavers", "breaks"]
    | FaultKind
)
#: The kinds of discrepancy that another reading could explain.
OF_THE_RULES = ("differs", "allows", "refuses", "chooses")


@dataclass(frozen=True)
class Script:
    """A game to be sent to the engine as it is, or one that has been."""

    params: dict[str, Json]
    readings: dict[str, str]
    seed: int
    moves: Sequence[Move]
    #: That of its record, if it has one.
    note: str = ""
    #: Where the moves start, if not at the opening.
    position: dict[str, Json] | None = None
    #: The observables that the engine has had right: at the start, and after each move.
    agreed: Sequence[frozenset[str]] = ()

    def setup(self, spec: Spec, readings: Mapping[str, str] | None = None) -> Setup:
        return Setup(spec, self.params, {**self.readings, **(readings or {})}).from_position(self.position)


@dataclass(frozen=True)
class Discrepancy:
    """One time that something went wrong. The last move of the game shows it."""

    kind: Kind
    #: What it concerns: the observables that differ, a rule and its guard, an action's legality, a theorem.
    subjects: tuple[str, ...]
    message: str
    game: Script
    #: The points that the move reached.
    points: Mask = 0
    #: The wrong values that the engine has reported.
    answer: Mapping[str, Json] = field(default_factory=dict)
    #: Whether the engine has said that nobody can move, in a game that it has not ended.
    is_stuck: bool = False
    loop: int | None = None
    log: str = ""

    @property
    def moves(self) -> Sequence[Move]:
        return self.game.moves

    @property
    def agreed(self) -> frozenset[str]:
        """The observables that were right beside the wrong ones."""
        return self.game.agreed[-1] if self.answer else frozenset()

    @property
    def symptom(self) -> tuple[Kind, tuple[str, ...]]:
        return self.kind, self.subjects

    @property
    def is_slow(self) -> bool:
        """Whether seeing it again would take a whole timeout."""
        return self.kind == "hangs"

    def is_like(self, other: "Discrepancy") -> bool:
        if self.kind == other.kind == "differs":
            return not set(self.subjects).isdisjoint(other.subjects)
        return self.symptom == other.symptom

    def errs_like(self, other: "Discrepancy") -> bool:
        """To end a game too early is another mistake than to miss its end."""
        shared = self.answer.keys() & other.answer.keys()
        return self.is_like(other) and all(
            (self.answer[it] is None) == (other.answer[it] is None) for it in shared
        )
