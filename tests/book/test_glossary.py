import re

import pytest

from rulewright.book import build
from rulewright.book.edition import Edition
from rulewright.book.glossary import terms_of


def declaring(terms):
    return "class Track(", f"glossary({terms!r})\n\nclass Track("


def terms_in(edition, text):
    return [(part, term.id) for part, term in edition.finder.split(text) if term]


def test_a_term_is_found_in_its_regular_and_its_listed_forms(race):
    terms = {"Stone": "A piece.", "man, men": "A runner.", "stone wall": "A fence.", "a+b": "A sum."}
    edition = Edition(race(declaring(terms)), {}, {}, "en", [])
    assert terms_in(edition, "Men mend many stones, a man's stone walls, a+b and milestones.") == [
        ("Men", "term-man"),
        ("stones", "term-stone"),
        ("man", "term-man"),
        ("stone walls", "term-stone-wall"),
        ("a+b", "term-a-b"),
    ]


def test_german_terms_are_inflected_and_told_from_verbs(medici):
    found = terms_in(Edition(medici, {}, {}, "de", []), "In den Häfen waren Waren auf Schiffen.")
    assert found == [("Häfen", "term-harbour"), ("Waren", "term-good"), ("Schiffen", "term-ship")]


@pytest.mark.parametrize("term", ["centre", "business", "route", "auction"])
def test_the_rules_lead_to_the_game_s_terms(fresh_fish_book, term):
    assert f'href="glossary.html#term-{term}"' in (fresh_fish_book / "rules.html").read_text("utf-8")
    glossary = (fresh_fish_book / "glossary.html").read_text("utf-8")
    assert f'id="term-{term}">{term.capitalize()}<' in glossary
    assert "Phase" not in glossary


def test_a_rule_links_each_term_once(race, tmp_path):
    spec = race(declaring({"stone": "A piece."}), ("Move the stone.", "Move the stone, or two stones."))
    build(spec, tmp_path, verdicts=[])
    assert len(re.findall("#term-stone", (tmp_path / "rules.html").read_text("utf-8"))) == 1


def test_without_a_glossary_only_names_that_the_rules_use_are_explained(race):
    described = (
        "    turn: Player\n",
        '    turn: Player\n    "Who is next."\n    flags: set[Player]\n    "Who has given up."\n',
    )
    assert terms_of(race(described)) == []
    spec = race(described, ("Move the stone.", "A player moves in turn, or shows flags."))
    assert [(each.forms, each.text) for each in terms_of(spec)] == [
        ("Player", "A runner."),
        ("flags", "Who has given up."),
    ]
