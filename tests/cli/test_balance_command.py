import json

import pytest

from tests.conform.nim import SPEC


@pytest.fixture
def on_nim(rulewright, toy):
    """With 7 stones the first player can force a win, and with 6 the second."""
    root = toy(SPEC.replace("Taking", "<b>$Taking$")).root
    return lambda name, *args, **options: rulewright(name, "toy", "--project", root, *args, **options)


def wins(done):
    return [each["alone"]["games"] for each in json.loads(done.stdout)["wins"]]


def test_simulate_takes_one_policy_for_all_or_one_for_each(on_nim):
    flags = "--games=10", "--json", "--jobs=1"
    assert wins(on_nim("simulate", "--play=search", "--param=heap=6", *flags)) == [0, 10]
    done = on_nim("simulate", "--play=search:300", "--play=random", *flags)
    assert (wins(done), json.loads(done.stdout)["play"]) == ([10, 0], ["search:300", "random"])


def test_the_games_do_not_depend_on_the_workers(on_nim):
    flags = "--play=search:5", "--games=12", "--json"
    one, two = (json.loads(on_nim("simulate", *flags, f"--jobs={jobs}").stdout) for jobs in (1, 2))
    assert one | {"seconds": 0} == two | {"seconds": 0}


@pytest.mark.parametrize("policies", [["best"], ["search:0"], ["search:1e3"], ["search"] * 3])
def test_a_wrong_policy_gets_the_valid_ones(on_nim, policies):
    done = on_nim("simulate", *(f"--play={each}" for each in policies))
    assert (done.returncode, "random, search, or search:N" in done.stderr) == (2, True)


def test_a_person_plays_against_the_search_and_gets_a_hint(on_nim):
    done = on_nim("play", "--as=0", "--play=search", input="/hint\ntake 2\n")
    hint = done.stdout.partition("> /hint\n")[2]
    assert hint.startswith("player 0: take 1  (rated ")
    assert "player 1: take 2" in hint


def test_a_balance_report_in_all_three_forms(on_nim, tmp_path):
    flags = "--games=20", "--play=search:300", "--jobs=1"
    done = on_nim("balance", *flags, "--json", "--html=page.html")
    report = json.loads(done.stdout)
    assert wins(done) == [20, 0]
    assert [(it["stronger"], it["weaker"]) for it in report["skill"]] == [
        ("search:300", "random"),
        ("search:300", "search:30"),
    ]
    (take,) = report["actions"]
    assert (take["uses"]["mean"], take["edge"]["mean"]) == (5, 1)
    assert {(it["reading"], it["share"]) for it in report["rulings"]} >= {("loses", 1)}
    page = (tmp_path / "page.html").read_text()
    assert (page.count("<svg") >= 4, "<script" in page, "src=" in page) == (True, False, False)
    assert "player 0 wins alone   100% (84% to 100%)" in on_nim("balance", *flags).stdout


def test_a_game_that_does_not_end_is_no_draw_and_an_unused_rule_is_named(rulewright, toy):
    root = toy(SPEC.replace("now.heap - count", "now.heap")).root
    flags = "--games=2", "--play=random", "--jobs=1", "--json"
    report = json.loads(rulewright("balance", "toy", "--project", root, *flags).stdout)
    assert ([each["kind"] for each in report["endings"]], report["no_winner"]["games"]) == (["unfinished"], 0)
    assert any("`now.heap > 0` was never false" in each for each in report["idle"])


def test_a_comparison_tells_a_real_difference_from_none(on_nim):
    def rows(*flags):
        done = on_nim("compare", "--games=40", "--jobs=1", "--json", *flags)
        return {each["measure"]: each for each in json.loads(done.stdout)["differences"]}

    real = rows("--with-param=heap=6", "--play=search:300")["player 0 wins alone"]
    assert (real["difference"], real["beyond_chance"]) == (-1, True)
    same = rows("--with-param=heap=7", "--play=random")
    assert not any(each["beyond_chance"] for each in same.values())
    assert same["moves"]["more_games"] > 40


def test_a_comparison_needs_a_second_setup(on_nim):
    done = on_nim("compare")
    assert (done.returncode, "--with-reading" in done.stderr) == (2, True)
