"""Judging an engine's replies in one game. The referee only listens, so it can hear a game again."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from rulewright.conform.judging.choices import choice_taken
from rulewright.conform.judging.discrepancies import Discrepancy, Kind, Script
from rulewright.conform.judging.flow import choices_of, flow_of, legality
from rulewright.conform.judging.replies import disputed_moves, read_legal, read_observable, wrong_sight
from rulewright.conform.planning.oracle import Oracle
from rulewright.conform.protocol.additions import Additions
from rulewright.conform.protocol.engine import Reply
from rulewright.formats.observations import differences, observed
from rulewright.ir.analysis import hides_or_shows
from rulewright.search.coverage import Mask
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.families import Family, listed
from rulewright.semantics.moves import CHANCE, Move, decode_move, describe_move, encode_actor
from rulewright.semantics.rules import State


class Exchange(NamedTuple):
    #: None for the start of the game.
    move: Move | None
    reply: Reply
    #: The moves of chance that were sent with it.
    luck: Sequence[Move] = ()


class Referee:
    def __init__(self, oracle: Oracle, seed: int, ignore: Collection[str] = ()) -> None:
        self.oracle, self.rules, self.flow, self.seed = oracle, oracle.rules, flow_of(oracle.spec), seed
        self.state = self.rules.opening()
        #: The moves that were sent, refused or not, and those that the engine played by itself.
        self.moves: list[Move] = []
        #: The moves that were played, and the states before and after them.
        self.played: list[Move] = []
        self.states = [self.state]
        #: The positions in `played` of the chance that the engine drew, before anything had gone wrong.
        self.drawn: list[int] = []
        self.transcript: list[Exchange] = []
        self.discrepancies: list[Discrepancy] = []
        #: False once the engine and the spec are no longer in the same game.
        self.is_in_step = True
        #: The subjects that are not compared: ignored, or spoilt by an earlier difference.
        self.muted = frozenset(ignore)
        #: The players whose choices are ours to make. The others are the engine's own opponents.
        self.asked = {
            each for each in self.rules.players if choices_of(encode_actor(oracle.setup, each)) not in ignore
        }
        self.compared: set[str] = set()
        #: For each observable, and `legal`: in how many replies it was not null, and how many of these gave it.
        self.valued, self.compared_with_value = Counter[str](), Counter[str]()
        #: Those that were compared after a move.
        self.compared_in_play: set[str] = set()
        self._observables = {*oracle.spec.observables, *oracle.spec.views, "to_move"} - self.muted
        self._last_read: dict[str, tuple[Json, Json]] = {}
        #: An illegal move that the latest reply lists.
        self.wrongly_listed: Move | None = None
        #: The moves of the present exchange, each with the state before it.
        self.steps: list[tuple[State, Move]] = []
        self.additions = Additions()
        #: As in `Script`.
        self._agreed = [frozenset[str]()]
        #: The values that the engine has reported early, and that the next move must bear out.
        self._promised: dict[str, Json] = {}

    @property
    def script(self) -> Script:
        setup, agreed = self.oracle.setup, tuple(self._agreed[: len(self.moves) + 1])
        return Script(setup.params, setup.readings, self.seed, tuple(self.moves), "", setup.position, agreed)

    def legal_moves(self) -> list[Move]:
        """Those of the actions that the engine has."""
        return [
            each for each in self.rules.legal_moves(self.state) if each.action not in self.additions.lacks
        ]

    def hear(self, move: Move | None, reply: Reply, luck: Sequence[Move] = ()) -> None:
        """Raises `BadValue` if the reply holds something that is no move."""
        # Only what is compared is kept, so that a program's padding cannot fill the memory.
        state = reply.state and {
            name: data for name, data in reply.state.items() if name in self._observables
        }
        self.transcript.append(Exchange(move, replace(reply, state=state), luck))
        self.steps, self.wrongly_listed = [], None
        if move is None:
            self.additions = Additions.from_json(self.oracle.spec, reply.announce)
        elif not self._judge(move, accepted=reply.state is not None, said=reply.refusal):
            return
        if move and reply.seen is not None and hides_or_shows(self.oracle.spec) and "seen" not in self.muted:
            self._compare_sights(move, reply.seen)
        if not all(self._judge(each, accepted=True) for each in luck):
            return
        for data in reply.then or ():
            if not self._follow(self._read("then", data)):
                return
        if state is not None:
            legal = self._decoded(reply.legal)
            self.transcript[-1] = Exchange(move, replace(reply, state=state, legal=legal), luck)
            self._compare(state, legal)

    def _read(self, key: str, data: Json) -> Move:
        try:
            return decode_move(self.oracle.setup, data)
        except BadValue as error:
            raise BadValue(f'in "{key}", {error}') from None

    def _follow(self, move: Move) -> bool:
        """Whether the game can go on after a move that the engine has played by itself."""
        before = self.state
        if not self._judge(move, accepted=True, verb="plays"):
            return False
        if move.by == CHANCE and not self.discrepancies:
            self.drawn.append(len(self.played) - 1)
        is_spoilt = not self.muted.isdisjoint(map(legality, self.oracle.spec.actions))
        if not is_spoilt and (
            instead := choice_taken(self.rules, before, move, self.asked, self.additions.lacks)
        ):
            message = (
                f"it plays `{describe_move(self.oracle.setup, move)}` unasked, but {instead}\n"
                "If the program has players of its own, name them with --opponent."
            )
            self.sight("chooses", (move.action,), message, None, self.oracle.rules.points(before, move))
        return True

    def _judge(self, move: Move, *, accepted: bool, verb: str = "accepts", said: str = "") -> bool:
        """Whether the move has rightly been played."""
        is_legal = self.rules.refusal(self.state, move) is None
        if is_legal != accepted:
            self.is_in_step = False
            if legality(move.action) not in self.muted:
                self._dispute(move, verb if accepted else "refuses", said)
        self.moves.append(move)
        self._agreed.append(frozenset())
        if is_legal and accepted:
            self.steps.append((self.state, move))
            self.state = self.rules.apply(self.state, move)
            self.played.append(move)
            self.states.append(self.state)
        return is_legal and accepted

    def _dispute(self, move: Move, verb: str, said: str = "") -> None:
        words = f"it {verb} `{describe_move(self.oracle.setup, move)}`"
        points = self.oracle.rules.points(self.state, move)
        if (rule := self.rules.refusal(self.state, move)) is None:
            message = f"{words}, which is legal" + (f"\nIt says: {said}" if said else "")
            self.sight("refuses", (legality(move.action),), message, move, points)
            return
        if self.rules.winners(self.state) is not None:
            unmet, why = "", "The game has ended."
        elif move.by not in self.rules.actors(self.oracle.spec.actions[move.action]):
            unmet, why = "actor", "This actor never makes such a move."
        else:
            span = self.rules.broken_guards(self.state, move)[0].condition.span
            unmet = span.brief
            why = f"Not met: {unmet} ({span.place})"
        self.sight("allows", (rule, unmet), f"{words}, which is illegal\n{why}", move, points)

    def _compare(self, state: dict[str, Json], legal: list[Json] | None) -> None:
        seen = self.rules.observe(self.state)
        seen |= {
            name: observed(self.rules, self.state, name) for name in self.oracle.spec.views if name in state
        }
        claimed = self._observables_in(state, seen)
        if self.additions.lacks and "to_move" in claimed:
            # A player whose only moves it lacks may be awaited or not.
            awaited = {encode_actor(self.oracle.setup, each.by) for each in self.legal_moves()}
            if claimed["to_move"] != seen["to_move"] and {*claimed["to_move"]} == awaited:
                del claimed["to_move"]
        self._count(seen, {*claimed, *["legal"] * (legal is not None)})
        wrong = {name: value for name, value in claimed.items() if value != seen[name]}
        self._agreed[-1] = _shared(frozenset(claimed.keys() - wrong.keys()))
        wrong = self._beyond_their_delay(wrong)
        # A list of legal moves says more exactly what is wrong than `to_move` can.
        if wrong.keys() <= {"to_move"} and (
            self._is_stuck(claimed, legal) or (self._lists_wrongly(legal) and wrong)
        ):
            self.is_in_step = False
        elif wrong:
            lines = [each.describe("it reports") for each in differences(self.oracle.setup, seen, wrong)]
            lines[8:] = [f"and {len(lines) - 8} more"] if len(lines) > 8 else []
            lines += [
                f"It reported that {name} a move ago." for name in wrong if wrong[name] != claimed.get(name)
            ]
            subjects = self.flow.roots(wrong)
            self.sight("differs", subjects, "\n".join(lines), None, self.points(), answer=wrong)
            # The game goes on for whatever the difference cannot have touched.
            self.muted = self.muted.union(*map(self.flow.spoilt_by, wrong))
            self.is_in_step = not (wrong.keys() & {"to_move", "winners"} or claimed.keys() <= self.muted)

    def _beyond_their_delay(self, wrong: dict[str, Json]) -> dict[str, Json]:
        """Without the values that are as early or late as announced, and with early ones that did not come true."""
        early, late, moves = self.additions.early, self.additions.late, len(self.steps)
        if not (early or late):
            return wrong

        def is_among(name: str, value: Json, states: Sequence[State]) -> bool:
            return any(observed(self.rules, each, name) == value for each in states)

        before, after = self.states[-moves - 1 : -1], self.states[len(self.states) - moves :]
        broken = {name: it for name, it in self._promised.items() if not is_among(name, it, after)}
        wrong = {name: it for name, it in wrong.items() if name not in late or not is_among(name, it, before)}
        goes_on = self.rules.winners(self.state) is None
        self._promised = {name: it for name, it in wrong.items() if name in early - broken.keys() and goes_on}
        return {name: it for name, it in (wrong | broken).items() if name not in self._promised}

    def _is_stuck(self, claimed: dict[str, Json], legal: list[Move] | None) -> bool:
        if claimed.get("to_move", legal) != [] or "to_move" in self.additions.early | self.additions.late:
            return False
        if not (due := [each for each in self.legal_moves() if legality(each.action) not in self.muted]):
            return False
        move = due[0].example()
        verdict = "it is stuck" if "winners" in claimed else "it is stuck, or takes the game for over"
        message = (
            f"{verdict}: it lets nobody move, though `{describe_move(self.oracle.setup, move)}` is legal"
        )
        if "to_move" in claimed:
            message += "\nto_move: it reports []"
        self.sight(
            "refuses",
            (legality(move.action),),
            message,
            move,
            self.rules.points(self.state, move),
            is_stuck=True,
        )
        return True

    def _compare_sights(self, move: Move, seen: Json) -> None:
        before = self.states[-2]
        try:
            wrong = wrong_sight(self.rules, before, move, seen)
        except BadValue as error:
            self.sight("garbles", ("seen",), wrong := f'in "seen", {error}')
        else:
            if wrong:
                self.sight("shows", (move.action,), wrong, None, self.rules.points(before, move))
        self.compared.add("seen")
        self.muted |= {"seen"} if wrong else set()

    def _count(self, seen: dict[str, Json], given: set[str]) -> None:
        nulls = {name for name, value in seen.items() if value is None}
        valued = {*self._observables, "legal"} - self.muted - nulls
        self.compared |= given
        self.valued.update(valued)
        self.compared_with_value.update(valued & given)
        if self.played:
            self.compared_in_play |= given

    def _observables_in(self, state: dict[str, Json], seen: dict[str, Json]) -> dict[str, Json]:
        claimed = {}
        for name, data in state.items():
            if name in self.muted:
                continue
            # Python takes true for 1, so only the text tells that a value is the same as before.
            text, last = repr(data), self._last_read.get(name)
            try:
                if last is None or last[0] != text:
                    is_plain = data == seen[name] and "True" not in text and "False" not in text
                    value = seen[name] if is_plain else read_observable(self.oracle.setup, name, data)
                    last = self._last_read[name] = text, value
                claimed[name] = last[1]
            except BadValue as error:
                self.sight("garbles", (name,), f'in "state", {error}')
                self.muted |= {name}
                self._observables.remove(name)
        return claimed

    def _decoded(self, legal: list[Json] | None) -> list[Move] | None:
        if legal is None or "legal" in self.muted:
            return None
        try:
            return read_legal(self.oracle, legal)
        except BadValue as error:
            self.sight("garbles", ("legal",), f'in "legal", {error}')
            self.muted |= {"legal"}
            return None

    def _lists_wrongly(self, legal: list[Move] | None) -> bool:
        if legal is None:
            return False
        ours, theirs = set(listed(self.legal_moves())), set(legal)
        if ours == theirs:
            return False
        # Of an action with too many moves, a list may have any that are legal.
        vast = {move[:2] for move in ours if isinstance(move, Family)}
        candidates = [
            *disputed_moves(*({move for move in each if move[:2] not in vast} for each in (ours, theirs))),
            *(
                move.example()
                for move in legal
                if move[:2] in vast and self.rules.refusal(self.state, move.example())
            ),
        ]
        excused = self.muted.union(map(legality, self.additions.lacks))
        disputed = [move for move in candidates if legality(move.action) not in excused]
        if disputed:
            move = min(disputed, key=lambda each: len(self.rules.broken_guards(self.state, each)))
            self.wrongly_listed = move if self.rules.refusal(self.state, move) else None
            self._dispute(move, "lists" if self.wrongly_listed else "does not list")
            self.muted |= {"legal"}
        return bool(disputed)

    def points(self) -> Mask:
        """Those of the latest exchange."""
        points = self.oracle.opening_points if len(self.transcript) == 1 else 0
        for state, move in self.steps:
            points |= self.oracle.rules.points(state, move)
        return points

    def sight(
        self,
        kind: Kind,
        subjects: tuple[str, ...],
        message: str,
        move: Move | None = None,
        points: Mask = 0,
        **details: Any,
    ) -> None:
        """`move` is the one that shows it, unless that has been played already."""
        game = self.script
        if move:
            game = replace(game, moves=(*game.moves, move), agreed=(*game.agreed, frozenset()))
        self.discrepancies.append(Discrepancy(kind, subjects, message, game, points, **details))


@lru_cache(maxsize=256)
def _shared(names: frozenset[str]) -> frozenset[str]:
    """One object for equal sets, since one is kept for each move."""
    return names
