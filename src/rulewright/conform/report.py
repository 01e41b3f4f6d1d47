"""What a test of an implementation has found, and how much it has compared."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from rulewright.conform.judging.findings import Finding
from rulewright.conform.judging.match import Tally
from rulewright.conform.planning.chart import Coverage
from rulewright.run.codec import Json

Verdict: TypeAlias = Literal["conforms", "other-readings", "differs", "undecided"]


@dataclass(frozen=True)
class TestReport:
    __test__ = False  # for pytest, which collects by name

    game: str
    tally: Tally
    findings: list[Finding]
    #: The readings that it follows instead of those asked for.
    readings: dict[str, str]
    #: For each ruling that no game has settled, the readings that fit.
    undetermined: dict[str, list[str]]
    never_reported: list[str]
    ignored: list[str]
    coverage: Coverage
    #: The players for whom it was allowed to choose.
    opponents: list[str]
    #: How many of its own draws were tested against the odds.
    draws: int
    #: Why the games show too little to say that it conforms.
    doubts: list[str]
    #: The number of sets of parameters that it played, and its reason for each that it did not.
    boards: int
    unsupported: list[str]
    #: The positions of the known failures that now pass.
    mended: list[int]
    #: Recorded games that the time did not suffice for.
    unplayed: int
    #: Given records that it left, by playing other moves of its own.
    unfollowed: int
    seconds: float
    is_interrupted: bool

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return "differs"
        if self.readings:
            return "other-readings"
        return "undecided" if self.doubts else "conforms"

    @property
    def reason(self) -> str | None:
        """Why the verdict is `undecided`, if it is."""
        return ", and ".join(self.doubts) if self.verdict == "undecided" else None

    @property
    def has_failed(self) -> bool:
        """Known failures alone do not fail a test."""
        return bool(self.readings or self.mended) or any(not each.is_known for each in self.findings)

    @property
    def flags(self) -> str:
        return " ".join(f"--reading {ruling}={reading}" for ruling, reading in self.readings.items())

    def extent(self) -> list[str]:
        """How much was compared, and what was not, a sentence a line."""
        tally = self.tally
        compared = ["which moves are accepted"] * bool(tally.moves or tally.probes) + sorted(tally.compared)
        lines = [
            f"Games: {tally.games:,} ({tally.finished:,} to the end), with {tally.moves:,} legal and"
            f" {tally.probes:,} illegal moves, in {self.seconds:.0f} s",
            f"Sets of parameters: {self.boards:,}"
            + (
                f", and {len(self.unsupported):,} not played ({self.unsupported[0]})"
                if self.unsupported
                else ""
            ),
            f"Compared: {', '.join(compared)}" if compared else "",
            f"The winners were compared at {tally.judged:,} of the {tally.finished:,} ends"
            if "winners" in tally.compared and tally.judged < tally.finished
            else "",
            f"Draws of its own that were tested against the odds: {self.draws:,}" if self.draws else "",
            f"Its own players, whose choices were only refereed: {', '.join(self.opponents)}"
            if self.opponents
            else "",
            f"Never reported, so not compared: {', '.join(self.never_reported)}"
            if self.never_reported and tally.games
            else "",
            f"Ignored: {', '.join(self.ignored)}" if self.ignored else "",
            f"Recorded games not played: {self.unplayed:,}" if self.unplayed else "",
            f"Recorded games that it left, with other moves of its own: {self.unfollowed:,}"
            if self.unfollowed
            else "",
            "Interrupted before the end" if self.is_interrupted else "",
        ]
        if self.undetermined and tally.games:
            rulings = (f"{id} ({' or '.join(readings)})" for id, readings in self.undetermined.items())
            lines.append(f"Undetermined: {', '.join(rulings)}")
        return list(filter(None, lines))

    def to_json(self) -> dict[str, Json]:
        return {
            "game": self.game,
            "verdict": self.verdict,
            "reason": self.reason,
            "readings": self.readings,
            "undetermined": self.undetermined,
            "findings": [each.to_json() for each in self.findings],
            "mended": self.mended,
            **{name: getattr(self.tally, name) for name in ("games", "finished", "moves", "probes")},
            "draws": self.draws,
            "opponents": self.opponents,
            "boards": self.boards,
            "unsupported": len(self.unsupported),
            "compared": sorted(self.tally.compared),
            "never_reported": self.never_reported,
            "ignored": self.ignored,
            "coverage": self.coverage.to_json(),
            "seconds": round(self.seconds, 1),
            "interrupted": self.is_interrupted,
        }
