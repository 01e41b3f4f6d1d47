"""The two games: what is proved, what the other readings break, and that no theorem is empty."""

import pytest

from rulewright.lang.load import load_spec
from rulewright.prove import prove
from rulewright.prove.search import refute
from rulewright.run.replay import replay
from rulewright.run.rules import rules_for
from rulewright.run.setup import Setup

slow = pytest.mark.slow

GENERAL = ["no-dead-end", "game-ends", "money-conserved", "tiles-conserved"]
MEDICI = [*GENERAL, "ships-within-capacity", "one-ship-per-berth", "markers-on-track"]
FRESH_FISH = [
    *GENERAL, "roads-connected", "sites-have-access", "roads-stay-roads", "markers-conserved",
    "one-business-per-kind", "routes-exist", "bids-stay-secret",
]  # fmt: skip


def by_id(verdicts):
    return {each.theorem.id: each for each in verdicts}


@pytest.mark.parametrize(
    ("game", "params", "theorems"),
    [
        ("medici", {}, MEDICI),
        ("fresh_fish", {"players": 2}, FRESH_FISH),
        pytest.param("fresh_fish", {}, FRESH_FISH, marks=slow),
    ],
)
def test_everything_is_proved(request, game, params, theorems):
    verdicts = by_id(prove(request.getfixturevalue(game), params))
    assert set(theorems) <= verdicts.keys()
    for verdict in verdicts.values():
        assert (verdict.outcome, verdict.fixed, verdict.by_type) == ("proved", params, False), verdict
        assert verdict.obligations > 0
        assert not verdict.unplayed
        assert verdict.released_by == (("bid",) if verdict.theorem.kind == "secret" else ())


@pytest.mark.parametrize(
    ("game", "ruling", "reading", "theorem"),
    [
        ("fresh_fish", "cannot-act", "no-rule", "no-dead-end"),
        ("fresh_fish", "pile-empty", "play-on", "game-ends"),
        ("fresh_fish", "nowhere-to-reserve", "no-fallback", "game-ends"),
        ("fresh_fish", "setup-check", "skipped", "roads-connected"),
        ("fresh_fish", "pile-empty", "end-as-is", "routes-exist"),
        ("medici", "discarded-tiles", "back-in-the-bag", "game-ends"),
    ],
)
def test_search_refutes_what_a_reading_breaks(request, game, ruling, reading, theorem):
    spec = request.getfixturevalue(game)
    (record,) = refute(spec, {}, {ruling: reading}, [spec.theorems[theorem]])[theorem]
    rules = rules_for(Setup(spec, record.params, record.readings))
    played = replay(rules, record)
    assert played.objection is None
    assert record.readings[ruling] == reading
    last = played.states[-1]
    if theorem == "game-ends":
        assert played.states[record.loop] == last
    elif theorem == "no-dead-end":
        assert (rules.winners(last), rules.legal_moves(last)) == (None, [])
    else:
        assert not rules.holds(spec.theorems[theorem], last)


@slow
@pytest.mark.parametrize("game", ["medici-vs-strozzi", "fresh-fish"])
def test_no_reading_leaves_a_theorem_undecided(rulewright, game):
    result = rulewright("prove", game, "--all-readings")
    assert result.returncode == 0, result.stdout


def broken(game, theorem, file, old, new, *marks):
    return pytest.param(
        game,
        theorem,
        (f"spec/{game.replace('-', '_')}/{file}.py", old, new),
        id=f"{game}-{theorem}",
        marks=marks,
    )


