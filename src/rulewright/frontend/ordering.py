"""Which of two values is the smaller."""

from rulewright.frontend.conversions import coerce, items_of, unify
from rulewright.frontend.inference import as_number
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import NUMBERING
from rulewright.frontend.translations import Translation
from rulewright.ir.nodes import Expr, Operator, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import BOOL, INT, EnumType, ListType, RecordType, Type

_SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def is_sequence(type: Type) -> bool:
    return isinstance(type, ListType) or (isinstance(type, RecordType) and not type.name)


def in_order(scope: Scope, span: Span, relation: Operator, first: Expr, second: Expr) -> Expr:
    """Of numbers, and of tuples and lists, where the first items that differ decide."""
    strictly: Operator = "lt" if relation in ("lt", "le") else "gt"
    match first.type, second.type:
        case ListType(), ListType():
            t = Translation(scope, span, first=first, second=second)
            deciding = f"(a {_SIGNS[strictly]} b for a, b in zip(first, second) if a != b)"
            return t.giving(f"next({deciding}, len(first) {_SIGNS[relation]} len(second))")
        case RecordType(name="", items=items), RecordType(name="") if len(items) == len(second.type.items):
            *leading, last = (
                _comparable(scope, a, b) for a, b in zip(items_of(first), items_of(second), strict=True)
            )
            result = in_order(scope, span, relation, *last)
            for sides in reversed(leading):
                rest = op(span, BOOL, "and", op(span, BOOL, "eq", *sides), result)
                result = op(span, BOOL, "or", in_order(scope, span, strictly, *sides), rest)
            return result
        case RecordType(name="", items=items), _:
            raise Diagnostic(
                second.span, f"expected a tuple of {len(items)}", "Compare tuples of one length."
            )
        case EnumType(numbers=()), _:
            raise Diagnostic(first.span, f"the members of {first.type} have no order", NUMBERING)
    return op(span, BOOL, relation, *_comparable(scope, first, second))


def _comparable(scope: Scope, first: Expr, second: Expr) -> tuple[Expr, Expr]:
    if is_sequence(first.type) and not scope.is_second:
        raise scope.module.language.needs_second(first.span, "comparing tuples within tuples")
    if is_sequence(first.type):
        return unify(first, second)
    if first.type == second.type == BOOL and scope.is_second:
        return as_number(first), as_number(second)
    return coerce(first, INT), coerce(second, INT)
