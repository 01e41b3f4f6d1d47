"""Specs built to make the prover claim too much, or stumble. Play is switched off, so the solver stands alone."""

import pytest

from rulewright.prove import prove

GAME = '''
{declarations}

class Table(State):
    done: bool
    {variables}

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """Nothing has happened."""
    after.done = False

@action("Acting")
def act(by: Player{arguments}) -> None:
    """One move ends the game."""
    {effect}
    after.done = True

@outcome("Winning")
def winners() -> set[Player] | None:
    """All win."""
    return set(Player) if now.done else None
'''

TWO_PLAYERS = """
class Player(Index):
    count = 2
"""

SOME_PLAYERS = """
PLAYERS: Annotated[int, Between(2, 4)] = parameter(2)

class Player(Index):
    count = PLAYERS
"""

BOARD = """
SIZE: Annotated[int, Between(1, 4)] = parameter(2)

class Cell(Grid):
    rows = SIZE
    columns = SIZE
"""


@pytest.fixture
def judge(toy, solver_alone):
    """The verdict on the last of some invariants, each of which may use those before it."""

    def verdict(declarations, *claims, variables="", arguments="", effect="", params=None):
        rules = GAME.format(
            declarations=declarations, variables=variables, arguments=arguments, effect=effect
        )
        for number, claim in enumerate(claims):
            rules += f"\ndef claim_{number}() -> bool:\n    return {claim}\n"
        proofs = "".join(
            f"from spec.toy.rules import claim_{number}\n"
            f"@invariant(uses=[{', '.join(f'holds_{each}' for each in range(number))}])\n"
            f'def holds_{number}() -> bool:\n    """."""\n    return claim_{number}()\n'
            for number in range(len(claims))
        )
        last = f"holds-{len(claims) - 1}"
        (found,) = (
            each
            for each in prove(toy(rules, proofs), params, only=[last], search=False)
            if each.theorem.id == last
        )
        return found

    return verdict


def test_a_second_attempt_covers_no_more_than_the_invariants_that_it_inherits(judge):
    # SIZE takes up the cases on any board, so COLOURS stays at 1. On one board there would be room to split it.
    declarations = f"""{TWO_PLAYERS}{BOARD}
COLOURS: Annotated[int, Between(1, 4)] = parameter(1)

class Row(Index):
    count = SIZE

class Colour(Index):
    count = COLOURS
"""
    verdict = judge(
        declarations,
        "now.colour == 0",
        "now.copy == 0 and sum(cell.row for cell in Cell) >= 0",
        variables="colour: Colour\n    copy: Colour",
        arguments=", colour: Colour",
        effect="after.colour = colour\n    after.copy = now.colour",
    )
    assert (verdict.outcome, verdict.uses) == ("proved", ("holds-0",))
    assert verdict.fixed == {"size": 2, "colours": 1}


WELLS = f"""{TWO_PLAYERS}{BOARD}
WELLS: set[Cell] = parameter({{Cell(0, 0)}})

class Bucket(Index):
    count = len(WELLS)
"""


def test_cells_that_size_a_type_are_not_lost(judge):
    assert judge(WELLS, "not WELLS").outcome == "undecided"
    verdict = judge(WELLS, "len(WELLS) == 1")
    assert verdict.outcome == "proved"
    assert verdict.tied == {"wells": [{"size": size, "wells": [[0, 0]]} for size in range(1, 5)]}


def test_a_range_may_depend_on_a_parameter_through_a_type(judge):
    declarations = f"""{SOME_PLAYERS}
TEAMS: Annotated[int, Between(1, len(Player))] = parameter(1)

class Team(Index):
    count = TEAMS
"""
    assert judge(declarations, "TEAMS <= 3").outcome == "undecided"
    verdict = judge(declarations, "TEAMS <= PLAYERS")
    assert (verdict.outcome, verdict.fixed) == ("proved", {})


