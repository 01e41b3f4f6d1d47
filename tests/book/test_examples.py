import json

import pytest

from rulewright.book import BookFault, build
from rulewright.book.examples import read_examples
from rulewright.book.working import work
from rulewright.support.errors import RulewrightError

TOML = """
title = "A long step"
rule = "step"

[[part]]
text = "That is half of the way."

[[part]]
table = "The stone"
columns = [{ heading = "Still to go", value = "left", expect = [2] }]
"""


def example(toml=TOML, length=2, **more):
    move = {"by": 0, "action": "step", "args": {"length": length}, **more}
    return {
        "examples/a.toml": toml,
        "examples/a.json": json.dumps({"format": 1, "game": "toy", "moves": [move]}),
    }


def worked(spec, params=None, readings=None):
    return work(spec, read_examples(spec)[0], params or {}, readings or {})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (example(length=3), "is illegal"),
        (example(length=1), r"'Still to go' expects \[2\], but the rules give \[3\]"),
        (example(expect={"to_move": [0]}), "does not lead to what is expected"),
        (example(TOML.replace("expect =", 'at = "start", expect =')), "the last move has no step start"),
    ],
)
def test_a_wrong_example_is_a_fault_even_under_house_rules(race, files, message):
    with pytest.raises(BookFault, match=message):
        worked(race(files=files), readings={"stride": "long"})


def test_a_wrong_example_fails_the_command(race, rulewright, tmp_path):
    done = rulewright("book", "toy", "--project", race(files=example(length=1)).root, "--out", "out")
    assert (done.returncode, "a.toml: the example is wrong" in done.stdout) == (1, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"step"', '"stepp"', "Did you mean 'step'"),
        ('"step"', '"left"', "'left' is in the spec, but is no rule .*@rule"),
        ("expect =", 'at = "left", expect =', "'left' is in the spec, but is no rule .*@rule"),
        ('"left"', '"step"', "'step' changes the state, and has no value"),
        ("half", "{GAOL}", "Did you mean 'GOAL'"),
        ('"left"', '"lef"', "Did you mean 'left'"),
        ("expect", "expected", "Did you mean 'expect'"),
        ("[2]", "2", "expect must be a list"),
        ("text =", "words =", "one of the keys"),
        ("title =", "title", "a.toml: Expected '='"),
    ],
)
def test_a_malformed_example_is_explained(race, old, new, message):
    with pytest.raises(RulewrightError, match=message):
        read_examples(race(files=example(TOML.replace(old, new))))


def test_a_line_of_spaces_parts_two_paragraphs(race):
    toml = TOML.replace('"That is half of the way."', '"""One\ntwo.\n \t\nThree."""')
    assert read_examples(race(files=example(toml)))[0].parts[0].text == "One two.\n\nThree."


def test_figures_follow_house_rules_and_commentary_that_may_be_false_goes(race, tmp_path, page):
    spec = race(files=example())
    build(spec, tmp_path, readings={"stride": "long"}, verdicts=[])
    assert "That is half of the way. The stone Still to go 2" in page(tmp_path, "rules")
    build(spec, tmp_path, params={"goal": 9}, verdicts=[])
    assert "commentary is left out. The stone Still to go 7" in page(tmp_path, "rules")


def test_an_example_that_the_house_rules_forbid_is_not_shown(race):
    spec = race(("(3 if Stride.long else 2)", "(1 if Stride.long else 2)"), files=example())
    assert worked(spec, readings={"stride": "long"}) is None


def test_the_scoring_example_follows_the_other_bonus(medici):
    scoring = next(each for each in read_examples(medici) if each.path.stem == "scoring")
    usual, other = (work(medici, scoring, {}, readings) for readings in ({}, {"bonus": "instead"}))
    assert [list(each.tables.values())[-1][0][1] for each in (usual, other)] == [[30, 0], [20, 0]]
    assert (usual.is_as_told, other.is_as_told) == (True, False)
