"""What a number of games have shown, and what they have not."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.judging.flow import flow_of
from rulewright.conform.planning.plans import LONGEST_GAME, MARATHON
from rulewright.conform.protocol.additions import Additions
from rulewright.ir.spec import GAME_ENDS, Spec
from rulewright.search.coverage import Mask


@dataclass
class Tally:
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
    #: All that the engine has announced.
    additions: Additions = field(default_factory=Additions)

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
        self.additions |= other.additions

    @property
    def moves_by_points(self) -> Counter[Mask]:
        moves = Counter[Mask]()
        for (points, _), count in self.passes.items():
            moves[points] += count
        return moves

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
