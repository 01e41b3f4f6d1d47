"""`rulewright find`"""

from contextlib import suppress
from math import inf, isfinite
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import (
    Status,
    counted,
    finish,
    print_json,
    save_unasked,
    say,
    say_where_play_began,
)
from rulewright.cli.progress import progress
from rulewright.cli.verdicts import show_game
from rulewright.support.errors import RulewrightError
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rulewright.search.answers import Answer
    from rulewright.semantics.setup import Setup

#: The effort for a small game. It is less where a move costs more.
_MOVES, _STATES = 1_000_000, 100_000


def find(
    game: options.Game,
    expression: Annotated[
        str, typer.Argument(metavar="EXPR", help="A condition, or a number, in the spec language.")
    ],
    greatest: Annotated[bool, typer.Option("--max", help="Look for the greatest value.")] = False,
    least: Annotated[bool, typer.Option("--min", help="Look for the least value.")] = False,
    moves: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help=f"How many moves to play. [default: up to {_MOVES:,}]"),
    ] = None,
    max_states: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help=f"How many states to visit. [default: up to {_STATES:,}]"),
    ] = None,
    no_prove: Annotated[bool, typer.Option("--no-prove", help="Do not ask the prover.")] = False,
    start: options.Start = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Find a game in which a condition holds, or a number is greatest or least."""
    from rulewright.compiler import tuned_rules
    from rulewright.formats.records import record_of
    from rulewright.frontend.load import load_with_formula
    from rulewright.ir.questions import Question
    from rulewright.prove.ceilings import prove_a_ceiling
    from rulewright.search.answers import Answer, Seeker
    from rulewright.search.parameters import cost_of_a_move
    from rulewright.workers.pool import Workers

    if greatest and least:
        raise RulewrightError("give either --max or --min")
    spec, params, readings = options.chosen(game, project, param, reading)
    spec, formula = load_with_formula(spec.root, spec.name, expression)
    answer = Answer(Question.of(spec, formula, "max" if greatest else "min" if least else "true"))
    setup = options.setup_of(answer.question.spec, params, readings, start)
    cost, is_interrupted = cost_of_a_move(setup), True
    with suppress(KeyboardInterrupt), progress() as show:
        seeker = Seeker(answer, tuned_rules(setup), show)
        seeker.explore(max_states or int(_STATES / cost))
        if not answer.is_settled:
            seeker.play(int(_MOVES / cost) if moves is None else moves, Random(seed))
        seeker.confirm()
        # The invariants speak of the states that play can reach, which a given position need not be.
        if not (answer.is_settled or no_prove) and setup.position is None:
            with Workers(jobs) as workers:
                prove_a_ceiling(answer, setup, workers, show)
        is_interrupted = False
    note = f"Found for: {formula.span.one_line}"
    record = record_of(answer.trace.rules, answer.trace.moves, note=note) if answer.trace else None
    file = save_unasked(FINDINGS / "find" / f"{spec.name}.json", record.dumps()) if record else None
    if as_json:
        more = {"record": record and record.to_json(), "file": file, "interrupted": is_interrupted}
        print_json(_as_json(answer, setup) | more)
    else:
        _print(answer, setup, file, is_interrupted=is_interrupted)
    finish(_status(answer), is_interrupted=is_interrupted)


def _status(answer: "Answer") -> Status:
    return Status.HOLDS if answer.trace else Status.FINDING if answer.is_settled else Status.UNDECIDED


def _as_json(answer: "Answer", setup: "Setup") -> dict[str, object]:
    data: dict[str, object] = {"game": setup.spec.name, "params": setup.params, "readings": setup.readings}
    data |= {
        "found": bool(answer.trace),
        "impossible": answer.ceiling == -inf,
        "shortest": answer.is_shortest,
    }
    if answer.question.aim != "true":
        value = answer.question.value
        data["value"] = None if answer.merit is None else value(answer.merit)
        data["bound"] = value(int(answer.ceiling)) if isfinite(answer.ceiling) else None
    return data | {key: getattr(answer, key) for key in ("method", "states", "games", "moves")}


def _print(answer: "Answer", setup: "Setup", file: str | None, *, is_interrupted: bool) -> None:
    from rulewright.search.counterexamples import values_read
    from rulewright.semantics.codec import brief

    say(_headline(answer), _status(answer))
    if trace := answer.trace:
        show_game(trace)
        for line in values_read(trace, answer.question.formula):
            say(line, depth=1)
        if file:
            say(f"Saved as {file}", depth=1)
    if setup.params:
        say("Parameters: " + ", ".join(f"{name}={brief(value, 200)}" for name, value in setup.params.items()))
    if others := setup.describe_readings():
        say(f"Readings: {others}")
    say_where_play_began(setup)
    effort = [f"visited {counted(answer.states, 'state')}"] if answer.states else []
    effort += (
        [f"played {counted(answer.games, 'game')} of {counted(answer.moves, 'move')} in all"]
        if answer.games
        else []
    )
    if effort:
        say(f"The search {' and '.join(effort)}{', and was then interrupted' if is_interrupted else ''}.")


def _headline(answer: "Answer") -> str:
    """It tells the best found from the best possible."""
    question = answer.question
    how = "as a visit to every state shows" if answer.method == "explored" else "as is proved"
    if not answer.trace:
        if answer.is_settled:
            return f"Impossible: it {'never holds' if question.aim == 'true' else 'is always None'}, {how}."
        return "Not found, and not shown to be impossible. --moves and --max-states search further."
    length = counted(len(answer.trace.moves), "move")
    length += ", and no game gets there sooner" if answer.is_shortest else "; a shorter game may exist"
    if question.aim == "true":
        return f"Found after {length}."
    assert answer.merit is not None
    best, beyond = ("greatest", "above") if question.aim == "max" else ("least", "below")
    value = question.value(answer.merit)
    if answer.is_settled:
        return f"The {best} possible value is {value}, {how}.\nIt is reached after {length}."
    limit = "No limit is proved"
    if isfinite(answer.ceiling):
        limit = f"None is {beyond} {question.value(int(answer.ceiling))}, {how}"
    return f"The {best} value found is {value}. {limit}.\nIt is reached after {length}."
