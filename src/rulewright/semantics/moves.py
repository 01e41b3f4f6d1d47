"""Moves, and how they are written in JSON and for people."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from rulewright.ir.types import INT, OptionType
from rulewright.semantics.codec import BadValue, Json, bad, brief, fields_of, whole_number
from rulewright.semantics.interpreter import Value, Values
from rulewright.semantics.setup import Setup
from rulewright.support.errors import nearest

#: The actor of a move of chance. A player is their position in the type of the players.
CHANCE = -1
#: The integer arguments of well-formed moves lie within plus and minus this.
MAX_INTEGER = 2**31
#: How far above its lower limit an integer without an upper one is chosen.
OPEN_RANGE = 40


class Range(NamedTuple):
    """Inclusive limits, which stand for an integer argument in a list of legal moves. Never empty."""

    low: int | None
    high: int | None

    @property
    def example(self) -> int:
        return next((limit for limit in self if limit is not None), 0)

    @property
    def limits(self) -> tuple[int, int]:
        """With an open end cut off."""
        low = (self.high or 0) - OPEN_RANGE if self.low is None else self.low
        return low, low + OPEN_RANGE if self.high is None else self.high

    @property
    def numbers(self) -> range:
        low, high = self.limits
        return range(low, high + 1)

    def __str__(self) -> str:
        return "..".join("" if limit is None else str(limit) for limit in self)


class Move(NamedTuple):
    by: int
    action: str
    args: Values = ()

    @property
    def values(self) -> Values:
        """The values of `Action.locals`. Chance is the only member of its type."""
        return max(self.by, 0), *self.args

    def with_arg(self, position: int, value: Value) -> "Move":
        return self._replace(args=(*self.args[:position], value, *self.args[position + 1 :]))

    def example(self) -> "Move":
        """One of the single moves that a move with ranges stands for."""
        return self._replace(args=tuple(arg.example if isinstance(arg, Range) else arg for arg in self.args))

    def spelt_out(
        self, numbers: Callable[[Range], Iterable[int]] = attrgetter("numbers")
    ) -> Iterator["Move"]:
        """The single moves, with each range replaced by each of its `numbers`."""
        choices = (numbers(arg) if isinstance(arg, Range) else [arg] for arg in self.args)
        return (self._replace(args=args) for args in product(*choices))


def encode_actor(setup: Setup, actor: int) -> Json:
    return "chance" if actor == CHANCE else setup.codec.encode(setup.spec.players, actor)


def decode_actor(setup: Setup, data: Json, where: str) -> int:
    return CHANCE if data == "chance" else int(setup.codec.decode(setup.spec.players, data, where))


def encode_move(setup: Setup, move: Move) -> dict[str, Json]:
    args = {
        each.name: {"min": arg.low, "max": arg.high}
        if isinstance(arg, Range)
        else setup.codec.encode(each.type, arg)
        for each, arg in zip(setup.spec.actions[move.action].arguments, move.args, strict=True)
    }
    return {"by": encode_actor(setup, move.by), "action": move.action, "args": args}


def decode_move(setup: Setup, data: Json, *, ranges: bool = False) -> Move:
    """A move that has the right shape, legal or not. `ranges` admits them, as in a list of legal moves."""
    if not isinstance(data, dict) or not isinstance(data.get("action"), str) or "by" not in data:
        raise bad("a move", 'an object with "by" and "action"', data)
    action = setup.spec.actions.get(data["action"])
    if action is None:
        raise BadValue(
            f"unknown action {brief(data['action'])}. {nearest(data['action'], setup.spec.actions)}"
        )
    by = decode_actor(setup, data["by"], '"by"')
    given = data.get("args", {})
    if isinstance(given, dict):  # An argument that may be None may be left out.
        given = {each.name: None for each in action.arguments if isinstance(each.type, OptionType)} | given
    given = fields_of(given, '"args"', tuple(each.name for each in action.arguments))
    args = []
    for each, arg in zip(action.arguments, given, strict=True):
        if ranges and each.type == INT and isinstance(arg, dict):
            limits = fields_of(arg, each.name, ("min", "max"), partial=True)
            args.append(
                Range(*(None if limit is None else whole_number(limit, each.name) for limit in limits))
            )
        else:
            args.append(setup.codec.decode(each.type, arg, each.name))
    return Move(by, action.name, tuple(args))


def describe_actor(setup: Setup, actor: int) -> str:
    name = encode_actor(setup, actor)
    return name if isinstance(name, str) else f"{setup.spec.players.name.lower()} {name}"


def describe_winners(setup: Setup, winners: Iterable[int]) -> str:
    return " and ".join(describe_actor(setup, each) for each in sorted(winners)) or "nobody"


def describe_move(setup: Setup, move: Move) -> str:
    """For example `seat 0: reserve cell=[2, 3]`."""
    words = [f"{describe_actor(setup, move.by)}:", move.action]
    for (name, data), arg in zip(encode_move(setup, move)["args"].items(), move.args, strict=True):
        if isinstance(arg, Range):
            data = str(arg)
        words.append(f"{name}={data if isinstance(data, str) else brief(data)}")
    return " ".join(words)
