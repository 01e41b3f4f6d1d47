"""Who buys, and where the money goes."""

from rulewright.spec import invariant, transition
from spec.medici_vs_strozzi.components import STARTING_MONEY, Side
from spec.medici_vs_strozzi.drawing import draw, reveal
from spec.medici_vs_strozzi.loading import discard, dock, load
from spec.medici_vs_strozzi.selling import accept, decline, name_price
from spec.medici_vs_strozzi.state import after, now

from .rounds import the_round_ends


@invariant(title="No money is lost or made", uses=[])
def money_conserved() -> bool:
    """Both houses' money and the bank's balance always add up to twice {STARTING_MONEY}."""
    return sum(now.money[side] for side in Side) + now.bank == 2 * STARTING_MONEY


@transition(title="Prices go to the bank", on=[accept, decline], uses=[])
def prices_go_to_the_bank() -> bool:
    """In a sale, the house that gets the lot pays the named price, the bank receives all of it, and the
    other house's money stays as it is.
    """
    return after.bank - now.bank == now.price and all(
        now.money[side] - after.money[side] == (now.price if side == after.active else 0) for side in Side
    )


@transition(title="An accepted lot changes hands", on=[accept], uses=[])
def accepted_lots_change_hands() -> bool:
    """A lot that is accepted goes, whole, to the house that did not draw it."""
    return after.active != now.active and after.lot == now.lot


@transition(title="A declined lot stays", on=[decline], uses=[])
def declined_lots_stay() -> bool:
    """A lot that is declined stays, whole, with the house that drew it."""
    return after.active == now.active and after.lot == now.lot


@transition(
    title="Only sales and scoring move money", on=[draw, reveal, name_price, load, discard, dock], uses=[]
)
def only_sales_and_scoring_pay() -> bool:
    """Apart from a sale, only the end of a round changes a house's money."""
    return the_round_ends() or after.money == now.money
