"""How many planted mistakes the vectors, the live test and the theorems notice."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from random import Random

from rulewright.conform.audit import breaches, claims_of
from rulewright.conform.engine import spec_engine
from rulewright.conform.mutants import Mutant, mutants_of
from rulewright.conform.reducing import walk
from rulewright.conform.tester import Options, Tester
from rulewright.conform.vectors import vectors
from rulewright.errors import RulewrightError
from rulewright.lang.analysis import body_of, callee, reach
from rulewright.lang.spec import Spec
from rulewright.run.codec import Json
from rulewright.run.moves import Move, decode_move
from rulewright.run.playing import play, random_style
from rulewright.run.records import Record
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup, complete_readings
from rulewright.run.workers import Workers

CHECKS = ("vectors", "test", "theorems")
#: The live test plays this many games, which is fewer than a quick engine gets in the default time.
LIVE_GAMES = 150
_THEOREM_BOARDS, _THEOREM_GAMES, _THEOREM_MOVES = 2, 4, 400
_CHUNK = 32


@dataclass(frozen=True)
class Fate:
    mutant: Mutant
    noticed_by: tuple[str, ...]


@dataclass(frozen=True)
class _Game:
    params: dict[str, Json]
    moves: Sequence[Move]
    #: The observables that are compared at the start and after each move, or None for all.
    compared: Sequence[Collection[str]] | None = None


@dataclass(frozen=True)
class _Trials:
    """What each mutant is put through."""

    spec: Spec
    readings: dict[str, str]
    vectors: list[_Game]
    live: list[_Game]
    seed: int


def fates(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    *,
    seed: int = 0,
    games: int = LIVE_GAMES,
    only: Callable[[Mutant], bool] = lambda _: True,
    workers: Workers | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Iterator[Fate]:
    workers, readings = workers or Workers(1), complete_readings(spec, readings)
    suite = vectors(spec, params, readings, seed=seed, workers=workers, progress=progress)
    # Until it finds something, the live test sends every engine the same moves. So they are noted once.
    live, engine = list[_Game](), spec_engine(spec, readings, lists_moves=False)
    tester = Tester(spec, engine, Options(params, readings, seed, games=games), workers, progress)
    tester.on_game = lambda script: live.append(_Game(script.params, script.moves))
    if tester.run().is_interrupted:
        raise KeyboardInterrupt
    trials = _Trials(spec, readings, [_game_of(spec, each) for each in suite.records.values()], live, seed)
    mutants = mutants_of(spec, readings)[1]
    chosen = [index for index, each in enumerate(mutants) if only(each)]
    chunks = [(trials, chosen[start : start + _CHUNK]) for start in range(0, len(chosen), _CHUNK)]
    for (_, indexes), results in zip(chunks, workers.map(_try, chunks), strict=True):
        yield from map(Fate, (mutants[index] for index in indexes), results)
        progress(f"trying mutants: {chosen.index(indexes[-1]) + 1} of {len(chosen)}")


def _game_of(spec: Spec, record: Record) -> _Game:
    setup = Setup(spec, record.params)
    compared = [tuple(record.expect), *(tuple(entry.get("expect", ())) for entry in record.moves)]
    return _Game(record.params, [decode_move(setup, entry) for entry in record.moves], compared)


def _try(task: tuple[_Trials, list[int]]) -> list[tuple[str, ...]]:
    trials, indexes = task
    base, mutants = mutants_of(trials.spec, trials.readings)
    originals = [[_Original(trials, game) for game in games] for games in (trials.vectors, trials.live)]
    results = []
    for index in indexes:
        rival = _Rival(mutants[index], base, trials.readings)
        noticed = [any(map(rival.departs_from, games)) for games in originals]
        results.append(tuple(compress(CHECKS, [*noticed, rival.breaks_a_theorem(trials)])))
    return results


class _Original:
    """A game as the spec plays it."""

    def __init__(self, trials: _Trials, game: _Game) -> None:
        self.game, self._trials = game, trials

    @cached_property
    def rules(self) -> Rules:
        return rules_for(Setup(self._trials.spec, self.game.params, self._trials.readings))

    @cached_property
    def steps(self) -> list[tuple[Move, State | None]]:
        """Each move with the state that it leads to, if it is legal."""
        return [
            (move, self.rules.apply(state, move) if is_legal else None)
            for state, move, is_legal in walk(self.rules, self.game.moves)
        ]


class _Rival:
    """A mutant. While it is in the same state as the spec, only what uses the changed function is worked out."""

    def __init__(self, mutant: Mutant, base: Spec, readings: dict[str, str]) -> None:
        self._spec, self._readings = mutant.planted(base), readings
        self._rules: dict[str, Rules | None] = {}

        def is_touched(name: str) -> bool:
            return mutant.function in (name, *map(callee, reach(base, *body_of(base, name))))

        self._actions = {name for name, action in base.actions.items() if is_touched(action.effect)}
        self._observables = {name for name, function in base.observables.items() if is_touched(function)}
        guards = [guard.condition for action in base.actions.values() for guard in action.guards]
        if "winners" in self._observables or any(node is mutant.old for node in reach(base, *guards)):
            self._observables.add("to_move")

    def _rules_with(self, params: dict[str, Json]) -> Rules | None:
        """None if the mistake makes these parameters unfit for play."""
        if (key := repr(params)) not in self._rules:
            try:
                self._rules[key] = rules_for(Setup(self._spec, params, self._readings))
            except RulewrightError:
                self._rules[key] = None
        return self._rules[key]

    def departs_from(self, original: _Original) -> bool:
        ours, compared = original.rules, original.game.compared
        if (theirs := self._rules_with(original.game.params)) is None:
            return True
        right, state, names = ours.opening(), theirs.opening(), [*self._spec.observables, "to_move"]

        def looks_different(position: int) -> bool:
            suspects = self._observables if state == right else names
            return any(
                _observed(theirs, state, name) != _observed(ours, right, name)
                for name in suspects
                if compared is None or name in compared[position]
            )

        if looks_different(0):
            return True
        for position, (move, after) in enumerate(original.steps, start=1):
            if state == right and move.action not in self._actions and "winners" not in self._observables:
                state = state if after is None else after
            elif (theirs.refusal(state, move) is None) != (after is not None):
                return True
            elif after is not None:
                state = theirs.apply(state, move)
            right = right if after is None else after
            if after is not None and looks_different(position):
                return True
        return False

    def breaks_a_theorem(self, trials: _Trials) -> bool:
        """On games that the mutant plays by its own rules. This evaluates the theorems, and proves nothing."""
        random, boards = Random(trials.seed), {repr(each.params): each.params for each in trials.vectors}
        for params in list(boards.values())[:_THEOREM_BOARDS]:
            if (rules := self._rules_with(params)) is None:
                continue
            claims = claims_of(rules.setup)
            for _ in range(_THEOREM_GAMES):
                moves = [
                    move for move, _ in play(rules, random_style(self._spec, random), random, _THEOREM_MOVES)
                ]
                if any(breaches(rules, claims, moves)):
                    return True
        return False


def _observed(rules: Rules, state: State, name: str) -> Json:
    return rules.to_move(state) if name == "to_move" else rules.evaluate(rules.spec.observables[name], state)
