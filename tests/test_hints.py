"""A hint speaks of the mistake that was made, or is not given."""

import pytest

from rulewright.cli.options import parse_params
from rulewright.support.errors import RulewrightError, nearest

NAMES = ["markers", "money", "go", "scores"]


@pytest.mark.parametrize(
    ("name", "meant"), [("marker", "markers"), ("MONEY", "money"), ("og", "go"), ("mar", "markers")]
)
def test_a_slip_leads_to_the_name(name, meant):
    assert nearest(name, NAMES).startswith(f"Did you mean '{meant}'?")


@pytest.mark.parametrize("name", ["None", "x", "", "roads", "makes_a_move"])
def test_an_unrelated_name_is_not_suggested(name):
    assert nearest(name, NAMES) == "The choices are go, markers, money, scores."
    assert nearest(name, ["draw"]) == "The only choice is draw."
    assert nearest(name, map(str, range(99))) == "No name that is known here is like it."


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("cloth", """--param 'p="text"'."""),
        ("{fish: [0, 0]}", """--param 'p="text"'."""),
        ("['fur']", """--param 'p="text"'."""),
        ("True", "JSON has true, false and null."),
        ("3,4,5", "A list needs square brackets."),
        ("[3, 4", "it ends too early."),
        ('["fur", true', "it ends too early."),
        ('{"a": 1, "a": 2}', "is given twice."),
        ("NaN", "is not a number in JSON."),
        ("", "it is empty."),
    ],
)
def test_a_parameter_that_is_not_json(text, ending):
    with pytest.raises(RulewrightError) as caught:
        parse_params([f"p={text}"])
    assert str(caught.value).endswith(ending)
