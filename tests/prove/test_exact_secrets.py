"""A player learns only what the rules say that they see."""

import json
import shutil
from pathlib import Path

import pytest

from rulewright.frontend.load import load_spec
from rulewright.prove import prove
from rulewright.prove.refuting import refute
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.sights import Sight, sights_of

EXAMPLES = Path(__file__).parents[2] / "examples"
RULES = """
class Player(Index):
    count = 2
class Card(IntEnum):
    jack = auto()
    queen = auto()
class Table(State):
    moves: int
    hand: Card
    noted: dict[Player, Card | None]
    on_the_table: Card | None
now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    "Nothing is dealt."

@outcome("End")
def winners() -> set[Player] | None:
    "It ends with the second move."
    return set() if now.moves >= 2 else None

@action("Dealing")
def deal(by: Chance, card: Card) -> None:
    "The first player gets a card."
    require(now.moves == 0)
    conceal(card)
    show(card=card, to=Player(0))
    after.hand = card
    after.moves = 1

@action("Going on")
def go_on(by: {actor}, card: Card) -> None:
    "Something happens."
    require(now.moves == 1)
    {lines}
    after.moves = 2

@action("Passing")
def pass_(by: {actor}) -> None:
    "It is always allowed, so who is to move says nothing."
    require(now.moves == 1)
    after.moves = 2

@observable
def on_the_table() -> Card | None:
    return now.on_the_table

@observable
def noted(player: Player) -> Card | None:
    return now.noted[player]
"""
PROOFS = """
from spec.toy.rules import Card, Player, now
@secret(kept_in=[now.hand, now.noted])
def it(player: Player) -> tuple[Card | None, Card | None]:
    return now.hand if player == 0 else None, now.noted[player]
"""
FIRST = "require(by == 0); "


@pytest.mark.parametrize(
    ("actor", "lines", "outcome"),
    [
        ("Player", "pass", "proved"),
        ("Player", "after.on_the_table = now.hand", "refuted"),
        ("Player", "show(hand=now.hand); after.on_the_table = now.hand", "proved"),
        ("Player", "show(hand=now.hand, to=Player(0)); after.on_the_table = now.hand", "refuted"),
        ("Player", "show(hand=now.hand, to=by); after.noted[by] = now.hand", "proved"),
        (
            "Player",
            "show(hand=now.hand, to=by); after.noted = {each: now.hand for each in Player}",
            "refuted",
        ),
        ("Player", "show(is_it=card == Card.jack); after.on_the_table = now.hand", "refuted"),
        ("Player", FIRST + "require(card == now.hand)", "refuted"),
        ("Player", FIRST + "require(card == now.hand, openly=True)", "proved"),
        ("Player", "require(card == now.hand, openly=True)", "refuted"),
        ("Player", FIRST + "require(card == now.hand); conceal(card)", "proved"),
        ("Player", "conceal(card); after.on_the_table = card", "refuted"),
        ("Player", "conceal(card); after.noted[by] = card", "proved"),
        ("Chance", "odds(3 if card == now.hand else 1)", "refuted"),
        ("Chance", "odds(3 if card == now.hand else 1); conceal(card)", "proved"),
    ],
)
def test_a_secret(toy, actor, lines, outcome):
    (verdict,) = prove(toy(RULES.format(actor=actor, lines=lines), PROOFS), only=["it"])
    assert verdict.outcome == outcome
    assert ("go_on" in verdict.released_by) == ("show" in lines or "openly" in lines)


def test_what_is_only_supposed_shows_nothing(toy):
    lines = "conceal(card); show(seen=supposing(peek(), now.on_the_table), to=by)"
    peek = "def peek() -> None:\n    show(hand=now.hand)\n    after.on_the_table = now.hand\n"
    rules = Rules(Setup(toy(RULES.format(actor="Player", lines=lines) + peek)))
    state = rules.apply(rules.opening(), deal := Move(CHANCE, "deal", (1,)))
    assert sights_of(rules, rules.opening(), deal) == [Sight({}, [{"card": "queen"}]), Sight({}, [])]
    assert sights_of(rules, state, Move(1, "go_on", (0,))) == [
        Sight({}, []),
        Sight({"card": "jack"}, [{"seen": "queen"}]),
    ]


def test_a_priest_who_shows_every_hand_to_everybody_is_refuted(tmp_path):
    for part in ("spec", "proofs"):
        shutil.copytree(EXAMPLES / part / "love_letter", tmp_path / part / "love_letter")

    def edit(file, old, new):
        path = tmp_path / "spec" / "love_letter" / file
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")

    edit(
        "parts.py",
        "    protected: set[Seat]\n",
        "    protected: set[Seat]\n    seen: dict[Seat, Multiset[Card]]\n",
    )
    edit(
        "parts.py",
        "    return now.hands[player]",
        "    return now.hands[player] + sum(now.seen.values(), Multiset())",
    )
    edit(
        "cards.py",
        "    discard(by, Card.priest)\n",
        "    discard(by, Card.priest)\n    after.seen = now.hands\n",
    )
    spec = load_spec(tmp_path, "love-letter")
    ((one, other),) = refute(spec, {"players": 3}, {}, [spec.theorems["hands-stay-secret"]]).values()
    assert (
        json.loads(one.dumps())["moves"][-1]["action"]
        == json.loads(other.dumps())["moves"][-1]["action"]
        == "priest"
    )
