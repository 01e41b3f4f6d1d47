"""The type checker for calls: of definitions, of types, and of the language's own functions."""

import ast

from rulewright.frontend import boards, comprehensions, displays, lists, sequences
from rulewright.frontend.clauses import whole_type
from rulewright.frontend.conversions import narrowed
from rulewright.frontend.inference import as_number, condition, expect, infer, wanted
from rulewright.frontend.modules import Builtin, Inline, Signature
from rulewright.frontend.ordering import is_sequence
from rulewright.frontend.scope import Binding, Scope
from rulewright.frontend.syntax import has_stars, is_none
from rulewright.frontend.translations import Translation
from rulewright.ir.nodes import After, Call, Expr, Field, If, Literal, Supposing, op
from rulewright.ir.types import (
    BOOL,
    INT,
    EnumType,
    GridType,
    HistoryType,
    IndexType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    Type,
    is_ranked,
    required,
    tuple_of,
)

MAX_RANGE = 1000


def call(scope: Scope, node: ast.Call, hint: Type | None) -> Expr:
    span = scope.span(node)
    if isinstance(node.func, ast.Attribute):
        return _method(scope, node, node.func)
    match scope.meaning(node.func):
        case Signature(name, _, result) as signature:
            if result is None:
                advice = "Call an effect as a statement of another effect, or inside `then(...)`."
                raise scope.mistake(node, "an effect has no value", advice)
            return Call(span, result, name, arguments(scope, node, signature))
        case IndexType() as index:
            (number,) = _expect(scope, node, number=INT)
            count = scope.constant(index.count)
            if isinstance(number, Literal) and count:
                if not 0 <= number.value < count:
                    raise scope.mistake(node, f"there is no such {index}", f"They run from 0 to {count - 1}.")
                return Literal(span, index, number.value)
            return op(span, index, "wrap", number)
        case GridType() as grid:
            place = _expect(scope, node, row=INT, column=INT)
            for number, side, word in zip(place, (grid.rows, grid.columns), ("row", "column"), strict=True):
                count = scope.constant(side)
                if isinstance(number, Literal) and count and not 0 <= number.value < count:
                    raise scope.mistake(node, f"there is no such {word}", f"They run from 0 to {count - 1}.")
            return op(span, grid, "cell", *place)
        case EnumType(numbers=(_, *_)) as ranks:
            (number,) = _expect(scope, node, number=INT)
            if isinstance(number, Literal) and number.value not in ranks.numbers:
                advice = f"Its numbers are {', '.join(map(str, ranks.numbers))}."
                raise scope.mistake(node, f"there is no such {ranks}", advice)
            t = Translation(scope, span, number=number, Rank=ranks, first=Literal(span.start, ranks, 0))
            return t.giving("next((each for each in Rank if each == number), first)")
        case EnumType(name, members=members):
            raise scope.mistake(
                node, "an Enum cannot be called", f"Name a member, as in `{name}.{members[0]}`."
            )
        case RecordType(attributes=names, items=items) as record if names:
            return op(span, record, "record", *_expect(scope, node, **dict(zip(names, items, strict=True))))
        case Inline() as inline:
            return inline.call(hint, *(infer(scope, each) for each in node.args))
        case Builtin(name):
            return _builtin(scope, node, name, hint)
    raise scope.mistake(
        node.func, "this cannot be called", "Only functions, Index, Grid and Record types can."
    )


def arguments(scope: Scope, node: ast.Call, signature: Signature) -> tuple[Expr, ...]:
    return _expect(scope, node, **{each.name: each.type for each in signature.parameters})


def _expect(scope: Scope, node: ast.Call, /, **types: Type) -> tuple[Expr, ...]:
    given = scope.module.arguments(node, list(types))
    return tuple(expect(scope, given[name], type) for name, type in types.items())


def _only(scope: Scope, node: ast.Call) -> ast.expr:
    return scope.module.arguments(node, ["value"])["value"]


