"""The picture of a game that has no view of its own: what lies on a board is drawn there, the rest in a table."""

from rulewright.ir import types
from rulewright.pictures.facts import Fact, fixed_facts, private_facts, public_facts
from rulewright.pictures.grids import on_grids
from rulewright.pictures.listing import listing
from rulewright.pictures.placing import board_in
from rulewright.pictures.shapes import Shape, Table
from rulewright.pictures.tilings import on_tilings
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.words import Words, capitalised


def general_view(rules: Rules, state: State, words: Words, player: int | None = None) -> Shape:
    """Given a player, it has the private views of no other."""
    facts, fixed = public_facts(rules, state), list(fixed_facts(rules, state))
    listed = [
        fact for fact in facts if not board_in(fact.type) and (fact.name, fact.data) != ("winners", None)
    ]
    boards: list[Shape] = []
    for drawn, left in (on_tilings(facts, fixed, words), on_grids(facts, fixed, words)):
        boards += drawn
        listed += left
    for fact in private_facts(rules, state):
        listed.append(
            fact if player is None else Fact(fact.name, types.parts_of(fact.type)[1], fact.data[player])
        )
    table = Table(
        [[capitalised(words.term(each.name)), listing(each.type, each.data, words)] for each in listed]
    )
    return Table([[each] for each in (*boards, table)])
