"""Odds that are all 0 are a fault of the spec, and are not played as equal."""

import json

import pytest

RULES = '''
class Player(Index):
    count = 2

class Table(State):
    bag: dict[Player, int]
    draws: int

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """The bag has a token for one draw, but there are two."""
    after.bag[Player(1)] = 1

@action("Drawing")
def draw(by: Chance{arguments}) -> None:
    """Draw a token."""
    {lines}
    after.bag = {{player: 0 for player in Player}}
    after.draws = now.draws + 1

@outcome("Winning")
def winners() -> set[Player] | None:
    """All win."""
    return set(Player) if now.draws == 2 else None
'''

DRAWS = {
    "zero": (", owner: Player", "odds(now.bag[owner])"),
    "negative": (", owner: Player", "odds(2 * now.bag[owner] - 1)"),
    "one outcome": ("", "odds(now.bag[Player(1)])"),
    "a number": (", face: int", "require(1 <= face <= 6)\n    odds(face * now.bag[Player(1)])"),
}


@pytest.fixture
def run(toy, rulewright):
    def run(command, draw, *args, **options):
        arguments, lines = DRAWS[draw]
        spec = toy(RULES.format(arguments=arguments, lines=lines))
        return rulewright(command, "toy", "--project", spec.root, *args, **options)

    return run


@pytest.mark.parametrize(
    ("command", "draw", "args"),
    [*(("simulate", draw, ["--no-invariants", "--jobs", 1]) for draw in DRAWS), ("explore", "zero", [])],
)
def test_they_are_a_finding_that_names_the_action(run, command, draw, args):
    result = run(command, draw, "--json", *args)
    (finding,) = json.loads(result.stdout)["findings"]
    assert (result.returncode, finding["theorem"], len(finding["record"]["moves"])) == (1, "odds-of-draw", 1)


def test_check_finds_them(run):
    result = run("check", "zero", "--json", "--jobs", 1)
    (finding,) = json.loads(result.stdout)["findings"]
    assert (result.returncode, len(finding["record"]["moves"])) == (1, 1)
    assert "chance can play `draw`" in finding["message"]


def test_play_does_not_draw_them(run):
    result = run("play", "zero", input="")
    assert "chance cannot draw `draw`" in result.stdout + result.stderr
