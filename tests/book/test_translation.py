from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import rulewright
from rulewright.book.edition import Edition
from rulewright.book.examples import read_examples
from rulewright.book.messages import messages_of, said_in
from rulewright.book.translation import OWN_CATALOGUES, Translation, update_catalogue
from rulewright.errors import RulewrightError

ORIGINAL = "Start at 0, and race to {GOAL}."


def german(original=ORIGINAL, translated="Lauft bis {GOAL}.", flags=""):
    return {"locale/de.po": f'{flags}msgctxt "rule start"\nmsgid "{original}"\nmsgstr "{translated}"\n'}


def sentence_and_problem(spec):
    edition = Edition(spec, {}, {}, "de", [])
    problems = [each for each in edition.translation.problems() if "rule start 'Start at" in each]
    return edition.text("rule start", spec.rules["start"].text), "".join(problems)


@pytest.mark.parametrize("game", ["fresh_fish", "medici"])
def test_the_games_are_wholly_in_german(request, game):
    spec = request.getfixturevalue(game)
    assert Translation(spec, "de", messages_of(spec, read_examples(spec))).problems() == []


def test_the_toolkit_s_catalogue_has_exactly_the_toolkit_s_texts():
    package = Path(rulewright.__file__).parent
    said = {
        text
        for part in ("book", "pictures", "run")
        for path in (package / part).rglob("*.py")
        for text in said_in(path)
    }
    with (OWN_CATALOGUES / "de.po").open("rb") as file:
        assert {each.id for each in read_po(file) if each.id and each.string} == said


def test_a_translation_has_its_numbers_filled_in(race):
    assert sentence_and_problem(race(files=german())) == ("Lauft bis 4.", "")


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (german(original="Start at 1, and race to {GOAL}."), "its original has changed"),
        (german(translated="Lauft bis 4."), "other placeholders"),
        (german(flags="#, fuzzy\n"), "fuzzy"),
        (german(translated=""), "is missing"),
    ],
)
def test_a_doubtful_translation_is_reported_and_not_used(race, files, reason):
    sentence, problem = sentence_and_problem(race(files=files))
    assert sentence == "Start at 0, and race to 4."
    assert reason in problem


def test_updating_keeps_a_changed_text_s_translation_for_review(race):
    spec = race(files=german(original="Start at 1, and race to {GOAL}."))
    text = update_catalogue(spec, "de").read_text("utf-8")
    assert "Lauft bis {GOAL}." in text
    assert "Move the stone." in text
    assert "fuzzy" in sentence_and_problem(spec)[1]


def test_a_new_language_gets_the_toolkit_s_texts_too(race):
    spec = race()
    path = update_catalogue(spec, "fr")
    path.write_text(
        path.read_text("utf-8").replace('"The rules"\nmsgstr ""', '"The rules"\nmsgstr "Règles"'), "utf-8"
    )
    assert Edition(spec, {}, {}, "fr", []).say("The rules") == "Règles"


def test_a_broken_catalogue_is_named(race):
    with pytest.raises(RulewrightError, match="is not a gettext catalogue"):
        Edition(race(files={"locale/de.po": "nonsense\n"}), {}, {}, "de", [])
