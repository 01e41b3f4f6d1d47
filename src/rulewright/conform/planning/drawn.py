"""The games whose moves Hypothesis draws. It can draw them again, and so shrink one that has gone wrong."""

from collections.abc import Callable
from typing import TypeVar

from hypothesis import strategies as st

from rulewright.conform.planning.campaigns import Campaign
from rulewright.conform.planning.plans import Plan
from rulewright.search.drawing import for_each, traces, while_shrinking
from rulewright.search.policies import UNIFORM
from rulewright.semantics.traces import Trace

_Result = TypeVar("_Result")

#: Some are empty or come twice. The rest take about as long as the generated games.
_EXAMPLES = 10


def drawn_plans(campaign: Campaign) -> list[Plan]:
    drawn = list[Trace]()
    for_each(_games(campaign), drawn.append, _EXAMPLES, campaign.seed)
    games = dict.fromkeys(tuple(each.moves) for each in drawn if each.moves)
    return [Plan(moves, UNIFORM) for moves in games]


def found_in_drawn(
    campaign: Campaign, look: Callable[[Trace], _Result | None], attempts: int
) -> list[_Result]:
    """What `look` finds in one of the same games, and in the simpler ones that Hypothesis makes of it."""
    return while_shrinking(_games(campaign), look, _EXAMPLES, campaign.seed, attempts)


def _games(campaign: Campaign) -> st.SearchStrategy[Trace]:
    return traces(st.just(campaign.setup), campaign.wanted, to_the_end=False)
