"""Specs that are well typed, but hard on a compiler."""

import pickle
from dataclasses import replace

import pytest

from rulewright.compiler import rules_for
from rulewright.ir.source import SpecError
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from tests.generated.watching import Watcher

GAME = '''
class Player(Index):
    count = 2

class Cell(Grid):
    rows = 11
    columns = 11

class Table(State):
    total: int

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """It starts."""
    after.total = 3

@outcome("Winning")
def winners() -> set[Player] | None:
    """Nobody wins."""
    return None

@action("A move")
def move(by: Player{arguments}) -> None:
    """A move."""
    require({guard})
    after.total = now.total + 1

@observable
def shown() -> int:
    """A number."""
    {body}

{more}
'''


@pytest.fixture
def setup_of(toy):
    def make(*lines, arguments="", guard="True", more=""):
        body = "\n    ".join(lines or ["return 0"])
        return Setup(toy(GAME.format(body=body, arguments=arguments, guard=guard, more=more)))

    return make


def assert_same_opening(setup):
    slow, fast = Rules(setup), rules_for(setup)
    assert fast.observe(fast.opening()) == slow.observe(slow.opening())
    assert fast.opening_points() == Watcher(slow).opening_points()


def test_a_spec_may_use_the_names_of_generated_code(setup_of):
    names = ["total", "item", "source", "p0", "t0", "c0", "members", "put", "floor", "__import__", "größe"]
    lines = [f"{name} = now.total + {number}" for number, name in enumerate(names)]
    assert_same_opening(
        setup_of(*lines, f"return sum({' + '.join(names)} + function.row for function in Cell)")
    )


def test_a_long_chain_of_names_that_each_use_the_last_twice(setup_of):
    lines = [
        f"x{n + 1} = (x{n} + 1 if now.total > {n} else 1) + (x{n} if now.total > 1 else 2)" for n in range(80)
    ]
    assert_same_opening(setup_of("x0 = now.total", *lines, "return x80"))


def test_a_condition_whose_names_each_use_the_last_twice_is_not_taken_apart(setup_of, all_native):
    lines = [
        f"a{n + 1} = (a{n} and cell.row < now.total + {n}) or (not a{n} and cell in TOP)" for n in range(30)
    ]
    more = "TOP: Final = {cell for cell in Cell if cell.row == 0}\ndef ok(cell: Cell) -> bool:\n    "
    more += "\n    ".join(["a0 = cell != Cell(now.total, 0)", *lines, "return a30"])
    assert_same_opening(setup_of("return len({cell for cell in Cell if ok(cell)})", more=more))


def test_names_that_nest_deeper_than_pythons_stack(setup_of):
    lines = [f"x{n + 1} = {'(' * 8}x{n}{' * 3 + now.total) % 1009' * 8}" for n in range(24)]
    assert_same_opening(setup_of("x0 = now.total", *lines, "return x24"))


def test_a_loop_within_one_over_the_same_item(setup_of, all_native):
    # The greatest key is found by one loop, inside the one that looks for the first cell with it.
    more = "def is_far(cell: Cell) -> int:\n    return int(cell == Cell(now.total, now.total))"
    assert_same_opening(setup_of("return max(Cell, key=is_far).row", more=more))


def test_a_constant_past_a_limit_does_no_harm_while_nothing_reads_it(setup_of):
    more = "def squared(x: int) -> int:\n    return x * x\nVAST: Final = " + "squared(" * 20 + "3" + ")" * 20
    assert_same_opening(setup_of("return VAST if now.total > 100 else 0", more=more))


def test_a_multiset_of_many_kinds_keeps_to_the_limit_on_items(setup_of):
    lines = [f"x{n + 1} = x{n} + x{n}" for n in range(13)]
    rules = rules_for(
        setup_of(
            "x0 = Multiset(Cell) + Multiset(c for c in Cell if c.row < now.total)", *lines, "return len(x13)"
        )
    )
    with pytest.raises(SpecError, match="1,000,000 items"):
        rules.observe(rules.opening())


def test_a_long_chain_of_calls(setup_of):
    more = "".join(f"def f{n + 1}(x: int) -> int:\n    return f{n}(x) * 2 - x\n" for n in range(20))
    assert_same_opening(
        setup_of("return f20(now.total)", more=f"def f0(x: int) -> int:\n    return x\n{more}")
    )


def test_more_nested_loops_than_python_allows(setup_of):
    loops = " ".join(f"for c{n + 1} in {{c{n}}}" for n in range(30))
    assert_same_opening(setup_of("c0 = Cell(now.total, 1)", f"return sum(c30.row {loops})"))


def test_formulas_with_very_many_operands(setup_of):
    tests = " or ".join(f"now.total == {n}" for n in range(1500, 0, -1))
    cells = ", ".join(f"Cell(now.total + {n}, now.total)" for n in range(1500))
    assert_same_opening(setup_of(f"return len({{{cells}}}) if {tests} else 0"))


def test_a_constant_too_long_to_be_written_out(setup_of):
    lines = [f"x{n + 1} = x{n} * x{n}" for n in range(14)]
    assert_same_opening(setup_of("x0 = 10", *lines, "return (x14 + now.total) % 7"))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"arguments": ", a: Cell, b: Cell, c: Cell"}, "'move' would have 1,771,561 combinations"),
        (
            {"arguments": ", n: int", "guard": "0 <= n <= 2000000000 and n % 2 == 0"},
            "'n' must be tried one by one",
        ),
        ({"guard": "{(cell, cell) for cell in Cell if cell.row == now.total}"}, "would have 14,641 values"),
    ],
)
def test_a_vast_domain_is_refused_with_its_place(setup_of, parts, message):
    setup = setup_of(**parts)
    with pytest.raises(SpecError, match=rf"rules\.py:\d+:\d+: .*{message}"):
        (rules := rules_for(setup)).legal_moves(rules.opening())


def test_equal_setups_share_their_rules_and_others_do_not(medici):
    rules = rules_for(Setup(medici))
    assert rules_for(Setup(medici, {"track": 4}, {"bonus": "added"})) is rules
    for other in Setup(medici, {"track": 5}), Setup(medici, {}, {"bonus": "instead"}), Setup(replace(medici)):
        assert rules_for(other) is not rules
    assert pickle.loads(pickle.dumps(rules)).opening() == rules.opening()
