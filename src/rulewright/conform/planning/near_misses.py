"""Each way in which a move can break one guard alone, as an action of its own whose moves can be listed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from math import prod
from random import Random
from typing import Any, TypeVar

from rulewright.ir.analysis import bounds, conjuncts, integer_arguments, open_arguments
from rulewright.ir.nodes import Call, Expr, If, Let, Literal, Local, Op, op, with_children
from rulewright.ir.source import SpecError
from rulewright.ir.spec import Action, Guard, Spec
from rulewright.ir.types import BOOL, INT, OptionType
from rulewright.semantics.families import Family
from rulewright.semantics.interpreter import Value
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State

#: How far a number may lie beyond its limit. One would not do, for it may also have to be even, say.
_BEYOND = 10
#: A guard is taken apart through this many calls, or through fewer if that would give more than this many ways.
_DEPTH, _MOST_WAYS = 3, 24
#: How many of the listed moves are tried for one that is well formed.
_TRIES = 50
#: How many moves it is worth looking through for one way to fail.
PATIENCE = 50_000_000
#: How many ways are sought at a time.
MOST_WAYS_SOUGHT = 60

_Item = TypeVar("_Item")


def some_of(items: Sequence[_Item], most: int, random: Random) -> Sequence[_Item]:
    return items if len(items) <= most else random.sample(items, most)


@dataclass(frozen=True)
class Way:
    """A way in which a move can fail."""

    action: str
    number: int


@lru_cache(maxsize=4)
def ways_to_fail(spec: Spec) -> dict[Way, Action]:
    """Each with a copy of its action, in which one guard must fail in this way, and all the others hold."""
    return {
        Way(name, number): copy
        for name, action in spec.actions.items()
        for number, copy in enumerate(_of_action(spec, action))
    }


class NearMisses:
    def __init__(self, rules: Rules) -> None:
        ways = ways_to_fail(rules.spec)
        self._rules = rules
        self._listing = cache(lambda way: rules.lister(ways[way]))
        #: For each action, the well-formed values of each argument, or None for an integer, a set or a multiset.
        self.domains = {name: list(_domains(rules, action)) for name, action in rules.spec.actions.items()}
        #: For each action, roughly how many moves one search looks through at worst.
        self.costs = {
            name: prod(_BEYOND if each is None else len(each) for each in domains) or 1
            for name, domains in self.domains.items()
        }

    def find(self, way: Way, state: State, random: Random) -> Move | None:
        """A well-formed move that fails in this way, if there is one. It may have ranges."""
        try:
            found = self._listing(way)(state)
        except SpecError:  # Where a move is illegal anyway, a number may have more values than can be tried.
            return None
        moves: Iterable[Move] = (sample := random.sample(found, min(len(found), _TRIES)))
        if sample and isinstance(family := sample[0], Family):
            drawn = islice(family.candidates(random), _TRIES)
            moves = (each for each in drawn if len(self._rules.broken_guards(state, each)) == 1)
        for move in moves:
            arguments = zip(move.args, self.domains[way.action], strict=True)
            if all(domain is None or arg in domain for arg, domain in arguments):
                return move
        return None


def _domains(rules: Rules, action: Action) -> Iterator[Sequence[Value] | None]:
    for each in action.arguments:
        if each.name in action.one_of:
            values = sorted(set(rules.setup.interpreter.value(action.one_of[each.name])))
            yield [None, *values] if isinstance(each.type, OptionType) else values
        else:
            yield None if each in open_arguments(action) else list(rules.choices(each))


def _of_action(spec: Spec, action: Action) -> Iterator[Action]:
    guards = list[Guard]()
    for guard in action.guards:
        # The limits of a number stand apart, so that the others hold while one is broken.
        parts = conjuncts(guard.condition) if _overstepped(action, guard) else [guard.condition]
        guards += (replace(guard, condition=part) for part in parts)
    for index, guard in enumerate(guards):
        for failure in _overstepped(action, guard) or _failures(spec, guard.condition):
            broken = replace(guard, condition=failure)
            yield replace(action, guards=(*guards[:index], broken, *guards[index + 1 :]))


def _overstepped(action: Action, guard: Guard) -> list[Expr]:
    """For each limit that the guard sets on a number: that the number lies a little beyond it."""
    span, found = guard.condition.span, list[Expr]()
    for number in integer_arguments(action):
        limits = bounds(replace(action, guards=(guard,)), number)
        for side, steps in ((limits.lows, (-_BEYOND, -1)), (limits.highs, (1, _BEYOND))):
            for limit in side:
                low, high = (op(span, INT, "add", limit, Literal(span, INT, step)) for step in steps)
                found.append(_all(op(span, BOOL, "ge", number, low), op(span, BOOL, "le", number, high)))
    return found


def _failures(spec: Spec, condition: Expr) -> list[Expr]:
    """That it is false at all, and that it is false for each single reason."""
    by_depth = (_ways(spec, condition, False, depth) for depth in range(_DEPTH, -1, -1))
    ways = next((each for each in by_depth if len(each) <= _MOST_WAYS), [])
    return [_being(condition, False), *(ways if len(ways) > 1 else ())]


def _ways(spec: Spec, condition: Expr, outcome: bool, depth: int) -> list[Expr]:
    """Cases in which the condition has this outcome, each with one part of it that decides."""

    def ways(part: Expr) -> list[Expr]:
        return _ways(spec, part, outcome, depth)

    match condition:
        case Literal(value=value) if value != outcome:
            return []
        case Op(operator="not", args=[inner]):
            return _ways(spec, inner, not outcome, depth)
        case Op(operator="and" | "or" as operator, args=parts):
            # Either one part decides, and the others must not, or it takes them all.
            takes_all, found = (operator == "and") == outcome, list[Expr]()
            for index, part in enumerate(parts):
                others = [_being(each, operator == "and") for each in (*parts[:index], *parts[index + 1 :])]
                if len(own := ways(part)) > 1 or not takes_all:
                    found += (_all(*others, way) for way in own)
            if found:
                return found
        case If(test=test, yes=yes, no=no):
            sides = ((True, yes), (False, no))
            return [_all(_being(test, truth), way) for truth, side in sides for way in ways(side)]
        case Let(body=body):
            return [replace(condition, body=way) for way in ways(body)]
        case Call(function=name) if depth:
            if len(inside := _ways(spec, spec.definitions[name].body, outcome, depth - 1)) > 1:
                return [_called(spec, condition, way) for way in inside]
    return [_being(condition, outcome)]


def _called(spec: Spec, call: Call, formula: Expr) -> Expr:
    """A formula over a definition's parameters, for this call. Its names get a mark, for no two may be the same."""
    mark = f" at {call.span.place}:{call.span.column}"

    def marked(node: Any) -> Any:
        node = with_children(node, marked)
        return replace(node, name=node.name + mark) if isinstance(node, Local | Let) else node

    formula = marked(formula)
    for parameter, value in zip(spec.definitions[call.function].parameters, call.args, strict=True):
        formula = Let(call.span, BOOL, parameter.name + mark, value, formula)
    return formula


def _being(condition: Expr, outcome: bool) -> Expr:
    return condition if outcome else op(condition.span, BOOL, "not", condition)


def _all(*conditions: Expr) -> Expr:
    return op(conditions[0].span, BOOL, "and", *conditions)
