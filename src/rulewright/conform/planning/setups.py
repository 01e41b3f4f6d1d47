"""Choosing the parameters of the next games, for an engine that may support only a few."""

import json
from collections.abc import Mapping
from random import Random

from rulewright.ir.spec import Spec
from rulewright.ir.types import IntType
from rulewright.search.parameters import bulk, first_setup, random_setup, random_value
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError


class SetupChooser:
    """Begins with the defaults. Once something is unsupported, it mostly varies one parameter at a time."""

    def __init__(self, spec: Spec, params: Mapping[str, Json], random: Random) -> None:
        self._spec, self._fixed, self._random = spec, dict(params), random
        self._first = first_setup(spec, params, {})
        self._free = [name for name in spec.parameters if name not in params]
        self.supported: dict[str, Setup] = {}
        #: The engine's reasons.
        self.unsupported: dict[str, str] = {}

    def propose(self) -> Setup | None:
        """None if this try has led to nothing that the engine has not turned down already."""
        if not (self.supported or self.unsupported) or not self._free:
            setup: Setup | None = self._first
        elif not self.unsupported:
            # The default board is the one that people play, so it comes round again.
            setup = self._first if self._random.random() < 0.05 else self._any()
        else:
            setup = self._any() if self._random.random() < 0.2 else self._varied()
        return None if setup is None or _key(setup) in self.unsupported else setup

    def note(self, setup: Setup, unsupported: str | None) -> None:
        if unsupported is None:
            self.supported[_key(setup)] = setup
        else:
            self.unsupported[_key(setup)] = unsupported
            self.supported.pop(_key(setup), None)

    def _any(self) -> Setup:
        """Small boards reach the end of the game, and every rule on the way, in the fewest moves."""
        count = self._random.choice([1, 2, 3])
        return min((random_setup(self._spec, self._fixed, {}, self._random) for _ in range(count)), key=bulk)

    def _varied(self) -> Setup | None:
        random, spec = self._random, self._spec
        base, name = random.choice([*self.supported.values()] or [self._first]), random.choice(self._free)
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


def _key(setup: Setup) -> str:
    return json.dumps(setup.params)
