"""Refereeing a recorded game."""

from dataclasses import dataclass

from rulewright.errors import located
from rulewright.run.codec import BadValue, Json
from rulewright.run.moves import Move, decode_move, describe_move
from rulewright.run.observations import differences
from rulewright.run.records import Record
from rulewright.run.rules import Rules, State


@dataclass(frozen=True)
class Objection:
    """The first thing in a record that the rules do not bear out."""

    #: The move's index, from 0, or None before the first move.
    index: int | None
    #: The rule that forbids the move, if that is the objection.
    rule: str | None
    message: str


@dataclass(frozen=True)
class Replay:
    #: The moves that were refereed without objection, with those rightly marked illegal.
    moves: list[Move]
    #: The opening, and then the state after each of those moves.
    states: list[State]
    objection: Objection | None


def replay(rules: Rules, record: Record) -> Replay:
    """Raises `BadValue` if the record makes no sense for this game, as with a misspelt observable."""
    moves: list[Move] = []
    states = [rules.opening()]
    if unmet := _unmet(rules, states[0], record.expect, "before the first move"):
        return Replay(
            moves, states, Objection(None, None, f"the opening position is not as expected\n{unmet}")
        )
    for index, entry in enumerate(record.moves):
        with located(f"move {index}", BadValue):
            move = decode_move(rules.setup, entry)
        rule = rules.refusal(states[-1], move)
        state = states[-1] if rule else rules.apply(states[-1], move)
        if rule and not entry.get("illegal"):
            problem = f"is illegal\n{explain(rules, states[-1], move)}"
        elif entry.get("illegal") and not rule:
            problem = "is marked illegal, but the rules allow it"
        elif unmet := _unmet(rules, state, entry.get("expect", {}), f"move {index}"):
            rule, problem = None, f"does not lead to what is expected\n{unmet}"
        else:
            moves.append(move)
            states.append(state)
            continue
        message = f"move {index} ({describe_move(rules.setup, move)}) {problem}"
        return Replay(moves, states, Objection(index, rule, message))
    if record.loop is not None:
        is_played = any(not entry.get("illegal") for entry in record.moves[record.loop :])
        if states[-1] != states[record.loop] or not is_played:
            message = (
                f"the moves from {record.loop} on do not lead back to the state before move {record.loop}"
            )
            return Replay(moves, states, Objection(len(moves) - 1, None, message))
    return Replay(moves, states, None)


def explain(rules: Rules, state: State, move: Move) -> str:
    """Why a move is illegal, in the words of the rule that forbids it."""
    id = rules.refusal(state, move)
    assert id is not None
    action = rules.spec.actions[move.action]
    lines = [f"{rules.spec.rules[id].title} ({id}): {rules.setup.sentence(id)}"]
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
