"""Playing a worked example: under its own rules to check it, and under the book's to show it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from rulewright.book.errors import BookFault
from rulewright.book.examples import AFTER, BEFORE, Example, Figures, Picture, free_arguments
from rulewright.compiler import rules_for
from rulewright.formats.records import Record
from rulewright.formats.replay import replay
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json, brief
from rulewright.semantics.interpreter import Interpreter, Value, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError, located

#: The values of a table's open arguments, and then those of its columns.
Row = tuple[list[Json], list[Json]]


@dataclass(frozen=True)
class Worked:
    example: Example
    rules: Rules
    moves: list[Move]
    #: The last move, taken apart.
    moments: dict[str, State]
    #: The rows of each table, by the index of its part.
    tables: dict[int, list[Row]]
    #: Whether all that the example expects has come about. If not, its commentary may be false.
    is_as_told: bool = True


def work(
    spec: Spec, example: Example, params: Mapping[str, Json], readings: Mapping[str, str]
) -> Worked | None:
    """The example under house rules or, failing that, under their readings alone. None if they forbid a move."""
    record = example.record
    with located(f"{example.path}: the example is wrong", BookFault):
        own = _worked(example, rules_for(record.setup(spec)), record)
        _check(own)
    if not params and not readings:
        return own
    for chosen in (params, None):
        try:
            rules = rules_for(record.setup(spec, chosen, readings))
            worked = _worked(example, rules, record.without_expectations())
        except RulewrightError:
            continue
        return replace(worked, is_as_told=worked.tables == own.tables and _bears_out(rules, record))
    return None


def refereed(rules: Rules, record: Record) -> Trace:
    game = replay(rules, record)
    if game.objection:
        raise RulewrightError(game.objection.message)
    return game.trace


def _bears_out(rules: Rules, record: Record) -> bool:
    try:
        refereed(rules, record)
    except RulewrightError:
        return False
    return True


def _worked(example: Example, rules: Rules, record: Record) -> Worked:
    game = refereed(rules, record)
    before = game.states[max(len(game.moves) - 1, 0)]
    steps = _Steps(rules)
    if not game.moves and record.start is None:
        steps.opening()
    elif game.moves and not rules.refusal(before, last := game.moves[-1]):
        steps.step(rules.spec.actions[last.action].effect, last.values, rules.values(before))
    moments = {rule: rules.state_of(values) for rule, values in steps.starts.items()}
    moments |= {BEFORE: before, AFTER: game.states[-1]}
    pictures = [part for part in example.parts if isinstance(part, Picture)]
    columns = [each for part in example.parts if isinstance(part, Figures) for each in part.columns]
    for at in [each.at for each in pictures] + [each.at for each in columns]:
        if at not in moments:
            raise RulewrightError(f"the last move has no step {at}. It has {', '.join(moments)}.")
    tables = {
        index: _rows(rules, part, moments)
        for index, part in enumerate(example.parts)
        if isinstance(part, Figures)
    }
    return Worked(example, rules, game.moves, moments, tables)


class _Steps(Interpreter):
    """Notes the states within a move, which no record shows."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules.spec, rules.setup.interpreter.parameters, rules.setup.readings)
        self.starts: dict[str, Values] = {}

    def step(self, effect: str, args: Sequence[Value], now: Values) -> Values:
        if rule := self.spec.effects[effect].rule:
            self.starts.setdefault(rule, now)
        return super().step(effect, args, now)


def _rows(rules: Rules, table: Figures, moments: dict[str, State]) -> list[Row]:
    """A row for each value of the open arguments, but none that would hold nothing but 0 and false."""
    codec, free = rules.setup.codec, [each.type for each in free_arguments(table.columns[0])]
    rows = []
    for keys in product(*map(rules.setup.interpreter.domain, free)):
        values = []
        for column in table.columns:
            rest = iter(keys)
            args = [
                codec.decode(each.type, column.args[each.name], each.name)
                if each.name in column.args
                else next(rest)
                for each in column.definition.parameters
            ]
            values.append(rules.evaluate(column.definition.name, moments[column.at], *args))
        if any(values) or not free:
            rows.append((list(map(codec.encode, free, keys)), values))
    return rows


def _check(worked: Worked) -> None:
    for index, rows in worked.tables.items():
        table = worked.example.parts[index]
        assert isinstance(table, Figures)
        for position, column in enumerate(table.columns):
            found = [values[position] for _, values in rows]
            if column.expect not in (None, found):
                expected = brief(column.expect, 200)
                raise RulewrightError(
                    f"'{column.heading}' expects {expected}, but the rules give {brief(found, 200)}"
                )
