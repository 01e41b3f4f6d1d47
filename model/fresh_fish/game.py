"""The course of play: reserve land, or draw a tile and see who builds it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rulewright import IllegalMove

from . import scoring
from .auction import Auction, precedence
from .options import Params, Readings
from .pieces import KINDS, NEUTRAL, Cell, Player, full_pile
from .town import Town, beside

Json = dict[str, Any]
Actor = int | str

CHANCE = "chance"


class Choosing:
    """The player in turn is to reserve, draw or skip."""


class Revealing:
    """A tile has been drawn, and chance is to say which."""


@dataclass
class Bidding:
    kind: str
    auction: Auction


@dataclass
class Building:
    tile: str
    builder: Player


@dataclass
class Over:
    scores: list[int]


Phase = Choosing | Revealing | Bidding | Building | Over


class Game:
    """One game of Fresh Fish. Parameters, readings, moves and observations are JSON values."""

    def __init__(
        self, params: Mapping[str, Any] | None = None, readings: Mapping[str, str] | None = None
    ) -> None:
        self.params = Params.from_json(params or {})
        self.readings = Readings.from_json(readings or {})
        self.players = [Player(seat) for seat in range(self.params.players)]
        self.town = Town(self.params.size, self.params.centres.values())
        self.pile = full_pile(self.params.players, self.params.neutrals)
        self.turns_played = 0
        self.phase: Phase = Choosing()
        if self.readings.setup_check == "done":
            self._pave(self.town.indispensable())

    def legal_moves(self) -> list[Json]:
        return [{"by": actor, "action": action, "args": args} for actor, action, args in self._choices()]

    def apply(self, move: Mapping[str, Any]) -> None:
        """Play a move, or raise IllegalMove and leave the game as it was."""
        actor, action, args = move["by"], move["action"], move.get("args", {})
        require(not isinstance(self.phase, Over), "the game is over")
        require(actor in self._awaited(), f"the game is not waiting for {actor!r}")
        match self.phase, action:
            case Choosing(), "reserve":
                self._reserve(tuple(args["cell"]))
            case Choosing(), "draw":
                require(self._may_draw(), "drawing needs a plot to build on, and a tile in the pile")
                self.phase = Revealing()
            case Choosing(), "skip":
                require(self.readings.cannot_act == "skips", "these rules have no way to skip a turn")
                require(not self._can_act(), "a player who can reserve or draw must do so")
                self.turns_played += 1
            case Revealing(), "reveal":
                self._reveal(args["tile"])
            case Bidding(kind, auction), "bid":
                self._bid(kind, auction, self.players[actor], args["amount"])
            case Building(tile, builder), "build":
                self._build(tile, builder, tuple(args["cell"]))
            case _:
                raise IllegalMove(f"this is not the time to {action}")

    def observe(self) -> Json:
        scores = list(self.phase.scores) if isinstance(self.phase, Over) else None
        return {
            "to_move": [] if self._is_stuck() else self._awaited(),
            "winners": None if scores is None else scoring.winners(self.players, scores, self.readings),
            "money": [player.money for player in self.players],
            "markers": [player.markers for player in self.players],
            "reserved": [listed(player.plots) for player in self.players],
            "owned": [sorted(player.owned) for player in self.players],
            "sites": [
                {kind: list(player.sites[kind]) if kind in player.sites else None for kind in KINDS}
                for player in self.players
            ],
            "roads": listed(self.town.roads),
            "buildings": listed(self.town.neutral_buildings),
            "scores": scores,
        }

    # Who may do what

    @property
    def _in_turn(self) -> Player:
        return self.players[self.turns_played % len(self.players)]

    def _awaited(self) -> list[Actor]:
        match self.phase:
            case Choosing():
                return [self._in_turn.seat]
            case Revealing():
                return [CHANCE]
            case Bidding(_, auction):
                return list(auction.yet_to_bid())
            case Building(_, builder):
                return [builder.seat]
            case Over():
                return []

    def _choices(self) -> Iterator[tuple[Actor, str, Json]]:
        match self.phase:
            case Choosing():
                seat = self._in_turn.seat
                for cell in listed(self._reservable()):
                    yield seat, "reserve", {"cell": cell}
                if self._may_draw():
                    yield seat, "draw", {}
                if self.readings.cannot_act == "skips" and not self._can_act():
                    yield seat, "skip", {}
            case Revealing():
                for tile, left in self.pile.items():
                    if left:
                        yield CHANCE, "reveal", {"tile": tile}
            case Bidding(_, auction):
                for seat in auction.yet_to_bid():
                    yield seat, "bid", {"amount": {"min": 0, "max": self.players[seat].money}}
            case Building(_, builder):
                for cell in listed(builder.plots):
                    yield builder.seat, "build", {"cell": cell}

    def _reservable(self) -> set[Cell]:
        """Where the player in turn may put a marker."""
        if not self._in_turn.markers:
            return set()
        plots = {plot for player in self.players for plot in player.plots}
        free = self.town.unpaved() - plots
        if self.turns_played < len(self.players):
            return free
        anchors = plots | self.town.roads
        adjoining = {cell for cell in free if beside(cell) & anchors}
        if not adjoining and self.readings.nowhere_to_reserve == "anywhere":
            return free
        return adjoining

    def _may_draw(self) -> bool:
        return bool(self._in_turn.plots) and self.pile.total() > 0

    def _can_act(self) -> bool:
        return self._may_draw() or bool(self._reservable())

    def _is_stuck(self) -> bool:
        no_way_out = isinstance(self.phase, Choosing) and self.readings.cannot_act == "no-rule"
        return no_way_out and not self._can_act()

    def _may_bid(self, player: Player, kind: str) -> bool:
        if kind in player.owned:
            return False
        return bool(player.plots) or self.readings.bidder_without_plot == "forfeits"

    # The moves. Each makes all of its checks before it changes anything.

    def _reserve(self, cell: Cell) -> None:
        require(self._in_turn.markers > 0, "no marker is left in hand")
        require(cell in self._reservable(), f"{list(cell)} is taken, or adjoins neither a road nor a plot")
        self._in_turn.reserve(cell)
        self.turns_played += 1

    def _reveal(self, tile: str) -> None:
        require(self.pile[tile] > 0, f"the pile holds no {tile} tile")
        self.pile[tile] -= 1
        if tile == NEUTRAL:
            self.phase = Building(tile, self._in_turn)
        else:
            self._offer(tile)

    def _bid(self, kind: str, auction: Auction, bidder: Player, amount: int) -> None:
        require(0 <= amount <= bidder.money, f"the bid must be from 0 to {bidder.money}")
        auction.bids[bidder.seat] = amount
        if not auction.yet_to_bid():
            winner, price = auction.result()
            self._award(kind, self.players[winner], price)

    def _build(self, tile: str, builder: Player, cell: Cell) -> None:
        require(cell in builder.plots, f"{list(cell)} is not a plot of seat {builder.seat}")
        if tile == NEUTRAL:
            self.town.build_neutral(cell)
            builder.release({cell})
        else:
            self.town.build_site(cell)
            builder.open_business(tile, cell)
        self._pave(self.town.indispensable())
        if builder is self._in_turn:
            self.turns_played += 1
        self._after_tile()

    # What follows by itself

    def _offer(self, kind: str) -> None:
        seats = precedence(self._in_turn.seat, len(self.players), self.readings)
        match [seat for seat in seats if self._may_bid(self.players[seat], kind)]:
            case []:
                self._after_tile()  # Nobody can use it, so it goes back in the box.
            case [only]:
                self._award(kind, self.players[only], price=0)
            case bidders:
                self.phase = Bidding(kind, Auction(bidders))

    def _award(self, kind: str, receiver: Player, price: int) -> None:
        receiver.money -= price
        receiver.owned.add(kind)
        if receiver.plots:
            self.phase = Building(kind, receiver)
        else:
            self._after_tile()  # The business is forfeit: a later plot does not bring it back.

    def _pave(self, cells: set[Cell]) -> None:
        self.town.roads |= cells
        for player in self.players:
            player.release(cells)

    def _after_tile(self) -> None:
        """The drawn tile has been built or lost. Nothing else can bring the game to its end."""
        out_of_tiles = not self.pile.total()
        if out_of_tiles and self.readings.pile_empty == "pave-the-rest":
            self._pave(self.town.unpaved())
        if not self.town.unpaved() or (out_of_tiles and self.readings.pile_empty == "end-as-is"):
            self.phase = Over([scoring.score(p, self.town, self.params, self.readings) for p in self.players])
        else:
            self.phase = Choosing()


def listed(cells: Iterable[Cell]) -> list[list[int]]:
    return [list(cell) for cell in sorted(cells)]


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise IllegalMove(otherwise)
