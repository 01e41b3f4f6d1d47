"""The stones, and the end."""

from rulewright.spec import invariant, ranking

from spec.pile.rules import STONES, now


@invariant()
def stones_conserved() -> bool:
    """Each stone is in the pile, or has been taken by one player."""
    return now.pile + sum(now.taken.values()) == STONES


@ranking()
def progress() -> int:
    """Every move makes the pile smaller."""
    return now.pile


@invariant()
def never_three() -> bool:
    """False, so that each command has a finding to report."""
    return now.pile != 3
