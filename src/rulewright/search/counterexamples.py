"""A game that breaks a theorem."""

from collections.abc import Collection
from dataclasses import dataclass

from rulewright.formats.records import Record, record_of
from rulewright.ir.analysis import reach, variables_read
from rulewright.ir.nodes import After, Node
from rulewright.ir.spec import Theorem
from rulewright.semantics.codec import brief
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import prose


@dataclass(frozen=True)
class Counterexample:
    theorem: Theorem
    trace: Trace
    #: The moves from this index on lead back to the state before it.
    loop: int | None = None
    #: For a secret: the game that differs from this one in the secret alone, and who can tell by what.
    twin: Trace | None = None
    remark: str = ""

    @property
    def records(self) -> tuple[Record, ...]:
        rules = self.trace.rules
        note = f"Breaks {self.theorem.id}: {prose(rules.setup, self.theorem.text)} {self.remark}".strip()
        games = filter(None, (self.trace, self.twin))
        return tuple(record_of(rules, each.moves, loop=self.loop, note=note) for each in games)


def values_read(trace: Trace, *formulas: Node, also: Collection[str] = ()) -> list[str]:
    """A line for each variable that the formulas read, as a game leaves it. A picture may show only some."""
    rules, spec = trace.rules, trace.rules.spec
    read = {*variables_read(spec, *formulas), *also}
    shown = trace.states[-2 if any(isinstance(node, After) for node in reach(spec, *formulas)) else -1 :]
    lines = []
    for variable, *values in zip(spec.variables.values(), *map(rules.values, shown), strict=True):
        if variable.name in read:
            texts = (
                brief(rules.setup.codec.encode(variable.type, each), 300) for each in dict.fromkeys(values)
            )
            lines.append(f"{variable.name} = {', and after the last move '.join(texts)}")
    return lines
