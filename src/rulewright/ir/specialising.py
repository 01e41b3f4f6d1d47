"""A spec without the parts that other readings alone would use."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import playing_functions
from rulewright.ir.spec import Action, Spec
from rulewright.ir.types import BOOL


def specialised(spec: Spec, readings: Mapping[str, str]) -> Spec:
    """It plays as the spec does under these readings. The rulings that are not among them stay open."""
    fold = partial(folded, readings)

    def with_folded_guards(action: Action) -> Action:
        guards = (replace(each, condition=fold(each.condition)) for each in action.guards)
        return replace(
            action, guards=tuple(each for each in guards if each.condition != _always(each.condition))
        )

    special = replace(
        spec,
        definitions={name: replace(each, body=fold(each.body)) for name, each in spec.definitions.items()},
        effects={
            name: replace(each, body=tuple(map(fold, each.body))) for name, each in spec.effects.items()
        },
        actions={name: with_folded_guards(each) for name, each in spec.actions.items()},
    )
    used = playing_functions(special)
    return replace(special, rules={id: rule for id, rule in spec.rules.items() if rule.function in used})


def folded(readings: Mapping[str, str], node: Any) -> Any:
    """A formula or a statement, with all worked out that these readings decide."""
    match node := ir.with_children(node, partial(folded, readings)):
        case ir.InForce(ruling=ruling, reading=reading) if ruling in readings:
            return ir.Literal(node.span, BOOL, readings[ruling] == reading)
        case ir.Op(operator="not", args=[ir.Literal(value=value)]):
            return ir.Literal(node.span, BOOL, not value)
        case ir.Op(operator="and" | "or", args=args) if any(isinstance(arg, ir.Literal) for arg in args):
            deciding = node.operator == "or"
            if any(isinstance(arg, ir.Literal) and arg.value == deciding for arg in args):
                return ir.Literal(node.span, BOOL, deciding)
            rest = tuple(arg for arg in args if not isinstance(arg, ir.Literal))
            return replace(node, args=rest) if rest else ir.Literal(node.span, BOOL, not deciding)
        case ir.If(test=ir.Literal(value=value)):
            return node.yes if value else node.no
        case ir.When(test=ir.Literal(value=value) as test):
            return ir.When(node.span, _always(test), node.yes if value else node.no, ())
    return node


def _always(instead_of: ir.Expr) -> ir.Expr:
    return ir.Literal(instead_of.span.start, BOOL, True)
