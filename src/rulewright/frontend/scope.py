"""What the checker knows at one place in a function."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulewright.frontend.conversions import is_narrowed, items_of
from rulewright.frontend.limits import MAX_NUMBER, Meter
from rulewright.frontend.modules import AlreadyReported, Meaning, Module
from rulewright.ir.nodes import Call, Expr, Literal, Local, Op, Variable, walk
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.spec import Definition
from rulewright.ir.types import (
    RecordType,
    Type,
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
    #: Only in a translation is it anything but a value.
    value: Meaning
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
    #: What each local that was made by `=` stands for. It is shared too.
    values: dict[str, Expr] = field(default_factory=dict)

    def span(self, node: ast.AST) -> Span:
        return self.module.source.span(node)

    def mistake(self, node: ast.AST, message: str, hint: str) -> Diagnostic:
        return self.module.mistake(node, message, hint)

    @property
    def is_second(self) -> bool:
        """Whether the spec is written in language 2 or later."""
        return self.module.language.version >= 2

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

    def abbreviations(self, node: ast.expr) -> list[ast.Name]:
        """The names in an expression that stand for a formula about the state, and not for its value."""
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        return [
            each for each in names if (found := self.names.get(each.id)) and _may_read_the_state(found.value)
        ]

    def in_another_state(self) -> "Scope":
        """What was learnt about the present state does not hold there."""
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


def _may_read_the_state(meaning: Meaning) -> bool:
    return isinstance(meaning, Expr) and any(isinstance(part, Variable | Call) for part in walk(meaning))


def _present_if(condition: Expr, holds: bool) -> frozenset[Expr]:
    match condition:
        case Op(operator="is_some", args=(option,)) if holds:
            return frozenset([option])
        case Op(operator="not", args=(negated,)):
            return _present_if(negated, not holds)
        case Op(operator=name, args=parts) if name == ("and" if holds else "or"):
            return frozenset().union(*(_present_if(part, holds) for part in parts))
    return frozenset()
