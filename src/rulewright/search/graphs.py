"""The states that play can reach and the moves between them, found by breadth: by Python, or by native code."""

import struct
from array import array
from collections.abc import Collection, Iterator, Sequence

from rulewright.compiler import listing, memory
from rulewright.compiler.emit import burn, entry_point
from rulewright.compiler.layout import Overflow, mask_of, mask_width, words
from rulewright.compiler.listing import Listing
from rulewright.compiler.machine import Machine
from rulewright.compiler.rules import NativeRules
from rulewright.compiler.units import Unit, answering
from rulewright.compiler.vectors import Stored, Vectors
from rulewright.compiler.wasm import Module, Place, Word, at, word
from rulewright.ir.spec import Theorem
from rulewright.search.policies import STRIDE
from rulewright.semantics.moves import Move, Range
from rulewright.semantics.rules import Rules, State


class Graph:
    """States are numbered as they are found, and visited in that order. It has room for `limit` of them."""

    def __init__(self, rules: Rules, limit: int) -> None:
        self.rules, self.limit = rules, limit
        self._numbers = {rules.opening(): 0}
        self._states = [rules.opening()]
        #: Where the moves of the visited states lead, one state after the other, and where those of each end.
        self.successors, self.ends = array("I"), array("Q", [0])
        self.is_full = False
        #: Whether a move has gone untried because of the depth.
        self.is_cut = False
        #: Whether a move leads to a state that was found no later than its own. If not, play cannot go in circles.
        self.leads_back = False

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, number: int) -> State:
        return self._states[number]

    @property
    def visited(self) -> int:
        return len(self.ends) - 1

    def after(self, number: int) -> Sequence[int]:
        return self.successors[self.ends[number] : self.ends[number + 1]] if number < self.visited else ()

    def moves(self, number: int) -> Iterator[Move]:
        for move in self.rules.legal_moves(self[number]):
            if any(isinstance(arg, Range) for arg in move.args):
                # No more than the limit can be tried, however wide a range is.
                yield from move.spelt_out(lambda arg: arg.numbers[: self.limit + 1])
            else:
                yield move

    def visit(self, stop: int, claims: Collection[Theorem], *, goes_on: bool) -> Sequence[int]:
        """Visits some of the states before `stop`, and names at least those at which one of the claims fails."""
        number, following = self.visited, array("I")
        for move in self.moves(number):
            if not goes_on:
                self.is_cut = True
                break
            after = self.rules.apply(self[number], move)
            is_new = after not in self._numbers
            if len(following) >= self.limit or (is_new and len(self) >= self.limit):
                self.is_full = True
                return [number]
            if is_new:
                self._states.append(after)
            following.append(self._numbers.setdefault(after, len(self) - 1))
        self.successors += following
        self.leads_back |= any(each <= number for each in following)
        self.ends.append(len(self.successors))
        return [number]


#: The words of the orders. After them come the sets of the invariants and transitions that are still watched.
_NEXT, _FOUND, _MOVES, _SUSPECTS, _IS_FULL, _IS_CUT, _LEADS_BACK = range(7)
_STOP, _GOES_ON, _BEFORE, _DEAD_ENDS, _ODDS, _WATCHED = range(7, 13)
_ORDERS, _RESULT = at(memory.ORDERS), at(memory.RESULT)
#: The states of one call, and where it reports their ends, the suspects among them, and the successors.
_BATCH = 2**14
_ENDS, _NAMED, _SUCCESSORS = (memory.REPORT + 8 * _BATCH * part for part in range(3))
#: The table of states takes no more bytes than this.
_ROOM = 3 * 2**30


