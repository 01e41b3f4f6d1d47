"""Branches and loops as code."""

import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import chain
from math import isinf
from typing import assert_never

from rulewright.compiler import memory
from rulewright.compiler.layout import LEAST, MOST_COPIES
from rulewright.compiler.loops import Kind, Loop
from rulewright.compiler.terms import Op, Term
from rulewright.compiler.vectors import NARROW, Stored, Vector, words_of
from rulewright.compiler.wasm import Code, Place, Word, select, word
from rulewright.compiler.writer import Writer

#: A longer constant is not written into instructions.
LONGEST_CONSTANT = 64


def checked(code: Code, term: Term, result: Word) -> Word:
    """A sum or a difference on the way to this term, which may have overflowed unless the term has limits."""
    if isinf(term.low) or isinf(term.high):
        result = code.let(result)
        code.overflow_if((result - LEAST).is_less(0))
    return result


def greater(code: Code, left: Word, right: Word) -> Word:
    left, right = code.let(left), code.let(right)
    return code.let(select(left.is_less(right), right, left))


def logic(writer: Writer, op: Op, conditions: Sequence[Term]) -> Word:
    join = operator.and_ if op == "and" else operator.or_
    if len(conditions) <= 3 and all(map(writer.is_a_trifle, conditions[1:])):
        found: Word = reduce(join, (writer.word(each).is_set for each in conditions))
        return found
    first, result = writer.word(conditions[0]), writer.code.local(int(op == "or"))
    with writer.code.block() as end, writer.scope():
        for test in chain([first], map(writer.word, conditions[1:-1])):
            writer.code.leave(end, test.is_zero if op == "and" else test.is_set)
        writer.code.set(result, writer.word(conditions[-1]))
    return result


def choice(writer: Writer, test: Term, yes: Term, no: Term) -> Vector:
    return either(writer, writer.word(test), yes, lambda: writer.value(no), _are_plain(writer, yes, no))


def _are_plain(writer: Writer, *sides: Term) -> bool:
    """Whether it is quicker to work out both sides than to branch."""

    def is_plain(side: Term) -> bool:
        if side.is_constant or side.width <= 2:
            return side.width <= LONGEST_CONSTANT and writer.is_a_trifle(side)
        return side.op == "if" and not side.is_costly and _are_plain(writer, *side.args[1:])

    return all(map(is_plain, sides))


def either(writer: Writer, test: Word, yes: Term, no: Callable[[], Vector], is_plain: bool) -> Vector:
    """If it `is_plain`, both sides are worked out."""
    code = writer.code
    if is_plain:
        test = code.let(test)
        return [select(test, *pair) for pair in zip(words_of(writer.value(yes)), words_of(no()), strict=True)]
    # Of a wide value, only the address is chosen.
    is_wide = yes.width > NARROW
    result = [code.local() for _ in range(1 if is_wide else yes.width)]
    for branch, side in ((code.when(test), partial(writer.value, yes)), (code.otherwise(), no)):
        with branch, writer.scope():
            writer.vectors.assign(
                result, [writer.vectors.stored(side()).place.address] if is_wide else side()
            )
    return Stored(Place(result[0]), yes.width) if is_wide else result


def gather(writer: Writer, kind: Kind, term: Term, into: Vector) -> None:
    """Adds a term to a variable, by the words that it touches. For rows, that is the address of the next."""
    if term.is_zero:
        return
    if kind == "rows" or writer.is_needed_here_alone(term) or term.op in ("bit", "copies"):
        with writer.deeper():
            gather_parts(writer, kind, term, into)
    else:
        _gather_whole(writer, kind, writer.value(term), into)


def gather_parts(writer: Writer, kind: Kind, term: Term, into: Vector) -> None:
    """The same for a term that is never needed as a whole."""
    code, vectors, args = writer.code, writer.vectors, term.args
    if term.op == kind:
        for each in args:
            gather(writer, kind, each, into)
    elif term.op == "if" and (kind == "rows" or not _are_plain(writer, *args[1:])):
        _gather_either(writer, kind, *args, into=into)
    elif term.op == "loop" and term.value == kind:
        _gather_rounds(writer, Loop.of(term), into)
    elif term.op == "row":
        end = words_of(into)[0]
        code.overflow_if(word(memory.ROWS + memory.ROWS_SIZE - 8 * args[0].width).is_less(end))
        vectors.assign(Stored(Place(end), args[0].width), writer.value(args[0]))
        code.set(end, end + 8 * args[0].width)
    elif (kind, term.op) == ("union", "bit"):
        vectors.insert(into, writer.word(args[0]))
    elif (kind, term.op) == ("merge", "copies"):
        count = code.let(writer.word(args[1]))
        code.overflow_if(args[1].high > MOST_COPIES and word(MOST_COPIES).is_less(count))
        vectors.add_copies(into, writer.word(args[0]), count)
        vectors.check(into)
    else:
        _gather_whole(writer, kind, writer.value(term), into)


