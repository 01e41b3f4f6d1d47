import json
import re
import shutil
import subprocess
import sys

import pytest

from rulewright.book import BookFault, build
from rulewright.prove import Verdict
from rulewright.support.errors import RulewrightError

NASTY = '<b>x</b> & *ü* `q` #panic() $a$ "z" --'
CLAUSES = ("class Track(State):", 'clauses({"A": "Stones move."})\n\nclass Track(State):')


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def pdf_text(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout


def test_a_bare_spec_gets_a_book_that_says_what_it_lacks(race, rulewright, tmp_path, page):
    # From a point that no played game reaches, a step may be 0. So the game need not end, and nothing can show that.
    spec = race(
        ("(0 if Stride.lazy else 1)", "(0 if Stride.lazy or now.place > 10_000_000 else 1)"),
        ("Between(2, 9)", "Between(2, None)"),
    )
    done = rulewright("book", "toy", "--project", spec.root, "--out", "out", "--lang", "de")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1].replace("\\", "/") == "out/index.html"
    assert "so the game's own texts stay in English" in done.stdout
    assert "These claims are not proved: game-ends." in done.stdout
    front = page(tmp_path / "out", "index")
    for lack in (
        "nicht bewiesen: Jede Partie endet",
        "keine Bestimmungen",
        "keine durchgerechneten",
        "keine eigene Zeichnung",
    ):
        assert lack in front
    assert re.search(
        "has a legal move. bewiesen bei jedem zulässigen Aufbau", page(tmp_path / "out", "theorems")
    )


def test_house_rules_change_the_text_and_are_listed(race, tmp_path, page):
    build(race(), tmp_path, params={"goal": 7}, readings={"stride": "long"}, verdicts=[])
    assert "race to 7" in page(tmp_path, "rules")
    assert "Move the stone. A step is 1 to 3." in page(tmp_path, "quick")
    assert "House rules Where the race ends. 7, instead of 4." in page(tmp_path, "index")
    assert "--reading stride=long" in page(tmp_path, "index")
    assert "assumed" not in page(tmp_path, "rules")


def test_an_assumed_fact_is_marked_at_its_rule(race, tmp_path, page):
    build(race(), tmp_path, verdicts=[])
    assert "race to 4. assumed Where the race ends. Background" in page(tmp_path, "rules")
    assert "House rules" not in page(tmp_path, "index")


def test_verdicts_appear_with_their_scope_beside_the_rules_that_they_rest_on(race, tmp_path, page):
    spec = race()
    verdicts = [
        Verdict(spec.theorems["no-dead-end"], "proved", "", fixed={"goal": 4}),
        Verdict(spec.theorems["game-ends"], "undecided", "", reason="out of time"),
    ]
    build(spec, tmp_path, verdicts=verdicts)
    assert "Play never gets stuck proved within limits" in page(tmp_path, "rules")
    assert "Where the race ends. Only 4." in page(tmp_path, "theorems")
    assert re.search(
        "undecided neither proved nor refuted .* reports: out of time", page(tmp_path, "theorems")
    )
    assert "1 of 2 claims" in page(tmp_path, "index")


def test_a_claim_that_is_true_by_its_types_keeps_its_scope(race, tmp_path, page):
    spec = race()
    verdict = Verdict(spec.theorems["no-dead-end"], "proved", "", fixed={"goal": 4}, by_type=True)
    build(spec, tmp_path, verdicts=[verdict])
    assert "proved within limits" in (text := page(tmp_path, "theorems"))
    assert "by the types" in text
    assert "Where the race ends. Only 4." in text


def test_a_scope_may_begin_with_a_case_that_the_defaults_do_not_fit(race, tmp_path, page):
    parameters = """
SEATS: Annotated[int, Between(2, 4)] = parameter(4)
TEAMS: Annotated[int, Between(1, SEATS - 1)] = parameter(2)
CARDS: int = parameter(5 * SEATS)

class Track(State):"""
    spec = race(("class Track(State):", parameters))
    tied = {"cards": [{"seats": seats, "cards": 5 * seats} for seats in (2, 3, 4)]}
    build(spec, tmp_path, verdicts=[Verdict(spec.theorems["no-dead-end"], "proved", "", tied=tied)])
    assert "Only 10 (for seats = 2), 15 (for seats = 3) and 20 (for seats = 4)." in page(tmp_path, "theorems")


def test_a_formula_shows_the_whole_claim(race, tmp_path, page):
    proofs = """
        from spec.toy.rules import Player, after, now, step

        def has_passed(place: int) -> bool:
            return after.place > place

        def is_told() -> bool:
            return has_passed(2)

        @transition(on=[step])
        def onwards() -> bool:
            return has_passed(now.place)

        @secret(kept_in=[now.place], made_by=[step], until=is_told)
        def hidden(player: Player) -> bool:
            return True
    """
    build(race(proofs=proofs), tmp_path, verdicts=[])
    text = page(tmp_path, "theorems")
    helper = "def has_passed(place: int) -> bool: return after.place > place"
    assert f"@transition(on=[step]) def onwards() -> bool: return has_passed(now.place) {helper}" in text
    assert "@secret(kept_in=[now.place], made_by=[step], until=is_told) def hidden(" in text
    assert f"def is_told() -> bool: return has_passed(2) {helper}" in text


def test_a_quoted_formula_is_worked_out_and_brings_its_parameter(race, tmp_path, page):
    build(race(("{GOAL}", "{{{2 * GOAL}}}")), tmp_path, verdicts=[])
    assert "race to {8}. assumed Where the race ends." in page(tmp_path, "rules")


