"""The changes of a spec that are tried as explanations: its mutants, and further slips that programmers make."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from rulewright.ir import nodes as ir
from rulewright.ir.mutants import Change, Mutant, changes_of, mutants_in, seated_after
from rulewright.ir.nodes import op
from rulewright.ir.spec import Spec
from rulewright.ir.types import BOOL, INT, EnumType, SetType

#: The operator of changes that fit almost anywhere, and so say less about where a mistake is.
VAGUE = "vague"
_MOST_MEMBERS = 8


def slips_in(spec: Spec, amounts: Collection[int]) -> list[Mutant]:
    """`amounts` are those by which the engine's numbers have been wrong."""
    steps = sorted({1, -1, *amounts, *(-each for each in amounts)}, key=abs)
    return mutants_in(
        spec, lambda node: (*changes_of(spec, node), *_slips(spec, node), *_numbers(spec, node, steps))
    )


def _slips(spec: Spec, node: ir.Node) -> Iterator[Change]:
    span = node.span
    match node:
        case ir.Op(operator="min" | "max" | "mul", args=(left, right)):
            yield "arithmetic", f"no `{right.span.brief}`", left
            yield "arithmetic", f"no `{left.span.brief}`", right
        case ir.Op(operator="intersection" | "union", args=(left, right)):
            yield "arithmetic", f"no `{left.span.brief}`", right
            yield "arithmetic", f"no `{right.span.brief}`", left
        case ir.Op(operator="add" | "sub" as name, args=(left, right)):
            yield "arithmetic", "never less than 0", op(span, INT, "max", node, ir.Literal(span, INT, 0))
            if name == "add":
                yield "arithmetic", f"no `{left.span.brief}`", right
            else:
                yield "arithmetic", "the sides swapped", replace(node, args=(right, left))
        case ir.Op(operator="div", args=(left, right)):
            raised = op(span, INT, "sub", op(span, INT, "add", left, right), ir.Literal(span, INT, 1))
            yield "arithmetic", "rounded up", replace(node, args=(raised, right))
        case ir.Op(operator="and" | "or" as name):
            other: ir.Operator = "or" if name == "and" else "and"
            yield "condition", f"{other} for {name}", replace(node, operator=other)
        case ir.Op(operator="eq", args=(left, _)) if left.type == INT:
            yield "comparison", ">= for ==", replace(node, operator="ge")
            yield "comparison", "<= for ==", replace(node, operator="le")
        case ir.Op(operator="ge" | "le" as name, args=(left, right)) if left.type == INT:
            yield "comparison", f"== for {'>=' if name == 'ge' else '<='}", replace(node, operator="eq")
            step = ir.Literal(span, INT, -1 if name == "ge" else 1)
            yield VAGUE, "1 to spare", replace(node, args=(left, op(span, INT, "add", right, step)))
        case ir.Fold(kind="sum"):
            yield "arithmetic", "max for sum", replace(node, kind="max", default=ir.Literal(span, INT, 0))
        case ir.Literal(type=EnumType(labels=labels), value=value) if len(labels) <= _MOST_MEMBERS:
            for position in (at for at in range(len(labels)) if at != value):
                yield "constant", f"{labels[position]} for {labels[value]}", replace(node, value=position)
        case ir.Literal(value=value) if span.text in ("True", "False"):
            yield "constant", f"{not value} for {bool(value)}", replace(node, value=not value)
    if isinstance(node, ir.Op | ir.Call | ir.Fold | ir.Variable) and node.type == BOOL:
        for truth in (True, False):
            yield VAGUE, f"always {truth}", ir.Literal(span, BOOL, truth)
    if isinstance(node, ir.Fold | ir.Call | ir.Variable) and isinstance(node.type, SetType):
        yield VAGUE, "nothing", op(span, node.type, "blank")
        yield VAGUE, "only the first", _first_of(node, node.type)
    if isinstance(node, ir.Op | ir.Call | ir.Variable) and node.type == spec.players:
        yield VAGUE, "the next player", seated_after(spec, node, 1)
        yield VAGUE, "the player before", seated_after(spec, node, -1)


def _first_of(items: ir.Expr, type: SetType) -> ir.Expr:
    span, item, true = (
        items.span,
        ir.Local(items.span, type.item, "the first"),
        ir.Literal(items.span, BOOL, True),
    )
    return ir.Fold(
        span, type, "first", item, items, true, op(span, type, "set", item), op(span, type, "blank")
    )


def _numbers(spec: Spec, node: ir.Node, steps: Collection[int]) -> Iterator[Change]:
    if not isinstance(node, ir.Expr) or node.type != INT:
        return
    span = node.span
    is_fixed = isinstance(node, ir.ParameterValue) or (
        isinstance(node, ir.Call) and node.function in spec.constants
    )
    for step in steps:
        if isinstance(node, ir.Literal):
            if span.text.lstrip("-").isdigit():
                yield (
                    "constant",
                    f"{node.value + step} for {node.value}",
                    replace(node, value=node.value + step),
                )
        elif is_fixed or isinstance(node, ir.Call | ir.Fold):
            words = f"{abs(step)} {'more' if step > 0 else 'less'}"
            yield (
                "constant" if is_fixed else VAGUE,
                words,
                op(span, INT, "add", node, ir.Literal(span, INT, step)),
            )
