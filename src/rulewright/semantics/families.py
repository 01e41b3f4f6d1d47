"""Legal moves that may be too many to list, such as all the ways to discard half a hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, count, islice
from math import prod
from random import Random
from typing import Any, NamedTuple, Self

from rulewright.ir.source import Diagnostic, SpecError
from rulewright.ir.spec import Action, Guard
from rulewright.semantics.interpreter import Value, Values
from rulewright.semantics.moves import Move, Range

#: A family with more candidates than this is not spelt out, in a list of legal moves or on a screen.
MOST_LISTED = 10_000
#: How many candidates are drawn at random before the legal ones are sought in order.
DRAWS = 20_000
#: How many candidates in a row may be illegal.
MAX_MISSES = 1_000_000


class Part(NamedTuple):
    """It stands for the parts of a pool that have from `low` to `high` items."""

    pool: Values | frozenset[Value]
    low: int
    high: int


class Family(Move):
    """A move whose `Range`s and `Part`s give candidates. It stands for those of them that meet the guards."""

    _action: Action
    _broken: Callable[[Move], Sequence[Guard]]

    @classmethod
    def of(cls, limits: Move, action: Action, broken_guards: Callable[[Move], Sequence[Guard]]) -> Self:
        family = cls(*limits)
        family._action, family._broken = action, broken_guards
        return family

    def _replace(self, **changes: Any) -> Any:
        return Move(*self)._replace(**changes)

    @cached_property
    def first(self) -> Move | None:
        return next(self.spelt_out(), None)

    @cached_property
    def is_vast(self) -> bool:
        return prod(map(_number_of_candidates, self.args)) > MOST_LISTED

    def example(self) -> Move:
        assert self.first is not None
        return self.first

    def spelt_out(self, numbers: Callable[[Range], Iterable[int]] | None = None) -> Iterator[Move]:
        """Lazily, and the smallest first. No number can be left out, since any may be the one that is legal."""
        arguments, tried = self._action.arguments, count(1)
        varied = [at for at, arg in enumerate(self.args) if isinstance(arg, Range | Part)]
        # A guard rules out all that follows as soon as the arguments that it speaks of are chosen.
        later = [{arguments[at].name for at in varied[depth + 1 :]} for depth in range(len(varied))]

        def following(move: Move, depth: int) -> Iterator[Move]:
            nonlocal tried
            for arg in _candidates(self.args[varied[depth]]):
                if next(tried) > MAX_MISSES:
                    raise self._too_sparse()
                chosen = move.with_arg(varied[depth], arg)
                if any(guard.names.isdisjoint(later[depth]) for guard in self._broken(chosen)):
                    continue
                if depth + 1 < len(varied):
                    yield from following(chosen, depth + 1)
                else:
                    tried = count(1)
                    yield chosen

        return following(self._replace(args=tuple(next(_candidates(arg)) for arg in self.args)), 0)

    def candidates(self, random: Random) -> Iterator[Move]:
        """Some at random, which need not be legal. `native.moving` draws the same."""
        for attempt in range(DRAWS):
            yield self._replace(
                args=tuple(drawn(arg, random, is_small=attempt % 2 == 1) for arg in self.args)
            )

    def drawn(self, random: Random) -> Move:
        """A legal one. Each has a chance, but not the same."""
        found = next((each for each in self.candidates(random) if not self._broken(each)), None)
        return found or random.choice(list(islice(self.spelt_out(), MOST_LISTED)))

    def _too_sparse(self) -> SpecError:
        message = f"{MAX_MISSES:,} moves of '{self.action}' were tried in a row, and none is legal"
        hint = "Narrow its arguments with guards such as `require(cards <= hand)` and `require(len(cards) <= 3)`."
        return SpecError([Diagnostic(self._action.arguments[-1].span, message, hint)])


def listed(legal: Iterable[Move]) -> Iterator[Move]:
    """With each family spelt out, unless it is vast."""
    for move in legal:
        yield from move.spelt_out() if isinstance(move, Family) and not move.is_vast else [move]


def drawn(arg: Value, random: Random, *, is_small: bool) -> Value:
    """If a part `is_small`, each further item halves its chance."""
    if isinstance(arg, Range):
        return random.randint(*arg.limits)
    if not isinstance(arg, Part):
        return arg
    size = arg.low if is_small else random.randint(arg.low, arg.high)
    while is_small and size < arg.high and random.randrange(2):
        size += 1
    rest = sorted(arg.pool)
    return type(arg.pool)(sorted(rest.pop(random.randrange(len(rest))) for _ in range(size)))


def _candidates(arg: Value) -> Iterator[Value]:
    if isinstance(arg, Part):
        copies = sorted(Counter(arg.pool).items())
        return (
            type(arg.pool)(each) for size in range(arg.low, arg.high + 1) for each in _parts(copies, size)
        )
    return iter(arg.numbers if isinstance(arg, Range) else [arg])


def _parts(copies: list[tuple[Value, int]], size: int) -> Iterator[Values]:
    """Those of one size, in ascending order."""
    left = [*accumulate(number for _, number in reversed(copies))][::-1]
    pending: list[tuple[Values, int]] = [((), 0)]
    while pending:
        items, at = pending.pop()
        if len(items) == size:
            yield items
        elif at < len(copies) and len(items) + left[at] >= size:
            item, number = copies[at]
            pending += (
                ((*items, *[item] * taken), at + 1) for taken in range(min(number, size - len(items)) + 1)
            )


def _number_of_candidates(arg: Value) -> int:
    if not isinstance(arg, Part):
        return len(arg.numbers) if isinstance(arg, Range) else 1
    by_size = [1] + [0] * arg.high
    for copies in Counter(arg.pool).values():
        sums = [0, *accumulate(by_size)]
        by_size = [sums[size + 1] - sums[max(size - copies, 0)] for size in range(arg.high + 1)]
    return sum(by_size[arg.low :])
