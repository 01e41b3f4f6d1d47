"""Playing one game on an engine and the spec in lock step."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from random import Random

from rulewright.conform.chart import Mask, Table
from rulewright.conform.engine import PROTOCOL, Engine, Fault, Reply
from rulewright.conform.flow import legality
from rulewright.conform.probes import Prober, rarest
from rulewright.conform.referee import Referee, Sighting
from rulewright.conform.scouting import LONGEST_GAME, Plan, steer
from rulewright.run.codec import BadValue
from rulewright.run.moves import Move, describe_move, encode_move


@dataclass
class Tally:
    """What a number of games have shown."""

    games: int = 0
    finished: int = 0
    moves: int = 0
    probes: int = 0
    reached: Mask = 0
    compared: set[str] = field(default_factory=set)
    sightings: list[Sighting] = field(default_factory=list)
    #: How often a set of points was reached, by the subjects that were wrong then or not compared.
    passes: Counter[tuple[Mask, frozenset[str]]] = field(default_factory=Counter)
    #: The probes that were sent, by their kinds.
    sent: Counter[Hashable] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.finished += other.finished
        self.moves += other.moves
        self.probes += other.probes
        self.reached |= other.reached
        self.compared |= other.compared
        self.sightings += other.sightings
        self.passes.update(other.passes)
        self.sent.update(other.sent)


class Match:
    """Without a tally, a match only looks for sightings, which is faster."""

    def __init__(
        self,
        table: Table,
        engine: Engine,
        seed: int,
        ignore: Collection[str] = (),
        tally: Tally | None = None,
        must_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self.table, self.referee = table, Referee(table, seed, ignore)
        self._engine, self._tally, self._must_stop = engine, tally, must_stop
        #: The engine's reason, if it will not play these parameters.
        self.unsupported: str | None = None
        #: Whether the engine has played a move of its own where another was planned.
        self.has_strayed = False

    def replay(self, moves: Sequence[Move]) -> list[Sighting]:
        """Sends the moves, legal or not, as far as an engine that plays some itself allows."""
        rules, referee = self.table.rules, self.referee
        pending, state = deque[tuple[Move, bool]](), rules.opening()
        for move in moves:
            is_legal = rules.refusal(state, move) is None
            pending.append((move, is_legal))
            state = rules.apply(state, move) if is_legal else state
        self._send(None, pending)
        while pending and self._goes_on():
            move, was_legal = pending.popleft()
            if not (self.has_strayed and was_legal and rules.refusal(referee.state, move)):
                self._send(move, pending)
        return self._close()

    def play(self, plan: Plan, random: Random, *, zeal: float, avoid: Mask = 0) -> list[Sighting]:
        """Plays a whole game, with probes between its moves. The first `zeal` probes of each kind are all sent."""
        assert self._tally is not None
        rules, referee = self.table.rules, self.referee
        pending, prober = deque((move, True) for move in plan.moves), Prober(self.table, random)
        played, self.has_strayed = list[Move](), not plan.moves
        self._send(None, pending)
        while self._goes_on():
            legal = rules.legal_moves(referee.state)
            self._probe(prober, legal, played, random, zeal)
            if pending and rules.refusal(referee.state, pending[0][0]):
                self.has_strayed = True
            if not (
                legal and self._goes_on() and len(played) < LONGEST_GAME and (pending or self.has_strayed)
            ):
                break
            if self.has_strayed:
                seek = ~self._tally.reached
                move, _ = steer(self.table, referee.state, legal, plan.manner, random, avoid=avoid, seek=seek)
            else:
                move, _ = pending.popleft()
            played.append(move)
            self._send(move, pending)
        return self._close()

    def _probe(
        self, prober: Prober, legal: list[Move], played: list[Move], random: Random, zeal: float
    ) -> None:
        assert self._tally is not None
        referee, sent = self.referee, self._tally.sent
        situation = played[-1].action if played else "", tuple(dict.fromkeys(move.action for move in legal))
        # A probe that has often been accepted would only end one game after another.
        probes = (
            probe
            for probe in prober.probes(referee.state, legal, played)
            if legality(probe.move.action) not in referee.muted
            and random.random() < 0.3 ** max(sent["accepted", probe.move.action, probe.flaw] - 1, 0) + 0.002
        )
        for probe in rarest(probes, situation, sent, lambda count: random.random() * count < zeal):
            self._send(probe.move, deque())
            if not referee.is_in_step:
                sent["accepted", probe.move.action, probe.flaw] += 1
                return

    def _goes_on(self) -> bool:
        return self.referee.is_in_step and self.unsupported is None and not self._must_stop()

    def _send(self, move: Move | None, pending: deque[tuple[Move, bool]]) -> None:
        referee, setup = self.referee, self.table.setup
        before, length, known = referee.state, len(referee.moves), len(referee.sightings)
        try:
            if move is None:
                start = {"op": "start", "protocol": PROTOCOL, "game": setup.spec.name, "params": setup.params}
                reply = Reply.from_json(
                    self._engine.ask(start | {"seed": referee.seed}), refusing="unsupported"
                )
                if reply.state is None:
                    self.unsupported = reply.refusal
                    return
            else:
                request = {"op": "apply", "move": encode_move(setup, move)}
                reply = Reply.from_json(self._engine.ask(request), refusing="illegal")
            referee.hear(move, reply)
        except (Fault, BadValue) as error:
            fault = (
                error
                if isinstance(error, Fault)
                else Fault("talks-nonsense", str(error), self._engine.stop())
            )
            del referee.moves[length:]
            when = f"after `{describe_move(setup, move)}`" if move else "at the start of a game"
            points = self.table.points(before, move) if move else 0
            subject = move.action if move else "start"
            referee.sight(fault.kind, (subject,), f"{when}, {fault}", move, points, log=fault.log)
            referee.is_in_step = False
            return
        for unasked in referee.moves[length + (move is not None) :]:
            self._strike_off(unasked, pending)
        if self._tally is not None:
            self._count(self._tally, before, move, referee.sightings[known:])

    def _strike_off(self, unasked: Move, pending: deque[tuple[Move, bool]]) -> None:
        """The engine has played a move by itself, which takes the place of the next planned one."""
        position, planned = next(
            ((at, move) for at, (move, is_legal) in enumerate(pending) if is_legal), (0, None)
        )
        self.has_strayed |= planned != unasked
        if planned is not None and planned[:2] == unasked[:2]:
            for _ in range(position + 1):
                pending.popleft()

    def _count(self, tally: Tally, before: object, move: Move | None, sightings: list[Sighting]) -> None:
        referee = self.referee
        if move is None or referee.steps:
            points = referee.points()
            tally.moves += len(referee.steps)
            tally.passes[points, referee.muted.union(*(each.subjects for each in sightings))] += 1
        else:
            points = self.table.points(before, move)
            tally.probes += not any(each.kind == "refuses" for each in sightings)
        tally.reached |= points

    def _close(self) -> list[Sighting]:
        referee = self.referee
        if self._tally is not None:
            self._tally.games += bool(referee.transcript)
            self._tally.finished += referee.is_in_step and self.table.rules.winners(referee.state) is not None
            self._tally.compared |= referee.compared
            self._tally.sightings += referee.sightings
        return referee.sightings
