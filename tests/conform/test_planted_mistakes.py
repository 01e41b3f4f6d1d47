"""The tester against plausible mistakes in the reference engines, which list no legal moves here."""

import pytest

from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import GameEngine
from rulewright.conform.tester import Tester
from rulewright.frontend.load import load_spec
from rulewright.projects.lookup import import_model

M, F = "model/medici_vs_strozzi", "model/fresh_fish"

#: The file, the text and its replacement, and the rules that may be blamed.
MISTAKES = {
    "a tie goes to Medici": (
        f"{M}/game.py",
        "house.money == most] if over",
        "house.money == most][:1] if over",
        "winners",
    ),
    "a marker stops between the two pulls": (
        f"{M}/scoring.py",
        "self.markers[good] + pull(blue, good) - pull(red, good)",
        "min(self.markers[good] + pull(blue, good), self.track) - pull(red, good)",
        "move-the-markers pull",
    ),
    "a zero pulls one": (f"{M}/scoring.py", "2 if tile.value == 0 else 1", "1", "pull"),
    "the last space pays 30": (f"{M}/scoring.py", "{0: 20, 1: 10}", "{0: 30, 1: 10}", "marker-income"),
    "a harbour pays 25": (
        f"{M}/scoring.py",
        "PRIZE = 20",
        "PRIZE = 25",
        "pay-for-the-harbours wins-the-harbour",
    ),
    "no debt": (
        f"{M}/game.py",
        "buyer.money -= self.price",
        "buyer.money = max(buyer.money - self.price, 0)",
        "buy",
    ),
    "a lot of four": (f"{M}/game.py", "LARGEST_LOT = 3", "LARGEST_LOT = 4", "draw"),
    "a free berth is not needed": (f"{M}/game.py", "harbour in self._empty_berths(), f", "True, f", "dock"),
    "Medici opens round 3": (
        f"{M}/game.py",
        "self.active = self.strozzi\n",
        "self.active = self.strozzi if self.round == 2 else self.medici\n",
        "open-the-round clear-the-table",
    ),
    "a tie goes to the lowest seat": (
        f"{F}/scoring.py",
        "seat for player in leaders]",
        "seat for player in leaders][:1]",
        "winners",
    ),
    "a route is not capped": (f"{F}/scoring.py", "min(length, cap)", "length", "business-score"),
    "a business needs no access": (
        f"{F}/town.py",
        "self._needed_for_connection() | self._needed_for_access()",
        "self._needed_for_connection()",
        "is-a-last-access",
    ),
    "a third spare marker": (f"{F}/pieces.py", "SPARE_MARKERS = 2", "SPARE_MARKERS = 3", "put-up-a-business"),
    "a bid on credit": (f"{F}/game.py", "amount <= bidder.money,", "amount <= bidder.money + 1,", "bid"),
    "a road can be reserved": (
        f"{F}/game.py",
        "self.town.unpaved() - plots",
        "set(self.town.land) - plots",
        "reserve",
    ),
    "only own plots count": (
        f"{F}/game.py",
        "anchors = plots |",
        "anchors = self._in_turn.plots |",
        "is-within-reach reserve",
    ),
    "ties go counterclockwise": (
        f"{F}/auction.py",
        "(drawer + up) % players",
        "(drawer - up) % players",
        "place-in-a-tie",
    ),
    "a forfeit is free": (
        f"{F}/game.py",
        "receiver.money -= price",
        "receiver.money -= price * bool(receiver.plots)",
        "settle-the-auction hand-over lose-the-tile",
    ),
}


def report_on(edited, *names, games):
    root = edited(*(MISTAKES[name][:3] for name in names))
    spec = load_spec(root, "fresh-fish" if MISTAKES[names[0]][0].startswith(F) else "medici-vs-strozzi")
    return Tester(spec, GameEngine(import_model(spec).Game, lists_moves=False), Options(games=games)).run()


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gives_one_finding_that_names_its_rule(edited, name):
    report = report_on(edited, name, games=80)
    rules = [each.rule for each in report.findings]
    assert (len(rules), report.readings) == (1, {})
    assert rules[0] in MISTAKES[name][3].split()


@pytest.mark.slow
def test_a_mistake_in_every_scoring_does_not_hide_two_others(edited):
    names = "a harbour pays 25", "a marker stops between the two pulls", "a lot of four"
    rules = [each.rule for each in report_on(edited, *names, games=120).findings]
    assert [sum(rule in MISTAKES[name][3].split() for rule in rules) for name in names] == [1, 1, 1]
    assert len(rules) == 3
