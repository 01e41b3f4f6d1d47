import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_complete_search(rulewright):
    done = rulewright("explore", "tic-tac-toe", "--project", EXAMPLES, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["states"], report["games"], report["findings"]) == (0, 5478, 255168, [])


def test_a_search_at_its_limit_is_undecided(rulewright):
    done = rulewright("explore", "tic-tac-toe", "--project", EXAMPLES, "--max-states", 100)
    assert done.returncode == 3
    assert "stopped at the limit of 100 states" in done.stdout


def test_a_finding_is_saved_as_a_record_that_replays(rulewright, tmp_path):
    rulewright("new", "pile")
    root = tmp_path / "pile"
    file = root / "spec/pile/rules.py"
    file.write_text(file.read_text().replace("1 <= stones", "0 <= stones"))
    done = rulewright("explore", "pile", cwd=root)
    assert done.returncode == 1
    assert "game-ends fails, after 2 moves" in done.stdout
    assert (
        "loops for ever" in rulewright("replay", ".rulewright/explore/pile/game-ends.json", cwd=root).stdout
    )

    file.write_text(file.read_text().replace("default=True,", 'default=True, breaks=["game-ends"],'))
    done = rulewright("explore", "pile", cwd=root)
    assert done.returncode == 0
    assert "game-ends fails, as the spec declares" in done.stdout
