"""Telling a different reading from a bug.

Every game is heard again under each other reading that is still possible. One that fits worse is ruled out, and
the game is kept as evidence. One that fits better, and no worse on any evidence, is adopted.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, product, zip_longest
from math import inf
from typing import NamedTuple, TypeAlias

from rulewright.conform.judging.blame import Bucket
from rulewright.conform.judging.discrepancies import OF_THE_RULES, Discrepancy, Script
from rulewright.conform.judging.explaining import Explainer
from rulewright.conform.judging.referee import Exchange, Referee
from rulewright.conform.planning.oracle import oracle_for
from rulewright.ir.analysis import body_of, playing_functions, reach, rulings_asked
from rulewright.ir.source import Span
from rulewright.ir.spec import Spec
from rulewright.ir.specialising import specialised
from rulewright.search.coverage import coverage_map
from rulewright.semantics.codec import BadValue
from rulewright.semantics.families import listed
from rulewright.semantics.setup import other_readings

Readings: TypeAlias = dict[str, str]

#: How often several readings at once are tried on one symptom.
_TRIES = 3
#: How many games with one symptom are kept, to be heard again under the readings that are in force in the end.
_KEPT = 5


class _Fit(NamedTuple):
    #: The numbers of the moves that go wrong, and then infinity. So the greater of two fits better.
    fit: tuple[float, ...]
    messages: tuple[str, ...]


class _Evidence(NamedTuple):
    script: Script
    transcript: list[Exchange]


class Diagnosis:
    def __init__(
        self, spec: Spec, asked: Mapping[str, str], ignore: Collection[str], *, is_open: bool = True
    ) -> None:
        self._spec, self._asked, self._ignore = spec, dict(asked), ignore
        #: The readings that the engine follows instead of those asked for.
        self.adopted: Readings = {}
        #: For each of them, the game that showed it, and what had looked wrong there.
        self._shown_by: dict[str, Script] = {}
        self._explained: dict[str, Discrepancy] = {}
        self._evidence: list[_Evidence] = []
        self._disputed = defaultdict[object, list[_Evidence]](list)
        #: Rulings on which the engine has followed two readings. That is a bug, judged by the one asked for.
        self._pinned = set[str]() if is_open else set(spec.rulings)
        self._tries = Counter[object]()
        #: The other readings that fit all games as well as those in force.
        self.possible = self._alternatives()

    def undetermined(self) -> dict[str, list[str]]:
        in_force = self._asked | self.adopted
        return {
            id: [in_force[id], *others]
            for id in self._spec.rulings
            if (others := [reading for ruling, reading in self.possible if ruling == id])
        }

    def consider(self, script: Script, referee: Referee) -> list[Script]:
        """Learns from a game. If the readings in force change, it returns the games to play again."""
        game = _Evidence(script, referee.transcript)
        objections = [each for each in referee.discrepancies if each.kind in OF_THE_RULES]
        if not self.possible and not (objections and self.adopted):
            return []
        for objection in objections:
            if len(kept := self._disputed[objection.kind, objection.subjects]) < _KEPT:
                kept.append(game)
        now = self._hear(game, {}) if objections else _Fit((inf,), ())
        heard = {
            each: self._hear(game, dict([each])) if objections or self._matters(referee, *each) else now
            for each in self.possible
        }
        better = [
            dict([each])
            for each, it in sorted(heard.items(), key=lambda item: item[1].fit, reverse=True)
            if it.fit > now.fit
        ]
        change = better[0] if better else None
        if change is None and objections:
            symptom = objections[0].kind, objections[0].subjects
            self._tries[symptom] += 1
            if self._tries[symptom] <= _TRIES:
                change = next(self._combinations(game, now, heard), None)
        if change is not None:
            self._evidence.append(game)
            self._shown_by |= dict.fromkeys(change, script)
            left = self._hear(game, change).messages
            mended = next((each for each in objections if each.message not in left), objections[0])
            self._explained |= dict.fromkeys(change, mended)
            self._put_in_force(self.adopted | change)
            return [script]
        for id in [each for each in self.adopted if objections and each not in self._pinned]:
            if self._hear(game, {id: script.readings[id]}).fit > now.fit:
                return [script, self._pin(id)]
        if worse := [each for each, it in heard.items() if it.fit < now.fit]:
            self._evidence.append(game)
            self.possible = [each for each in self.possible if each not in worse]
        return []

    def reheard(self) -> Iterator[tuple[Script, Referee]]:
        """The games that were kept, as the engine played them then, under the readings in force."""
        for game in list(chain(self._evidence, *self._disputed.values())):
            yield game.script, self._referee(game, {})[0]

    def adopt(self, ruling: str, reading: str) -> None:
        """Puts a possible reading in force for good, on evidence that no single game holds."""
        self.adopted[ruling] = reading
        self._pinned.add(ruling)
        self.possible = [each for each in self.possible if each[0] != ruling]

    def revise(self, buckets: Sequence[Bucket], explainer: Explainer) -> list[Script]:
        """Goes over the readings once the mistakes are known. If any changes, it returns the games to play again."""
        adopted = [id for id in self.adopted if id not in self._pinned]
        if doubted := [
            id for id in adopted if any(self._speaks_against(each, id, explainer) for each in buckets)
        ]:
            return list(map(self._pin, doubted))
        if needless := [id for id in adopted if (id, self._asked[id]) in self.possible]:
            # Readings that were adopted later explain as much.
            self._put_in_force({id: it for id, it in self.adopted.items() if id != needless[0]})
            return [self._shown_by[needless[0]]]
        for bucket, (ruling, reading) in product(buckets, self.possible):
            # A bug that spoils the same value in the same moves keeps a reading from ever fitting better.
            if not bucket.hypothesis and explainer.needs(bucket, {ruling: reading}):
                self.adopt(ruling, reading)
                return [replace(bucket.shortest().game, readings=self._asked)]
        return []

    def _speaks_against(self, bucket: Bucket, ruling: str, explainer: Explainer) -> bool:
        """Whether the reading's own rules still show the symptom that it seemed to explain.

        Giving a tie to the first seat, say, looks like a tie-break by money in every second game. A mistake that
        is there under the reading asked for as well is no objection, unless it explains as much alone.
        """
        spec, coverage = self._spec, coverage_map(self._spec)
        in_force = self._asked | self.adopted
        now, otherwise = (
            _spans_in_play(spec, each) for each in (in_force, in_force | {ruling: self._asked[ruling]})
        )
        if hypothesis := bucket.hypothesis:
            return hypothesis.mutant.span in now - otherwise or explainer.also_gives(
                hypothesis, self._explained[ruling]
            )
        rules = {id for id, it in spec.rules.items() if _asks(spec, it.function, ruling, into_rules=False)}
        rules.update(id for span in now - otherwise for id in coverage.rules_around(span))
        return bucket.rule in rules and any(map(self._explained[ruling].is_like, bucket.discrepancies))

    def _pin(self, id: str) -> Script:
        self._pinned.add(id)
        self._put_in_force({ruling: it for ruling, it in self.adopted.items() if ruling != id})
        return self._shown_by[id]

    def _matters(self, referee: Referee, ruling: str, reading: str) -> bool:
        """Whether the reading changes anything in a game. This is several times faster than hearing it."""
        ours, theirs = referee.rules, referee.oracle.under({ruling: reading}).rules
        spec, states = self._spec, referee.states
        shown = [name for name in spec.observables.values() if _asks(spec, name, ruling)]
        acting = {name for name, it in spec.actions.items() if _asks(spec, it.effect, ruling)}
        guarded = [
            (ours.lister(it), theirs.lister(it))
            for it in spec.actions.values()
            if ruling in rulings_asked(spec, *(each.condition for each in it.guards))
        ]
        if theirs.opening() != states[0]:
            return True
        for state, move, after in zip_longest(states, referee.played, states[1:]):
            if move and move.action in acting and theirs.apply(state, move) != after:
                return True
            if ours.winners(state) is None and any(
                (first := one(state)) != (second := other(state)) and [*listed(first)] != [*listed(second)]
                for one, other in guarded
            ):
                return True
            if any(theirs.evaluate(name, state) != ours.evaluate(name, state) for name in shown):
                return True
        return False

    def _combinations(
        self, game: _Evidence, now: _Fit, heard: Mapping[tuple[str, str], _Fit]
    ) -> Iterator[Readings]:
        """Readings that explain a move only together, as at the end of a game. All but one must matter alone."""
        telling = [each for each, it in heard.items() if it != now]
        for size in (2, 3):
            for chosen in combinations(heard, size):
                change = dict(chosen)
                is_promising = len(change) == size and sum(each not in telling for each in chosen) <= 3 - size
                if (
                    is_promising
                    and self._hear(game, change).fit > now.fit
                    and self._fits_the_evidence(change)
                ):
                    yield change

    def _put_in_force(self, adopted: Readings) -> None:
        asked = self._asked | {id: script.readings[id] for id, script in self._shown_by.items()}
        self.adopted = {id: it for id, it in adopted.items() if it != asked[id]}
        self._tries.clear()
        self.possible = [each for each in self._alternatives() if self._fits_the_evidence(dict([each]))]

    def _alternatives(self) -> list[tuple[str, str]]:
        others = other_readings(self._spec, self._asked | self.adopted)
        return [(id, reading) for id, reading in others if id not in self._pinned]

    def _fits_the_evidence(self, change: Readings) -> bool:
        return all(self._hear(game, change).fit >= self._hear(game, {}).fit for game in self._evidence)

    def _hear(self, game: _Evidence, change: Readings) -> _Fit:
        referee, wrong = self._referee(game, change)
        return _Fit((*sorted(wrong), inf), tuple(each.message for each in referee.discrepancies))

    def _referee(self, game: _Evidence, change: Readings) -> tuple[Referee, set[int]]:
        """One who has heard the game, and the numbers of the moves that went wrong."""
        setup = game.script.setup(self._spec, self.adopted | change)
        referee, wrong = Referee(oracle_for(setup), game.script.seed, self._ignore), set[int]()
        for exchange in game.transcript:
            known = len(referee.discrepancies)
            try:
                referee.hear(*exchange)
            except BadValue:
                break
            # A disputed move counts as played. So allowing it is no gain, if it then has the wrong effect.
            objections = (each for each in referee.discrepancies[known:] if each.kind in OF_THE_RULES)
            wrong.update(len(referee.played) + (each.kind != "differs") for each in objections)
            if not referee.is_in_step:
                break
        return referee, wrong


def _spans_in_play(spec: Spec, readings: Readings) -> set[Span]:
    live = specialised(spec, readings)
    return {node.span for node in reach(live, *body_of(live, *playing_functions(live)))}


def _asks(spec: Spec, function: str, ruling: str, *, into_rules: bool = True) -> bool:
    return ruling in rulings_asked(spec, *body_of(spec, function), into_rules=into_rules)
