"""What `rulewright play` says, and what it understands."""

import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby, islice
from pathlib import Path
from random import Random
from textwrap import fill

from rulewright.cli.output import Status, counted, say
from rulewright.compiler import rules_for
from rulewright.formats.notation import named_actor, parse_move, typed_arguments, usage
from rulewright.formats.records import Record, read_record, record_of
from rulewright.formats.replay import explain
from rulewright.formats.starts import record_from, warn_of_broken_invariants
from rulewright.ir.spec import Spec
from rulewright.pictures import as_text
from rulewright.search.hotseat import Hotseat
from rulewright.search.players import lineup
from rulewright.semantics.codec import Json, brief
from rulewright.semantics.families import Family, listed
from rulewright.semantics.moves import CHANCE, Move, Range, describe_actor, describe_winners
from rulewright.semantics.setup import Setup
from rulewright.semantics.sights import sights_of
from rulewright.semantics.traces import Turn
from rulewright.support.errors import IllegalMove, RulewrightError, located, unknown

HELP = """\
ACTION ARGUMENTS   make a move; put `PLAYER:` in front if more than one may
Enter              make the only legal move
/why MOVE          say which rule forbids a move
/moves             list all legal moves
/hint              ask a computer player what it would do
/random            make a legal move at random
/undo              take a move back
/show              print the observables, and what each player alone sees
/save FILE         write the game as a record
/position FILE     write the position as a record that starts there
/load FILE [N]     go on from a record, or from before its move N
/quit              leave"""
_LISTED = 60