def _method(scope: Scope, node: ast.Call, method: ast.Attribute) -> Expr:
    owner = infer(scope, method.value)
    match owner.type, method.attr:
        case MultisetType(item), "count":
            return op(scope.span(node), INT, "count", owner, *_expect(scope, node, item=item))
        case HistoryType(item), "plus":
            return op(scope.span(node), owner.type, "extended", owner, *_expect(scope, node, item=item))
        case HistoryType(item), "count":
            return op(scope.span(node), INT, "occurrences", owner, *_expect(scope, node, item=item))
        case ListType(item=item, entries=entries), "count" | "index":
            t = Translation(
                scope,
                scope.span(node),
                items=owner,
                sought=infer(scope, _only(scope, node), item),
                Place=entries.key,
            )
            if method.attr == "count":
                return t.giving("sum(each == sought for each in items)")
            return t.giving(
                "min((place for place in Place if place < len(items) and items[place] == sought), default=len(items))"
            )
        case ListType(), _:
            advice = "Values never change. Make a new one, as in `[*now.pile, card]` or `now.pile[:-1]`."
        case MapType(key, option, partial=True), "get":
            given = scope.module.arguments(node, ["key"], ["default"])
            entry = op(scope.span(node), option, "get", owner, expect(scope, given["key"], key))
            if "default" not in given or is_none(given["default"]):
                return entry
            default = expect(scope, given["default"], required(option))
            is_there = op(entry.span, BOOL, "is_some", entry)
            return If(entry.span, default.type, is_there, narrowed(entry), default)
        case MapType(), "get":
            advice = "A dict has every key, so write `[key]`."
        case MapType(), "keys" | "values" | "items":
            advice = (
                f"Run through it, as in `sum(money.values())` or `... for each in money.{method.attr}()`."
            )
        case OptionType(), _:
            advice = "It may be None here. Test it with `is not None` first."
        case SetType(), "union" | "intersection" | "difference" | "issubset" | "issuperset" | "isdisjoint":
            advice = "Sets have |, &, - and <=."
        case _:
            advice = "Values never change. Make a new one, as in `after.cells = now.cells | {cell}`."
    raise scope.mistake(method, f"{owner.type} has no method '{method.attr}' in the spec language", advice)