def _gather_whole(writer: Writer, kind: Kind, value: Vector, into: Vector) -> None:
    writer.vectors.gather(into, operator.or_ if kind == "union" else operator.add, value)
    if kind == "merge":
        writer.vectors.check(into)


def _gather_either(writer: Writer, kind: Kind, test: Term, yes: Term, no: Term, *, into: Vector) -> None:
    if test.op == "and" and no.is_zero and test not in writer.known:
        # What the parts of the test work out is then known on the way.
        with writer.code.block() as end, writer.scope():
            for each in test.args:
                writer.code.leave(end, writer.word(each).is_zero)
            gather(writer, kind, yes, into)
        return
    with writer.code.when(writer.word(test)), writer.scope():
        gather(writer, kind, yes, into)
    if not no.is_zero:
        with writer.code.otherwise(), writer.scope():
            gather(writer, kind, no, into)


def _gather_rounds(writer: Writer, loop: Loop, into: Vector) -> None:
    with writer.rounds(loop):
        if loop.kind == "union" and loop.body.op == "bit" and not loop.where.is_costly:
            writer.vectors.insert(into, writer.word(loop.body.args[0]), writer.word(loop.where))
        else:
            _gather_either(writer, loop.kind, loop.where, loop.body, loop.default, into=into)


def run_loop(writer: Writer, term: Term) -> Vector:
    code, vectors, loop = writer.code, writer.vectors, Loop.of(term)
    match loop.kind:
        case "first":
            result = vectors.variable(term.width)
            with code.block() as end, writer.scope():
                with writer.rounds(loop), writer.only_if(writer.word(loop.where)):
                    vectors.assign(result, writer.value(loop.body))
                    code.leave(end)
                vectors.assign(result, writer.value(loop.default))
        case "until":
            result = vectors.copy([word(0)] * term.width)
            with code.block() as end, writer.scope(), writer.rounds(loop):
                gather(writer, "union", loop.body, result)
                code.leave(end, writer.word(loop.where))
        case "join":
            result = Stored(code.module.room(term.width), term.width)
            with writer.rounds(loop) as key:
                entry = Stored(code.pin(result.place[key * loop.body.width]), loop.body.width)
                vectors.assign(entry, writer.value(loop.body))
        case "add":
            result = [total := code.local(0)]
            with writer.rounds(loop):
                more = choice(writer, loop.where, loop.body, loop.default)
                code.set(total, checked(code, term, total + words_of(more)[0]))
        case "max":
            result = [highest := code.local(loop.default.number)]
            with writer.rounds(loop), writer.only_if(writer.word(loop.where)):
                code.set(highest, greater(code, highest, writer.word(loop.body)))
        case "union" | "merge" | "rows":
            _gather_rounds(writer, loop, result := vectors.copy([word(0)] * term.width))
        case _:
            assert_never(loop.kind)
    return result


def run_repeat(writer: Writer, term: Term) -> Vector:
    """The variable of what is carried is its address. The upper bits count rounds, so that no old answer fits."""
    code, vectors, (item, carried, source, goes_on, body, start) = writer.code, writer.vectors, term.args
    result, rounds = Stored(code.module.room(term.width), term.width), writer.shared.rounds
    vectors.assign(result, writer.value(start))
    with (
        code.block() as end,
        writer.scope(),
        writer.rounds(Loop("first", item, source, goes_on, body, start)),
    ):
        code.store(rounds, rounds.load() + 2**32)
        writer.variables[carried.value] = code.let(result.place.address + rounds.load())
        code.leave(end, writer.word(goes_on).is_zero)
        vectors.assign(result, vectors.copy(writer.value(body)))
    return result
