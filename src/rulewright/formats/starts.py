"""Beginning play where a record ends."""

from collections.abc import Mapping
from pathlib import Path

from rulewright.formats.records import Record, read_record
from rulewright.formats.replay import replay
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.moves import encode_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup, Start
from rulewright.support.errors import located, warn


def setup_after(file: Path, spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str]) -> Setup:
    """The record's setup, with its last state for an opening. The given parameters and readings win over its own."""
    record = read_record(file)
    with located(file):
        rules = Rules(setup := record.setup(spec, params, readings))
        # What a record expects need not hold under other rules, but its moves must be legal.
        game, objection = replay(rules, record.without_expectations() if params or readings else record)
        if objection:
            raise BadValue(objection.message)
    warn_of_broken_invariants(file, rules)
    if game.winners is not None:
        warn(f"{file}: the game is over, so no move can follow")
    moves = tuple(encode_move(setup, move) for move in game.without_refused())
    if record.start is None and not moves:
        return setup
    return Setup(spec, setup.params, setup.readings, Start(rules.values(game.state), record.start, moves))


def warn_of_broken_invariants(file: Path, rules: Rules) -> None:
    """Of the position that a record starts from, if it has one."""
    invariants = rules.spec.invariants if rules.setup.position is not None else ()
    if broken := [each.id for each in invariants if not rules.holds(each, rules.opening())]:
        warn(f'{file}: "start" breaks {", ".join(broken)}, so play could not reach it')


def record_from(rules: Rules, state: State) -> Record:
    """A record that starts at this position, and has no moves yet."""
    setup, variables = rules.setup, rules.spec.variables.values()
    values = zip(variables, rules.values(state), strict=True)
    position = {each.name: setup.codec.encode(each.type, value) for each, value in values}
    return Record(rules.spec.name, setup.params, setup.readings, start=position)
