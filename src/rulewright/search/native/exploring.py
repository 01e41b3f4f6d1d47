"""The graph of a game's states, found inside native code."""

import struct
from collections.abc import Collection, Sequence
from contextlib import suppress
from operator import and_, or_, xor

from rulewright.compiler import listing, memory
from rulewright.compiler.builds import Build
from rulewright.compiler.emit import Driver
from rulewright.compiler.layout import Overflow, mask_of, mask_width, words
from rulewright.compiler.listing import Listing
from rulewright.compiler.machine import Machine
from rulewright.compiler.rules import NativeRules
from rulewright.compiler.vectors import Stored
from rulewright.compiler.wasm import Place, Word, at, word
from rulewright.ir.spec import Theorem
from rulewright.search.graphs import Graph
from rulewright.search.policies import STRIDE
from rulewright.semantics.rules import State

_ORDERS = at(memory.ORDERS)
#: The words of the orders that the program keeps up to date, and those that it only reads.
_NEXT, _FOUND, _MOVES, _SUSPECTS, _IS_FULL, _IS_CUT, _LEADS_BACK = (_ORDERS[each] for each in range(7))
_STOP, _GOES_ON, _MOVES_BEFORE, _DEAD_ENDS, _ODDS = (_ORDERS[each] for each in range(7, 12))
#: The set of the invariants that are still watched, and after it that of the transitions.
_WATCHED = _ORDERS[12]
#: The states of one call, and where it reports their ends, the suspects among them, and the successors.
_BATCH = 2**14
_ENDS, _NAMED, _SUCCESSORS = (memory.REPORT + 8 * _BATCH * part for part in range(3))
#: The table of states takes no more bytes than this.
_ROOM = 3 * 2**30


