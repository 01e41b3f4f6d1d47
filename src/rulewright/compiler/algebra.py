"""Building terms. Each function gives the simplest term known for its operation, with the closest limits known."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import product
from math import inf, isinf
from operator import or_

from rulewright.compiler.boards import Board
from rulewright.compiler.layout import LEAST, MOST, MOST_COPIES, MOST_WORDS, Overflow, Shape, mask_width
from rulewright.compiler.terms import (
    FALSE,
    NO_ROWS,
    NONE,
    ONE,
    TRUE,
    TRUTH,
    ZERO,
    Op,
    Term,
    constant,
    hull,
    node,
    number,
    overflow,
    parts,
    stored,
)

# Logic


def choice(test: Term, yes: Term, no: Term) -> Term:
    if test.is_constant:
        return yes if test.value else no
    if yes is no:
        return yes
    if test.op == "not":
        return choice(test.args[0], no, yes)
    if yes.is_truth and no.is_truth:
        if yes is TRUE or no is FALSE:
            return either(test, no) if yes is TRUE else all_of(test, yes)
        if yes is FALSE or no is TRUE:
            return all_of(negated(test), no) if yes is FALSE else either(negated(test), yes)
    if yes.op == "if" and yes.args[2] is no:
        return choice(all_of(test, yes.args[0]), yes.args[1], no)
    return node("if", (test, yes, no), hull(yes, no))


def all_of(*conditions: Term) -> Term:
    return _logic("and", conditions, TRUE, FALSE)


def either(*conditions: Term) -> Term:
    found = _logic("or", conditions, FALSE, TRUE)
    if found.op != "or":
        return found
    # What all the cases ask for is taken out, where a loop can narrow its set by it.
    cases = [parts("and", each) for each in found.args]
    if not (common := [each for each in cases[0] if all(each in case for case in cases[1:])]):
        return found
    return all_of(*common, either(*(all_of(*(it for it in case if it not in common)) for case in cases)))


def _logic(op: Op, conditions: Sequence[Term], neutral: Term, deciding: Term) -> Term:
    if deciding in conditions:
        return deciding
    return _joined(op, dict.fromkeys(part for each in conditions for part in parts(op, each)), neutral, TRUTH)


def _joined(op: Op, operands: Iterable[Term], neutral: Term, shape: Shape) -> Term:
    args = tuple(each for each in operands if each is not neutral)
    return node(op, args, shape) if len(args) > 1 else args[0] if args else neutral


def negated(condition: Term) -> Term:
    if condition.is_constant:
        return _truth(not condition.value)
    return condition.args[0] if condition.op == "not" else node("not", (condition,), TRUTH)


def _truth(holds: bool) -> Term:
    return TRUE if holds else FALSE


def equal(left: Term, right: Term) -> Term:
    if left.is_constant:
        left, right = right, left
    if left is right or left.is_constant or left.high < right.low or right.high < left.low:
        return _truth(left is right)
    if right.is_constant:
        if left.is_truth:
            return left if right.value else negated(left)
        if left.op == "if" and (left.args[1].is_constant or left.args[2].is_constant):
            return choice(left.args[0], equal(left.args[1], right), equal(left.args[2], right))
    return node("equal", (left, right), TRUTH)


def nonempty(items: Term) -> Term:
    return negated(equal(items, constant(0, items.width)))


def less(left: Term, right: Term) -> Term:
    if left is right or left.low >= right.high or left.high < right.low:
        return _truth(left.high < right.low)
    return node("less", (left, right), TRUTH)


# Numbers. A result that lacks a limit is checked for overflow when it is worked out.


def between(low: float, high: float) -> Shape:
    return Shape(1, -inf if low < LEAST else min(low, MOST), inf if high > MOST else max(high, LEAST))


def add(*numbers: Term) -> Term:
    # Operands are not merged into their parent, where they could no longer be shared.
    fixed = number(sum(each.number for each in numbers if each.is_constant))
    args = [*(each for each in numbers if not each.is_constant), fixed]
    return _joined("add", args, ZERO, between(sum(it.low for it in args), sum(it.high for it in args)))


def subtract(left: Term, right: Term) -> Term:
    if right.is_constant:
        return add(left, number(-right.number))
    return node("subtract", (left, right), between(left.low - right.high, left.high - right.low))


def multiply(left: Term, right: Term) -> Term:
    if left.is_constant:
        left, right = right, left
    if right is ZERO or right is ONE:
        return left if right is ONE else ZERO
    if left.is_constant:
        return number(left.number * right.number)
    corners = [a and b and a * b for a, b in product((left.low, left.high), (right.low, right.high))]
    return node("multiply", (left, right), between(min(corners), max(corners)))


def divide(left: Term, right: Term) -> Term:
    if right.low < 1:
        return overflow()
    if not right.is_constant:
        return node("divide", (left, right), Shape(1, min(left.low, 0), max(left.high, 0)))
    low, high = (each if isinf(each) else each // right.number for each in (left.low, left.high))
    if low == high:
        return number(int(low))
    return left if right is ONE else node("divide", (left, right), Shape(1, low, high))


def modulo(left: Term, right: Term) -> Term:
    if right.low < 1:
        return overflow()
    if not right.is_constant:
        return node("modulo", (left, right), Shape(1, 0, right.high - 1))
    if left.is_constant or right is ONE:
        return ZERO if right is ONE else number(left.number % right.number)
    if left.low >= 0 and left.high < right.number:
        return left
    return node("modulo", (left, right), Shape(1, 0, right.number - 1))


def maximum(*numbers: Term) -> Term:
    """`NONE` is less than any number."""
    floor = max(numbers, key=lambda each: each.low)
    args = dict.fromkeys(each for each in numbers if each is floor or each.high > floor.low)
    return _joined("max", args, NONE, Shape(1, floor.low, max(each.high for each in args)))


def minimum(left: Term, right: Term) -> Term:
    return choice(less(left, right), left, right)


def or_else(option: Term, default: Term, shape: Shape) -> Term:
    """For an option of one word. The shape is that of the result."""
    if option is NONE or option.low > NONE.low:
        return default if option is NONE else option
    if option.op == "if" and NONE in option.args:
        return choice(option.args[0], *(or_else(each, default, shape) for each in option.args[1:]))
    return node("or_else", (option, default), shape)


# Records and maps


def join(*pieces: Term) -> Term:
    args = tuple(
        part for each in pieces if each.width for part in (each.args if each.op == "join" else [each])
    )
    if (width := sum(each.width for each in args)) > MOST_WORDS:
        raise Overflow
    if all(each.is_constant for each in args):
        return constant(int.from_bytes(b"".join(each.data for each in args), "little"), width)
    return args[0] if len(args) == 1 else node("join", args, Shape(width))


def field(whole: Term, offset: int, shape: Shape) -> Term:
    if whole.is_constant:
        return constant(whole.value >> 64 * offset, shape.width)
    if whole.op == "input":
        return stored(whole.value + 8 * offset, shape)
    if whole.width == shape.width:
        return whole
    if whole.op == "field":
        return field(whole.args[0], whole.value + offset, shape)
    if whole.op == "join":
        pieces, end = [], offset + shape.width
        for each in whole.args:
            if (width := min(end, each.width) - max(offset, 0)) > 0:
                pieces.append(field(each, max(offset, 0), shape if width == shape.width else Shape(width)))
            offset, end = offset - each.width, end - each.width
        return join(*pieces)
    return node("field", (whole,), shape, offset)


def get(whole: Term, key: Term, shape: Shape) -> Term:
    if key.is_constant or whole.width == shape.width:
        return field(whole, key.value * shape.width if key.is_constant else 0, shape)
    if whole.op == "put" and whole.args[1] is key and whole.args[2].width == shape.width:
        return whole.args[2]
    return node("get", (whole, key), shape)


def put(whole: Term, key: Term, entry: Term) -> Term:
    if not key.is_constant:
        return node("put", (whole, key, entry), Shape(whole.width))
    start, end = key.value * entry.width, (key.value + 1) * entry.width
    return join(field(whole, 0, Shape(start)), entry, field(whole, end, Shape(whole.width - end)))


# Sets


def bit(item: Term, width: int) -> Term:
    return constant(1 << item.value, width) if item.is_constant else node("bit", (item,), Shape(width))


def below(limit: Term, width: int) -> Term:
    if limit.is_constant:
        return constant((1 << min(max(limit.number, 0), 64 * width)) - 1, width)
    return node("below", (limit,), Shape(width))


def union(*sets: Term) -> Term:
    width = sets[0].width
    fixed = constant(reduce(or_, (each.value for each in sets if each.is_constant), 0), width)
    if fixed is constant(-1, width):
        return fixed
    args = dict.fromkeys([*(each for each in sets if not each.is_constant), fixed])
    return _joined("union", args, constant(0, width), Shape(width))


def both(left: Term, right: Term) -> Term:
    if left.is_constant:
        left, right = right, left
    if left.is_constant or right.is_zero:
        return constant(right.value and left.value & right.value, left.width)
    if left is right or right is constant(-1, left.width):
        return left
    return node("both", (left, right), Shape(left.width))


def without(left: Term, right: Term) -> Term:
    if right.is_constant:
        return both(left, constant(~right.value, left.width))
    if left is right or left.is_zero:
        return constant(0, left.width)
    if right.op in ("both", "without") and right.args[0] is left:
        return (without if right.op == "both" else both)(left, right.args[1])
    return node("without", (left, right), Shape(left.width))


def resized(items: Term, width: int) -> Term:
    """The same set in more words, or in fewer if its items allow."""
    if width > items.width:
        return join(items, constant(0, width - items.width))
    return items if width == items.width else field(items, 0, Shape(width))


def has(items: Term, item: Term) -> Term:
    if items.is_constant:
        possible = (1 << int(min(item.high + 1, 64 * items.width))) - (1 << int(max(item.low, 0)))
        if items.value & possible in (0, possible):
            return _truth(items.value & possible != 0)
    return node("has", (items, item), TRUTH)


def size(items: Term) -> Term:
    if items.is_constant:
        return number(items.value.bit_count())
    return node("size", (items,), Shape(1, 0, 64 * items.width))


# Multisets


def _counts(items: Term) -> list[int]:
    return memoryview(items.data).cast("H").tolist()


def _multiset(counts: Sequence[int]) -> Term:
    if max(counts) > MOST_COPIES:
        return overflow(len(counts) // 4)
    return constant(sum(each << 16 * at for at, each in enumerate(counts) if each), len(counts) // 4)


def copies(item: Term, count: Term, width: int) -> Term:
    if count is ZERO:
        return constant(0, width)
    if item.is_constant and count.is_constant and count.low <= MOST_COPIES:
        return constant(count.value << 16 * item.value, width)
    return node("copies", (item, count), Shape(width))


def merge(*multisets: Term) -> Term:
    width, fixed = multisets[0].width, [each for each in multisets if each.is_constant]
    if len(fixed) > 1:
        fixed = [_multiset(list(map(sum, zip(*map(_counts, fixed), strict=True))))]
    args = [*(each for each in multisets if not each.is_constant), *fixed]
    return _joined("merge", args, constant(0, width), Shape(width))


def remove(left: Term, right: Term) -> Term:
    return left if left.is_zero or right.is_zero else node("remove", (left, right), Shape(left.width))


def scale(items: Term, times: Term) -> Term:
    if times is ONE or items.is_zero:
        return items
    if items.op == "copies":
        return copies(items.args[0], multiply(items.args[1], times), items.width)
    if items.is_constant and times.is_constant:
        return _multiset([each * times.number for each in _counts(items)])
    if items.is_constant and items.value.bit_count() == 1 and items.value.bit_length() % 16 == 1:
        return copies(number(items.value.bit_length() // 16), times, items.width)
    return node("scale", (items, times), Shape(items.width))


def count(items: Term, item: Term) -> Term:
    if items.is_constant and item.is_constant:
        return number(_counts(items)[item.value])
    return node("count", (items, item), Shape(low=0))


def total(items: Term) -> Term:
    if items.is_constant:
        return number(sum(_counts(items)))
    return node("total", (items,), Shape(low=0))


def support(items: Term) -> Term:
    width = mask_width(4 * items.width)
    if items.is_constant:
        return constant(sum(1 << at for at, each in enumerate(_counts(items)) if each), width)
    return node("support", (items,), Shape(width))


# Boards and moves


def spread(cells: Term, board: Board) -> Term:
    if cells.is_constant:
        return constant(board.spread(cells.value), cells.width)
    return node("spread", (cells,), Shape(cells.width), board)


def connected(cells: Term, board: Board) -> Term:
    # Where one cell is left out, the others soon will be, and one search answers for them all.
    if cells.op == "without" and cells.args[1].op == "bit":
        return has(node("spare", cells.args[:1], cells.shape, board), cells.args[1].args[0])
    return node("connected", (cells,), TRUTH, board)


def rows(*lists: Term) -> Term:
    return _joined("rows", lists, NO_ROWS, Shape(0))


_BY_OPERANDS: dict[Op, Callable[..., Term]] = {
    "if": choice, "and": all_of, "or": either, "not": negated, "equal": equal, "less": less,
    "add": add, "subtract": subtract, "multiply": multiply, "divide": divide, "modulo": modulo, "max": maximum,
    "join": join, "put": put, "union": union, "both": both, "without": without, "has": has, "size": size,
    "merge": merge, "remove": remove, "scale": scale, "count": count, "total": total, "support": support, "rows": rows,
}  # fmt: skip


def with_operands(term: Term, args: Sequence[Term]) -> Term:
    """The same operation, which is not a loop, on others."""
    if build := _BY_OPERANDS.get(term.op):
        return build(*args)
    match term.op, args:
        case "or_else", [option, default]:
            return or_else(option, default, term.shape)
        case "field", [whole]:
            return field(whole, term.value, term.shape)
        case "get", [whole, key]:
            return get(whole, key, term.shape)
        case "bit", [item]:
            return bit(item, term.width)
        case "below", [limit]:
            return below(limit, term.width)
        case "copies", [item, times]:
            return copies(item, times, term.width)
        case "spread", [cells]:
            return spread(cells, term.value)
    return node(term.op, tuple(args), term.shape, term.value)