class NativeGraph(Graph):
    """It raises `Overflow` if a state or a move is beyond native code."""

    def __init__(self, rules: NativeRules, limit: int, theorems: Sequence[Theorem]) -> None:
        super().__init__(rules, min(limit, _ROOM // (rules.build.state_size + 16)))
        self._size, self._found, opening = rules.build.state_size, 1, rules.opening()
        if not isinstance(opening, bytes) or not opening:
            raise Overflow
        self._claims = [
            [each for each in theorems if each.kind == kind] for kind in ("invariant", "transition")
        ]
        # A machine of its own, so that the table is freed with it.
        self._machine, explorer = Machine(), _Explorer(rules, self.limit, *self._claims)
        self._program = self._machine.load(explorer.module, explorer.imports)
        self._table = self._program.view("table")[explorer.states.offset :]
        self._machine.set_up(rules.settings)
        self._machine.write(memory.NOW, opening)

    def __len__(self) -> int:
        return self._found

    def __getitem__(self, number: int) -> State:
        if not 0 <= number < self._found:
            raise IndexError(number)
        return (
            self._table[number * self._size : (number + 1) * self._size].tobytes()
            if number
            else self._states[0]
        )

    def visit(self, stop: int, claims: Collection[Theorem], *, goes_on: bool) -> Sequence[int]:
        machine, kinds, first = self._machine, {each.kind for each in claims}, self.visited
        orders = words(
            first, self._found, 0, 0, 0, 0, 0, min(stop, first + _BATCH), goes_on, len(self.successors)
        )
        orders += words("no-dead-end" in kinds, "odds" in kinds)
        for group in self._claims:
            watched = mask_of(at for at, each in enumerate(group) if each in claims)
            orders += watched.to_bytes(8 * mask_width(len(group)), "little")
        machine.write(memory.ORDERS, orders)
        self._program.run()
        visited, self._found, moves, suspects, is_full, is_cut, leads_back = struct.unpack_from(
            "<7q", machine.memory, memory.ORDERS
        )
        self.is_full, self.is_cut = bool(is_full), self.is_cut or bool(is_cut)
        self.leads_back |= bool(leads_back)
        self.successors.frombytes(machine.memory[_SUCCESSORS : _SUCCESSORS + 4 * moves])
        self.ends.frombytes(machine.memory[_ENDS : _ENDS + 8 * (visited - first)])
        return [*struct.unpack_from(f"<{suspects}q", machine.memory, _NAMED), *([visited] if is_full else [])]


class _Explorer:
    """Writes the code of `NativeGraph.visit`. Its own memory has a hash table of numbers, and then the states."""

    def __init__(
        self, rules: NativeRules, limit: int, invariants: list[Theorem], transitions: list[Theorem]
    ) -> None:
        self.module, self.imports, self._rules, self._limit = Module(), list[Unit](), rules, limit
        self._code = code = entry_point(self.module)
        self._vectors, self._width = Vectors(code), rules.build.lowering.state_width
        self._bits = (limit * 3 // 2).bit_length()
        self.states = at(4 << self._bits, memory=1)
        pages = (self.states.offset + limit * rules.build.state_size) // 2**16 + 1
        self.module.declarations.append(f'(memory (export "table") {pages} {pages})')
        self._listing = Listing(rules.build.lowering, rules.build.listing.actions, spelt_out=True)
        self._transitions, self._watched_transitions = (
            transitions,
            _ORDERS[_WATCHED + mask_width(len(invariants))],
        )
        self._is_suspect, self._moves = code.local(), code.local(0)

        first = code.local(_ORDERS[_NEXT].load())
        with code.when(first.is_zero):
            code.store(_ORDERS[_FOUND], 0)
            self._number_of(at(memory.NOW))
        with code.counting(_ORDERS[_STOP].load(), first) as number:
            is_crowded = word(memory.REPORT_SIZE // 16).is_less(self._moves)
            code.return_if(is_crowded | at(memory.FUEL).load().is_less(memory.FULL_TANK // 2))
            state = code.pin(self.states[number * self._width])
            code.copy(at(memory.NOW), state, self._width)
            code.set(self._is_suspect, 0)
            self._check(invariants, _ORDERS[_WATCHED], is_of_a_move=False)
            self._run(answering(rules.build.lowering.call(rules.spec.outcome)))
            with code.when(_RESULT.load().is_zero):
                self._try_moves(number, state)
            with code.when(self._is_suspect):
                code.store(at(_NAMED)[_ORDERS[_SUSPECTS].load()], number)
                code.store(_ORDERS[_SUSPECTS], _ORDERS[_SUSPECTS].load() + 1)
            code.store(at(_ENDS)[number - first], _ORDERS[_BEFORE].load() + self._moves)
            code.store(_ORDERS[_MOVES], self._moves)
            code.store(_ORDERS[_NEXT], number + 1)
            burn(code, 100)

    def _run(self, unit: Unit) -> None:
        self.imports.append(unit)
        self._code.call(self.module.imported())

    def _suspect_if(self, test: Word) -> None:
        self._code.set(self._is_suspect, self._is_suspect | test)

    def _check(self, claims: list[Theorem], watched: Place, *, is_of_a_move: bool) -> None:
        if claims:
            self._run(
                answering(
                    failing := self._rules.build.failing(claims, Theorem.speaks_of if is_of_a_move else None)
                )
            )
            both = self._vectors.mapped(
                Word.__and__, Stored(_RESULT, failing.width), Stored(watched, failing.width)
            )
            self._suspect_if(self._vectors.any_bit(both))

    def _try_moves(self, number: Word, state: Place) -> None:
        code, table = self._code, self._listing
        self._run(answering(table.count))
        rows, before = code.local(_RESULT.load()), code.local(self._moves)
        self._suspect_if(rows.is_zero & _ORDERS[_DEAD_ENDS].load())
        with code.counting(
            rows * (8 * table.row_width) + memory.ROWS, memory.ROWS, 8 * table.row_width
        ) as address:
            row = Place(address)
            self._suspect_if(row[listing.WEIGHT].load().is_zero & _ORDERS[_ODDS].load())
            code.store(_ORDERS[_IS_CUT], _ORDERS[_GOES_ON].load().is_zero)
            with self._vectors.members([row[listing.MASK].load() * _ORDERS[_GOES_ON].load()]) as offset:
                self._stop_if((self._moves - before).equals(self._limit))
                code.overflow_if(self._moves.equals((memory.ROWS - _SUCCESSORS) // 4))
                following = self._number_of(self._after(state, row, offset))
                code.store(Place(self._moves << 2, _SUCCESSORS), following, "store32")
                code.set(self._moves, self._moves + 1)
                with code.when(number.is_less(following).is_zero):
                    code.store(_ORDERS[_LEADS_BACK], 1)

    def _after(self, state: Place, row: Place, offset: Word) -> Place:
        """Makes a move, and gives the place of the state that it leads to."""
        code, table, now, args = self._code, self._listing, at(memory.NOW), at(memory.ARGS)
        code.copy(now, state, self._width)
        code.copy(args, row[listing.VALUES], table.row_width - listing.VALUES)
        for number in code.cases(row[listing.ACTION].load(), len(table.actions)):
            if (masked := table.formats[number].masked) is not None:
                code.store(args[masked], args[masked].load() + offset)
            self._run(self._rules.build.steps.of(table.actions[number].effect))
        if not self._transitions:
            return now
        code.copy(at(memory.AFTER), now, self._width)
        code.copy(now, state, self._width)
        code.store(args, row[listing.ACTION].load())
        self._check(self._transitions, self._watched_transitions, is_of_a_move=True)
        return at(memory.AFTER)

    def _number_of(self, state: Place) -> Word:
        """A new state gets the next."""
        code, vectors, width = self._code, self._vectors, self._width
        slot, number = code.local(0), code.local()
        for _, each in vectors.in_step(Stored(state, width)):
            code.set(slot, (slot.apply("rotl", 26) ^ each) * STRIDE)
        code.set(slot, (slot ^ slot >> 32) * STRIDE >> 64 - self._bits)
        with code.repeat() as end:
            entry = Place(slot << 2, memory=1)
            code.set(number, entry.load("load32_u") - 1)
            with code.when(number.is_less(0)):
                code.set(number, _ORDERS[_FOUND].load())
                self._stop_if(number.equals(self._limit))
                code.copy(self.states[number * width], state, width)
                code.store(entry, number + 1, "store32")
                code.store(_ORDERS[_FOUND], number + 1)
                code.leave(end)
            known = Stored(code.pin(self.states[number * width]), width)
            code.leave(end, vectors.reduced(Word.__or__, Word.__xor__, known, Stored(state, width)).is_zero)
            code.set(slot, slot + 1 & (1 << self._bits) - 1)
        return number

    def _stop_if(self, is_full: Word) -> None:
        with self._code.when(is_full):
            self._code.store(_ORDERS[_IS_FULL], 1)
            self._code.say("return")
