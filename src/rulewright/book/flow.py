"""Which moves follow which. It is read off played games, since a spec need not name its phases."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from math import prod
from random import Random
from typing import NamedTuple, TypeAlias

import networkx as nx

from rulewright.search.policies import UNIFORM, Policy, random_policy
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace

#: The actions that are legal at one moment. When the game is over there are none.
Offer: TypeAlias = frozenset[str]
_OVER: Offer = frozenset()
#: The work for all games, and for those since the last discovery, in the units of `_cost_of_a_move`.
_WORK, _PATIENCE = 15_000_000, 4_000_000
#: What it costs to search the candidates of a family.
_FAMILY = 1_500


class Stage(NamedTuple):
    """A point in the game at which one of some actions is taken. The end of the game has none."""

    #: For each action, the numbers of the stages that it has led to.
    leads_to: dict[str, frozenset[int]]
    is_simultaneous: bool


class Flow(NamedTuple):
    #: The first is the opening's, and each comes before those that it leads to, as far as loops allow.
    stages: list[Stage]
    moves: int


@dataclass
class _Survey:
    """What has been met so far. It is the policy of its own games."""

    offers: Counter[Offer] = field(default_factory=Counter)
    simultaneous: set[Offer] = field(default_factory=set)
    steps: dict[tuple[Offer, str], set[Offer]] = field(default_factory=dict)
    moves: int = 0
    last_discovery: int = 0
    #: The policy of the game that is under way, and where to note the offer that its last move leads to.
    policy: Policy = UNIFORM
    followers: set[Offer] | None = None

    def play(self, rules: Rules, policy: Policy, random: Random, cap: int) -> None:
        self.policy, self.followers = policy, None
        game = rollout(Trace(rules), self, random, cap)
        if (legal := rules.legal_moves(game.state)) or game.winners is not None:
            self._meet(legal)

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        """An action that has not been tried from an offer goes before the others."""
        offer = self._meet(legal)
        untried = [move for move in legal if (offer, move.action) not in self.steps]
        move = self.policy.choose(rules, state, untried or legal, random)
        self.followers = self.steps.setdefault((offer, move.action), set())
        self.moves += 1
        return move

    def _meet(self, legal: list[Move]) -> Offer:
        offer = frozenset(move.action for move in legal)
        self.offers[offer] += 1
        if len({move.by for move in legal}) > 1:
            self.simultaneous.add(offer)
        if self.followers is not None and offer not in self.followers:
            self.last_discovery = self.moves
            self.followers.add(offer)
        return offer


def flow_of(rules: Rules) -> Flow:
    survey, random, cost = _Survey(), Random(0), _cost_of_a_move(rules)
    most = max(_WORK // cost, 1)
    for games in count(1):
        policy = UNIFORM if games % 2 else random_policy(rules.spec, random)
        survey.play(rules, policy, random, min(rules.spec.move_cap, most - survey.moves))
        is_settled = _OVER in survey.offers and (survey.moves - survey.last_discovery) * cost > _PATIENCE
        if is_settled or survey.moves in (0, most):
            break
    return Flow(_stages(rules, survey), survey.moves)


def _cost_of_a_move(rules: Rules) -> int:
    """The moves whose legality has to be tested, and a share for the move itself."""
    return 500 + sum(
        prod(len(rules.choices(each)) for each in action.arguments) * (_FAMILY if action.is_wide else 1)
        for action in rules.spec.actions.values()
    )


def _stages(rules: Rules, survey: _Survey) -> list[Stage]:
    if not survey.offers:
        return []
    stage_of = _grouped(rules, survey.offers)
    met = list(dict.fromkeys(stage_of[offer] for offer in survey.offers))
    leads_to: dict[Offer, dict[str, set[Offer]]] = {
        stage: {name: set() for name in rules.spec.actions if name in stage} for stage in met
    }
    for (offer, action), followers in survey.steps.items():
        leads_to[stage_of[offer]][action] |= {stage_of[each] for each in followers}
    order = _in_playing_order({stage: set().union(*leads_to[stage].values()) for stage in met})
    order.sort(key=lambda stage: stage == _OVER)
    simultaneous = {stage_of[offer] for offer in survey.simultaneous}
    return [
        Stage(
            {action: frozenset(map(order.index, stages)) for action, stages in leads_to[stage].items()},
            stage in simultaneous,
        )
        for stage in order
    ]


def _in_playing_order(followers: dict[Offer, set[Offer]]) -> list[Offer]:
    """The stages are given in the order in which they were met."""
    met = list(followers)

    def postorder(ways: dict[Offer, set[Offer]], *, latest_first: bool) -> list[Offer]:
        graph = nx.from_dict_of_lists(
            {stage: sorted(each, key=met.index, reverse=latest_first) for stage, each in ways.items()},
            nx.DiGraph,
        )
        return [*nx.dfs_postorder_nodes(graph, met[0])]

    # A loop begins where play first entered it, even if a rarer way leads into its middle.
    done = postorder(followers, latest_first=False)
    onwards = {stage: followers[stage].intersection(done[:at]) for at, stage in enumerate(done)}
    # The branch that is searched last comes first in reverse postorder, and that should be the one met first.
    return postorder(onwards, latest_first=True)[::-1]


def _grouped(rules: Rules, offers: Counter[Offer]) -> dict[Offer, Offer]:
    """The stage of each offer, as all the actions of that stage.

    Offers differ with what a player can afford, but those of one stage tend to share an action, such as ending the
    turn. So the commonest action gathers its offers into a stage, then the commonest among the rest, and so on.
    """
    actions = rules.spec.actions
    of_players = [offer for offer in offers if not all(actions[name].is_chance for name in offer)]
    # What is always open, such as resigning, says nothing about the stage.
    always = {name for name in actions if all(name in offer for offer in of_players)}
    stage_of = {_OVER: _OVER}
    while left := [offer for offer in offers if offer not in stage_of]:
        times = {name: sum(offers[offer] for offer in left if name in offer) for name in actions}
        commonest = max(filter(times.get, actions), key=lambda name: (name not in always, times[name]))
        gathered = [offer for offer in left if commonest in offer]
        stage = _OVER.union(*gathered)
        stage_of |= {offer: stage for offer in left if offer <= stage}
    return stage_of
