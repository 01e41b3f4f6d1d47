"""A mistake as a person reads it, and as a file keeps it."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from textwrap import indent

from rulewright.compiler import rules_for
from rulewright.conform.judging.blame import PROTOCOL_RULE
from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.formats.records import Record, record_of
from rulewright.ir.mutants import Mutant
from rulewright.ir.spec import Spec
from rulewright.pictures import as_text
from rulewright.semantics.codec import Json, brief
from rulewright.semantics.moves import describe_move
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import sentence

_MOVES_SHOWN = 12
#: How the headline of a finding about the odds ends, and so the note of its record.
WRONG_ODDS = "chance does not follow the odds"


@dataclass(frozen=True)
class Finding:
    #: Names the mistake, and its file.
    id: str
    #: The id of a rule, or "protocol".
    rule: str
    headline: str
    sentence: str
    message: str
    record: Record
    #: The last moves and the board, for a terminal.
    scene: str
    times: int
    log: str = ""
    file: str | None = None
    is_known: bool = False
    #: With this change, the spec gives the engine's answers, right and wrong, as far as they were tried.
    change: Mutant | None = None

    def describe(self) -> str:
        """The headline, and the rest indented beneath it."""
        guess = f"It behaves as if the spec had this change:\n  {_told(self.change)}" if self.change else ""
        parts = [self.sentence, self.message, guess, self.scene]
        if self.log:
            parts.append(f"The end of its standard error:\n{indent(self.log, '  ')}")
        if self.file:
            parts.append(f"Saved as {self.file}")
        return f"{self.headline}\n" + indent("\n\n".join(filter(None, parts)), "  ")

    def to_json(self) -> dict[str, Json]:
        return {
            "id": self.id,
            "rule": self.rule,
            "sentence": self.sentence,
            "message": self.message + (f"\nThe end of its standard error:\n{self.log}" if self.log else ""),
            "behaves_as": _told(self.change) if self.change else None,
            "times": self.times,
            "known": self.is_known,
            "file": self.file,
            "record": self.record.to_json(),
        }


def _told(change: Mutant) -> str:
    """A number or a name says little without its line."""
    span = change.span
    text = span.brief if " " in span.brief else span.source.lines[span.line - 1].strip()
    return f"{span.place}: {change.change}, in `{text}`"


def finding_of(
    spec: Spec, rule: str, discrepancy: Discrepancy, times: int, *, is_reduced: bool = True
) -> Finding:
    rules = rules_for(discrepancy.game.setup(spec))
    kind, subjects, message, moves = (
        str(discrepancy.kind),
        discrepancy.subjects,
        discrepancy.message,
        discrepancy.moves,
    )
    trace = Trace(rules, moves)
    if is_reduced and rule != PROTOCOL_RULE and trace.probes:
        state, probe = trace.turn(trace.probes[-1])[:2]
        rule, kind, subjects = rules.refusal(state, probe) or rule, "refusal", (probe.action,)
        refused = describe_move(rules.setup, probe)
        message = (
            f"it refuses `{refused}`, as it should, but the refusal changes its state. Later:\n{message}"
        )
    what = {
        "differs": f"wrong {' and '.join(subjects)}",
        "allows": "an illegal move is allowed",
        "refuses": "it is stuck" if discrepancy.is_stuck else "a legal move is refused",
        "chooses": "a free choice is made for a player",
        "leans": WRONG_ODDS,
        "refusal": "a refused move has an effect",
        "shows": "a player sees too much or too little",
        "breaks": f"the {subjects[0]} does not hold",
        "garbles": f"malformed {subjects[0]}",
        "wavers": "it answers differently on a second try",
    }.get(kind, f"it {kind.replace('-', ' ')}")
    is_rule = rule != PROTOCOL_RULE
    headline = f"{spec.rules[rule].title} ({rule}): {what}" if is_rule else f"The protocol: {what}"
    record = record_of(rules, moves, loop=discrepancy.loop, note=headline)
    return Finding(
        id=slug(rule, kind, *(subjects[1:] if kind == "allows" else subjects[:1])),
        rule=rule,
        headline=headline,
        sentence=sentence(rules.setup, rule) if is_rule else "",
        message=message,
        record=replace(record, seed=discrepancy.game.seed),
        scene=_scene(trace, discrepancy),
        times=times,
        log=discrepancy.log,
    )


def _scene(trace: Trace, discrepancy: Discrepancy) -> str:
    rules, setup, turns = trace.rules, trace.rules.setup, list(trace.turns())
    lines = [f"Parameters: {brief(setup.params, 400)}"] if setup.params else []
    if others := setup.describe_readings():
        lines.append(f"Readings: {others}")
    if not turns:
        return "\n".join([*lines, "Before the first move:", indent(as_text(rules, rules.opening()), "  ")])
    lines.append(
        "The game:" if len(turns) <= _MOVES_SHOWN else f"The last {_MOVES_SHOWN} of {len(turns)} moves:"
    )
    for index, turn in list(enumerate(turns))[-_MOVES_SHOWN:]:
        lines.append(f"{index:5}  {describe_move(setup, turn.move)}{'' if turn.is_legal else '  (illegal)'}")
    before, _, after, _ = turns[-1]
    # A move that scores a round may also clear the table, so the position before it tells more.
    is_after = discrepancy.kind == "breaks"
    lines.append(f"{'After' if is_after else 'Before'} the last move:")
    return "\n".join([*lines, indent(as_text(rules, after if is_after else before), "  ")])


def slug(*parts: str) -> str:
    """A name that is fit for a file on any system."""
    text = " ".join(parts)
    for sign, word in (
        ("<=", "le"),
        (">=", "ge"),
        ("!=", "ne"),
        ("==", "is"),
        ("<", "lt"),
        (">", "gt"),
        ("now.", ""),
    ):
        text = text.replace(sign, f" {word} ")
    name = "-".join(re.findall(r"[^\W_]+", text.lower()))
    return name if len(name) <= 80 else f"{name[:71]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Of those that shrinking has shown to be one mistake, the shortest."""
    by_id: dict[str, Finding] = {}
    for finding in findings:
        if (twin := by_id.get(finding.id)) and twin.change and finding.change:
            finding = replace(finding, id=slug(finding.id, finding.change.span.brief))
        if twin := by_id.get(finding.id):
            shorter = min(twin, finding, key=lambda each: len(each.record.moves))
            finding = replace(
                shorter, times=twin.times + finding.times, is_known=twin.is_known or finding.is_known
            )
        by_id[finding.id] = finding
    return list(by_id.values())
