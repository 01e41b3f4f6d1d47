"""Checking each declaration of a spec once, when it is first named."""

import ast
import typing

from rulewright.frontend.annotations import annotation, stored
from rulewright.frontend.classes import check_class
from rulewright.frontend.expressions import scope_in
from rulewright.frontend.functions import Functions
from rulewright.frontend.inference import expect, fitted, infer
from rulewright.frontend.limits import too_deep
from rulewright.frontend.modules import (
    AlreadyReported,
    Declaration,
    Meaning,
    Module,
    Moment,
    StateClass,
    reporting,
)
from rulewright.frontend.scope import Scope
from rulewright.ir.nodes import Call, Expr, ParameterValue
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Definition, Parameter, Ruling, StateVariable
from rulewright.ir.types import HistoryType, Type, types_in, unbounded

MAX_CALL_DEPTH = 30
_STANDINGS = ("rules", "secondary", "assumed")


class Checker:
    def __init__(self) -> None:
        self.mistakes: list[Diagnostic] = []
        self.functions = Functions(self.mistakes)
        self.types: dict[str, Type] = {}
        self.parameters: dict[str, Parameter] = {}
        self.rulings: dict[str, Ruling] = {}
        self.variables: dict[str, StateVariable] = {}
        self.constants: list[str] = []
        self.meanings: dict[Declaration, Meaning | None] = {}
        self._in_progress: list[Declaration] = []

    def meaning_of(self, declaration: Declaration, user: Module, use: ast.AST) -> Meaning:
        if declaration in self._in_progress:
            circle = [each.name for each in self._in_progress[self._in_progress.index(declaration) :]]
            message = (
                f"recursion is not part of the spec language: {' -> '.join([*circle, declaration.name])}"
            )
            hint = "Use a comprehension or, in language 2, `reduce`, `closure` or `longest_trail`."
            raise user.mistake(use, message, hint)
        if declaration not in self.meanings:
            if len(self._in_progress) >= MAX_CALL_DEPTH:
                message = f"definitions build on each other more than {MAX_CALL_DEPTH} deep"
                raise user.mistake(use, message, "Join some of them.")
            self.meanings[declaration] = None
            self._in_progress.append(declaration)
            try:
                with reporting(self.mistakes):
                    self.meanings[declaration] = self._check(declaration)
            except RecursionError:
                self.mistakes.append(too_deep(declaration.module.source.span(declaration.node)))
            finally:
                self._in_progress.pop()
        if (meaning := self.meanings[declaration]) is None:
            raise AlreadyReported
        return meaning

    def _check(self, declaration: Declaration) -> Meaning:
        node = declaration.node
        scope = scope_in(declaration.module, self.functions.definitions)
        if isinstance(node, ast.FunctionDef):
            return self.functions.check(declaration, node)
        if isinstance(node, ast.ClassDef):
            return self._class(scope, declaration, node)
        assert node.value is not None
        declared = node.annotation if isinstance(node, ast.AnnAssign) else None
        match declared:
            case ast.Subscript(outer, inner) if scope.module.builtin(outer) == "Final":
                declared = inner
            case ast.Name() if scope.module.builtin(declared) == "Final":
                declared = None
            case ast.Name() if scope.module.builtin(declared) == "TypeAlias":
                return annotation(scope, node.value)
        match node.value:
            case ast.Call() as call if scope.module.builtin(call) == "parameter":
                return self._parameter(scope, declaration, call, declared)
            case ast.Call(ast.Attribute(ast.Name() as owner, "now" | "after" as moment), [], []):
                if isinstance(state := scope.lookup(owner), StateClass):
                    return Moment(state.variables, is_after=moment == "after")
        value = (
            fitted(scope, node.value, annotation(scope, declared)) if declared else infer(scope, node.value)
        )
        scope.constant(value)  # It refuses a number that is too large.
        name, span = declaration.qualified, scope.span(node)
        self.functions.definitions[name] = Definition(name, declaration.text, span, (), None, value)
        self.constants.append(name)
        return Call(span, value.type, name, ())

    def _class(self, scope: Scope, declaration: Declaration, node: ast.ClassDef) -> Meaning:
        meaning = check_class(scope, declaration, node)
        if isinstance(meaning, StateClass):
            if self.variables:
                raise scope.mistake(node, "a game has one State", "Move these fields into the other.")
            self.variables, is_second = {each.name: each for each in meaning.variables.values()}, False
        elif isinstance(meaning, Ruling):
            is_second = self.rulings.setdefault(meaning.id, meaning) is not meaning
        else:
            is_second = (
                self.types.setdefault(meaning.name, meaning) is not meaning or meaning.name == "Chance"
            )
        if is_second:
            hint = "Each type and ruling has a name of its own, across all files. `Chance` is taken."
            raise scope.mistake(node, f"'{node.name}' is declared twice", hint)
        if declaration.module.is_proof and isinstance(meaning, StateClass | Ruling):
            raise scope.mistake(node, "this is part of the rules", "Move it to spec/.")
        return typing.cast(Meaning, meaning)

    def _parameter(
        self, scope: Scope, declaration: Declaration, call: ast.Call, declared: ast.expr | None
    ) -> Expr:
        module, name, span = scope.module, declaration.name.lower(), scope.span(declaration.node)
        if declared is None:
            hint = f"Write `{declaration.name}: Annotated[int, Between(2, 5)] = parameter(4)`, say."
            raise scope.mistake(declaration.node, "a parameter declares its type", hint)
        if name in self.parameters or module.is_proof:
            hint = "Declare each parameter once, in spec/."
            raise scope.mistake(declaration.node, f"the parameter '{name}' cannot be declared here", hint)
        type = stored(scope, declared, ranges=True)
        if any(isinstance(part, HistoryType) for part in types_in(type)):
            raise scope.mistake(declared, "a parameter has no history", "Declare a list.")
        given = module.arguments(call, ["default"], ["standing", "source", "at_table"])
        standing = module.string(given.get("standing")) or "rules"
        if standing not in _STANDINGS:
            raise scope.mistake(
                given["standing"], "unknown standing", f"Choose one of {', '.join(_STANDINGS)}."
            )
        default, source = expect(scope, given["default"], type), module.string(given.get("source"))
        at_table = module.literal(given.get("at_table"), False, "True or False")
        self.parameters[name] = Parameter(
            name, declaration.text, type, default, standing, source, span, at_table
        )
        return ParameterValue(span, unbounded(type), name)