def test_a_size_may_depend_on_a_parameter_through_a_type(judge):
    declarations = f"{TWO_PLAYERS}{BOARD}\nclass Token(Index):\n    count = len(Cell)\n"
    assert judge(declarations, "now.token < SIZE * SIZE", variables="token: Token").outcome == "proved"
    assert judge(declarations, "len(Token) < 16").outcome == "undecided"


def test_a_fixed_parameter_keeps_the_size_of_its_type(judge):
    declarations = f"""{SOME_PLAYERS}
HANDS: dict[Player, int] = parameter({{player: 1 for player in Player}})

class Card(Index):
    count = sum(HANDS.values())
"""
    verdict = judge(declarations, "all(HANDS[player] == 1 for player in Player)", variables="card: Card")
    assert (verdict.outcome, verdict.fixed) == ("proved", {})
    assert verdict.tied == {"hands": [{"players": count, "hands": [1] * count} for count in (2, 3, 4)]}
    verdict = judge(declarations, "len(Card) == 3", params={"hands": [1, 2]})
    assert (verdict.outcome, verdict.fixed) == ("proved", {"players": 2, "hands": [1, 2]})


CARDS = """
CARDS: Annotated[int, Between(1, 60)] = parameter({default})

class Card(Index):
    count = CARDS
"""
ROUNDS = """
ROUNDS: Annotated[int, Between(1, 10)] = parameter(3)

class Round(Index):
    count = ROUNDS
"""
HAND = "HAND: Annotated[int, Between(3, 5)] = parameter(3)"


def assumption(condition):
    return f'\n@assumption\ndef is_allowed() -> bool:\n    """."""\n    return {condition}\n'


def test_a_default_is_worked_out_for_each_number_of_players(judge):
    declarations = SOME_PLAYERS + CARDS.format(default="5 * PLAYERS")
    assert judge(declarations, "len(Card) < 20").outcome == "undecided"
    verdict = judge(declarations, "len(Card) == 5 * PLAYERS")
    assert (verdict.outcome, verdict.fixed) == ("proved", {})
    assert verdict.scope == (
        "games of any length; players 2 to 4,"
        " cards only at its default (10 for players 2; 15 for players 3; 20 for players 4)"
    )


@pytest.mark.parametrize(
    ("declarations", "claim"),
    [
        pytest.param(ROUNDS + SOME_PLAYERS, "len(Player) < 4", id="another size is declared first"),
        pytest.param(SOME_PLAYERS.replace("2, 4", "2, 20"), "len(Player) < 20", id="many players"),
        pytest.param(
            "TEAMS: bool = parameter(False)\n" + TWO_PLAYERS.replace("2", "4 if TEAMS else 2"),
            "len(Player) < 4",
            id="a choice decides the players",
        ),
        pytest.param(
            SOME_PLAYERS.replace("Annotated[int, Between(2, 4)]", "int") + assumption("2 <= PLAYERS < 5"),
            "len(Player) < 4",
            id="an assumption limits the players",
        ),
        pytest.param(
            "LARGE: bool = parameter(False)" + SOME_PLAYERS.replace("2, 4", "2, 6 if LARGE else 4"),
            "len(Player) < 6",
            id="an expansion limits the players",
        ),
        pytest.param(
            BOARD + SOME_PLAYERS.replace("2, 4", "2, SIZE + 2"),
            "len(Player) < 4",
            id="the board limits the players",
        ),
        pytest.param(
            ROUNDS + TWO_PLAYERS + HAND + CARDS.format(default="2 * HAND"),
            "len(Card) < 10",
            id="the default follows what sizes nothing",
        ),
        pytest.param(
            SOME_PLAYERS + "DEALT: int = parameter(PLAYERS + 1)" + CARDS.format(default="2 * DEALT"),
            "len(Card) < 10",
            id="the default follows another default",
        ),
        pytest.param(
            SOME_PLAYERS + BOARD.replace("parameter(2)", "parameter(PLAYERS)"),
            "sum(cell.row for cell in Cell) < 20",
            id="the board follows the players",
        ),
    ],
)
def test_every_ordinary_setup_is_in_scope(judge, declarations, claim):
    assert judge(declarations, claim).outcome == "undecided"
    assert judge(declarations, claim.replace("<", "< 100 +")).outcome == "proved"


