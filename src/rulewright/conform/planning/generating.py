"""Finding the games that are worth an engine's time.

The spec plays much faster than most engines. So it tries many games, varies the best, and passes on those
that reach what has been reached least.
"""

from collections import defaultdict
from collections.abc import Hashable
from operator import attrgetter

from rulewright.conform.planning.campaigns import LEAST_COST, Campaign, Trials
from rulewright.conform.planning.near_misses import MOST_WAYS_SOUGHT, PATIENCE, some_of, ways_to_fail
from rulewright.conform.planning.plans import LONGEST_GAME, Plan
from rulewright.search.guided import Trial
from rulewright.search.parameters import cost_of_a_move
from rulewright.semantics.moves import Move

_SHORTLIST, _FEW = 60, 4
#: How often, for one board, a state is searched for a near miss.
_MOST_SEARCHES = 20_000
#: The most moves that are worth a near miss which has been sent before.
_SHORT_WAY = 200
_AN_END = "an end"


def generate(campaign: Campaign) -> list[Plan]:
    trials, wanted = Trials(campaign), campaign.wanted / cost_of_a_move(campaign.setup) ** 0.5
    if not (rest := trials.tried()):
        return []
    ranked = sorted(rest, key=attrgetter("worth"), reverse=True)
    misses, best_few = _near_misses(trials, ranked), set(ranked[:_SHORTLIST])
    plans = list(trials.played_well()) if campaign.frontier and campaign.frontier.has_players else []
    ends = [] if trials.counts[_AN_END] else [each for each in rest if each.trace.winners is not None]

    def add(trial: Trial, length: int, features: frozenset[Hashable]) -> None:
        ways = misses.pop(trial, {})
        moves = tuple(trial.trace.moves[:length])
        plans.append(Plan(moves, trial.policy, features.union(ways), campaign.longest, [*ways.values()]))
        trials.counts.update(plans[-1].features)

    while rest and wanted > 0:
        # Every third game is taken unjudged, for an engine can go wrong where the spec sees nothing special.
        shortlist = [] if len(plans) % 3 == 2 else [each for each in rest if each in best_few]
        best = max((not plans and ends) or shortlist or rest[:1], key=trials.worth)
        rest.remove(best)
        add(
            best,
            length := trials.length(best.trace),
            trials.features[best] | ({_AN_END} if best in ends else set()),
        )
        wanted -= max(length, LEAST_COST)
    # Other games are played just as far as a near miss needs.
    needed, spare = (
        {trial: max(at for at, _ in ways.values()) for trial, ways in misses.items()},
        LONGEST_GAME,
    )
    for trial in sorted(needed, key=needed.__getitem__):
        is_new = not all(map(trials.counts.get, misses[trial]))
        if spare > 0 and needed[trial] <= (LONGEST_GAME if is_new else _SHORT_WAY):
            add(trial, needed[trial], frozenset())
            spare -= needed[trial]
    return plans


def _near_misses(trials: Trials, games: list[Trial]) -> dict[Trial, dict[Hashable, tuple[int, Move]]]:
    """For each way to fail that few games have given room to: the best game that does, with the place and the move."""
    oracle, seen, random = trials.oracle, trials.counts, trials.random
    found = defaultdict[Trial, dict[Hashable, tuple[int, Move]]](dict)
    places = [
        (each, at)
        for each in games
        for at in range(1, trials.length(each.trace) + (each.trace.winners is None))
        if at <= LONGEST_GAME or each is games[0]
    ]
    # Each way has native code of its own, so a spec with very many gets to them bit by bit.
    ways = some_of(
        [each for each in ways_to_fail(oracle.spec) if seen[each] < _FEW], MOST_WAYS_SOUGHT, random
    )
    for way in ways:
        most = min(_MOST_SEARCHES // len(ways), PATIENCE // oracle.near_misses.costs[way.action])
        for trial, at in map(places.__getitem__, sorted(some_of(range(len(places)), most, random))):
            if move := oracle.near_misses.find(way, trial.trace.states[at], random):
                found[trial][way] = at, move
                break
    return found
