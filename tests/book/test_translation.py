import shutil
import subprocess
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import rulewright
from rulewright.book.edition import Edition
from rulewright.book.examples import read_examples
from rulewright.book.messages import messages_of, said_in
from rulewright.book.translation import OWN_CATALOGUES, Translation, catalogue_path, update_catalogue
from rulewright.frontend.load import load_spec
from rulewright.support.errors import RulewrightError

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
        for part in ("book", "pictures", "semantics")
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


@pytest.mark.parametrize("original", ["Start at 1, and race to {GOAL}.", "Go from nought to {GOAL}."])
def test_updating_keeps_a_changed_text_s_translation_for_review(race, original):
    spec = race(files=german(original=original))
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


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("nonsense", "line 1 makes no sense"),
        ('msgid "Setting up"\nmsgstr "Vorbereitung', "line 2 does not end with a closing quote"),
        ('msgid "a"\nmsgstr ""\n"ein \\"b\\"', "line 3 does not end with a closing quote"),
        ('msgid "a"\nmsgstr "b"\nmsgstr "c"', "line 3 has a msgstr out of its place"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr "c"', "line 3 has a msgid out of its place"),
        ('msgid "a"', "its last entry has no msgstr"),
    ],
)
def test_a_broken_catalogue_is_named_and_left_as_it_is(race, text, problem):
    spec = race(files={"locale/de.po": text})
    for use in (lambda: Edition(spec, {}, {}, "de", []), lambda: update_catalogue(spec, "de")):
        with pytest.raises(RulewrightError, match=f"de.po is not a gettext catalogue: {problem}"):
            use()
    assert catalogue_path(spec, "de").read_text() == text


@pytest.mark.parametrize("game", ["fresh-fish", "medici-vs-strozzi"])
def test_an_update_with_nothing_new_changes_no_entry(edited, game):
    spec = load_spec(edited(), game)
    before = catalogue_path(spec, "de").read_text("utf-8").strip().split("\n\n")
    assert sorted(update_catalogue(spec, "de").read_text("utf-8").strip().split("\n\n")) == sorted(before)


LONG = "Start at 0, " + "and take care, " * 20 + "and race to {GOAL}."
WORKED_ON = f"""\
# Thanks to the club.
msgid ""
msgstr ""
"Language: de\\n"
"Content-Type: text/plain; charset=ISO-8859-1\\n"
"X-Generator: an editor\\n"

# Ask about this one.
msgctxt "rule start"
msgid "{LONG.replace("0", "1")}"
msgstr "„Lauft“ bis {{GOAL}}."

#. Short, please.
#, fuzzy
#| msgid "" "wrapped in the middle
#| of a string"
msgctxt "rule step"
msgid "Stepping"
msgstr "Schritt"

msgctxt "rule step"
msgid "Stepping"
msgstr "Zweiter Versuch"

msgid "The rules"
msgstr "Spielregeln"

msgctxt "rule gone"
msgid "Xyz"
msgstr "Größe"

#~| msgid "Losing"
#~ msgctxt "rule winners"
#~ msgid "Winning"
#~ msgstr "Sieg"
"""


@pytest.fixture
def worked_on(race):
    return race((ORIGINAL, LONG), files={"locale/de.po": WORKED_ON})


def test_an_update_loses_nothing_that_the_translator_wrote(worked_on):
    text = update_catalogue(worked_on, "de").read_text("utf-8")
    for kept in (
        "# Thanks",
        "X-Generator",
        "# Ask",
        "#. Short",
        "„Lauft“",
        "Zweiter",
        '#~ msgstr "Größe"',
        "=utf-8",
    ):
        assert kept in text
    edition = Edition(worked_on, {}, {}, "de", [])
    assert (edition.say("The rules"), edition.rule_title("winners")) == ("Spielregeln", "Sieg")
    assert "fuzzy" in sentence_and_problem(worked_on)[1]
    assert update_catalogue(worked_on, "de").read_text("utf-8") == text


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("lang", ["de", "fr"])
def test_gettext_accepts_an_updated_catalogue(worked_on, tmp_path, lang):
    subprocess.run(
        ["msgfmt", "--check", "-o", tmp_path / "mo", update_catalogue(worked_on, lang)], check=True
    )
