"""What an engine may announce, so that its adapter needs no rule logic."""

import json

import pytest

from rulewright.adapter import Adapter, IllegalMove, move
from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import GameEngine
from rulewright.conform.tester import Tester
from rulewright.semantics.setup import Setup
from tests.conform import dice
from tests.conform.nim import SPEC, Nim


class Adapted(Adapter):
    def begin(self):
        self.game = Nim(self.params)

    def apply(self, sent):
        self.game.apply(sent)

    def observe(self):
        return self.game.observe()


def announcing(base, **additions):
    return type("Announcing", (base,), {"announce": additions})


def test_an_adapter_that_only_offers_moves_conforms(run):
    class Offering(Adapter):
        begin, observe = Adapted.begin, Adapted.observe

        def moves(self):
            game = self.game
            for count in range(1, min(2, game.heap) + 1):
                yield move(game.turn, "take", {"count": count}), lambda it=count: game.take(game.turn, it)

    report = run(Offering, games=10)
    assert (report.verdict, "legal" in report.tally.compared) == ("conforms", True)


def test_a_late_observable_is_excused_by_one_move_only(run):
    class Late(Adapted):
        delay = 1

        def begin(self):
            super().begin()
            self.heaps = [self.game.heap] * 3

        def apply(self, sent):
            super().apply(sent)
            self.heaps.append(self.game.heap)

        def observe(self):
            return super().observe() | {"heap": self.heaps[-1 - self.delay]}

    assert run(Late, games=5).verdict == "differs"
    report = run(announcing(Late, late=["heap"]), games=5)
    assert (report.verdict, report.extent()[-1]) == ("conforms", "Allowed to be a move late: heap")
    Late.delay = 2
    assert run(announcing(Late, late=["heap"]), games=5).verdict == "differs"


def test_an_early_observable_must_come_true(run):
    class Early(Adapted):
        def observe(self):
            return super().observe() | ({"heap": 0} if self.game.heap == self.foresight else {})

    Early.foresight = 1
    assert run(Early, games=10).verdict == "differs"
    assert run(announcing(Early, early=["heap"]), games=10).verdict == "conforms"
    Early.foresight = 3
    assert run(announcing(Early, early=["heap"]), games=10).verdict == "differs"


def test_games_are_planned_for_the_parameters_that_an_engine_chooses(run):
    class Choosing(Adapted):
        def begin(self):
            self.announce = {"params": {"heap": 3 + self.seed % 9}}
            self.game = Nim(self.announce["params"])

    report = run(Choosing, games=20)
    assert (report.verdict, report.to_json()["announced"]) == ("conforms", {"params": ["heap"]})
    assert report.tally.finished == report.tally.games


def test_an_action_that_it_lacks_is_never_sent_and_is_named(toy):
    spec = toy(
        SPEC
        + '''
@action("Passing")
def wait(by: Player) -> None:
    """Or pass."""
    require(by == now.turn)
    after.turn = Player(by + 1)
'''
    )
    report = Tester(spec, GameEngine(announcing(Adapted, lacks=["wait"])), Options(games=10)).run()
    assert (report.verdict, report.extent()[-1]) == ("conforms", "Actions that it lacks, so not tested: wait")


def test_a_decision_can_come_with_its_luck(toy):
    class Loaded(Adapter, dice.Server):
        announce = {"with_luck": ["roll"]}  # noqa: RUF012

        def begin(self):
            self.played += self.ask({"op": "start", "seed": self.seed})["then"]

        def apply(self, sent):
            if sent not in self.legal():
                raise IllegalMove("no")
            self.play(sent)

        def face(self):
            (thrown,) = self.luck
            return thrown["args"]["face"]

        observe = dice.Server.state

    report = Tester(toy(dice.SPEC), GameEngine(Loaded), Options(games=10)).run()
    assert (report.verdict, report.tally.finished > 0) == ("conforms", True)


@pytest.mark.parametrize(("announced", "games"), [({}, 0), ({"positions": True}, 5)])
def test_a_position_goes_only_to_an_engine_that_takes_one(nim, run, announced, games):
    class Placed(Adapted):
        def begin(self):
            super().begin()
            vars(self.game).update(self.position or {})

    setup = Setup(nim).from_position({"turn": 1, "heap": 4, "taken": [3, 0]})
    report = run(announcing(Placed, **announced), games=5, params=setup.params, start=setup.start)
    assert (report.tally.games, report.findings) == (games, [])


def test_games_can_start_where_a_record_ends(command, program, tmp_path):
    record = {"format": 1, "game": "toy", "params": {"heap": 9}, "moves": [move(0, "take", {"count": 1})]}
    (tmp_path / "start.json").write_text(json.dumps(record))
    done = command(
        "test", "--start=start.json", "--games=9", "--jobs=1", "--json", "--", *program("miscounts")
    )
    (finding,) = json.loads(done.stdout)["findings"]
    assert finding["record"]["params"] == {"heap": 9}


def test_an_unknown_name_in_an_announcement_is_a_finding(run):
    (finding,) = run(announcing(Adapted, lacks=["tak"]), games=1).findings
    assert finding.rule == "protocol"
    assert 'unknown action "tak"' in finding.message
