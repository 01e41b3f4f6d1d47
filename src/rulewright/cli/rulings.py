"""`rulewright rulings`"""

from typing import TYPE_CHECKING, Any

from rulewright.cli.options import (
    AsJson,
    Game,
    Jobs,
    Params,
    Project,
    Readings,
    Seed,
    parse_params,
    parse_readings,
)
from rulewright.cli.output import Status, counted, finish, print_json, progress, say

if TYPE_CHECKING:
    from rulewright.book.disputes import Dispute
    from rulewright.book.frequency import Frequency
    from rulewright.lang.spec import Reading, Ruling, Spec
    from rulewright.run.records import Record
    from rulewright.run.setup import Setup


def rulings(
    game: Game,
    reading: Readings = None,
    param: Params = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """List the rulings, each other reading with a game that shows the difference."""
    from rulewright.book.disputes import Inquiry, other_readings
    from rulewright.book.frequency import frequencies
    from rulewright.run.project import find_spec
    from rulewright.run.setup import Setup
    from rulewright.run.workers import Workers

    spec, params, readings = find_spec(game, project), parse_params(param), parse_readings(reading)
    setup, others, disputes = Setup(spec, params, readings), other_readings(spec), {}
    with progress() as show, Workers(jobs) as workers:
        found = workers.map(Inquiry(spec, params, readings, seed, keeps=True).dispute, others)
        show("simulating games")
        how_often = frequencies(setup, seed)
        for other in others:
            show(f"looking for a game that shows {'='.join(other)}")
            disputes[other] = next(found)

    def readings_of(ruling: "Ruling") -> list[tuple["Reading", "Dispute | None", "Frequency | None"]]:
        return [
            (each, disputes.get((ruling.id, id)), how_often.get((ruling.id, id)))
            for id, each in ruling.readings.items()
        ]

    if as_json:
        listed = [
            {"id": id, "question": setup.prose(each.question), "default": each.default}
            | {"readings": [_as_json(setup, *found) for found in readings_of(each)]}
            for id, each in spec.rulings.items()
        ]
        print_json({"game": spec.name, "rulings": listed})
    else:
        for id, ruling in spec.rulings.items():
            say(f"{id}: {setup.prose(ruling.question)}")
            for each in readings_of(ruling):
                _print(setup, *each)
            say()
        shown = sum(each.witness is not None for each in disputes.values())
        say(
            f"{counted(len(spec.rulings), 'ruling')}; a witness for {shown} of {counted(len(others), 'other reading')}."
        )
    is_complete = all(each.witness and all(each.failures.values()) for each in disputes.values())
    finish(Status.HOLDS if is_complete else Status.UNDECIDED)


def _as_json(
    setup: "Setup", reading: "Reading", dispute: "Dispute | None", often: "Frequency | None"
) -> dict[str, Any]:
    data: dict[str, Any] = {
        "id": reading.id,
        "text": setup.prose(reading.text),
        "because": setup.prose(reading.because),
    }
    if often:
        data["frequency"] = often._asdict()
    if dispute:
        data["witness"] = dispute.witness and dispute.witness.to_json()
        data["breaks"] = {id: record and record.to_json() for id, record in dispute.failures.items()}
    return data


def _print(setup: "Setup", reading: "Reading", dispute: "Dispute | None", often: "Frequency | None") -> None:
    say(
        f"{reading.id}{'' if dispute else ' (default)'}: {setup.prose(reading.text)}",
        None if dispute else Status.HOLDS,
        depth=1,
    )
    if reading.because:
        say(f"Why: {setup.prose(reading.because)}", depth=2)
    if often:
        say(
            f"It would have changed {often.changed} of {counted(often.games, 'game')} of uniform play.",
            depth=2,
        )
    if dispute is None:
        return
    if dispute.witness:
        for line in _parting(setup.spec, dispute, dispute.witness):
            say(line, depth=2)
    else:
        say("No witness: the search reached its limit.", Status.UNDECIDED, depth=2)
    for id, record in dispute.failures.items():
        if record is None:
            say(f"It is said to break {id}, but the search reached its limit.", Status.UNDECIDED, depth=2)
        else:
            how = "" if record.loop is None else f", which loops from move {record.loop}"
            say(f"It breaks {id} in a game of {counted(len(record.moves), 'move')}{how}.", depth=2)


def _parting(spec: "Spec", dispute: "Dispute", record: "Record") -> list[str]:
    from rulewright.book.contrast import Contrast, ending
    from rulewright.run.codec import brief
    from rulewright.run.moves import decode_move, describe_move
    from rulewright.run.observations import differences
    from rulewright.run.setup import Setup

    setup = Setup(spec, record.params, record.readings)
    both, moves = (
        Contrast(setup, dispute.ruling, dispute.reading),
        [decode_move(setup, each) for each in record.moves],
    )
    (mine, refusal), (theirs, their_refusal) = ending(both.rules, moves), ending(both.other, moves)
    last = (
        f"{counted(len(moves), 'move')}, ending with {describe_move(setup, moves[-1])}"
        if moves
        else "the opening"
    )
    if refusal or their_refusal:
        return [
            f"Witness: {last}",
            f"  {'the default' if refusal else 'this reading'} forbids that move ({refusal or their_refusal})",
        ]
    found = differences(setup, both.rules.observe(mine), both.other.observe(theirs))
    return [
        f"Witness: {last}",
        *(f"  {each.place}: {brief(each.other, 40)} instead of {brief(each.spec, 40)}" for each in found),
    ]
