"""A test of odds that holds however they change from draw to draw, and whenever it is looked at.

A gambler starts with a capital of 1, and bets on each draw at the claimed odds, guessing from the earlier draws where
they are wrong. If they are right, the capital is a martingale. By Ville's inequality it then ever reaches `1 / a` with
a probability of at most `a`.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import exp, log, log1p

#: A gambler starts as if each class of outcomes had been expected this often, and had come up as often.
_CAUTION = 10
#: The most situations that one gambler tells apart.
_SITUATIONS = 400


class Book:
    """A gambler's bets in one situation. Its worth is a martingale too, and the capital is the product of them all."""

    def __init__(self, situation: str, stake: float) -> None:
        self.situation, self._stake = situation, stake
        #: By the class of the outcome.
        self.seen, self.expected = defaultdict[str, int](int), defaultdict[str, float](float)
        #: The logarithms of what the stake has been multiplied by, and of the worth of stake and reserve together.
        self._gain = self.worth = 0.0

    def bet(self, chances: Mapping[str, float], drawn: str) -> None:
        seen, expected, mean = self.seen, self.expected, 0.0
        leaning = (seen[drawn] + _CAUTION) / (expected[drawn] + _CAUTION)
        for each, chance in chances.items():
            mean += chance * (seen[each] + _CAUTION) / (expected[each] + _CAUTION)
            expected[each] += chance
        seen[drawn] += 1
        gain = self._gain = self._gain + log(leaning / mean)
        # A large gain would overflow, and the reserve is as nothing beside it.
        self.worth = gain + log(self._stake) if gain > 100 else log1p(self._stake * (exp(gain) - 1))

    def most_surprising(self) -> str:
        return max(self.expected, key=lambda it: (self.seen[it] - self.expected[it]) ** 2 / self.expected[it])


class Gambler:
    def __init__(self) -> None:
        #: Its logarithm.
        self.capital = 0.0
        self._books: dict[Hashable, Book] = {}

    def bet(
        self, situation: Hashable, describe: Callable[[], str], chances: Mapping[str, float], drawn: str
    ) -> None:
        if situation not in self._books and len(self._books) < _SITUATIONS:
            # The stakes shrink so that `n` books which all lose leave `1 / (n + 1)` of the capital.
            self._books[situation] = Book(describe(), stake=1 / (len(self._books) + 2))
        if book := self._books.get(situation):
            before = book.worth
            book.bet(chances, drawn)
            self.capital += book.worth - before

    def best_book(self) -> Book:
        return max(self._books.values(), key=lambda each: each.worth)
