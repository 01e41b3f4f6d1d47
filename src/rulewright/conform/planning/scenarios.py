"""What varies from game to game. Hypothesis draws the parameters and the policy, and readings are dealt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, cycle, islice, zip_longest
from random import Random

from hypothesis import strategies as st

from rulewright.ir.spec import Ruling
from rulewright.search.drawing import DrawnRandom, for_each
from rulewright.search.parameters import random_setup
from rulewright.search.policies import UNIFORM, Policy, random_policy
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup

#: Hypothesis draws this many times as many scenarios as are needed.
_SPARE = 2


@dataclass(frozen=True)
class Scenario:
    setup: Setup
    policy: Policy


def scenarios(
    first: Setup, params: Mapping[str, Json], readings: Mapping[str, str], count: int, seed: int
) -> list[Scenario]:
    """`first` comes first. The others have the given parameters and readings, and any of the rest."""
    spec, random = first.spec, Random(seed)
    drawn = [Scenario(first, UNIFORM)]

    @st.composite
    def any_scenario(draw: st.DrawFn) -> Scenario:
        choices = DrawnRandom(draw)
        return Scenario(random_setup(spec, params, {}, choices), random_policy(spec, choices))

    for_each(any_scenario(), drawn.append, count * _SPARE, seed)
    # Hypothesis often varies an earlier example only a little, so parameters come again only when all have had a turn.
    by_setup = defaultdict[Setup, list[Scenario]](list)
    for each in drawn:
        by_setup[Setup(spec, each.setup.params)].append(each)
    in_turn = cycle(filter(None, chain.from_iterable(zip_longest(*by_setup.values()))))
    hands = {id: _dealt(ruling, random) for id, ruling in spec.rulings.items() if id not in readings}
    return [
        Scenario(
            Setup(spec, each.setup.params, {**readings, **{id: next(hand) for id, hand in hands.items()}}),
            each.policy,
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
