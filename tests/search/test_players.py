"""Computer players: that they play well, and that they never peek."""

from pathlib import Path
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.frontend.load import load_spec
from rulewright.search.beliefs import Belief
from rulewright.search.players import Players, Searcher, lineup
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

EXAMPLES = Path(__file__).parents[2] / "examples"

GUESSING = '''
class Player(Index):
    count = 2

class Card(Enum):
    red = auto()
    green = auto()
    blue = auto()

class Table(State):
    card: Card | None
    has_looked: bool
    guess: Card | None

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Nothing is dealt."""
    after.card = None

@action("Dealing")
def deal(by: Chance, card: Card) -> None:
    """A card is laid face down."""
    require(now.card is None)
    CONCEAL
    after.card = card

@action("Guessing")
def guess(by: Player, card: Card) -> None:
    """Name it."""
    require(by == 0 and now.card is not None)
    after.guess = card

@observable
def is_red() -> bool:
    """Whether the card is red."""
    return now.card == Card.red

@outcome("Winning")
def winners() -> set[Player] | None:
    """A right guess wins."""
    if now.guess is None:
        return None
    return {Player(0) if now.guess == now.card else Player(1)}
'''
SECRET = '''
from spec.toy.rules import Card, Player, deal, now

def is_guessed() -> bool:
    """The guess is made."""
    return now.guess is not None

@secret(kept_in=[now.card], made_by=[deal], until=is_guessed)
def card_stays_hidden(player: Player) -> bool:
    """Players know only whether it is red."""
    return now.card == Card.red
'''
PRICING = '''
class Player(Index):
    count = 2

class Table(State):
    price: int | None
    limit: int | None

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """No price is named."""
    after.price = None

@action("Naming")
def name(by: Player, price: int) -> None:
    """Name any price."""
    require(by == 0 and now.price is None)
    require(price >= 0)
    after.price = price

@action("The limit")
def limit(by: Chance, amount: int) -> None:
    """Draw a limit."""
    require(now.price is not None)
    require(1 <= amount <= 90)
    after.limit = amount

@outcome("Winning")
def winners() -> set[Player] | None:
    """A price that reaches the limit wins."""
    if (price := now.price) is None or (limit := now.limit) is None:
        return None
    return {Player(0) if price >= limit else Player(1)}
'''


def example(game, **params):
    return rules_for(Setup(load_spec(EXAMPLES, game), params))


def winners_of(rules, playouts, seed):
    trace = Trace(rules)
    return rollout(trace, Players(trace, playouts), Random(seed)).winners


def test_tic_tac_toe_is_drawn_and_never_lost():
    rules = example("tic-tac-toe")
    both = lineup(["search"], rules)
    assert not any(len(winners_of(rules, both, seed)) == 1 for seed in range(20))
    assert all(winners_of(rules, (0, both[1]), seed) != {0} for seed in range(40))


def test_search_beats_random_play_at_an_auction(medici):
    rules = rules_for(Setup(medici))
    assert [winners_of(rules, each, 0) for each in ((100, 0), (0, 100))] == [{0}, {1}]


def test_a_price_is_found_beyond_those_of_random_play(toy):
    rules = rules_for(Setup(toy(PRICING)))
    prices = [Searcher(rules, 0, 5000).move(Trace(rules), Random(seed)).args[0] for seed in range(3)]
    assert min(prices) > 70


@pytest.mark.parametrize("language", [1, 2])
def test_a_move_does_not_change_with_what_is_hidden(toy, language):
    text = GUESSING.replace("CONCEAL", "conceal(card)" if language == 2 else "")
    rules = rules_for(Setup(toy(text, SECRET if language == 1 else None, language=language)))

    def guesses(card, **options):
        trace = Trace(rules, [Move(CHANCE, "deal", (card,))])
        return [Searcher(rules, 0, 200, **options).move(trace, Random(seed)).args[0] for seed in range(12)]

    assert guesses(1) == guesses(2)
    assert set(guesses(1)) == {1, 2}
    # It does use what it has seen, and the test would notice a player who peeks.
    assert set(guesses(0)) == {0}
    assert guesses(1, peeks=True) != guesses(2, peeks=True)


def test_a_bid_does_not_change_with_the_sealed_bid_of_another(fresh_fish):
    rules = rules_for(Setup(fresh_fish, {"players": 3, "size": 6}))
    game = rollout(Trace(rules), UNIFORM, Random(0))
    at = next(at for at, move in enumerate(game.moves) if move.action == game.moves[at + 1].action == "bid")
    searches = [
        Searcher(rules, game.moves[at + 1].by, 100).options(
            game.prefix(at).play(game.moves[at].with_arg(0, amount)), Random(1)
        )
        for amount in (0, 9)
    ]
    assert searches[0] == searches[1] != []


def test_the_worlds_of_a_card_game_differ_and_look_like_the_true_one():
    rules = example("love-letter")
    game, belief, sizes = rollout(Trace(rules), UNIFORM, Random(2), 40), Belief(rules, 1), []
    for trace in map(game.prefix, range(5, len(game.moves), 3)):
        worlds = belief.worlds(trace, Random(0))
        assert [rules.view(each, 1) for each in worlds] == [rules.view(trace.state, 1)] * len(worlds)
        sizes.append(len(set(worlds)))
    assert (min(sizes) >= 1, max(sizes) > 8) == (True, True)


def test_a_position_does_not_say_who_knows_what(toy):
    setup = Setup(toy(GUESSING.replace("CONCEAL", "conceal(card)")))
    rules = rules_for(setup.from_position({"card": "blue", "has_looked": False, "guess": None}))
    with pytest.raises(RulewrightError, match="whole game"):
        Searcher(rules, 0, 10)


@pytest.mark.slow
def test_a_long_game_is_won_by_estimates_that_were_learnt():
    assert winners_of(example("catan"), (0, 0, 200, 0), 0) == {2}
