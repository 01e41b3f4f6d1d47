"""The formulas and effects of a spec as terms, for one setup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rulewright.compiler import terms as t
from rulewright.compiler.boards import board
from rulewright.compiler.emit import Function, compiled
from rulewright.compiler.loops import FIRST, UNTIL, Loop, gather
from rulewright.compiler.runtime import Lazy
from rulewright.compiler.terms import Term, choice, constant, entry, make, variable
from rulewright.compiler.values import Packing
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import function
from rulewright.ir.source import Span
from rulewright.ir.types import GridType, Type, is_finite
from rulewright.semantics.interpreter import Interpreter, Value
from rulewright.semantics.limits import few_enough, multiplied

NOW, AFTER = variable("now"), variable("after")

_TEMPLATES: dict[ir.Operator, str] = {
    "not": t.NOT,
    "lt": t.LESS,
    "le": t.AT_MOST,
    "add": t.SUM,
    "sub": "({} - {})",
    "div": "({} // {})",
    "mod": "({} % {})",
    "map": t.TUPLE,
    "get": t.GET,
    "put": t.PUT,
    "union": t.UNION,
    "intersection": t.BOTH,
    "difference": t.WITHOUT,
    "contains": t.HAS,
    "nonempty": t.NONEMPTY,
    "remove": "remove({}, {})",
    "count": t.COUNT,
}


@dataclass(frozen=True, eq=False)
class Scope:
    """One use of a function. Its locals all have different names, so they can share one table."""

    names: dict[str, Term]
    now: Term
    after: Term
    #: The expressions lowered so far, by their `id`. Each is kept too, so that no other can take its `id`.
    lowered: dict[int, tuple[Term, ir.Expr]] = field(default_factory=dict)

    def bind(self, local: ir.Local) -> Term:
        # Named by its place, so that a loop is one term even where two functions hold it.
        span = local.span
        self.names[local.name] = variable(f"{span.source.path}:{span.line}:{span.column} {local.name}")
        return self.names[local.name]


@dataclass(frozen=True)
class Later:
    """A further step, which is taken if the condition holds."""

    condition: Term
    effect: str
    args: tuple[Term, ...]


def arguments(count: int) -> list[Term]:
    return [variable(f"argument {position}") for position in range(count)]


class Lowering:
    def __init__(self, interpreter: Interpreter) -> None:
        self.spec, self.interpreter = interpreter.spec, interpreter
        self.packing = Packing(interpreter)
        self._scopes: dict[tuple[str, tuple[Term, ...], Term, Term], Scope] = {}
        #: For each effect, the function from a state and its arguments to the state after all its steps.
        self.steps: dict[str, Function] = Lazy(self._compiled_step)
        #: For each definition, the function from the states before and after, and its arguments, to its value.
        self.definitions: dict[str, Function] = Lazy(self._compiled_definition)

    def scope(self, name: str, args: Sequence[Term], now: Term = NOW, after: Term = AFTER) -> Scope:
        key = name, tuple(args), now, after
        if key not in self._scopes:
            names = (each.name for each in function(self.spec, name).parameters)
            self._scopes[key] = Scope(dict(zip(names, args, strict=True)), now, after)
        return self._scopes[key]

    def fixed(self, type: Type, value: Value) -> Term:
        return constant(bool(value) if type == types.BOOL else self.packing.pack[type](value))

    def every(self, type: Type) -> Term:
        return constant((1 << len(self.interpreter.domain(type))) - 1)

    # Expressions

    def call(self, name: str, args: Sequence[Term] = (), now: Term = NOW, after: Term = AFTER) -> Term:
        body = self.spec.definitions[name].body
        if name in self.spec.constants:
            return self.fixed(body.type, self.interpreter.call(name))
        return self.value(body, self.scope(name, args, now, after))

    def value(self, expr: ir.Expr, scope: Scope) -> Term:
        if id(expr) not in scope.lowered:
            scope.lowered[id(expr)] = self._value(expr, scope), expr
        return scope.lowered[id(expr)][0]

    def _value(self, expr: ir.Expr, scope: Scope) -> Term:
        match expr:
            case ir.Op(operator="and" | "or" as name, args=args):
                return make(t.AND if name == "and" else t.OR, *(self.value(arg, scope) for arg in args))
            case ir.Op(args=args):
                return self._operate(expr, [self.value(arg, scope) for arg in args])
            case ir.Local(name=name):
                return scope.names[name]
            case ir.Variable(name=name):
                return entry(scope.now, self.interpreter.slots[name])
            case ir.Literal(value=value):
                return constant(value)
            case ir.Call(function=name, args=args):
                return self.call(name, [self.value(arg, scope) for arg in args], scope.now, scope.after)
            case ir.If(test=test, yes=yes, no=no):
                condition = self.value(test, scope)
                if condition.op == t.CONSTANT:
                    return self.value(yes if condition.value else no, scope)
                return choice(condition, self.value(yes, scope), self.value(no, scope))
            case ir.Let(name=name, value=named, body=body):
                scope.names[name] = self.value(named, scope)
                return self.value(body, scope)
            case ir.Fold():
                return self._fold(expr, scope)
            case ir.Field(record=record, position=position):
                return self._field(record.type, self.value(record, scope), position)
            case ir.ParameterValue(name=name):
                return self.fixed(expr.type, self.interpreter.parameters[name])
            case ir.InForce():
                return constant(self.interpreter.value(expr))
            case ir.After(value=inner):
                return self.value(inner, Scope(scope.names, scope.after, scope.after))
        raise TypeError(expr)

    def _field(self, type: Type, record: Term, position: int) -> Term:
        if not (isinstance(type, types.RecordType) and is_finite(type)):
            return entry(record, position)
        place, size = self.packing.digits(type)[position]
        digits = record if place == 1 else make("({} // {})", record, constant(place))
        return digits if position == 0 else make("({} % {})", digits, constant(size))

    def _operate(self, expr: ir.Op, args: list[Term]) -> Term:
        name, type = expr.operator, expr.type
        if name in _TEMPLATES:
            return make(_TEMPLATES[name], *args)
        match name:
            case "mul":
                return t.call(multiplied, constant(expr.span), *args)
            case "as_int" | "some":
                return args[0]
            case "eq" | "ne":
                equal = make(t.SAME if is_finite(expr.args[0].type) else t.EQUAL, *args)
                return equal if name == "eq" else make(t.NOT, equal)
            case "gt" | "ge":
                return make(t.LESS if name == "gt" else t.AT_MOST, args[1], args[0])
            case "min" | "max":
                return choice(make(t.LESS, *args), *(args if name == "min" else args[::-1]))
            case "wrap":
                return make("({} % {})", args[0], constant(self.packing.size(type)))
            case "blank":
                return self.fixed(type, self.interpreter.blank(type))
            case "is_some":
                return make(t.NOT, make(t.IS_NONE, args[0]))
            case "or_else" if args[1] is t.ZERO:
                return make(t.OR_ZERO, args[0])
            case "or_else":
                return choice(make(t.IS_NONE, args[0]), args[1], args[0])
            case "record" if isinstance(type, types.RecordType) and is_finite(type):
                places = (constant(place) for place, _ in self.packing.digits(type))
                return make(t.SUM, *(make(t.TIMES, *pair) for pair in zip(args, places, strict=True)))
            case "record":
                return make(t.TUPLE, *args)
            case "every" | "set" if isinstance(type, types.SetType):
                # This refuses a type with too many values for a bit mask.
                every = self.every(type.item)
                return every if name == "every" else make(t.UNION, *(make(t.BIT, arg) for arg in args))
            case "subset":
                return make(t.NOT, make(t.NONEMPTY, make(t.WITHOUT, *args)))
            case "size":
                return make(t.SIZE if isinstance(expr.args[0].type, types.SetType) else "len({})", *args)
            case "multiset":
                return make(t.SORTED, make(t.TUPLE, *args))
            case "merge":
                return _multiset(expr.span, make(t.CONCAT, *map(_unsorted, args)))
        return self._on_a_board(expr, args)

    def _on_a_board(self, expr: ir.Op, args: list[Term]) -> Term:
        grid = expr.type if expr.operator == "cell" else expr.args[0].type
        grid = grid.item if isinstance(grid, types.SetType) else grid
        assert isinstance(grid, GridType)
        shape = self.interpreter.shape(grid)
        rows, columns = map(constant, shape)
        match expr.operator:
            case "cell":
                return make("({} % {} * {} + {} % {})", args[0], rows, columns, args[1], columns)
            case "row" | "column":
                return make("({} // {})" if expr.operator == "row" else "({} % {})", args[0], columns)
        method = {
            "neighbours": t.NEIGHBOURS,
            "connected": t.CONNECTED,
            "reachable": "{}.reachable({}, {})",
            "distance": "{}.distance({}, {}, {})",
        }[expr.operator]
        return make(method, constant(board(*shape, grid.steps)), *args)

    def _source(self, fold: ir.Fold, scope: Scope) -> tuple[Term, bool]:
        """What a fold runs through, and whether that is a set."""
        source, type = self.value(fold.source, scope), fold.source.type
        if isinstance(type, types.RecordType) and is_finite(type):
            source = make(t.TUPLE, *(self._field(type, source, at) for at in range(len(type.items))))
        return source, isinstance(type, types.SetType)

    def _fold(self, fold: ir.Fold, scope: Scope) -> Term:
        (source, over_set), item = self._source(fold, scope), scope.bind(fold.item)
        where, body = self.value(fold.where, scope), self.value(fold.body, scope)
        default = t.NONE if fold.default is None else self.value(fold.default, scope)

        def gathered(kind: str, body: Term) -> Term:
            return gather(kind, item, source, where, body, over_set=over_set)

        match fold.kind:
            case "all" | "any":
                decisive = make(t.AND, where, body if fold.kind == "any" else make(t.NOT, body))
                found = Loop(FIRST, over_set, item, source, decisive, t.TRUE, t.FALSE).simplified()
                return found if fold.kind == "any" else make(t.NOT, found)
            case "first":
                return Loop(FIRST, over_set, item, source, where, body, default).simplified()
            case "until":
                return gathered(UNTIL, body)
            case "min" | "max":
                values = gathered(t.CONCAT, make(t.TUPLE, body))
                return make(f"{'min' if fold.kind == 'min' else 'max'}({{}}, default={{}})", values, default)
            case "sum":
                return gathered(t.SUM, body)
            case "filter" | "union":
                return gathered(t.UNION, make(t.BIT, body) if fold.kind == "filter" else body)
            case "merge":
                # The whole is held to the limit, so a part need not be.
                part = _unsorted(body)
                is_checked = part.op == t.CALL and part.args[0].value is few_enough
                return _multiset(fold.span, gathered(t.MERGE, part.args[-1] if is_checked else part))
        keys = self.every(fold.item.type)
        is_key = where if source is keys else make(t.AND, make(t.HAS, source, item), where)
        return gather(t.CONCAT, item, keys, t.TRUE, make(t.TUPLE, choice(is_key, body, t.NONE)))

    # Effects

    def step(self, effect: str, args: Sequence[Term]) -> Term:
        """The state after an effect and the further steps that it sets off."""
        after = [entry(NOW, slot) for slot in self.interpreter.slots.values()]
        further: list[Later] = []
        self._perform(self.spec.effects[effect].body, self.scope(effect, args), t.TRUE, after, further)
        state = make(t.TUPLE, *after)
        for later in further:
            # The step is not compiled until it is taken.
            function = t.node(t.GET, (constant(self.steps), constant(later.effect)))
            state = choice(later.condition, make(t.CALL, function, state, *later.args), state)
        return state

    def _perform(
        self,
        statements: Iterable[ir.Statement],
        scope: Scope,
        path: Term,
        after: list[Term],
        further: list[Later],
    ) -> None:
        for statement in statements if path is not t.FALSE else ():
            match statement:
                case ir.Assign(variable=name, value=value):
                    after[self.interpreter.slots[name]] = self.value(value, scope)
                case ir.Bind(name=name, value=value):
                    scope.names[name] = self.value(value, scope)
                case ir.When(test=test, yes=yes, no=no):
                    condition, otherwise = self.value(test, scope), list(after)
                    self._perform(yes, scope, make(t.AND, path, condition), after, further)
                    self._perform(no, scope, make(t.AND, path, make(t.NOT, condition)), otherwise, further)
                    after[:] = (choice(condition, *pair) for pair in zip(after, otherwise, strict=True))
                case ir.Do(effect=effect, args=exprs, later=is_later):
                    args = tuple(self.value(expr, scope) for expr in exprs)
                    if is_later:
                        further.append(Later(path, effect, args))
                    else:
                        inner = self.scope(effect, args, scope.now)
                        self._perform(self.spec.effects[effect].body, inner, path, after, further)

    def _compiled_definition(self, name: str) -> Function:
        args = arguments(len(self.spec.definitions[name].parameters))
        return compiled(self.call(name, args), NOW, AFTER, *args)

    def _compiled_step(self, effect: str) -> Function:
        args = arguments(len(self.spec.effects[effect].parameters))
        return compiled(self.step(effect, args), NOW, *args)


def _multiset(span: Span, items: Term) -> Term:
    return make(t.SORTED, items if items.op == t.TUPLE else t.call(few_enough, constant(span), items))


def _unsorted(multiset: Term) -> Term:
    return multiset.args[0] if multiset.op == t.SORTED else multiset
