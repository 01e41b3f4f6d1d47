"""Rollouts and whole games inside native code."""

import struct
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from rulewright.compiler import layout, memory
from rulewright.compiler.builds import Build
from rulewright.compiler.layout import Overflow, words
from rulewright.compiler.rules import NativeRules
from rulewright.compiler.units import answering
from rulewright.compiler.vectors import Stored, Vectors
from rulewright.compiler.wasm import at, select
from rulewright.ir.analysis import body_of, variables_read, variables_set
from rulewright.ir.spec import Theorem
from rulewright.search.moving import DONE, HINTS, IS_OVER, LUCK, ORDERS, WANTED, Mover, mixed, orders_for
from rulewright.search.policies import STRIDE, UNIFORM, Luck, Weighted
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import State
from rulewright.support.lazy import Lazy

_REPORT, _RESULT = at(memory.REPORT), at(memory.RESULT)
#: A rollout returns to Python after this many moves, so that one which goes round in circles is soon noticed.
_LONGEST_STRETCH = 400


class Stretch(NamedTuple):
    moves: Sequence[Move]
    states: Sequence[State]
    points: Sequence[int]
    #: Whether nobody can move after it. If not, and it is short, the next move is beyond native code.
    is_last: bool


class Player:
    """Plays on from a state, and reports each move with the state after it and, if it `traces`, its points."""

    def __init__(self, build: Build, traces: bool) -> None:
        self._build, actions = build, build.spec.actions
        steps = [
            build.traced_move(name) if traces else build.steps.of(each.effect)
            for name, each in actions.items()
        ]
        width = (build.traced if traces else build.steps).lowering.state_width
        mover = Mover(build, steps)
        code, record = mover.code, mover.move_width + width
        code.set(mover.luck, ORDERS[LUCK].load())
        with code.counting(ORDERS[WANTED].load()) as done:
            code.store(ORDERS[IS_OVER], 1)
            code.return_if(mover.is_over())
            code.return_if(mover.can_move().is_zero)
            code.store(ORDERS[IS_OVER], 0)
            is_hinted = code.local(0)
            with code.when(done.is_less(ORDERS[HINTS].load())):
                code.set(is_hinted, mover.follow(mover.rest[done * mover.move_width]))
            with code.when(is_hinted.is_zero):
                mover.choose()
            mover.make()
            entry = code.pin(_REPORT[done * record])
            Vectors(code).assign(Stored(entry, mover.move_width), mover.move)
            code.copy(entry[mover.move_width], at(memory.NOW), width)
            Vectors(code).assign(Stored(ORDERS, 3), [mover.luck, ORDERS[WANTED].load(), done + 1])
        self._program = build.machine.load(mover.module, mover.imports)
        self._move_size, self._longest = (
            8 * mover.move_width,
            min(memory.REPORT_SIZE // (8 * record), _LONGEST_STRETCH),
        )
        self._record = struct.Struct(f"{self._move_size}s{build.state_size}s{8 * width - build.state_size}s")
        self._moves, self._hints = Lazy(self._move, limit=50_000), Lazy(self._hint, limit=50_000)
        self._points = Lazy[bytes, int](lambda data: int.from_bytes(data, "little"), limit=50_000)

    def play(
        self, settings: bytes, state: State, hints: Sequence[Move], policy: Weighted, luck: Luck, most: int
    ) -> Stretch:
        most, machine = min(most, self._longest), self._build.machine
        if not isinstance(state, bytes):
            raise Overflow
        orders = orders_for(self._build, policy, luck, most, len(hints))
        orders += b"".join(map(self._hints.__getitem__, hints[:most]))
        with machine.lock:
            machine.set_up(settings)
            machine.write(memory.NOW, state)
            machine.write(memory.ORDERS, orders)
            try:
                self._program.run()
                luck.state, _, done, is_last = struct.unpack_from("<4Q", machine.memory, memory.ORDERS)
            except Overflow:
                (luck.state, _, done), is_last = (
                    struct.unpack_from("<3Q", machine.memory, memory.ORDERS),
                    False,
                )
            report = machine.memory[memory.REPORT : memory.REPORT + done * self._record.size]
            moves, states, points = (
                zip(*self._record.iter_unpack(report), strict=True) if done else ((), (), ())
            )
        reached = list(map(self._points.__getitem__, points)) if points and points[0] else ()
        return Stretch(list(map(self._moves.__getitem__, moves)), states, reached, bool(is_last))

    def _move(self, data: bytes) -> Move:
        action, *values = memoryview(data).cast("q")
        return self._build.listing.move(action, values)

    def _hint(self, move: Move) -> bytes:
        actions = self._build.spec.actions
        number = list(actions).index(move.action) if actions[move.action].is_chance == (move.by < 0) else -1
        return (words(number) + self._build.packed[move]).ljust(self._move_size, b"\0")


class Sieve:
    """Plays on from one state again and again, and keeps nothing but the luck of a game that reaches a new point."""

    def __init__(self, build: Build) -> None:
        self._build, actions = build, build.spec.actions
        mover = Mover(build, [build.traced_move(name) for name in actions])
        code, vectors, width = mover.code, Vectors(mover.code), build.lowering.state_width
        self._mask_width = build.traced.lowering.state_width - width
        # After the policy come the most moves of a game, the state, and the known points of each action.
        longest, start, known, done = mover.rest.load(), mover.rest[1], mover.rest[1 + width], code.local(0)
        with code.repeat() as end:
            is_tired = at(memory.FUEL).load().is_less(memory.FULL_TANK // 2)
            code.leave(end, is_tired | ORDERS[WANTED].load().is_less(done))
            code.store(ORDERS[LUCK], ORDERS[LUCK].load() + STRIDE)
            code.set(mover.luck, mixed(code, ORDERS[LUCK].load()))
            code.copy(at(memory.NOW), start, width)
            with code.block() as over, code.counting(longest):
                code.leave(over, mover.is_over())
                code.leave(over, mover.can_move().is_zero)
                mover.choose()
                mover.make()
                code.store(ORDERS[DONE], ORDERS[DONE].load() + 1)
                old = Stored(code.pin(known[mover.move[0] * self._mask_width]), self._mask_width)
                new = vectors.mapped(
                    lambda a, b: a & ~b, Stored(at(memory.NOW)[width], self._mask_width), old
                )
                code.return_if(vectors.any_bit(new))
            code.set(done, select(done.equals(ORDERS[DONE].load()), layout.MOST, ORDERS[DONE].load()))
        self._program = build.machine.load(mover.module, mover.imports)

    def sift(
        self,
        settings: bytes,
        state: bytes,
        policy: Weighted,
        seeds: Luck,
        known: Mapping[str, int],
        longest: int,
        moves: int,
    ) -> tuple[Luck, int]:
        """The luck of the first game that does, or else of the last, and how many of the moves that took."""
        machine = self._build.machine
        masks = (
            known.get(name, 0).to_bytes(8 * self._mask_width, "little") for name in self._build.spec.actions
        )
        orders = orders_for(self._build, policy, seeds, moves) + words(longest) + state + b"".join(masks)
        with machine.lock:
            machine.set_up(settings)
            machine.write(memory.ORDERS, orders)
            with suppress(Overflow):
                self._program.run()
            last, _, played = struct.unpack_from("<3Q", machine.memory, memory.ORDERS)
        return Luck(Luck(last - STRIDE).draw()), played


class Game(NamedTuple):
    length: int
    last_action: str | None
    #: None if it has reached the cap.
    winners: frozenset[int] | None


class Simulator:
    """Plays whole games by `UNIFORM`, each with the next draw of a `Luck` for its own. It keeps only how they end."""

    def __init__(self, rules: NativeRules, invariants: Sequence[Theorem], cap: int) -> None:
        self._rules, spec, width = rules, rules.spec, rules.build.lowering.state_width
        mover = Mover(rules.build, [rules.build.steps.of(each.effect) for each in spec.actions.values()])
        code, record = mover.code, 2 + rules.build.lowering.call(spec.outcome).width
        with code.counting(ORDERS[WANTED].load()) as done:
            code.return_if(at(memory.FUEL).load().is_less(memory.FULL_TANK // 2))
            code.set(mover.luck, mixed(code, ORDERS[LUCK].load() + STRIDE))
            code.copy(at(memory.NOW), mover.rest, width)
            length, entry = code.local(0), code.pin(_REPORT[done * record])
            code.set(mover.move[0], -1)
            with code.repeat() as end:
                is_over = code.let(mover.is_over())
                with code.when(is_over.is_set | length.equals(cap)):
                    Vectors(code).assign(Stored(entry, 2), [length, mover.move[0]])
                    code.copy(entry[2], _RESULT, record - 2)
                    code.leave(end, is_over)
                code.overflow_if(mover.can_move().is_zero)
                code.leave(end, length.equals(cap))
                mover.choose()
                mover.make()
                code.set(length, length + 1)
                if invariants:
                    code.store(at(memory.ARGS), mover.move[0])
                    failing = rules.build.failing(invariants, self._can_break)
                    mover.run(answering(failing))
                    code.overflow_if(Vectors(code).any_bit(Stored(_RESULT, failing.width)))
            code.store(ORDERS[LUCK], ORDERS[LUCK].load() + STRIDE)
            code.store(ORDERS[DONE], done + 1)
        self._program, self._record = (
            rules.build.machine.load(mover.module, mover.imports),
            struct.Struct(f"{8 * record}s"),
        )

    def _can_break(self, invariant: Theorem, action: str) -> bool:
        assert invariant.function is not None
        spec = self._rules.spec
        changed = variables_set(spec, *body_of(spec, spec.actions[action].effect))
        return not changed.isdisjoint(variables_read(spec, *body_of(spec, invariant.function)))

    def play(self, games: int, seeds: Luck) -> Counter[Game]:
        """Up to so many. It stops before one that gets stuck, breaks an invariant or overflows."""
        rules, machine, opening = self._rules, self._rules.build.machine, self._rules.opening()
        if not isinstance(opening, bytes):
            return Counter()
        with machine.lock:
            machine.set_up(rules.settings)
            machine.write(
                memory.ORDERS,
                orders_for(rules.build, UNIFORM, seeds, min(games, memory.REPORT_SIZE // self._record.size))
                + opening,
            )
            with suppress(Overflow):
                self._program.run()
            seeds.state, _, done = struct.unpack_from("<3Q", machine.memory, memory.ORDERS)
            records = Counter(
                self._record.iter_unpack(
                    machine.memory[memory.REPORT : memory.REPORT + done * self._record.size]
                )
            )
        names, found = [*rules.spec.actions, None], Counter[Game]()
        for (record,), count in records.items():
            length, action = struct.unpack_from("<2q", record)
            found[Game(length, names[action], rules.unpack_winners(record[16:]))] = count
        return found
