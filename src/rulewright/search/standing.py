"""Who is ahead, for a game that is too long to be played out in a search.

The measures are whatever the state counts for each player. What each is worth is learnt from random games, by
least-squares temporal differences.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from random import Random
from statistics import median_low

from rulewright.compiler import algebra
from rulewright.compiler.rules import NativeRules
from rulewright.compiler.terms import Term
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import op
from rulewright.ir.spec import Spec
from rulewright.ir.types import BOOL, INT, MapType, MultisetType, OptionType, SetType
from rulewright.search.native.searching import ONE, Cutoff
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace

#: A game is long if random play mostly takes more moves than this. Its playouts then stop after `_HORIZON`.
LONG, _HORIZON = 400, 24
#: A playout of any other game is given up as a draw after so many moves.
_LONGEST = 1000
#: The random games to learn from: at most so many, of so many moves in all. Fewer finished ones teach nothing.
_GAMES, _MOVES, _FEWEST = 300, 300_000, 20
#: The estimates are magnified until those of one search spread about this widely.
_SPREAD = 0.15


class Standing:
    def __init__(self, rules: NativeRules) -> None:
        self._rules, self._players = rules, len(rules.players)
        self.is_long = usual_length(rules) > LONG
        self.all_can_lose = any(each.winners == frozenset() for each in _glimpses(rules))
        formulas = (
            [each for it in rules.players for each in _measures(rules.spec, it)] if self.is_long else []
        )
        lowering = rules.build.lowering
        scope = lowering.scope(rules.spec.outcome, ())
        measures = algebra.join(*(lowering.value(each, scope) for each in formulas)) if formulas else None
        self._question = measures and rules.build.asking(lambda: measures)
        self.measures: Term | None = measures

    def cutoff(self, state: bytes) -> Cutoff:
        """Each player's estimate of this state is half a win, for only the change from here tells moves apart."""
        if not self._question:
            return Cutoff(_LONGEST)
        weights, own = self._weights, self._measured(state)
        sums = [sum(map(int.__mul__, weights, each)) for each in own]
        biases = [ONE // 2 - each + sum(sums) // len(sums) for each in sums]
        return Cutoff(_HORIZON if any(weights) else _LONGEST, weights, biases)

    def _measured(self, state: bytes) -> list[Sequence[int]]:
        assert self._question
        numbers = memoryview(self._question.ask(self._rules.settings, state)).cast("q").tolist()
        count = len(numbers) // self._players
        return [numbers[at : at + count] for at in range(0, len(numbers), count)]

    @cached_property
    def _weights(self) -> list[int]:
        import numpy as np

        before, after, rewards, moves, finished = [], [], [], 0, 0
        for game in islice(_games(self._rules), _GAMES):
            states = [each for each in game.states[:-1:_HORIZON] if isinstance(each, bytes)]
            if game.winners is not None and states:
                leads = np.array(list(map(self._measured, states)), dtype=float)
                leads -= leads.mean(axis=1, keepdims=True)
                won = np.array([each in game.winners for each in self._rules.players], dtype=float)
                before += [*leads]
                after += [*leads[1:], 0 * leads[0]]
                rewards += [*[0 * won] * (len(leads) - 1), won - won.mean()]
                finished += 1
            if (moves := moves + len(game.moves)) > _MOVES:
                break
        if finished < _FEWEST:
            return [0] * (self.measures.width // self._players if self.measures else 0)
        now, later, reward = map(np.concatenate, (before, after, rewards))
        # Measures often repeat each other. The ridge shares the weight out among them.
        ridge = np.diag(1e-4 * (now * now).sum(axis=0) + 1e-9)
        weights = np.linalg.solve(now.T @ (now - later) + ridge, now.T @ reward)
        spread = ((later - now) @ weights)[later.any(axis=1)].std()
        return [round(each * ONE * _SPREAD / spread) if spread > 0 else 0 for each in weights]


standing_in = lru_cache(maxsize=4)(Standing)


def usual_length(rules: Rules) -> int:
    """Of a random game, as far as it matters."""
    return median_low(len(each.moves) for each in _glimpses(rules))


@lru_cache(maxsize=4)
def _glimpses(rules: Rules) -> list[Trace]:
    return list(islice(_games(rules, LONG + 1), 9))


def _games(rules: Rules, cap: int | None = None) -> Iterator[Trace]:
    random = Random(0)
    while True:
        yield rollout(Trace(rules), UNIFORM, random, cap)


def _measures(spec: Spec, player: int) -> Iterator[ir.Expr]:
    sources = [ir.Variable(each.span, each.type, name) for name, each in spec.variables.items()]
    calls = ((name, spec.definitions[name]) for name in spec.observables.values())
    for source in (*sources, *(ir.Call(each.span, each.body.type, name, ()) for name, each in calls)):
        span, type = source.span, source.type
        seat = ir.Literal(span, spec.players, player)
        if type == OptionType(spec.players):
            yield from _counted(op(span, BOOL, "eq", source, op(span, type, "some", seat)))
        elif isinstance(type, MapType) and type.key == spec.players:
            yield from _counted(op(span, type.item, "get", source, seat))


def _counted(value: ir.Expr) -> Iterator[ir.Expr]:
    span = value.span
    if value.type == INT:
        yield value
    elif value.type == BOOL:
        yield ir.If(span, INT, value, ir.Literal(span, INT, 1), ir.Literal(span, INT, 0))
    elif isinstance(value.type, SetType | MultisetType):
        yield op(span, INT, "size", value)
