"""What comes in the box: the tiles, and what each player holds."""

from collections import Counter
from dataclasses import dataclass, field

Cell = tuple[int, int]
"""A row and a column."""

KINDS = ("fish", "fuel", "games", "waste")
NEUTRAL = "neutral"

STARTING_MONEY = 15
STARTING_MARKERS = 6
SPARE_MARKERS = 2


def full_pile(players: int, neutrals: int) -> Counter[str]:
    return Counter({**dict.fromkeys(KINDS, players), NEUTRAL: neutrals})


@dataclass
class Player:
    seat: int
    money: int = STARTING_MONEY
    markers: int = STARTING_MARKERS
    """Those in hand."""
    plots: set[Cell] = field(default_factory=set)
    owned: set[str] = field(default_factory=set)
    """The kinds of business received, including any that found no plot."""
    sites: dict[str, Cell] = field(default_factory=dict)
    """Where the businesses that were built stand."""

    def reserve(self, cell: Cell) -> None:
        self.markers -= 1
        self.plots.add(cell)

    def release(self, cells: set[Cell]) -> None:
        """Take back any of this player's markers that reserve these cells."""
        self.markers += len(self.plots & cells)
        self.plots -= cells

    def open_business(self, kind: str, plot: Cell) -> None:
        """The plot's marker stays to show the owner. While the spares last, one replaces it."""
        self.plots.remove(plot)
        self.sites[kind] = plot
        if len(self.sites) <= SPARE_MARKERS:
            self.markers += 1
