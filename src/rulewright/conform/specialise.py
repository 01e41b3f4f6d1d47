"""A spec without the parts that other readings alone would use."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rulewright.lang import ir
from rulewright.lang.spec import Spec
from rulewright.lang.types import BOOL
from rulewright.run.coverage import playing_functions


def rewritten(spec: Spec, change: Callable[[Any], Any]) -> Spec:
    """The spec with `change` applied to each formula of a definition, each statement and each guard."""
    return replace(
        spec,
        definitions={name: replace(each, body=change(each.body)) for name, each in spec.definitions.items()},
        effects={
            name: replace(each, body=tuple(map(change, each.body))) for name, each in spec.effects.items()
        },
        actions={
            name: replace(
                each, guards=tuple(replace(guard, condition=change(guard.condition)) for guard in each.guards)
            )
            for name, each in spec.actions.items()
        },
    )


def specialised(spec: Spec, readings: Mapping[str, str]) -> Spec:
    """Under these readings it plays as the spec does. The rulings that are not among them stay open."""

    def fold(node: Any) -> Any:
        match node := ir.with_children(node, fold):
            case ir.InForce(ruling=ruling, reading=reading) if ruling in readings:
                return ir.Literal(node.span, BOOL, readings[ruling] == reading)
            case ir.Op(operator="not", args=[ir.Literal(value=value)]):
                return ir.Literal(node.span, BOOL, not value)
            case ir.Op(operator="and" | "or", args=args) if any(isinstance(arg, ir.Literal) for arg in args):
                deciding = node.operator == "or"
                if any(isinstance(arg, ir.Literal) and arg.value == deciding for arg in args):
                    return ir.Literal(node.span, BOOL, deciding)
                rest = tuple(arg for arg in args if not isinstance(arg, ir.Literal))
                if len(rest) > 1:
                    return replace(node, args=rest)
                return replace(rest[0], span=node.span) if rest else ir.Literal(node.span, BOOL, not deciding)
            case ir.If(test=ir.Literal(value=value)):
                return node.yes if value else node.no
            case ir.When(test=ir.Literal(value=value) as test):
                return ir.When(node.span, _always(test), node.yes if value else node.no, ())
        return node

    folded = rewritten(spec, fold)
    actions = {
        name: replace(
            action, guards=tuple(each for each in action.guards if each.condition != _always(each.condition))
        )
        for name, action in folded.actions.items()
    }
    folded = replace(folded, actions=actions)
    used = playing_functions(folded)
    return replace(folded, rules={id: rule for id, rule in spec.rules.items() if rule.function in used})


def _always(instead_of: ir.Expr) -> ir.Expr:
    """Truth. It has no width in the text, and so is not taken for the test that it replaces."""
    span = instead_of.span
    return ir.Literal(replace(span, end_line=span.line, end_column=span.column), BOOL, True)
