"""A move shows what its guards and odds read."""

import pytest

from rulewright.formats.replay import replay
from rulewright.prove import prove
from rulewright.semantics.rules import Rules

RULES = '''
class Player(Enum):
    north = auto()
    south = auto()

class Card(Enum):
    jack = auto()
    queen = auto()
    king = auto()

class Table(State):
    moves: int
    hand: Card

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """Nothing is dealt."""
    after.moves = 0

@action("Dealing")
def deal(by: Chance, card: Card) -> None:
    """North gets a card, face down."""
    require(now.moves == 0)
    after.hand = card
    after.moves = 1

@action("Going on")
def go_on(by: {actor}, card: Card) -> None:
    """A move that everybody sees."""
    require(now.moves == 1)
    {lines}
    after.moves = 2

@action("Passing")
def pass_(by: {actor}) -> None:
    """It is always allowed, so who is to move says nothing."""
    require(now.moves == 1)
    after.moves = 2

@outcome("Winning")
def winners() -> set[Player] | None:
    """All win."""
    return set(Player) if now.moves == 2 else None
'''

PROOFS = '''
from spec.toy.rules import Card, Player, after, deal, go_on, now

def is_out() -> bool:
    return {until}

@secret(kept_in=[now.hand], made_by=[{made_by}], until=is_out)
def hidden(player: Player) -> Card | None:
    """South knows nothing of North's card."""
    return now.hand if player == Player.north else None
'''

NORTH = "require(by == Player.north and {})"
LEAKS = {
    "chance's guard": ("Chance", "require(card == now.hand)", "deal"),
    "chance's guard on another card": ("Chance", "require(card != now.hand)", "deal"),
    "odds that are 0": ("Chance", "odds(int(card == now.hand))", "deal"),
    "odds that lean": ("Chance", "odds(10 + int(card == now.hand))", "deal"),
    "a player's guard": ("Player", NORTH.format("card == now.hand"), "deal"),
    "a guard that reads no argument": ("Player", NORTH.format("now.hand == Card.king"), "deal"),
    "a move with hidden arguments": ("Player", NORTH.format("now.hand == Card.king"), "deal, go_on"),
}


@pytest.fixture
def judge(toy):
    def verdict(actor, lines, made_by, until="False"):
        spec = toy(RULES.format(actor=actor, lines=lines), PROOFS.format(made_by=made_by, until=until))
        (found,) = prove(spec, only=["hidden"])
        for record in found.counterexamples:
            assert replay(Rules(record.setup(spec)), record).objection is None
        return found

    return verdict


@pytest.mark.parametrize("leak", LEAKS)
def test_a_move_that_gives_the_secret_away_refutes_it(judge, leak):
    verdict = judge(*LEAKS[leak])
    one, other = verdict.counterexamples
    assert (verdict.outcome, len(one.moves), len(other.moves)) == ("refuted", 2, 2)
    assert "south can tell by the last move, `go_on`" in one.note


@pytest.mark.parametrize("leak", LEAKS)
@pytest.mark.usefixtures("solver_alone")
def test_the_solver_alone_does_not_prove_it(judge, leak):
    assert judge(*LEAKS[leak]).outcome == "undecided"


@pytest.mark.parametrize("leak", LEAKS)
def test_until_excuses_it_and_is_named(judge, leak):
    verdict = judge(*LEAKS[leak], until="after.moves == 2")
    assert (verdict.outcome, verdict.released_by) == ("proved", ("go_on", "pass"))


def test_the_excused_moves_are_named_beside_a_refutation_too(judge):
    verdict = judge(*LEAKS["a player's guard"], until="now.moves == 0 and after.hand == Card.jack")
    assert (verdict.outcome, verdict.released_by) == ("refuted", ("deal",))


@pytest.mark.parametrize(
    ("actor", "lines", "made_by"),
    [
        ("Chance", "odds(2 + int(card == Card.king))", "deal"),
        ("Player", NORTH.format("card != Card.king"), "deal"),
        pytest.param("Player", NORTH.format("card == now.hand"), "deal, go_on", id="a card played face down"),
        pytest.param("Chance", "require(card != now.hand)", "deal, go_on", id="a card dealt from the rest"),
    ],
)
def test_a_move_that_shows_nothing_keeps_it(judge, actor, lines, made_by):
    verdict = judge(actor, lines, made_by)
    assert (verdict.outcome, verdict.released_by) == ("proved", ())


def test_an_action_that_makes_the_secret_may_show_it_in_private(toy):
    rules = RULES.format(actor="Player", lines="after.seen = now.hand")
    rules = rules.replace("    hand: Card\n", "    hand: Card\n    seen: Card\n")
    proofs = PROOFS.replace("[now.hand]", "[now.hand, now.seen]").replace("else None", "else now.seen")
    for made_by, outcome in (("deal", "refuted"), ("deal, go_on", "proved")):
        (verdict,) = prove(toy(rules, proofs.format(made_by=made_by, until="False")), only=["hidden"])
        assert verdict.outcome == outcome


def test_the_twins_of_a_sealed_bid_are_found_without_listing_every_amount(toy):
    rules = RULES.format(actor="Player", lines="require(0 <= card <= 2_000_000_000)")
    rules = rules.replace("by: Player, card: Card", "by: Player, card: int")
    (verdict,) = prove(toy(rules, PROOFS.format(made_by="deal, go_on", until="False")), only=["hidden"])
    assert verdict.outcome == "proved"
