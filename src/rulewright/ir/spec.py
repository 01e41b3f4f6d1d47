"""A whole spec, checked: what the front end hands to everything else."""

import typing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from rulewright.ir.nodes import Expr, Local, Statement, walk
from rulewright.ir.source import Span
from rulewright.ir.types import CHANCE, EnumType, IndexType, Type, is_collection

LANGUAGES = (1, 2)
#: Unless a game says otherwise, one that reaches this many moves is given up as unfinished.
MOVE_CAP = 3000

#: The two theorems that every game has.
NO_DEAD_END = "no-dead-end"
GAME_ENDS = "game-ends"


@dataclass(frozen=True)
class Function:
    """What definitions and effects share. `name` is qualified by the file, as in `scoring.pull`."""

    name: str
    text: str
    span: Span
    parameters: tuple[Local, ...]
    #: The id of the rule that this function is, if it is one.
    rule: str | None


@dataclass(frozen=True)
class Definition(Function):
    body: Expr


@dataclass(frozen=True)
class Effect(Function):
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Rule:
    """A sentence of the rulebook. Its text may hold placeholders, which `Setup.prose` fills."""

    id: str
    title: str
    text: str
    cites: tuple[str, ...]
    source: str
    chapter: str
    function: str
    span: Span


@dataclass(frozen=True)
class Chapter:
    name: str
    title: str
    text: str


@dataclass(frozen=True)
class Guard:
    #: The id of the rule that explains a refusal.
    rule: str
    condition: Expr
    span: Span
    #: Whether the rules mean everybody to learn from a move that it held.
    is_open: bool = False

    @cached_property
    def names(self) -> frozenset[str]:
        """Of the arguments and bound names that it speaks of."""
        return frozenset(node.name for node in walk(self.condition) if isinstance(node, Local))


@dataclass(frozen=True)
class Action:
    """A kind of move."""

    name: str
    rule: str
    actor: Local
    arguments: tuple[Local, ...]
    #: For some arguments, the collection of the values that a well-formed move can have.
    one_of: dict[str, Expr]
    guards: tuple[Guard, ...]
    odds: Expr | None
    effect: str
    #: The arguments that nobody sees but a player who makes the move.
    concealed: tuple[str, ...] = ()

    @property
    def is_wide(self) -> bool:
        """Whether an argument is a set or a multiset, so that the moves may be too many to list."""
        return any(is_collection(each.type) for each in self.arguments)

    @property
    def has_public_odds(self) -> bool:
        """Whether everybody sees something of what chance does, and no guard says that this tells them more."""
        is_seen = not self.concealed or len(self.concealed) < len(self.arguments)
        return self.is_chance and is_seen and not any(each.is_open for each in self.guards)

    @property
    def is_chance(self) -> bool:
        return self.actor.type == CHANCE

    @property
    def locals(self) -> tuple[Local, ...]:
        """What the guards and the effect take."""
        return self.actor, *self.arguments


@dataclass(frozen=True)
class Parameter:
    name: str
    text: str
    type: Type
    default: Expr
    standing: str
    source: str
    span: Span
    #: Whether the spec says that the players choose it before a game.
    at_table: bool = False


@dataclass(frozen=True)
class StateVariable:
    name: str
    text: str
    type: Type
    span: Span


@dataclass(frozen=True)
class Reading:
    id: str
    text: str
    because: str
    breaks: tuple[str, ...]
    span: Span


@dataclass(frozen=True)
class Ruling:
    id: str
    question: str
    default: str
    readings: dict[str, Reading]
    span: Span


TheoremKind: TypeAlias = typing.Literal["invariant", "transition", "no-dead-end", "ranking", "secret", "odds"]


@dataclass(frozen=True)
class Theorem:
    id: str
    kind: TheoremKind
    text: str
    span: Span
    #: The claim, the rank, or what a player may know. None if there is nothing to state, or no rank yet.
    function: str | None = None
    #: Helpers, and the invariants made from declared ranges, are proved but are not headlines.
    is_helper: bool = False
    #: The invariants that the proof may assume besides the declared ranges. None stands for all.
    uses: tuple[str, ...] | None = None
    #: The actions that a transition speaks of, or that make a secret. None stands for all.
    actions: tuple[str, ...] | None = None
    kept_in: tuple[str, ...] = ()
    until: str | None = None
    #: Set on the invariant that says that this variable stays in its declared range.
    range_of: str | None = None
    #: It is part of the claim, for it holds `on`, `kept_in` and the rest.
    decorator: Span | None = None
    #: Its heading in a rulebook, if the spec gives one.
    title: str = ""
    #: Whether the prover has found it. Then any proof may assume it, whatever its `uses` says.
    is_inferred: bool = False
    #: It takes the place of the `function` if no file has the theorem yet.
    formula: Expr | None = field(default=None, compare=False, repr=False)

    def speaks_of(self, action: str) -> bool:
        return not self.actions or action in self.actions

    @property
    def is_exact(self) -> bool:
        """For a secret: whether it goes by what the rules conceal and show, and excuses nothing."""
        return self.kind == "secret" and self.until is None

    def is_made_by(self, action: str) -> bool:
        """For a secret: whether the action's arguments are hidden."""
        return action in (self.actions or ())


@dataclass(frozen=True, eq=False)
class Spec:
    """A game. The dicts keep the order of the text; parameters come after those that they depend on."""

    name: str
    title: str
    text: str
    credits: str
    #: The theorems of every game that this one does not claim.
    waived: tuple[str, ...]
    #: The rules project that it was read from, and the files that were read.
    root: Path
    files: tuple[Path, ...]
    players: EnumType | IndexType
    chapters: dict[str, Chapter]
    clauses: dict[str, str]
    #: What each term means. A key lists the forms of its term, with commas between them.
    glossary: dict[str, str]
    types: dict[str, Type]
    parameters: dict[str, Parameter]
    rulings: dict[str, Ruling]
    variables: dict[str, StateVariable]
    definitions: dict[str, Definition]
    effects: dict[str, Effect]
    rules: dict[str, Rule]
    actions: dict[str, Action]
    theorems: dict[str, Theorem]
    #: The rest name definitions and effects. `observables` includes `winners`, and `views` take a player.
    constants: tuple[str, ...]
    assumptions: tuple[str, ...]
    observables: dict[str, str]
    views: dict[str, str]
    opening: str
    outcome: str
    #: What each placeholder in the prose stands for: a value, or the id of a ruling.
    placeholders: dict[str, Expr | str]
    move_cap: int = MOVE_CAP

    @property
    def invariants(self) -> list[Theorem]:
        return [theorem for theorem in self.theorems.values() if theorem.kind == "invariant"]

    def formula_of(self, theorem: Theorem) -> Expr | None:
        return self.definitions[theorem.function].body if theorem.function else theorem.formula
