"""A game that is played by hand, and can be taken back."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from rulewright.formats.records import Record
from rulewright.formats.replay import Objection, explain, replay
from rulewright.search.native.searching import Option
from rulewright.search.players import Searcher, playouts_of
from rulewright.search.policies import UNIFORM
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace, Turn
from rulewright.support.errors import IllegalMove, RulewrightError

#: A hint lists so many moves, from a search so many times as long as the usual one.
_HINTS, _THOROUGH = 3, 4


class Hotseat:
    def __init__(
        self,
        rules: Rules,
        random: Random,
        *,
        rolls: bool,
        seats: Sequence[int] = (),
        playouts: Sequence[int] = (),
    ) -> None:
        """If it `rolls`, the moves of chance are made for the person. Given `seats`, so are the other players'."""
        self.rules, self.random, self.rolls, self.seats = rules, random, rolls, seats
        self._trace = Trace(rules)
        self._searchers = {
            player: Searcher(rules, player, each)
            for player, each in enumerate(playouts)
            if each and player not in seats
        }

    @property
    def player(self) -> int | None:
        """The one whose view the person has: of their seats, the first that can move. None stands for no secrets."""
        movers = self.rules.to_move(self.state)
        return next((each for each in (*movers, *self.seats) if each in self.seats), None)

    def sees(self, player: int) -> bool:
        return not self.seats or player in self.seats

    def hint(self) -> list[Option]:
        """The best moves that a search finds for the person, knowing no more than the player does."""
        if not (movers := [each.by for each in self.choices if each.by != CHANCE]):
            raise RulewrightError("you have no move to make")
        searcher = Searcher(self.rules, movers[0], playouts_of("search", self.rules) * _THOROUGH)
        # Asking does not change the luck of the game.
        if not (found := searcher.options(self._trace, Random(len(self.moves)))):
            raise RulewrightError("no search was possible here")
        rest = sorted((it for each in found for it in each), key=lambda it: -it.visits)
        return list(dict.fromkeys([found[0][0], *rest]))[:_HINTS]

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
        return [move for move in self.legal if not self.seats or not self._is_automatic(move)]

    @property
    def turns(self) -> list[Turn]:
        return list(self._trace.turns())

    def _is_automatic(self, move: Move) -> bool:
        return self.rolls if move.by == CHANCE else not self.sees(move.by)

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
            move = self.any_move()
            searcher = self._searchers.get(move.by)
            self.play(searcher.move(self._trace, self.random) if searcher else move)
        return self.turns[start:]

    def undo(self) -> list[Turn]:
        """Take back the last move that was chosen, and those that were rolled after it."""
        chosen = [at for at, move in enumerate(self.moves) if not self._is_automatic(move)]
        if not chosen:
            raise RulewrightError("there is no move to take back")
        undone = self.turns[chosen[-1] :]
        self._trace = self._trace.prefix(chosen[-1])
        return undone
