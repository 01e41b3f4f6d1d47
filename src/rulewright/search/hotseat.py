"""A game that is played by hand, and can be taken back."""

from dataclasses import replace
from random import Random

from rulewright.formats.records import Record
from rulewright.formats.replay import Objection, explain, replay
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import MOVE_CAP
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace
from rulewright.support.errors import IllegalMove, RulewrightError


class Hotseat:
    def __init__(self, rules: Rules, random: Random, *, rolls: bool) -> None:
        """If it `rolls`, the moves of chance are made for the players."""
        self.rules, self.random, self.rolls = rules, random, rolls
        self._trace = Trace(rules)

    @property
    def moves(self) -> list[Move]:
        return self._trace.moves

    @property
    def state(self) -> State:
        return self._trace.state

    @property
    def legal(self) -> list[Move]:
        return self.rules.legal_moves(self.state)

    def follow(self, record: Record, before: int | None = None) -> Objection | None:
        """Play a record, up to the move with the index `before`, or to the first that the rules object to."""
        if before is not None and before > len(record.moves):
            raise RulewrightError(f"the record has only {len(record.moves)} moves")
        game = replay(self.rules, replace(record, moves=record.moves[:before], loop=None))
        self._trace = Trace(self.rules, game.trace.without_refused())
        return game.objection

    def play(self, move: Move) -> None:
        if self.rules.refusal(self.state, move):
            raise IllegalMove(explain(self.rules, self.state, move))
        self._trace.play_legal(move)

    def any_move(self) -> Move:
        if not self.legal:
            raise RulewrightError("there is no legal move")
        move = UNIFORM.choose(self.rules, self.state, self.legal, self.random)
        if move.by == CHANCE and self.rules.odds(self.state, move) <= 0:
            raise RulewrightError(
                f"chance cannot draw `{move.action}`: none of its outcomes has odds above 0"
            )
        return move

    def roll(self) -> list[Move]:
        """Make the moves of chance that are due. While a player could also move, none is."""
        start = len(self.moves)
        for _ in range(MOVE_CAP if self.rolls else 0):
            if {move.by for move in self.legal} != {CHANCE}:
                break
            self.play(self.any_move())
        return self.moves[start:]

    def undo(self) -> list[Move]:
        """Take back the last move that was chosen, and those that were rolled after it."""
        chosen = [at for at, move in enumerate(self.moves) if not (self.rolls and move.by == CHANCE)]
        if not chosen:
            raise RulewrightError("there is no move to take back")
        undone = self.moves[chosen[-1] :]
        self._trace = self._trace.prefix(chosen[-1])
        return undone
