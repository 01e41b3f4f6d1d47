"""Writing WebAssembly as text. Every value is a 64-bit word, and so is a truth value or an address.

The text holds instructions and numbers alone. No name or text of a spec ever gets into it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from rulewright.compiler.layout import Overflow
from rulewright.compiler.memory import FUEL

Operand: TypeAlias = "Word | int"

#: Beyond this many statements in a module, compiling would take longer than most work does in the interpreter.
_MOST_STATEMENTS = 45_000
#: Fewer statements than this are not worth counting. The loop or the search around them pays.
_FREE = 100


class Word:
    """An expression. It is worked out wherever it is used, so `Code.let` names one that is needed twice or later."""

    __slots__ = ("_test", "known", "text")

    def __init__(self, text: str, known: int | None = None, test: str = "") -> None:
        self.text, self.known, self._test = text, known, test

    @property
    def test(self) -> str:
        """As the 32-bit condition that a branch takes: whether it is not 0."""
        return self._test or f"(i64.ne {self.text} (i64.const 0))"

    @property
    def is_atom(self) -> bool:
        return self.known is not None or self.text.startswith("(local.get")

    def apply(self, name: str, *others: Operand) -> "Word":
        return Word(f"(i64.{name} {self.text} {' '.join(word(each).text for each in others)})")

    def _folded(self, name: str, other: Operand, fold: Callable[[int, int], int], neutral: int) -> "Word":
        other = word(other)
        if self.known is not None and other.known is not None:
            return word(fold(self.known, other.known))
        if self.known == neutral and name in ("add", "mul", "and", "or", "xor"):
            return other
        if name in ("and", "mul") and 0 in (self.known, other.known):
            return word(0)
        if name in ("and", "or") and self._test and other._test:
            return _truth(f"(i32.{name} {self._test} {other._test})")
        return self if other.known == neutral else self.apply(name, other)

    def __add__(self, other: Operand) -> "Word":
        return self._folded("add", other, int.__add__, 0)

    def __sub__(self, other: Operand) -> "Word":
        return self._folded("sub", other, int.__sub__, 0)

    def __mul__(self, other: Operand) -> "Word":
        return self._folded("mul", other, int.__mul__, 1)

    def __and__(self, other: Operand) -> "Word":
        return self._folded("and", other, int.__and__, -1)

    def __or__(self, other: Operand) -> "Word":
        return self._folded("or", other, int.__or__, 0)

    def __xor__(self, other: Operand) -> "Word":
        return self._folded("xor", other, int.__xor__, 0)

    def __invert__(self) -> "Word":
        return self ^ -1

    def __lshift__(self, other: Operand) -> "Word":
        """Only the lowest six bits of the distance count, here and to the right."""
        return self._folded("shl", other, lambda bits, by: bits << by % 64, 0)

    def __rshift__(self, other: Operand) -> "Word":
        """Fills with zeros."""
        return self._folded("shr_u", other, lambda bits, by: bits % 2**64 >> by % 64, 0)

    def equals(self, other: Operand) -> "Word":
        return _truth(f"(i64.eq {self.text} {word(other).text})")

    def is_less(self, other: Operand) -> "Word":
        return _truth(f"(i64.lt_s {self.text} {word(other).text})")

    @property
    def is_zero(self) -> "Word":
        return _truth(f"(i32.eqz {self._test})" if self._test else f"(i64.eqz {self.text})")

    @property
    def is_set(self) -> "Word":
        return _truth(self.test)

    @property
    def bit_count(self) -> "Word":
        return self.apply("popcnt")

    @property
    def root(self) -> "Word":
        """The square root, rounded down. IEEE 754 makes it the same on every machine."""
        return Word(f"(i64.trunc_sat_f64_s (f64.sqrt (f64.convert_i64_s {self.text})))")

    @property
    def lowest_bit(self) -> "Word":
        """Its position, or 64 if there is none."""
        return self.apply("ctz")


def word(value: Operand) -> Word:
    if isinstance(value, Word):
        return value
    signed = (value + 2**63) % 2**64 - 2**63
    return Word(f"(i64.const {signed})", signed)


def _truth(test: str) -> Word:
    return Word(f"(i64.extend_i32_u {test})", test=test)


def select(test: Word, yes: Operand, no: Operand) -> Word:
    """Works both out, and so needs no branch."""
    yes, no = word(yes), word(no)
    return yes if yes.text == no.text else Word(f"(select {yes.text} {no.text} {test.test})")


@dataclass(slots=True)
class Place:
    """A word in memory."""

    base: Word
    #: In bytes.
    offset: int = 0
    memory: int = 0

    def __getitem__(self, index: Operand) -> "Place":
        """The place this many words further on."""
        index = word(index)
        if index.known is not None:
            return Place(self.base, self.offset + 8 * index.known, self.memory)
        return Place(self.base + (index << 3), self.offset, self.memory)

    @property
    def address(self) -> Word:
        return self.base + self.offset

    @property
    def operand(self) -> str:
        if self.base.known is not None:
            return f"{self.memory} (i32.const {self.base.known + self.offset})"
        return f"{self.memory} offset={self.offset} (i32.wrap_i64 {self.base.text})"

    def load(self, instruction: str = "load") -> Word:
        return Word(f"(i64.{instruction} {self.operand})")


def at(address: int, memory: int = 0) -> Place:
    return Place(word(0), address, memory)


_OWN = Word("(i64.extend_i32_u (global.get $base))")


class Module:
    """It gets a stretch of the memory for its own, and the functions of other modules that it calls."""

    def __init__(self) -> None:
        self.functions: list[Code] = []
        self.imports = 0
        #: The bytes of its own stretch.
        self.size = 0
        self.statements = 0
        self.declarations: list[str] = []
        self._tables: dict[bytes, Place] = {}

    def room(self, width: int) -> Place:
        """For so many words. They are 0 at first, and are kept from one call to the next."""
        self.size += 8 * width
        return Place(_OWN, self.size - 8 * width)

    def table(self, data: bytes) -> Place:
        if data not in self._tables:
            place = self._tables[data] = self.room(len(data) // 8)
            if data := data.rstrip(b"\0"):
                escaped, start = (
                    "\\" + data.hex("\\"),
                    f"(i32.add (global.get $base) (i32.const {place.offset}))",
                )
                self.declarations.append(f'(data (memory 0) (offset {start}) "{escaped}")')
            return place
        return self._tables[data]

    def imported(self) -> str:
        self.imports += 1
        return f"$import{self.imports - 1}"

    def function(self, parameters: int = 0, export: str = "") -> "Code":
        self.functions.append(Code(self, f"$f{len(self.functions)}", parameters, export))
        return self.functions[-1]

    def text(self, pages: int) -> str:
        return "\n".join(
            [
                f'(module (import "" "" (memory {pages} {pages})) (import "" "" (global $base i32))',
                *(f'(import "" "" (func $import{number}))' for number in range(self.imports)),
                *self.declarations,
                *(each.text() for each in self.functions),
                ")",
            ]
        )


class Code:
    """The body of a function, which returns nothing."""

    def __init__(self, module: Module, name: str, parameters: int, export: str) -> None:
        self.module, self.name, self._export = module, name, export
        self.parameters = [Word(f"(local.get {number})") for number in range(parameters)]
        self._locals, self._labels = parameters, count()
        self._lines: list[str] = []

    def text(self) -> str:
        export = f'(export "{self._export}")' if self._export else ""
        types = f"(param {'i64 ' * len(self.parameters)}) (local {'i64 ' * (self._locals - len(self.parameters))})"
        return "\n".join([f"(func {self.name} {export} {types}", *self._lines, ")"])

    def say(self, statement: str) -> None:
        self.module.statements += 1
        if self.module.statements > _MOST_STATEMENTS:
            raise Overflow
        self._lines.append(statement)

    def local(self, first: "Operand | None" = None) -> Word:
        """One that `set` can change."""
        self._locals += 1
        local = Word(f"(local.get {self._locals - 1})")
        if first is not None:
            self.set(local, first)
        return local

    def let(self, value: Operand) -> Word:
        value = word(value)
        return value if value.is_atom else self.local(value)

    def pin(self, place: Place) -> Place:
        """The same place, with its address worked out now."""
        return place if place.base is _OWN else Place(self.let(place.base), place.offset, place.memory)

    def set(self, local: Word, value: Operand) -> None:
        assert local.is_atom
        if (text := word(value).text) != local.text:
            self.say(f"(local.set {local.text.removeprefix('(local.get ')[:-1]} {text})")

    def store(self, place: Place, value: Operand, instruction: str = "store") -> None:
        self.say(f"(i64.{instruction} {place.operand} {word(value).text})")

    def copy(self, target: Place, source: Place, width: int) -> None:
        """The two must not overlap. This is quicker than `memory.copy`, which leaves the module."""
        target, source = self.pin(target), self.pin(source)

        def pairs(first: Operand, count: int) -> None:
            to, of = target[first], source[first]
            for index in range(0, 2 * count, 2):
                self.say(f"(v128.store {to[index].operand} (v128.load {of[index].operand}))")

        done = 0 if width <= 32 else width // 16 * 16
        if done:
            with self.metered(done // 16), self.counting(done, step=16) as first:
                pairs(first, 8)
        pairs(done, (width - done) // 2)
        if width % 2:
            self.store(target[width - 1], source[width - 1].load())

    def call(self, function: str, args: Sequence[Word] = ()) -> None:
        self.say(f"(call {function} {' '.join(each.text for each in args)})")

    def overflow_if(self, test: Operand) -> None:
        if word(test).known != 0:
            self.say(f"(if {word(test).test} (then unreachable))")

    def burn(self, fuel: Operand) -> None:
        self.store(at(FUEL), left := self.let(at(FUEL).load() - fuel))
        self.overflow_if(left.is_less(0))

    @contextmanager
    def metered(self, rounds: Operand = 1) -> Iterator[None]:
        """What is written within runs so many times at most, and each of its statements is paid for beforehand."""
        start = len(self._lines)
        yield
        end = len(self._lines)
        if not isinstance(rounds, int) or rounds * (end - start) > _FREE:
            self.burn(word(rounds) * (end - start))
            self._lines[start:] = self._lines[end:] + self._lines[start:end]

    def return_if(self, test: Word) -> None:
        self.say(f"(if {test.test} (then return))")

    def leave(self, label: str, test: Operand = 1) -> None:
        """Goes to the end of a block, or to the start of a loop."""
        self.say(f"(br {label})" if word(test).known == 1 else f"(br_if {label} {word(test).test})")

    @contextmanager
    def when(self, test: Word) -> Iterator[None]:
        self.say(f"{test.test} if")
        yield
        self.say("end")

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """Straight after `when`."""
        assert self._lines[-1] == "end"
        self._lines[-1] = "else"
        yield
        self.say("end")

    @contextmanager
    def block(self, kind: str = "block") -> Iterator[str]:
        label = f"$l{next(self._labels)}"
        self.say(f"{kind} {label}")
        yield label
        self.say("end")

    @contextmanager
    def repeat(self) -> Iterator[str]:
        """Until it is left by the label."""
        with self.block() as end, self.block("loop") as start:
            yield end
            self.leave(start)

    @contextmanager
    def counting(self, stop: Operand, start: Operand = 0, step: int = 1) -> Iterator[Word]:
        stop, number = self.let(stop), self.local(start)
        with self.block() as end:
            self.leave(end, number.is_less(stop).is_zero)
            with self.block("loop") as again:
                yield number
                self.set(number, number + step)
                self.leave(again, number.is_less(stop))

    def cases(self, number: Word, count: int) -> Iterator[int]:
        """Yields each number below the count. What is written meanwhile runs if the word is that number."""
        end, *labels = (f"$l{next(self._labels)}" for _ in range(count + 1))
        self.say(" ".join(f"block {label}" for label in [end, *reversed(labels)]))
        self.say(f"(br_table {' '.join(labels)} {end} (i32.wrap_i64 {number.text}))")
        for case in range(count):
            self.say("end")
            yield case
            self.leave(end)
        self.say("end")
