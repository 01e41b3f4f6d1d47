"""Each operation of the low-level form as code."""

import operator
from functools import partial, reduce
from math import isinf
from typing import assert_never

from rulewright.compiler import memory
from rulewright.compiler.boards import BoardCode
from rulewright.compiler.control import (
    LONGEST_CONSTANT,
    checked,
    choice,
    either,
    gather,
    gather_parts,
    greater,
    logic,
    run_loop,
    run_repeat,
)
from rulewright.compiler.layout import NONE
from rulewright.compiler.terms import Term
from rulewright.compiler.trails import longest_trail
from rulewright.compiler.vectors import NARROW, Stored, Vector, part, words_of
from rulewright.compiler.wasm import Place, Word, at, word
from rulewright.compiler.writer import Writer


def operation(writer: Writer, term: Term) -> Vector:
    code, vectors, args, width = writer.code, writer.vectors, term.args, term.width
    value, number = writer.value, writer.word
    match term.op:
        case "constant" if width > LONGEST_CONSTANT:
            return Stored(code.module.table(term.data), width)
        case "constant":
            return [word(term.value >> 64 * index) for index in range(width)]
        case "variable":
            return [writer.variables[term.value]]
        case "carried":
            return Stored(Place(writer.variables[term.value]), width)
        case "input":
            return Stored(at(term.value), width)
        case "overflow":
            code.say("unreachable")
            return vectors.variable(width)
        case "if":
            return choice(writer, *args)
        case "and" | "or":
            return [logic(writer, term.op, args)]
        case "not":
            return [number(args[0]).is_zero]
        case "equal" if args[0].width == 1:
            return [number(args[0]).equals(number(args[1]))]
        case "equal":
            return [vectors.reduced(operator.or_, operator.xor, *map(value, args)).is_zero]
        case "less":
            return [number(args[0]).is_less(number(args[1]))]
        case "add":
            return [reduce(lambda total, each: checked(writer.code, term, total + each), map(number, args))]
        case "subtract":
            return [checked(writer.code, term, number(args[0]) - number(args[1]))]
        case "multiply":
            return [_product(writer, term)]
        case "divide" | "modulo":
            whole, divisor = code.let(number(args[0])), code.let(number(args[1]))
            # A negative number is mirrored, so that the quotient is rounded down.
            sign = word(0) if args[0].low >= 0 else code.let(whole.apply("shr_s", 63))
            quotient = (whole ^ sign).apply("div_u", divisor) ^ sign
            return [quotient if term.op == "divide" else whole - quotient * divisor]
        case "max":
            return [reduce(partial(greater, code), map(number, args))]
        case "or_else":
            option = code.let(number(args[0]))
            return either(writer, option.equals(NONE), args[1], lambda: [option], not args[1].is_costly)
        case "join" if width <= NARROW:
            return [each for arg in args for each in words_of(value(arg))]
        case "join":
            joined, offset = vectors.variable(width), 0
            for arg in args:
                vectors.assign(part(joined, offset, arg.width), value(arg))
                offset += arg.width
            return joined
        case "field":
            return part(value(args[0]), term.value, width)
        case "get":
            return writer.entry(args[0], args[1], width)
        case "put":
            changed, size = Stored(code.module.room(width), width), args[2].width
            vectors.assign(changed, value(args[0]))
            vectors.assign(Stored(code.pin(changed.place[number(args[1]) * size]), size), value(args[2]))
            return changed
        case "bit" if width == 1:
            return [word(1) << number(args[0])]
        case "bit" | "union" | "copies" | "merge":
            gathered = vectors.copy([word(0)] * width)
            gather_parts(writer, "union" if term.op in ("bit", "union") else "merge", term, gathered)
            return gathered
        case "below":
            return vectors.below(number(args[0]), width)
        case "both":
            return vectors.mapped(operator.and_, *map(value, args))
        case "without":
            return vectors.mapped(lambda left, right: left & ~right, *map(value, args))
        case "has":
            return [vectors.has(value(args[0]), number(args[1]))]
        case "size":
            return [vectors.size(value(args[0]))]
        case "remove":
            return vectors.remove(*map(value, args))
        case "scale":
            return vectors.scale(value(args[0]), number(args[1]))
        case "count":
            return [vectors.count(value(args[0]), number(args[1]))]
        case "total":
            return [vectors.total(value(args[0]))]
        case "support":
            return vectors.support(value(args[0]), width)
        case "spread" if args[0].op == "bit":
            return BoardCode(vectors, term.value).beside(number(args[0].args[0]))
        case "spread":
            return BoardCode(vectors, term.value).spread(words_of(value(args[0])))
        case "reachable" | "connected" | "spare" | "distance":
            code.burn(term.value.cells * args[-1].width)
            board, operands = BoardCode(vectors, term.value), [words_of(value(arg)) for arg in args]
            if term.op == "distance":
                return [board.distance(operands[0][0], operands[1][0], operands[2])]
            if term.op == "connected":
                return [board.connected(*operands)]
            return board.reachable(*operands) if term.op == "reachable" else board.spare(*operands)
        case "listed":
            gather(writer, "rows", args[0], [end := code.local(memory.ROWS)])
            return [(end - memory.ROWS).apply("div_u", 8 * term.value)]
        case "row" | "rows":
            raise TypeError("rows are only ever gathered")
        case "loop":
            return run_loop(writer, term)
        case "repeat":
            return run_repeat(writer, term)
        case "trail":
            return [longest_trail(vectors, *map(value, args))]
    assert_never(term.op)


def _product(writer: Writer, term: Term) -> Word:
    left, right = (writer.code.let(writer.word(each)) for each in term.args)
    if isinf(term.low) or isinf(term.high):
        rough = f"(f64.mul (f64.convert_i64_s {left.text}) (f64.convert_i64_s {right.text}))"
        writer.code.say(f"(if (f64.gt (f64.abs {rough}) (f64.const {2**61})) (then unreachable))")
    return left * right
