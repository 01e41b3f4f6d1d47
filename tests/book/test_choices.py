"""What is chosen at the table, and what house rules change."""

import pytest

from rulewright.book import build
from rulewright.book.edition import Edition
from rulewright.book.pages import PARTS

SEATED = ("    count = 2\n", "    count = RUNNERS\n\nRUNNERS: Annotated[int, Between(2, 5)] = parameter(3)\n")
GOAL = 'parameter(4, standing="assumed")'


def text_of(spec, part, params=None, readings=None):
    return " ".join(PARTS[part](Edition(spec, params or {}, readings or {}, "en", [])).astext().split())


def sentence(spec, params=None):
    return Edition(spec, params or {}, {}, "en", []).text("rule start", spec.rules["start"].text)


@pytest.mark.parametrize(
    ("quoted", "expected"),
    [
        ("{4 + 2 * RUNNERS}", "8/10/12/14 (for 2/3/4/5 players: 2 per player, plus 4)"),
        ("{len(Player) - 1}", "1/2/3/4 (for 2/3/4/5 players: the number of players, minus 1)"),
        ("{50 - 5 * RUNNERS}", "40/35/30/25 (for 2/3/4/5 players: 50 minus 5 per player)"),
        ("{RUNNERS * RUNNERS}", "4/9/16/25 (for 2/3/4/5 players)"),
        ("{RUNNERS // 2} by {RUNNERS // 2}", "1/1/2/2 by 1/1/2/2 (for 2/3/4/5 players)"),
        ("{min(RUNNERS, 2)}", "2"),
        ("{RUNNERS}", "2 to 5 (the number of players)"),
        ("{GOAL}", "4"),
    ],
)
def test_a_rule_states_its_number_for_each_number_of_players(race, quoted, expected):
    assert sentence(race(SEATED, ("{GOAL}", quoted))) == f"Start at 0, and race to {expected}."


def test_only_allowed_numbers_of_players_are_given(race):
    assumption = "@assumption\ndef in_pairs() -> bool:\n    return RUNNERS % 2 == 0\n\nclass Track("
    spec = race(
        SEATED,
        ("parameter(3)", "parameter(4)"),
        ("class Track(", assumption),
        (GOAL, "parameter(RUNNERS + 1)"),
    )
    assert "race to 3/5 (for 2/4 players)." in sentence(spec)
    assert "For 2 or 4 players." in text_of(spec, "quick")


def test_a_number_without_a_listable_range_says_for_how_many_it_holds(race):
    spec = race(SEATED, ("Between(2, 5)", "Between(2, None)"), (GOAL, "parameter(RUNNERS + 1)"))
    assert "race to 4 (for 3 players)." in sentence(spec)
    assert "For 2 or more players." in text_of(spec, "quick")


def test_a_parameter_marked_as_chosen_at_the_table_is_no_house_rule(race):
    spec = race((GOAL, "parameter(4, at_table=True)"))
    assert "race to 4 (or as agreed: 2 to 9)." in sentence(spec)
    assert "race to 7." in sentence(spec, {"goal": 7})
    assert "House rules" not in text_of(spec, "front", {"goal": 7})


def test_one_book_of_fresh_fish_serves_two_to_five(fresh_fish_book, page):
    rules, front = page(fresh_fish_book, "rules"), page(fresh_fish_book, "index")
    assert "at most 8/10/12/14 (for 2/3/4/5 players: 2 per player, plus 4)" in rules
    assert "This game is for 2 players." in rules
    assert "2 players 3 players 4 players 5 players" in front
    assert "count in the score. 8 10 12 14" in front
    assert "A game in progress. This game is for 4 players." in front
    assert "This game is for 4 players." in page(fresh_fish_book, "game")
    # The centres are too long for the sentence, so the sheet has their table.
    assert "fuel: I2" in page(fresh_fish_book, "quick")


def test_a_book_for_three_has_no_house_rules_and_keeps_its_examples(fresh_fish):
    rules = text_of(fresh_fish, "rules", {"players": 3})
    assert "but at most 10, which" in rules
    assert "This game is for 2 players." in rules
    assert "house rule" not in (rules + text_of(fresh_fish, "quick", {"players": 3})).lower()


def test_the_house_rules_list_the_defaults_and_constants_that_follow(race, tmp_path, page):
    more = '''
HALF: Final = GOAL // 2
"""Half way."""
LANES: Final = 2
REST: int = parameter(GOAL - 1)
"""Where to rest."""
class Track('''
    build(race(("class Track(", more)), tmp_path, params={"goal": 8}, verdicts=[])
    assert (
        "House rules Where the race ends. 8, instead of 4. These change as a result:"
        " Where to rest. 7, instead of 3. Half way. 4, instead of 2. It concerns: 1.1 The start"
    ) in page(tmp_path, "index")


def test_the_default_for_four_is_a_house_rule_for_the_others(fresh_fish):
    assert "9, instead of 7/8/9/10" in text_of(fresh_fish, "quick", {"size": 9})
    assert "House rules" not in text_of(fresh_fish, "quick", {"size": 9, "players": 4})


def test_a_game_too_large_for_one_page_says_so(race):
    note = "more rules than one printed page"
    assert note not in text_of(race(), "quick")
    assert note in text_of(race(("Move the stone.", "Move the stone. " * 2000)), "quick")
