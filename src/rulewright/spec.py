"""The vocabulary of the spec language.

A spec imports these names so that editors, ruff and mypy understand it. Rulewright reads the spec's text
and never runs it, so nothing here has a body: `docs/language.md` gives the meaning.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, IntEnum, auto
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar, dataclass_transform

__all__ = [
    "DIAGONAL",
    "ORTHOGONAL",
    "AtMost",
    "Between",
    "Chance",
    "Corners",
    "Direction",
    "Edges",
    "Enum",
    "Grid",
    "History",
    "Index",
    "IntEnum",
    "Multiset",
    "OneOf",
    "Partial",
    "Places",
    "Record",
    "Ruling",
    "State",
    "action",
    "afterwards",
    "assumption",
    "auto",
    "between",
    "clauses",
    "closure",
    "conceal",
    "connected",
    "distance",
    "fewest_steps",
    "fixpoint",
    "game",
    "glossary",
    "helper",
    "invariant",
    "line",
    "longest_trail",
    "neighbours",
    "observable",
    "odds",
    "opening",
    "outcome",
    "parameter",
    "ranking",
    "ray",
    "reachable",
    "reading",
    "require",
    "rule",
    "secret",
    "show",
    "step",
    "supposing",
    "then",
    "touching",
    "transition",
]

_T = TypeVar("_T")
_K = TypeVar("_K")
_Cell = TypeVar("_Cell", bound="Grid")
_Place = TypeVar("_Place", bound="_Named")
_Spot = TypeVar("_Spot", bound="Grid | _Named")
_Function = TypeVar("_Function", bound=Callable[..., object])
_Functions: TypeAlias = Sequence[Callable[..., object]]

# Types


class _Domain(type):
    def __iter__(cls: type[_T]) -> Iterator[_T]: ...
    def __len__(cls) -> int: ...


class Index(int, metaclass=_Domain):
    """The numbers from 0 below `count`. `Seat(n)` counts round, so that `Seat(last + 1)` is seat 0."""

    count: ClassVar[int]


class Grid(metaclass=_Domain):
    """The cells of a board. `steps` lists the offsets to a cell's neighbours, one of each opposite pair."""

    rows: ClassVar[int]
    columns: ClassVar[int]
    steps: ClassVar[tuple[tuple[int, int], ...]] = ((0, 1), (1, 0))
    row: int
    column: int

    def __init__(self, row: int, column: int) -> None: ...


#: Rows down, and columns to the right.
Direction: TypeAlias = tuple[int, int]
ORTHOGONAL: tuple[Direction, Direction, Direction, Direction]
DIAGONAL: tuple[Direction, Direction, Direction, Direction]
ORTHOGONAL, DIAGONAL = ((-1, 0), (0, 1), (1, 0), (0, -1)), ((-1, 1), (1, 1), (1, -1), (-1, -1))


class _Names(_Domain):
    def __getattr__(cls: type[_T], name: str) -> _T:
        raise AttributeError(name)


class _Named(metaclass=_Names):
    pass


class Places(_Named):
    """The spaces of a board of any shape. One of the three texts draws it, and so names them."""

    hexagons: ClassVar[str]
    squares: ClassVar[str]
    links: ClassVar[str]


class Corners(_Named):
    """The corners `of` some hexagons or squares."""

    of: ClassVar[type[Places]]


class Edges(_Named):
    """The sides `of` some hexagons or squares, or the links of a network."""

    of: ClassVar[type[Places]]


@dataclass_transform(frozen_default=True)
class Record(metaclass=_Domain):
    """A value with named fields."""


class Multiset(Generic[_T]):
    """A collection that may hold a value several times. Subtraction stops at none."""

    def __init__(self, items: Iterable[_T] | dict[_T, int] = ()) -> None: ...
    def __iter__(self) -> Iterator[_T]: ...
    def __len__(self) -> int: ...
    def __le__(self, other: Self) -> bool: ...
    def __lt__(self, other: Self) -> bool: ...
    def __contains__(self, item: _T | None) -> bool: ...
    def __add__(self, other: Self) -> Self: ...
    def __sub__(self, other: Self) -> Self: ...
    def __mul__(self, times: int) -> Self: ...
    def __rmul__(self, times: int) -> Self: ...
    def count(self, item: _T) -> int: ...


class History(Generic[_T]):
    """The positions, or other values, that have occurred so far."""

    def __contains__(self, item: _T) -> bool: ...
    def plus(self, item: _T) -> Self: ...
    def count(self, item: _T) -> int: ...


#: A dict that need not have every key. It is read with `get`, or after a test with `in`.
Partial: TypeAlias = dict[_K, _T]


class Chance:
    """The actor whose moves are luck."""


class Between:
    """In `Annotated[int, Between(low, high)]`: an inclusive range. `None` leaves a side open."""

    def __init__(self, low: int | None, high: int | None) -> None: ...


class AtMost:
    """In `Annotated[list[T], AtMost(count)]`: the claim that the list never has more items."""

    def __init__(self, count: int) -> None: ...


class OneOf:
    """In `Annotated[T, OneOf(values)]`: the values that an argument of a well-formed move can have."""

    def __init__(self, values: Iterable[object]) -> None: ...


class State:
    """The variables of a game, one annotated field each."""

    @classmethod
    def now(cls) -> Self:
        """The state that a rule reads."""

    @classmethod
    def after(cls) -> Self:
        """The state that an effect describes."""


class Ruling:
    """A question that the source leaves open. Its docstring asks it, and its readings answer it."""


# Declarations


def game(
    *,
    language: int,
    title: str,
    players: type,
    chapters: Sequence[str],
    credits: str = "",
    may_not_end: bool = False,
    move_cap: int = 3000,
) -> None:
    """Declare a game, in its `__init__.py`. If it `may_not_end`, a failure of `game-ends` is no finding."""