class NativeGraph(Graph):
    """It raises `Overflow` if a state or a move is beyond native code. Its limit is lower if memory is short."""

    def __init__(self, rules: NativeRules, limit: int, theorems: Sequence[Theorem]) -> None:
        self._size, opening = rules.build.state_size, rules.opening()
        if (
            not isinstance(opening, bytes)
            or not opening
            or any(it.is_wide for it in rules.spec.actions.values())
        ):
            raise Overflow
        self.rules, self.limit = rules, min(limit, _ROOM // (self._size + 16))
        self._claims = [[it for it in theorems if it.kind == kind] for kind in ("invariant", "transition")]
        # A machine of its own, so that the table is freed with it.
        self._machine = Machine()
        while self.limit:
            explorer = _Explorer(rules.build, self.limit, *self._claims)
            with suppress(MemoryError):
                self._program = self._machine.load(explorer)
                break
            self.limit //= 2
        else:
            raise Overflow
        whole = self._program.view("table")
        self._slots, self._table = whole[: explorer.states.offset], whole[explorer.states.offset :]
        self._machine.set_up(rules.settings)
        self._found = 0
        self.begin(opening)

    def begin(self, root: State) -> None:
        if not isinstance(root, bytes):
            raise Overflow
        super().begin(root)
        if self._found:
            self._slots[:] = bytes(len(self._slots))
        self._found = 1
        self._machine.write(memory.NOW, root)

    def __len__(self) -> int:
        return self._found

    def __getitem__(self, number: int) -> State:
        if not 0 <= number < self._found:
            raise IndexError(number)
        if not number:  # It is not in the table before the first visit.
            return super().__getitem__(0)
        return self._table[number * self._size : (number + 1) * self._size].tobytes()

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


class _Explorer(Driver):
    """Writes the code of `NativeGraph.visit`. Its own memory has a hash table of numbers, and then the states."""

    def __init__(
        self, build: Build, limit: int, invariants: list[Theorem], transitions: list[Theorem]
    ) -> None:
        super().__init__()
        self._build, self._limit, self._width, code = build, limit, build.lowering.state_width, self.code
        self._bits = (limit * 3 // 2).bit_length()
        self.states = at(4 << self._bits, memory=1)
        pages = (self.states.offset + limit * build.state_size) // 2**16 + 1
        self.module.declarations.append(f'(memory (export "table") {pages} {pages})')
        self._listing = Listing(build.lowering, build.listing.actions, spelt_out=True)
        self._transitions, self._watched_transitions = transitions, _WATCHED[mask_width(len(invariants))]
        self._is_suspect, self._moves = code.local(), code.local(0)

        first = code.local(_NEXT.load())
        with code.when(first.is_zero):
            code.store(_FOUND, 0)
            self._number_of(at(memory.NOW))
        with code.counting(_STOP.load(), first) as number:
            is_crowded = word(memory.REPORT_SIZE // 16).is_less(self._moves)
            code.return_if(is_crowded | self.is_low_on_fuel)
            state = code.pin(self.states[number * self._width])
            code.copy(at(memory.NOW), state, self._width)
            code.set(self._is_suspect, 0)
            self._check(invariants, _WATCHED, is_of_a_move=False)
            with code.when(self.ask(build.outcome).place.load().is_zero):
                with code.when(_GOES_ON.load() | _ODDS.load()):
                    self._try_moves(number, state)
                with code.otherwise():
                    can_move = code.let(self.ask(self._listing.has_a_row).place.load())
                    self._suspect_if(can_move.is_zero & _DEAD_ENDS.load())
                    code.store(_IS_CUT, _IS_CUT.load() | can_move)
            with code.when(self._is_suspect):
                code.store(at(_NAMED)[_SUSPECTS.load()], number)
                code.store(_SUSPECTS, _SUSPECTS.load() + 1)
            code.store(at(_ENDS)[number - first], _MOVES_BEFORE.load() + self._moves)
            code.store(_MOVES, self._moves)
            code.store(_NEXT, number + 1)
            code.burn(100)

    def _suspect_if(self, test: Word) -> None:
        self.code.set(self._is_suspect, self._is_suspect | test)

    def _check(self, claims: list[Theorem], watched: Place, *, is_of_a_move: bool) -> None:
        if claims:
            failing = self.ask(self._build.failing(claims, Theorem.speaks_of if is_of_a_move else None))
            self._suspect_if(self.vectors.reduced(or_, and_, failing, Stored(watched, failing.width)))

    def _try_moves(self, number: Word, state: Place) -> None:
        code, table = self.code, self._listing
        rows, before = code.local(self.ask(table.count).place.load()), code.local(self._moves)
        self._suspect_if(rows.is_zero & _DEAD_ENDS.load())
        with code.counting(
            rows * (8 * table.row_width) + memory.ROWS, memory.ROWS, 8 * table.row_width
        ) as address:
            row = Place(address)
            self._suspect_if(row[listing.WEIGHT].load().is_zero & _ODDS.load())
            code.store(_IS_CUT, _GOES_ON.load().is_zero)
            with self.vectors.members([row[listing.MASK].load() * _GOES_ON.load()]) as offset:
                self._stop_if((self._moves - before).equals(self._limit))
                code.overflow_if(self._moves.equals((memory.ROWS - _SUCCESSORS) // 4))
                following = self._number_of(self._after(state, row, offset))
                code.store(Place(self._moves << 2, _SUCCESSORS), following, "store32")
                code.set(self._moves, self._moves + 1)
                with code.when(number.is_less(following).is_zero):
                    code.store(_LEADS_BACK, 1)

    def _after(self, state: Place, row: Place, offset: Word) -> Place:
        """Makes a move, and gives the place of the state that it leads to."""
        code, table, now, args = self.code, self._listing, at(memory.NOW), at(memory.ARGS)
        code.copy(now, state, self._width)
        code.copy(args, row[listing.VALUES], table.row_width - listing.VALUES)
        for number in code.cases(row[listing.ACTION].load(), len(table.actions)):
            if (masked := table.formats[number].masked) is not None:
                code.store(args[masked], args[masked].load() + offset)
            self.run(self._build.steps.of(table.actions[number].effect))
        if not self._transitions:
            return now
        code.copy(at(memory.AFTER), now, self._width)
        code.copy(now, state, self._width)
        code.store(args, row[listing.ACTION].load())
        self._check(self._transitions, self._watched_transitions, is_of_a_move=True)
        return at(memory.AFTER)

    def _number_of(self, state: Place) -> Word:
        """A new state gets the next."""
        code, vectors, width = self.code, self.vectors, self._width
        slot, number = code.local(0), code.local()
        for _, each in vectors.in_step(Stored(state, width)):
            code.set(slot, (slot.apply("rotl", 26) ^ each) * STRIDE)
        hashed, spare = code.let((slot ^ slot >> 32) * STRIDE), 2**32 - 2 ** self._limit.bit_length()
        code.set(slot, hashed >> 64 - self._bits)
        # The bits that a number leaves free hold more of the hash, which spares most looks at other states.
        tag = code.let(hashed & spare)
        with code.repeat() as end:
            place = Place(slot << 2, memory=1)
            entry = code.let(place.load("load32_u"))
            with code.when(entry.is_zero):
                code.set(number, _FOUND.load())
                self._stop_if(number.equals(self._limit))
                code.copy(self.states[number * width], state, width)
                code.store(place, number + 1 | tag, "store32")
                code.store(_FOUND, number + 1)
                code.leave(end)
            with code.when((entry & spare).equals(tag)):
                code.set(number, entry - tag - 1)
                known = Stored(code.pin(self.states[number * width]), width)
                code.leave(end, vectors.reduced(or_, xor, known, Stored(state, width)).is_zero)
            code.set(slot, slot + 1 & (1 << self._bits) - 1)
        return number

    def _stop_if(self, is_full: Word) -> None:
        with self.code.when(is_full):
            self.code.store(_IS_FULL, 1)
            self.code.say("return")
