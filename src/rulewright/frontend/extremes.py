"""The limits that a number keeps in any state and any setup. They give a list its room."""

from itertools import product
from math import inf, prod

from rulewright.frontend.scope import Scope
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.types import Type


def limits_of(scope: Scope, number: ir.Expr) -> tuple[float, float]:
    """The range of a parameter counts. That of a variable does not, since it is only a claim."""
    known: dict[int, tuple[float, float]] = {}

    def of(expr: ir.Expr, names: dict[str, ir.Expr]) -> tuple[float, float]:
        if id(expr) not in known:
            known[id(expr)] = worked_out(expr, names)
        return known[id(expr)]

    def worked_out(expr: ir.Expr, names: dict[str, ir.Expr]) -> tuple[float, float]:
        match expr:
            case ir.Literal(value=value):
                return value, value
            case ir.ParameterValue(type=types.IntType(low, high)):
                return of(low, {})[0] if low else -inf, of(high, {})[1] if high else inf
            case ir.Call(function=function) if function in scope.definitions:
                return of(scope.definitions[function].body, {})
            case ir.Local(name=name) if name in names:
                return of(names[name], names)
            case ir.Let(name=name, value=value, body=body):
                return of(body, names | {name: value})
            case ir.Field(record=ir.Expr(type=types.ListType(capacity=capacity)), position=0):
                return 0, capacity
            case ir.Op(operator="as_int", args=(value,)):
                return 0, most_values(scope, value.type) - 1
            case ir.Op(operator="row" | "column", args=(ir.Expr(type=types.GridType() as grid),)):
                return 0, of(grid.rows if expr.operator == "row" else grid.columns, {})[1] - 1
            case ir.Op(operator="size", args=(ir.Expr(type=type),)):
                return 0, most_values(scope, type.item) if isinstance(type, types.SetType) else inf
            case ir.If(yes=yes, no=no):
                return min(of(yes, names)[0], of(no, names)[0]), max(of(yes, names)[1], of(no, names)[1])
            case ir.Op(operator=operator, args=(left, right), type=types.IntType()) if left.type == types.INT:
                return _of_arithmetic(operator, of(left, names), of(right, names))
        return -inf, inf

    return of(number, scope.values)


def _of_arithmetic(
    operator: str, left: tuple[float, float], right: tuple[float, float]
) -> tuple[float, float]:
    match operator:
        case "add":
            return left[0] + right[0], left[1] + right[1]
        case "sub":
            return left[0] - right[1], left[1] - right[0]
        case "mul":
            corners = [one and other and one * other for one, other in product(left, right)]
            return min(corners), max(corners)
        case "div":
            return min(left[0], 0), inf if left[1] == inf else max(left[1], 0) // max(right[0], 1)
        case "mod":
            return 0, right[1] - 1
        case "min":
            return min(left[0], right[0]), min(left[1], right[1])
        case "max":
            return max(left[0], right[0]), max(left[1], right[1])
    return -inf, inf


def most_values(scope: Scope, type: Type) -> float:
    """Of a finite type."""
    if isinstance(type, types.EnumType):
        return len(type.members)
    if isinstance(type, types.RecordType):
        return prod(most_values(scope, item) for item in type.items)
    return 2 if type == types.BOOL else prod(limits_of(scope, size)[1] for size in types.sizes_of(type))
