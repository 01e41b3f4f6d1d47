"""Selling the lot

There is no bidding, only one price. If it is too low, the other player gets a bargain. If it is too high,
the seller has to pay it.
"""

from rulewright.spec import action, require, rule

from .components import Side, rival
from .drawing import is_selling
from .rulings import BuyerWithoutRoom
from .state import Phase, after, has_room, now


@action("Naming a price", cites=["M-price-1"])
def name_price(by: Side, amount: int) -> None:
    """Once the lot has a tile, the seller may name one price for the whole of it: any amount, 0 included."""
    require(is_selling(by))
    require(now.lot)
    require(amount >= 0)
    after.price = amount
    after.phase = Phase.answering


@rule("First refusal", cites=["M-price-2"])
def has_first_refusal(side: Side) -> bool:
    """When the price is named, the other player decides whether to buy."""
    return now.phase == Phase.answering and side == rival(now.active)


@action("Accepting", cites=["M-price-2"])
def accept(by: Side) -> None:
    """If you accept, you buy the lot at the named price. {BuyerWithoutRoom}"""
    require(has_first_refusal(by))
    require(BuyerWithoutRoom.may_buy or has_room(by, len(now.lot)))
    buy(by)


@action("Declining", cites=["M-price-3"])
def decline(by: Side) -> None:
    """If you decline, the seller must buy the lot, at their own price."""
    require(has_first_refusal(by))
    buy(now.active)


@rule("Paying", cites=["M-buy-1", "M-credit-1"])
def buy(buyer: Side) -> None:
    """The buyer pays the bank, never the other player. The bank lends any amount without interest, so
    money can fall below 0.
    """
    after.money[buyer] = now.money[buyer] - now.price
    after.bank = now.bank + now.price
    after.price = 0
    after.active = buyer
    after.phase = Phase.loading
