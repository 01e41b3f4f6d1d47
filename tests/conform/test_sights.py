"""What each player sees of a move, over the protocol and in `play`."""

import json
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
#: It passes on what `serve` says, changed.
RELAY = """
import json, subprocess, sys
command = [sys.executable, "-m", "rulewright", "serve", "love-letter", "--project", sys.argv[1]]
server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
for line in sys.stdin:
    print(line, end="", file=server.stdin, flush=True)
    reply, move = json.loads(server.stdout.readline()), json.loads(line).get("move", {})
    if "seen" in reply and move["action"] == sys.argv[2]:
        reply["seen"] = [reply["seen"][move["by"]]] * len(reply["seen"])
    print(json.dumps(reply), flush=True)
"""


@pytest.mark.parametrize(("leaky", "rules"), [("none", []), ("priest", ["priest"])])
def test_a_program_that_shows_too_much_is_found(rulewright, leaky, rules):
    options = (
        "--project",
        EXAMPLES,
        "--games",
        6,
        "--jobs",
        1,
        "--param",
        "players=3",
        "--param",
        "goal=1",
        "--json",
    )
    done = rulewright("test", "love-letter", *options, "--", sys.executable, "-c", RELAY, EXAMPLES, leaky)
    assert [each["rule"] for each in json.loads(done.stdout)["findings"]] == rules


def test_a_player_sees_their_own_cards_alone(rulewright):
    said = rulewright(
        "play", "love-letter", "--project", EXAMPLES, "--as", 0, "--seed", 1, input="1: countess\n"
    ).stdout
    assert said.count("chance: draw ?") == 4
    assert said.count("shown to seat 0, card:") == said.count("shown to") == 2
    assert "you play as 0 only" in said
