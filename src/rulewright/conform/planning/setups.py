"""Choosing the parameters of the next games, for an engine that may support only a few."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations_with_replacement
from random import Random

from rulewright.conform.planning.features import Table
from rulewright.ir.analysis import reach
from rulewright.ir.nodes import ParameterValue
from rulewright.ir.spec import Spec
from rulewright.ir.types import IntType, sizes_of
from rulewright.search.parameters import bulk, first_setup, random_setup, random_value
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError

#: The share of the boards that are as people usually play, and how many others are looked at for one.
_USUAL, _CANDIDATES = 0.2, 4
_MOST_PLAYERS = 12


class SetupChooser:
    """Begins with the defaults. Then each number of players has its turn, with new pairs of the parameters' values.

    Once something is unsupported, it mostly varies one parameter at a time.
    """

    def __init__(self, spec: Spec, params: Mapping[str, Json], random: Random) -> None:
        self._spec, self._fixed, self._random = spec, dict(params), random
        self._first = first_setup(spec, params, {})
        self._free = [name for name in spec.parameters if name not in params]
        #: For each number of players, the parameter that gives it, and the setup that is otherwise as usual.
        self._tables = dict(self._seatings())
        self._turns, self._pairs = Counter([_players(self._first)]), set[tuple[object, object]]()
        self.supported: dict[str, Setup] = {}
        #: The engine's reasons.
        self.unsupported: dict[str, str] = {}

    def propose(self) -> Setup | None:
        """None if this try has led to nothing that the engine has not turned down already."""
        setup: Setup | None = self._first
        if (self.supported or self.unsupported) and self._free:
            players = min(self._tables, key=self._turns.__getitem__)
            seating, usual = self._tables[players]
            self._turns[players] += 1
            if _key(usual) not in self.unsupported and (
                _key(usual) not in self.supported or self._random.random() < _USUAL
            ):
                setup = usual
            elif not self.unsupported or self._random.random() < 0.2:
                setup = self._any(seating)
            else:
                setup = self._varied(players)
        return None if setup is None or _key(setup) in self.unsupported else setup

    def table_of(self, setup: Setup) -> Table:
        players = _players(setup)
        return Table(players, players in self._tables and setup.params == self._tables[players][1].params)

    def note(self, setup: Setup, unsupported: str | None) -> None:
        if unsupported is None:
            self.supported[_key(setup)] = setup
            self._pairs.update(self._pairs_in(setup))
        else:
            self.unsupported[_key(setup)] = unsupported
            self.supported.pop(_key(setup), None)

    def _seatings(self) -> Iterator[tuple[int, tuple[dict[str, Json], Setup]]]:
        spec = self._spec
        yield _players(self._first), ({}, self._first)
        sizing = {it.name for it in reach(spec, *sizes_of(spec.players)) if isinstance(it, ParameterValue)}
        for name in (each for each in self._free if each in sizing):
            for number in range(_MOST_PLAYERS + 1):
                with suppress(RulewrightError):
                    setup = Setup(spec, self._fixed | {name: number})
                    yield _players(setup), ({name: number}, setup)

    def _any(self, seating: Mapping[str, Json]) -> Setup:
        """Small boards reach the end of the game, and every rule on the way, in the fewest moves."""
        count, given = self._random.randint(1, _CANDIDATES), {**self._fixed, **seating}
        return max(
            (random_setup(self._spec, given, {}, self._random) for _ in range(count)),
            key=lambda each: (1 + len(self._pairs_in(each) - self._pairs)) / max(bulk(each), 1),
        )

    def _pairs_in(self, setup: Setup) -> set[tuple[object, object]]:
        """Of a value with parts, such as a board, it counts only whether it is the usual one."""
        values = [
            (name, it == self._first.params[name] if isinstance(it, list | dict) else it)
            for name, it in setup.params.items()
        ]
        return set(combinations_with_replacement(values, 2))

    def _varied(self, players: int) -> Setup | None:
        random, spec, supported = self._random, self._spec, self.supported.values()
        bases = [each for each in supported if _players(each) == players] or [*supported] or [self._first]
        base, name = random.choice(bases), random.choice(self._free)
        type, interpreter = spec.parameters[name].type, base.interpreter
        value = random_value(interpreter, type, interpreter.parameters[name], random)
        if isinstance(type, IntType) and type.low and type.high and not self.supported:
            value = random.randint(interpreter.value(type.low), interpreter.value(type.high))
        kept = base.params
        if random.random() < 0.7:
            # What is at its default follows the change, as a board grows with the number of players.
            usual = {
                key: base.codec.encode(it.type, interpreter.value(it.default))
                for key, it in spec.parameters.items()
            }
            kept = {key: data for key, data in kept.items() if data != usual[key]}
        try:
            return Setup(spec, kept | self._fixed | {name: base.codec.encode(type, value)})
        except RulewrightError:
            return None


def _players(setup: Setup) -> int:
    return len(setup.interpreter.domain(setup.spec.players))


def _key(setup: Setup) -> str:
    return json.dumps(setup.params)
