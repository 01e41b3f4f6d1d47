"""Answering a question by play: by visiting every state of a small game, or else by guided games."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from random import Random

from rulewright.ir.questions import MERIT, Question
from rulewright.search.exploring import Exploration, unbounded_argument
from rulewright.search.finding import Effort, find
from rulewright.search.guided import Trial, guided_games
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace
from rulewright.support.lazy import Lazy

_SHRINKING = 40_000


@dataclass
class Answer:
    """What is known so far. It is kept up to date, so that Ctrl-C loses nothing."""

    question: Question
    #: The best game, and the merit at its end. For a condition, only one in which it holds counts.
    trace: Trace | None = None
    merit: int | None = None
    #: No game does better than this. Minus infinity if none counts at all.
    ceiling: float = inf
    #: How the ceiling is known.
    method: str | None = None
    is_shortest: bool = False
    states: int = 0
    games: int = 0
    moves: int = 0

    @property
    def is_settled(self) -> bool:
        if self.merit is None:
            return self.ceiling == -inf
        return self.question.aim == "true" or self.merit >= self.ceiling

    def is_bettered_by(self, merit: float) -> bool:
        counts = merit == 0 if self.question.aim == "true" else merit > -inf
        return counts and (self.merit is None or merit > self.merit)


class Seeker:
    def __init__(self, answer: Answer, rules: Rules, progress: Callable[[str], None]) -> None:
        self._answer, self._rules, self._progress = answer, rules, progress
        self._is_about_a_move = answer.question.is_about_a_move
        # A varied game begins as its parent did, and the shrinker's games as the best did.
        self._known = Lazy[tuple[State, State], float](lambda turn: self._merit(*turn), limit=100_000)

    def explore(self, limit: int) -> None:
        """States are visited by breadth, so the first game to reach a merit is a shortest one."""
        answer = self._answer
        if unbounded_argument(self._rules.spec):
            return
        exploration = Exploration(self._rules, limit, checks_theorems=False)
        for _ in exploration.search():
            self._progress(f"visiting states: {exploration.visited:,}")
        states, best = exploration.states, None
        places = exploration.steps() if self._is_about_a_move else ((at, at) for at in range(len(states)))
        for before, after in places:
            if answer.is_bettered_by(merit := self._merit(states[before], states[after])):
                answer.merit, best = int(merit), (before, after if self._is_about_a_move else None)
        answer.states = len(states)
        if best:
            answer.trace, answer.is_shortest = exploration.game_to(*best), True
        if exploration.is_complete:
            answer.ceiling, answer.method = -inf if answer.merit is None else answer.merit, "explored"

    def play(self, effort: int, random: Random) -> None:
        """Plays about so many moves, or for a condition a few more than it takes, and shrinks the best game."""
        answer = self._answer
        games = self._guided(effort, random)
        if answer.question.aim != "true":
            for game in games:
                if answer.is_bettered_by(merit := max(self._merits(game), default=-inf)):
                    answer.merit, answer.is_shortest = int(merit), False
                    answer.trace = self._reaching(game)
            games = iter([answer.trace] if answer.trace and not answer.is_shortest else [])
        if found := find({MERIT: self._reaching}, games, Effort(inf, effort // 10, _SHRINKING)).get(MERIT):
            answer.trace, answer.merit = found, int(max(self._merits(found)))

    def confirm(self) -> None:
        """The last word is the interpreter's."""
        if trace := self._answer.trace:
            referee = Seeker(self._answer, Rules(self._rules.setup), self._progress)
            merits = referee._merits(again := Trace(referee._rules, trace.moves))
            assert (again.refused, merits[-1]) == ([], self._answer.merit), "the compiled rules disagree"

    def _merit(self, before: State, after: State) -> float:
        now = before if self._is_about_a_move else after
        merit: int | None = self._rules.evaluate(MERIT, now, after=after)
        return -inf if merit is None else merit

    def _merits(self, trace: Trace) -> list[float]:
        """At the opening, and after each move."""
        first = -inf if self._is_about_a_move else self._merit(trace.states[0], trace.states[0])
        return [first, *map(self._known.__getitem__, pairwise(trace.states))]

    def _reaching(self, trace: Trace) -> Trace | None:
        """The start of a game that does as well as is sought."""
        sought = self._answer.merit or 0
        lengths = (length for length, merit in enumerate(self._merits(trace)) if merit >= sought)
        return next((trace.prefix(at) for at in lengths if not trace.prefix(at).refused), None)

    def _guided(self, effort: int, random: Random) -> Iterator[Trace]:
        answer = self._answer

        def worth(trial: Trial) -> float:
            return max(self._merits(trial.trace)[1:], default=-inf)

        for trial in guided_games(self._rules, worth, random, self._rules.spec.move_cap):
            answer.games += 1
            answer.moves += trial.played
            best = "" if answer.merit is None else f", best so far {answer.question.value(answer.merit)}"
            self._progress(f"playing: {answer.games:,} games{best}")
            yield trial.trace
            if (effort := effort - max(trial.played, 10)) <= 0:
                return
