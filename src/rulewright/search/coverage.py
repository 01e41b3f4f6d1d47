"""The points of a spec, numbered, so that all that a move reaches is one bit mask."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import body_of, callee, function, playing_functions
from rulewright.ir.instrumenting import Point, points_of
from rulewright.ir.source import Span
from rulewright.ir.spec import Spec
from rulewright.ir.specialising import specialised
from rulewright.semantics.codec import Json

#: A set of points: bit `n` stands for `CoverageMap.points[n]`.
Mask: TypeAlias = int


def bits(mask: Mask) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


@dataclass(frozen=True)
class Coverage:
    """How many rules, branches and boundaries play has reached, each out of how many."""

    counts: dict[str, tuple[int, int]]
    #: A line for each rule and branch that it has not.
    unreached: list[str]
    #: These stand apart, since many cannot be reached: no count is ever one below zero.
    unreached_boundaries: list[str]

    def __str__(self) -> str:
        return ", ".join(f"{some} of {total} {what}" for what, (some, total) in self.counts.items() if total)

    def to_json(self) -> dict[str, Json]:
        counts = {what: {"reached": some, "of": total} for what, (some, total) in self.counts.items()}
        return {**counts, "unreached": self.unreached, "unreached_boundaries": self.unreached_boundaries}


class CoverageMap:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._numbers = points_of(spec)
        self.points = list(self._numbers)

    def mask(self, points: Iterable[Point]) -> Mask:
        return sum({1 << self._numbers[point] for point in points if point in self._numbers})

    def within(self, spans: set[Span]) -> Mask:
        return self.mask(point for point in self.points if point.span in spans)

    def of_rules(self, rules: Iterable[str | None]) -> Mask:
        return self.mask(Point("rule", self.spec.rules[id].span, "used") for id in rules if id)

    def rules_at(self, position: int) -> list[str]:
        """The rule that a point belongs to or, in a shared definition, the nearest rules that use it."""
        return self.rules_around(self.points[position].span)

    def rules_around(self, span: Span) -> list[str]:
        """The same for any formula. A call of a rule belongs to that rule."""
        return self._owners.get(span, [])

    @cached_property
    def _owners(self) -> dict[Span, list[str]]:
        spec = self.spec
        names = (*spec.constants, *playing_functions(spec))
        nodes = {name: list(ir.walk(*body_of(spec, name))) for name in names}
        calls = {name: set(map(callee, within)) for name, within in nodes.items()}

        def nearest(name: str) -> list[str]:
            if rule := function(spec, name).rule:
                return [rule]
            return list(
                dict.fromkeys(id for caller in calls if name in calls[caller] for id in nearest(caller))
            )

        owners = {rule.span: [rule.id] for rule in spec.rules.values()}
        for name, within in nodes.items():
            around = nearest(name)
            for node in within:
                called = function(spec, other).rule if (other := callee(node)) else None
                owners[node.span] = [called] if called else around
        return owners

    def coverage(self, reached: Mask, readings: Mapping[str, str], unseen: Mask = 0) -> Coverage:
        """Points that belong only to readings other than these are left out. The `unseen` do not count as reached."""
        live = self.mask(points_of(specialised(self.spec, readings)))
        counts, lines = {}, {}
        for what, kinds in (
            ("rules", ("rule",)),
            ("branches", ("guard", "branch", "condition")),
            ("boundaries", ("boundary",)),
        ):
            group = live & self.mask(point for point in self.points if point.kind in kinds)
            counts[what] = (group & reached & ~unseen).bit_count(), group.bit_count()
            lines[what] = list(map(self._never, bits(group & ~reached)))
            lines[what] += dict.fromkeys(map(self._unseen, bits(group & reached & unseen)))
        return Coverage(counts, lines["rules"] + lines["branches"], lines["boundaries"])

    def _unseen(self, position: int) -> str:
        kind, span, _ = self.points[position]
        what = f"the rule {self.rules_at(position)[0]}" if kind == "rule" else f"`{span.brief}`"
        return f"{span.place}: {what} shows only in observables that were not compared"

    def _never(self, position: int) -> str:
        kind, span, outcome = self.points[position]
        if kind == "rule":
            (rule,) = self.rules_at(position)
            if actions := [name for name, action in self.spec.actions.items() if action.rule == rule]:
                return f"{span.place}: the action {actions[0]} was never played"
            return f"{span.place}: the rule {rule} was never used"
        if kind == "boundary":
            relation = "equal to" if outcome == "equal" else outcome
            return f"{span.place}: in `{span.brief}`, the left was never {relation} the right"
        return f"{span.place}: `{span.brief}` was never {outcome}"


@lru_cache(maxsize=4)
def coverage_map(spec: Spec) -> CoverageMap:
    return CoverageMap(spec)
