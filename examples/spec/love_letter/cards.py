"""The cards

In your turn, discard one of your two cards, and do what it says. The number on a card is its rank.
"""

from rulewright.spec import Multiset, action, require, rule, show, then

from .parts import Card, Phase, Seat, after, now
from .rounds import discard, discard_hand, end_turn, knock_out, rank, still_in
from .rulings import EmptyDeck, NoTarget


@rule("Playing a card")
def may_play(seat: Seat, card: Card) -> bool:
    """You play in your own turn, once you have drawn, and a card that you hold."""
    return now.phase == Phase.playing and seat == now.turn and card in now.hands[seat]


def exposed() -> set[Seat]:
    return still_in() - now.protected - {now.turn}


@rule("Choosing a player")
def may_choose(target: Seat | None) -> bool:
    """Choose another player who is still in, and is not protected. {NoTarget}"""
    if exposed():
        return target in exposed()
    return target is None if NoTarget.no_effect else target == now.turn


@action("Guard (1)")
def guard(by: Seat, target: Seat | None, guess: Card | None) -> None:
    """Choose a player, and name any card but the Guard. If they hold it, they are out."""
    require(may_play(by, Card.guard), openly=True)
    require(may_choose(target))
    require((guess is None) == (target is None))
    require(guess != Card.guard)
    discard(by, Card.guard)
    if target is not None:
        then(accuse(target, guess))
    then(end_turn())


def accuse(target: Seat, guess: Card | None) -> None:
    show(is_right=guess in now.hands[target])
    if guess in now.hands[target]:
        knock_out(target)


@action("Priest (2)")
def priest(by: Seat, target: Seat | None) -> None:
    """Choose a player, and look at their card."""
    require(may_play(by, Card.priest), openly=True)
    require(may_choose(target))
    discard(by, Card.priest)
    if target is not None:
        show(hand=now.hands[target], to=by)
    then(end_turn())


@action("Baron (3)")
def baron(by: Seat, target: Seat | None) -> None:
    """Choose a player, and compare your cards in private. Whoever has the lower one is out."""
    require(may_play(by, Card.baron), openly=True)
    require(may_choose(target))
    discard(by, Card.baron)
    if target is not None:
        then(duel(by, target))
    then(end_turn())


def duel(one: Seat, other: Seat) -> None:
    show(hand=now.hands[one], to=other)
    show(hand=now.hands[other], to=one)
    loser = None if rank(one) == rank(other) else min(one, other, key=rank)
    show(loser=loser)
    if loser is not None:
        knock_out(loser)


@action("Handmaid (4)")
def handmaid(by: Seat) -> None:
    """You are protected until your next turn."""
    require(may_play(by, Card.handmaid), openly=True)
    discard(by, Card.handmaid)
    after.protected = now.protected | {by}
    then(end_turn())


@action("Prince (5)")
def prince(by: Seat, target: Seat) -> None:
    """Choose a player who is not protected, or yourself. They discard their card, and draw another. {EmptyDeck}"""
    require(may_play(by, Card.prince), openly=True)
    require(is_free_of_the_countess(by), openly=True)
    require(target == by or target in exposed())
    discard(by, Card.prince)
    then(change_card(target))


def change_card(target: Seat) -> None:
    if Card.princess in now.hands[target] or (not now.deck and EmptyDeck.knocked_out):
        knock_out(target)
        then(end_turn())
    elif now.deck:
        discard_hand(target)
        after.phase = Phase.replacing
    else:
        discard_hand(target)
        then(take_the_card_aside(target))
        then(end_turn())


def take_the_card_aside(seat: Seat) -> None:
    show(hand=now.aside, to=seat)
    after.hands[seat] = now.aside
    after.aside = Multiset()


@action("King (6)")
def king(by: Seat, target: Seat | None) -> None:
    """Choose a player, and exchange cards with them."""
    require(may_play(by, Card.king), openly=True)
    require(is_free_of_the_countess(by), openly=True)
    require(may_choose(target))
    discard(by, Card.king)
    if target is not None:
        then(exchange(by, target))
    then(end_turn())


def exchange(one: Seat, other: Seat) -> None:
    show(hand=now.hands[one], to=other)
    show(hand=now.hands[other], to=one)
    after.hands[one] = now.hands[other]
    after.hands[other] = now.hands[one]


@action("Countess (7)")
def countess(by: Seat) -> None:
    """The Countess does nothing."""
    require(may_play(by, Card.countess), openly=True)
    discard(by, Card.countess)
    then(end_turn())


@rule("The Countess goes first")
def is_free_of_the_countess(seat: Seat) -> bool:
    """If you hold the Countess, you may not play the King or a Prince."""
    return Card.countess not in now.hands[seat]


@action("Princess (8)")
def princess(by: Seat) -> None:
    """If you discard the Princess, for whatever reason, you are out."""
    require(may_play(by, Card.princess), openly=True)
    discard(by, Card.princess)
    then(knock_out(by))
    then(end_turn())
