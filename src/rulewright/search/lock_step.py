"""Playing one game twice at once, under two sets of rules or from two states, until the two part."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rulewright.ir.analysis import all_guards, body_of, reach
from rulewright.ir.nodes import Node
from rulewright.ir.spec import Spec
from rulewright.semantics.families import MOST_LISTED, listed
from rulewright.semantics.moves import Range
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace, Turn


class Edit(NamedTuple):
    """What an edit of the rules, such as another reading or a mutant, can affect while two states are equal."""

    #: Those with other guards or effects.
    actions: set[str]
    observables: set[str]
    changes_legal_moves: bool

    @classmethod
    def of(cls, spec: Spec, is_changed: Callable[[Node], bool]) -> "Edit":
        def reaches(*nodes: Node) -> bool:
            return any(map(is_changed, reach(spec, *nodes)))

        shown = spec.observables.items()
        observables = {name for name, function in shown if reaches(*body_of(spec, function))}
        changes_the_end = "winners" in observables
        actions = {
            name
            for name, each in spec.actions.items()
            if changes_the_end or reaches(*body_of(spec, each.effect))
        }
        return cls(actions, observables, changes_the_end or reaches(*all_guards(spec)))


def lock_step(
    trace: Trace, other: Rules, state: State, start: int = 0, affected: Collection[str] | None = None
) -> Iterator[tuple[Turn, Turn]]:
    """Each turn from `start` on, and what its move does under other rules, beginning in another state.

    While the two states are equal, only a move of an `affected` action is worked out again.
    """
    for turn in trace.turns(start):
        if affected is not None and turn.move.action not in affected and state == turn.before:
            echo = turn
        elif other.refusal(state, turn.move):
            echo = Turn(state, turn.move, state, is_legal=False)
        else:
            echo = Turn(state, turn.move, other.apply(state, turn.move), is_legal=True)
        yield turn, echo
        state = echo.after


def first_divergence(
    trace: Trace,
    other: Rules,
    edit: Edit,
    *,
    compared: Sequence[Collection[str]] | None = None,
    lists_moves: bool = True,
) -> Trace | None:
    """The game up to where the edited rules first show otherwise, or None if they agree on all of it.

    `compared` names the observables that count, at the start and after each move. If it `lists_moves` and only those
    differ, the game ends with a move that just one side allows.
    """
    rules = trace.rules

    def divergence(length: int, theirs: State) -> Trace | None:
        ours = trace.states[length]
        suspects = edit.observables if ours == theirs else rules.spec.observables
        for name in (each for each in suspects if compared is None or each in compared[length]):
            function = rules.spec.observables[name]
            if rules.evaluate(function, ours) != other.evaluate(function, theirs):
                return trace.prefix(length)
        shows_actors = compared is None or "to_move" in compared[length]
        if not (shows_actors or lists_moves) or (ours == theirs and not edit.changes_legal_moves):
            return None
        here, there = {*listed(rules.legal_moves(ours))}, {*listed(other.legal_moves(theirs))}
        if shows_actors and {move.by for move in here} != {move.by for move in there}:
            return trace.prefix(length)
        disputed = sorted(here ^ there, key=repr) if lists_moves else ()
        for move in (single for each in disputed for single in islice(each.spelt_out(_edges), MOST_LISTED)):
            if (rules.refusal(ours, move) is None) != (other.refusal(theirs, move) is None):
                return trace.prefix(length).play(move)
        return None

    if found := divergence(0, other.opening()):
        return found
    for length, (turn, echo) in enumerate(lock_step(trace, other, other.opening(), 0, edit.actions), start=1):
        if turn.is_legal != echo.is_legal:
            return trace.prefix(length)
        if turn.is_legal and (found := divergence(length, echo.after)):
            return found
    return None


def _edges(numbers: Range) -> list[int]:
    """The limits, and the numbers just outside them."""
    low, high = numbers.limits
    return [low, high, low - 1, high + 1]
