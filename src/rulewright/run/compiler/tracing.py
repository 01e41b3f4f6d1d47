"""`Tracer` on compiled functions.

The points that a formula passes are a pure function of the state, just as its value is. So they are a term too: a
bit mask, in which each point of the spec has a place.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from rulewright.lang import ir
from rulewright.run.compiler import terms as t
from rulewright.run.compiler.emit import Function, compiled
from rulewright.run.compiler.loops import UNTIL, gather
from rulewright.run.compiler.lowering import NOW, Scope, arguments, deferred
from rulewright.run.compiler.rules import CompiledRules
from rulewright.run.compiler.runtime import Lazy, members
from rulewright.run.compiler.terms import Term, choice, constant, make
from rulewright.run.coverage import COMPARISONS, SIDES, Point, Tracer, points_of
from rulewright.run.moves import Move
from rulewright.run.rules import State


class CompiledTracer(Tracer):
    def __init__(self, rules: CompiledRules) -> None:
        super().__init__(rules)
        self._compiled, self._lowering = rules, rules.lowering
        self._points = points_of(self.spec)
        self._calls: dict[Scope, Term] = {}
        self._guards: dict[str, Function] = Lazy(self._compile_guards)
        self._steps: dict[str, Function] = Lazy(self._compile_step)
        self._points_in = lru_cache(maxsize=512)(self._unpack)

    def opening_points(self) -> set[Point]:
        return set(self._points_in(self.opening_mask()))

    def move_points(self, state: State, move: Move) -> set[Point]:
        return set(self._points_in(self.move_mask(state, move)))

    def opening_mask(self) -> int:
        rules = self._compiled
        mask: int = self._steps[self.spec.opening](rules.blank) | self._observables(rules.opening())
        return mask

    def move_mask(self, state: State, move: Move) -> int:
        rules, args = self._compiled, self._compiled.packed_args(move)
        mask: int = self._guards[move.action](state, *args)
        if rules.refusal(state, move) is None:
            mask |= self._steps[self.spec.actions[move.action].effect](state, *args)
            mask |= self._observables(rules.apply(state, move))
        return mask

    def _unpack(self, mask: int) -> frozenset[Point]:
        return frozenset(map(self._points.__getitem__, members(mask)))

    @cached_property
    def _observables(self) -> Function:
        return compiled(
            make(t.UNION, *(self._of_call(name, []) for name in self.spec.observables.values())), NOW
        )

    def _compile_guards(self, name: str) -> Function:
        action = self.spec.actions[name]
        args = arguments(1 + len(action.arguments))
        scope = self._lowering.scope(action.effect, args)
        return compiled(self._of_all([guard.condition for guard in action.guards], scope), NOW, *args)

    def _compile_step(self, effect: str) -> Function:
        args = arguments(len(self.spec.effects[effect].parameters))
        masks = [self._of_effect(effect, args)]
        state, further = self._lowering.first_step(effect, args, NOW)
        for later in further:
            masks.append(
                choice(later.condition, deferred(self._steps, later.effect, state, *later.args), t.ZERO)
            )
            state = self._lowering.further_step(later, state)
        return compiled(make(t.UNION, *masks), NOW, *args)

    # The terms

    def _mask(self, point: Point) -> Term:
        return constant(self._bits[point])

    def _of_rule(self, rule: str | None) -> Term:
        return self._mask(Point("rule", self.spec.rules[rule].span, "used")) if rule else t.ZERO

    def _of_effect(self, name: str, args: list[Term]) -> Term:
        effect = self.spec.effects[name]
        inside = self._of_statements(effect.body, self._lowering.scope(name, args))
        return make(t.UNION, self._of_rule(effect.rule), inside)

    def _of_statements(self, statements: Iterable[ir.Statement], scope: Scope) -> Term:
        masks = []
        for statement in statements:
            match statement:
                case ir.Assign(value=value):
                    masks.append(self._of(value, scope))
                case ir.Bind(name=name, value=value):
                    scope.names[name] = self._lowering.value(value, scope)
                    masks.append(self._of(value, scope))
                case ir.When(test=test, yes=yes, no=no):
                    branches = self._of_statements(yes, scope), self._of_statements(no, scope)
                    masks += self._of(test, scope), choice(self._lowering.value(test, scope), *branches)
                case ir.Do(effect=effect, args=args, later=is_later):
                    masks.append(self._of_all(args, scope))
                    if not is_later:
                        masks.append(
                            self._of_effect(effect, [self._lowering.value(arg, scope) for arg in args])
                        )
        return make(t.UNION, *masks)

    def _of_call(self, name: str, args: list[Term]) -> Term:
        if name in self.spec.constants:
            return t.ZERO
        definition, scope = self.spec.definitions[name], self._lowering.scope(name, args)
        if scope not in self._calls:
            self._calls[scope] = make(
                t.UNION, self._of_rule(definition.rule), self._of(definition.body, scope)
            )
        return self._calls[scope]

    def _of_all(self, exprs: Iterable[ir.Expr], scope: Scope) -> Term:
        return make(t.UNION, *(self._of(expr, scope) for expr in exprs))

    def _of(self, expr: ir.Expr, scope: Scope) -> Term:
        within = self._within(expr, scope)
        if not (kind := self._tests.get(id(expr))):
            return within
        outcomes = (self._mask(Point(kind, expr.span, outcome)) for outcome in ("true", "false"))
        return make(t.UNION, within, choice(self._lowering.value(expr, scope), *outcomes))

    def _within(self, expr: ir.Expr, scope: Scope) -> Term:
        value = self._lowering.value
        match expr:
            case ir.Op(operator="and" | "or" as name, args=args):
                return self._of_chain(t.AND if name == "and" else t.OR, args, scope)
            case ir.Op(operator=name, args=(left, right)) if name in COMPARISONS:
                sides = tuple(
                    (gap, self._mask(Point("boundary", expr.span, side)).value) for gap, side in SIDES.items()
                )
                gap = make("({} - {})", value(left, scope), value(right, scope))
                boundary = make(t.CALL, constant(_lookup(sides)), gap, t.ZERO)
                return make(t.UNION, self._of_all(expr.args, scope), boundary)
            case ir.Op(args=args):
                return self._of_all(args, scope)
            case ir.Call(function=function, args=args):
                inside = self._of_call(function, [value(arg, scope) for arg in args])
                return make(t.UNION, self._of_all(args, scope), inside)
            case ir.If(test=test, yes=yes, no=no):
                taken = choice(value(test, scope), self._of(yes, scope), self._of(no, scope))
                return make(t.UNION, self._of(test, scope), taken)
            case ir.Let(name=local, value=named, body=body):
                scope.names[local] = value(named, scope)
                return self._of_all((named, body), scope)
            case ir.Field(record=record):
                return self._of(record, scope)
            case ir.Fold():
                return self._within_fold(expr, scope)
        return t.ZERO

    def _of_chain(self, op: str, parts: tuple[ir.Expr, ...], scope: Scope) -> Term:
        """The points of `and` or `or`, taken in halves so that a long chain makes no deep term."""
        if len(parts) == 1:
            return self._of(parts[0], scope)
        first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
        so_far = make(op, *(self._lowering.value(part, scope) for part in first))
        goes_on = so_far if op == t.AND else make(t.NOT, so_far)
        return make(
            t.UNION,
            self._of_chain(op, first, scope),
            choice(goes_on, self._of_chain(op, second, scope), t.ZERO),
        )

    def _within_fold(self, fold: ir.Fold, scope: Scope) -> Term:
        (source, over_set), item = self._lowering.source(fold, scope), scope.bind(fold.item)
        where, body = (self._lowering.value(each, scope) for each in (fold.where, fold.body))
        mask = make(t.UNION, self._of(fold.where, scope), choice(where, self._of(fold.body, scope), t.ZERO))
        if fold.kind in ("all", "any", "first"):
            decides = make(t.NOT, body) if fold.kind == "all" else body if fold.kind == "any" else t.TRUE
            rounds = gather(UNTIL, item, source, make(t.AND, where, decides), mask, over_set=over_set)
        else:
            rounds = gather(t.UNION, item, source, t.TRUE, mask, over_set=over_set)
        return make(t.UNION, self._of_all(filter(None, (fold.source, fold.default)), scope), rounds)


@lru_cache(maxsize=1024)
def _lookup(entries: tuple[tuple[int, int], ...]) -> Function:
    """One function for equal tables, so that the terms that call it are equal too."""
    return dict(entries).get
