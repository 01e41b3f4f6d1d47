"""`rulewright explore`"""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, NamedTuple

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
    table,
)
from rulewright.cli.progress import progress
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rulewright.search.exploring import Exploration, Survey
    from rulewright.semantics.setup import Setup

_STATES, _STATES_TO_A_DEPTH = 250_000, 2_000_000
#: With a depth and no limit of the user's: the bytes of the table, and the states of all parts together.
_ROOM, _STATES_IN_PARTS = 2**30, 20_000_000


class _Extent(NamedTuple):
    states: int
    by_depth: list[int] | None
    is_finished: bool
    is_complete: bool
    is_in_parts: bool = False


def explore(
    game: options.Game,
    limit: Annotated[
        int | None,
        typer.Option(
            "--max-states",
            metavar="N",
            min=1,
            help=f"Stop when this many states are found. [default: {_STATES:,}; with --depth, {_STATES_IN_PARTS:,}]",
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
    from rulewright.search.counting import Count
    from rulewright.search.exploring import Exploration, Survey

    setup = options.setup_of(*options.chosen(game, project, param, reading), start)
    rules, may_split, count = tuned_rules(setup), bool(depth and not limit), None
    if may_split:
        opening = rules.opening()
        limit = min(_STATES_TO_A_DEPTH, _ROOM // (len(opening) + 1 if isinstance(opening, bytes) else 1))
    exploration, is_interrupted = Exploration(rules, limit or _STATES, depth), True
    with suppress(KeyboardInterrupt), progress() as show:
        for _ in exploration.search():
            show(f"{exploration.visited:,} of {counted(len(exploration.states), 'state')} visited")
        if may_split and not exploration.is_finished:
            known, count = exploration.by_depth(), Count(exploration, _STATES_IN_PARTS)
            for _ in count.search():
                show(f"{counted(count.visited + exploration.visited, 'state')} visited, part by part")
        is_interrupted = False
    by_depth: list[int] | None
    if count:
        by_depth, survey = count.by_depth if count.is_finished else known, Survey(None, count.counterexamples)
        extent = _Extent(count.visited, by_depth, count.is_finished, is_complete=False, is_in_parts=True)
    else:
        by_depth, survey = (
            exploration.by_depth() if depth else None,
            exploration.survey(in_haste=is_interrupted),
        )
        extent = _Extent(len(exploration.states), by_depth, exploration.is_finished, exploration.is_complete)
    declared = not_claimed(setup)
    files = {
        id: save_unasked(FINDINGS / "explore" / game / f"{id}.json", record.dumps())
        for id, record in survey.counterexamples.items()
    }
    # The number of games can have more digits than Python prints unasked.
    sys.set_int_max_str_digits(0)
    if as_json:
        print_json(_as_json(setup, extent, survey, declared))
    else:
        _print_counts(exploration, extent, survey, depth, is_interrupted=is_interrupted)
        say_where_play_began(setup)
        for id, record in survey.counterexamples.items():
            excuse = ", as the spec declares" if id in declared else ""
            text = f"{id} fails{excuse}, after {counted(len(record.moves), 'move')}"
            say(f"{text}: {files[id]}" if files[id] else text, None if id in declared else Status.FINDING)
        held = [
            each.id
            for each in exploration.theorems
            if each.id not in survey.counterexamples and not (count and each.kind == "ranking")
        ]
        if held and not is_interrupted:
            say(f"True {'throughout' if extent.is_complete else 'so far'}: {', '.join(held)}")
    otherwise = Status.HOLDS if extent.is_finished else Status.UNDECIDED
    finish(
        Status.FINDING if survey.counterexamples.keys() - declared else otherwise,
        is_interrupted=is_interrupted,
    )


def _as_json(setup: "Setup", extent: _Extent, survey: "Survey", declared: set[str]) -> dict[str, object]:
    from rulewright.semantics.moves import encode_actor

    return {
        "states": extent.states,
        "games": None if survey.games is None else survey.games.total(),
        "complete": extent.is_complete,
        **({} if extent.by_depth is None else {"by_depth": extent.by_depth, "in_parts": extent.is_in_parts}),
        "results": [
            {"winners": [encode_actor(setup, each) for each in winners], "games": count}
            for winners, count in survey.results
        ],
        "findings": [
            {"theorem": id, "expected": id in declared, "record": record.to_json()}
            for id, record in survey.counterexamples.items()
        ],
    }


def _print_counts(
    exploration: "Exploration", extent: _Extent, survey: "Survey", depth: int | None, *, is_interrupted: bool
) -> None:
    from rulewright.semantics.moves import describe_winners

    setup, games = exploration.rules.setup, survey.games
    if extent.is_in_parts and depth:
        visits = f"{counted(extent.states, 'state')}, some of them more than once"
        if extent.is_finished:
            say(f"{setup.spec.title}: {visits}, within {counted(depth, 'move')}")
        else:
            cause = "by Ctrl-C" if is_interrupted else "at its limit"
            say(f"{setup.spec.title}: stopped {cause}, after visiting {visits}", Status.UNDECIDED)
    elif exploration.is_complete:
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
    if extent.by_depth is not None:
        say()
        table(
            ["Moves", "Sequences"],
            ([str(at), f"{count:,}"] for at, count in enumerate(extent.by_depth, 1)),
        )
        say()
    if survey.results:
        say()
        table(
            ["Won by", "Games"],
            ([describe_winners(setup, won), f"{count:,}"] for won, count in survey.results),
        )
        say()
