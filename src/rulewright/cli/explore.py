"""`rulewright explore`"""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import (
    Status,
    counted,
    finish,
    print_json,
    progress,
    save_unasked,
    say,
    say_where_play_began,
    table,
)
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rulewright.search.exploring import Exploration, Survey

_STATES, _STATES_TO_A_DEPTH = 250_000, 2_000_000


def explore(
    game: options.Game,
    limit: Annotated[
        int | None,
        typer.Option(
            "--max-states",
            metavar="N",
            min=1,
            help=f"Stop when this many states are found. [default: {_STATES:,}; with --depth, {_STATES_TO_A_DEPTH:,}]",
        ),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=10_000, help="Go this many moves deep, and count the sequences."
        ),
    ] = None,
    start: options.Start = None,
    reading: options.Readings = None,
    param: options.Params = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Visit every reachable state of a small game, or of any game up to a depth."""
    from rulewright.compiler import tuned_rules
    from rulewright.search.claims import not_claimed
    from rulewright.search.exploring import Exploration

    setup = options.setup_of(*options.chosen(game, project, param, reading), start)
    limit = limit or (_STATES_TO_A_DEPTH if depth else _STATES)
    exploration, is_interrupted = Exploration(tuned_rules(setup), limit, depth), True
    with suppress(KeyboardInterrupt), progress() as show:
        for _ in exploration.search():
            show(f"{exploration.visited:,} of {counted(len(exploration.states), 'state')} visited")
        is_interrupted = False
    survey = exploration.survey(in_haste=is_interrupted)
    declared = not_claimed(setup)
    files = {
        id: save_unasked(FINDINGS / "explore" / game / f"{id}.json", record.dumps())
        for id, record in survey.counterexamples.items()
    }
    # The number of games can have more digits than Python prints unasked.
    sys.set_int_max_str_digits(0)
    if as_json:
        print_json(_as_json(exploration, survey, declared))
    else:
        _print_counts(exploration, survey, is_interrupted=is_interrupted)
        say_where_play_began(setup)
        for id, record in survey.counterexamples.items():
            excuse = ", as the spec declares" if id in declared else ""
            text = f"{id} fails{excuse}, after {counted(len(record.moves), 'move')}"
            say(f"{text}: {files[id]}" if files[id] else text, None if id in declared else Status.FINDING)
        held = [each.id for each in exploration.theorems if each.id not in survey.counterexamples]
        if held and not is_interrupted:
            say(f"True {'throughout' if exploration.is_complete else 'so far'}: {', '.join(held)}")
    otherwise = Status.HOLDS if exploration.is_finished else Status.UNDECIDED
    finish(
        Status.FINDING if survey.counterexamples.keys() - declared else otherwise,
        is_interrupted=is_interrupted,
    )


def _as_json(exploration: "Exploration", survey: "Survey", declared: set[str]) -> dict[str, object]:
    from rulewright.semantics.moves import encode_actor

    setup = exploration.rules.setup
    return {
        "states": len(exploration.states),
        "games": None if survey.games is None else survey.games.total(),
        "complete": exploration.is_complete,
        **({"by_depth": exploration.by_depth()} if exploration.depth else {}),
        "results": [
            {"winners": [encode_actor(setup, each) for each in winners], "games": count}
            for winners, count in survey.results
        ],
        "findings": [
            {"theorem": id, "expected": id in declared, "record": record.to_json()}
            for id, record in survey.counterexamples.items()
        ],
    }


def _print_counts(exploration: "Exploration", survey: "Survey", *, is_interrupted: bool) -> None:
    from rulewright.semantics.moves import describe_winners

    setup, games = exploration.rules.setup, survey.games
    if exploration.is_complete:
        total = "play that can go on for ever" if games is None else counted(games.total(), "game")
        say(f"{setup.spec.title}: {counted(len(exploration.states), 'state')}, {total}")
    elif exploration.is_finished and exploration.depth:
        within = counted(exploration.depth, "move")
        say(f"{setup.spec.title}: {counted(len(exploration.states), 'state')} within {within}")
    else:
        why = "all that fit in memory" if exploration.is_short_of_memory else "--max-states"
        limit = f"at the limit of {counted(exploration.limit, 'state')} ({why})"
        cause = "by Ctrl-C" if is_interrupted else limit
        say(f"{setup.spec.title}: stopped {cause}, after visiting {exploration.visited:,}", Status.UNDECIDED)
    if exploration.depth:
        say()
        table(
            ["Moves", "Sequences"],
            ([str(at), f"{count:,}"] for at, count in enumerate(exploration.by_depth(), 1)),
        )
        say()
    if survey.results:
        say()
        table(
            ["Won by", "Games"],
            ([describe_winners(setup, won), f"{count:,}"] for won, count in survey.results),
        )
        say()
