"""What the next games of a test are to look for, given all that have been played."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from operator import itemgetter
from random import Random

from rulewright.compiler import rules_for
from rulewright.conform.planning.campaigns import Campaign, Frontier
from rulewright.conform.planning.corpus import Corpus
from rulewright.conform.planning.features import Rarities, rarities_in
from rulewright.conform.planning.near_misses import some_of
from rulewright.conform.planning.plans import LONGEST_GAME, MARATHON, Plan
from rulewright.conform.planning.setups import SetupChooser
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask
from rulewright.search.policies import UNIFORM, Policy
from rulewright.search.rollouts import MOST_VISITS, rollout
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

#: Each board gets games of about `_MOVES` moves, the best of at least `_EFFORT` tried.
_MOVES, _EFFORT = 700, 2800
#: The search for one board goes on for as long as the engine takes to play one, but no longer than this.
_FIRST_SECONDS, _MOST_SECONDS = 0.5, 2.0
#: Until so many games have ended at a table, its games may be very long.
_ENDINGS = 5
#: The corpus gives every third board, and computer players have a game on every fifth.
_CORPUS_TURN, _PLAYERS_TURN = 3, 5


class Planner:
    def __init__(self, spec: Spec, params: Mapping[str, Json], random: Random, *, is_timed: bool) -> None:
        """Unless it `is_timed`, its plans depend on the seed alone: on no clock, and on no earlier run."""
        self.boards = SetupChooser(spec, params, random)
        self._spec, self._random, self._seen = spec, random, Counter[Hashable]()
        self._corpus = Corpus(spec, params) if is_timed else None
        self._glimpsed = Counter[Mask]()
        self._earlier: dict[str, list[Sequence[Move]]] = {}
        self._rarities = Rarities()
        self._campaigns = self._planned = self._strays = 0
        self._seconds = _FIRST_SECONDS if is_timed else 0
        #: The games that came to their ends: their lengths, and the styles that they were played in.
        self._ended: list[tuple[int, Policy]] = []

    def propose(self) -> Setup | None:
        if self._corpus and self._corpus.games and self._campaigns % _CORPUS_TURN == 1:
            setup, moves = self._corpus.games.pop(0)
            self._earlier.setdefault(repr(setup.params), []).append(moves)
            return setup
        return self.boards.propose()

    def campaign(self, setup: Setup, avoid: Mask, lacks: frozenset[str]) -> Campaign:
        self._campaigns += 1
        if self._campaigns == 1:
            self._glimpsed = _first_look(setup, self._random)
            self._rarities = rarities_in(self._spec, self._glimpsed)
        table, earlier = self.boards.table_of(setup), self._earlier.pop(repr(setup.params), [])
        # An engine that shuffles for itself follows no plan.
        is_futile = self._strays > self._planned / 2 and not (setup.start and setup.start.moves)
        has_players = bool(self._corpus) and not lacks and self._campaigns % _PLAYERS_TURN == 0
        return Campaign(
            setup,
            dict(self._seen),
            self._random.getrandbits(31),
            0 if is_futile else _EFFORT,
            _MOVES,
            avoid,
            min(some_of(self._ended, 3, self._random), key=itemgetter(0))[1] if self._ended else None,
            longest=LONGEST_GAME if self._seen[table] >= _ENDINGS else max(MARATHON, self._spec.move_cap),
            frontier=Frontier(table, self._rarities, lacks, earlier, self._seconds, has_players),
        )

    def note(self, campaign: Campaign, plan: Plan, *, has_strayed: bool) -> None:
        self._seen.update(plan.features)
        if campaign.frontier and campaign.frontier.table in plan.features:
            self._ended.append((len(plan.moves), plan.policy))
        if plan.moves:
            self._planned, self._strays = self._planned + 1, self._strays + has_strayed
        if self._corpus and not campaign.setup.start:
            self._corpus.note(campaign.setup, plan)

    def review(self, moves: Mapping[Mask, int], seconds: float) -> None:
        """Takes how many moves have reached each set of points, and the time to spare for each board."""
        self._rarities = rarities_in(self._spec, self._glimpsed + Counter(moves))
        self._seconds = min(seconds, _MOST_SECONDS) if self._corpus else 0

    def save(self) -> None:
        if self._corpus and self._planned:
            self._corpus.save()


def _first_look(setup: Setup, random: Random) -> Counter[Mask]:
    """The points of the moves of a few random games, before any has been sent."""
    rules = rules_for(setup)
    games = (
        rollout(Trace(rules), UNIFORM, random, MARATHON, visits=MOST_VISITS, traces=True) for _ in range(4)
    )
    return Counter(points for each in games for points in each.points)
