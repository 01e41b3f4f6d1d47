"""How often the comprehensions of a formula go round. Loops that are each small can nest to one that never ends."""

from collections.abc import Callable, Mapping

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import body_of, callee
from rulewright.ir.entries import check_entries, count_values
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Spec
from rulewright.ir.types import RecordType, SetType, Type

MAX_ROUNDS = 10_000_000


def check_rounds(spec: Spec, sizes: Mapping[Type, int]) -> None:
    for variable in spec.variables.values():
        check_entries(variable.span, variable.type, sizes)
    rounds, defaults = round_counter(spec, sizes), (each.default for each in spec.parameters.values())
    for formula in (*defaults, *body_of(spec, *spec.definitions, *spec.effects)):
        rounds(formula)


def round_counter(spec: Spec, sizes: Mapping[Type, int]) -> Callable[[ir.Node], int]:
    """Counts only what no state changes: runs through a range, a tuple or a whole type, and no body behind an `if`.

    Every value's entries are counted too, for to compare or to write it is to go round them all.
    """
    known: dict[int, int] = {}

    def length(source: ir.Expr) -> int:
        match source:
            case ir.Op(operator="every", type=SetType(item)):
                return count_values(item, sizes)
            case ir.Expr(type=RecordType(items=items)):
                return len(items)
        return 1

    def rounds(node: ir.Node) -> int:
        if id(node) not in known:
            if isinstance(node, ir.Fold):
                inner = rounds(node.body if isinstance(node.where, ir.Literal) else node.where)
                count = length(node.source) * max(inner, 1)
            else:
                name = callee(node)
                # A constant is worked out once.
                count = (
                    max(map(rounds, body_of(spec, name)), default=0)
                    if name and name not in spec.constants
                    else 0
                )
            known[id(node)] = max([count, *map(rounds, ir.children(node))])
            if count > MAX_ROUNDS:
                message = f"with the comprehensions within it, this would go round {count:,} times"
                raise Diagnostic(
                    node.span, message, f"The limit is {MAX_ROUNDS:,}. Run through smaller sets."
                )
            if isinstance(node, ir.Expr):
                check_entries(node.span, node.type, sizes)
        return known[id(node)]

    return rounds