def test_the_scope_limits_all_that_a_default_follows_from(judge):
    declarations = SOME_PLAYERS + HAND.replace("3, 5", "1, 15") + CARDS.format(default="HAND * PLAYERS")
    verdict = judge(declarations, "len(Card) <= 12")
    assert (verdict.outcome, verdict.fixed, list(verdict.tied)) == ("proved", {"hand": 3}, ["cards"])


def test_the_scope_says_if_a_fixed_size_leaves_players_out(judge):
    declarations = SOME_PLAYERS + CARDS.format(default="10") + "SPARE: int = parameter(0)"
    verdict = judge(declarations + assumption("0 <= SPARE <= CARDS - 5 * PLAYERS"), "PLAYERS == 2")
    assert verdict.scope.endswith("players 2 to 4, cards 10 only, any allowed spare, where allowed")


def test_a_default_that_leaves_its_range_makes_no_case_and_no_claim(judge):
    verdict = judge(SOME_PLAYERS + CARDS.format(default="30 * PLAYERS"), "PLAYERS == 2")
    assert (verdict.outcome, verdict.tied) == ("proved", {"cards": [{"players": 2, "cards": 60}]})


EVEN = '''
PLAYERS: Annotated[int, Between(0, 4)] = parameter(2)

class Player(Index):
    count = PLAYERS

@assumption
def they_play_in_pairs() -> bool:
    """There are two players or four."""
    return PLAYERS in (2, 4)
'''


def test_a_case_that_the_assumptions_rule_out_is_neither_tried_nor_claimed(judge):
    verdict = judge(EVEN, "PLAYERS % 2 == 0")
    assert verdict.outcome == "proved"
    assert verdict.scope == "games of any length; players 0 to 4, where allowed"
    assert judge(EVEN, "PLAYERS == 2").outcome == "undecided"


def test_a_given_value_may_narrow_the_range_of_another_parameter(judge):
    declarations = f"{SOME_PLAYERS}\nTEAMS: Annotated[int, Between(1, PLAYERS - 1)] = parameter(1)\n"
    declarations = declarations.replace("parameter(2)", "parameter(4)")
    # The first run caches the very query that the second has for too few players, where nothing can be played.
    assert judge(declarations, "PLAYERS == 4").outcome == "undecided"
    verdict = judge(declarations, "PLAYERS == 4", params={"teams": 3})
    assert verdict.outcome == "proved"
    assert verdict.scope == "games of any length; players 2 to 4, teams 3 only, where allowed"


def test_a_vast_range_is_not_split(judge):
    declarations = SOME_PLAYERS.replace("Between(2, 4)", f"Between({1 - 2**63}, {2**63 - 1})")
    assert judge(declarations, "now.done or PLAYERS == 2").fixed == {"players": 2}


def test_a_long_table_can_be_read_for_each_cell(judge):
    declarations = f"{TWO_PLAYERS}{BOARD}\nclass Card(Index):\n    count = 600\n"
    verdict = judge(
        declarations,
        "all(now.worth[Card(now.cards[cell] - 1)] == 0 for cell in Cell)",
        variables="cards: dict[Cell, Card]\n    worth: dict[Card, int]",
    )
    assert verdict.outcome == "proved"


@pytest.mark.parametrize(
    "count",
    [
        "sum(1 for _ in now.pile)",
        "sum(1 for _ in range(len(now.pile)))",
        "len(Multiset(True for _ in now.pile))",
    ],
)
@pytest.mark.parametrize(("most", "outcome"), [(2, "undecided"), (3, "proved")])
def test_a_sum_that_ignores_its_items_counts_each_of_them(judge, count, most, outcome):
    variables, effect = "pile: Annotated[list[bool], AtMost(5)]", "after.pile = [True, False, True]"
    claims = "len(now.pile) <= 3", f"{count} <= {most}"
    assert judge(TWO_PLAYERS, *claims, variables=variables, effect=effect).outcome == outcome