F, M = "fresh-fish", "medici-vs-strozzi"
BROKEN = [
    broken(F, "roads-connected", "expropriation", "would_split_the_town(cell) or is_a_last", "is_a_last"),
    broken(F, "sites-have-access", "expropriation", "(cell) or is_a_last_access(cell)", "(cell)", slow),
    broken(
        F,
        "roads-stay-roads",
        "state",
        "open_cells() - now.roads - all_plots()",
        "open_cells() - all_plots()",
        slow,
    ),
    broken(F, "routes-exist", "ending", "pave(open_cells())", "pave(now.roads)", slow),
    broken(F, "money-conserved", "auction", "    after.bank = now.bank + price\n", ""),
    broken(
        F, "nobody-earns-money", "auction", "    require(amount >= 0)\n", "    require(amount >= -1)\n", slow
    ),
    broken(F, "markers-conserved", "expropriation", " + len(now.plots[seat] & cells)", ""),
    broken(F, "tiles-conserved", "auction", "(1 if tile == now.offer else 0)", "0", slow),
    broken(F, "one-business-per-kind", "auction", " and kind not in now.owned[seat]", "", slow),
    broken(
        F,
        "bids-stay-secret",
        "auction",
        "    after.bids[by] = amount\n",
        "    after.bids[by] = amount\n    after.markers[by] = now.markers[by] + amount\n",
    ),
    broken(F, "no-dead-end", "auction", "require(amount >= 0)", "require(amount >= 1)", slow),
    broken(F, "game-ends", "turn", "    require(not can_reserve(by))\n", "", slow),
    broken(M, "money-conserved", "selling", "    after.bank = now.bank + now.price\n", ""),
    broken(
        M,
        "prices-go-to-the-bank",
        "selling",
        "now.money[buyer] - now.price",
        "now.money[buyer] + now.price",
        slow,
    ),
    broken(
        M,
        "income-is-limited",
        "scoring",
        "now.money[side] + income[side]",
        "now.money[side] + 9 * income[side]",
        slow,
    ),
    broken(M, "markers-on-track", "scoring", "min(TRACK, ", "min(TRACK + 1, ", slow),
    broken(M, "tiles-conserved", "loading", "now.discards + now.lot", "now.discards", slow),
    broken(
        M, "ships-within-capacity", "loading", "len(now.lot) <= room(by, ship)", "0 < room(by, ship)", slow
    ),
    broken(
        M, "lots-stay-small", "drawing", "len(now.lot) < LARGEST_LOT", "len(now.lot) <= LARGEST_LOT", slow
    ),
    broken(M, "one-ship-per-berth", "loading", "    require(not has_docked(by, harbour))\n", "", slow),
    broken(M, "no-dead-end", "drawing", "EmptyBag.lot_unsold or now.bag", "now.bag", slow),
    broken(
        M,
        "game-ends",
        "loading",
        "after.discards = now.discards + now.lot",
        "after.bag = now.bag + now.lot",
        slow,
    ),
]


def test_every_theorem_has_a_broken_spec(fresh_fish, medici):
    theorems = {
        (spec.name, id)
        for spec in (fresh_fish, medici)
        for id, each in spec.theorems.items()
        if not each.is_helper
    }
    assert {case.values[:2] for case in BROKEN} == theorems


@pytest.mark.parametrize(("game", "theorem", "edit"), BROKEN)
def test_a_broken_spec_is_refuted(edited, game, theorem, edit):
    spec = load_spec(edited(edit), game)
    verdict = by_id(prove(spec, {"players": 2} if game == F else {}, only=[theorem]))[theorem]
    assert verdict.outcome == "refuted"
    assert len(verdict.counterexamples) == (2 if theorem == "bids-stay-secret" else 1)


@pytest.mark.parametrize(("game", "theorem", "edit"), BROKEN)
def test_the_solver_alone_does_not_prove_a_broken_spec(edited, monkeypatch, game, theorem, edit):
    """Play finds most mistakes first, and would hide an encoding that proves too much."""
    monkeypatch.setattr("rulewright.prove.prover.refute", lambda *args, **options: {})
    spec = load_spec(edited(edit), game)
    verdict = by_id(prove(spec, {"players": 2} if game == F else {}, only=[theorem]))[theorem]
    assert verdict.outcome == "undecided"
    assert verdict.reason.startswith(("not inductive", "not shown", "the invariants allow"))
