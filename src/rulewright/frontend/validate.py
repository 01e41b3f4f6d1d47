"""The conditions on a spec as a whole, which no single declaration shows."""

from collections.abc import Iterator, Sequence
from functools import cache
from graphlib import TopologicalSorter
from typing import assert_never

from rulewright.frontend.limits import MAX_DEPTH, Extent, Meter, around, too_deep
from rulewright.frontend.ranges import within_range
from rulewright.ir.analysis import (
    body_of,
    bounds,
    callee,
    function,
    integer_arguments,
    reach,
    rulings_asked,
    things_shown,
)
from rulewright.ir.nodes import (
    After,
    Assign,
    Bind,
    Do,
    Each,
    Expr,
    Node,
    Show,
    Statement,
    Supposing,
    Variable,
    When,
    walk,
)
from rulewright.ir.rounds import check_rounds
from rulewright.ir.selections import selection
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Parameter, Spec, StateVariable
from rulewright.ir.types import MultisetType, is_collection, sizes_of
from rulewright.support.errors import nearest

#: From this many functions that each call the next, it is they that make a formula too deep.
_LONG_CHAIN = 15


def validate(spec: Spec) -> list[Diagnostic]:
    # The other checks walk the formulas, so they wait until those are known to be of a sane size.
    _check_sizes(spec)
    check_rounds(spec, {})
    checks = (_fixed_values, _uses_of_after, _double_assignments, _actions, _things_shown, _references)
    return [mistake for check in checks for mistake in check(spec)]


def _check_sizes(spec: Spec) -> None:
    """The back ends write calls out in full, and a few short functions can make that vast."""
    extents: dict[str, Extent] = {}
    chains: dict[str, int] = {}
    meter = Meter(lambda node: [extents[name]] if (name := callee(node)) else [])
    # Each comes after those that it calls.
    graph = {
        name: [other for node in walk(*body_of(spec, name)) if (other := callee(node))]
        for name in (*spec.definitions, *spec.effects)
    }
    for name in TopologicalSorter(graph).static_order():
        extents[name] = around([meter.extent(node) for node in body_of(spec, name)])
        chains[name] = 1 + max((chains[other] for other in graph[name]), default=0)
        if extents[name].depth > MAX_DEPTH and chains[name] > _LONG_CHAIN:
            raise too_deep(function(spec, name).span, _shorten(chains[name], are_steps=name in spec.effects))
        extents[name].check(function(spec, name).span)


def _shorten(chain: int, *, are_steps: bool) -> str:
    if are_steps:
        return f"It sets off a chain of {chain} steps. Join some, or list them side by side in one effect."
    return f"It begins a chain of {chain} calls. Join some of the functions."


def _fixed_values(spec: Spec) -> Iterator[Diagnostic]:
    shape: list[Expr] = [parameter.default for parameter in spec.parameters.values()]
    shape += [spec.definitions[name].body for name in spec.assumptions]
    shape += [values for action in spec.actions.values() for values in action.one_of.values()]
    shape += [size for type in spec.types.values() for size in sizes_of(type)]
    constants = [spec.definitions[name].body for name in spec.constants]
    ranged: list[Parameter | StateVariable] = [*spec.parameters.values(), *spec.variables.values()]
    for declared in ranged:
        if claim := within_range(Variable(declared.span, declared.type, ""), declared.type):
            (shape if isinstance(declared, Parameter) else constants).append(claim)
    for expr in (*shape, *constants):
        if any(
            isinstance(node, Supposing) or (isinstance(node, Variable) and node.name)
            for node in reach(spec, expr)
        ):
            yield Diagnostic(
                expr.span, "this is fixed for a whole game, but reads the state", "Make it a function."
            )
    for expr in shape:
        if rulings_asked(spec, expr):
            hint = (
                "The same parameters and moves must make sense under every reading. Use the ruling in a rule."
            )
            yield Diagnostic(expr.span, "a size, parameter or assumption cannot depend on a ruling", hint)


def _uses_of_after(spec: Spec) -> Iterator[Diagnostic]:
    about_a_state = [
        each.function for each in spec.theorems.values() if each.function and each.kind != "transition"
    ]
    names = [*spec.effects, *spec.observables.values(), *spec.views.values(), *about_a_state]
    for node in reach(spec, *body_of(spec, *names)):
        if isinstance(node, After):
            hint = "Read `now`. To go on from the new state, take a further step with `then(...)`."
            yield Diagnostic(node.span, "only a theorem about a move can read the state after it", hint)


