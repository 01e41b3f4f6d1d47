"""One case of a game as a transition system: its parameters, states and moves, all unknown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import bounds, integer_arguments
from rulewright.ir.entries import count_entries
from rulewright.ir.spec import Action, Spec, StateVariable, Theorem
from rulewright.ir.types import types_in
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
    term,
)
from rulewright.semantics.interpreter import Frame, Interpreter, Values

#: For one variable. Each takes a good hundred times the memory that an entry does in play.
MAX_UNKNOWNS = 1_000_000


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
    def __init__(self, spec: Spec, readings: Mapping[str, str], case: Case) -> None:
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
        self.encoder = Encoder(universe, self.parameters)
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

    def opening(self) -> Values:
        blank = tuple(self.universe.blank(each.type) for each in self.spec.variables.values())
        return self.encoder.step(self.spec.opening, (), blank)

    def is_over(self, state: Values) -> Formula:
        over: Formula = self.encoder.call(self.spec.outcome, (), state)[0]
        return over

    def guards(self, action: Action, state: Values, move: Values) -> Formula:
        frame = self._frame(action, state, move)
        return all_of(self.encoder.value(guard.condition, frame) for guard in action.guards)

    def odds(self, action: Action, state: Values, move: Values) -> terms.Number:
        """The weight of an outcome of chance, which is 0 if it is illegal."""
        weight = self.encoder.value(action.odds, self._frame(action, state, move)) if action.odds else 1
        odds: terms.Number = terms.ite(and_(self.guards(action, state, move), lt(0, weight)), weight, 0)
        return odds

    def transition(self, action: Action, now: Values, move: Values) -> Transition:
        is_legal = and_(terms.not_(self.is_over(now)), self.guards(action, now, move))
        return Transition(now, move, is_legal, self.encoder.step(action.effect, move, now))

    def can_play(self, action: Action, state: Values, chosen: Values = ()) -> Formula:
        """Whether the guards can be met, with the actor and the first arguments as chosen."""
        parts = action.locals
        if len(chosen) == len(parts):
            return self.guards(action, state, self._with_least_numbers(action, state, chosen))
        part = parts[len(chosen)]

        def goes_on(value: Symbolic) -> Formula:
            return self.can_play(action, state, (*chosen, value))

        if part.type == types.INT:
            return goes_on(0) if _only_has_limits(action, part) else exists(terms.INT, goes_on)
        if part.type in self.universe.sorts:
            return exists(self.universe.sorts[part.type], goes_on)
        return any_of(map(goes_on, self.universe.domain(part.type)))

    def _with_least_numbers(self, action: Action, state: Values, move: Values) -> Values:
        """If any number within an argument's limits is legal then the least is, which spares a quantifier."""
        frame, least = self._frame(action, state, move), list(move)
        for argument in integer_arguments(action):
            if _only_has_limits(action, argument):
                lows = [self.encoder.value(low, frame) for low in bounds(action, argument).lows]
                least[1 + action.arguments.index(argument)] = reduce(
                    lambda a, b: terms.ite(le(a, b), b, a), lows
                )
        return tuple(least)

    def _frame(self, action: Action, state: Values, move: Values) -> Frame:
        names = (each.name for each in action.locals)
        return Frame(dict(zip(names, move, strict=True)), state)

    def claim(self, theorem: Theorem, now: Values, after: Values = ()) -> list[Conjunct]:
        assert theorem.function is not None
        return list(
            self.encoder.conjuncts(self.spec.definitions[theorem.function].body, Frame({}, now, after))
        )

    def assumed(self, invariants: Sequence[Theorem], state: Values) -> list[Formula]:
        return [part.formula for each in invariants for part in self.claim(each, state)]


def _only_has_limits(action: Action, argument: ir.Local) -> bool:
    limits = bounds(action, argument)
    return bool(limits.lows) and not limits.others
