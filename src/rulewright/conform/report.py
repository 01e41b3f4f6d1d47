"""What a test of an implementation has found, and how much it has compared."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from rulewright.conform.judging.findings import Finding
from rulewright.conform.judging.tally import Tally
from rulewright.search.coverage import Coverage
from rulewright.semantics.codec import Json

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
    note: str | None
    #: The number of sets of parameters that it played, and its reason for each that it did not.
    boards: int
    unsupported: list[str]
    #: The positions of the known failures that now pass.
    mended: list[int]
    #: Recorded games that the time did not suffice for, and given ones whose parameters it does not support.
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
        unplayed = (
            f", and {len(self.unsupported):,} not played ({self.unsupported[0]})" if self.unsupported else ""
        )
        compared = ["which moves are accepted"] * bool(tally.moves or tally.probes) + sorted(tally.compared)
        rulings = [f"{id} ({' or '.join(readings)})" for id, readings in self.undetermined.items()]
        lines: list[tuple[object, str]] = [
            (
                True,
                f"Games: {tally.games:,} ({tally.finished:,} to the end), with {tally.moves:,} legal and"
                f" {tally.probes:,} illegal moves, in {self.seconds:.0f} s",
            ),
            (self.note, f"{self.note}"),
            (True, f"Sets of parameters: {self.boards:,}{unplayed}"),
            (compared, f"Compared: {', '.join(compared)}"),
            (tally.left_out, tally.omissions()),
            (
                tally.draws,
                f"Draws of its own: {tally.draws:,}, of which {self.draws:,} were tested against the odds",
            ),
            (
                self.opponents,
                f"Its own players, whose choices were only refereed: {', '.join(self.opponents)}",
            ),
            (
                self.never_reported and tally.games,
                f"Never reported, so not compared: {', '.join(self.never_reported)}",
            ),
            (self.ignored, f"Ignored: {', '.join(self.ignored)}"),
            (self.unplayed, f"Recorded games not played: {self.unplayed:,}"),
            (
                self.unfollowed,
                f"Recorded games that it left, with other moves of its own: {self.unfollowed:,}",
            ),
            (self.is_interrupted, "Interrupted before the end"),
            (rulings and tally.games, f"Undetermined: {', '.join(rulings)}"),
        ]
        return [line for applies, line in lines if applies] + tally.additions.limits()

    def to_json(self) -> dict[str, Json]:
        return {
            "game": self.game,
            "verdict": self.verdict,
            "reason": self.reason,
            "note": self.note,
            "readings": self.readings,
            "undetermined": self.undetermined,
            "findings": [each.to_json() for each in self.findings],
            "mended": self.mended,
            **{name: getattr(self.tally, name) for name in ("games", "finished", "moves", "probes")},
            "draws": self.draws,
            "untested_draws": self.tally.draws - self.draws,
            "opponents": self.opponents,
            "announced": self.tally.additions.to_json(),
            "boards": self.boards,
            "unsupported": len(self.unsupported),
            "compared": sorted(self.tally.compared),
            "never_reported": self.never_reported,
            "left_out": self.tally.left_out,
            "unplayed_records": self.unplayed,
            "unfollowed_records": self.unfollowed,
            "ignored": self.ignored,
            "coverage": self.coverage.to_json(),
            "seconds": round(self.seconds, 1),
            "interrupted": self.is_interrupted,
        }
