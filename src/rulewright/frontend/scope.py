"""What the checker knows at one place in a function."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulewright.frontend.limits import MAX_NUMBER, Meter
from rulewright.frontend.modules import AlreadyReported, Meaning, Module
from rulewright.frontend.syntax import NUMBERING
from rulewright.ir.nodes import Call, Expr, Field, If, Literal, Local, Op, Variable, op, walk
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.spec import Definition
from rulewright.ir.types import (
    BOOL,
    INT,
    EnumType,
    IndexType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    Type,
    required,
)

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
}


class Binding(NamedTuple):
    value: Expr
    #: The options that the value takes not to be None. It means nothing where that is not known.
    assumes: frozenset[Expr] = frozenset()


@dataclass(frozen=True)
class Scope:
    module: Module
    definitions: dict[str, Definition]
    #: Gives an expression its type. Through this, each kind of expression checks its parts without knowing the others.
    check: Callable[["Scope", ast.expr, Type | None], Expr]
    #: A name has None if there is a mistake in its value.
    names: dict[str, Binding | None] = field(default_factory=dict)
    #: Options that a test has shown not to be None here. Nothing changes within a step, so that stays true.
    present: frozenset[Expr] = frozenset()
    #: The names that get a value somewhere in the function. As in Python, they hide the file's throughout.
    assigned: frozenset[str] = frozenset()
    #: The names of all locals of the function so far. This and the meter are shared by all its scopes.
    taken: set[str] = field(default_factory=set)
    meter: Meter = field(default_factory=Meter)

    def span(self, node: ast.AST) -> Span:
        return self.module.source.span(node)

    def mistake(self, node: ast.AST, message: str, hint: str) -> Diagnostic:
        return self.module.mistake(node, message, hint)

    def lookup(self, node: ast.Name) -> Meaning:
        if node.id not in self.names and node.id not in self.assigned:
            return self.module.lookup(node, list(self.names))
        if node.id in self.names:
            if (binding := self.names[node.id]) is None:
                raise AlreadyReported
            if binding.assumes <= self.present:
                return binding.value
        hint = f"Give it one beforehand, outside any test, as in `{node.id} = a if condition else b`."
        raise self.mistake(node, f"'{node.id}' may have no value here", hint)

    def meaning(self, node: ast.expr) -> Meaning | None:
        """What a node stands for, if it is a name."""
        return self.lookup(node) if isinstance(node, ast.Name) else None

    def inner(self) -> "Scope":
        return replace(self, names=dict(self.names))

    def given(self, condition: Expr, holds: bool = True) -> "Scope":
        return replace(self, present=self.present | _present_if(condition, holds))

    def in_another_state(self, node: ast.expr) -> "Scope":
        """The scope inside `afterwards(...)`, where what was learnt about the present state does not hold."""
        for each in ast.walk(node):
            binding = self.names.get(each.id) if isinstance(each, ast.Name) else None
            if binding and _may_read_the_state(binding.value):
                hint = (
                    "Give it its value with `=`, in a statement of its own. Of a dict, run through the keys."
                )
                message = "a name made by `:=`, `.values()` or `.items()` cannot be used inside `afterwards`"
                raise self.mistake(each, message, hint)
        fixed = (each for each in self.present if not _may_read_the_state(each))
        return replace(self.inner(), present=frozenset(fixed))

    def new_local(self, node: ast.AST, name: str, type: Type) -> Local:
        unique, number = name, 1
        while unique in self.taken:
            number += 1
            unique = f"{name}_{number}"
        self.taken.add(unique)
        return Local(self.span(node), type, unique)

    def define(self, target: ast.expr, value: Expr, *, may_hide: bool = False) -> None:
        """Give a value a name, or its items a name each. Only a comprehension may hide a name in use."""
        match target, value.type:
            case ast.Name(name), _:
                if name in self.names and name != "_" and not may_hide:
                    hint = "A name stands for one value. Choose a new name, or write `a if condition else b`."
                    raise self.mistake(target, f"'{name}' already has a value", hint)
                options = (part for part in walk(value) if isinstance(part, Op) and is_narrowed(part))
                self.names[name] = Binding(value, self.present & {each.args[0] for each in options})
            case ast.Tuple(targets), RecordType(name="", items=items) if len(targets) == len(items):
                for each, item in zip(targets, items_of(value), strict=True):
                    self.define(each, item, may_hide=may_hide)
            case _:
                hint = "Use one name for the whole, or one for each item of a tuple."
                raise self.mistake(target, f"cannot unpack {value.type} into this", hint)

    def constant(self, expr: Expr) -> int | None:
        """The value of a number that depends on no parameter and no state."""
        called: dict[str, int | None] = {}

        def value_of(expr: Expr) -> int | None:
            match expr:
                case Literal(value=value):
                    return value
                case Call(function=function, args=()) if function in self.definitions:
                    if function not in called:
                        called[function] = value_of(self.definitions[function].body)
                    return called[function]
                case Op(operator="as_int", args=(index,)):
                    return value_of(index)
                case Op(operator=name, args=(left, right)) if name in _ARITHMETIC:
                    if (a := value_of(left)) is None or (b := value_of(right)) is None:
                        return None
                    if abs(number := _ARITHMETIC[name](a, b)) >= MAX_NUMBER:
                        raise Diagnostic(expr.span, "this number is too large", "Constants stay below 2**63.")
                    return number
            return None

        return value_of(expr)


def _may_read_the_state(expr: Expr) -> bool:
    return any(isinstance(part, Variable | Call) for part in walk(expr))


def _present_if(condition: Expr, holds: bool) -> frozenset[Expr]:
    match condition:
        case Op(operator="is_some", args=(option,)) if holds:
            return frozenset([option])
        case Op(operator="not", args=(negated,)):
            return _present_if(negated, not holds)
        case Op(operator=name, args=parts) if name == ("and" if holds else "or"):
            return frozenset().union(*(_present_if(part, holds) for part in parts))
    return frozenset()


def narrowed(option: Expr) -> Expr:
    """What an option holds, where it is known not to be None."""
    item = required(option.type)
    return op(option.span, item, "or_else", option, op(option.span, item, "blank"))


def is_narrowed(expr: Op) -> bool:
    return expr.operator == "or_else" and isinstance(expr.args[1], Op) and expr.args[1].operator == "blank"


def items_of(record: Expr) -> list[Expr]:
    assert isinstance(record.type, RecordType)
    if isinstance(record, Op) and record.operator == "record":
        return list(record.args)
    return [Field(record.span, item, record, position) for position, item in enumerate(record.type.items)]


def convert(expr: Expr, type: Type) -> Expr | None:
    """The expression as a value of a type that includes its own, or None if the type does not."""
    span = expr.span
    if expr.type == type:
        return expr
    if type == INT and isinstance(expr.type, IndexType):
        return op(span, INT, "as_int", expr)
    if not isinstance(type, OptionType):
        return None
    if isinstance(expr, Op) and is_narrowed(expr) and expr.args[0].type == type:
        return expr.args[0]
    if isinstance(expr.type, OptionType):
        some = convert(narrowed(expr), type)
        return some and If(span, type, op(span, BOOL, "is_some", expr), some, op(span, type, "blank"))
    item = convert(expr, type.item)
    return item and op(span, type, "some", item)


def coerce(expr: Expr, type: Type) -> Expr:
    if converted := convert(expr, type):
        return converted
    if isinstance(expr.type, OptionType) and convert(narrowed(expr), type):
        hint = "It may be None here. Test it with `is not None` first."
    elif isinstance(index := required(type), IndexType) and expr.type == INT:
        hint = f"Write `{index}(...)`, which counts round."
    elif type == BOOL and isinstance(expr.type, SetType | MultisetType):
        hint = "Write `bool(...)` to ask whether it has an item."
    elif type == INT and expr.type == BOOL:
        hint = "Write `int(...)` for 1 or 0."
    elif isinstance(type, SetType) and expr.type == type.item:
        hint = "For the set of this alone, put it in braces."
    elif isinstance(type, MultisetType) and expr.type == type.item:
        hint = "For the multiset of this alone, write `Multiset([...])`."
    elif isinstance(type, MultisetType) and expr.type == SetType(type.item):
        hint = "Braces make a set. Write `Multiset([item])` for one item, or `Multiset(items)` for a set's."
    elif isinstance(type, SetType) and expr.type == MultisetType(type.item):
        hint = "Write `set(...)` for its items, each once."
    elif type == INT and isinstance(expr.type, EnumType):
        hint = NUMBERING
    elif isinstance(type, MapType) and isinstance(expr.type, MapType) and expr.type.partial > type.partial:
        hint = "A dict has every key. Run through the whole type, with `a if condition else b` as the value."
    else:
        hint = "Change the value, or the type that is declared for it."
    raise Diagnostic(expr.span, f"expected {type}, but this is {expr.type}", hint)


def unify(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """Two expressions converted to the smallest type that includes both."""
    one, other = required(left.type), required(right.type)
    # A seat and a ship are both numbers, but to mix them up is surely a mistake.
    if one == other or not (isinstance(one, IndexType) and isinstance(other, IndexType)):
        for type in (left.type, right.type, INT, OptionType(INT)):
            if (a := convert(left, type)) and (b := convert(right, type)):
                return a, b
    raise Diagnostic(
        right.span, f"this is {right.type}, but the other is {left.type}", "Both must have one type."
    )
