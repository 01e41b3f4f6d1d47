"""Judging an engine's replies in one game. The referee only listens, so it can hear a game again."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from rulewright.conform.judging.choices import choice_taken
from rulewright.conform.judging.flow import choices_of, flow_of, legality
from rulewright.conform.judging.replies import disputed_moves, read_legal, read_observable, wrong_sight
from rulewright.conform.planning.oracle import Oracle
from rulewright.conform.protocol.engine import FaultKind, Reply
from rulewright.formats.observations import differences, view_of
from rulewright.ir.analysis import hides_or_shows
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.families import Family, listed
from rulewright.semantics.moves import CHANCE, Move, decode_move, describe_move, encode_actor
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup

Kind: TypeAlias = (
    Literal["differs", "allows", "refuses", "chooses", "shows", "leans", "garbles", "wavers", "breaks"]
    | FaultKind
)


@dataclass(frozen=True)
class Discrepancy:
    """One time that something went wrong. The last of the moves shows it."""

    kind: Kind
    #: What it concerns: the observables that differ, a rule and its guard, an action's legality, a theorem.
    subjects: tuple[str, ...]
    message: str
    params: dict[str, Json]
    readings: dict[str, str]
    seed: int
    moves: tuple[Move, ...]
    #: The points that the move reached, and the observables that were right after it.
    points: Mask = 0
    agreed: frozenset[str] = frozenset()
    loop: int | None = None
    log: str = ""
    #: Where the moves start, if not at the opening.
    position: dict[str, Json] | None = None

    def setup(self, spec: Spec) -> Setup:
        return Setup(spec, self.params, self.readings).from_position(self.position)

    @property
    def is_slow(self) -> bool:
        """Whether seeing it again would take a whole timeout."""
        return self.kind == "hangs"

    def is_like(self, other: "Discrepancy") -> bool:
        if self.kind == other.kind == "differs":
            return not set(self.subjects).isdisjoint(other.subjects)
        return (self.kind, self.subjects) == (other.kind, other.subjects)


class Exchange(NamedTuple):
    #: None for the start of the game.
    move: Move | None
    reply: Reply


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

    def hear(self, move: Move | None, reply: Reply) -> None:
        """Raises `BadValue` if the reply holds something that is no move."""
        # Only what is compared is kept, so that a program's padding cannot fill the memory.
        state = reply.state and {
            name: data for name, data in reply.state.items() if name in self._observables
        }
        self.transcript.append(Exchange(move, replace(reply, state=state)))
        self.steps, self.wrongly_listed = [], None
        if move is not None and not self._judge(move, accepted=reply.state is not None, said=reply.refusal):
            return
        if move and reply.seen is not None and hides_or_shows(self.oracle.spec) and "seen" not in self.muted:
            self._compare_sights(move, reply.seen)
        for data in reply.then or ():
            if not self._follow(self._read("then", data)):
                return
        if state is not None:
            legal = self._decoded(reply.legal)
            self.transcript[-1] = Exchange(move, replace(reply, state=state, legal=legal))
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
        if not is_spoilt and (instead := choice_taken(self.rules, before, move, self.asked)):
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
            name: view_of(self.rules, self.state, name) for name in self.oracle.spec.views if name in state
        }
        claimed = self._observables_in(state, seen)
        self._count(seen, {*claimed, *["legal"] * (legal is not None)})
        wrong = {name: value for name, value in claimed.items() if value != seen[name]}
        # A list of legal moves says more exactly what is wrong than `to_move` can.
        if wrong.keys() <= {"to_move"} and self._lists_wrongly(legal) and wrong:
            self.is_in_step = False
        elif wrong:
            lines = [each.describe("it reports") for each in differences(self.oracle.setup, seen, wrong)]
            lines[8:] = [f"and {len(lines) - 8} more"] if len(lines) > 8 else []
            agreed = frozenset(claimed.keys() - wrong.keys())
            self.sight("differs", self.flow.roots(wrong), "\n".join(lines), None, self.points(), agreed)
            # The game goes on for whatever the difference cannot have touched.
            self.muted = self.muted.union(*map(self.flow.spoilt_by, wrong))
            self.is_in_step = not (wrong.keys() & {"to_move", "winners"} or claimed.keys() <= self.muted)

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
        ours, theirs = set(listed(self.rules.legal_moves(self.state))), set(legal)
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
        disputed = [move for move in candidates if legality(move.action) not in self.muted]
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
        agreed: frozenset[str] = frozenset(),
        log: str = "",
    ) -> None:
        """`move` is the one that shows it, unless that has been played already."""
        setup, moves = self.oracle.setup, (*self.moves, move) if move else tuple(self.moves)
        self.discrepancies.append(
            Discrepancy(
                kind,
                subjects,
                message,
                setup.params,
                setup.readings,
                self.seed,
                moves,
                points,
                agreed,
                log=log,
            )
        )
