from pathlib import Path

import pytest

import rulewright


@pytest.mark.parametrize("engine", ["spec", "model"])
def test_a_game_is_played_through_the_library(engine):
    game = rulewright.start("fresh-fish", params={"players": 2}, engine=engine)
    move = {"by": 0, "action": "reserve", "args": {"cell": [2, 3]}}
    assert move in game.legal_moves()
    game.apply(move)
    with pytest.raises(rulewright.IllegalMove):
        game.apply(move)
    assert game.observe()["markers"] == [5, 6]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"engine": "modle"}, "Did you mean 'model'"), ({"params": {"players": 9}}, "from 2 to 5")],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(rulewright.RulewrightError, match=message):
        rulewright.start("fresh-fish", **options)


def test_the_example_in_the_manual(capsys):
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "The player in turn" in capsys.readouterr().out
