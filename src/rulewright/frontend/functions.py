"""The type checker for function statements, and what their decorators declare."""

import ast
from dataclasses import dataclass, field, replace

from rulewright.frontend.annotations import annotation
from rulewright.frontend.expressions import scope_in
from rulewright.frontend.inference import infer
from rulewright.frontend.modules import Declaration, Module, Signature, reporting
from rulewright.frontend.scope import Binding, Scope
from rulewright.frontend.statements import action_body, effect_body, value_body
from rulewright.frontend.syntax import assigned_names, hyphenated, is_none, outside_name, without_text
from rulewright.ir.nodes import Call, Expr, Local, Op, Supposing
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Action, Definition, Effect, Rule
from rulewright.ir.types import (
    CHANCE,
    INT,
    ListType,
    MultisetType,
    OptionType,
    SetType,
    Type,
    is_collection,
    is_finite,
    required,
    unbounded,
)

RULE_WORDS = ("rule", "action", "opening", "outcome")
PROOF_WORDS = ("invariant", "helper", "transition", "ranking", "secret")
_BARE_WORDS = ("assumption", "observable")


@dataclass(frozen=True)
class Marked:
    """A function with a decorator."""

    word: str
    decorator: ast.expr
    declaration: Declaration
    signature: Signature

    def mistake(self, message: str, hint: str) -> Diagnostic:
        return self.declaration.module.mistake(self.declaration.node, message, hint)


@dataclass
class Functions:
    """The functions checked so far."""

    mistakes: list[Diagnostic]
    definitions: dict[str, Definition] = field(default_factory=dict)
    effects: dict[str, Effect] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    marked: list[Marked] = field(default_factory=list)

    def check(self, declaration: Declaration, node: ast.FunctionDef) -> Signature:
        scope = scope_in(declaration.module, self.definitions)
        word = _decorator(declaration.module, node)
        signature, one_of = _signature(scope, declaration, node, is_action=word == "action")
        names: dict[str, Binding | None] = {
            arg.arg: Binding(each) for arg, each in zip(node.args.args, signature.parameters, strict=True)
        }
        scope = replace(scope, names=names, assigned=assigned_names(node))
        rule = None
        if word:
            marked = Marked(word, node.decorator_list[0], declaration, signature)
            self.marked.append(marked)
            rule = self._rule(marked) if word in RULE_WORDS else None

        # A mistake in the body leaves the signature good, so callers are still checked.
        with reporting(self.mistakes):
            head = (signature.name, declaration.text, scope.span(node), signature.parameters, rule)
            statements = without_text(node.body)
            if signature.result is not None:
                value = value_body(scope, node, statements, signature.result)
                self.definitions[signature.name] = Definition(*head, value)
                if isinstance(value.type, ListType):  # Its callers need the room that it takes.
                    signature = replace(signature, result=value.type)
            elif word == "action" and rule:
                body = action_body(scope, signature.parameters[1:], statements, self.mistakes)
                guards = tuple(
                    replace(each, rule=self._explained_by(each.condition) or rule) for each in body.guards
                )
                actor, *arguments = signature.parameters
                name = outside_name(node.name)
                self.actions[name] = Action(
                    name,
                    rule,
                    actor,
                    tuple(arguments),
                    one_of,
                    guards,
                    body.odds,
                    signature.name,
                    tuple(body.concealed),
                )
                self.effects[signature.name] = Effect(*head, body.effect)
            else:
                self.effects[signature.name] = Effect(*head, effect_body(scope, statements, self.mistakes))
        return signature

    def _rule(self, marked: Marked) -> str:
        declaration, module = marked.declaration, marked.declaration.module
        assert isinstance(marked.decorator, ast.Call)
        given = module.arguments(marked.decorator, ["title"], ["cites", "source"])
        id = hyphenated(declaration.name)
        if id in self.rules or id == "protocol":
            raise marked.mistake(
                f"the rule id '{id}' is taken", "A rule's id is its name. Rename the function."
            )
        if not declaration.text:
            raise marked.mistake(
                "this rule has no sentence", "State the rule in a docstring, for the players."
            )
        self.rules[id] = Rule(
            id=id,
            title=module.string(given["title"]),
            text=declaration.text,
            cites=module.strings(given.get("cites")),
            source=module.string(given.get("source")),
            chapter=module.name,
            function=declaration.qualified,
            span=module.source.span(declaration.node),
        )
        return id

    def _explained_by(self, guard: Expr) -> str | None:
        """The rule that a guard does nothing but ask."""
        match guard:
            case Op(operator="not" | "nonempty" | "is_some", args=(asked,)) | Supposing(value=asked):
                return self._explained_by(asked)
        definition = self.definitions.get(guard.function) if isinstance(guard, Call) else None
        return definition.rule if definition else None


