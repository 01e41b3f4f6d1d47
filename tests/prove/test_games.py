"""The two games: what is proved, what the other readings break, and that no theorem is empty."""

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.replay import replay
from rulewright.frontend.load import load_spec
from rulewright.prove import prove
from rulewright.prove.refuting import refute
from rulewright.semantics.setup import Setup

slow = pytest.mark.slow

GENERAL = ["no-dead-end", "game-ends", "money-conserved", "tiles-conserved"]
MEDICI = [*GENERAL, "ships-within-capacity", "one-ship-per-berth", "markers-on-track"]
FRESH_FISH = [
    *GENERAL, "roads-connected", "sites-have-access", "roads-stay-roads", "markers-conserved",
    "one-business-per-kind", "routes-exist", "bids-stay-secret", "roads-end-as-one-network",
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
        pytest.param("fresh_fish", "pile-empty", "end-as-is", "roads-end-as-one-network", marks=slow),
        pytest.param("fresh_fish", "setup-check", "skipped", "roads-end-as-one-network", marks=slow),
        ("medici", "discarded-tiles", "back-in-the-bag", "game-ends"),
    ],
)
def test_search_refutes_what_a_reading_breaks(request, game, ruling, reading, theorem):
    spec = request.getfixturevalue(game)
    (record,) = refute(spec, {}, {ruling: reading}, [spec.theorems[theorem]])[theorem]
    rules = rules_for(Setup(spec, record.params, record.readings))
    played, objection = replay(rules, record)
    assert objection is None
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
#: Without both lines the money still adds up, and nobody gets richer.
PAYMENT = "    after.money[buyer] = now.money[buyer] - now.price\n    after.bank = now.bank + now.price\n"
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
    broken(F, "roads-end-as-one-network", "ending", "pave(open_cells())", "pave(now.roads)", slow),
    broken(F, "no-road-without-need", "ending", "tiles_left() == 0", "tiles_left() <= 1", slow),
    broken(F, "only-the-winner-pays", "auction", "mine > theirs", "mine < theirs", slow),
    broken(F, "only-rivals-bid", "auction", "len(bidders) > 1", "len(bidders) > 0", slow),
    broken(F, "ties-count-from-the-drawer", "auction", "Seat(seat - now.turn)", "Seat(seat)", slow),
    broken(F, "receivers-build", "auction", "after.builder = receiver", "after.builder = now.turn", slow),
    broken(F, "the-lowest-score-wins", "ending", "scores[seat] <=", "scores[seat] >=", slow),
    broken(F, "every-kind-counts", "ending", "ROUTE_CAP if UnbuiltBusiness.scores_cap else 0", "0", slow),
    broken(F, "turns-go-round", "building", "if by == now.turn:", "if by != now.turn:", slow),
    broken(F, "skipping-is-a-last-resort", "turn", "    require(not can_draw(by))\n", "", slow),
    broken(F, "plots-adjoin", "turn", "    require(is_within_reach(by, cell))\n", "", slow),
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
    broken(M, "prices-go-to-the-bank", "selling", PAYMENT, ""),
    broken(M, "accepted-lots-change-hands", "selling", "    buy(by)", "    buy(now.active)", slow),
    broken(M, "declined-lots-stay", "selling", "    buy(now.active)", "    buy(by)", slow),
    broken(
        M, "only-sales-and-scoring-pay", "selling", "after.price = amount", "after.money[by] = amount", slow
    ),
    broken(M, "no-round-ends-early", "drawing", "if now.bag:", "if len(now.bag) > 1:", slow),
    broken(M, "rounds-begin-afresh", "setup", "if number == 1", "if number != 2", slow),
    broken(M, "the-richer-house-wins", "ending", "now.money[side] >=", "now.money[side] <=", slow),
    broken(M, "markers-follow-the-goods", "scoring", "[good] + net", "[good] - net", slow),
    broken(M, "leads-are-paid", "scoring", "    then(pay_for_the_harbours())\n", "", slow),
    broken(M, "income-is-earned", "scoring", "> cargo_value", ">= cargo_value", slow),
    broken(M, "the-seller-has-room", "drawing", "    require(has_room_to_draw(by))\n", "", slow),
    broken(M, "ships-stay-put", "loading", "else now.berth[by][ship] for", "else None for", slow),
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
@pytest.mark.usefixtures("solver_alone")
def test_the_solver_alone_does_not_prove_a_broken_spec(edited, game, theorem, edit):
    spec = load_spec(edited(edit), game)
    verdict = by_id(prove(spec, {"players": 2} if game == F else {}, only=[theorem], search=False))[theorem]
    assert verdict.outcome == "undecided"
    assert verdict.reason.startswith(("not inductive", "not shown", "the invariants allow"))


@slow
@pytest.mark.parametrize(("game", "theorem", "edit"), BROKEN)
@pytest.mark.usefixtures("solver_alone")
def test_nor_does_it_with_inferred_helpers(edited, game, theorem, edit):
    verdicts = prove(
        load_spec(edited(edit), game), {"players": 2} if game == F else {}, only=[theorem], seconds=40
    )
    assert by_id(verdicts)[theorem].outcome == "undecided"
