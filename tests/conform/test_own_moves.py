"""What a server plays by itself: forced moves, choices and luck."""

from dataclasses import replace
from math import exp
from random import Random

import pytest

from rulewright import RulewrightError
from rulewright.compiler import rules_for
from rulewright.conform.judging.betting import Gambler
from rulewright.conform.judging.choices import choice_taken
from rulewright.conform.judging.discrepancies import Script
from rulewright.conform.judging.luck import Audit, Deal
from rulewright.conform.options import Options
from rulewright.conform.stored import read_known
from rulewright.conform.tester import Tester
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.setup import Setup
from tests.conform.dice import SPEC, Server


@pytest.fixture
def dice(toy):
    return toy(SPEC)


@pytest.fixture
def tested(dice):
    """Tests a server that has these methods instead of the right ones."""

    def test(methods, games=60, **options):
        return Tester(dice, type("Faulty", (Server,), methods)(), Options(games=games, **options)).run()

    return test


def test_fair_luck_and_forced_moves_conform_and_the_draws_are_counted(tested):
    report = tested({"own_move": lambda self: None if self.pot else self.legal()[0]})
    assert report.verdict == "conforms"
    assert report.to_json()["draws"] > 60 * 4
    assert f"of which {report.draws:,} were tested" in "".join(report.extent())


def test_a_choice_made_for_a_player_is_a_finding(tested):
    (finding,) = tested({"own_move": lambda self: self.pot > 5 and self.legal()[1]}, games=10).findings
    assert (finding.rule, finding.record.moves[-1]["action"]) == ("hold", "hold")
    assert "roll` was legal too" in finding.message


def test_a_server_may_choose_for_the_opponents_that_are_named_and_no_others(tested):
    bot = {"own_move": lambda self: self.turn == 1 and self.legal()[-1]}
    assert tested(bot, games=10, opponents=["1"]).verdict == "conforms"
    assert tested(bot, games=10, opponents=[0]).verdict == "differs"
    with pytest.raises(RulewrightError, match="none is called 'black'"):
        tested(bot, opponents=["black"])


RACE = '''
class Player(Index):
    count = 2

class Table(State):
    done: set[Player]
    money: dict[Player, int]

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Seat 1 has a coin."""
    after.money[Player(1)] = 1

@action("Bidding")
def bid(by: Player, amount: int) -> None:
    """Bid."""
    require(by not in now.done)
    require(0 <= amount <= now.money[by])
    after.done = now.done | {by}

@outcome("The end")
def winners() -> set[Player] | None:
    """The end."""
    return now.done if len(now.done) == 2 else None
'''


@pytest.mark.parametrize(
    ("bids", "by", "asked", "words"),
    [
        (2, 0, {0, 1}, None),
        (2, 1, {0, 1}, "amount=1` was legal too"),
        (1, 0, {0}, "could have waited"),
        (1, 0, {1}, None),
        (1, 0, set(), None),
    ],
)
def test_where_several_may_move_an_only_move_is_forced_unless_it_is_a_race(toy, bids, by, asked, words):
    rules = rules_for(Setup(toy(RACE.replace("== 2 else", f"== {bids} else"))))
    found = choice_taken(rules, rules.opening(), Move(by, "bid", (0,)), asked)
    assert words in found if words else found is None


def deals_by_kind(self):
    """It forgets that there are more of some cards than of others."""
    deck, cards = ["low"] * 4 + ["middle"] * 2 + ["high"], []
    for _ in range(4):
        cards.append(self.random.choice(sorted(set(deck))))
        deck.remove(cards[-1])
    return cards


def never_repeats(self):
    self.last = self.random.choice([face for face in range(1, 7) if face != getattr(self, "last", 0)])
    return self.last


def moves_every_card(self):
    """Sattolo's shuffle, which a slip of one makes of Fisher and Yates's."""
    deck = ["high"] + ["middle"] * 2 + ["low"] * 4
    for top in range(6, 0, -1):
        other = self.random.randrange(top)
        deck[top], deck[other] = deck[other], deck[top]
    return deck[:4]


