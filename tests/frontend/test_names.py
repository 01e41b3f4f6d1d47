"""What a spec's names and placeholders become outside it."""

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.notation import parse_move
from rulewright.prove import prove
from rulewright.semantics.moves import encode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import sentence

RULES = '''
class Player(Index):
    count = 2
class Call(Enum):
    pass_ = auto()
    go_on = auto()
class Note(Record):
    class_: Call
class Table(State):
    global_: Note
    pot: int
now = Table.now()
after = Table.after()
STACK: int = parameter(30)
BETS = (2, 4)
DECK = Multiset([Call.pass_, Call.pass_, Call.go_on])

@opening("Start")
def start() -> None:
    """TEXT"""
    after.global_ = Note(class_=Call.go_on)

@action("Raising")
def raise_(by: Player, from_: int, with_: Annotated[Call, OneOf(DECK)]) -> None:
    """Raise."""
    require(by == 0)
    require(1 <= from_ <= 2)
    after.pot = now.pot + from_
    after.global_.class_ = with_

@observable
def return_() -> Note:
    return Note(now.global_.class_)

@outcome("End")
def winners() -> set[Player] | None:
    """All win."""
    return set(Player) if now.pot > 3 else None
'''
PROOFS = """
from spec.toy.rules import after, now, raise_
@transition(on=[raise_])
def pot_grows() -> bool:
    return after.pot > now.pot
"""


def test_a_trailing_underscore_stays_inside_the_spec(toy):
    spec = toy(RULES, PROOFS)
    rules = rules_for(Setup(spec))
    move = parse_move(rules, rules.opening(), "raise from=2 with=pass")
    assert encode_move(rules.setup, move) == {"by": 0, "action": "raise", "args": {"from": 2, "with": "pass"}}
    assert rules.observe(rules.apply(rules.opening(), move))["return"] == {"class": "pass"}
    assert list(spec.variables) == ["global", "pot"]
    assert spec.theorems["pot-grows"].actions == ("raise",)
    assert [each.outcome for each in prove(spec, only=["pot-grows"])] == ["proved"]


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{BETS[0]} or {BETS[-1]}", "2 or 4"),
        ("{2 * STACK}, { STACK }", "14, 7"),
        ("{sum(bet for bet in BETS)} {len(DECK)}", "6 3"),
        ("{DECK}", "2\xa0×\xa0pass and 1\xa0×\xa0go on"),
        ("{{STACK}} {{{STACK}}}", "{STACK} {7}"),
    ],
)
def test_a_placeholder_is_filled(toy, text, filled):
    assert sentence(Setup(toy(RULES.replace("TEXT", text)), {"stack": 7}), "start") == filled
