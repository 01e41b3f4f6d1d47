"""Guided play: many games, of which the best are played again with a change, as a fuzzer does with its inputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from operator import attrgetter
from random import Random

from rulewright.ir import nodes as ir
from rulewright.ir.types import INT
from rulewright.search.native.playing import THE_END
from rulewright.search.parameters import cost_of_a_move
from rulewright.search.policies import Policy, random_policy
from rulewright.search.reducer import numbers_in
from rulewright.search.rollouts import MOST_VISITS, promising_luck, rollout
from rulewright.semantics.interpreter import Interpreter, Value
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace

#: How many of the best games are kept as parents.
_CORPUS = 100
#: How many moves native code may try before each game that Python looks at.
_SIFTING = 9000
#: How many of the last comparisons are taken to decide a game.
_DECISIVE = 8


@dataclass(eq=False)
class Trial:
    trace: Trace
    policy: Policy
    #: How many of the moves were not taken over from a parent.
    played: int
    #: How many moves native code has tried in order to choose it.
    sifted: int
    worth: float = 0.0

    @cached_property
    def margins(self) -> list[int]:
        """By how much the comparisons that name the winners come out. To pay that much more often makes a tie."""
        rules = self.trace.rules
        comparisons = _Comparisons(rules)
        comparisons.call(rules.spec.outcome, (), rules.values(self.trace.state))
        return [*filter(None, comparisons.margins)][-_DECISIVE:] or [0]


def guided_games(
    rules: Rules,
    worth: Callable[[Trial], float],
    random: Random,
    cap: int,
    *,
    first: Policy | None = None,
    known: dict[str, int] | None = None,
    steered: Callable[[Policy], Policy] = lambda policy: policy,
    sought: Callable[[Trace], int] = lambda _: 0,
    earlier: Sequence[Sequence[Move]] = (),
) -> Iterator[Trial]:
    """Games without end. Half are new, and half vary an earlier one, the sooner the more that is worth.

    Given the points that each action is `known` to reach, it traces the games, looks out for new points, and adds them.
    Points that are `sought` after the beginning of a game count as new. The `earlier` games are played first.
    """
    corpus, sifting = list[Trial](), int(_SIFTING / cost_of_a_move(rules.setup) ** 0.5)
    for given in chain(earlier, repeat(())):
        trace, hints, kept = Trace(rules), list(given), 0
        policy = (not corpus and first) or random_policy(rules.spec, random)
        if not given and len(corpus) > 2 and random.random() < 0.5:
            parent = max(random.choices(corpus, k=4), key=attrgetter("worth"))
            kept, hints = _variation(parent, random)
            trace = parent.trace.prefix(kept)
            policy = parent.policy if random.random() < 0.6 else policy
        luck, sifted, player = random, 0, steered(policy)
        if known is not None and corpus and not hints:
            stale = ~sought(trace)
            old = {name: points & stale for name, points in known.items()}
            luck, sifted = promising_luck(trace, player, random, cap, old, sifting)
        rollout(trace, player, luck, cap, visits=MOST_VISITS, hints=hints, traces=known is not None)
        if known is not None:
            for move, points in zip(trace.moves[kept:], trace.points[kept:], strict=True):
                known[move.action] = known.get(move.action, 0) | points
            if THE_END in known and trace.points and trace.winners is not None:
                known[THE_END] |= trace.points[-1]
        trial = Trial(trace, policy, len(trace.moves) - kept, sifted)
        trial.worth = worth(trial)
        corpus.append(trial)
        if len(corpus) > _CORPUS:
            corpus.remove(min(corpus, key=attrgetter("worth")))
        yield trial


def _variation(parent: Trial, random: Random) -> tuple[int, list[Move]]:
    """How many moves of a game to keep, and those to try after them: none, or its own with one number changed."""
    moves, numbers = parent.trace.moves, list(numbers_in(parent.trace))
    if not numbers or random.random() < 0.45:
        return int(len(moves) * random.random() ** 0.5), []
    index, position = numbers[int(len(numbers) * random.random() ** random.choice([0.3, 1]))]
    margin = random.choice(parent.margins) * random.choice([1, -1])
    change = margin + random.choice([0, 0, 0, -1, 1]) or random.choice([-1, 1, 2])
    old = moves[index].args[position]
    number = old + change if old + change >= 0 or old < 0 else old - change
    return index, [moves[index].with_arg(position, number), *moves[index + 1 :]]


class _Comparisons(Interpreter):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules.spec, rules.setup.interpreter.parameters, rules.setup.readings)
        self.margins: list[int] = []

    def operate(self, expr: ir.Op, args: Sequence[Value]) -> Value:
        if expr.operator in ("eq", "ne", "lt", "le", "gt", "ge") and expr.args[0].type == INT:
            self.margins.append(args[0] - args[1])
        return super().operate(expr, args)
