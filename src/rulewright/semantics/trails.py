"""The longest trail: the longest walk along given edges that uses none of them twice."""

from collections.abc import Collection, Hashable, Iterator, Sequence

from rulewright.ir.source import Diagnostic, Span, SpecError

#: No way is known but to try all trails, and a dense network has too many.
MAX_TRAILS = 1_000_000


def longest_trail(span: Span, edges: Sequence[tuple[Hashable, Hashable]], stops: Collection[Hashable]) -> int:
    """It may begin or end at one of the stops, but not pass through it."""
    ways: dict[Hashable, list[tuple[int, Hashable]]] = {}
    for number, (one, other) in enumerate(edges):
        ways.setdefault(one, []).append((1 << number, other))
        ways.setdefault(other, []).append((1 << number, one))

    def trails() -> Iterator[int]:
        """Each as the set of its edges, in bits."""
        pending = [way for each in ways.values() for way in each]
        while pending:
            used, end = pending.pop()
            yield used
            if end not in stops:
                pending += ((used | edge, further) for edge, further in ways[end] if not used & edge)

    longest = 0
    for tried, used in enumerate(trails()):
        if tried == MAX_TRAILS:
            message = f"these {len(edges)} edges make more than {MAX_TRAILS:,} trails"
            raise SpecError(
                [Diagnostic(span, message, "Ask it of fewer edges, or of ones with fewer circles.")]
            )
        longest = max(longest, used.bit_count())
    return longest
