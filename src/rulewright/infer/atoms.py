"""The conditions of which helpers are made: a measure's truth, its bounds, and its relations to others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any, Literal, NamedTuple

import numpy as np

from rulewright.infer.measures import Measure
from rulewright.infer.samples import Array, Samples, aligned, numbers_named, packed
from rulewright.ir.analysis import variables_read
from rulewright.ir.types import Type
from rulewright.support.lazy import Lazy

#: A number with no more values than this has a bound at each.
_FEW = 8
#: A greatest value that this share of the states have is a limit of the game, and no accident of play.
_OFTEN = 0.1
#: Relations are sought in so many states, with their keys, and then tested in all.
_ROWS_COMPARED, _ROWS_SOLVED = 3000, 12_000
_MOST_COLUMNS, _MOST_TERMS, _MOST_WEIGHT = 160, 9, 12
_PRIME = 2**31 - 1


class Summand(NamedTuple):
    weight: int
    measure: int
    #: Where its keys stand among those of the atom.
    places: tuple[int, ...]


class Atom(NamedTuple):
    """A weighted sum of measures is at most the bound, or equal to it, or leaves it over."""

    keys: tuple[Type, ...]
    summands: tuple[Summand, ...]
    relation: Literal["<=", "==", "%"]
    bound: int
    cost: float
    divisor: int = 1

    def holds(self, total: Any) -> Any:
        if self.relation == "<=":
            return total <= self.bound
        return (total % self.divisor if self.relation == "%" else total) == self.bound

    def text(self, measures: Sequence[Measure], names: Sequence[str], truth: bool) -> str:
        first = measures[self.summands[0].measure]
        if first.denial and len(self.summands) == 1:
            return (first.denial if truth else first.text).format(*names)

        def side(sign: int) -> list[str]:
            return [
                (f"{abs(weight)} * " if abs(weight) > 1 else "")
                + measures[measure].number([names[at] for at in places])
                for weight, measure, places in self.summands
                if weight * sign > 0
            ]

        left, right, bound = " + ".join(side(1)), " + ".join(side(-1)), self.bound
        relation = {"<=": ("<=", ">"), "==": ("==", "!="), "%": ("==", "!=")}[self.relation][not truth]
        if self.relation == "<=" and bound == -1:
            relation, bound = "<" if truth else ">=", 0
        left += f" % {self.divisor}" if self.relation == "%" else ""
        offset = f" {'+' if bound > 0 else '-'} {abs(bound)}" if bound else ""
        return f"{left} {relation} {right + offset if right else bound}"


def atoms_of(samples: Samples, phases: Sequence[Array]) -> dict[Atom, Array]:
    """Each with its truth, packed. A relation counts if it holds in all states, or in all of one of the phases."""
    named, measures = numbers_named(samples.wording.spec), samples.measures
    single = (atom for number in range(len(measures)) for atom in _of_one(samples, number, named))
    found = _without_echoes({atom: _truth(atom, samples) for atom in single}, samples)
    every, random = np.ones(samples.count, bool), np.random.default_rng(0)
    for keys in dict.fromkeys(each.keys for each in measures if not each.denial and not each.is_fixed):
        table, seen, laws = _Table(samples, keys), set[Atom](), list[Atom]()
        truths = Lazy[Atom, Array](lambda atom: _truth(atom, samples))
        for group, with_conditions in [(every, False), (every, True), *((each, False) for each in phases)]:
            bits = packed(where := samples.where(keys) & group)
            for atom in table.relations(where, random, with_conditions=with_conditions):
                if group is not every and any(_is_a_case_of(atom, each, measures) for each in laws):
                    continue
                if atom not in seen and not (bits & ~truths[atom]).any():
                    seen.add(atom)
                    laws += [atom] if group is every and atom.relation == "==" else []
                    found[
                        atom._replace(
                            cost=atom.cost + (group is not every) * (1 if atom.relation == "==" else 0.5)
                        )
                    ] = truths[atom]
    return found


def _without_echoes(truths: dict[Atom, Array], samples: Samples) -> dict[Atom, Array]:
    """A far-fetched atom that comes and goes with a plain one about the same variables most likely says the same."""
    kept, seen = {}, defaultdict[tuple[object, bytes], list[set[str]]](list)
    read = [variables_read(samples.wording.spec, each.table) for each in samples.measures]
    for atom, truth in truths.items():
        meant, measure = packed(samples.where(atom.keys)), atom.summands[0].measure
        plainer = seen[atom.keys, min((each & meant).tobytes() for each in (truth, ~truth))]
        is_constant = not ((truth & meant).any() and (~truth & meant).any())
        if is_plain := samples.measures[measure].cost < 0.5:
            plainer.append(read[measure])
        if is_plain or is_constant or not any(each <= read[measure] for each in plainer):
            kept[atom] = truth
    return kept


def _is_a_case_of(atom: Atom, law: Atom, measures: Sequence[Measure]) -> bool:
    """Whether it is what is left of a long equation in a phase in which some of its numbers stand still."""
    varying = {each.measure for each in atom.summands if not measures[each.measure].is_fixed}
    return atom.relation == "==" and len(varying) > 2 and varying <= {each.measure for each in law.summands}


def _truth(atom: Atom, samples: Samples) -> Array:
    total: Any = 0
    for weight, measure, places in atom.summands:
        values = aligned(samples.values[measure], places, len(atom.keys))
        total = values if weight == 1 and np.isscalar(total) else total + weight * values
    return packed(np.broadcast_to(atom.holds(total), (*samples.shape(atom.keys), samples.count)))


def _of_one(samples: Samples, number: int, named: set[int]) -> Iterator[Atom]:
    measure = samples.measures[number]
    whole = (Summand(1, number, tuple(range(len(measure.keys)))),)
    if measure.denial:
        yield Atom(measure.keys, whole, "<=", 0, measure.cost)
    elif not measure.is_fixed:
        values = samples.meant(measure.keys, samples.values[number])
        low, high = int(values.min()), int(values.max())
        bounds = {-1, 0, 1} & {-1, 0, *range(low - 1, high + 1)}
        bounds |= {*range(low - 1, high + 1)} if high - low < _FEW else {low - 1, high} & named
        if (values == high).mean() > _OFTEN:  # Something is full.
            bounds |= {high - 1, high}
        for bound in sorted(bounds - {-1, 0} if measure.is_size else bounds):
            yield Atom(measure.keys, whole, "<=", bound, measure.cost + 0.1 + 0.3 * (abs(bound) > 1))
        step = 1 if (values == low + 1).any() or high == low else int(np.gcd.reduce(np.unique(values) - low))
        if 1 < step <= _MOST_WEIGHT and high - low > step:
            yield Atom(measure.keys, whole, "%", low % step, measure.cost + 0.5, step)


class _Table:
    """The numbers that can be said for some keys, as columns."""

    def __init__(self, samples: Samples, keys: tuple[Type, ...]) -> None:
        self.samples, self.keys, self.measures = samples, keys, samples.measures
        columns = [
            Summand(1, number, places)
            for number, each in enumerate(self.measures)
            for places in permutations(range(len(keys)), len(each.keys))
            if each.keys == tuple(keys[at] for at in places)
            and (each.keys or each.is_fixed or not keys or not each.cost)
            and (not each.denial or (len(places) == len(keys) and each.cost <= 0.1))
        ][:_MOST_COLUMNS]
        # An equation gives each column by earlier ones, so those that it should rest on come first.
        self.columns = sorted(columns, key=lambda it: (not self._measure(it).is_fixed, len(it.places)))

    def _measure(self, column: Summand) -> Measure:
        return self.measures[column.measure]

    def relations(
        self, where: Array, random: np.random.Generator, *, with_conditions: bool
    ) -> Iterator[Atom]:
        entries = np.flatnonzero(where)
        *keys, states = np.unravel_index(
            random.choice(entries, min(len(entries), _ROWS_SOLVED), replace=False), where.shape
        )
        columns = [each for each in self.columns if with_conditions or not self._measure(each).denial]
        if len(entries) and columns:
            values = self.samples.values
            rows = np.array([values[it.measure][(*(keys[at] for at in it.places), states)] for it in columns])
            found = [
                *self._comparisons(columns, rows[:, :_ROWS_COMPARED]),
                *self._equations(columns, rows, random),
            ]
            yield from filter(self._is_of_these_keys, found)

    def _is_of_these_keys(self, atom: Atom) -> bool:
        varying = (
            each for each in atom.summands if not (self._measure(each).is_fixed or self._measure(each).denial)
        )
        return any(len(each.places) == len(self.keys) for each in varying)

    def _atom(self, summands: Sequence[Summand], relation: Literal["<=", "=="], bound: int) -> Atom:
        cost = sum(self._measure(each).cost + 0.25 for each in summands)
        cost += 0.5 * (relation == "<=" and bound > 0)
        return Atom(self.keys, tuple(summands), relation, bound, round(cost, 2))

    def _comparisons(self, columns: Sequence[Summand], rows: Array) -> Iterator[Atom]:
        """That one number is never more than 1 above another, where their own bounds do not say so."""
        numbers = [at for at, each in enumerate(columns) if not self._measure(each).denial]
        lows, highs = rows.min(axis=1), rows.max(axis=1)
        for one in numbers:
            gaps = (rows[one].astype(np.int64) - rows).max(axis=1)
            for other in numbers:
                is_news = int(highs[one]) - int(lows[other]) > gaps[other]
                if one == other or abs(gaps[other]) > 1 or not is_news:
                    continue
                # Unrelated numbers may well touch at one value, such as 0.
                touching = rows[one][rows[one] - rows[other] == gaps[other]]
                is_still = lows[one] == highs[one] or lows[other] == highs[other]
                if is_still or touching.min() < touching.max():
                    yield self._atom(
                        [columns[one], columns[other]._replace(weight=-1)], "<=", int(gaps[other])
                    )

    def _equations(
        self, columns: Sequence[Summand], rows: Array, random: np.random.Generator
    ) -> Iterator[Atom]:
        with_one = np.vstack([np.ones(rows.shape[1]), rows])
        # Random mixtures of the states keep just the same equations, and are few.
        mixed = with_one @ random.integers(-30, 30, (rows.shape[1], len(with_one) + 4)).astype(float)
        for constant, *weights in _dependencies(mixed.T.astype(np.int64) % _PRIME):
            summands = [
                it._replace(weight=weight) for it, weight in zip(columns, weights, strict=True) if weight
            ]
            is_plain = len(summands) == 1 and abs(constant) < 2
            if len(summands) <= _MOST_TERMS and max(map(abs, weights)) <= _MOST_WEIGHT and not is_plain:
                yield self._atom(summands[::-1], "==", -constant)


def _dependencies(matrix: Array) -> Iterator[list[int]]:
    """Small whole weights under which the columns add up to 0. Gaussian elimination modulo a prime keeps it exact."""
    pivots: list[int] = []
    for column in range(matrix.shape[1]):
        done = len(pivots)
        if len(rest := np.flatnonzero(matrix[done:, column])):
            matrix[[done, done + rest[0]]] = matrix[[done + rest[0], done]]
            row = matrix[done] * pow(int(matrix[done, column]), -1, _PRIME) % _PRIME
            matrix = (matrix - np.outer(matrix[:, column], row)) % _PRIME
            matrix[done] = row
            pivots.append(column)
            continue
        for scale in range(1, 5):
            weights = np.zeros(matrix.shape[1], np.int64)
            weights[pivots] = (_PRIME // 2 - scale * matrix[:done, column]) % _PRIME - _PRIME // 2
            weights[column] = scale
            if abs(weights).max() < 100_000:
                yield weights.tolist()
                break
