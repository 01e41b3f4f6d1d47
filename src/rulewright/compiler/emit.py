"""A unit as a module.

A cheap term is worked out where it is first needed, and before a loop if the loop does not change it. A costly one
that is shared, or that a loop does not change, becomes a function which remembers its last answer. So it is worked out
at most once, and only if it is needed.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from itertools import chain, groupby
from math import isinf
from typing import NamedTuple, assert_never

from rulewright.compiler import memory
from rulewright.compiler.boards import BoardCode
from rulewright.compiler.layout import LEAST, MOST_COPIES, NONE
from rulewright.compiler.loops import Loop
from rulewright.compiler.masks import narrowed
from rulewright.compiler.terms import Op, Term
from rulewright.compiler.units import Unit
from rulewright.compiler.vectors import NARROW, Stored, Vector, Vectors, part, width_of, words_of
from rulewright.compiler.wasm import Code, Module, Place, Word, at, select, word

#: Python's stack is limited, so deeper parts become functions of their own.
_MOST_DEPTH = 30
#: A branch that the processor cannot foresee costs more than working out a term of this size in vain.
_TRIFLE = 12
#: A longer constant is not written into instructions.
_LONGEST_CONSTANT = 64


def entry_point(module: Module) -> Code:
    """The function that other modules call as `run`. Python calls `start`, which fills the tank first."""
    run, start = module.function(export="run"), module.function(export="start")
    start.store(at(memory.FUEL), memory.FULL_TANK)
    start.call(run.name)
    return run


def burn(code: Code, fuel: Word | int) -> None:
    code.store(at(memory.FUEL), left := code.let(at(memory.FUEL).load() - fuel))
    code.overflow_if(left.is_less(0))


def module_of(unit: Unit) -> Module:
    """It imports the further units, in their order."""
    done: dict[Term, Term] = {}
    changes = [
        *((each.condition, each.target, each.value) for each in unit.writes),
        *((each.condition, None, each.args) for each in unit.further),
    ]
    changes = [
        (narrowed(test, done), to and narrowed(to, done), narrowed(it, done)) for test, to, it in changes
    ]
    shared = _Shared([term for change in changes for term in change if term])
    code = entry_point(shared.module)
    code.store(shared.calls, shared.calls.load() + 1)
    writer = _Writer(shared, code, {})
    groups = [writer.prepare(test, list(group)) for test, group in groupby(changes, key=lambda each: each[0])]
    for test, prepared in groups:
        with writer.only_if(test):
            for target, value in prepared:
                writer.vectors.assign(target or Stored(at(memory.ARGS), width_of(value)), value)
                if target is None:
                    code.call(shared.module.imported())
    shared.finish()
    return shared.module


class _Function(NamedTuple):
    code: Code
    result: Stored


class _Shared:
    """What the functions of one module have in common."""

    def __init__(self, roots: list[Term]) -> None:
        self.module = Module()
        #: How often the unit has run. An answer is remembered for one run.
        self.calls = self.module.room(1)
        self.uses = Counter[Term]()
        while roots:
            term = roots.pop()
            self.uses[term] += 1
            if self.uses[term] == 1:
                roots += term.args
        self._functions: dict[Term, _Function] = {}
        self._pending: list[Term] = []

    def function(self, term: Term) -> _Function:
        """It takes the term's variables, in the order of their names."""
        if term not in self._functions:
            result = Stored(self.module.room(term.width), term.width)
            self._functions[term] = _Function(self.module.function(len(term.free)), result)
            self._pending.append(term)
        return self._functions[term]

    def finish(self) -> None:
        while self._pending:
            code, result = self._functions[term := self._pending.pop()]
            question = [self.calls.load(), *code.parameters]
            last = Stored(self.module.room(len(question)), len(question))
            code.return_if(reduce(operator.and_, map(Word.equals, question, words_of(last))))
            writer = _Writer(self, code, dict(zip(sorted(term.free), code.parameters, strict=True)))
            writer.vectors.assign(result, writer.operation(term))
            writer.vectors.assign(last, question)


