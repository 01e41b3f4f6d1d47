"""Rollouts inside native code."""

import struct
from collections.abc import Mapping, Sequence
from operator import or_
from typing import NamedTuple

from rulewright.compiler import memory
from rulewright.compiler.builds import Build
from rulewright.compiler.layout import words
from rulewright.compiler.vectors import Stored
from rulewright.compiler.wasm import Word, at, word
from rulewright.search.native.moving import DONE, LUCK, QUOTA, REPORT, STOPPED, Mover, Play, mixed
from rulewright.search.policies import STRIDE, Luck, Weighted
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import State
from rulewright.support.lazy import Lazy

#: A rollout returns to Python after this many moves, so that one which goes round in circles is soon noticed.
_LONGEST_STRETCH = 400
#: Stands beside the names of the actions, for the last move of a game.
THE_END = "the end"


class Stretch(NamedTuple):
    moves: Sequence[Move]
    states: Sequence[State]
    points: Sequence[int]
    #: Whether nobody can move after it.
    is_last: bool


class Player:
    """Plays on from a state, and reports each move with the state after it and, if it `traces`, its points."""

    def __init__(self, build: Build, traces: bool) -> None:
        self._build, self._traces, mover = build, traces, Mover(build, traces=traces)
        code, size = mover.code, mover.move_width + mover.state_width
        # Its own orders are the number of hints, and those.
        hints, first_hint = mover.orders.load(), mover.orders[1]
        mover.begin(LUCK.load())
        with code.block() as over:
            with code.counting(QUOTA.load()) as done:
                mover.list_moves(over)
                is_hinted = code.local(0)
                with code.when(done.is_less(hints)):
                    code.set(is_hinted, mover.follow(first_hint[done * mover.move_width]))
                with code.when(is_hinted.is_zero):
                    mover.choose()
                mover.make()
                entry = code.pin(REPORT[done * size])
                mover.vectors.assign(Stored(entry, mover.move_width), mover.move)
                code.copy(entry[mover.move_width], at(memory.NOW), mover.state_width)
                code.store(LUCK, mover.luck)
                code.store(DONE, done + 1)
            code.return_if(word(1))
        code.store(STOPPED, 1)

        self._move_size, points_size = 8 * mover.move_width, 8 * mover.state_width - build.state_size
        self._play = Play(mover, struct.Struct(f"{self._move_size}s{build.state_size}s{points_size}s"))
        self._moves, self._hints = Lazy(self._move, limit=50_000), Lazy(self._hint, limit=50_000)
        self._points = Lazy[bytes, int](lambda data: int.from_bytes(data, "little"), limit=50_000)

    def play(
        self, settings: bytes, state: bytes, policy: Weighted, luck: Luck, most: int, hints: Sequence[Move]
    ) -> Stretch:
        """It ends early before a move that is beyond native code."""
        most = min(most, _LONGEST_STRETCH, self._play.most_records)
        orders = words(len(hints)) + b"".join(map(self._hints.__getitem__, hints[:most]))
        progress = self._play(settings, state, policy, luck, most, orders)
        moves, states, points = zip(*progress.records, strict=True) if progress.done else ((), (), ())
        reached = list(map(self._points.__getitem__, points)) if self._traces else ()
        return Stretch(list(map(self._moves.__getitem__, moves)), states, reached, progress.has_stopped)

    def _move(self, data: bytes) -> Move:
        action, *values = memoryview(data).cast("q")
        return self._build.listing.move(action, values)

    def _hint(self, move: Move) -> bytes:
        actions = self._build.spec.actions
        has_its_actor = actions[move.action].is_chance == (move.by == CHANCE)
        number = list(actions).index(move.action) if has_its_actor else -1
        return (words(number) + self._build.packed[move]).ljust(self._move_size, b"\0")


class Sieve:
    """Plays on from one state again and again, and keeps nothing but the luck of a game that reaches a new point."""

    def __init__(self, build: Build) -> None:
        self._build, mover = build, Mover(build, traces=True)
        code, width = mover.code, mover.state_width - build.lowering.state_width
        # Its own orders are the most moves of a game, and the known points of each action, and of the end.
        longest, known = mover.orders.load(), mover.orders[1]
        reached = Stored(at(memory.NOW + build.state_size), width)

        def return_if_new(number: Word) -> None:
            old = Stored(code.pin(known[number * width]), width)
            code.return_if(mover.vectors.reduced(or_, lambda new, old: new & ~old, reached, old))

        with code.repeat() as end:
            code.store(LUCK, LUCK.load() + STRIDE)
            mover.begin(mixed(code, LUCK.load()))
            with code.block() as over, code.counting(longest):
                mover.list_moves(over)
                mover.choose()
                mover.make()
                code.store(DONE, DONE.load() + 1)
                return_if_new(mover.move[0])
            with code.when(mover.is_over):
                return_if_new(word(len(build.spec.actions)))
            code.leave(end, mover.is_low_on_fuel | DONE.load().is_zero | QUOTA.load().is_less(DONE.load()))
        self._play, self._mask_size = Play(mover), 8 * width

    def sift(
        self,
        settings: bytes,
        state: bytes,
        policy: Weighted,
        seeds: Luck,
        moves: int,
        longest: int,
        known: Mapping[str, int],
    ) -> tuple[Luck, int]:
        """The luck of the first game that does, or else of the last, and how many of the moves that took."""
        masks = (known.get(name, 0).to_bytes(self._mask_size, "little") for name in self._build.spec.actions)
        ends = known.get(THE_END, 256**self._mask_size - 1).to_bytes(self._mask_size, "little")
        played = self._play(
            settings, state, policy, seeds, moves, words(longest) + b"".join(masks) + ends
        ).done
        return Luck(Luck(seeds.state - STRIDE).draw()), played
