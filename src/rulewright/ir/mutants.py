"""Mistakes planted in a spec, one at a time.

The operators are fixed, and applied wherever they fit:

comparison   `<` for `<=`, `>` for `>=`, `==` for `!=`, and the reverse; `min` for `max`, `any` for `all`
constant     a number one greater, or one less
arithmetic   `+` for `-`, `|` for `&`, and the reverse; a sum or a difference without its right side
condition    a part of `and` or `or`, a `not`, or a comprehension's `if` left out; a branch always or never taken
guard        a `require` left out
effect       an assignment or a step left out
player       the next player instead of the one that a rule is applied to, or that a variable is read for
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import (
    body_of,
    bounds,
    function,
    functions_called,
    integer_arguments,
    playing_functions,
)
from rulewright.ir.nodes import op
from rulewright.ir.source import Span
from rulewright.ir.spec import Spec
from rulewright.ir.specialising import specialised
from rulewright.ir.types import BOOL, INT, EnumType, sizes_of

_SWAPS: dict[str, tuple[str, Any, str]] = {
    "lt": ("comparison", "le", "<= for <"),
    "le": ("comparison", "lt", "< for <="),
    "gt": ("comparison", "ge", ">= for >"),
    "ge": ("comparison", "gt", "> for >="),
    "eq": ("comparison", "ne", "!= for =="),
    "ne": ("comparison", "eq", "== for !="),
    "min": ("comparison", "max", "max for min"),
    "max": ("comparison", "min", "min for max"),
    "all": ("comparison", "any", "any for all"),
    "any": ("comparison", "all", "all for any"),
    "add": ("arithmetic", "sub", "- for +"),
    "sub": ("arithmetic", "add", "+ for -"),
    "union": ("arithmetic", "intersection", "& for |"),
    "intersection": ("arithmetic", "union", "| for &"),
}
_SUMS = ("add", "sub", "union", "difference", "merge", "remove")

#: An operator, what it does in words, and the node that it gives.
Change: TypeAlias = tuple[str, str, ir.Node]


@dataclass(frozen=True)
class Mutant:
    operator: str
    change: str
    span: Span
    #: The function that is changed, the node in it, and what stands there instead.
    function: str
    old: ir.Node
    new: ir.Node

    def __str__(self) -> str:
        return f"{self.span.place}: {self.change} in `{self.span.brief}`"

    def planted(self, spec: Spec) -> Spec:
        def change(node: Any) -> Any:
            return self.new if node is self.old else ir.with_children(node, change)

        if definition := spec.definitions.get(self.function):
            changed = replace(definition, body=change(definition.body))
            return replace(spec, definitions=spec.definitions | {self.function: changed})
        effect = spec.effects[self.function]
        actions = {
            name: replace(
                it, guards=tuple(replace(each, condition=change(each.condition)) for each in it.guards)
            )
            for name, it in spec.actions.items()
            if it.effect == self.function
        }
        effects = {self.function: replace(effect, body=tuple(map(change, effect.body)))}
        return replace(spec, effects=spec.effects | effects, actions=spec.actions | actions)


def mutants_of(spec: Spec, readings: Mapping[str, str]) -> tuple[Spec, list[Mutant]]:
    """The spec without what these readings rule out, and the mistakes to plant in that."""
    base = specialised(spec, readings)
    found = (each for each in mutants_in(base, partial(changes_of, base)) if is_playable(each, base))
    return base, sorted(found, key=lambda each: (each.span.source.path, each.span.line, each.span.column))


def mutants_in(spec: Spec, changes_of: Callable[[ir.Node], Iterable[Change]]) -> list[Mutant]:
    """Each guard left out, and each change of each formula that play uses. Not all of them can be played."""
    playing = playing_functions(spec)
    called = functions_called(spec, *body_of(spec, *playing))
    # What sizes a type or bounds a parameter is not a rule of play: with it changed, no move would make sense.
    sizes = [each for type in spec.types.values() for each in sizes_of(type)]
    shaping = functions_called(spec, *sizes, *(each.default for each in spec.parameters.values()))
    constants = [name for name in called if name in spec.constants and name not in shaping]
    found: dict[tuple[str, Span, str], Mutant] = {}
    for name in (*playing, *constants):
        guards = [each.condition for it in spec.actions.values() if it.effect == name for each in it.guards]
        changes: list[tuple[ir.Node, str, str, ir.Node]] = [
            (each, "guard", "no guard", ir.Literal(each.span, BOOL, True)) for each in guards
        ]
        own = function(spec, name).body
        for node in ir.walk(*guards, *(own if isinstance(own, tuple) else [own])):
            changes += ((node, *each) for each in changes_of(node) if _is_the_authors(node, each[1]))
        for old, operator, change, new in changes:
            found.setdefault((name, old.span, change), Mutant(operator, change, old.span, name, old, new))
    return list(found.values())


def _is_the_authors(node: ir.Node, change: str) -> bool:
    """What a translation holds is no mistake of theirs to make. It has no text that a change could quote."""
    return node.span.is_written and "``" not in change


def is_playable(mutant: Mutant, spec: Spec) -> bool:
    """It must not divide by zero, or leave numbers that have to be listed one by one without limits."""
    planted = mutant.planted(spec)
    for action in planted.actions.values():
        for limits in (bounds(action, each) for each in integer_arguments(action)):
            if (limits.others or action.is_chance or action.is_wide) and not (limits.lows and limits.highs):
                return False
    nodes = ir.walk(*body_of(planted, mutant.function))
    divisors = (node.args[1] for node in nodes if isinstance(node, ir.Op) and node.operator in ("div", "mod"))
    return not any(isinstance(each, ir.Literal) and each.value <= 0 for each in divisors)


def changes_of(spec: Spec, node: ir.Node) -> Iterator[Change]:
    span = node.span
    if isinstance(node, ir.Op) and (swap := _SWAPS.get(node.operator)):
        yield swap[0], swap[2], replace(node, operator=swap[1])
    if isinstance(node, ir.Fold) and (swap := _SWAPS.get(node.kind)) and swap[0] == "comparison":
        yield swap[0], swap[2], replace(node, kind=swap[1])
    match node:
        case ir.Literal(value=value) if node.type == INT and span.text.lstrip("-").isdigit():
            for other in (value + 1, value - 1):
                yield "constant", f"{other} for {value}", replace(node, value=other)
        case ir.Op(operator=name, args=(left, right)) if name in _SUMS:
            yield "arithmetic", f"no `{right.span.brief}`", left
        case ir.Op(operator="and" | "or", args=args) if args[1:]:
            for index, arg in enumerate(args):
                rest = args[:index] + args[index + 1 :]
                yield (
                    "condition",
                    f"no `{arg.span.brief}`",
                    replace(node, args=rest) if rest[1:] else rest[0],
                )
        case ir.Op(operator="not", args=(inner,)):
            yield "condition", "the opposite", inner
        case ir.Fold(where=where) if not isinstance(where, ir.Literal):
            yield (
                "condition",
                f"no `if {where.span.brief}`",
                replace(node, where=ir.Literal(span, BOOL, True)),
            )
        case ir.If(test=test) | ir.When(test=test) if not isinstance(test, ir.Literal):
            for word, truth in (("always", True), ("never", False)):
                fixed = replace(node, test=ir.Literal(test.span, BOOL, truth))
                yield "condition", f"{word} `{test.span.brief}`", fixed
        case ir.Assign() | ir.Do():
            yield "effect", "no effect", ir.When(span, ir.Literal(span, BOOL, True), (), ())
    if isinstance(node, ir.Call | ir.Do) or (isinstance(node, ir.Op) and node.operator == "get"):
        for index, arg in enumerate(node.args):
            if arg.type == spec.players:
                args = (*node.args[:index], seated_after(spec, arg, 1), *node.args[index + 1 :])
                yield "player", f"the player after `{arg.span.brief}`", replace(node, args=args)


def seated_after(spec: Spec, player: ir.Expr, seats: int) -> ir.Expr:
    span, type = player.span, spec.players
    if not isinstance(type, EnumType):
        seat = op(span, INT, "add", op(span, INT, "as_int", player), ir.Literal(span, INT, seats))
        return op(span, type, "wrap", seat)
    *others, last = (
        ir.Literal(span, type, (at + seats) % len(type.members)) for at in range(len(type.members))
    )
    following: ir.Expr = last
    for position, other in enumerate(others):
        is_here = op(span, BOOL, "eq", player, ir.Literal(span, type, position))
        following = ir.If(span, type, is_here, other, following)
    return following
