"""What varies from game to game. Hypothesis draws the parameters and the manner of play, and readings are dealt.

Hypothesis does not draw the moves. A game has hundreds, which would overrun its buffer, and shrinking one needs to
know what is legal.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, cycle, islice, zip_longest
from random import Random

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Unsatisfiable

from rulewright.conform.planning.scouting import SPREADS, Manner
from rulewright.errors import RulewrightError
from rulewright.files import cache_folder
from rulewright.lang import types
from rulewright.lang.spec import Ruling, Spec
from rulewright.run.codec import Json
from rulewright.run.interpreter import Interpreter, Value
from rulewright.run.parameters import chosen_setup, limits_to_try
from rulewright.run.playing import Style
from rulewright.run.setup import Setup

#: Hypothesis draws this many times as many scenarios as are needed.
_SPARE = 2


@dataclass(frozen=True)
class Scenario:
    setup: Setup
    manner: Manner


def scenarios(
    first: Setup, params: Mapping[str, Json], readings: Mapping[str, str], count: int, seed: int
) -> list[Scenario]:
    """`first` comes first. The others have the given parameters and readings, and any of the rest."""
    spec, random = first.spec, Random(seed)
    drawn, manners = [Scenario(first, Manner())], _manners(spec)

    @st.composite
    def any_scenario(draw: st.DrawFn) -> Scenario:
        return Scenario(_setup(draw, spec, params), draw(manners))

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count * _SPARE,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(any_scenario())
    def collect(scenario: Scenario) -> None:
        drawn.append(scenario)

    # Hypothesis would otherwise leave a folder of its own wherever the command is run.
    home = storage_directory(intent_to_write=False).path
    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    try:
        collect()
    except Unsatisfiable:
        pass  # Assumptions that random parameters never meet leave the first scenario.
    finally:
        set_hypothesis_home_dir(home)
    # Hypothesis often varies an earlier example only a little, so parameters come again only when all have had a turn.
    by_setup = defaultdict[Setup, list[Scenario]](list)
    for each in drawn:
        by_setup[Setup(spec, each.setup.params)].append(each)
    in_turn = cycle(filter(None, chain.from_iterable(zip_longest(*by_setup.values()))))
    hands = {id: _dealt(ruling, random) for id, ruling in spec.rulings.items() if id not in readings}
    return [
        Scenario(
            Setup(spec, each.setup.params, {**readings, **{id: next(hand) for id, hand in hands.items()}}),
            each.manner,
        )
        for each in islice(in_turn, count)
    ]


def _dealt(ruling: Ruling, random: Random) -> Iterator[str]:
    """The default, and then round after round of the readings, so that each is played as soon and as often as any."""
    others = [id for id in ruling.readings if id != ruling.default]
    yield ruling.default
    yield from random.sample(others, len(others))
    while True:
        yield from random.sample(list(ruling.readings), len(ruling.readings))


def _manners(spec: Spec) -> st.SearchStrategy[Manner]:
    weights = st.fixed_dictionaries({action: st.sampled_from([1, 0.02, 0.2, 5]) for action in spec.actions})
    shares = st.sampled_from([0, 0.5, 0.9])
    styles = st.builds(Style, weights, shares, shares)
    return st.builds(
        Manner, styles, st.sampled_from(SPREADS), shares, st.sampled_from([1, -1]), st.none() | styles
    )


def _setup(draw: st.DrawFn, spec: Spec, params: Mapping[str, Json]) -> Setup:
    def any_value(interpreter: Interpreter, type: types.Type, usual: Value) -> Value:
        return _value(draw, interpreter, type, usual) if draw(_below(4)) else usual

    try:
        return chosen_setup(spec, params, {}, any_value)
    except RulewrightError:
        hypothesis.reject()


def _value(draw: st.DrawFn, interpreter: Interpreter, type: types.Type, usual: Value) -> Value:
    def part(type: types.Type, usual: Value) -> Value:
        return _value(draw, interpreter, type, usual)

    match type:
        case types.IntType():
            least, most = limits_to_try(interpreter, type, usual, is_wide=draw(_below(10)) == 9)
            return least + min(draw(_below(most - least + 1)) for _ in range(2))
        case types.OptionType(item):
            return (
                part(item, interpreter.blank(item) if usual is None else usual) if draw(_below(3)) else None
            )
        case types.SetType(item) | types.MultisetType(item):
            members = [part(item, None) for _ in range(draw(_below(len(usual) + 3)))]
            return frozenset(members) if isinstance(type, types.SetType) else tuple(sorted(members))
        case types.RecordType(items=items):
            return tuple(map(part, items, usual or [None] * len(items)))
        case types.MapType(item=item):
            return tuple(part(item, each) for each in usual)
    domain = list(interpreter.domain(type))
    return domain[draw(_below(len(domain)))]


def _below(limit: int) -> st.SearchStrategy[int]:
    """Hypothesis mixes numbers of 100 or more from whatever code is loaded into its draws. These always repeat."""
    if limit <= 100:
        return st.integers(0, limit - 1)
    return st.builds(lambda high, low: (high * 100 + low) % limit, _below(limit // 100 + 1), _below(100))
