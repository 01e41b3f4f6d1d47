"""A round"""

from rulewright.spec import (
    Chance,
    Multiset,
    action,
    conceal,
    odds,
    opening,
    outcome,
    require,
    rule,
    show,
    then,
)

from .parts import DECK, FACE_UP, GOAL, PLAYERS, Card, Phase, Seat, after, now
from .rulings import RoundTie


def still_in() -> set[Seat]:
    return set(Seat) - now.out


def in_turn_order() -> list[Seat]:
    return [Seat(now.turn + steps) for steps in range(PLAYERS) if Seat(now.turn + steps) in still_in()]


def rank(seat: Seat) -> int:
    return sum(now.hands[seat])


@opening("The start")
def set_up() -> None:
    """Shuffle the {len(DECK)} cards: {DECK}. The first seat begins."""
    after.deck = DECK


@action("Setting a card aside")
def set_aside(by: Chance, card: Card) -> None:
    """Each round begins by setting the top card aside, face down."""
    require(now.phase == Phase.setting_aside)
    require(card in now.deck)
    odds(now.deck.count(card))
    conceal(card)
    after.deck = now.deck - Multiset([card])
    after.aside = Multiset([card])
    after.phase = Phase.turning_up if FACE_UP > 0 else Phase.drawing


@action("With two players")
def turn_up(by: Chance, card: Card) -> None:
    """With two players, lay the next three cards aside too, face up."""
    require(now.phase == Phase.turning_up)
    require(card in now.deck, openly=True)
    odds(now.deck.count(card))
    after.deck = now.deck - Multiset([card])
    after.face_up = now.face_up + Multiset([card])
    if len(now.face_up) + 1 == FACE_UP:
        after.phase = Phase.drawing


@action("Drawing")
def draw(by: Chance, card: Card) -> None:
    """Each player draws a card, and keeps it hidden. Your turn begins by drawing a second one."""
    require(now.phase in (Phase.drawing, Phase.replacing))
    require(card in now.deck)
    odds(now.deck.count(card))
    conceal(card)
    seat = next((seat for seat in in_turn_order() if not now.hands[seat]), now.turn)
    show(card=card, to=seat)
    after.deck = now.deck - Multiset([card])
    after.hands[seat] = now.hands[seat] + Multiset([card])
    if now.phase == Phase.replacing:
        then(end_turn())
    elif now.hands[seat]:
        after.phase = Phase.playing


def discard(seat: Seat, card: Card) -> None:
    after.hands[seat] = now.hands[seat] - Multiset([card])
    after.discards[seat] = [*now.discards[seat], card]


def discard_hand(seat: Seat) -> None:
    show(discarded=now.hands[seat])
    if (card := max(now.hands[seat], default=None)) is not None:
        discard(seat, card)


@rule("Out of the round")
def knock_out(seat: Seat) -> None:
    """A player who is out discards their card face up, and takes no more turns in this round."""
    discard_hand(seat)
    after.out = now.out | {seat}


@rule("The end of a turn")
def end_turn() -> None:
    """The round ends if the deck is empty, or only one player is left. Otherwise the next player who is still in
    takes a turn.
    """
    if not now.deck or len(still_in()) <= 1:
        end_round()
    else:
        following = next((seat for seat in in_turn_order() if seat != now.turn), now.turn)
        after.turn = following
        after.protected = now.protected - {following}
        after.phase = Phase.drawing


def standing(seat: Seat) -> tuple[int, int]:
    return rank(seat), sum(now.discards[seat])


@rule("The winner of a round")
def round_winners() -> set[Seat]:
    """Of those who are still in, the highest card wins, and then the highest sum of discards. {RoundTie}"""
    best = {seat for seat in still_in() if all(standing(seat) >= standing(other) for other in still_in())}
    return best if RoundTie.all_tied or len(best) == 1 else set()


@rule("The end of a round")
def end_round() -> None:
    """If several players are still in, they show their cards. The winner takes a token, and begins the next round."""
    if len(still_in()) > 1:
        show(hands=now.hands)
    after.tokens = {seat: now.tokens[seat] + int(seat in round_winners()) for seat in Seat}
    if any(now.tokens[seat] + 1 >= GOAL for seat in round_winners()):
        after.phase = Phase.over
    else:
        after.turn = min(round_winners(), default=now.turn)
        gather_the_cards()


def gather_the_cards() -> None:
    after.phase = Phase.setting_aside
    after.deck = DECK
    after.aside = Multiset()
    after.face_up = Multiset()
    after.hands = {seat: Multiset() for seat in Seat}
    after.discards = {seat: [] for seat in Seat}
    after.out = set()
    after.protected = set()


@outcome("Winning")
def winners() -> set[Seat] | None:
    """The first to have {GOAL} tokens wins the game."""
    return {seat for seat in Seat if now.tokens[seat] >= GOAL} if now.phase == Phase.over else None
