"""The one interface to whatever plays a game: the spec, a Python class, or another program."""

import json
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Literal, Protocol, TypeAlias

from rulewright.adapter import Adapter, Session
from rulewright.compiler import rules_for
from rulewright.conform.protocol.games import SpecGame
from rulewright.ir.spec import Spec
from rulewright.projects.lookup import reference_game
from rulewright.semantics.codec import BadValue, Json, bad, brief
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

PROTOCOL = 1

FaultKind: TypeAlias = Literal["crashes", "hangs", "floods", "talks-nonsense"]


class Fault(Exception):
    """An engine has failed to answer. `log` is the end of its standard error, or its traceback."""

    def __init__(self, kind: FaultKind, message: str, log: str = "") -> None:
        super().__init__(message)
        self.kind, self.log = kind, log


class Engine(Protocol):
    def ask(self, request: dict[str, Json]) -> Json:
        """The reply to a request of the protocol. Raises `Fault` if there is none."""

    def stop(self) -> str:
        """Ends the engine until the next request, and returns the end of what it has logged."""


@dataclass(frozen=True)
class Reply:
    state: dict[str, Json] | None = None
    legal: list[Json] | None = None
    then: list[Json] | None = None
    #: Why there is no state: the move is illegal, or the parameters are unsupported.
    refusal: str = ""
    #: What each player has seen of the move that was sent.
    seen: Json = None
    announce: Json = None

    @classmethod
    def from_json(cls, data: Json, *, refusing: Literal["illegal", "unsupported"]) -> "Reply":
        if not isinstance(data, dict):
            raise bad("a reply", "a JSON object", data)
        why = data.get(refusing)
        if why is not None and why is not False:
            return cls(refusal=why[:300] if isinstance(why, str) else brief(why))
        if "state" not in data:
            raise BadValue(f'the reply {brief(data)} has neither "state" nor "{refusing}"')
        if not isinstance(data["state"], dict):
            raise bad('"state"', "an object", data["state"])
        for key in ("legal", "then"):
            if not isinstance(data.get(key), list | None):
                raise bad(f'"{key}"', "a list of moves", data[key])
        return cls(
            data["state"],
            data.get("legal"),
            data.get("then"),
            seen=data.get("seen"),
            announce=data.get("announce"),
        )


class GameEngine:
    """A Python class as an engine: an `Adapter`, or one that takes the parameters and is like `rulewright.Game`."""

    def __init__(self, new_game: Callable[..., object], *, lists_moves: bool = True) -> None:
        self._session = Session(new_game, lists_moves=lists_moves)

    def ask(self, request: dict[str, Json]) -> Json:
        try:
            # Going through JSON leaves neither side holding a list that the other may change.
            with redirect_stdout(sys.stderr):  # What a class prints is no part of a report.
                return json.loads(json.dumps(self._session.answer(json.loads(json.dumps(request)))))
        except (Exception, SystemExit) as error:
            log = "".join(traceback.format_exception(error, limit=-3))
            raise Fault("crashes", f"it raised {type(error).__name__}: {error}", log) from error

    def stop(self) -> str:
        return ""


def spec_engine(spec: Spec, readings: Mapping[str, str], *, lists_moves: bool = True) -> Engine:
    @lru_cache(maxsize=64)
    def rules_with(start: str) -> Rules:
        params, position = json.loads(start)
        return rules_for(Setup(spec, params, readings).from_position(position))

    class Played(Adapter):
        announce = MappingProxyType({"positions": True})

        def begin(self) -> None:
            game = SpecGame(Trace(rules_with(json.dumps([self.params, self.position]))))
            for name in ("apply", "observe", "legal_moves", "seen_by_players"):
                setattr(self, name, getattr(game, name))

    return GameEngine(Played, lists_moves=lists_moves)


def model_engine(spec: Spec, readings: Mapping[str, str]) -> Engine | None:
    """The project's reference engine, if it has one."""
    game = reference_game(spec)
    return None if game is None else GameEngine(lambda params: game(params, dict(readings)))
