import pytest

from rulewright.book.relations import headlines, rules_behind, rules_under, rulings_of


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


def test_every_claim_rests_on_the_set_up_and_its_proof_goes_through_what_a_move_sets_off(fresh_fish):
    assert all(fresh_fish.rules["set-up"] in rules_under(fresh_fish, each) for each in headlines(fresh_fish))
    assert fresh_fish.rules["pave"] in rules_behind(fresh_fish, fresh_fish.theorems["game-ends"])


def test_a_ruling_belongs_to_a_rule_whose_formula_asks_it_even_if_its_sentence_does_not(medici):
    assert rulings_of(medici, medici.rules["end-the-turn"]) == ["empty-bag"]
