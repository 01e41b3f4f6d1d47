"""Settling theorems by a visit to every state that play can reach, in every one of some setups."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from rulewright.compiler import rules_for
from rulewright.compiler.rules import NativeRules
from rulewright.formats.records import Record
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.cases import values_of
from rulewright.prove.refuting import confirmed
from rulewright.search.exploring import Exploration, unbounded_argument
from rulewright.search.native.exploring import NativeGraph
from rulewright.semantics.codec import Codec, Json
from rulewright.semantics.interpreter import Interpreter, Value
from rulewright.semantics.setup import Disallowed, Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

_MOST_SETUPS = 300
#: Work is counted in states of up to this many bytes. A new setup, and a state beyond native code, count as many.
_SMALL_STATE, _STARTING, _INTERPRETING = 64, 10_000, 200


@dataclass
class Visit:
    states: int = 0
    #: Whether those are all.
    is_complete: bool = False
    counterexamples: dict[str, tuple[Record, ...]] = field(default_factory=dict)


def every_setup(spec: Spec, given: Mapping[str, Json], readings: Mapping[str, str]) -> list[Setup]:
    """Empty unless they can be listed, and are few."""

    def choices(values: dict[str, Value], params: dict[str, Json]) -> Iterator[dict[str, Json] | None]:
        if (name := next((each for each in spec.parameters if each not in values), None)) is None:
            yield params
            return
        interpreter, type = Interpreter(spec, values, {}), spec.parameters[name].type
        codec = Codec(interpreter)
        options = (
            [codec.decode(type, given[name], name, ranges=True)]
            if name in given
            else values_of(spec, name, interpreter)
        )
        if not options:
            yield None
        for value in options:
            yield from choices(values | {name: value}, params | {name: codec.encode(type, value)})

    setups: list[Setup] = []
    try:
        listed = list(islice(choices({}, {}), _MOST_SETUPS + 1))
        for params in listed if len(listed) <= _MOST_SETUPS and None not in listed else ():
            with suppress(Disallowed):
                setups.append(Setup(spec, params, readings))
    except RulewrightError:  # Some of them pass a limit, or do not go with what is given.
        return []
    return setups


def visit(
    setups: Sequence[Setup], theorems: Sequence[Theorem], work: int, tick: Callable[[int], None]
) -> Visit:
    """It stops at the first setup that is too large. `tick` is told the number of states now and then."""
    found = Visit()
    if not setups or unbounded_argument(setups[0].spec):
        return found
    for setup in setups:
        rules = rules_for(setup)
        cost = (
            -(-rules.build.state_size // _SMALL_STATE) or 1
            if isinstance(rules, NativeRules)
            else _INTERPRETING
        )
        if (limit := work // cost) <= 0:
            return found
        exploration = Exploration(rules, limit)
        for _ in exploration.search():
            tick(found.states + exploration.visited)
            if not isinstance(exploration.states, NativeGraph):
                cost = _INTERPRETING
                if len(exploration.states.successors) * cost > 4 * work:
                    break
        records = exploration.survey(counts_games=False).counterexamples
        for theorem in (
            each for each in theorems if each.id in records and each.id not in found.counterexamples
        ):
            game = Trace(rules, records[theorem.id].decoded(setup))
            found.counterexamples[theorem.id] = confirmed(theorem, game)
        found.states += exploration.visited
        work -= exploration.visited * cost + _STARTING
        if not exploration.is_complete:
            return found
    found.is_complete = True
    return found