def _builtin(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    span = scope.span(node)
    match name:
        case "min" | "max" if len(node.args) > 1 and (scope.is_second or not node.keywords):
            type = infer(scope.inner(), node.args[0]).type if scope.is_second else INT
            if node.keywords or is_sequence(type) or is_ranked(type) or type == wanted(hint) != INT:
                together = ast.copy_location(
                    ast.Call(node.func, [ast.copy_location(ast.Tuple(node.args), node)], node.keywords), node
                )
                return comprehensions.aggregate(scope, together, name, hint)
            result, *others = (expect(scope, each, INT) for each in node.args)
            for other in others:
                result = op(span, INT, "min" if name == "min" else "max", result, other)
            return result
        case "all" | "any" | "sum" | "min" | "max" | "next":
            return comprehensions.aggregate(scope, node, name, hint)
        case "set" | "Multiset":
            return _collection(scope, node, SetType if name == "set" else MultisetType, wanted(hint))
        case "len":
            return _length(scope, node, _only(scope, node))
        case "bool":
            return condition(scope, _only(scope, node))
        case "int":
            return as_number(infer(scope, _only(scope, node)))
        case "abs":
            (number,) = _expect(scope, node, number=INT)
            return op(span, INT, "max", number, op(span, INT, "sub", Literal(span, INT, 0), number))
        case "range":
            return _range(scope, node)
        case "afterwards" | "supposing":
            return _in_another_state(scope, node, name, hint)
        case "list" | "sorted" | "reversed" | "enumerate" | "zip":
            return sequences.call(scope, node, name, wanted(hint))
        case "reduce":
            return comprehensions.reduced(scope, node, hint)
        case "History":
            scope.module.arguments(node, [])
            if not isinstance(history := wanted(hint), HistoryType):
                raise scope.mistake(
                    node, "nothing tells what this is a history of", "Declare it: `History[Position]`."
                )
            return op(span, history, "blank")
        case _ if name in boards.ARGUMENTS:
            return boards.call(scope, node, name, wanted(hint))
        case "dict" | "tuple":
            advice = "Write `{key: value for key in Type}` for a dict, and `(a, b)` for a tuple."
            raise scope.mistake(node, f"`{name}` names a type, and cannot be called", advice)
    advice = "`require`, `then` and the like are statements, and the other words declare things at the top of a file."
    raise scope.mistake(node, f"'{name}' has no value here", advice)


def _length(scope: Scope, node: ast.Call, argument: ast.expr) -> Expr:
    span = scope.span(node)
    if isinstance(argument, ast.ListComp):
        return comprehensions.length(scope, argument)
    collection = whole_type(scope, argument) or infer(scope, argument)
    match collection.type:
        case SetType() | MultisetType():
            return op(span, INT, "size", collection)
        case ListType():
            return Field(span, INT, collection, 0)
        case RecordType(name="", items=items):
            return Literal(span, INT, len(items))
    advice = "`len` takes a list, a set, a multiset, a tuple or a finite type."
    raise scope.mistake(node, f"{collection.type} has no length", advice)


def _collection(scope: Scope, node: ast.Call, kind: type[SetType | MultisetType], hint: Type | None) -> Expr:
    match scope.module.arguments(node, [], ["items"]).get("items"):
        case None:
            return displays.collection_display(scope, node, [], kind, hint)
        case ast.List(nodes) | ast.Tuple(nodes) if not has_stars(nodes):
            return displays.collection_display(scope, node, nodes, kind, hint)
        case ast.Dict([_, *_]) as counts if kind is MultisetType and scope.is_second:
            return displays.counts_display(scope, counts, hint)
        case items:
            return comprehensions.collection(scope, items, kind, hint)


def _range(scope: Scope, node: ast.Call) -> Expr:
    given = scope.module.arguments(node, ["start"], ["stop", "step"] if scope.is_second else ["stop"])
    limits = [expect(scope, given[each], INT) for each in ("start", "stop", "step") if each in given]
    bounds = list(map(scope.constant, limits))
    if "step" in given and (None in bounds or not bounds[-1]):
        advice = "Otherwise, scale the numbers of a plain range: `2 * each for each in range(count)`."
        raise scope.mistake(node, "a range with a step takes constants, and a step other than 0", advice)
    if None in bounds:
        scope.module.needs_second(node, "a range whose bounds are not constant")
        start, stop = [Literal(scope.span(node).start, INT, 0), *limits][-2:]
        return lists.numbers(scope, scope.span(node), start, stop)
    if not (numbers := range(*(bound or 0 for bound in bounds))) or numbers[MAX_RANGE:]:
        raise scope.mistake(node, f"a range has 1 to {MAX_RANGE} numbers", "Run through an Index instead.")
    span = scope.span(node)
    return op(
        span, tuple_of(span, *[INT] * len(numbers)), "record", *(Literal(span, INT, each) for each in numbers)
    )


def _in_another_state(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    span = scope.span(node)
    given = scope.module.arguments(node, ["value"] if name == "afterwards" else ["effect", "value"])
    t, there = Translation(scope, span), scope.in_another_state()
    for each in {each.id: each for each in scope.abbreviations(given["value"])}.values():
        if not scope.is_second:
            advice = "Give it its value with `=`, in a statement of its own. Of a dict, run through the keys."
            message = "a name made by `:=`, `.values()` or `.items()` cannot be used inside `afterwards`"
            raise scope.mistake(each, message, advice)
        there.names[each.id] = Binding(t.named(each.id, infer(scope, each)))
    value = infer(there, given["value"], hint)
    if name == "afterwards":
        return t.giving(After(span, value.type, value))
    if not (called := effect_called(scope, given["effect"])):
        advice = "Write `supposing(effect(...), value)`, with a function that returns None."
        raise scope.mistake(given["effect"], "expected the call of an effect", advice)
    return t.giving(Supposing(span, value.type, *called, value))


def effect_called(scope: Scope, node: ast.expr) -> tuple[str, tuple[Expr, ...]] | None:
    if isinstance(node, ast.Call) and isinstance(signature := scope.meaning(node.func), Signature):
        return None if signature.result else (signature.name, arguments(scope, node, signature))
    return None
