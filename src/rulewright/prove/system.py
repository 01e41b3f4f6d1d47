"""One case of a game as a transition system: its parameters, states and moves, all unknown."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TypeAlias

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import bounds, open_arguments
from rulewright.ir.entries import count_entries
from rulewright.ir.selections import selection
from rulewright.ir.slicing import sliced
from rulewright.ir.spec import Action, Spec, StateVariable, Theorem
from rulewright.ir.types import Type, types_in
from rulewright.prove import graphs, terms
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import Case, range_of
from rulewright.prove.encoder import Conjunct, Encoder
from rulewright.prove.symbolic import Symbolic, Universe
from rulewright.prove.terms import (
    Formula,
    Term,
    all_of,
    and_,
    any_of,
    eq,
    exists,
    forall,
    implies,
    le,
    lt,
    or_,
    term,
)
from rulewright.semantics.interpreter import Frame, Interpreter, Values

#: For one variable. Each takes a good hundred times the memory that an entry does in play.
MAX_UNKNOWNS = 1_000_000
#: They nest, and this keeps them within Python's stack.
_MOST_QUANTIFIERS = 64

MakesEncoder: TypeAlias = Callable[[Universe, Mapping[str, Symbolic]], Encoder]


@dataclass(frozen=True)
class Transition:
    now: Values
    #: The actor, and then the arguments.
    move: Values
    is_legal: Formula
    after: Values


def _check_unknowns(universe: Universe, variable: StateVariable) -> None:
    sizes = universe.interpreter.sizes(each for each in types_in(variable.type) if each not in universe.sorts)
    if (count := count_entries(variable.type, sizes, sets_as_tables=True)) > MAX_UNKNOWNS:
        name = f"'{variable.name}' ({variable.span.place})"
        raise TooLarge(
            f"the variable {name} would take {count:,} unknowns, and the limit is {MAX_UNKNOWNS:,}"
        )


class System:
    def __init__(
        self, spec: Spec, readings: Mapping[str, str], case: Case, encoder: MakesEncoder = Encoder
    ) -> None:
        self.spec, self.case = spec, case
        known = dict(case.values)
        self.universe = universe = Universe(Interpreter(spec, known, readings), case.abstract)
        for variable in spec.variables.values():
            _check_unknowns(universe, variable)
        self.parameters = {
            name: universe.known(each.type, known[name])
            if name in known
            else universe.unknown(each.type, f"param.{name}")
            for name, each in spec.parameters.items()
        }
        self.encoder = encoder(universe, self.parameters)
        self._claims: dict[tuple[str, Values, Values], list[Conjunct]] = {}
        self.now = self.unknown_state("now")

    def unknown_state(self, name: str) -> Values:
        return tuple(
            self.universe.unknown(each.type, f"{name}.{each.name}") for each in self.spec.variables.values()
        )

    def unknown_move(self, action: Action, name: str = "move") -> Values:
        return tuple(self.universe.unknown(each.type, f"{name}.{each.name}") for each in action.locals)

    @cached_property
    def allowed(self) -> list[Formula]:
        """What holds of the parameters: their ranges, and the spec's assumptions."""
        claims = map(range_of, self.spec.parameters.values())
        ranges = [self.encoder.value(claim, Frame({})) for claim in claims if claim]
        return [*ranges, *map(self.encoder.call, self.spec.assumptions)]

    def coordinates(self, formulas: Sequence[Formula]) -> Iterator[Formula]:
        """What ties the rows and columns in these formulas to the cells of the abstract boards."""
        found = [each for each in terms.subterms(formulas) if each.op in ("row", "column")]
        for grid in self.case.abstract:
            sort = self.universe.sorts[grid]
            if any(each.args[0].sort == sort for each in found):
                yield from self._coordinates(grid, sort, formulas)

    def _coordinates(self, grid: types.GridType, sort: str, formulas: Sequence[Formula]) -> Iterator[Formula]:
        sizes = [self.encoder.value(each, Frame({})) for each in (grid.rows, grid.columns)]

        def place(cell: Term) -> list[Term]:
            return [term(axis, terms.INT, cell) for axis in ("row", "column")]

        def is_on_board(numbers: Sequence[terms.Number]) -> Formula:
            return all_of(
                and_(le(0, number), lt(number, size)) for number, size in zip(numbers, sizes, strict=True)
            )

        def is_a_step(a: Term, b: Term) -> Formula:
            offsets = list(map(terms.minus, place(b), place(a)))
            return any_of(all_of(map(eq, offsets, step)) for step in grid.steps)

        yield forall(sort, lambda cell: is_on_board(place(cell)))
        yield forall(
            sort, lambda a: forall(sort, lambda b: implies(all_of(map(eq, place(a), place(b))), eq(a, b)))
        )
        yield forall(sort, lambda a: forall(sort, lambda b: implies(graphs.beside(a, b), is_a_step(a, b))))
        for each in terms.subterms(formulas):
            if each.op == "cell" and each.sort == sort and not each.free:
                yield implies(is_on_board(each.args), all_of(map(eq, place(each), each.args)))

    def opening(self, wanted: Collection[str]) -> Values:
        blank = tuple(self.universe.blank(each.type) for each in self.spec.variables.values())
        return self.after(self.spec.opening, (), blank, wanted)

    def after(
        self, effect: str, args: Values, now: Values, wanted: Collection[str], short_of: Collection[str] = ()
    ) -> Values:
        """Only the wanted variables have their true values."""
        return self.encoder.step(effect, args, now, None, short_of, sliced(self.spec, effect, wanted))

    def is_over(self, state: Values) -> Formula:
        over: Formula = self.encoder.call(self.spec.outcome, (), state)[0]
        return over

    def guards(self, action: Action, state: Values, move: Values) -> Formula:
        frame = self._frame(action, state, move)
        return all_of(self.encoder.whole(guard.condition, frame) for guard in action.guards)

    def odds(self, action: Action, state: Values, move: Values) -> terms.Number:
        """The weight of an outcome of chance, which is 0 if it is illegal."""
        weight = self.encoder.value(action.odds, self._frame(action, state, move)) if action.odds else 1
        odds: terms.Number = terms.ite(and_(self.guards(action, state, move), lt(0, weight)), weight, 0)
        return odds

    def transition(self, action: Action, now: Values, move: Values, wanted: Collection[str]) -> Transition:
        is_legal = and_(terms.not_(self.is_over(now)), self.guards(action, now, move))
        return Transition(now, move, is_legal, self.after(action.effect, move, now, wanted))

    def can_play(self, action: Action, state: Values, chosen: Values = ()) -> Formula:
        """Whether the guards can be met, with the actor and the first arguments as chosen. None leaves one free."""
        return self._can_play(action, state, (*chosen, *[None] * (len(action.locals) - len(chosen))))

    def _can_play(self, action: Action, state: Values, move: Values) -> Formula:
        free = [at for at, value in enumerate(move) if value is None]
        # The limits of an open argument may depend on the others, so it comes last.
        if (
            at := min(free, key=lambda at: action.locals[at] in open_arguments(action), default=None)
        ) is None:
            return self.guards(action, state, move)
        part, type, universe = action.locals[at], action.locals[at].type, self.universe

        def goes_on(value: Symbolic) -> Formula:
            return self._can_play(action, state, (*move[:at], value, *move[at + 1 :]))

        def some(type: Type, holds: Callable[[Symbolic], Formula]) -> Formula:
            if isinstance(type, types.OptionType):
                return or_(holds(universe.blank(type)), some(type.item, lambda value: holds((True, value))))
            return (
                exists(universe.sorts[type], holds)
                if type in universe.sorts
                else any_of(map(holds, universe.domain(type)))
            )

        if part not in open_arguments(action):
            return some(type, goes_on)
        if (least := self._least(action, part, self._frame(action, state, move))) is not None:
            return goes_on(least)
        if not isinstance(type, types.SetType | types.MultisetType):
            return exists(terms.INT, goes_on)
        return self._some_table(type, goes_on, ())

    def _least(self, action: Action, argument: ir.Local, frame: Frame) -> Symbolic | None:
        """If any value within an argument's limits is legal then the least is, which spares a quantifier."""
        pooled = types.is_collection(argument.type) and selection(action, argument)
        limits = pooled.sizes if pooled else bounds(action, argument)
        is_boundless = pooled and not pooled.is_pooled and isinstance(argument.type, types.MultisetType)
        if limits.others or not limits.lows or is_boundless or self.universe.is_abstract(argument.type):
            return None
        wanted = reduce(
            lambda a, b: terms.ite(le(a, b), b, a), (self.encoder.value(low, frame) for low in limits.lows)
        )
        if not pooled:
            return wanted
        taken: list[Symbolic] = []
        for entry in self.encoder.value(pooled.pool, frame):
            if isinstance(argument.type, types.SetType):
                taken.append(and_(entry, lt(terms.added_up(taken), wanted)))
            else:
                lacking = terms.minus(wanted, terms.total(taken))
                taken.append(terms.ite(le(entry, lacking), entry, lacking))
        return tuple(taken)

    def _some_table(
        self, type: types.SetType | types.MultisetType, holds: Callable[[Symbolic], Formula], entries: Values
    ) -> Formula:
        """With a quantifier for each entry. A number below 0 counts as 0."""
        if (size := len(self.universe.domain(type.item))) > _MOST_QUANTIFIERS:
            raise TooLarge(f"to ask whether some {type} is legal would take {size:,} quantifiers")
        if len(entries) == size:
            return holds(entries)

        def with_entry(number: Term) -> Formula:
            entry = lt(0, number) if isinstance(type, types.SetType) else terms.ite(lt(0, number), number, 0)
            return self._some_table(type, holds, (*entries, entry))

        return exists(terms.INT, with_entry)

    def _frame(self, action: Action, state: Values, move: Values) -> Frame:
        names = (each.name for each in action.locals)
        return Frame(dict(zip(names, move, strict=True)), state)

    def claim(self, theorem: Theorem, now: Values, after: Values = ()) -> list[Conjunct]:
        if (key := (theorem.id, now, after)) not in self._claims:
            formula = self.spec.formula_of(theorem)
            assert formula is not None
            self._claims[key] = list(self.encoder.conjuncts(formula, Frame({}, now, after)))
        return self._claims[key]

    def assumed(self, invariants: Sequence[Theorem], state: Values) -> list[Formula]:
        return [part.formula for each in invariants for part in self.claim(each, state)]
