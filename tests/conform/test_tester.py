import pytest

from rulewright import IllegalMove, RulewrightError
from rulewright.compiler import rules_for
from rulewright.conform.junit import junit_xml
from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import GameEngine
from rulewright.conform.tester import Tester
from rulewright.formats.replay import replay
from rulewright.semantics.setup import Setup
from tests.conform.nim import SPEC, Nim


class Miscounts(Nim):
    def take(self, by, count):
        super().take(by, count)
        self.taken[by] += by == 1 and count == 2


class AllowsNothingTaken(Nim):
    def allows(self, by, count):
        return super().allows(by, count or 1)


def counts(finding):
    return [move["args"]["count"] for move in finding.record.moves]


def test_a_right_engine_conforms_and_the_report_says_how_much_was_compared(run):
    report = run(Nim)
    assert (report.verdict, report.undetermined, report.never_reported) == ("conforms", {}, ["legal"])
    assert report.tally.finished == report.tally.games == 60
    assert report.tally.probes > 60
    assert report.boards > 1


def test_the_same_seed_plays_the_same_games(run):
    first, again, other = (run(Nim, seed=seed).tally.passes for seed in (1, 1, 2))
    assert first == again != other


def test_a_wrong_value_is_blamed_on_the_rule_that_sets_it_and_shrunk(run, nim):
    (finding,) = run(Miscounts).findings
    assert (finding.rule, finding.sentence) == ("keep", "Keep the stones that you take.")
    assert finding.message == "taken[1]: the rules give 2, but it reports 3"
    assert len(counts(finding)) == 2
    assert replay(rules_for(Setup(nim, finding.record.params)), finding.record).objection is None


def test_a_probe_finds_a_move_that_is_wrongly_allowed(run):
    (finding,) = run(AllowsNothingTaken).findings
    assert "Not met: count >= 1" in finding.message
    assert (counts(finding), finding.record.moves[-1]["illegal"]) == ([0], True)


def test_a_legal_move_that_is_refused_is_found(run):
    class Timid(Nim):
        def allows(self, by, count):
            return super().allows(by, count) and not count == self.heap == 2

    (finding,) = run(Timid).findings
    assert (finding.id, counts(finding)[-1]) == ("take-refuses-legality-of-take", 2)


def test_a_refusal_that_changes_the_state_keeps_its_probe(run):
    class Careless(Nim):
        def apply(self, move):
            self.taken[self.turn] += move["by"] == self.turn and move["args"]["count"] == 0
            super().apply(move)

    (finding,) = run(Careless).findings
    assert "the refusal changes its state" in finding.message
    assert [move.get("illegal") for move in finding.record.moves] == [True, None]


def test_a_mistake_in_every_game_hides_no_other(run):
    class Thrice(AllowsNothingTaken):
        def observe(self):
            return super().observe() | {"taken": [9, 9]} | ({"heap": 0} if self.heap == 1 else {})

    findings = run(Thrice).findings
    assert sorted(each.headline.rpartition(": ")[2] for each in findings) == [
        "an illegal move is allowed",
        "wrong heap",
        "wrong taken",
    ]


def test_an_ignored_observable_is_not_compared(run):
    report = run(Miscounts, ignore=["taken"])
    assert report.verdict == "conforms"
    assert "Ignored: taken" in report.extent()
    with pytest.raises(RulewrightError, match="Did you mean 'taken'"):
        run(Nim, ignore=["takn"])


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        (lambda most: [{"min": 1, "max": most}], None),
        (lambda most: [1, {"min": 2, "max": most}], None),
        (lambda most: [{"min": 1, "max": None}], "it lists `player 0: take count=3`"),
        (lambda most: [1], "it does not list `player 0: take count=2`"),
        (lambda most: ["one"], 'in "legal", count must be a whole number'),
    ],
)
def test_a_list_of_legal_moves_is_compared_however_it_is_spelt(run, listing, message):
    class Listing(Nim):
        def legal_moves(self):
            amounts = listing(min(2, self.heap)) if self.heap else []
            return [{"by": self.turn, "action": "take", "args": {"count": each}} for each in amounts]

    report = run(Listing, games=10, params={"heap": 7})
    assert any(message in each.message for each in report.findings) if message else not report.findings
    assert not report.readings


def test_true_is_no_number_and_unknown_observables_are_ignored(run):
    class Loose(Nim):
        def observe(self):
            return super().observe() | {"heap": self.heap == 1 or self.heap, "mood": "good"}

    (finding,) = run(Loose).findings
    assert (finding.rule, finding.message) == (
        "protocol",
        'in "state", heap must be a whole number, not true',
    )


def test_an_engine_with_one_board_is_tested_on_that(run):
    class OneBoard(Miscounts):
        def __init__(self, params):
            if params["heap"] != 12:
                raise NotImplementedError("only twelve")
            super().__init__(params)

    report = run(OneBoard)
    assert (report.boards, report.findings[0].record.params) == (1, {"heap": 12})


def test_without_a_game_nothing_is_decided(run, nim):
    def nothing(params):
        raise NotImplementedError("no")

    report = run(nothing)
    assert report.verdict == "undecided"
    assert b"<error" in junit_xml(nim, report)


def test_an_exception_is_a_finding_with_its_traceback(run):
    class Divides(Nim):
        def observe(self):
            return super().observe() | {"heap": self.heap * self.heap // self.heap}

    (finding,) = run(Divides).findings
    assert finding.rule == "protocol"
    assert "ZeroDivisionError" in finding.log


def test_an_interrupt_keeps_the_findings_so_far(run):
    class Interrupted(Miscounts):
        starts = iter(range(60))

        def __init__(self, params):
            if next(self.starts, None) is None:
                raise KeyboardInterrupt
            super().__init__(params)

    report = run(Interrupted, games=1000)
    assert report.is_interrupted
    assert [each.rule for each in report.findings] == ["keep"]


def test_refusing_is_all_that_an_engine_needs_to_be_compared(run):
    class Mute(Nim):
        def observe(self):
            return {}

        def apply(self, move):
            if move["args"]["count"] < 1:
                raise IllegalMove

    report = run(Mute, games=20)
    assert report.verdict == "differs"
    assert "heap" in report.never_reported


def test_a_private_view_is_compared_if_it_is_given_and_named_if_not(toy):
    view = '@observable\ndef own(player: Player) -> int:\n    """Their stones."""\n    return now.taken[player]\n'
    spec = toy(SPEC + view)

    def report_with(extra):
        class Showing(Nim):
            def observe(self):
                return {"heap": self.heap} | extra(self.taken)

        return Tester(spec, GameEngine(Showing), Options(games=5)).run()

    assert "own" in report_with(lambda taken: {}).never_reported
    assert report_with(lambda taken: {"own": taken}).verdict == "conforms"
    (finding,) = report_with(lambda taken: {"own": taken[::-1]}).findings
    assert (finding.rule, finding.message.startswith("own[0]: the rules give")) == ("keep", True)
