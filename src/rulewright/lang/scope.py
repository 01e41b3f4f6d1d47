"""What the checker knows at one place in a function."""

import ast
import operator
from dataclasses import dataclass, field, replace

from rulewright.lang.ir import Call, Expr, Literal, Local, Op, Operator, Variable, walk
from rulewright.lang.modules import Meaning, Module
from rulewright.lang.source import Mistake, Span
from rulewright.lang.spec import Definition
from rulewright.lang.types import BOOL, INT, IndexType, MultisetType, OptionType, SetType, Type

_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "min": min, "max": max}


@dataclass(frozen=True)
class Scope:
    module: Module
    definitions: dict[str, Definition]
    names: dict[str, Expr] = field(default_factory=dict)
    #: Options that a test has shown not to be None here. Nothing changes within a step, so that stays true.
    present: frozenset[Expr] = frozenset()
    #: The names of all locals of the function so far, shared by all its scopes.
    taken: set[str] = field(default_factory=set)

    def span(self, node: ast.AST) -> Span:
        return self.module.source.span(node)

    def mistake(self, node: ast.AST, message: str, hint: str) -> Mistake:
        return self.module.mistake(node, message, hint)

    def lookup(self, node: ast.Name) -> Meaning:
        return self.names[node.id] if node.id in self.names else self.module.lookup(node, list(self.names))

    def inner(self) -> "Scope":
        return replace(self, names=dict(self.names))

    def given(self, condition: Expr, holds: bool = True) -> "Scope":
        return replace(self, present=self.present | _present_if(condition, holds))

    def in_another_state(self, node: ast.expr) -> "Scope":
        """The scope inside `afterwards(...)`, where what was learnt about the present state does not hold."""
        for each in ast.walk(node):
            alias = self.names.get(each.id) if isinstance(each, ast.Name) else None
            if alias and any(isinstance(part, Variable | Call) for part in walk(alias)):
                hint = "Give it its value with `=`, in a statement of its own."
                raise self.mistake(each, "a name made by `:=` cannot be used inside `afterwards`", hint)
        fixed = (each for each in self.present if isinstance(each, Local))
        return replace(self.inner(), present=frozenset(fixed))

    def new_local(self, node: ast.AST, name: str, type: Type) -> Local:
        unique, number = name, 1
        while unique in self.taken:
            number += 1
            unique = f"{name}_{number}"
        self.taken.add(unique)
        return Local(self.span(node), type, unique)

    def define(self, target: ast.Name, value: Expr) -> None:
        if target.id in self.names:
            hint = "A name stands for one value. Choose a new name, or write `a if condition else b`."
            raise self.mistake(target, f"'{target.id}' already has a value", hint)
        self.names[target.id] = value

    def constant(self, expr: Expr) -> int | None:
        """The value of a number that depends on no parameter and no state."""
        match expr:
            case Literal(value=value):
                return value
            case Call(function=function, args=()) if function in self.definitions:
                return self.constant(self.definitions[function].body)
            case Op(operator="as_int", args=(value,)):
                return self.constant(value)
            case Op(operator=name, args=(left, right)) if name in _ARITHMETIC:
                a, b = self.constant(left), self.constant(right)
                return None if a is None or b is None else int(_ARITHMETIC[name](a, b))  # type: ignore[operator]
        return None


def _present_if(condition: Expr, holds: bool) -> frozenset[Expr]:
    match condition:
        case Op(operator="is_some", args=(option,)) if holds:
            return frozenset([option])
        case Op(operator="not", args=(negated,)):
            return _present_if(negated, not holds)
        case Op(operator=name, args=parts) if name == ("and" if holds else "or"):
            return frozenset().union(*(_present_if(part, holds) for part in parts))
    return frozenset()


def op(span: Span, type: Type, operator: Operator, *args: Expr) -> Op:
    return Op(span, type, operator, args)


def convert(expr: Expr, type: Type) -> Expr | None:
    """The expression as a value of a type that includes its own, or None if the type does not."""
    if expr.type == type:
        return expr
    if type == INT and isinstance(expr.type, IndexType):
        return op(expr.span, INT, "as_int", expr)
    if isinstance(type, OptionType):
        if isinstance(expr, Op) and expr.operator == "or_else" and expr.args[0].type == type:
            # A narrowed option that is wanted as an option again.
            return expr.args[0]
        if item := convert(expr, type.item):
            return op(expr.span, type, "some", item)
    return None


def coerce(expr: Expr, type: Type) -> Expr:
    if converted := convert(expr, type):
        return converted
    if isinstance(expr.type, OptionType):
        hint = "It may be None here. Test it with `is not None` first."
    elif isinstance(type, IndexType) and expr.type == INT:
        hint = f"Write `{type}(...)`, which counts round."
    elif type == BOOL and isinstance(expr.type, SetType | MultisetType):
        hint = "Write `bool(...)` to ask whether it has an item."
    elif type == INT and expr.type == BOOL:
        hint = "Write `1 if ... else 0`."
    else:
        hint = "Change the value, or the type that is declared for it."
    raise Mistake(expr.span, f"expected {type}, but this is {expr.type}", hint)


def unify(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """Two expressions converted to the smallest type that includes both."""
    for type in (left.type, right.type, INT, OptionType(INT)):
        a, b = convert(left, type), convert(right, type)
        indexes = isinstance(left.type, IndexType) and isinstance(right.type, IndexType)
        if a and b and not (indexes and left.type != right.type):
            return a, b
    raise Mistake(
        right.span, f"this is {right.type}, but the other is {left.type}", "Both must have one type."
    )
