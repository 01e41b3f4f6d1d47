import pytest

from rulewright.book.relations import rules_under, rulings_of


@pytest.mark.parametrize(
    ("game", "theorem", "rests_on", "not_on"),
    [
        (
            "fresh_fish",
            "roads-connected",
            {"would-split-the-town", "expropriate", "put-up-a-business"},
            {"score", "bid"},
        ),
        ("fresh_fish", "no-dead-end", {"skip", "is-within-reach"}, {"place-in-a-tie"}),
        ("medici", "money-conserved", {"buy", "marker-income"}, {"dock"}),
        ("medici", "prices-go-to-the-bank", {"buy"}, {"marker-income"}),
    ],
)
def test_a_theorem_rests_on_the_rules_that_could_break_it(request, game, theorem, rests_on, not_on):
    spec = request.getfixturevalue(game)
    found = {each.id for each in rules_under(spec, spec.theorems[theorem])}
    assert rests_on <= found
    assert not not_on & found


def test_a_ruling_belongs_to_a_rule_whose_formula_asks_it_even_if_its_sentence_does_not(medici):
    assert rulings_of(medici, medici.rules["end-the-turn"]) == ["empty-bag"]
