"""Questions about a checked spec: what a formula depends on, and what range an argument has."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from rulewright.ir.geometry import touching
from rulewright.ir.nodes import (
    Assign,
    Call,
    Do,
    Expr,
    InForce,
    Literal,
    Local,
    Node,
    Op,
    ParameterValue,
    Show,
    Supposing,
    Variable,
    op,
    walk,
)
from rulewright.ir.spec import Action, Definition, Effect, Spec
from rulewright.ir.types import INT, GridType, PlaceType, Type, is_collection, parts_of, types_in


def function(spec: Spec, name: str) -> Definition | Effect:
    return spec.definitions.get(name) or spec.effects[name]


def body_of(spec: Spec, *names: str) -> list[Node]:
    """The formulas of functions. Those of an action include its guards and odds."""
    nodes: list[Node] = []
    for name in names:
        actions = [action for action in spec.actions.values() if action.effect == name]
        nodes += (guard.condition for action in actions for guard in action.guards)
        nodes += (action.odds for action in actions if action.odds)
        found = function(spec, name)
        nodes += [found.body] if isinstance(found, Definition) else found.body
    return nodes


def all_guards(spec: Spec) -> list[Expr]:
    return [guard.condition for action in spec.actions.values() for guard in action.guards]


def reach(spec: Spec, *nodes: Node, into_rules: bool = True) -> Iterator[Node]:
    """The nodes, all within them, and all within the functions that they call, each function once."""
    seen: set[str] = set()
    pending = list(nodes)
    while pending:
        for node in walk(pending.pop()):
            yield node
            name = callee(node)
            if name and name not in seen and (into_rules or not function(spec, name).rule):
                seen.add(name)
                pending.extend(body_of(spec, name))


def callee(node: Node) -> str | None:
    match node:
        case Call(function=name) | Do(effect=name) | Supposing(effect=name):
            return name
    return None


def functions_called(spec: Spec, *nodes: Node) -> list[str]:
    return list(dict.fromkeys(name for node in reach(spec, *nodes) if (name := callee(node))))


def further_steps(spec: Spec, effect: str) -> list[str]:
    """The effects that one can set off with `then`, each after those that it can set off itself."""
    nodes = reach(spec, *body_of(spec, effect))
    found = dict.fromkeys(node.effect for node in nodes if isinstance(node, Do) and node.later)
    return sorted(found, key=lambda name: len(functions_called(spec, *body_of(spec, name))))


def playing_functions(spec: Spec) -> list[str]:
    """The functions that play can call, which leaves out constants, assumptions and proofs."""
    roots = [spec.opening, *(action.effect for action in spec.actions.values()), *spec.observables.values()]
    called = functions_called(spec, *body_of(spec, *roots))
    return [name for name in dict.fromkeys([*roots, *called]) if name not in spec.constants]


def rulings_asked(spec: Spec, *nodes: Node, into_rules: bool = True) -> set[str]:
    return {node.ruling for node in reach(spec, *nodes, into_rules=into_rules) if isinstance(node, InForce)}


def variables_read(spec: Spec, *nodes: Node) -> set[str]:
    return {node.name for node in reach(spec, *nodes) if isinstance(node, Variable)}


def variables_set(spec: Spec, *nodes: Node) -> set[str]:
    return {node.variable for node in reach(spec, *nodes) if isinstance(node, Assign)}


def things_shown(spec: Spec) -> dict[str, Type]:
    """The type of each thing that some move can show, by its name."""
    return {
        node.name: node.value.type for node in walk(*body_of(spec, *spec.effects)) if isinstance(node, Show)
    }


@lru_cache(maxsize=8)
def showing_actions(spec: Spec) -> list[str]:
    return [
        name
        for name, action in spec.actions.items()
        if any(isinstance(node, Show) for node in reach(spec, *body_of(spec, action.effect)))
    ]


def hides_or_shows(spec: Spec) -> bool:
    return any(action.concealed for action in spec.actions.values()) or bool(showing_actions(spec))


def hidden_arguments(spec: Spec, action: Action) -> tuple[int, ...]:
    """The positions of those that the other players do not see. In language 1 only a secret can say so."""
    secrets = (each for each in spec.theorems.values() if each.kind == "secret")
    is_secret = not action.concealed and any(each.is_made_by(action.name) for each in secrets)
    return tuple(at for at, each in enumerate(action.arguments) if is_secret or each.name in action.concealed)


def mentions(expr: Expr, *names: Local | ParameterValue) -> bool:
    return any(node in names for node in walk(expr) if isinstance(node, Local | ParameterValue))


def grid_of(operation: Op) -> GridType:
    """The board that an operation on cells is about."""
    among = (part for each in (operation, *operation.args) for part in types_in(each.type))
    return next(each for each in among if isinstance(each, GridType))


def places_touching(operation: Op) -> tuple[frozenset[int], ...]:
    """The value of this `touching` for each place."""
    given, sought = operation.args[0].type, parts_of(operation.type)[0]
    assert isinstance(given, PlaceType)
    assert isinstance(sought, PlaceType)
    return touching(given.board, given.layer, sought.layer)


def conjuncts(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Op) and expr.operator == "and":
        for part in expr.args:
            yield from conjuncts(part)
    else:
        yield expr


@dataclass(frozen=True)
class Bounds:
    """The inclusive limits that conditions put on an integer, as an action's guards do on an argument."""

    lows: tuple[Expr, ...]
    highs: tuple[Expr, ...]
    #: The other conditions that mention it. With none, every number within the limits will do.
    others: tuple[Expr, ...]


_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq"}


def integer_arguments(action: Action) -> list[Local]:
    return [argument for argument in action.arguments if argument.type == INT]


def open_arguments(action: Action) -> list[Local]:
    """Those whose values are not run through as those of a finite type are, but follow from the guards."""
    return [each for each in action.arguments if each.type == INT or is_collection(each.type)]


def bounds(action: Action, argument: Local) -> Bounds:
    guards = (guard.condition for guard in action.guards)
    return bounds_on(argument, guards, lambda limit: not mentions(limit, *open_arguments(action)))


def bounds_on(
    number: Local | ParameterValue, conditions: Iterable[Expr], is_known: Callable[[Expr], bool]
) -> Bounds:
    lows, highs, others = [], [], []
    for part in (part for condition in conditions for part in conjuncts(condition)):
        if not mentions(part, number):
            continue
        if isinstance(part, Op) and part.operator in _MIRRORED and number in part.args:
            is_left = part.args[0] == number
            relation, limit = (
                (part.operator, part.args[1]) if is_left else (_MIRRORED[part.operator], part.args[0])
            )
            if is_known(limit):
                one = Literal(limit.span, INT, 1)
                if relation in ("ge", "gt", "eq"):
                    lows.append(op(limit.span, INT, "add", limit, one) if relation == "gt" else limit)
                if relation in ("le", "lt", "eq"):
                    highs.append(op(limit.span, INT, "sub", limit, one) if relation == "lt" else limit)
                continue
        others.append(part)
    return Bounds(tuple(lows), tuple(highs), tuple(others))
