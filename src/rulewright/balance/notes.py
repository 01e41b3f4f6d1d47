"""What is kept of each game."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.ir.spec import Spec
from rulewright.ir.types import INT, EnumType, MapType, OptionType
from rulewright.rulings.contrast import parts_from
from rulewright.search.coverage import Mask, bits, coverage_map
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.setup import other_readings
from rulewright.semantics.traces import Trace

#: An argument with no more values than this, such as the card that is played, has each counted on its own.
_FEW = 16


class Note(NamedTuple):
    length: int
    #: None if the game has not finished.
    winners: frozenset[int] | None
    #: Of a finished game: each observable that is a number for each player.
    scores: dict[str, tuple[int, ...]]
    #: How often each action and each rule was used, by player. What chance does counts for whoever moved last.
    actions: dict[str, Counter[int]]
    rules: dict[str, Counter[int]]
    reached: Mask
    #: The other readings that would have changed it.
    changed_by: frozenset[tuple[str, str]]


def note_of(trace: Trace) -> Note:
    rules, spec, coverage = trace.rules, trace.rules.spec, coverage_map(trace.rules.spec)
    actions, used = defaultdict[str, Counter[int]](Counter), defaultdict[str, Counter[int]](Counter)
    reached, of_rules, player = rules.opening_points(), coverage.of_rules(spec.rules), CHANCE
    for before, move, _, _ in trace.turns():
        player, points = player if move.by == CHANCE else move.by, rules.points(before, move)
        reached |= points
        for name in _names(spec, move) if move.by != CHANCE else ():
            actions[name][player] += 1
        for point in bits(points & of_rules):
            used[coverage.rules_at(point)[0]][player] += 1
    others = other_readings(spec, rules.setup.readings)
    changed_by = frozenset(each for each in others if parts_from(*each)(trace))
    scores = {} if trace.winners is None else dict(_scores(trace))
    return Note(len(trace.moves), trace.winners, scores, dict(actions), dict(used), reached, changed_by)


def action_names(spec: Spec) -> list[str]:
    """All that a note may count."""
    names = []
    for name, action in spec.actions.items():
        if not action.is_chance:
            names.append(name)
            names += (f"{name} {it}={label}" for _, it, type in _choices(spec, name) for label in type.labels)
    return names


def _names(spec: Spec, move: Move) -> Iterator[str]:
    yield move.action
    for position, name, type in _choices(spec, move.action):
        yield f"{move.action} {name}={type.labels[move.args[position]]}"


def _choices(spec: Spec, action: str) -> Iterator[tuple[int, str, EnumType]]:
    for position, each in enumerate(spec.actions[action].arguments):
        if isinstance(each.type, EnumType) and each.type != spec.players and len(each.type.labels) <= _FEW:
            yield position, each.name, each.type


def _scores(trace: Trace) -> Iterator[tuple[str, tuple[int, ...]]]:
    spec, wanted = trace.rules.spec, MapType(trace.rules.spec.players, INT)
    for name, function in spec.observables.items():
        is_score = spec.definitions[function].body.type in (wanted, OptionType(wanted))
        if is_score and (data := trace.rules.evaluate(function, trace.state)) is not None:
            yield name, tuple(data.values() if isinstance(data, dict) else data)
