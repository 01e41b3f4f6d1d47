"""Short helpers that every played state meets, and that a suspect state does not.

A helper says that, in some phases and for all values of its keys, one of a few literals holds. Each literal must be
false in the suspect state, and in each played state one must be true. So a helper is a hitting set.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, product
from math import prod
from operator import and_
from random import Random
from typing import NamedTuple, Protocol

import numpy as np

from rulewright.compiler.layout import members
from rulewright.infer.atoms import Atom
from rulewright.infer.evidence import Evidence
from rulewright.infer.measures import Wording
from rulewright.infer.samples import Array
from rulewright.ir import types
from rulewright.ir.types import Type

_LONGEST, _MOST_LITERALS, _MOST_KEYS, _MOST_CHOICES = 4, 700, 4, 3000
#: How many sets of literals are looked at for each length, and how many helpers are enough.
_STEPS, _ENOUGH = 6000, 8
#: How much more far-fetched than the plainest a helper may be, to be offered with it.
_SPREAD = 1.5
#: A helper that fails in no more phases than this is first offered for all the others.
_FEW_PHASES = 2
#: To test one against so many words of played states takes as long.
_WORDS_A_STEP = 2000


class Reading(NamedTuple):
    """A measure in the suspect state."""

    #: None if that state does not settle it.
    number: int | None
    #: Whether it has to do with what went wrong.
    matters: bool


class Suspect(Protocol):
    """A state from which a step of a proof fails, and that no game may reach."""

    #: The values of the keys that are worth a look.
    keys: Mapping[Type, Sequence[Hashable]]

    def read(self, measure: int, keys: tuple[Hashable, ...]) -> Reading | None:
        """None if a helper should not speak of the measure."""

    def position(self, type: Type, key: Hashable) -> int | None:
        """Its place among the values of its type, if that is the same in every setup."""


class Guess(NamedTuple):
    cost: float
    text: str
    #: Whether it speaks of more phases than that of the suspect state, though not of all.
    is_bold: bool = False


class _Key(NamedTuple):
    type: Type
    value: Hashable
    #: Given if the helper names this very value. Else it speaks of all.
    position: int | None = None


class _Literal(NamedTuple):
    cost: float
    atom: int
    truth: bool
    keys: tuple[_Key, ...]


def separating(
    evidence: Evidence, wording: Wording, suspect: Suspect, is_new: Callable[[str], bool], *, is_modest: bool
) -> list[Guess]:
    """The plainest, of literals that matter if there are such. If it is modest, only short ones, and no sums."""
    readings = (suspect.read(each, ()) for each in evidence.phases)
    phase = next((at for at, each in enumerate(readings) if each and each.number), None)
    literals = sorted(_false_literals(evidence, suspect), key=lambda each: (not each[1], each[0].cost))
    literals = [it for it in literals if not is_modest or not _is_a_sum(evidence.atoms[it[0].atom])]
    mattering = [literal for literal, matters in literals if matters][:_MOST_LITERALS]
    others = [literal for literal, matters in literals if not matters][:_MOST_LITERALS]
    rounds = [(mattering, 3), (mattering + others, 3), (mattering, _LONGEST)]
    for tried, longest in [(mattering, 2)] if is_modest else rounds:
        search, found = _Search(evidence, wording, tried, phase), dict[str, Guess]()
        for length in range(longest + 1):
            for clause in search.clauses(length):
                if guess := next((each for each in search.guesses(clause) if is_new(each.text)), None):
                    found[guess.text] = min(guess, found.get(guess.text, guess))
            if len(found) >= _ENOUGH or (found and length > 1):
                break
        if found:
            return [it for it in sorted(found.values()) if it.cost <= min(found.values()).cost + _SPREAD][
                : _ENOUGH + 4
            ]
    return []


def _is_a_sum(atom: Atom) -> bool:
    return atom.relation == "==" and len(atom.summands) > 1


def _false_literals(evidence: Evidence, suspect: Suspect) -> Iterator[tuple[_Literal, bool]]:
    """Of the bounds on one number it gives the weakest on each side. `_Search.guesses` tightens them."""
    weakest: dict[Hashable, tuple[_Literal, bool]] = {}
    for number, atom in enumerate(evidence.atoms):
        if atom.summands[0].measure in evidence.phases and len(atom.summands) == 1:
            continue
        for values in product(*(suspect.keys.get(key, ()) for key in atom.keys)):
            parts = [suspect.read(it.measure, tuple(values[at] for at in it.places)) for it in atom.summands]
            if None in parts:
                break
            readings = [each for each in parts if each]
            numbers = [each.number for each in readings if each.number is not None]
            is_settled = len(numbers) == len(readings)
            if not is_settled and not evidence.measures[atom.summands[0].measure].denial:
                continue
            total = sum(each.weight * it for each, it in zip(atom.summands, numbers, strict=False))
            varying = (
                it
                for it, each in zip(readings, atom.summands, strict=True)
                if not evidence.measures[each.measure].is_fixed
            )
            matters = all(each.matters for each in varying)
            for truth in [not atom.holds(total)] if is_settled else [True, False]:
                for keys in _generalised(suspect, atom.keys, values):
                    named = sum(each.position is not None for each in keys)
                    cost = (
                        1 + atom.cost + 0.1 * len(keys) + named + 0.5 * (not matters) + 0.3 * (not is_settled)
                    )
                    literal = _Literal(cost, number, truth, keys)
                    kind = atom.summands, atom.relation, truth, keys
                    if truth or kind not in weakest:  # Bounds come in ascending order.
                        weakest[kind] = literal, matters
    return iter(weakest.values())


def _generalised(
    suspect: Suspect, kinds: Sequence[Type], values: Sequence[Hashable]
) -> list[tuple[_Key, ...]]:
    pairs = list(zip(kinds, values, strict=True))
    for_all = tuple(_Key(*pair) for pair in pairs)
    return list(dict.fromkeys([for_all, tuple(_Key(*pair, suspect.position(*pair)) for pair in pairs)]))


def _open_keys(literals: Sequence[_Literal]) -> list[_Key]:
    return list(dict.fromkeys(key for each in literals for key in each.keys if key.position is None))


class _Search:
    """It hits the played states that have refuted earlier tries, and only then looks at all."""

    def __init__(
        self, evidence: Evidence, wording: Wording, literals: Sequence[_Literal], phase: int | None
    ) -> None:
        self.evidence, self.wording, self.literals, self.phase = evidence, wording, literals, phase
        self._states = evidence.every_state if phase is None else evidence.in_phase[phase]
        self._keys, self._random = _open_keys(literals), Random(0)
        #: The literals that are true in some played states, with some choice of keys, as masks.
        self._rows: list[int] = []
        #: Sets of literals that need no more, or can take no more.
        self._closed: list[int] = []
        self._steps = 0
        self._truths = np.array([each.truth for each in literals], bool)
        self._starts = np.array([evidence.starts[each.atom] for each in literals], np.intp)
        self._strides = np.zeros((len(literals), len(self._keys)), np.intp)
        for at, literal in enumerate(literals):
            for place, key in enumerate(literal.keys):
                stride = prod(evidence.sizes[each.type] for each in literal.keys[place + 1 :])
                if key.position is None:
                    self._strides[at, self._keys.index(key)] += stride
                else:
                    self._starts[at] += stride * key.position

    def clauses(self, length: int) -> Iterator[list[_Literal]]:
        self._steps = _STEPS
        singles = sum(each for each in self._closed if each.bit_count() == 1)
        for chosen in self._hitting(0, singles, length):
            yield [self.literals[at] for at in members(chosen)]

    def _hitting(self, chosen: int, barred: int, room: int) -> Iterator[int]:
        self._steps -= 1
        if any(each & chosen == each for each in self._closed):
            return
        if not (missed := [row for row in self._rows if not row & chosen]):
            clause = [self.literals[at] for at in members(chosen)]
            keys = _open_keys(clause)
            if (
                len(keys) > _MOST_KEYS
                or prod(self.evidence.sizes[each.type] for each in keys) > _MOST_CHOICES
            ):
                return
            breaches = self._breaches(clause, are_distinct=True) & self._states
            self._steps -= 3 + breaches.size // _WORDS_A_STEP
            if not breaches.any():
                self._closed.append(chosen)
                yield chosen
                return
            missed = [self._row(keys, breaches)]
            self._rows += missed
        if room:
            options = (
                reduce(and_, missed) if room == 1 else min(missed, key=lambda it: (it & ~barred).bit_count())
            )
            for at in members(options & ~barred):
                if self._steps > 0:
                    yield from self._hitting(chosen | 1 << at, barred, room - 1)
                barred |= 1 << at

    def _breaches(self, clause: Sequence[_Literal], *, are_distinct: bool) -> Array:
        """For each choice of its open keys, the states in which all the literals are false."""
        evidence, keys = self.evidence, _open_keys(clause)
        axes = dict(zip(keys, np.ix_(*(range(evidence.sizes[each.type]) for each in keys)), strict=True))
        found = evidence.every_state
        for key, axis in axes.items():
            found = found & evidence.exists[key.type][axis]
        for literal in clause:
            truth = evidence.truth(literal.atom)[tuple(axes.get(key, key.position) for key in literal.keys)]
            found = found & (~truth if literal.truth else truth)
        for one, other in combinations(keys, 2) if are_distinct else ():
            if one.type == other.type:
                found = found * (axes[one] != axes[other])[..., None]
        return found

    def _row(self, keys: Sequence[_Key], breaches: Array) -> int:
        """The literals that hold in one of the breaches, with the keys that it leaves open chosen at random."""
        entries = np.flatnonzero(breaches)
        *values, word = np.unravel_index(self._random.choice(entries), breaches.shape)
        bit = np.uint64(self._random.choice(list(members(int(breaches[(*values, word)])))))
        chosen = dict(zip(keys, map(int, values), strict=True))
        for key in (each for each in self._keys if each not in chosen):
            free = {*np.flatnonzero(self.evidence.exists[key.type][:, word] >> bit & 1).tolist()}
            free -= {value for other, value in chosen.items() if other.type == key.type}
            chosen[key] = self._random.choice(sorted(free)) if free else -1
        numbers = np.array([chosen[key] for key in self._keys], np.intp)
        truths = self.evidence.rows[self._starts + self._strides @ numbers.clip(0), word] >> bit & 1
        # A setup with too few values for a literal's keys says nothing against it.
        hits = (truths == self._truths) | (self._strides @ (numbers < 0) > 0)
        return int.from_bytes(np.packbits(hits, bitorder="little").tobytes(), "little")

    def guesses(self, clause: list[_Literal]) -> Iterator[Guess]:
        """From the most that play bears out, down to the clause itself in the suspect's phase."""
        tight = list(clause)
        for at, literal in enumerate(clause):
            for tighter in self._tighter(literal):
                other = [*tight[:at], tighter, *tight[at + 1 :]]
                if (self._breaches(other, are_distinct=True) & self._states).any():
                    break
                tight = other
        for literals in (tight, clause):
            are_distinct = bool((self._breaches(literals, are_distinct=False) & self._states).any())
            breaches = self._breaches(literals, are_distinct=are_distinct)
            phases = [at for at, states in enumerate(self.evidence.in_phase) if not (breaches & states).any()]
            cost = sum(each.cost for each in literals) + 0.2 * (len(phases) < len(self.evidence.phases))
            left = {*range(len(self.evidence.phases))} - {*phases}
            is_bold = bool(left) and len({*phases} - {*self.evidence.final}) > 1
            found = [Guess(cost, self._text(literals, phases, are_distinct=are_distinct), is_bold)]
            if self.phase is not None and len(phases) > 1:
                narrow = Guess(cost - 0.2, self._text(literals, [self.phase], are_distinct=are_distinct))
                # What fails in many phases is likely to hold in most others by chance.
                found.insert(len(left - {*self.evidence.final}) <= _FEW_PHASES, narrow)
            yield from found if literals or self.phase is not None else ()

    def _tighter(self, literal: _Literal) -> Iterator[_Literal]:
        atoms, step = self.evidence.atoms, -1 if literal.truth else 1
        number, own = literal.atom + step, atoms[literal.atom]
        while 0 <= number < len(atoms) and atoms[number][:3] == own[:3] and own.relation == "<=":
            if (atoms[number].bound - own.bound) * step > 0:
                yield literal._replace(atom=number)
            number += step

    def _text(self, clause: Sequence[_Literal], phases: Collection[int], *, are_distinct: bool) -> str:
        """The same for a clause whatever values it was found for."""
        evidence, clause = self.evidence, sorted(clause, key=lambda each: (not each.truth, each.atom))
        # A key that has many values comes last: a proof takes the others one by one.
        keys = sorted(_open_keys(clause), key=lambda each: evidence.sizes[each.type])
        kinds = [each.type for each in keys]
        names = dict(zip(keys, self.wording.key_names(kinds), strict=True))
        parts = [
            evidence.atoms[each.atom].text(
                evidence.measures, [names.get(key) or self._named(key) for key in each.keys], each.truth
            )
            for each in clause
        ]
        tests = [evidence.measures[each] for each in evidence.phases]
        excused = [each.text for at, each in enumerate(tests) if at not in phases]
        if len(excused) > len(phases):
            denials = [tests[at].denial for at in phases if at not in evidence.final or at == self.phase]
            excused = [f"({' and '.join(denials)})" if len(denials) > 1 and parts else " and ".join(denials)]
        text, pairs = " or ".join([*excused, *parts]), combinations(keys, 2)
        tests_ = [f"{names[a]} != {names[b]}" for a, b in pairs if are_distinct and a.type == b.type]
        where = f" if {' and '.join(tests_)}" if tests_ else ""
        return f"all({text}{self.wording.loops([*names.values()], kinds)}{where})" if keys else text

    def _named(self, key: _Key) -> str:
        assert key.position is not None
        if isinstance(key.type, types.EnumType):
            return f"{key.type}.{key.type.members[key.position]}"
        if isinstance(key.type, types.GridType):
            return f"{key.type}({key.position} // {key.type}.columns, {key.position} % {key.type}.columns)"
        return f"{key.type}({key.position})"