class _Writer:
    """Writes one function."""

    def __init__(self, shared: _Shared, code: Code, variables: dict[str, Word]) -> None:
        self._shared, self._code, self.vectors = shared, code, Vectors(code)
        self._variables = variables
        #: The terms that have surely been worked out by this point.
        self._known: dict[Term, Vector] = {}
        #: The variable of the innermost loop.
        self._item: Term | None = None
        self._depth = 0

    def prepare(
        self, condition: Term, changes: Sequence[tuple[Term, Term | None, Term]]
    ) -> tuple[Word, list[tuple[Stored | None, Vector]]]:
        """Works out the places and the values, where no write can change them."""
        test, prepared = self._code.let(self.word(condition)), list[tuple[Stored | None, Vector]]()
        with self.only_if(test):
            for _, target, value in changes:
                copy = self.value(value) if value.is_constant else self.vectors.copy(self.value(value))
                prepared.append((self._place(target) if target else None, copy))
        return test, prepared

    def _place(self, target: Term) -> Stored:
        if target.op == "input":
            return Stored(at(target.value), target.width)
        whole = self._place(target.args[0]).place
        offset = target.value if target.op == "field" else self.word(target.args[1]) * target.width
        return Stored(self._code.pin(whole[offset]), target.width)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        """What is worked out within is not known after."""
        count = len(self._known)
        yield
        while len(self._known) > count:
            self._known.popitem()

    @contextmanager
    def only_if(self, test: Word) -> Iterator[None]:
        if test.known:
            yield
        else:
            with self._code.when(test), self._scope():
                yield

    def word(self, term: Term) -> Word:
        return words_of(self.value(term))[0]

    def value(self, term: Term) -> Vector:
        if not term.args and not term.is_costly:
            return self.operation(term)
        if term in self._known:
            return self._known[term]
        if self._is_a_function(term):
            function = self._shared.function(term)
            self._code.call(function.code.name, [self._variables[name] for name in sorted(term.free)])
            # The next call may have other arguments.
            found = self.vectors.copy(function.result) if term.free else function.result
        else:
            self._depth += 1
            found = self.operation(term)
            self._depth -= 1
            if self._shared.uses[term] == 1 and not term.is_costly:
                return found
        self._known[term] = self.vectors.kept(found)
        return self._known[term]

    def _is_a_function(self, term: Term) -> bool:
        if not term.is_costly or not term.args or term.op == "listed":
            return False
        is_steady = self._item is not None and not term.depends_on(self._item)
        # Two loops can have one variable. What is known of the outer's item must not be taken for the inner's.
        is_shadowing = term.op == "loop" and term.args[0].value in self._variables
        return is_steady or is_shadowing or self._shared.uses[term] > 1 or self._depth > _MOST_DEPTH

    def operation(self, term: Term) -> Vector:
        code, vectors, args, width = self._code, self.vectors, term.args, term.width
        value, number = self.value, self.word
        match term.op:
            case "constant" if width > _LONGEST_CONSTANT:
                return Stored(code.module.table(term.data), width)
            case "constant":
                return [word(term.value >> 64 * index) for index in range(width)]
            case "variable":
                return [self._variables[term.value]]
            case "input":
                return Stored(at(term.value), width)
            case "overflow":
                code.say("unreachable")
                return vectors.variable(width)
            case "if":
                return self._choice(*args)
            case "and" | "or":
                return [self._logic(term.op, args)]
            case "not":
                return [number(args[0]).is_zero]
            case "equal" if args[0].width == 1:
                return [number(args[0]).equals(number(args[1]))]
            case "equal":
                return [vectors.reduced(operator.or_, operator.xor, *map(value, args)).is_zero]
            case "less":
                return [number(args[0]).is_less(number(args[1]))]
            case "add":
                return [reduce(lambda total, each: self._checked(term, total + each), map(number, args))]
            case "subtract":
                return [self._checked(term, number(args[0]) - number(args[1]))]
            case "multiply":
                return [self._product(term)]
            case "divide" | "modulo":
                whole, divisor = code.let(number(args[0])), args[1].number
                # A negative number is mirrored, so that the quotient is rounded down.
                sign = word(0) if args[0].low >= 0 else code.let(whole.apply("shr_s", 63))
                quotient = (whole ^ sign).apply("div_u", divisor) ^ sign
                return [quotient if term.op == "divide" else whole - quotient * divisor]
            case "max":
                return [reduce(self._greater, map(number, args))]
            case "or_else":
                option = code.let(number(args[0]))
                return self._either(option.equals(NONE), args[1], lambda: [option], not args[1].is_costly)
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
                return vectors.entry(value(args[0]), number(args[1]), width)
            case "put":
                changed, size = Stored(code.module.room(width), width), args[2].width
                vectors.assign(changed, value(args[0]))
                vectors.assign(Stored(code.pin(changed.place[number(args[1]) * size]), size), value(args[2]))
                return changed
            case "bit" if width == 1:
                return [word(1) << number(args[0])]
            case "bit" | "union" | "copies" | "merge":
                gathered = vectors.copy([word(0)] * width)
                self._gather_parts("union" if term.op in ("bit", "union") else "merge", term, gathered)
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
                return [vectors.reduced(operator.add, lambda each: each.bit_count, value(args[0]))]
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
                burn(code, term.value.cells * args[-1].width)
                board, operands = BoardCode(vectors, term.value), [words_of(value(arg)) for arg in args]
                if term.op == "distance":
                    return [board.distance(operands[0][0], operands[1][0], operands[2])]
                if term.op == "connected":
                    return [board.connected(*operands)]
                return board.reachable(*operands) if term.op == "reachable" else board.spare(*operands)
            case "listed":
                self._gather("rows", args[0], [end := code.local(memory.ROWS)])
                return [(end - memory.ROWS).apply("div_u", 8 * term.value)]
            case "row" | "rows":
                raise TypeError("rows are only ever gathered")
            case "loop":
                return self._loop(Loop.of(term), term)
        assert_never(term.op)

    # Numbers

    def _checked(self, term: Term, result: Word) -> Word:
        if isinf(term.low) or isinf(term.high):
            result = self._code.let(result)
            self._code.overflow_if((result - LEAST).is_less(0))
        return result

    def _product(self, term: Term) -> Word:
        left, right = (self._code.let(self.word(each)) for each in term.args)
        if isinf(term.low) or isinf(term.high):
            rough = f"(f64.mul (f64.convert_i64_s {left.text}) (f64.convert_i64_s {right.text}))"
            self._code.say(f"(if (f64.gt (f64.abs {rough}) (f64.const {2**61})) (then unreachable))")
        return left * right

    def _greater(self, left: Word, right: Word) -> Word:
        left, right = self._code.let(left), self._code.let(right)
        return self._code.let(select(left.is_less(right), right, left))

    # Branches

    def _is_a_trifle(self, term: Term) -> bool:
        return term in self._known or (term.size <= _TRIFLE and not term.is_costly)

    def _logic(self, op: Op, conditions: Sequence[Term]) -> Word:
        join = operator.and_ if op == "and" else operator.or_
        if len(conditions) <= 3 and all(map(self._is_a_trifle, conditions[1:])):
            found: Word = reduce(join, (self.word(each).is_set for each in conditions))
            return found
        first, result = self.word(conditions[0]), self._code.local(int(op == "or"))
        with self._code.block() as end, self._scope():
            for test in chain([first], map(self.word, conditions[1:-1])):
                self._code.leave(end, test.is_zero if op == "and" else test.is_set)
            self._code.set(result, self.word(conditions[-1]))
        return result

    def _choice(self, test: Term, yes: Term, no: Term) -> Vector:
        return self._either(self.word(test), yes, lambda: self.value(no), self._are_plain(yes, no))

    def _are_plain(self, *sides: Term) -> bool:
        """Whether it is quicker to work out both sides than to branch."""

        def is_plain(side: Term) -> bool:
            if side.is_constant or side.width <= 2:
                return side.width <= _LONGEST_CONSTANT and self._is_a_trifle(side)
            return side.op == "if" and not side.is_costly and self._are_plain(*side.args[1:])

        return all(map(is_plain, sides))

    def _either(self, test: Word, yes: Term, no: Callable[[], Vector], is_plain: bool) -> Vector:
        code = self._code
        if is_plain:
            test = code.let(test)
            return [
                select(test, *pair) for pair in zip(words_of(self.value(yes)), words_of(no()), strict=True)
            ]
        # Of a wide value, only the address is chosen.
        is_wide = yes.width > NARROW
        result = [code.local() for _ in range(1 if is_wide else yes.width)]
        for branch, side in ((code.when(test), partial(self.value, yes)), (code.otherwise(), no)):
            with branch, self._scope():
                self.vectors.assign(
                    result, [self.vectors.stored(side()).place.address] if is_wide else side()
                )
        return Stored(Place(result[0]), yes.width) if is_wide else result

    # Loops

    def _gather(self, kind: str, term: Term, into: Vector) -> None:
        """Adds a term to a variable, by the words that it touches. For rows, that is the address of the next."""
        if term.is_zero:
            return
        is_own = term not in self._known and self._shared.uses[term] == 1 and not self._is_a_function(term)
        if kind == "rows" or is_own or term.op in ("bit", "copies"):
            self._depth += 1
            self._gather_parts(kind, term, into)
            self._depth -= 1
        else:
            self._gather_whole(kind, self.value(term), into)

    def _gather_parts(self, kind: str, term: Term, into: Vector) -> None:
        code, vectors, args = self._code, self.vectors, term.args
        if term.op == kind:
            for each in args:
                self._gather(kind, each, into)
        elif term.op == "if" and (kind == "rows" or not self._are_plain(*args[1:])):
            self._gather_either(kind, *args, into=into)
        elif term.op == "loop" and term.value == kind:
            self._gather_rounds(Loop.of(term), into)
        elif term.op == "row":
            end = words_of(into)[0]
            code.overflow_if(word(memory.MODULES - 8 * args[0].width).is_less(end))
            vectors.assign(Stored(Place(end), args[0].width), self.value(args[0]))
            code.set(end, end + 8 * args[0].width)
        elif (kind, term.op) == ("union", "bit"):
            vectors.insert(into, self.word(args[0]))
        elif (kind, term.op) == ("merge", "copies"):
            count = code.let(self.word(args[1]))
            code.overflow_if(args[1].high > MOST_COPIES and word(MOST_COPIES).is_less(count))
            vectors.add_copies(into, self.word(args[0]), count)
            vectors.check(into)
        else:
            self._gather_whole(kind, self.value(term), into)

    def _gather_whole(self, kind: str, value: Vector, into: Vector) -> None:
        self.vectors.gather(into, operator.or_ if kind == "union" else operator.add, value)
        if kind == "merge":
            self.vectors.check(into)

    def _gather_either(self, kind: str, test: Term, yes: Term, no: Term, *, into: Vector) -> None:
        if test.op == "and" and no.is_zero and test not in self._known:
            # What the parts of the test work out is then known on the way.
            with self._code.block() as end, self._scope():
                for each in test.args:
                    self._code.leave(end, self.word(each).is_zero)
                self._gather(kind, yes, into)
            return
        with self._code.when(self.word(test)), self._scope():
            self._gather(kind, yes, into)
        if not no.is_zero:
            with self._code.otherwise(), self._scope():
                self._gather(kind, no, into)

    def _gather_rounds(self, loop: Loop, into: Vector) -> None:
        with self._rounds(loop):
            if loop.kind == "union" and loop.body.op == "bit" and not loop.where.is_costly:
                self.vectors.insert(into, self.word(loop.body.args[0]), self.word(loop.where))
            else:
                self._gather_either(loop.kind, loop.where, loop.body, loop.default, into=into)

    def _loop(self, loop: Loop, term: Term) -> Vector:
        code, vectors = self._code, self.vectors
        match loop.kind:
            case "first":
                result = vectors.variable(term.width)
                with code.block() as end, self._scope():
                    with self._rounds(loop), self.only_if(self.word(loop.where)):
                        vectors.assign(result, self.value(loop.body))
                        code.leave(end)
                    vectors.assign(result, self.value(loop.default))
            case "until":
                result = vectors.copy([word(0)] * term.width)
                with code.block() as end, self._scope(), self._rounds(loop):
                    self._gather("union", loop.body, result)
                    code.leave(end, self.word(loop.where))
            case "join":
                result = Stored(code.module.room(term.width), term.width)
                with self._rounds(loop) as key:
                    entry = Stored(code.pin(result.place[key * loop.body.width]), loop.body.width)
                    vectors.assign(entry, self.value(loop.body))
            case "add" | "max":
                result = [so_far := code.local(loop.default.number)]
                with self._rounds(loop):
                    if loop.kind == "add" and self._is_a_trifle(loop.body):
                        more = select(self.word(loop.where), self.word(loop.body), 0)
                        code.set(so_far, self._checked(term, so_far + more))
                    else:
                        with self.only_if(self.word(loop.where)):
                            more = self.word(loop.body)
                            is_sum = loop.kind == "add"
                            code.set(
                                so_far,
                                self._checked(term, so_far + more) if is_sum else self._greater(so_far, more),
                            )
            case "union" | "merge" | "rows":
                self._gather_rounds(loop, result := vectors.copy([word(0)] * term.width))
            case _:
                assert_never(loop.kind)
        return result

    @contextmanager
    def _rounds(self, loop: Loop) -> Iterator[Word]:
        code, source, outer = self._code, loop.source, self._item
        for each in self._steady_parts(loop):
            self._known[each] = self.vectors.kept(self.value(each))
        cost = min(loop.where.size + loop.body.size, 100)
        if source.is_constant and not source.value & source.value + 1:
            burn(code, source.value.bit_count() * cost)
            items = code.counting(source.value.bit_count())
        else:
            members = self.vectors.kept(self.value(source))
            burn(code, self.vectors.reduced(operator.add, lambda each: each.bit_count, members) * cost)
            items = self.vectors.members(members)
        hidden, self._item = self._variables, loop.item
        with items as item, self._scope():
            self._variables = hidden | {loop.item.value: item}
            yield item
        self._variables, self._item = hidden, outer

    def _steady_parts(self, loop: Loop) -> Iterator[Term]:
        """The largest cheap parts that are the same in every round."""
        pending, seen, ready = [loop.body, loop.where], set(), self._variables.keys() - {loop.item.value}
        while pending:
            if (term := pending.pop()) in seen or term in self._known or not term.args:
                continue
            seen.add(term)
            if not term.free <= ready or not term.width:
                if not term.is_costly or self._shared.uses[term] == 1:
                    pending += term.args
            elif not term.is_costly:
                yield term
