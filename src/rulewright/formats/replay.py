"""Refereeing a recorded game."""

from dataclasses import dataclass
from typing import NamedTuple

from rulewright.formats.observations import differences
from rulewright.formats.records import Record
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.moves import Move, decode_move, describe_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import sentence
from rulewright.support.errors import located


@dataclass(frozen=True)
class Objection:
    """The first thing in a record that the rules do not bear out."""

    #: The move's index, from 0, or None before the first move.
    index: int | None
    #: The rule that forbids the move, if that is the objection.
    rule: str | None
    message: str


class Replay(NamedTuple):
    #: The moves that were refereed without objection, with those rightly marked illegal.
    trace: Trace
    objection: Objection | None


def replay(rules: Rules, record: Record) -> Replay:
    """Raises `BadValue` if the record makes no sense for this game, as with a misspelt observable."""
    trace = Trace(rules)
    if unmet := _unmet(rules, trace.state, record.expect, "before the first move"):
        return Replay(trace, Objection(None, None, f"the opening position is not as expected\n{unmet}"))
    for index, entry in enumerate(record.moves):
        with located(f"move {index}", BadValue):
            move = decode_move(rules.setup, entry)
        before, _, after, is_legal = trace.play(move).turn(index)
        rule = None
        if not is_legal and not entry.get("illegal"):
            rule, problem = rules.refusal(before, move), f"is illegal\n{explain(rules, before, move)}"
        elif is_legal and entry.get("illegal"):
            problem = "is marked illegal, but the rules allow it"
        elif unmet := _unmet(rules, after, entry.get("expect", {}), f"move {index}"):
            problem = f"does not lead to what is expected\n{unmet}"
        else:
            continue
        message = f"move {index} ({describe_move(rules.setup, move)}) {problem}"
        return Replay(trace.prefix(index), Objection(index, rule, message))
    if record.loop is not None:
        is_played = any(turn.is_legal for turn in trace.turns(record.loop))
        if trace.state != trace.states[record.loop] or not is_played:
            message = (
                f"the moves from {record.loop} on do not lead back to the state before move {record.loop}"
            )
            return Replay(trace, Objection(len(trace.moves) - 1, None, message))
    return Replay(trace, None)


def explain(rules: Rules, state: State, move: Move) -> str:
    """Why a move is illegal, in the words of the rule that forbids it."""
    id = rules.refusal(state, move)
    assert id is not None
    action = rules.spec.actions[move.action]
    lines = [f"{rules.spec.rules[id].title} ({id}): {sentence(rules.setup, id)}"]
    if rules.winners(state) is not None:
        lines.insert(0, "The game has ended.")
    elif move.by not in rules.actors(action):
        lines.insert(0, f"Only {'chance' if action.is_chance else 'a player'} makes this move.")
    else:
        span = rules.broken_guards(state, move)[0].span
        lines.append(f"Not met: {span.one_line} ({span.place})")
    return "\n".join(lines)


def _unmet(rules: Rules, state: State, expect: dict[str, Json], where: str) -> str:
    try:
        found = differences(rules.setup, rules.observe(state), expect) if expect else []
    except BadValue as error:
        raise BadValue(f'{where}: in "expect", {error}') from None
    return "\n".join(each.describe("the record expects") for each in found)
