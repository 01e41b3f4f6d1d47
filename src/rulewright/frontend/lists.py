"""What can be done with a list that exists. `comprehensions` makes one from the items of any collection."""

import ast
from collections.abc import Sequence
from functools import reduce

from rulewright.frontend.conversions import coerce, items_of, unify
from rulewright.frontend.extremes import limits_of
from rulewright.frontend.inference import expect
from rulewright.frontend.limits import MAX_LIST
from rulewright.frontend.modules import Inline
from rulewright.frontend.scope import Scope
from rulewright.frontend.translations import Translation
from rulewright.ir.nodes import Expr, Literal, list_of, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import INT, ListType, Type


def list_type(span: Span, item: Type, capacity: float) -> ListType:
    if capacity > 2 * MAX_LIST + 2:  # Two of the longest can be joined.
        many = "any number of" if capacity == float("inf") else f"{capacity:,}"
        hint = f"A list has room for {MAX_LIST:,}. Take the first few with a slice such as `[:5]`, or limit the count."
        raise Diagnostic(span, f"this list may have {many} items", hint)
    return list_of(span, item, max(int(capacity), 1))


def type_of(items: Expr) -> ListType:
    assert isinstance(items.type, ListType)
    return items.type


def built(translation: Translation, item: Type, capacity: float, length: str, entry: str) -> Expr:
    """The list of a length that has the entry at each `place`. Both are formulas of the translation."""
    span, type = translation.span, list_type(translation.span, item, capacity)
    translation.let(length=length, Place=type.entries.key, blank=op(span, item, "blank"))
    entries = translation.formula(
        f"{{place: ({entry}) if place < length else blank for place in Place}}", type.entries
    )
    return translation.giving(op(span, type, "record", translation.formula("length", INT), entries))


def written_out(span: Span, item: Type, items: Sequence[Expr]) -> Expr:
    type = list_type(span, item, len(items))
    entries = op(span.start, type.entries, "map", *(items or [op(span.start, item, "blank")]))
    return op(span, type, "record", Literal(span.start, INT, len(items)), entries)


def item_at(scope: Scope, span: Span, items: Expr, index: Expr) -> Expr:
    type = type_of(items)
    if isinstance(index, Literal) and index.type == INT and 0 <= index.value < type.capacity:
        index = Literal(index.span, type.entries.key, index.value)
    if index.type == type.entries.key:
        return op(span, type.item, "get", items_of(items)[1], index)
    t = Translation(scope, span, items=items, index=coerce(index, INT), Place=type.entries.key)
    t.let(entries=items_of(t.formula("items"))[1], blank=op(t.span, type.item, "blank"))
    at = (
        "index + 0"
        if limits_of(scope, t.formula("index"))[0] >= 0
        else "index + len(items) if index < 0 else index"
    )
    return t.giving(f"entries[Place({at})] if 0 <= ({at}) < Place.count else blank")


def replaced(scope: Scope, span: Span, items: Expr, index: Expr, item: Expr) -> Expr:
    type, t = type_of(items), Translation(scope, span, items=items, index=index, item=item)
    t.let(at="index + len(items) if index < 0 else index")
    return built(t, type.item, type.capacity, "len(items)", "item if place == at else items[place]")


def sliced(scope: Scope, span: Span, items: Expr, part: ast.Slice) -> Expr:
    type, t = type_of(items), Translation(scope, span, items=items)
    if part.step:
        if part.lower or part.upper or scope.constant(expect(scope, part.step, INT)) != -1:
            raise scope.mistake(
                part, "a slice has no step but in `[::-1]`", "Write a comprehension with a condition."
            )
        return backwards(scope, span, items)
    capacity: float = type.capacity
    t.let(start="0", stop="len(items)")
    for name, node in (("start", part.lower), ("stop", part.upper)):
        if node:
            low, high = limits_of(scope, limit := expect(scope, node, INT))
            t.let(limit=limit).let(
                **{name: "max(limit + len(items), 0) if limit < 0 else min(limit, len(items))"}
            )
            if (high < 0) if name == "start" else (low >= 0):
                capacity = min(capacity, -low if name == "start" else high)
    return built(
        t,
        type.item,
        capacity,
        "max(stop - start, 0)",
        "items[place + start]" if part.lower else "items[place]",
    )


def backwards(scope: Scope, span: Span, items: Expr) -> Expr:
    type, t = type_of(items), Translation(scope, span, items=items)
    return built(t, type.item, type.capacity, "len(items)", "items[max(len(items) - 1 - place, 0)]")


def joined(scope: Scope, span: Span, *parts: Expr) -> Expr:
    def both(first: Expr, second: Expr) -> Expr:
        item, _ = unify(*(op(each.span, type_of(each).item, "blank") for each in (first, second)))
        t, capacity = (
            Translation(scope, span, first=first, second=second),
            type_of(first).capacity + type_of(second).capacity,
        )
        entry = "first[place] if place < len(first) else second[max(place - len(first), 0)]"
        return built(t, item.type, capacity, "len(first) + len(second)", entry)

    return reduce(both, parts)


def zipped(scope: Scope, span: Span, lists: Sequence[Expr]) -> Expr:
    names = [f"list_{number}" for number in range(len(lists))]
    t = Translation(scope, span, **dict(zip(names, lists, strict=True)))
    item = t.formula(f"({', '.join(f'{name}[0]' for name in names)},)").type
    length = f"min(({', '.join(f'len({name})' for name in names)},))"
    entry = f"({', '.join(f'{name}[place]' for name in names)},)"
    return built(t, item, min(type_of(each).capacity for each in lists), length, entry)


def numbers(scope: Scope, span: Span, start: Expr, stop: Expr) -> Expr:
    """A range whose bounds are not constant."""
    if (most := limits_of(scope, stop)[1] - limits_of(scope, start)[0]) > MAX_LIST:
        hint = f"Limit it, as in `range(min(count, 10))`. A range has at most {MAX_LIST:,} numbers."
        raise Diagnostic(span, "nothing shows that this range is short enough", hint)
    return built(
        Translation(scope, span, start=start, stop=stop), INT, most, "max(stop - start, 0)", "start + place"
    )


def with_item(scope: Scope, span: Span, items: Expr, item: Expr, goes_before: Inline | None) -> Expr:
    """Put in at the end, or before the first that it goes before. If there is no room, the last falls out."""
    type, t = type_of(items), Translation(scope, span, items=items, item=item)
    t.let(Place=type.entries.key, length="min(len(items) + 1, Place.count)")
    if goes_before is None:
        put = op(
            t.span,
            type.entries,
            "put",
            items_of(t.formula("items"))[1],
            t.formula("Place(len(items))"),
            t.formula("item"),
        )
        return t.let(longer=op(t.span, type, "record", t.formula("length"), put)).giving(
            "longer if len(items) < Place.count else items"
        )
    t.let(goes_before=goes_before, at="sum(not goes_before(item, other) for other in items)")
    entry = "items[place] if place < at else item if place == at else items[max(place - 1, 0)]"
    return built(t, type.item, type.capacity, "length", entry)