def _decorator(module: Module, node: ast.FunctionDef) -> str | None:
    if not node.decorator_list:
        return None
    decorator = node.decorator_list[-1]
    if isinstance(name := getattr(decorator, "func", decorator), ast.Name):
        module.lookup(name)
    word = module.builtin(decorator)
    allowed = PROOF_WORDS if module.is_proof else RULE_WORDS + _BARE_WORDS
    if word not in allowed or len(node.decorator_list) > 1:
        hint = f"A function in {'proofs' if module.is_proof else 'spec'}/ takes one of: {', '.join(allowed)}."
        raise module.mistake(decorator, "this decorator does not belong here", hint)
    if isinstance(decorator, ast.Call) == (word in _BARE_WORDS):
        arguments = '("A title")' if word in RULE_WORDS else "()"
        spelling = "" if word in _BARE_WORDS else arguments
        raise module.mistake(decorator, "this decorator is misspelt", f"Write `@{word}{spelling}`.")
    return word


def _signature(
    scope: Scope, declaration: Declaration, node: ast.FunctionDef, *, is_action: bool
) -> tuple[Signature, dict[str, Expr]]:
    args = node.args
    if args.posonlyargs or args.kwonlyargs or args.vararg or args.kwarg or args.defaults:
        raise scope.mistake(node, "a function takes plain arguments only", "Drop defaults, `*` and `/`.")
    if node.returns is None:
        raise scope.mistake(
            node, "the result has no type", "Add `-> bool` or the like; `-> None` for an effect."
        )
    one_of: dict[str, Expr] = {}
    parameters: list[Local] = []
    for arg in args.args:
        name = outside_name(arg.arg) if is_action else arg.arg
        if arg.annotation is None or name in scope.taken:
            raise scope.mistake(
                arg, "an argument needs a name of its own and a type", f"Write `{arg.arg}: int`, say."
            )
        if is_action:
            outside = scope_in(scope.module, scope.definitions)
            type = _argument_type(outside, name, arg.annotation, one_of, is_actor=not parameters)
        else:
            type = unbounded(annotation(scope, arg.annotation))
        parameters.append(scope.new_local(arg, name, type))
    is_effect = is_none(node.returns)
    if is_action and not (parameters and is_effect):
        hint = f"Write `def {node.name}(by: Player, ...) -> None`, or `by: Chance`."
        raise scope.mistake(node, "an action takes its actor first, and returns None", hint)
    result = None if is_effect else unbounded(annotation(scope, node.returns))
    return Signature(declaration.qualified, tuple(parameters), result), one_of


def _argument_type(
    scope: Scope, name: str, node: ast.expr, one_of: dict[str, Expr], *, is_actor: bool
) -> Type:
    if is_actor and scope.module.builtin(node) == "Chance":
        return CHANCE
    match node:
        case ast.Subscript(ast.Name() as outer, ast.Tuple([item, ast.Call() as call])) if (
            not is_actor
            and scope.module.builtin(outer) == "Annotated"
            and scope.module.builtin(call) == "OneOf"
        ):
            type = annotation(scope, item)
            one_of[name] = infer(scope, scope.module.arguments(call, ["values"])["values"])
            if one_of[name].type not in (SetType(required(type)), MultisetType(required(type))):
                raise scope.mistake(
                    call, f"expected a set or multiset of {type}", "Name a constant of that type."
                )
        case _:
            type = annotation(scope, node)
    if is_collection(type) or (isinstance(type, OptionType) and is_finite(type.item)):
        scope.module.needs_second(node, f"an argument of type {type}")
    elif type != INT and not is_finite(type):
        hint = "Use int, a finite type such as a tuple of them, one that may be None, a set or a multiset."
        raise scope.mistake(node, f"a move cannot have an argument of type {type}", hint)
    return type