class Dialogue:
    def __init__(
        self,
        spec: Spec,
        params: dict[str, Json],
        readings: dict[str, str],
        random: Random,
        *,
        rolls: bool,
        seats: Sequence[str] = (),
        policies: Sequence[str] = ("random",),
    ) -> None:
        self.spec, self.params, self.readings = spec, params, readings
        self._seats, self._policies = seats, policies
        self.hotseat = self._seated(Setup(spec, params, readings), random, rolls)
        self.is_over = False
        self._saved: dict[Path, bytes] = {}
        self._commands: dict[str, Callable[[str], object]] = {
            "help": lambda _: say(HELP),
            "why": self._why,
            "moves": lambda _: self._list_moves(None),
            "hint": self._hint,
            "random": lambda _: self._play(self.hotseat.any_move()),
            "undo": self._undo,
            "show": self._show_observables,
            "save": self._save,
            "position": self._save_position,
            "load": self._load,
            "quit": self._quit,
        }

    def _seated(self, setup: Setup, random: Random, rolls: bool) -> Hotseat:
        rules = rules_for(setup)
        seats = [named_actor(rules, each) for each in self._seats]
        if CHANCE in seats:
            raise RulewrightError("--as takes a player. To play chance, give --choose-chance.")
        return Hotseat(rules, random, rolls=rolls, seats=seats, playouts=lineup(self._policies, rules))

    def answer(self, line: str) -> None:
        word, _, rest = line.strip().partition(" ")
        name = word.removeprefix("/")
        try:
            # The slash is needed only where a game has an action of the same name.
            if name in self._commands and word not in self.spec.actions:
                self._commands[name](rest.strip())
            elif word.startswith("/"):
                raise unknown("command", word, (f"/{each}" for each in self._commands))
            else:
                self._play(self._parse(line) if word else self._only_move())
        except IllegalMove as error:
            _paragraphs(f"Not allowed. {error}", Status.FINDING)
        except RulewrightError as error:
            _paragraphs(f"error: {error}", Status.FINDING)

    def completions(self) -> list[str]:
        moves = {move.action for move in self.hotseat.choices}
        return [*(f"{each} " for each in sorted(moves)), *(f"/{each} " for each in self._commands)]

    def load(self, file: Path, before: int | None) -> None:
        record = read_record(file)
        with located(file):
            setup = record.setup(self.spec, self.params, self.readings)
            hotseat = self._seated(setup, self.hotseat.random, self.hotseat.rolls)
            objection = hotseat.follow(record, before)
        self.hotseat = hotseat
        warn_of_broken_invariants(file, hotseat.rules)
        if objection:
            _paragraphs(objection.message, Status.FINDING)
        say(f"Played {counted(len(hotseat.moves), 'move')} of {file}.")

    def show(self) -> None:
        """Let chance move, and then show the position and what can be done in it."""
        for turn in self.hotseat.roll():
            self._report(turn)
        rules, state = self.hotseat.rules, self.hotseat.state
        say(f"\n{as_text(rules, state, self.hotseat.player)}\n")
        if (winners := rules.winners(state)) is not None:
            say(f"The game is over, won by {describe_winners(rules.setup, winners)}.", Status.HOLDS)
        elif not self.hotseat.legal:
            say("The game is stuck: it has not ended, and nobody has a legal move.", Status.FINDING)
        self._list_moves(_LISTED)

    def _list_moves(self, most: int | None) -> None:
        setup = self.hotseat.rules.setup
        for (by, name), moves in groupby(listed(self.hotseat.choices), lambda move: (move.by, move.action)):
            choices = [typed_arguments(setup, move) for move in moves]
            say(f"{describe_actor(setup, by)}: {usage(self.spec.actions[name])}")
            if any(choices):
                shown = choices[:most]
                more = [f"and {len(choices) - len(shown):,} more: /moves"] if shown != choices else []
                # A line breaks between choices, and never within one.
                text = " | ".join(each.replace(" ", "\0") for each in shown + more).replace(" |", "\0|")
                say(fill(text, _width() - 2, break_on_hyphens=False).replace("\0", " "), depth=1)

    def _written(self, move: Move) -> str:
        setup, is_known = self.hotseat.rules.setup, self.hotseat.sees(move.by)
        args = typed_arguments(setup, move, () if is_known else self.spec.actions[move.action].concealed)
        return f"{describe_actor(setup, move.by)}: {move.action} {args}".rstrip()

    def _report(self, turn: Turn) -> None:
        rules, audiences = self.hotseat.rules, defaultdict[str, dict[int, None]](dict)
        say(self._written(turn.move))
        for player, sight in enumerate(sights_of(rules, turn.before, turn.move)):
            for thing in sight.shown if self.hotseat.sees(player) else ():
                audiences[" ".join(f"{name}: {brief(data, 10_000)}" for name, data in thing.items())][
                    player
                ] = None
        for text, players in audiences.items():
            is_public = len(players) == len(rules.players)
            say(f"shown to {'all' if is_public else describe_winners(rules.setup, players)}, {text}", depth=1)

    def _parse(self, text: str) -> Move:
        move = parse_move(self.hotseat.rules, self.hotseat.state, text, self.hotseat.player)
        if not self.hotseat.sees(move.by) and (move.by != CHANCE or self.hotseat.rolls):
            raise RulewrightError(f"you play as {' and '.join(self._seats)} only")
        return move

    def _only_move(self) -> Move:
        match list(islice(listed(self.hotseat.choices), 2)):
            case [move] if not isinstance(move, Family) and not any(
                isinstance(arg, Range) for arg in move.args
            ):
                return move
        raise RulewrightError("type a move, or /help")

    def _play(self, move: Move) -> None:
        self.hotseat.play(move)
        self._report(self.hotseat.turns[-1])
        self.show()

    def _why(self, text: str) -> None:
        if not (text := text.removeprefix("not ").removesuffix("?")):
            raise RulewrightError("write `/why MOVE`")
        rules, state, move = self.hotseat.rules, self.hotseat.state, self._parse(text)
        _paragraphs(explain(rules, state, move) if rules.refusal(state, move) else "That move is legal.")

    def _hint(self, _: str) -> None:
        for move, visits, value in self.hotseat.hint():
            say(f"{self._written(move)}  (rated {value:.2f} of 1, in {counted(visits, 'playout')})")

    def _undo(self, text: str) -> None:
        if text:
            raise RulewrightError("/undo takes one move back, and needs no number")
        for turn in reversed(self.hotseat.undo()):
            say(f"Took back {self._written(turn.move)}")
        self.show()

    def _show_observables(self, _: str) -> None:
        rules, state = self.hotseat.rules, self.hotseat.state
        for name, data in rules.observe(state).items():
            say(f"{name}: {brief(data, 10_000)}")
        for name, function in self.spec.views.items():
            for player in filter(self.hotseat.sees, rules.players):
                data = rules.evaluate(function, state, player)
                say(f"{name}, for {describe_actor(rules.setup, player)}: {brief(data, 10_000)}")

    def _save(self, text: str) -> None:
        moves = self.hotseat.moves
        self._write(
            _path(text, "/save FILE"), record_of(self.hotseat.rules, moves), counted(len(moves), "move")
        )

    def _save_position(self, text: str) -> None:
        self._write(
            _path(text, "/position FILE"), record_from(self.hotseat.rules, self.hotseat.state), "the position"
        )

    def _write(self, file: Path, record: Record, what: str) -> None:
        is_as_saved = file.is_file() and self._saved.get(file.absolute()) == file.read_bytes()
        if os.path.lexists(file) and not is_as_saved:
            raise RulewrightError(f"{file} exists already. Choose another name.")
        record.save(file)
        self._saved[file.absolute()] = file.read_bytes()
        say(f"Saved {what} to {file}.")

    def _load(self, text: str) -> None:
        numbered = re.fullmatch(r"(.+?)\s+([0-9]{1,9})", text)
        name, before = (numbered[1], int(numbered[2])) if numbered else (text, None)
        self.load(_path(name, "/load FILE"), before)
        self.show()

    def _quit(self, _: str) -> None:
        self.is_over = True


def _path(text: str, usage: str) -> Path:
    if not text.strip("\"'") or "\0" in text:
        raise RulewrightError(f"write `{usage}`")
    return Path(os.path.expanduser(text.strip("\"'")))  # noqa: PTH111 (Path's raises for an unknown user)


def _width() -> int:
    return min(max(shutil.get_terminal_size().columns, 20), 100)


def _paragraphs(text: str, status: Status | None = None) -> None:
    for line in text.splitlines():
        say(fill(line, _width(), break_long_words=False, break_on_hyphens=False), status)
