"""Running a spec on unknown values. It mirrors the interpreter, construct for construct."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple, assert_never, cast

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import grid_of, places_touching, variables_read
from rulewright.ir.source import Span
from rulewright.ir.spec import Effect
from rulewright.ir.types import GridType, Type
from rulewright.prove import opaque, terms
from rulewright.prove.boards import GroundedBoard, TooLarge, on_any_board
from rulewright.prove.solvers import check_time
from rulewright.prove.symbolic import (
    NeedsGrounding,
    OverCells,
    Symbolic,
    Universe,
    choose,
    entry_type,
    entrywise,
    equal,
    every_entry,
    named,
)
from rulewright.prove.terms import (
    Formula,
    Number,
    all_of,
    and_,
    any_of,
    exists,
    forall,
    implies,
    ite,
    le,
    lt,
    minus,
    not_,
    or_,
    times,
    total,
)
from rulewright.semantics.interpreter import Frame, Value, Values
from rulewright.semantics.limits import multiplied

#: For one fold that carries a value, such as a closure. No solver would get through more.
MAX_UNROLLED_TERMS = 500_000
#: For one step. They take about a gigabyte.
MAX_TERMS = 1_500_000


class Shown(NamedTuple):
    path: Formula
    statement: ir.Show
    value: Symbolic
    audience: Symbolic


@dataclass(frozen=True)
class Conjunct:
    formula: Formula
    span: Span
    #: The values that the enclosing `all`s have reached.
    bound: tuple[tuple[ir.Local, Value], ...] = ()
    #: What it says, where the text at the span does not.
    meaning: str = ""


def _extreme(which: str, a: Number, b: Number) -> Symbolic:
    return ite(le(a, b), a, b) if which == "min" else ite(le(a, b), b, a)


def _copies(entry: Number) -> Number:
    """How often an item occurs, given its entry in a set or in a multiset."""
    return ite(entry, 1, 0) if terms.sort_of(entry) == terms.BOOL else entry  # type: ignore[arg-type]


def _occurs(entry: Number) -> Formula:
    return entry if terms.sort_of(entry) == terms.BOOL else lt(0, entry)  # type: ignore[return-value]


def _added_up(fold: ir.Fold, parts: Sequence[tuple[Number, Number]]) -> Number:
    """Each part with whether or how often it is taken. The items of a list are counted, as the members of a set are."""
    tests = [terms.as_test(part) for _, part in parts]
    is_once_each = all(terms.sort_of(entry) == terms.BOOL for entry, _ in parts)
    if (
        isinstance(fold.item.type, types.OrdinalType)
        and is_once_each
        and not any(each is None for each in tests)
    ):
        return terms.count(
            [and_(_occurs(entry), test or False) for (entry, _), test in zip(parts, tests, strict=True)]
        )
    return total(times(_copies(entry), part) for entry, part in parts)


def _as_one(taken: list[tuple[Number, Symbolic]]) -> list[tuple[Number, Symbolic]]:
    """The same body for each number of a range below some limit is that body so many times."""
    if len(taken) < 3 or any(body != taken[0][1] for _, body in taken):
        return taken
    tests = [terms.as_exceeding(entry) for entry, _ in taken]
    if not tests[0] or tests != [(tests[0][0], tests[0][1] + at) for at in range(len(taken))]:
        return taken
    limit, first = tests[0]
    return [(_extreme("min", _extreme("max", minus(limit, first), 0), len(taken)), taken[0][1])]


class Encoder:
    def __init__(self, universe: Universe, parameters: Mapping[str, Symbolic]) -> None:
        self.universe, self.parameters = universe, parameters
        self.spec, self.slots = universe.interpreter.spec, universe.interpreter.slots
        self.deadline = inf
        self._most_terms = terms.made() + MAX_TERMS
        self._boards: dict[GridType, GroundedBoard] = {}
        self._calls: dict[tuple[object, ...], Symbolic] = {}
        self._reads = {name: self._slots_read(name) for name in self.spec.definitions}

    def _slots_read(self, function: str) -> list[int]:
        return sorted(
            self.slots[name] for name in variables_read(self.spec, self.spec.definitions[function].body)
        )

    # Expressions

    def whole(self, expr: ir.Expr, frame: Frame) -> Symbolic:
        """The value of a formula that stands alone: the body of a definition, a guard, or that of a statement."""
        return self.value(expr, frame)

    def value(self, expr: ir.Expr, frame: Frame) -> Symbolic:
        match expr := ir.variant(expr):
            case ir.Op(operator="and", args=args):
                return all_of(self.value(arg, frame) for arg in args)
            case ir.Op(operator="or", args=args):
                return any_of(self.value(arg, frame) for arg in args)
            case ir.Op(args=args):
                return self._operate(expr, [self.value(arg, frame) for arg in args])
            case ir.Local(name=name):
                return frame.names[name]
            case ir.Variable(name=name):
                return frame.now[self.slots[name]]
            case ir.Literal(value=value):
                return value
            case ir.Call(function=function, args=args):
                return self.call(function, [self.value(arg, frame) for arg in args], frame.now, frame.after)
            case ir.If(test=test, yes=yes, no=no):
                holds = self.value(test, frame)
                if isinstance(holds, bool):
                    return self.value(yes if holds else no, frame)
                return choose(holds, self.value(yes, frame), self.value(no, frame))
            case ir.Let(name=name, value=named, body=body):
                return self.value(body, frame.with_name(name, self.value(named, frame)))
            case ir.Fold():
                check_time(self.deadline)
                if terms.made() > self._most_terms:
                    raise TooLarge(f"the rules take more than {MAX_TERMS:,} terms to write out")
                source = self.value(expr.source, frame)
                fold = self._fold_over_cells if isinstance(source, OverCells) else self._fold
                return fold(expr, source, frame)
            case ir.Field(record=record, position=position):
                return self.value(record, frame)[position]
            case ir.ParameterValue(name=name):
                return self.parameters[name]
            case ir.InForce():
                return self.universe.interpreter.value(expr)
            case ir.After(value=inner):
                return self.value(inner, frame._replace(now=frame.after))
            case ir.Supposing(effect=effect, args=args, value=inner):
                state = self.step(effect, [self.value(arg, frame) for arg in args], frame.now)
                return self.value(inner, frame._replace(now=state))
        assert_never(expr)

    def call(
        self, function: str, args: Sequence[Symbolic] = (), now: Values = (), after: Values = ()
    ) -> Symbolic:
        # A definition whose variables a move leaves alone is then the very same object before and after it.
        read = self._reads[function]
        key = (function, *args, *(state[slot] for state in (now, after) if state for slot in read))
        if key not in self._calls:
            definition = self.spec.definitions[function]
            names = {parameter.name: arg for parameter, arg in zip(definition.parameters, args, strict=True)}
            self._calls[key] = named(
                definition.body.type, self.whole(definition.body, Frame(names, now, after))
            )
        return self._calls[key]

    def _operate(self, expr: ir.Op, args: list[Symbolic]) -> Symbolic:
        universe = self.universe
        operands: Any = expr.args[0].type if args else None  # The type of the first.
        result: Any = expr.type
        a, b, *_ = *args, False, False
        match expr.operator:
            case "and":
                return all_of(args)
            case "or":
                return any_of(args)
            case "not":
                return not_(a)
            case "eq":
                return equal(operands, a, b)
            case "ne":
                return not_(equal(operands, a, b))
            case "lt":
                return lt(a, b)
            case "le":
                return le(a, b)
            case "gt":
                return lt(b, a)
            case "ge":
                return le(b, a)
            case "add":
                return total([a, b])
            case "sub":
                return minus(a, b)
            case "mul":
                return (
                    multiplied(expr.span, a, b) if isinstance(a, int) and isinstance(b, int) else times(a, b)
                )
            case "div" | "mod":
                return terms.divided(expr.operator, a, b)
            case "min" | "max":
                return _extreme(expr.operator, a, b)
            case "as_int":
                return a
            case "wrap":
                return terms.divided("mod", a, len(universe.domain(result)))
            case "blank":
                return universe.blank(result)
            case "some":
                return True, a
            case "is_some":
                return a[0]
            case "or_else":
                return choose(a[0], a[1], b)
            case "record" | "map":
                return tuple(args)
            case "get" | "contains" | "count":
                return universe.lookup(entry_type(operands)[0], a, b)
            case "put":
                key = result.key
                return universe.table(
                    key, lambda each: choose(equal(key, each, b), args[2], universe.lookup(key, a, each))
                )
            case "every":
                return universe.table(result.item, lambda _: True)
            case "set":
                item = result.item
                return universe.table(item, lambda each: any_of(equal(item, each, arg) for arg in args))
            case "multiset":
                item = result.item
                return universe.table(
                    item, lambda each: total(ite(equal(item, each, arg), 1, 0) for arg in args)
                )
            case "union":
                return entrywise(or_, a, b)
            case "intersection":
                return entrywise(and_, a, b)
            case "difference":
                return entrywise(lambda x, y: and_(x, not_(y)), a, b)
            case "subset":
                return every_entry(implies, a, b)
            case "merge":
                return entrywise(lambda x, y: total([x, y]), a, b)
            case "remove":
                return entrywise(lambda x, y: x if y == 0 else ite(le(x, y), 0, minus(x, y)), a, b)
            case "scale":
                return entrywise(lambda copies: times(copies, _extreme("max", b, 0)), a)
            case "extended":
                return opaque.extended(universe, result, a, b)
            case "occurrences":
                return opaque.occurrences(universe, operands, a, b)
            case "touching":
                lying_at = places_touching(expr)
                return (
                    universe.table(
                        result.item,
                        lambda each: any_of(
                            terms.eq(a, at) for at, its in enumerate(lying_at) if each in its
                        ),
                    )
                    if isinstance(a, terms.Term)
                    else universe.known(result, lying_at[a])
                )
            case "trail":
                return opaque.trail(universe, expr, args)
            case "nonempty":
                return not_(every_entry(lambda entry: not_(_occurs(entry)), a))
            case "size":
                return self._size(operands, a)
            case "cell" | "row" | "column" | "neighbours" | "connected" | "reachable" | "distance":
                grid = grid_of(expr)
                if grid in universe.sorts:
                    return on_any_board(universe.sorts[grid], expr.operator, args)
                if grid not in self._boards:
                    self._boards[grid] = GroundedBoard(universe, grid)
                return self._boards[grid].operate(expr.operator, args)
        assert_never(expr.operator)

    def _size(self, type: Type, items: Symbolic) -> Number:
        if not isinstance(items, OverCells):
            return terms.count(items) if isinstance(type, types.SetType) else total(items)
        if isinstance(type, types.MultisetType):
            raise NeedsGrounding("the rules count a multiset of cells")
        size = terms.bind("size", items.sort, items.at)
        if size.free:
            raise NeedsGrounding("the rules count a set for each cell")
        return size

    def _entries(
        self, fold: ir.Fold, source: Symbolic, frame: Frame
    ) -> Iterator[tuple[Value, Number, Frame]]:
        """Each possible item, with whether or how often the fold takes it, and the frame in which it is named."""
        if isinstance(fold.source.type, types.RecordType):
            entries: Iterator[tuple[Symbolic, Number]] = ((item, True) for item in source)
        else:
            entries = zip(self.universe.domain(fold.item.type), source, strict=True)
        for item, entry in entries:
            inner = frame.with_name(fold.item.name, item)
            nothing = False if terms.sort_of(entry) == terms.BOOL else 0
            yield (
                item,
                entry if entry == nothing else ite(self.value(fold.where, inner), entry, nothing),
                inner,
            )

    def _fold(self, fold: ir.Fold, source: Symbolic, frame: Frame) -> Symbolic:
        if fold.kind == "reduce" or fold.kind == "repeat":
            return self._carried(fold, source, frame)
        entries = list(self._entries(fold, source, frame))
        if fold.kind == "filter":
            return tuple(entry for _, entry, _ in entries)
        if fold.kind == "map":
            blank = self.universe.blank(fold.body.type)
            return tuple(
                choose(_occurs(entry), self.value(fold.body, inner), blank) for _, entry, inner in entries
            )
        taken = [(entry, self.value(fold.body, inner)) for _, entry, inner in entries if entry != 0]
        taken = _as_one(taken) if fold.kind in ("sum", "merge") else taken
        match fold.kind:
            case "all":
                return all_of(implies(_occurs(entry), body) for entry, body in taken)
            case "any":
                return any_of(and_(_occurs(entry), body) for entry, body in taken)
            case "sum" if all(terms.sort_of(entry) == terms.BOOL and body == 1 for entry, body in taken):
                return terms.count([_occurs(entry) for _, entry, _ in entries])
            case "sum":
                return _added_up(fold, taken)
            case "union" | "merge":

                def gathered(_: Symbolic, *parts: Symbolic) -> Symbolic:
                    pairs = zip((entry for entry, _ in taken), parts, strict=True)
                    if fold.kind == "union":
                        return any_of(and_(_occurs(entry), part) for entry, part in pairs)
                    return _added_up(fold, list(pairs))

                return entrywise(gathered, self.universe.blank(fold.type), *(body for _, body in taken))
            case "min" | "max" | "first":
                assert fold.default is not None
                result = self.value(fold.default, frame)
                is_found: Formula = False
                for entry, best in reversed(taken):
                    if fold.kind != "first":
                        best = ite(is_found, _extreme(fold.kind, best, result), best)
                    result, is_found = choose(_occurs(entry), best, result), or_(is_found, _occurs(entry))
                return result
            case "until":
                raise TypeError("no theorem speaks of coverage")
        assert_never(fold.kind)

    def _carried(self, fold: ir.Fold, source: Symbolic, frame: Frame) -> Symbolic:
        assert fold.carried is not None
        assert fold.default is not None
        value, goes_on, made = self.value(fold.default, frame), cast(Formula, True), terms.made()
        for _, is_there, inner in self._entries(
            replace(fold, where=ir.Literal(fold.span, types.BOOL, True)), source, frame
        ):
            if is_there is False:
                continue
            inner = inner.with_name(fold.carried.name, value)
            holds = self.value(fold.where, inner)
            if (is_taken := and_(goes_on, _occurs(is_there), holds)) is not False:
                value = choose(is_taken, self.value(fold.body, inner), value)
            if (
                fold.kind == "repeat"
                and (goes_on := and_(goes_on, implies(_occurs(is_there), holds))) is False
            ):
                break
            if terms.made() - made > MAX_UNROLLED_TERMS:
                raise TooLarge(f"{fold.span.place} takes more than {MAX_UNROLLED_TERMS:,} terms to write out")
        return value

    def _fold_over_cells(self, fold: ir.Fold, source: OverCells, frame: Frame) -> Symbolic:
        sort = source.sort

        def takes(cell: terms.Term) -> Formula:
            return and_(
                _occurs(source.at(cell)), self.value(fold.where, frame.with_name(fold.item.name, cell))
            )

        def body(cell: terms.Term) -> Symbolic:
            return self.value(fold.body, frame.with_name(fold.item.name, cell))

        match fold.kind, fold.type, fold.body:
            case "all", _, _:
                return forall(sort, lambda cell: implies(takes(cell), body(cell)))
            case "any", _, _:
                return exists(sort, lambda cell: and_(takes(cell), body(cell)))
            case "filter", _, _:
                return named(fold.type, OverCells(sort, takes))
            case "map", _, _:
                return OverCells(
                    sort, lambda cell: choose(takes(cell), body(cell), self.universe.blank(fold.body.type))
                )
            case "union", types.SetType(item), _:
                lookup = self.universe.lookup
                return self.universe.table(
                    item,
                    lambda each: exists(sort, lambda cell: and_(takes(cell), lookup(item, body(cell), each))),
                )
            case "sum", _, ir.Literal(value=weight) if isinstance(fold.source.type, types.SetType):
                return times(weight, self._size(fold.source.type, OverCells(sort, takes)))
        raise NeedsGrounding(f"{fold.span} goes through the cells one by one")

    def conjuncts(self, expr: ir.Expr, frame: Frame) -> Iterator[Conjunct]:
        """A claim in the parts that its text has. The parts are the same in every state, and add up to it."""
        match expr:
            case ir.Op(operator="and", args=args):
                for arg in args:
                    yield from self.conjuncts(arg, frame)
            case ir.Let(name=name, value=named, body=body):
                yield from self.conjuncts(body, frame.with_name(name, self.value(named, frame)))
            case ir.Fold(kind="all", source=ir.Op(operator="every")) if not self.universe.is_abstract(
                expr.item.type
            ):
                for item, entry, inner in self._entries(expr, self.value(expr.source, frame), frame):
                    for part in self.conjuncts(expr.body, inner):
                        yield Conjunct(
                            implies(_occurs(entry), part.formula), part.span, ((expr.item, item), *part.bound)
                        )
            case ir.Op(operator="eq", args=(ir.Expr(type=types.MultisetType(item)) as left, right)) if (
                not self.universe.is_abstract(item)
            ):
                kind = ir.Local(expr.span, item, str(item).lower())
                sides = self.universe.domain(item), self.value(left, frame), self.value(right, frame)
                for each, one, other in zip(*sides, strict=True):
                    yield Conjunct(terms.eq(one, other), expr.span, ((kind, each),))
            case _:
                yield Conjunct(self.value(expr, frame), expr.span)

    # Effects

    def step(
        self,
        effect: str,
        args: Sequence[Symbolic],
        now: Values,
        shown: list[Shown] | None = None,
        short_of: Collection[str] = (),
        effects: Mapping[str, Effect] | None = None,
    ) -> Values:
        """The state after an effect and all the further steps that it sets off. `shown` gets what they show.

        It stops early where all the steps that are left are of the effects in `short_of`. `effects` replace the spec's.
        """
        after = list(now)
        later: list[tuple[Formula, str, list[Symbolic]]] = []

        def run(statements: Sequence[ir.Statement], frame: Frame, path: Formula) -> None:
            for statement in statements if path is not False else ():
                match statement:
                    case ir.Assign(variable=variable, value=value):
                        slot = self.slots[variable]
                        after[slot] = choose(path, self.whole(value, frame), after[slot])
                    case ir.Bind(name=name, value=value):
                        frame = frame.with_name(name, self.whole(value, frame))
                    case ir.When(test=test, yes=yes, no=no):
                        holds = self.whole(test, frame)
                        run(yes, frame, and_(path, holds))
                        run(no, frame, and_(path, not_(holds)))
                    case ir.Do(effect=other, args=exprs, later=True):
                        later.append((path, other, [self.value(expr, frame) for expr in exprs]))
                    case ir.Do(effect=other, args=exprs):
                        perform(other, [self.value(expr, frame) for expr in exprs], path)
                    case ir.Each(item=item, source=source, body=body):
                        for each, is_there in zip(
                            self.universe.domain(item.type), self.value(source, frame), strict=True
                        ):
                            run(body, frame.with_name(item.name, each), and_(path, is_there))
                    case ir.Show(value=value, audience=audience):
                        if shown is not None:
                            shown.append(
                                Shown(path, statement, self.value(value, frame), self.value(audience, frame))
                            )
                    case _:
                        assert_never(statement)

        def perform(name: str, args: Sequence[Symbolic], path: Formula) -> None:
            found = (effects or self.spec.effects)[name]
            names = {each.name: arg for each, arg in zip(found.parameters, args, strict=True)}
            run(found.body, Frame(names, now), path)

        perform(effect, args, True)
        state = tuple(after)
        while later and later[-1][1] in short_of:
            later.pop()
        for number, (path, further, its_args) in enumerate(later, start=1):
            within = None if shown is None else list[Shown]()
            left_out = short_of if number == len(later) else ()
            following = self.step(further, its_args, state, within, left_out, effects)
            state = tuple(choose(path, new, old) for new, old in zip(following, state, strict=True))
            if shown is not None:
                shown += (each._replace(path=and_(path, each.path)) for each in within or ())
        return state
