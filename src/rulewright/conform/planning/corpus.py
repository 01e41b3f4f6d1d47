"""The games that reached most in earlier runs. They are kept in the cache, for a run is right without them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress

from rulewright.conform.planning.plans import Plan
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move, decode_move, encode_move
from rulewright.semantics.setup import Setup
from rulewright.support.cache import Cache, digest
from rulewright.support.errors import RulewrightError

_MOST_GAMES = 24


class Corpus:
    """It outlives edits of the spec. A game is then played as far as it still makes sense."""

    def __init__(self, spec: Spec, params: Mapping[str, Json]) -> None:
        self._cache = Cache("corpus", digits=3)
        self._key = digest(str(spec.root), spec.name, repr(sorted(params.items())))
        self._played: list[tuple[Setup, Plan]] = []
        #: Those that this run has not taken up yet.
        self.games: list[tuple[Setup, tuple[Move, ...]]] = []
        for game in self._cache.get(self._key) or ():
            with suppress(RulewrightError):
                setup = Setup(spec, game["params"])
                self.games.append((setup, tuple(decode_move(setup, each) for each in game["moves"])))

    def note(self, setup: Setup, plan: Plan) -> None:
        self._played.append((setup, plan))

    def save(self) -> None:
        counts = Counter[Hashable](feature for _, plan in self._played for feature in plan.features)
        played = sorted(self._played, key=lambda it: -sum(counts[each] ** -2 for each in it[1].features))
        best = [(setup, plan.moves) for setup, plan in played if plan.features]
        waiting = self.games[: _MOST_GAMES // 2]
        kept = [*best[: _MOST_GAMES - len(waiting)], *waiting]
        self._cache.put(
            self._key,
            [{"params": it.params, "moves": [encode_move(it, each) for each in moves]} for it, moves in kept],
        )
