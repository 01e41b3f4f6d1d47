"""`rulewright explore`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.options import AsJson, Game, Params, Project, Readings, parse_params, parse_readings
from rulewright.cli.output import Status, counted, finish, print_json, progress, say, table


def explore(
    game: Game,
    limit: Annotated[
        int, typer.Option("--max-states", metavar="N", min=1, help="Stop when this many states are found.")
    ] = 250_000,
    reading: Readings = None,
    param: Params = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Visit every reachable state of a small game."""
    from rulewright.run.exploring import Exploration
    from rulewright.run.moves import describe_actor, encode_actor
    from rulewright.run.project import find_spec
    from rulewright.run.rules import rules_for
    from rulewright.run.setup import Setup, broken_by

    setup = Setup(find_spec(game, project), parse_params(param), parse_readings(reading))
    exploration, interrupted = Exploration(rules_for(setup), limit), False
    with progress() as show:
        try:
            for _ in exploration.search():
                if exploration.visited % 1000 == 0:
                    show(f"{exploration.visited:,} of {counted(len(exploration.states), 'state')} visited")
        except KeyboardInterrupt:
            interrupted = True
    games, counterexamples = exploration.survey(in_haste=interrupted)
    declared = broken_by(setup.spec, setup.readings)
    files = {id: Path(".rulewright", "explore", game, f"{id}.json") for id in counterexamples}
    for id, record in counterexamples.items():
        record.save(files[id])

    # The number of games can have more digits than Python prints unasked.
    sys.set_int_max_str_digits(0)
    states, results = len(exploration.states), sorted((games or {}).items(), key=lambda each: sorted(each[0]))
    if as_json:
        print_json(
            {
                "states": states,
                "games": None if games is None else games.total(),
                "complete": exploration.is_complete,
                "results": [
                    {"winners": [encode_actor(setup, each) for each in sorted(winners)], "games": count}
                    for winners, count in results
                ],
                "findings": [
                    {"theorem": id, "expected": id in declared, "record": record.to_json()}
                    for id, record in counterexamples.items()
                ],
            }
        )
    else:
        if exploration.is_complete:
            total = "play that can go on for ever" if games is None else counted(games.total(), "game")
            say(f"{setup.spec.title}: {counted(states, 'state')}, {total}")
        else:
            cause = (
                "by Ctrl-C" if interrupted else f"at the limit of {counted(limit, 'state')} (--max-states)"
            )
            say(
                f"{setup.spec.title}: stopped {cause}, after visiting {exploration.visited:,}",
                Status.UNDECIDED,
            )
        if results:
            names = [" and ".join(describe_actor(setup, each) for each in sorted(won)) for won, _ in results]
            rows = zip(
                (name or "nobody" for name in names), (f"{count:,}" for _, count in results), strict=True
            )
            say()
            table(["Won by", "Games"], rows)
            say()
        for id, record in counterexamples.items():
            excuse = ", as a reading declares" if id in declared else ""
            text = f"{id} fails{excuse}, after {counted(len(record.moves), 'move')}: {files[id]}"
            say(text, None if id in declared else Status.FINDING)
        held = [each.id for each in exploration.theorems if each.id not in counterexamples]
        if held and not interrupted:
            say(f"True {'throughout' if exploration.is_complete else 'so far'}: {', '.join(held)}")
    if interrupted:
        raise KeyboardInterrupt
    if counterexamples.keys() - declared:
        finish(Status.FINDING)
    finish(Status.HOLDS if exploration.is_complete else Status.UNDECIDED)
