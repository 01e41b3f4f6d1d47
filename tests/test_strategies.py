import pytest
from hypothesis import HealthCheck, find, given, settings

import rulewright
from rulewright import strategies
from rulewright.formats.records import Record
from rulewright.semantics.setup import Setup
from tests.conform import dice, nim

#: Every health check but the one that reads the clock.
HEALTHY = settings(max_examples=12, suppress_health_check=[HealthCheck.too_slow])
PATIENT = settings(max_examples=1000)


def played(record, project=None, engine="spec"):
    options = {"params": record["params"], "readings": record["readings"], "project": project}
    game = rulewright.start(record["game"], engine=engine, **options)
    for move in record["moves"]:
        game.apply(move)
    return game


@pytest.mark.parametrize("game", ["fresh-fish", "medici-vs-strozzi"])
def test_whole_games_are_legal_varied_and_healthy(game):
    records = []

    @HEALTHY
    @given(strategies.games(game))
    def play(record):
        assert played(record).observe()["winners"] is not None or len(record["moves"]) == 500
        records.append(Record.from_json(record))

    play()
    assert len({str(each.params) for each in records}) > 3


def test_a_game_that_never_ends_is_cut_off_and_healthy(toy):
    root = toy(nim.SPEC.replace("now.heap - count", "now.heap")).root

    @HEALTHY
    @given(strategies.games("toy", project=root))
    def play(record):
        assert len(record["moves"]) == 500

    play()


def test_what_is_given_is_fixed_even_if_it_rules_out_a_default(toy):
    more = 'MOST: Annotated[int, Between(1, 5)] = parameter(3)\n"""The most."""\n'
    more += '@assumption\ndef fits() -> bool:\n    """It fits."""\n    return MOST < HEAP\n'

    @HEALTHY
    @given(strategies.parameters("toy", params={"heap": 3}, project=toy(nim.SPEC + more).root))
    def allowed(params):
        assert params["most"] < params["heap"] == 3

    allowed()


def test_parameters_shrink_to_their_defaults(fresh_fish):
    found = find(strategies.parameters("fresh-fish"), lambda params: params["players"] == 2)
    assert found == Setup(fresh_fish, {"players": 2}).params


@pytest.mark.parametrize(("to_the_end", "heap"), [(False, 7), (True, 3)])
def test_a_planted_fault_shrinks_to_a_shortest_game(toy, to_the_end, heap):
    """The default of 7 stones is given up only for a game that is shorter."""

    class Miscounting(nim.Nim):
        def take(self, by, count):
            super().take(by, 1 if by == 1 else count)

    def goes_wrong(record):
        engine, game = Miscounting(record["params"]), played(record | {"moves": []}, root)
        for move in record["moves"]:
            engine.apply(move)
            game.apply(move)
            if engine.observe() != game.observe():
                return True
        return False

    root = toy(nim.SPEC).root
    record = find(strategies.games("toy", project=root, to_the_end=to_the_end), goes_wrong, settings=PATIENT)
    assert record["params"] == {"heap": heap}
    assert [move["args"]["count"] for move in record["moves"]] == [1, 2]


@pytest.mark.slow
def test_a_game_of_fresh_fish_shrinks_to_its_first_bid(fresh_fish):
    def has_a_high_bid(record):
        return any(move["action"] == "bid" and move["args"]["amount"] > 2 for move in record["moves"])

    record = find(strategies.games("fresh-fish", to_the_end=False), has_a_high_bid, settings=PATIENT)
    assert record["params"] == Setup(fresh_fish).params
    assert [move["action"] for move in record["moves"]] == [*["reserve"] * 4, "draw", "reveal", "bid"]
    assert record["moves"][-1]["args"] == {"amount": 3}


def test_a_position_shrinks_and_says_how_it_was_reached(toy):
    positions = strategies.positions("toy", project=toy(nim.SPEC).root)
    game = find(positions, lambda game: game.observe()["taken"][0] == 2, settings=PATIENT)
    assert repr(game) == f"<toy with params={{'heap': 7}} after moves={[dice.move(0, 'take', count=2)]}>"


def test_an_outcome_that_is_rare_is_drawn_too(toy):
    root = toy(dice.SPEC.replace("Card.low: 4", "Card.low: 4000")).root
    games = strategies.games("toy", project=root, max_moves=1)
    rare = dice.move("chance", "deal", card="high")
    assert find(games, lambda record: rare in record["moves"], settings=PATIENT)["moves"] == [rare]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"params": {"players": 9}}, "from 2 to 5"), ({"readings": {"pile-emty": "play-on"}}, "pile-empty")],
)
def test_bad_arguments_are_refused_before_anything_is_drawn(options, message):
    with pytest.raises(rulewright.RulewrightError, match=message):
        strategies.games("fresh-fish", **options)