def test_the_front_page_names_unlisted_constants_and_what_follows_each_move(race, tmp_path, page):
    build(race(("class Track(", "LEGS = (1, 2)\nclass Track(")), tmp_path, verdicts=[])
    assert "further constants, which are not listed here: LEGS." in page(tmp_path, "index")
    assert "Start 1.2 Stepping End" in page(tmp_path, "index")


def test_a_reading_that_breaks_a_theorem_shows_the_real_counterexample(race, tmp_path, page):
    build(race(), tmp_path, readings={"stride": "lazy"})
    assert "refuted as the house rules declare" in page(tmp_path, "theorems")
    assert "can go on like this for ever" in page(tmp_path, "theorems")


@pytest.mark.parametrize("format", ["html", "pdf"])
def test_text_stays_text(race, tmp_path, page, format):
    spec = race(("Move the stone.", NASTY), ('"Stepping"', repr(NASTY)))
    object.__setattr__(spec, "title", NASTY)
    path = build(spec, tmp_path, format=format, verdicts=[])
    if format == "pdf":
        assert NASTY + " A step" in " ".join(pdf_text(path).split())
        return
    assert NASTY + " A step" in page(tmp_path, "rules")
    assert not [each.name for each in tmp_path.glob("*.html") if "<b>x" in each.read_text("utf-8")]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([CLAUSES], "no rule cites the clause A"),
        (
            [CLAUSES, ('"The start"', '"The start", cites=["A"]')],
            "the rule winners has no clause, ruling or source",
        ),
    ],
)
def test_a_gap_between_rules_and_source_fails_and_leaves_the_last_book(race, tmp_path, edits, message):
    build(race(), tmp_path, verdicts=[])
    before = snapshot(tmp_path)
    with pytest.raises(BookFault, match=message):
        build(race(*edits), tmp_path, verdicts=[])
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "message"), [({"lang": "fr"}, "unknown language"), ({"format": "pfd"}, "Did you mean 'pdf'")]
)
def test_bad_options_are_named(race, tmp_path, option, message):
    with pytest.raises(RulewrightError, match=message):
        build(race(), tmp_path, verdicts=[], **option)


def test_every_link_of_a_real_book_leads_somewhere(fresh_fish, fresh_fish_book):
    pages = {path.name: path.read_text("utf-8") for path in fresh_fish_book.glob("*.html")}
    links = {
        (target or name, id)
        for name, text in pages.items()
        for target, id in re.findall(r'class="reference internal" href="([\w.]*)#([\w-]+)"', text)
    }
    assert {("rules.html", f"rule-{id}") for id in fresh_fish.rules} <= links
    assert {("rulings.html", f"ruling-{id}") for id in fresh_fish.rulings} <= links
    assert [(name, id) for name, id in links if f'id="{id}"' not in pages[name]] == []


def test_the_quick_reference_is_one_page_with_every_rule(medici, tmp_path):
    build(medici, tmp_path, lang="de", format="pdf", verdicts=[])
    text = pdf_text(tmp_path / "medici-vs-strozzi.de.quick.pdf")
    assert text.count("\f") == 1
    assert len(set(re.findall(r"^\d\.\d ", text, re.M))) == len(medici.rules)


def test_moves_are_printed_in_order_across_pages(medici, tmp_path):
    text = pdf_text(build(medici, tmp_path, format="pdf", verdicts=[]))
    game = text[text.rindex("A whole game") : text.index("The game is over.")]
    # A move's number stands after no word, unlike one that ends a sentence of its caption.
    pages = [sorted(map(int, re.findall(r"(?<!\S)(?<![a-z] )(\d+)\.\s", page))) for page in game.split("\f")]
    numbers = [number for page in pages for number in page]
    assert sum(map(bool, pages)) > 1
    assert numbers == list(range(len(numbers)))


def test_the_directive_works_in_another_sphinx_project_and_notices_a_new_file(race, tmp_path, page):
    def sphinx():
        subprocess.run([sys.executable, "-m", "sphinx", "-qW", tmp_path, tmp_path / "out"], check=True)
        return page(tmp_path / "out", "index")

    root = race().root
    (tmp_path / "conf.py").write_text(
        f"extensions = ['rulewright.book']\nhtml_theme = 'furo'\nrulewright_project = {json.dumps(str(root))}"
    )
    (tmp_path / "index.rst").write_text(".. rulebook:: toy\n   :parts: front rules rulings\n")
    assert re.search("Move the stone.*Legs are short", sphinx())
    (root / "spec/toy/more.py").write_text(
        'from typing import Final\nLANES: Final = 3\n"The lanes of the track."'
    )
    assert "The lanes of the track" in sphinx()


def test_a_character_that_no_font_has_is_reported(race, tmp_path):
    notes = []
    # The last is one that Unicode has not assigned.
    spec = race(("Move the stone.", "Move the stone: ä → \U0003fff0"))
    build(spec, tmp_path, format="pdf", verdicts=[], report=notes.append)
    assert re.findall(r"U\+\w+", "".join(notes)) == ["U+3FFF0"]


def test_the_theme_speaks_each_book_s_language(race, tmp_path):
    spec = race()
    for lang in ("de", "en"):
        text = (build(spec, tmp_path, lang=lang, verdicts=[]).with_name("rules.html")).read_text("utf-8")
        assert ("Auf dieser Seite" in text, "Suche" in text) == (lang == "de", lang == "de")
