"""An engine's side of the protocol, so that its adapter only has to translate. It needs no other library."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from types import MappingProxyType
from typing import Any, TextIO

from rulewright.support.errors import IllegalMove

__all__ = ["Adapter", "IllegalMove", "move", "serve"]

_Object = dict[str, Any]


def move(by: int | str, action: str, args: Mapping[str, Any] | None = None) -> _Object:
    """A move as the protocol writes it. An argument that is None is left out, which means the same."""
    given = {name: value for name, value in (args or {}).items() if value is not None}
    return {"by": by, "action": action, "args": given}


class Adapter:
    """One game on an engine. Give it `begin`, `observe`, and either `moves` or `apply`."""

    #: The additions to the protocol that the engine needs.
    announce: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, params: _Object, seed: int, position: _Object | None = None) -> None:
        self.params, self.seed, self.position = params, seed, position
        #: The moves of chance that have come with the present move.
        self.luck: list[_Object] = []
        #: Add each move that the engine goes on to make by itself.
        self.played: list[_Object] = []
        self.begin()

    def begin(self) -> None:
        """Starts the engine's game. It may raise `NotImplementedError` for parameters that it cannot play."""

    def observe(self) -> Mapping[str, Any]:
        return {}

    def moves(self) -> Iterable[tuple[_Object, Callable[[], object]]] | None:
        """Each move that the engine offers, with a function that plays it."""
        return None

    def legal_moves(self) -> list[_Object] | None:
        offered = self.moves()
        return None if offered is None else [each for each, _ in offered]

    def apply(self, sent: _Object, /) -> None:
        wanted = move(sent["by"], sent["action"], sent.get("args"))
        for each, play in self.moves() or ():
            if each == wanted:
                play()
                return
        raise IllegalMove("the engine does not offer this move")


class Session:
    """Answers requests with an `Adapter`, or with a plain class that takes the parameters alone."""

    def __init__(self, new_game: Callable[..., Any], *, lists_moves: bool = True) -> None:
        self._new_game, self._lists_moves = new_game, lists_moves
        self._is_adapter = isinstance(new_game, type) and issubclass(new_game, Adapter)
        self._game: Any = None

    def answer(self, request: _Object) -> _Object:
        if request["op"] == "start":
            return self._start(request)
        if self._is_adapter:
            self._game.luck, self._game.played = request.get("luck", []), []
        try:
            self._game.apply(request["move"])
        except IllegalMove as error:
            return {"illegal": str(error)}
        seen = self._game.seen_by_players() if hasattr(self._game, "seen_by_players") else None
        return self._report() | ({} if seen is None else {"seen": seen})

    def _start(self, request: _Object) -> _Object:
        others = (request.get("seed", 0), request.get("start")) if self._is_adapter else ()
        try:
            self._game = self._new_game(request["params"], *others)
        except NotImplementedError as error:
            return {"unsupported": str(error)}
        announced = dict(self._game.announce) if self._is_adapter else {}
        return self._report() | ({"announce": announced} if announced else {})

    def _report(self) -> _Object:
        game, reply = self._game, dict[str, Any](state=dict(self._game.observe()))
        if self._lists_moves and hasattr(game, "legal_moves") and (legal := game.legal_moves()) is not None:
            reply["legal"] = list(legal)
        return reply | ({"then": game.played} if self._is_adapter and game.played else {})


def serve(adapter: type[Adapter]) -> None:
    """Speaks the protocol on standard input and output, until the input ends."""
    session = Session(adapter)
    with reserved_output() as output:
        for line in filter(bytes.strip, sys.stdin.buffer):
            print(json.dumps(session.answer(json.loads(line))), file=output, flush=True)


@contextmanager
def reserved_output() -> Iterator[TextIO]:
    """Standard output, for replies alone. Whatever else is written there from now on goes to standard error."""
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as output, redirect_stdout(sys.stderr):
        os.dup2(2, 1)
        yield output
