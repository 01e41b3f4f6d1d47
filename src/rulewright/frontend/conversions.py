"""Taking a value for one of a type that includes its own."""

from dataclasses import replace

from rulewright.frontend.syntax import NUMBERING
from rulewright.ir.nodes import Expr, Field, Fold, If, Let, Literal, Local, Op, op
from rulewright.ir.source import Diagnostic
from rulewright.ir.types import (
    BOOL,
    INT,
    EnumType,
    IndexType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    Type,
    has_lists,
    is_ranked,
    required,
    unbounded,
)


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
    return [
        Field(record.span, unbounded(item), record, position)
        for position, item in enumerate(record.type.items)
    ]


def convert(expr: Expr, type: Type) -> Expr | None:
    """The expression as a value of a type that includes its own, or None if the type does not."""
    span = expr.span
    if expr.type == type:
        return expr
    if type == INT and isinstance(expr.type, IndexType):
        return op(span, INT, "as_int", expr)
    if type == INT and isinstance(expr.type, EnumType) and (numbers := expr.type.numbers):
        if numbers[-1] - numbers[0] == len(numbers) - 1:
            return op(
                span.start, INT, "add", op(span, INT, "as_int", expr), Literal(span.start, INT, numbers[0])
            )
        table = op(
            span.start, MapType(expr.type, INT), "map", *(Literal(span.start, INT, each) for each in numbers)
        )
        return op(span, INT, "get", table, expr)
    if not isinstance(type, OptionType):
        return _with_other_capacities(expr, type) if has_lists(type) else None
    if isinstance(expr, Op) and is_narrowed(expr) and expr.args[0].type == type:
        return expr.args[0]
    if isinstance(expr.type, OptionType):
        some = convert(narrowed(expr), type)
        return some and If(span, type, op(span, BOOL, "is_some", expr), some, op(span, type, "blank"))
    item = convert(expr, type.item)
    return item and op(span, type, "some", item)


def _with_other_capacities(expr: Expr, type: Type) -> Expr | None:
    span = expr.span.start
    whole = Local(span, expr.type, f"{expr.type!r} at {expr.span.end_line}:{expr.span.end_column}")

    def mapped(key: Local, entry: Expr) -> Expr:
        keys, always = op(span, SetType(key.type), "every"), Literal(span, BOOL, True)
        return Fold(span, MapType(key.type, entry.type), "map", key, keys, always, entry)

    body: Expr | None = None
    match expr.type, type:
        case ListType() as given, ListType() if given.capacity <= type.capacity or type.bound:
            length, entries = items_of(whole)
            place = Local(span, type.entries.key, f"a place of {whole.name}")
            number = op(span, INT, "as_int", place)
            entry: Expr = op(span, given.item, "get", entries, op(span, given.entries.key, "wrap", number))
            if converted := convert(entry, type.item):
                entry = If(
                    span,
                    type.item,
                    op(span, BOOL, "lt", number, length),
                    converted,
                    op(span, type.item, "blank"),
                )
                length = op(span, INT, "min", length, Literal(span, INT, type.capacity))
                body = op(span, type, "record", length, mapped(place, entry))
        case MapType(key_type, item, partial), MapType() if (key_type, partial) == (type.key, type.partial):
            key = Local(span, key_type, f"a key of {whole.name}")
            converted = convert(op(span, item, "get", whole, key), type.item)
            body = converted and replace(mapped(key, converted), type=type)
        case RecordType(name="", items=items), RecordType(name="") if len(items) == len(type.items):
            fields = list(map(convert, items_of(whole), type.items))
            body = op(span, type, "record", *filter(None, fields)) if all(fields) else None
    return body and Let(expr.span, type, whole.name, expr, body)


def coerce(expr: Expr, type: Type) -> Expr:
    if converted := convert(expr, type):
        return converted
    if isinstance(expr.type, OptionType) and convert(narrowed(expr), type):
        hint = "It may be None here. Test it with `is not None` first."
    elif isinstance(index := required(type), IndexType) and expr.type == INT:
        hint = f"Write `{index}(...)`, which counts round."
    elif isinstance(type, ListType) and isinstance(expr.type, ListType) and expr.type.item == type.item:
        message = f"this list may have {expr.type.capacity} items, but there is room for {type.capacity}"
        hint = f"Cut it with a slice, or declare `Annotated[{type}, AtMost({expr.type.capacity})]`."
        raise Diagnostic(expr.span, message, hint)
    elif type == BOOL and isinstance(expr.type, SetType | MultisetType | ListType):
        hint = "Write `bool(...)` to ask whether it has an item."
    elif type == BOOL and expr.type == INT:
        hint = "Compare it with something, as in `any(count > 0 for count in counts)`."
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
    if one == other or not all(isinstance(each, IndexType) or is_ranked(each) for each in (one, other)):
        for type in (unbounded(left.type), unbounded(right.type), INT, OptionType(INT)):
            if (a := convert(left, type)) and (b := convert(right, type)):
                return a, b
    raise Diagnostic(
        right.span, f"this is {right.type}, but the other is {left.type}", "Both must have one type."
    )