@pytest.mark.parametrize(
    ("methods", "games", "rule"),
    [
        ({"face": lambda self: self.random.randint(1, 5)}, 40, "die"),
        ({"face": lambda self: self.random.choice([1, 2, 3, 3, 4, 5, 6])}, 100, "die"),
        ({"face": lambda self: self.random.randint(1, 3 if self.pot == 2 else 6)}, 150, "die"),
        ({"face": never_repeats}, 60, "die"),
        ({"cards": deals_by_kind}, 100, "deal"),
        pytest.param({"cards": moves_every_card}, 300, "deal", marks=pytest.mark.slow),
        ({"seeded": lambda self, seed: Random(1)}, 40, "die"),
    ],
)
def test_luck_that_leans_is_a_finding(tested, methods, games, rule):
    assert rule in [each.rule for each in tested(methods, games).findings if "odds" in each.headline]


HANDFUL = '''
class Player(Index):
    count = 2

class Table(State):
    thrown: int

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Take three dice."""
    after.thrown = 0

@action("Throwing")
def throw(by: Chance, a: int, b: int, c: int) -> None:
    """Throw them."""
    require(1 <= a <= 6 and 1 <= b <= 6 and 1 <= c <= 6)
    after.thrown = now.thrown + 1

@outcome("The end")
def winners() -> set[Player] | None:
    """There is none."""
    return set(Player) if now.thrown < 0 else None
'''


@pytest.mark.parametrize(
    ("skew", "words"),
    [
        (lambda a, b, c: (a, b, c), ""),
        (lambda a, b, c: (a, min(b, 5), c), "`b="),
        (lambda a, b, c: (a, b, b), "different values"),
    ],
)
def test_one_bad_die_among_several_shows(toy, skew, words):
    random, audit = Random(0), Audit()
    moves = [Move(CHANCE, "throw", skew(*random.choices(range(1, 7), k=3))) for _ in range(250)]
    deal = Deal(Setup(toy(HANDFUL)), 0, moves, range(len(moves)))
    audit.hear(deal)
    if words:
        assert words in audit.accusations["throw"].message
    else:
        audit.hear(deal._replace(moves=moves[:]))
        assert (audit.accusations, audit.draws) == ({}, 250)


def test_the_odds_can_be_ignored_or_be_a_known_failure(tested, dice, tmp_path):
    loaded = {"face": lambda self: self.random.randint(1, 2)}
    assert tested(loaded, games=10, ignore=["odds"]).verdict == "conforms"
    (finding,) = tested(loaded, games=10).findings
    (tmp_path / "known.json").write_text(f"[{finding.record.dumps()}]")
    known = [script for _, script in read_known(dice, tmp_path / "known.json", {})]
    again = tested(loaded, games=10, known=known)
    assert (again.verdict, again.has_failed) == ("differs", False)


def test_odds_of_another_reading_are_that_reading(tested):
    report = tested({"face": lambda self: min(self.random.randint(1, 8), 6)}, games=100)
    assert (report.verdict, report.readings) == ("other-readings", {"rerolls": "sixes"})


def test_a_seed_that_is_played_again_is_no_new_evidence(tested, dice):
    script = Script({}, Setup(dice).readings, 1, [Move(0, "roll")])
    report = tested({}, records=[replace(script) for _ in range(200)])
    assert (report.verdict, report.draws, report.tally.games) == ("conforms", 0, 200)


def test_a_gamblers_capital_is_a_fair_bet_however_the_odds_change():
    """This is all that the bound on false alarms rests on. The mean is exact, over every course of six draws."""

    def mean(history):
        if len(history) == 6:
            gambler = Gambler()
            for situation, chances, drawn in history:
                gambler.bet(situation, str, chances, drawn)
            return exp(gambler.capital)
        heads = sum(drawn == "a" for *_, drawn in history)
        chances = {"a": 0.1, "b": 0.6, "c": 0.3} if heads % 2 else {"a": 0.7, "b": 0.3}
        return sum(chance * mean([*history, (heads // 2, chances, it)]) for it, chance in chances.items())

    assert mean([]) == pytest.approx(1, abs=1e-12)
