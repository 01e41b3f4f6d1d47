"""Whole games inside native code."""

import struct
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rulewright.compiler import memory
from rulewright.compiler.rules import NativeRules
from rulewright.compiler.vectors import Stored
from rulewright.compiler.wasm import at
from rulewright.ir.analysis import body_of, variables_read, variables_set
from rulewright.ir.spec import Theorem
from rulewright.search.native.moving import DONE, LUCK, QUOTA, REPORT, Mover, Play, mixed
from rulewright.search.policies import STRIDE, UNIFORM, Luck


class Game(NamedTuple):
    length: int
    last_action: str | None
    #: None if it has reached the cap.
    winners: frozenset[int] | None


class Simulator:
    """Plays games by `UNIFORM`, each with the next draw of a `Luck` for its own. It keeps only how they end."""

    def __init__(self, rules: NativeRules, invariants: Sequence[Theorem], cap: int) -> None:
        self._rules, build, mover = rules, rules.build, Mover(rules.build, traces=False)
        code, size, last_action = mover.code, 2 + build.outcome.width, mover.move[0]
        with code.counting(QUOTA.load()) as done:
            code.return_if(mover.is_low_on_fuel)
            mover.begin(mixed(code, LUCK.load() + STRIDE))
            length = code.local(0)
            code.set(last_action, -1)
            with code.repeat() as over:
                mover.list_moves(over)
                code.leave(over, length.equals(cap))
                mover.choose()
                mover.make()
                code.set(length, length + 1)
                if invariants:
                    code.store(at(memory.ARGS), last_action)
                    code.overflow_if(
                        mover.vectors.any_bit(mover.ask(build.failing(invariants, self._can_break)))
                    )
            code.overflow_if(mover.is_stuck)
            entry = code.pin(REPORT[done * size])
            mover.vectors.assign(Stored(entry, 2), [length, last_action])
            mover.vectors.assign(Stored(entry[2], size - 2), mover.winners)
            code.store(LUCK, LUCK.load() + STRIDE)
            code.store(DONE, done + 1)
        self._play = Play(mover, struct.Struct(f"<2q{8 * build.outcome.width}s"))

    def _can_break(self, invariant: Theorem, action: str) -> bool:
        assert invariant.function is not None
        spec = self._rules.spec
        changed = variables_set(spec, *body_of(spec, spec.actions[action].effect))
        return not changed.isdisjoint(variables_read(spec, *body_of(spec, invariant.function)))

    def play(self, games: int, seeds: Luck) -> Counter[Game]:
        """Up to so many. It stops before one that gets stuck, breaks an invariant or overflows."""
        rules, names = self._rules, [*self._rules.spec.actions, None]
        if not isinstance(opening := rules.opening(), bytes):
            return Counter()
        records = Counter(
            self._play(rules.settings, opening, UNIFORM, seeds, min(games, self._play.most_records)).records
        )
        return Counter(
            {
                Game(length, names[action], rules.unpack_winners(winners)): count
                for (length, action, winners), count in records.items()
            }
        )
