"""One round: the deal, the turns and the cards' effects."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from rulewright import IllegalMove

from .options import Readings
from .pieces import CARDS, VALUE, Player, full_deck

Json = dict[str, Any]

FACE_UP_WITH_TWO_PLAYERS = 3
GUESSES = tuple(card for card in CARDS if card != "guard")


class Round:
    def __init__(self, players: int, starter: int, readings: Readings) -> None:
        self.readings = readings
        self.players = [Player(seat) for seat in range(players)]
        self.deck = full_deck()
        self.aside: str | None = None
        self.face_up: list[str] = []
        self.active = self.players[starter]
        self.over = False
        # The chance moves that are due, each with the player, if any, who gets its card.
        self.due: deque[tuple[str, Player | None]] = deque([("set_aside", None)])
        if players == 2:
            self.due += [("turn_up", None)] * FACE_UP_WITH_TWO_PLAYERS
        self.due += [("draw", player) for player in (self.active, *self._rivals(), self.active)]

    @property
    def actor(self) -> int | str:
        return "chance" if self.due else self.active.seat

    def choices(self) -> Iterator[tuple[str, Json]]:
        if self.due:
            action, _ = self.due[0]
            for card in CARDS:
                if self.deck[card]:
                    yield action, {"card": card}
        else:
            for card in self.active.playable():
                for args in self._ways_to_play(card):
                    yield card, args

    def apply(self, action: str, args: Mapping[str, Any]) -> None:
        """Make the actor's move, or raise IllegalMove and leave the round as it was."""
        if self.due:
            self._deal(action, args.get("card"))
        else:
            self._play(action, args)
        # A turn lasts until its card is played, and any card lost to a Prince is replaced.
        if not self.due and len(self.active.hand) < 2:
            self._end_turn()

    def winners(self) -> list[int]:
        strengths = {player.seat: player.strength() for player in self.players if not player.out}
        best = [seat for seat, strength in strengths.items() if strength == max(strengths.values())]
        return [] if len(best) > 1 and self.readings.round_tie == "nobody" else best

    # Who may do what

    def _rivals(self) -> list[Player]:
        """The other players who are still in, in the order of their next turns."""
        seat = self.active.seat
        return [player for player in self.players[seat + 1 :] + self.players[:seat] if not player.out]

    def _targets(self, card: str) -> list[int | None]:
        exposed: list[int | None] = [player.seat for player in self._rivals() if not player.protected]
        if card == "prince":
            return [self.active.seat, *exposed]
        return exposed or [self.active.seat if self.readings.no_target == "oneself" else None]

    def _ways_to_play(self, card: str) -> list[Json]:
        match card:
            case "guard":
                return [
                    {"target": target, "guess": guess}
                    for target in self._targets(card)
                    for guess in ((None,) if target is None else GUESSES)
                ]
            case "priest" | "baron" | "prince" | "king":
                return [{"target": target} for target in self._targets(card)]
            case _:
                return [{}]

    # The moves. Each makes all of its checks before it changes anything.

    def _deal(self, action: str, card: str | None) -> None:
        expected, receiver = self.due[0]
        require(action == expected, f"the next move is {expected}")
        if card is None or not self.deck[card]:
            raise IllegalMove(f"the deck holds no {card}")
        self.due.popleft()
        self.deck[card] -= 1
        if receiver is not None:
            receiver.hand.append(card)
        elif action == "turn_up":
            self.face_up.append(card)
        else:
            self.aside = card

    def _play(self, card: str, args: Mapping[str, Any]) -> None:
        player = self.active
        require(card in player.hand, f"seat {player.seat} holds no {card}")
        require(card in player.playable(), f"the countess forbids the {card}")
        ways = self._ways_to_play(card)
        chosen = {name: args.get(name) for name in ways[0]}
        require(chosen in ways, f"the {card} cannot be played with {chosen}")

        player.discard(card)
        if card == "handmaid":
            player.protected = True
        elif (target := chosen.get("target")) is not None:
            self._strike(card, self.players[target], chosen.get("guess"))

    # What follows by itself

    def _strike(self, card: str, target: Player, guess: str | None) -> None:
        """A Priest is missing here, because a look at a card changes nothing on the table."""
        player = self.active
        match card:
            case "guard" if target.card == guess:
                target.knock_out()
            case "baron" if target.card != player.card:
                min(player, target, key=lambda each: VALUE[each.card]).knock_out()
            case "king":
                player.hand, target.hand = target.hand, player.hand
            case "prince":
                target.discard(target.card)
                if not target.out:
                    self._replace_card(target)

    def _replace_card(self, player: Player) -> None:
        if self.deck.total():
            self.due.append(("draw", player))
        elif self.readings.empty_deck == "knocked-out":
            player.knock_out()
        else:
            assert self.aside is not None  # The round ends with this turn, so it is needed only once.
            player.hand.append(self.aside)
            self.aside = None

    def _end_turn(self) -> None:
        if sum(not player.out for player in self.players) == 1 or not self.deck.total():
            self.over = True
        else:
            self.active = self._rivals()[0]
            self.active.protected = False
            self.due.append(("draw", self.active))


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise IllegalMove(otherwise)
