"""A game that is played by hand, and can be taken back."""

from dataclasses import replace
from random import Random

from rulewright.formats.records import Record
from rulewright.formats.replay import Objection, explain, replay
from rulewright.search.policies import UNIFORM
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace, Turn
from rulewright.support.errors import IllegalMove, RulewrightError


class Hotseat:
    def __init__(self, rules: Rules, random: Random, *, rolls: bool, player: int | None = None) -> None:
        """If it `rolls`, the moves of chance are made for the players. Given a `player`, so are those of the others."""
        self.rules, self.random, self.rolls, self.player = rules, random, rolls, player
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

    @property
    def choices(self) -> list[Move]:
        """The legal moves that the person may know of."""
        return [move for move in self.legal if self.player is None or not self._is_automatic(move)]

    @property
    def turns(self) -> list[Turn]:
        return list(self._trace.turns())

    def _is_automatic(self, move: Move) -> bool:
        return self.rolls if move.by == CHANCE else self.player not in (None, move.by)

    def any_move(self) -> Move:
        if not self.legal:
            raise RulewrightError("there is no legal move")
        move = UNIFORM.choose(self.rules, self.state, self.choices or self.legal, self.random)
        if move.by == CHANCE and self.rules.odds(self.state, move) <= 0:
            raise RulewrightError(
                f"chance cannot draw `{move.action}`: none of its outcomes has odds above 0"
            )
        return move

    def roll(self) -> list[Turn]:
        """Make the moves that are made for the person. While they could also move, none is."""
        start = len(self.moves)
        for _ in range(self.rules.spec.move_cap):
            if not self.legal or not all(map(self._is_automatic, self.legal)):
                break
            self.play(self.any_move())
        return self.turns[start:]

    def undo(self) -> list[Turn]:
        """Take back the last move that was chosen, and those that were rolled after it."""
        chosen = [at for at, move in enumerate(self.moves) if not self._is_automatic(move)]
        if not chosen:
            raise RulewrightError("there is no move to take back")
        undone = self.turns[chosen[-1] :]
        self._trace = self._trace.prefix(chosen[-1])
        return undone
