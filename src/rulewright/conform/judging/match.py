"""Playing one game on an engine and the spec in lock step."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import nullcontext
from itertools import chain
from random import Random

from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.judging.flow import legality
from rulewright.conform.judging.referee import Referee
from rulewright.conform.judging.tally import Tally
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.conform.planning.plans import Plan, Steered
from rulewright.conform.planning.probes import Probe, Prober, Ration, rarest, situation_of
from rulewright.conform.protocol.additions import Additions
from rulewright.conform.protocol.engine import PROTOCOL, Engine, Fault, Reply
from rulewright.search.coverage import Mask
from rulewright.search.policies import UNIFORM
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.moves import CHANCE, Move, describe_move, encode_move
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

#: How often an illegal move of one kind is sent, if that ends the game.
_FATAL_PROBES = 3


def ask_to_start(engine: Engine, setup: Setup, seed: int) -> Reply:
    """An engine that has not announced positions would ignore one, so it is first asked without."""
    request = {
        "op": "start",
        "protocol": PROTOCOL,
        "game": setup.spec.name,
        "params": setup.params,
        "seed": seed,
    }
    reply = Reply.from_json(engine.ask(request), refusing="unsupported")
    if setup.position is None or reply.state is None:
        return reply
    if not Additions.from_json(setup.spec, reply.announce).positions:
        return Reply(refusal="it has not announced that it can start from a position")
    return Reply.from_json(engine.ask(request | {"start": setup.position}), refusing="unsupported")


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
        self._engine, self._ignore, self._tally, self._must_stop = engine, ignore, tally, must_stop
        #: The engine's reason, if it will not play these parameters.
        self.unsupported: str | None = None
        #: Whether the engine has played a move of its own where another was planned.
        self.has_strayed = False
        self._has_failed = False

    def replay(self, moves: Sequence[Move]) -> list[Discrepancy]:
        """Sends the moves, legal or not, as far as an engine that plays some itself allows."""
        pending = deque((turn.move, turn.is_legal) for turn in Trace(self.oracle.rules, moves).turns())
        self._send(None, pending)
        rules, referee = self.oracle.rules, self.referee
        while pending and self._goes_on():
            move, was_legal = pending.popleft()
            if move.action in referee.additions.lacks:
                self.has_strayed |= was_legal
            elif not (self.has_strayed and was_legal and rules.refusal(referee.state, move)):
                self._send(move, pending)
        return self._close()

    def play(
        self, plan: Plan, random: Random, *, avoid: Mask = 0, ration: Ration | None = None
    ) -> list[Discrepancy]:
        """Plays a whole game, with probes between its moves. A plan without moves is played freely."""
        assert self._tally is not None
        pending = deque((move, True) for move in plan.moves)
        self.has_strayed = not plan.moves
        self._send(None, pending)
        rules, referee = self.oracle.rules, self.referee
        prober = Prober(self.oracle, random, self._tally.sent, referee.additions.lacks)
        while self._goes_on() and len(referee.played) <= plan.longest:
            legal = referee.legal_moves()
            planned = [move for at, move in plan.near_misses if at == len(referee.played)]
            with (
                ration.asked(situation_of(legal, referee.played)) if ration else nullcontext(True) as has_time
            ):
                found = chain(
                    prober.among(planned if legal else (), referee.state, legal),
                    prober.probes(referee.state, legal, referee.played) if has_time or not legal else (),
                )
                self._probe(found, legal, random, self._tally.sent)
            if not (legal and self._goes_on()):
                break
            if not self.has_strayed and not pending:
                break
            # The engine's own players may wait for ours, and are not moved for while they can.
            ours = [each for each in legal if each.by in referee.asked or each.by == CHANCE] or legal
            if (
                self.has_strayed
                or rules.refusal(referee.state, move := pending.popleft()[0])
                or all(each[:2] != move[:2] for each in ours)
            ):
                self.has_strayed, seek = True, ~self._tally.reached
                move = Steered(plan.policy, self.oracle, avoid, seek).choose(
                    rules, referee.state, ours, random
                )
            self._send(move, pending)
        return self._close()

    def _probe(
        self, found: Iterable[Probe], legal: list[Move], random: Random, sent: Counter[Hashable]
    ) -> None:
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
            for probe in found
            if legality(probe.move.action) not in referee.muted
            and probe.move.action not in referee.additions.lacks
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
            luck = self._luck_after(move, pending) if move else None
            reply = self._ask(move, luck)
            if move is None and reply.state is None:
                self.unsupported = reply.refusal
                return
            referee = referee if move else self._referee_for(reply, pending)
            referee.hear(move, reply, luck or ())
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

    def _referee_for(self, reply: Reply, pending: deque[tuple[Move, bool]]) -> Referee:
        """If the engine has chosen other parameters, the planned moves are of another game."""
        setup = Additions.from_json(self.oracle.spec, reply.announce).applied_to(self.oracle.setup)
        if setup != self.oracle.setup:
            self.oracle, self.has_strayed = oracle_for(setup), True
            self.referee = Referee(self.oracle, self.referee.seed, self._ignore)
            pending.clear()
        return self.referee

    def _luck_after(self, move: Move, pending: deque[tuple[Move, bool]]) -> list[Move] | None:
        """If the engine wants it with the move: what chance does until a player is to move, as planned if it can."""
        rules, state, luck = self.oracle.rules, self.referee.state, list[Move]()
        if move.action not in self.referee.additions.with_luck:
            return None
        if rules.refusal(state, move):
            return luck
        planned = (each for each, is_legal in pending if is_legal)
        state, random = rules.apply(state, move), Random(self.referee.seed + len(self.referee.played))
        while rules.to_move(state) == [CHANCE] and len(luck) < rules.spec.move_cap:
            if (draw := next(planned, None)) is None or rules.refusal(state, draw):
                draw = UNIFORM.choose(rules, state, rules.legal_moves(state), random)
            luck.append(draw)
            state = rules.apply(state, draw)
        return luck

    def _ask(self, move: Move | None, luck: Sequence[Move] | None = None) -> Reply:
        setup = self.oracle.setup
        if move is not None:
            request: dict[str, Json] = {"op": "apply", "move": encode_move(setup, move)}
            request |= {} if luck is None else {"luck": [encode_move(setup, each) for each in luck]}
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
                    additions=referee.additions,
                )
            )
        return referee.discrepancies