def clauses(paraphrases: dict[str, str]) -> None:
    """List the clauses of the source text that rules cite."""


def glossary(terms: dict[str, str]) -> None:
    """Explain the game's terms. A key may go on to list other forms of its term: `"man, men"`."""


def parameter(
    default: _T,
    *,
    standing: Literal["rules", "secondary", "assumed"] = "rules",
    source: str = "",
    at_table: bool = False,
) -> _T:
    """A value that is fixed for one game. `standing` says how well its default is attested.

    If the players choose it `at_table`, as they do their number, no value of it is a house rule.
    """


def reading(text: str, *, default: bool = False, because: str = "", breaks: Sequence[str] = ()) -> bool:
    """One answer to a ruling; true where it is in force. `breaks` names the theorems that fail under it."""


def assumption(function: _Function) -> _Function:
    """A condition that the parameters must meet."""


def rule(title: str, *, cites: Sequence[str] = (), source: str = "") -> Callable[[_Function], _Function]:
    """A definition or an effect whose docstring is a sentence of the rulebook."""


def action(title: str, *, cites: Sequence[str] = (), source: str = "") -> Callable[[_Function], _Function]:
    """A rule that is a kind of move: its guards, and then its effects."""


def opening(title: str, *, cites: Sequence[str] = (), source: str = "") -> Callable[[_Function], _Function]:
    """The effect that leads from the blank state to the opening position."""


def outcome(title: str, *, cites: Sequence[str] = (), source: str = "") -> Callable[[_Function], _Function]:
    """The rule that gives the set of winners, or None while the game goes on."""


def observable(function: _Function) -> _Function:
    """What everybody sees or, if the function takes a player, what that player alone sees."""


# Statements


def require(condition: object, *, openly: bool = False) -> None:
    """A guard: the move is legal only if the condition holds. `openly`, everybody is meant to learn that it did."""


def conceal(*arguments: object) -> None:
    """Nobody sees these arguments of the move, but a player who makes it."""


def show(*, to: object = ..., **things: object) -> None:
    """A player or a set of them, or else everybody, learns these values."""


def odds(weight: int) -> None:
    """How likely this outcome of chance is, relative to the other legal ones."""


def then(effect: None) -> None:
    """Take a further step, from the state that this one leads to."""


def supposing(effect: None, value: _T) -> _T:
    """The value in the state that the effect would lead to."""


# Boards


def neighbours(cell: _Spot) -> set[_Spot]:
    """The cells one step away."""


def connected(cells: set[_Spot]) -> bool:
    """Whether steps within the set lead from each of its cells to every other. True of the empty set."""


def reachable(sources: set[_Spot], through: set[_Spot]) -> set[_Spot]:
    """The cells of `through` that are sources, or that steps within `through` lead to from such a cell."""


def distance(start: _Spot, end: _Spot, through: set[_Spot]) -> int | None:
    """The number of cells on the shortest way within `through` from beside `start` to beside `end`."""


def touching(kind: type[_Place], place: _Named) -> set[_Place]:
    """The spaces, corners or edges that lie at a place of the same board."""


def step(cell: _Cell, direction: Direction) -> _Cell | None:
    """The next cell in the direction, or None beyond the edge of the board."""


def ray(cell: _Cell, direction: Direction, until: set[_Cell] = ...) -> set[_Cell]:
    """The cells that follow in the direction, up to the edge, or up to and with the first of `until`."""


def line(cell: _Cell, direction: Direction, through: set[_Cell]) -> set[_Cell]:
    """The cell, and those of `through` that go on from it without a gap, in the direction and against it."""


def between(one: _Cell, other: _Cell) -> set[_Cell]:
    """The cells between two on one row, column or diagonal. For any others there are none."""


def closure(sources: set[_T], steps: Callable[[_T], Iterable[_T]]) -> set[_T]:
    """The sources, and all that any number of steps lead to from them."""


def fewest_steps(sources: set[_T], targets: set[_T], steps: Callable[[_T], Iterable[_T]]) -> int | None:
    """How many steps it takes from a source to a target, or None if none lead there."""


def fixpoint(start: set[_T], more: Callable[[set[_T]], set[_T]]) -> set[_T]:
    """Adds to the set what the function gives for it, again and again, until nothing is new."""


def longest_trail(edges: set[_T], stops: set[Any] = ..., ends: Callable[[_T], tuple[Any, Any]] = ...) -> int:
    """The most edges in a walk that uses none twice. It may end at one of the stops, but not pass through."""


# Proofs


def invariant(*, uses: _Functions | None = None, title: str = "") -> Callable[[_Function], _Function]:
    """A theorem about every state between moves. `uses` narrows the invariants that its proof may assume."""


def helper(*, uses: _Functions | None = None, inferred: bool = False) -> Callable[[_Function], _Function]:
    """An invariant that serves other proofs. It is proved like any other. An `inferred` one is open to all of them."""


def transition(
    *, on: _Functions | None = None, uses: _Functions | None = None, title: str = ""
) -> Callable[[_Function], _Function]:
    """A theorem about `now` and `after` across every move, or every move of the actions `on`."""


def ranking(*, uses: _Functions | None = None) -> Callable[[_Function], _Function]:
    """Numbers that every move lowers, the first that changes deciding. It proves `game-ends`."""


def secret(
    *,
    kept_in: Sequence[Any],
    made_by: _Functions = ...,
    until: Callable[[], bool] = ...,
    uses: _Functions | None = None,
    title: str = "",
) -> Callable[[_Function], _Function]:
    """A theorem that a player learns no more of the variables `kept_in` than the function returns."""


def afterwards(value: _T) -> _T:
    """In a theorem about a move: the value in the state after it."""