def _double_assignments(spec: Spec) -> Iterator[Diagnostic]:
    mistakes = []

    @cache
    def assigned_by(effect: str) -> dict[str, Node]:
        return assigned(spec.effects[effect].body)

    def assigned(statements: Sequence[Statement]) -> dict[str, Node]:
        found: dict[str, Node] = {}
        for statement in statements:
            new: dict[str, Node] = {}
            match statement:
                case Assign(variable=variable):
                    new = {variable: statement}
                case When(yes=yes, no=no):
                    new = assigned(no) | assigned(yes)
                case Do(effect=effect, later=False):
                    new = dict.fromkeys(assigned_by(effect), statement)
                case Each(body=body):
                    for variable, node in assigned(body).items():
                        hint = "Make each round a step: `then(effect(item))`. Or set the whole with a comprehension."
                        mistakes.append(
                            Diagnostic(
                                node.span, f"'{variable}' would get its next value in each round", hint
                            )
                        )
                case Do() | Bind() | Show():
                    pass
                case _:
                    assert_never(statement)
            for variable in sorted(new.keys() & found.keys()):
                message = f"'{variable}' already gets its next value at line {found[variable].span.line}"
                hint = (
                    "Set it once, or set its parts on lines that follow each other,"
                    " or take a further step with `then(...)`."
                )
                mistakes.append(Diagnostic(new[variable].span, message, hint))
            found |= new
        return found

    for name in spec.effects:
        assigned_by(name)
    return iter(mistakes)


def _actions(spec: Spec) -> Iterator[Diagnostic]:
    for action in spec.actions.values():
        if not action.is_chance and action.actor.type != spec.players:
            yield Diagnostic(
                action.actor.span,
                "the actor is neither a player nor chance",
                f"Write `by: {spec.players}` or `by: Chance`.",
            )
        if action.odds and not action.is_chance:
            yield Diagnostic(action.odds.span, "only chance has odds", "Drop this, or write `by: Chance`.")
        for argument in integer_arguments(action):
            limits, name = bounds(action, argument), argument.span.text.partition(":")[0].strip()
            if not limits.lows:
                yield Diagnostic(
                    argument.span,
                    f"'{name}' has no lower limit",
                    f"Add a guard such as `require({name} >= 0)`.",
                )
            elif not limits.highs and (limits.others or action.is_chance or action.is_wide):
                message = f"the legal values of '{name}' must be listed one by one, but it has no upper limit"
                yield Diagnostic(argument.span, message, f"Add a guard such as `require({name} <= 100)`.")
        for argument in (each for each in action.arguments if is_collection(each.type)):
            if action.is_chance:
                yield Diagnostic(
                    argument.span, "chance draws one item at a time", "Give each item a move of its own."
                )
            elif isinstance(argument.type, MultisetType) and not selection(action, argument).is_pooled:
                hint = (
                    f"Add a guard such as `require({argument.name} <= now.hand[by])`,"
                    " which names no other argument that is an int, a set or a multiset."
                )
                yield Diagnostic(argument.span, f"nothing says what '{argument.name}' is a part of", hint)
    moves = {action.effect for action in spec.actions.values()}
    for node in (node for effect in spec.effects.values() for node in walk(*effect.body)):
        if isinstance(node, Do) and node.effect in moves:
            hint = "Move what the two share into a function that returns None."
            yield Diagnostic(node.span, "an action is a move of its own, and cannot be called", hint)


def _things_shown(spec: Spec) -> Iterator[Diagnostic]:
    types = things_shown(spec)
    for node in walk(*body_of(spec, *spec.effects)):
        if isinstance(node, Show) and node.value.type != types[node.name]:
            message = f"'{node.name}' is {node.value.type} here, but {types[node.name]} in another `show`"
            yield Diagnostic(node.value.span, message, "Give one of them another name.")


def _references(spec: Spec) -> Iterator[Diagnostic]:
    for rule in spec.rules.values():
        for clause in rule.cites:
            if clause not in spec.clauses:
                hint = nearest(clause, spec.clauses) if spec.clauses else "List it in `clauses({...})`."
                yield Diagnostic(rule.span, f"unknown clause '{clause}'", hint)
        if rule.chapter not in spec.chapters:
            hint = f'Add "{rule.chapter}" to `chapters` in the game\'s declaration.'
            yield Diagnostic(rule.span, "this rule is in no chapter", hint)
    # A spec is usable without its proofs, and then its readings may name theorems that are not there.
    has_proofs = any(theorem.function and not theorem.range_of for theorem in spec.theorems.values())
    for reading in (each for ruling in spec.rulings.values() for each in ruling.readings.values()):
        for name in reading.breaks if has_proofs else ():
            if name not in spec.theorems:
                yield Diagnostic(reading.span, f"unknown theorem '{name}'", nearest(name, spec.theorems))
