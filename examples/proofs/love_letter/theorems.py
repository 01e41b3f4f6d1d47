from rulewright.spec import Multiset, helper, invariant, ranking, secret
from spec.love_letter.parts import DECK, FACE_UP, GOAL, PLAYERS, Card, Phase, Seat, now
from spec.love_letter.rounds import still_in


@helper(uses=[])
def nobody_has_won() -> bool:
    """Until the end, everyone is short of the goal."""
    return now.phase == Phase.over or all(tokens < GOAL for tokens in now.tokens.values())


def lacking() -> int:
    return sum(not now.hands[seat] for seat in still_in())


@invariant(title="Everyone holds one card", uses=[])
def hands_are_in_order() -> bool:
    """Whoever is out holds nothing. When a card is to be played, the player in turn holds two, and the others one."""
    if now.phase in (Phase.setting_aside, Phase.turning_up):
        is_fresh = (
            not now.out
            and not any(now.hands.values())
            and len(now.aside) == int(now.phase == Phase.turning_up)
        )
        return (
            is_fresh
            and len(now.deck) + len(now.aside) + len(now.face_up) == len(DECK)
            and len(now.face_up) <= max(FACE_UP * len(now.aside) - 1, 0)
        )
    held = {
        seat: int(seat in still_in()) + int(seat == now.turn and now.phase == Phase.playing) for seat in Seat
    }
    if now.phase == Phase.over:
        return not any(now.hands[seat] for seat in now.out)
    return (
        all(len(now.hands[seat]) <= held[seat] for seat in Seat)
        and now.turn in still_in()
        and len(still_in()) > 1
        and len(now.aside) == 1
        and (now.phase != Phase.playing or all(len(now.hands[seat]) == held[seat] for seat in Seat))
        and (now.phase != Phase.replacing or (lacking() == 1 and bool(now.deck)))
        and (now.phase != Phase.drawing or len(now.deck) > lacking())
    )


@helper(uses=[hands_are_in_order])
def cards_are_counted() -> bool:
    """The cards in all places add up to the whole deck."""
    held = sum(len(now.hands[seat]) + len(now.discards[seat]) for seat in Seat)
    return len(now.deck) + len(now.aside) + len(now.face_up) + held == len(DECK)


@invariant(title="No card is lost", uses=[hands_are_in_order, cards_are_counted])
def cards_conserved() -> bool:
    """Each card is in exactly one place: the deck, aside, a hand, or someone's discards."""
    held = sum((now.hands[seat] + Multiset(now.discards[seat]) for seat in Seat), Multiset())
    return now.deck + now.aside + now.face_up + held == DECK


@secret(title="Hands stay secret", kept_in=[now.deck, now.aside, now.hands], uses=[hands_are_in_order])
def hands_stay_secret(player: Seat) -> tuple[Multiset[Card], dict[Seat, int], int, int]:
    """A player learns no more of the deck and the other hands than the cards show them."""
    return now.hands[player], {seat: len(now.hands[seat]) for seat in Seat}, len(now.deck), len(now.aside)


@ranking(uses=[nobody_has_won, hands_are_in_order])
def progress() -> tuple[int, int, int]:
    """A token is won, or a card leaves the deck, or one is played."""
    return PLAYERS * GOAL - sum(now.tokens.values()), len(now.deck), int(now.phase == Phase.playing)
