"""Playing one game on an engine and the spec in lock step."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from random import Random

from rulewright.conform.judging.flow import flow_of, legality
from rulewright.conform.judging.referee import Discrepancy, Referee
from rulewright.conform.planning.generating import LONGEST_GAME, MARATHON, Plan, Steered
from rulewright.conform.planning.oracle import Oracle
from rulewright.conform.planning.probes import Prober, rarest
from rulewright.conform.protocol.engine import PROTOCOL, Engine, Fault, Reply
from rulewright.ir.spec import GAME_ENDS, Spec
from rulewright.search.coverage import Mask
from rulewright.semantics.codec import BadValue
from rulewright.semantics.moves import CHANCE, Move, describe_move, encode_move
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

#: How often an illegal move of one kind is sent, if that ends the game.
_FATAL_PROBES = 3


@dataclass
class Tally:
    """What a number of games have shown."""

    games: int = 0
    finished: int = 0
    moves: int = 0
    probes: int = 0
    #: The moves of chance that the engine played by itself.
    draws: int = 0
    reached: Mask = 0
    compared: set[str] = field(default_factory=set)
    #: As in `Referee`.
    valued: Counter[str] = field(default_factory=Counter)
    compared_with_value: Counter[str] = field(default_factory=Counter)
    compared_in_play: set[str] = field(default_factory=set)
    discrepancies: list[Discrepancy] = field(default_factory=list)
    #: How often a set of points was reached, by the subjects that were wrong then or not compared.
    passes: Counter[tuple[Mask, frozenset[str]]] = field(default_factory=Counter)
    #: The probes that were sent, by their kinds, and the prober's effort.
    sent: Counter[Hashable] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.finished += other.finished
        self.moves += other.moves
        self.probes += other.probes
        self.draws += other.draws
        self.reached |= other.reached
        self.compared |= other.compared
        self.valued += other.valued
        self.compared_with_value += other.compared_with_value
        self.compared_in_play |= other.compared_in_play
        self.discrepancies += other.discrepancies
        self.passes.update(other.passes)
        self.sent.update(other.sent)

    @property
    def withheld(self) -> set[str]:
        """The observables that were reported while they were null, and left out whenever they had a value."""
        return self.compared & self.valued.keys() - self.compared_with_value.keys()

    @property
    def left_out(self) -> dict[str, int]:
        """For what was reported only at times, the number of replies that lacked it though it had a value."""
        missed = self.valued - self.compared_with_value
        return {name: missed[name] for name in sorted(self.compared) if missed[name]}

    def omissions(self) -> str:
        """`left_out` as a sentence, which is empty if there is nothing to say."""
        counts = (
            f"{name} ({times:,} of {self.valued[name]:,} times)" for name, times in self.left_out.items()
        )
        return f"Left out though not null, so not compared: {', '.join(counts)}" if self.left_out else ""

    def longest(self, spec: Spec) -> int:
        """How many moves the next game should be allowed."""
        is_long = self.games and not (self.finished or self.discrepancies)
        return max(MARATHON, spec.move_cap) if is_long else LONGEST_GAME

    def unseen(self, spec: Spec) -> Mask:
        """The points that nothing which was compared could have shown."""
        return flow_of(spec).shown_only_by(spec.observables.keys() - (self.compared_in_play - self.withheld))

    def doubts(self, spec: Spec, *, needs_an_end: bool = True) -> list[str]:
        """Why the games show too little for a verdict, if they do."""
        doubts = [
            "winners was reported, but never at the end of a game"
            if name == "winners"
            else f"{name} was reported only while it was null"
            for name in sorted(self.withheld)
        ]
        if needs_an_end and not self.finished and GAME_ENDS not in spec.waived:
            doubts.append("no game came to its end")
        return doubts

    def excuse(self, spec: Spec) -> str | None:
        """What stands for the doubt, in a game that need not end."""
        if self.moves and not self.finished and GAME_ENDS in spec.waived:
            return "No game came to its end, which `may_not_end` allows. So nothing was shown about the end"
        return None


def ask_to_start(engine: Engine, setup: Setup, seed: int) -> Reply:
    request = {
        "op": "start",
        "protocol": PROTOCOL,
        "game": setup.spec.name,
        "params": setup.params,
        "seed": seed,
    }
    return Reply.from_json(engine.ask(request), refusing="unsupported")


class Match:
    """Without a tally, a match only looks for discrepancies, which is faster."""

    def __init__(
        self,
        oracle: Oracle,
        engine: Engine,
        seed: int,
        ignore: Collection[str] = (),
        tally: Tally | None = None,
        must_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self.oracle, self.referee = oracle, Referee(oracle, seed, ignore)
        self._engine, self._tally, self._must_stop = engine, tally, must_stop
        #: The engine's reason, if it will not play these parameters.
        self.unsupported: str | None = None
        #: Whether the engine has played a move of its own where another was planned.
        self.has_strayed = False
        self._has_failed = False

    def replay(self, moves: Sequence[Move]) -> list[Discrepancy]:
        """Sends the moves, legal or not, as far as an engine that plays some itself allows."""
        rules, referee = self.oracle.rules, self.referee
        pending = deque((turn.move, turn.is_legal) for turn in Trace(rules, moves).turns())
        self._send(None, pending)
        while pending and self._goes_on():
            move, was_legal = pending.popleft()
            if not (self.has_strayed and was_legal and rules.refusal(referee.state, move)):
                self._send(move, pending)
        return self._close()

    def play(self, plan: Plan, random: Random, *, avoid: Mask = 0) -> list[Discrepancy]:
        """Plays a whole game, with probes between its moves. A plan without moves is played freely."""
        assert self._tally is not None
        rules, referee = self.oracle.rules, self.referee
        pending = deque((move, True) for move in plan.moves)
        prober = Prober(self.oracle, random, self._tally.sent, plan.features)
        self.has_strayed = not plan.moves
        self._send(None, pending)
        while self._goes_on() and len(referee.played) <= plan.longest:
            legal = rules.legal_moves(referee.state)
            self._probe(prober, legal, random, self._tally.sent)
            if not (legal and self._goes_on()):
                break
            if not self.has_strayed and not pending:
                break
            # The engine's own players may wait for ours, and are not moved for while they can.
            ours = [each for each in legal if each.by in referee.asked or each.by == CHANCE] or legal
            if (
                self.has_strayed
                or rules.refusal(referee.state, move := pending.popleft()[0])
                or all(each.by != move.by for each in ours)
            ):
                self.has_strayed, seek = True, ~self._tally.reached
                move = Steered(plan.policy, self.oracle, avoid, seek).choose(
                    rules, referee.state, ours, random
                )
            self._send(move, pending)
        return self._close()

    def _probe(self, prober: Prober, legal: list[Move], random: Random, sent: Counter[Hashable]) -> None:
        referee = self.referee
        if move := referee.wrongly_listed:
            # Played, it may do more harm: another on each board and, if it damages memory, not every time.
            kind = move.action, repr(self.oracle.setup.params)
            if sent[kind] < _FATAL_PROBES:
                sent[kind] += 1
                self._send(move, deque())
        if not referee.is_in_step:
            return
        # A probe that has often been accepted would only end one game after another.
        probes = (
            probe
            for probe in prober.probes(referee.state, legal, referee.played)
            if legality(probe.move.action) not in referee.muted
            and sent["fatal", probe.move.action, probe.flaw] < _FATAL_PROBES
        )
        for probe in rarest(probes, legal, referee.played, sent, random):
            self._send(probe.move, deque())
            if not referee.is_in_step:
                sent["fatal", probe.move.action, probe.flaw] += 1
                return

    def _goes_on(self) -> bool:
        return self.referee.is_in_step and self.unsupported is None and not self._must_stop()

    def _send(self, move: Move | None, pending: deque[tuple[Move, bool]]) -> None:
        referee = self.referee
        before, length, known = referee.state, len(referee.moves), len(referee.discrepancies)
        try:
            reply = self._ask(move)
            if move is None and reply.state is None:
                self.unsupported = reply.refusal
                return
            referee.hear(move, reply)
        except (Fault, BadValue) as error:
            del referee.moves[length:]
            if move is None:
                self.blame(error, "start", "at the start of a game")
            else:
                when = f"after `{describe_move(self.oracle.setup, move)}`"
                self.blame(error, move.action, when, move, self.oracle.rules.points(before, move))
            return
        for unasked in referee.moves[length + (move is not None) :]:
            self._strike_off(unasked, pending)
        if self._tally is not None:
            self._count(self._tally, before, move, referee.discrepancies[known:])

    def _ask(self, move: Move | None) -> Reply:
        setup = self.oracle.setup
        if move is not None:
            request = {"op": "apply", "move": encode_move(setup, move)}
            return Reply.from_json(self._engine.ask(request), refusing="illegal")
        return ask_to_start(self._engine, setup, self.referee.seed)

    def blame(
        self, error: Exception, subject: str, when: str, move: Move | None = None, points: Mask = 0
    ) -> None:
        # After a reply that makes no sense, the next one could belong to any request.
        fault = (
            error if isinstance(error, Fault) else Fault("talks-nonsense", str(error), self._engine.stop())
        )
        self.referee.sight(fault.kind, (subject,), f"{when}, {fault}", move, points, log=fault.log)
        self.referee.is_in_step, self._has_failed = False, True

    def _strike_off(self, unasked: Move, pending: deque[tuple[Move, bool]]) -> None:
        """The engine has played a move by itself, which takes the place of the next planned one."""
        position, planned = next(
            ((at, move) for at, (move, is_legal) in enumerate(pending) if is_legal), (0, None)
        )
        self.has_strayed |= planned != unasked
        if planned is not None and planned[:2] == unasked[:2]:
            for _ in range(position + 1):
                pending.popleft()

    def _count(
        self, tally: Tally, before: State, move: Move | None, discrepancies: list[Discrepancy]
    ) -> None:
        referee = self.referee
        if move is None or referee.steps:
            points = referee.points()
            tally.moves += len(referee.steps)
            tally.passes[points, referee.muted.union(*(each.subjects for each in discrepancies))] += 1
            tally.reached |= points
        elif self.oracle.rules.refusal(before, move):
            tally.probes += 1
            # A refusal speaks of a guard only if nothing else is wrong with the move.
            if self.oracle.lone_flaw(before, move) is not None:
                tally.reached |= self.oracle.rules.points(before, move)

    def _close(self) -> list[Discrepancy]:
        referee = self.referee
        if referee.moves and not self._has_failed:
            # Damage that a game has done may show only when the next begins, and is this game's fault.
            try:
                self._ask(None)
            except (Fault, BadValue) as error:
                self.blame(error, "next game", "when another game is started after this one")
        if self._tally is not None:
            is_finished = referee.is_in_step and self.oracle.rules.winners(referee.state) is not None
            self._tally.add(
                Tally(
                    games=bool(referee.transcript),
                    finished=is_finished and bool(referee.transcript),
                    draws=len(referee.drawn),
                    compared=referee.compared,
                    valued=referee.valued,
                    compared_with_value=referee.compared_with_value,
                    compared_in_play=referee.compared_in_play,
                    discrepancies=referee.discrepancies,
                )
            )
        return referee.discrepancies
