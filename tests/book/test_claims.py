"""The page of what is proved."""

from pathlib import Path

import pytest

from rulewright.book.edition import Edition
from rulewright.book.pages import PARTS
from rulewright.book.pages.front import missing
from rulewright.frontend.load import load_spec
from rulewright.prove import Verdict

PROOFS = """
    from spec.toy.rules import now

    @invariant(title="Nobody goes back")
    def not_negative() -> bool:
        return now.place >= 0

    @invariant()
    def the_stone_stays_near() -> bool:
        return now.place < 99
"""


def text_of(spec, verdicts, part="theorems"):
    return " ".join(PARTS[part](Edition(spec, {}, {}, "en", verdicts)).astext().split())


def test_headings_are_words(race):
    page = PARTS["theorems"](Edition(race(proofs=PROOFS), {}, {}, "en", []))
    assert [each[0].astext() for each in page.children if each.tagname == "section"] == [
        "Nobody goes back",
        "The stone stays near",
        "Play never gets stuck",
        "Every game ends",
    ]


def test_the_ranges_and_assumptions_of_a_proof_are_stated(fresh_fish):
    text = text_of(fresh_fish, [Verdict(fresh_fish.theorems["game-ends"], "proved", "")])
    assert "each side of the board. 5 to 20" in text
    assert "The centres stand on four different cells." in text
    assert "proved for 2 to 5 players, in every allowed set-up" in text


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"fixed": {"players": 3}}, ["for 3 players, in every allowed set-up"]),
        ({"fixed": {"size": 6}}, ["for 2 to 5 players, within limits", "of the board. Only 6."]),
        (
            {"tied": {"size": [{"players": count, "size": count + 5} for count in (2, 3, 4, 5)]}},
            ["within limits", "of the board. Only 7 (for 2 players), 8 (for 3 players),"],
        ),
    ],
)
def test_a_limited_proof_claims_no_more(fresh_fish, limits, expected):
    text = text_of(fresh_fish, [Verdict(fresh_fish.theorems["game-ends"], "proved", "", **limits)])
    assert [each for each in expected if each not in text] == []


@pytest.mark.parametrize("outcome", ["proved", "undecided", "refuted"])
def test_the_moves_that_until_excuses_are_named_whatever_the_verdict(outcome):
    spec = load_spec(Path(__file__).parents[1] / "frontend/liars_dice", "liars-dice")
    verdicts = [Verdict(spec.theorems["dice-stay-hidden"], outcome, "", released_by=("doubt",))]
    moves = text_of(spec, verdicts).partition("when the secret is released: ")[2]
    assert moves.split()[1] == "Doubting."
    assert "some moves are excused" in text_of(spec, verdicts, "rules")
    assert "Which they are was not checked." in text_of(spec, [])


@pytest.mark.parametrize("outcome", ["undecided", "refuted"])
def test_a_game_that_may_not_end_does_not_claim_to(race, outcome):
    spec = race()
    object.__setattr__(spec, "waived", ("game-ends",))
    verdicts = [
        Verdict(spec.theorems["no-dead-end"], "proved", ""),
        Verdict(spec.theorems["game-ends"], outcome, "", waived=True),
    ]
    assert "claims" not in " ".join(missing(Edition(spec, {}, {}, "en", verdicts)))
    assert "1 of 1 claims" in text_of(spec, verdicts, "front")
    assert "Endless play is allowed" in text_of(spec, verdicts)
    assert "Every game ends" not in text_of(spec, verdicts) + text_of(spec, verdicts, "rules")
