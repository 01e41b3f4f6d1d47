"""Testing an implementation: which games to play, and when to stop."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import get_args

from rulewright.conform.judging.blame import PROTOCOL_RULE, Bucket, buckets_in
from rulewright.conform.judging.confirming import Confirmer
from rulewright.conform.judging.diagnosis import Diagnosis
from rulewright.conform.judging.discrepancies import OF_THE_RULES, Discrepancy, Script
from rulewright.conform.judging.explaining import Explainer
from rulewright.conform.judging.findings import WRONG_ODDS
from rulewright.conform.judging.luck import ODDS, Audit, Deal
from rulewright.conform.judging.match import Match, ask_to_start
from rulewright.conform.judging.tally import Tally
from rulewright.conform.options import Options, comparable
from rulewright.conform.planning.campaigns import Campaign
from rulewright.conform.planning.generating import generate
from rulewright.conform.planning.oracle import oracle_for
from rulewright.conform.planning.planner import Planner
from rulewright.conform.planning.plans import Plan
from rulewright.conform.planning.probes import Ration
from rulewright.conform.protocol.additions import Additions
from rulewright.conform.protocol.engine import Engine, Fault, FaultKind
from rulewright.conform.report import TestReport
from rulewright.ir.spec import Spec
from rulewright.search.coverage import coverage_map
from rulewright.search.policies import random_policy
from rulewright.semantics.codec import BadValue
from rulewright.semantics.setup import Setup, complete_readings
from rulewright.workers.pool import Workers

#: Seconds of play and, if no budget is given, the number of games that is enough for a small game.
BUDGET, ENOUGH_GAMES = 40.0, 3000
#: Boards whose games are generated side by side.
_BATCH = 2
#: Proposals of parameters in a row before one that is known to work is taken, and before all are given up.
_PROPOSALS, _LAST_PROPOSAL = 12, 600
_MOST_START_FAULTS = 8
_GRACE = 5
_FIRST_GAME = 300
#: When it is to stop at the first finding: the further games, or seconds, that help to name the rule.
_LAST_GAMES, _LAST_SECONDS = 12, 2


class Tester:
    __test__ = False  # for pytest, which collects by name

    def __init__(
        self,
        spec: Spec,
        engine: Engine,
        options: Options,
        workers: Workers | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._names, self._muted = comparable(spec), options.muted(spec)
        self._spec, self._engine, self._options = spec, engine, options
        self._workers, self._progress = workers or Workers(1), progress
        self._asked, self._random = complete_readings(spec, options.readings), Random(options.seed)
        is_counted = options.games is not None or options.records is not None
        self._planner = Planner(spec, options.params, self._random, is_timed=not is_counted)
        self._boards, self._ration = self._planner.boards, None if is_counted else Ration()
        self._diagnosis = Diagnosis(spec, self._asked, self._muted, is_open=options.is_open_to_readings)
        self._tally, self._played = Tally(), list[Script]()
        self._again = deque([*options.known, *options.saved, *(options.records or ())])
        #: What each known failure showed when it was last played; None if it could not be played as recorded.
        self._known: dict[int, list[Discrepancy] | None] = dict.fromkeys(range(len(options.known)))
        self._faults, self._has_lapsed = Counter[str](), False
        #: The seeds with which the engine has chosen parameters itself.
        self._seeds: dict[str, int] = {}
        #: Of the new games since the readings in force last changed.
        self._audit = Audit()
        self._boards_played, self._records_left, self._records_declined = set[str](), set[int](), set[int]()
        #: Called with each game as it was sent, and with a line for each new kind of mistake as soon as it shows.
        self.on_game: Callable[[Script], None] = lambda _: None
        self.on_sighting: Callable[[str], None] = lambda _: None
        self._sighted: list[Discrepancy] = []
        self._budget = options.budget or (float("inf") if is_counted else BUDGET)
        self._began, self._has_played = time.monotonic(), False
        #: It moves up when the first game begins, so that a slow start takes nothing from the budget.
        self._deadline = self._began + self._budget + BUDGET
        self._games = options.games or (float("inf") if options.budget else ENOUGH_GAMES)

    def run(self) -> TestReport:
        """On Ctrl-C it returns what it has found so far, marked as interrupted."""
        options, tally = self._options, self._tally
        confirmer = Confirmer(self._spec, self._engine, options.params, self._muted, self._progress)
        buckets, is_interrupted = None, True
        try:
            with suppress(KeyboardInterrupt):
                try:
                    self._catch_up()
                    if options.records is None:
                        self._explore()
                    self._catch_up()
                    self._recall()
                finally:
                    self._judge_the_odds()
                end = time.monotonic() + max(self._budget * 0.8, 5)
                buckets = self._mistakes(end)
                confirmer.confirm(buckets, end)
                is_interrupted = False
        finally:
            self._engine.stop()
            self._planner.save()
        in_force = self._asked | self._diagnosis.adopted
        known = [each for shown in self._known.values() for each in shown or ()]
        if not tally.moves:
            # An engine that cannot play at all fails on a known record too, but not in the known way.
            known = [each for each in known if each.kind not in get_args(FaultKind)]
        return TestReport(
            game=self._spec.name,
            tally=tally,
            findings=confirmer.findings(buckets or buckets_in(tally, self._spec), known),
            readings=self._diagnosis.adopted,
            undetermined=self._diagnosis.undetermined(),
            never_reported=[name for name in self._names if name not in (*tally.compared, *options.ignore)],
            ignored=list(options.ignore),
            coverage=coverage_map(self._spec).coverage(tally.reached, in_force, tally.unseen(self._spec)),
            opponents=list(map(str, options.opponents)),
            draws=self._audit.draws,
            doubts=self._doubts(is_interrupted=is_interrupted),
            note=tally.excuse(self._spec),
            boards=len(self._boards_played),
            unsupported=list(self._boards.unsupported.values()),
            mended=[index for index, shown in self._known.items() if shown == []],
            unplayed=len(self._again) + len(self._records_declined),
            unfollowed=len(self._records_left),
            seconds=time.monotonic() - self._began,
            is_interrupted=is_interrupted,
        )

    def _mistakes(self, end: float) -> list[Bucket]:
        """Explaining them takes at most half of the time, and may show that other readings are in force."""

        def explaining() -> tuple[list[Bucket], Explainer]:
            self._progress("looking for the rules that are wrong")
            explainer = Explainer(self._spec, self._tally, self._played, (time.monotonic() + end) / 2)
            return explainer.explained(buckets_in(self._tally, self._spec)), explainer

        buckets, explainer = explaining()
        if not (games := self._diagnosis.revise(buckets, explainer)):
            return buckets
        self._deadline = max(self._deadline, time.monotonic())
        self._judge_anew(games, self._asked)
        self._catch_up()
        self._recall()
        return explaining()[0]

    def _doubts(self, *, is_interrupted: bool) -> list[str]:
        tally, has_records = self._tally, self._options.records is not None
        if is_interrupted:
            return ["the test was interrupted"]
        if not tally.games:
            return ["no game could be played"]
        # A record may hold nothing but a move that is to be refused.
        if not (tally.moves or (has_records and tally.probes)):
            return ["no move was played"]
        unplayed = ["the time did not suffice for the recorded games"] if self._again else []
        return [*unplayed, *tally.doubts(self._spec, needs_an_end=not has_records)]

    def _judge_the_odds(self) -> None:
        """Wrong odds are a finding, unless a reading that no move has told apart gives the right ones."""
        for ruling, reading in self._diagnosis.possible if self._audit.accusations else ():
            if audit := self._audit.acquittal_under({ruling: reading}):
                self._diagnosis.adopt(ruling, reading)
                self._audit = audit
                break
        accusations = self._audit.accusations
        self._tally.discrepancies += accusations.values()
        for index, known in enumerate(self._options.known):
            if known.moves and known.note.endswith(WRONG_ODDS):
                # Its one game shows nothing, and a run that finds no fault has not shown that there is none.
                found = accusations.get(known.moves[-1].action)
                self._known[index] = [found] if found else None

    def _explore(self) -> None:
        batch = self._next_batch()
        if batch and not self._options.start:
            # A common mistake shows in any game, so one is played while the first are being planned.
            self._play(batch[0][0], Plan((), random_policy(self._spec, self._random), longest=_FIRST_GAME))
        while batch and not self._is_done():
            # The workers generate the next batch while the engine plays this one.
            (campaigns, plans), batch, seconds = batch, self._next_batch(), 0.0
            for campaign, found in zip(campaigns, plans, strict=True):
                seconds -= time.monotonic()
                self._play_on(campaign, found)
                seconds += time.monotonic()
                if self._is_done():
                    return
            share = 0.3 if self._workers.jobs == 1 else 1
            self._planner.review(self._tally.moves_by_points, share * seconds / len(campaigns))

    def _next_batch(self) -> tuple[list[Campaign], Iterator[list[Plan]]] | None:
        random, avoid, campaigns = self._random, 0, list[Campaign]()
        for bucket in buckets_in(self._tally, self._spec):
            avoid |= bucket.telltale if len(bucket.discrepancies) >= 5 else 0
        while len(campaigns) < _BATCH and (board := self._next_board()):
            readings = self._asked | self._diagnosis.adopted
            if (possible := self._diagnosis.possible) and self._tally.games and random.random() < 0.25:
                # The branches of another reading are where it differs, so generating under it settles the ruling.
                readings |= dict([random.choice(possible)])
            setup = Setup(self._spec, board.params, readings, self._options.start)
            to_avoid = avoid if random.random() < 0.6 else 0
            campaigns.append(self._planner.campaign(setup, to_avoid, self._tally.additions.lacks))
        return (campaigns, self._workers.map(generate, campaigns)) if campaigns else None

    def _next_board(self) -> Setup | None:
        boards = self._boards
        for proposal in range(_LAST_PROPOSAL):
            if self._is_done():
                return None
            if boards.supported and (proposal >= _PROPOSALS or self._faults["start"] >= _MOST_START_FAULTS):
                return self._random.choice(list(boards.supported.values()))
            if (setup := self._planner.propose()) and (begun := self._as_begun(setup)):
                return begun
        return None

    def _as_begun(self, setup: Setup) -> Setup | None:
        """With the parameters that the engine chooses itself. None if it does not support the setup."""
        begun, seed = None, self._random.getrandbits(31)
        position = self._options.start.position if self._options.start else None
        try:
            reply = ask_to_start(self._engine, setup.from_position(position), seed)
            if (reason := reply.refusal if reply.state is None else None) is None:
                additions = Additions.from_json(self._spec, reply.announce)
                begun = additions.applied_to(setup)
                self._tally.additions |= additions
        except (Fault, BadValue) as error:
            match, reason = self._match(Script(setup.params, self._asked, seed, (), "", position)), str(error)
            match.blame(error, "start", "at the start of a game")
            self._tally.discrepancies += match.referee.discrepancies
            self._faults.update(["start", match.referee.discrepancies[0].kind])
        self._boards.note(setup, reason)
        if begun and begun != setup:
            self._seeds[repr(begun.params)] = seed
        return begun

    def _play_on(self, campaign: Campaign, plans: list[Plan]) -> None:
        goal = self._tally.moves + campaign.wanted
        improvised = (
            Plan((), random_policy(self._spec, self._random), longest=self._tally.longest(self._spec))
            for _ in range(campaign.wanted // 40)
        )
        for plan in plans or improvised:
            if self._is_done() or (not plans and self._tally.moves >= goal):
                return
            self._play(campaign, plan)

    def _play(self, campaign: Campaign, plan: Plan) -> None:
        setup, seed = campaign.setup, self._random.getrandbits(31)
        if plan.moves and (chosen := self._seeds.pop(repr(setup.params), None)) is not None:
            seed = chosen
        match = self._match(Script(setup.params, self._asked, seed, (), "", setup.position))
        match.play(plan.from_the_beginning(setup), self._random, avoid=campaign.avoid, ration=self._ration)
        self._planner.note(campaign, plan, has_strayed=match.has_strayed)
        if match.unsupported is not None:
            self._boards.note(match.oracle.setup, match.unsupported)
        referee = match.referee
        if ODDS not in self._muted:
            self._audit.hear(Deal(match.oracle.setup, seed, referee.played, referee.drawn))
        self._learn(replace(referee.script, readings=self._asked), match)
        self._catch_up()

    def _catch_up(self) -> None:
        """Plays the games that are waiting. They may overrun the budget a little, for findings hang on them."""
        while self._again and not (self._is_late(_GRACE) or self._is_broken()):
            script = self._again[0]
            match = self._match(script, _GRACE)
            discrepancies = match.replay(script.moves)
            if self._is_late(_GRACE):
                return
            self._again.popleft()
            self._boards.note(Setup(self._spec, script.params), match.unsupported)
            if any(script is each for each in self._options.records or ()):
                if match.unsupported is not None:
                    self._records_declined.add(id(script))
                elif match.has_strayed:
                    self._records_left.add(id(script))
            for index, known in enumerate(self._options.known):
                if known is script:
                    is_as_recorded = match.unsupported is None and not match.has_strayed
                    self._known[index] = discrepancies or ([] if is_as_recorded else None)
            self._learn(script, match)

    def _learn(self, script: Script, match: Match) -> None:
        tally = self._tally
        self.on_game(script)
        if match.referee.moves:
            self._boards_played.add(repr(script.params))
        self._faults.update(each.kind for each in match.referee.discrepancies)
        self._played.append(match.referee.script)
        if games := self._diagnosis.consider(script, match.referee):
            self._judge_anew(games, script.readings)
        elif any(script is each for each in self._options.known):
            self._sighted += match.referee.discrepancies
        else:
            self._announce(match.referee.discrepancies)
        wrong = f", {len(tally.discrepancies):,} wrong" if tally.discrepancies else ""
        self._progress(f"testing: {tally.games:,} games, {tally.moves:,} moves{wrong}")

    def _announce(self, discrepancies: list[Discrepancy]) -> None:
        for new in discrepancies:
            if any(map(new.is_like, self._sighted)):
                continue
            self._sighted.append(new)
            buckets = buckets_in(self._tally, self._spec)
            rule = next(each.rule for each in buckets if any(it is new for it in each.discrepancies))
            guess = "" if new.kind == "allows" or rule == PROTOCOL_RULE else "probably "
            self.on_sighting(f"Found a mistake, {guess}in {rule}: {new.message.splitlines()[0]}")
            if self._options.stops_at_first:
                self._games = min(self._games, self._tally.games + _LAST_GAMES)
                if self._budget < float("inf"):
                    self._deadline = min(self._deadline, time.monotonic() + _LAST_SECONDS)

    def _judge_anew(self, games: list[Script], asked: dict[str, str]) -> None:
        """If there are games, the readings in force have changed. What was held against the engine lapses."""
        if games:
            suspected = (each.shortest() for each in buckets_in(self._tally, self._spec))
            self._audit, self._has_lapsed = Audit(), True
            self._again += games
            self._again += (replace(each.game, readings=asked) for each in suspected if not each.is_slow)
            self._again += (*self._options.known, *(self._options.records or ()))
            self._tally.discrepancies[:] = (
                each for each in self._tally.discrepancies if each.kind not in OF_THE_RULES
            )

    def _recall(self) -> None:
        """What has lapsed comes back if the readings do not explain it, though the engine may not have repeated it."""
        discrepancies = self._tally.discrepancies
        for script, referee in self._diagnosis.reheard() if self._has_lapsed else ():
            if lapsed := [
                each for each in referee.discrepancies if not any(map(each.is_like, discrepancies))
            ]:
                if games := self._diagnosis.consider(script, referee):
                    self._judge_anew(games, script.readings)
                    self._catch_up()
                    self._recall()
                    return
                discrepancies += lapsed

    def _match(self, script: Script, grace: float = 0) -> Match:
        oracle = oracle_for(script.setup(self._spec, self._diagnosis.adopted))
        return Match(
            oracle, self._engine, script.seed, self._muted, self._tally, partial(self._must_stop, grace)
        )

    def _must_stop(self, grace: float) -> bool:
        """A match asks this once it has begun."""
        if not self._has_played:
            self._deadline, self._has_played = time.monotonic() + self._budget, True
        return self._is_late(grace)

    def _is_late(self, grace: float = 0) -> bool:
        return time.monotonic() > self._deadline + grace

    def _is_broken(self) -> bool:
        """Whether the engine fails so often, or so slowly, that more games would show nothing more."""
        faults = sum(self._faults[kind] for kind in get_args(FaultKind))
        if not self._boards.supported:
            return self._faults["hangs"] > 0 or faults >= _MOST_START_FAULTS
        return self._faults["hangs"] > 1 or faults >= 60 + 5 * self._tally.finished

    def _is_done(self) -> bool:
        return self._is_late() or self._is_broken() or self._tally.games >= self._games
