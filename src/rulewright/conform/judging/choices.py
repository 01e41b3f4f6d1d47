"""Telling a forced move, which an engine may play unasked, from a choice that is a player's to make."""

from collections.abc import Collection

from rulewright.semantics.moves import CHANCE, Move, describe_actor, describe_move
from rulewright.semantics.rules import Rules, State


def choice_taken(
    rules: Rules, state: State, move: Move, asked: Collection[int], lacks: Collection[str] = ()
) -> str | None:
    """What could have been done instead, had this legal move not been played for one of the `asked` players.

    The engine's own players may move whenever the rules let them, even if they thereby forestall another.
    """
    if move.by not in asked and move.by != CHANCE:
        return None
    setup, legal = rules.setup, [each for each in rules.legal_moves(state) if each.action not in lacks]
    others = [each.example() for each in legal if each.by != move.by]
    if move.by in asked:
        for listed in (each for each in legal if each.by == move.by):
            for other in listed.spelt_out(lambda numbers: numbers.numbers[:2]):
                if other != move:
                    return f"`{describe_move(setup, other)}` was legal too"
        # A player's only move is still a choice if they can let it pass, as with a challenge.
        for other in {each[:2]: each for each in others}.values():
            if rules.refusal(rules.apply(state, other), move):
                return (
                    f"{describe_actor(setup, move.by)} could have waited for `{describe_move(setup, other)}`"
                )
    after = rules.apply(state, move)
    for other in others:
        if other.by in asked and rules.refusal(after, other):
            return f"`{describe_move(setup, other)}` was legal too, and no longer is"
    return None
