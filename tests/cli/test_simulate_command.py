import json

import pytest

from rulewright.cli.app import app
from rulewright.search import simulation

LEAK = ("spec/medici_vs_strozzi/selling.py", "now.bank + now.price", "now.bank")


def test_the_report_gives_wins_with_intervals_beside_the_style(rulewright):
    result = rulewright("simulate", "fresh-fish", "--games", 20, "--jobs", 1, "--param", "players=2")
    assert result.returncode == 0
    for part in (
        "20 random games",
        "players=2",
        "Style of play: uniform",
        "seat 1 wins alone",
        "95% interval",
    ):
        assert part in result.stdout


def test_a_broken_invariant_is_saved_as_a_record(rulewright, edited):
    game = ("medici-vs-strozzi", "--project", edited(LEAK))
    result = rulewright("simulate", *game, "--games", 5, "--jobs", 1, "--json")
    assert result.returncode == 1
    (finding,) = json.loads(result.stdout)["findings"]
    assert finding["theorem"] == "money-conserved"
    assert rulewright("replay", finding["file"], *game[1:]).returncode == 0


def test_a_finding_is_reported_even_if_it_cannot_be_saved(rulewright, edited, tmp_path):
    (tmp_path / ".rulewright").touch()
    result = rulewright("simulate", "medici-vs-strozzi", "--project", edited(LEAK), "--games", 1)
    assert result.returncode == 1
    assert "money-conserved fails" in result.stdout
    assert "warning: cannot write" in result.stderr


def test_ctrl_c_keeps_the_games_so_far(monkeypatch, capsys):
    def interrupted(*args, whole=simulation.simulate, **options):
        yield next(whole(*args, **options))
        raise KeyboardInterrupt

    monkeypatch.setattr(simulation, "simulate", interrupted)
    with pytest.raises(SystemExit, match="130"):
        app(["simulate", "medici-vs-strozzi", "--games", "128", "--jobs", "1", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["games"], report["interrupted"]) == (2, True)
