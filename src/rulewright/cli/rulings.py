"""`rulewright rulings`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rulewright.cli import options
from rulewright.cli.output import Status, complain, counted, finish, print_json, say
from rulewright.cli.progress import progress
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.formats.records import Record
    from rulewright.ir.spec import Reading, Ruling, Spec
    from rulewright.rulings.disputes import Dispute
    from rulewright.rulings.frequency import Frequency
    from rulewright.semantics.setup import Setup


def rulings(
    game: options.Game,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """List the rulings, each other reading with a game that shows the difference."""
    from rulewright.rulings.disputes import Inquiry
    from rulewright.rulings.frequency import frequencies
    from rulewright.semantics.setup import Setup, other_readings
    from rulewright.semantics.words import prose
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    setup, others, disputes = Setup(spec, params, readings), other_readings(spec), {}
    with progress() as show, Workers(jobs) as workers:
        found = workers.map(Inquiry(spec, params, readings, seed, keeps=True).dispute, others)
        show("simulating games")
        how_often = frequencies(setup, seed)
        for other in others:
            show(f"looking for a game that shows {'='.join(other)}")
            disputes[other] = next(found)
    for path in (path for each in disputes.values() for path in each.stale):
        problem = f"{path} does not show what it should, so another game is used. Delete it to keep that one."
        complain(RulewrightError(problem), "warning")

    def readings_of(ruling: "Ruling") -> list[tuple["Reading", "Dispute | None", "Frequency | None"]]:
        return [
            (each, disputes.get((ruling.id, id)), how_often.get((ruling.id, id)))
            for id, each in ruling.readings.items()
        ]

    if as_json:
        listed = [
            {"id": id, "question": prose(setup, each.question), "default": each.default}
            | {"readings": [_as_json(setup, *found) for found in readings_of(each)]}
            for id, each in spec.rulings.items()
        ]
        print_json({"game": spec.name, "rulings": listed})
    else:
        for id, ruling in spec.rulings.items():
            say(f"{id}: {prose(setup, ruling.question)}")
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
    from rulewright.semantics.words import prose

    data: dict[str, Any] = {
        "id": reading.id,
        "text": prose(setup, reading.text),
        "because": prose(setup, reading.because),
    }
    if often:
        data["frequency"] = often._asdict()
    if dispute:
        data["witness"] = dispute.witness and dispute.witness.to_json()
        data["breaks"] = {id: record and record.to_json() for id, record in dispute.failures.items()}
    return data


def _print(setup: "Setup", reading: "Reading", dispute: "Dispute | None", often: "Frequency | None") -> None:
    from rulewright.semantics.words import prose

    say(
        f"{reading.id}{'' if dispute else ' (default)'}: {prose(setup, reading.text)}",
        None if dispute else Status.HOLDS,
        depth=1,
    )
    if reading.because:
        say(f"Why: {prose(setup, reading.because)}", depth=2)
    if often:
        say(
            f"It would have changed {often.changed} of {counted(often.games, 'game')} played by {often.play}.",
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


def _parting(spec: "Spec", dispute: "Dispute", record: "Record") -> Iterator[str]:
    from rulewright.compiler import rules_for
    from rulewright.formats.observations import differences
    from rulewright.rulings.contrast import under
    from rulewright.semantics.codec import brief
    from rulewright.semantics.moves import describe_move
    from rulewright.semantics.traces import Trace

    setup = record.setup(spec)
    moves = record.decoded(setup)
    if moves:
        yield f"Witness: {counted(len(moves), 'move')}, ending with {describe_move(setup, moves[-1])}"
    else:
        yield "Witness: the opening"
    mine, theirs = Trace(rules_for(setup), moves), Trace(under(setup, dispute.ruling, dispute.reading), moves)
    if rule := mine.refusal or theirs.refusal:
        yield f"  {'the default' if mine.refusal else 'this reading'} forbids that move ({rule})"
        return
    for each in differences(setup, mine.rules.observe(mine.state), theirs.rules.observe(theirs.state)):
        yield f"  {each.place}: {brief(each.other, 40)} instead of {brief(each.spec, 40)}"
