"""The prover's verdicts, as `prove` and `verify` report them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulewright.cli.output import Cell, Status, counted, save_unasked, say, table, worst
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rulewright.ir.spec import Spec
    from rulewright.prove import Verdict
    from rulewright.semantics.traces import Trace

_STATUS = {"proved": Status.HOLDS, "refuted": Status.FINDING, "undecided": Status.UNDECIDED}
_MARKS = {"proved": "+", "refuted": "R", "undecided": "?"}
_MOVES_SHOWN = 30


def status_of(verdicts: "Sequence[Verdict]", *, as_declared: bool = False) -> Status:
    """With `as_declared`, a theorem that a reading says it breaks is no finding once it is refuted."""
    if any(each.is_a_surprise for each in verdicts):
        return Status.FINDING
    return worst(
        _STATUS[each.outcome] for each in verdicts if each.counts and not (as_declared and each.expected)
    )


def tally(verdicts: "Sequence[Verdict]") -> str:
    outcomes = [each.outcome for each in _headlines(verdicts)]
    return ", ".join(f"{outcomes.count(each)} {each}" for each in _STATUS if each in outcomes)


def _headlines(verdicts: "Sequence[Verdict]") -> "list[Verdict]":
    return [each for each in verdicts if each.is_headline]


def verdicts_as_json(verdicts: "Sequence[Verdict]") -> dict[str, object]:
    """A helper that is asked for by name stands in both lists."""
    helpers = [
        each for each in verdicts if each.theorem.is_helper and (each.is_asked_for or not each.is_headline)
    ]
    return {
        "theorems": [each.to_json() for each in _headlines(verdicts)],
        "helpers": [each.to_json() for each in helpers],
    }


def report_verdicts(spec: "Spec", verdicts: "list[Verdict]", params: dict[str, object]) -> None:
    from rulewright.prove.solvers import z3
    from rulewright.semantics.setup import Setup
    from rulewright.semantics.words import prose

    headlines = _headlines(verdicts)
    scopes = list(dict.fromkeys(each.scope for each in headlines if each.outcome == "proved"))

    def remark(verdict: "Verdict") -> str:
        if verdict.waived and verdict.outcome != "proved":
            return "not claimed: the game declares that it may not end"
        if verdict.outcome == "refuted":
            length = counted(len(verdict.counterexamples[0].moves), "move")
            return f"by a game of {length}" + (", as the reading declares" if verdict.expected else "")
        if verdict.outcome == "undecided":
            return verdict.reason.partition("\n")[0]
        how = "true by its types alone" if verdict.by_type else counted(verdict.obligations, "obligation")
        how = f"by a visit to all {counted(verdict.states, 'state')}" if verdict.states else how
        how += ", with an inferred ranking" if verdict.inferred else ""
        how += ", for the ordinary setups only" if verdict.reason else ""
        return how + (f", scope {scopes.index(verdict.scope) + 1}" if len(scopes) > 1 else "")

    def excuses(verdict: "Verdict") -> str:
        moves = ", ".join(verdict.released_by)
        if verdict.theorem.is_exact:
            return moves and f", but for what the rules show or require openly in {moves}"
        return moves and f", with `until` excusing moves of {moves}"

    table(
        ["theorem", "verdict", ""],
        (
            [each.theorem.id, (each.outcome, _STATUS[each.outcome]), remark(each) + excuses(each)]
            for each in headlines
        ),
    )
    if scopes:
        say()
    for number, scope in enumerate(scopes, start=1):
        say(f"{'Scope' if len(scopes) == 1 else f'Scope {number}'} of the proofs: {scope}.")
    if scopes:
        setup = Setup(spec, params)
        for name in spec.assumptions:
            say(f"Assumed of the parameters: {prose(setup, spec.definitions[name].text) or name}")
        for verdict in (each for each in headlines if each.outcome == "proved" and each.reason):
            say(f"{verdict.theorem.id} is not proved for the other parameters: {verdict.reason}.")
    if any(each.method == "induction" for each in headlines):
        helpers = [each for each in verdicts if each.theorem.is_helper]
        good, inferred = (
            sum(each.outcome == "proved" for each in helpers),
            sum(bool(each.inferred) for each in helpers),
        )
        used = f", with {good} of {len(helpers)} helper invariants and declared ranges" if helpers else ""
        say(
            f"Proved by {z3().name} {z3().version}{used}"
            + (f", of which {inferred} inferred." if inferred else ".")
        )
    if unplayed := dict.fromkeys(action for each in verdicts for action in each.unplayed):
        say(f"Never played, so the hypotheses about them may be impossible: {', '.join(unplayed)}.")
    report_problems(spec, verdicts)


def report_problems(spec: "Spec", verdicts: "Sequence[Verdict]") -> None:
    """Each theorem that is not proved, with its game or its reason."""
    from rulewright.ir.spec import GAME_ENDS

    headlines = _headlines(verdicts)
    is_stuck = any(each.outcome == "undecided" and not each.waived for each in headlines)
    for verdict in verdicts:
        id, status = verdict.theorem.id, _STATUS[verdict.outcome]
        if verdict.expected and verdict.outcome != "refuted" and verdict.counts:
            say(
                f"\n{id}: a reading declares that it breaks this, but it is {verdict.outcome}.",
                Status.FINDING,
            )
        if verdict.outcome == "proved" or verdict.waived:
            continue
        if verdict not in headlines and not is_stuck:
            say(f"\nThe helper {id} is {verdict.outcome}, and no proof leans on it.")
        elif verdict.outcome == "refuted":
            say(f"\n{id} is refuted.", status)
            _report_counterexample(spec, verdict)
            if id == GAME_ENDS and not verdict.expected:
                say("If the game is meant to allow this, give `game(...)` `may_not_end=True`.", depth=1)
        else:
            summary, _, details = verdict.reason.partition("\n")
            say(f"\n{id} is undecided: {summary}.", status)
            if details:
                say(details, depth=1)


def _report_counterexample(spec: "Spec", verdict: "Verdict") -> None:
    from rulewright.compiler import rules_for
    from rulewright.formats.replay import replay
    from rulewright.ir.analysis import body_of
    from rulewright.search.counterexamples import values_read

    record = verdict.counterexamples[0]
    rules = rules_for(record.setup(spec))
    game = replay(rules, record).trace
    say(f"{record.note}\nShown by {verdict.scope}.", depth=1)
    show_game(game, record.loop)
    theorem = verdict.theorem
    claim = body_of(spec, theorem.function) if theorem.function and theorem.kind != "ranking" else []
    for line in values_read(game, *claim, also=theorem.kept_in):
        say(line, depth=1)
    for suffix, each in zip(("", ".twin"), verdict.counterexamples, strict=False):
        name = f"{spec.name}.{verdict.theorem.id}{suffix}.json"
        if path := save_unasked(FINDINGS / "counterexamples" / name, each.dumps()):
            say(f"Saved as {path}", depth=1)


def show_game(game: "Trace", loop: int | None = None) -> None:
    """Its last moves, and the position that they lead to."""
    from rulewright.pictures import as_text
    from rulewright.semantics.moves import describe_move

    for index, move in list(enumerate(game.moves))[-_MOVES_SHOWN:]:
        remark = "    <- repeats from here" if index == loop else ""
        say(f"{index:3} {describe_move(game.rules.setup, move)}{remark}", depth=1)
    say(as_text(game.rules, game.state), depth=2)


def report_readings(spec: "Spec", verdicts: "list[Verdict]", others: "dict[str, list[Verdict]]") -> None:
    ids = [each.theorem.id for each in verdicts if not each.theorem.is_helper]
    rows = {"(as given)": verdicts} | others

    def cell(verdict: "Verdict") -> Cell:
        return _MARKS[verdict.outcome] + ("!" if verdict.is_a_surprise else ""), _STATUS[verdict.outcome]

    table(
        ["reading", *map(str, range(1, len(ids) + 1))],
        ([name, *(cell(each) for each in row if each.theorem.id in ids)] for name, row in rows.items()),
    )
    say("\n+ proved   R refuted   ? undecided   ! not as the reading declares\n")
    for number, id in enumerate(ids, start=1):
        say(f"{number:2} {id}")
    for name, row in rows.items():
        if status_of(row, as_declared=True) != Status.HOLDS:
            say(f"\nUnder {name}:")
            report_problems(spec, [each for each in row if each.is_a_surprise or each.outcome == "undecided"])
