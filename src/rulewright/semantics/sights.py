"""What each player sees of a move: the arguments that are not concealed from them, and what it shows them."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rulewright.ir.analysis import showing_actions
from rulewright.ir.nodes import Expr, Show
from rulewright.ir.slicing import sliced
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Frame, Interpreter, Value
from rulewright.semantics.moves import Move, encode_move
from rulewright.semantics.rules import Rules, State


class Sight(NamedTuple):
    args: dict[str, Json]
    #: In the order of the rules, each as an object with its name for the one key.
    shown: list[dict[str, Json]]


@lru_cache(maxsize=256)
def _as_shown(spec: Spec, action: str) -> Spec:
    return replace(spec, effects=sliced(spec, spec.actions[action].effect, (), shows=True))


class _Onlooker(Interpreter):
    def __init__(self, rules: Rules, action: str) -> None:
        plain = rules.setup.interpreter
        super().__init__(_as_shown(plain.spec, action), plain.parameters, plain.readings)
        self._plain, self._codec = plain, rules.setup.codec
        self.shown: list[list[dict[str, Json]]] = [[] for _ in rules.players]

    def value(self, expr: Expr, frame: Frame = Frame({})) -> Value:  # noqa: B008
        """No formula shows anything, not even one that supposes an effect."""
        return self._plain.value(expr, frame)

    def show(self, statement: Show, frame: Frame) -> None:
        data = self._codec.encode(statement.value.type, self.value(statement.value, frame))
        for player in self.value(statement.audience, frame):
            self.shown[player].append({statement.name: data})


def sights_of(rules: Rules, state: State, move: Move) -> list[Sight]:
    """For each player, of a legal move."""
    action, onlooker = rules.spec.actions[move.action], _Onlooker(rules, move.action)
    if move.action in showing_actions(rules.spec):
        onlooker.step(action.effect, move.values, rules.values(state))
    args = encode_move(rules.setup, move)["args"]
    public = {name: data for name, data in args.items() if name not in action.concealed}
    return [Sight(args if player == move.by else public, onlooker.shown[player]) for player in rules.players]
