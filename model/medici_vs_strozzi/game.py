"""The course of play: draw a lot, price it, sell it, stow it."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from rulewright import IllegalMove

from .options import Params, Readings
from .pieces import House, Ship, Tile, full_bag
from .scoring import Harbour

Json = dict[str, Any]

ROUNDS = 3
LARGEST_LOT = 3


class Phase(Enum):
    """What the game is waiting for. The values are worded for error messages."""

    DRAWING = "draw or name a price"
    REVEALING = "reveal a tile"
    OFFERING = "accept or decline"
    STOWING = "load or discard"
    DOCKING = "dock"
    OVER = "do nothing"


class Game:
    """One game of Medici vs. Strozzi. Parameters, readings, moves and observations are JSON values."""

    def __init__(
        self, params: Mapping[str, Any] | None = None, readings: Mapping[str, str] | None = None
    ) -> None:
        self.params = Params.from_json(params or {})
        self.readings = Readings.from_json(readings or {})
        self.medici = House("medici", [Ship(capacity) for capacity in self.params.ships])
        self.strozzi = House("strozzi", [Ship(capacity) for capacity in self.params.ships])
        self.harbours = [
            Harbour(number, self.params.track, markers=dict.fromkeys(goods, 0))
            for number, goods in enumerate(self.params.harbours)
        ]
        self.round = 1
        self.bag = full_bag()
        self.lot: list[Tile] = []
        self.price = 0
        self.phase = Phase.DRAWING
        # The seller until the lot is sold, and from then on the buyer, who also sells next.
        self.active = self.medici

    def legal_moves(self) -> list[Json]:
        return [{"by": self._actor, "action": action, "args": args} for action, args in self._choices()]

    def apply(self, move: Mapping[str, Any]) -> None:
        """Play a move, or raise IllegalMove and leave the game as it was."""
        require(self.phase is not Phase.OVER, "the game is over")
        waiting = f"{self._actor} has to {self.phase.value}"
        require(move["by"] == self._actor, waiting)
        args = move.get("args", {})
        match self.phase, move["action"]:
            case Phase.DRAWING, "draw":
                self._draw()
            case Phase.REVEALING, "reveal":
                self._reveal(Tile(**args["tile"]))
            case Phase.DRAWING, "name_price":
                self._name_price(args["amount"])
            case Phase.OFFERING, "accept":
                require(self._may_accept(), "none of the buyer's ships has room for the lot")
                self._sell_to(self._opponent)
            case Phase.OFFERING, "decline":
                self._sell_to(self.active)
            case Phase.STOWING, "load":
                self._load(args["ship"])
            case Phase.STOWING, "discard":
                self._discard()
            case Phase.DOCKING, "dock":
                self._dock(args["harbour"])
            case _:
                raise IllegalMove(waiting)

    def observe(self) -> Json:
        over = self.phase is Phase.OVER
        most = max(house.money for house in self._houses)
        return {
            "to_move": [] if over else [self._actor],
            "winners": [house.name for house in self._houses if house.money == most] if over else None,
            "round": self.round,
            "money": {house.name: house.money for house in self._houses},
            "lot": [tile._asdict() for tile in self.lot],
            "ships": {house.name: [ship.to_json() for ship in house.ships] for house in self._houses},
            "markers": [dict(harbour.markers) for harbour in self.harbours],
        }

    # Who may do what

    @property
    def _houses(self) -> tuple[House, House]:
        return self.medici, self.strozzi

    @property
    def _opponent(self) -> House:
        return self.strozzi if self.active is self.medici else self.medici

    @property
    def _actor(self) -> str:
        if self.phase is Phase.REVEALING:
            return "chance"
        return self._opponent.name if self.phase is Phase.OFFERING else self.active.name

    def _choices(self) -> Iterator[tuple[str, Json]]:
        match self.phase:
            case Phase.DRAWING:
                if self._may_draw():
                    yield "draw", {}
                if self.lot:
                    yield "name_price", {"amount": {"min": 0, "max": None}}
            case Phase.REVEALING:
                for tile in sorted(set(self.bag.elements())):
                    yield "reveal", {"tile": tile._asdict()}
            case Phase.OFFERING:
                if self._may_accept():
                    yield "accept", {}
                yield "decline", {}
            case Phase.STOWING:
                for ship in self._ships_for_lot(self.active):
                    yield "load", {"ship": ship}
                if self._may_discard():
                    yield "discard", {}
            case Phase.DOCKING:
                for harbour in self._empty_berths():
                    yield "dock", {"harbour": harbour}

    def _may_draw(self) -> bool:
        if not self.bag.total() and self.readings.empty_bag == "last-lot-is-sold":
            return False
        if not self.lot:
            return True
        must_fit = len(self.lot) + 1 if self.readings.draw_limit == "must-fit" else len(self.lot)
        return len(self.lot) < LARGEST_LOT and bool(self.active.ships_with_room(must_fit))

    def _may_accept(self) -> bool:
        return self.readings.buyer_without_room == "may-buy" or bool(self._ships_for_lot(self._opponent))

    def _may_discard(self) -> bool:
        return self.readings.discard == "free-choice" or not self._ships_for_lot(self.active)

    def _ships_for_lot(self, house: House) -> list[int]:
        return house.ships_with_room(len(self.lot))

    def _empty_berths(self) -> list[int]:
        return [harbour.number for harbour in self.harbours if not self.active.cargo_in(harbour.number)]

    # The moves. Each makes all of its checks before it changes anything.

    def _draw(self) -> None:
        require(self._may_draw(), "no further tile may be drawn for this lot")
        if self.bag.total():
            self.phase = Phase.REVEALING
        else:
            self._end_round()

    def _reveal(self, tile: Tile) -> None:
        require(self.bag[tile] > 0, f"the bag holds no {tile.good} {tile.value}")
        self.bag[tile] -= 1
        self.lot.append(tile)
        self.phase = Phase.DRAWING

    def _name_price(self, amount: int) -> None:
        require(bool(self.lot), "there is nothing to sell yet")
        require(amount >= 0, "a price cannot be negative")
        self.price = amount
        self.phase = Phase.OFFERING

    def _sell_to(self, buyer: House) -> None:
        buyer.money -= self.price  # The bank takes it, never the seller.
        self.active = buyer
        self.phase = Phase.STOWING

    def _load(self, number: int) -> None:
        require(number in self._ships_for_lot(self.active), f"ship {number} has no room for the lot")
        ship = self.active.ships[number]
        ship.cargo += self.lot
        self.lot = []
        if ship.harbour is None:
            self.phase = Phase.DOCKING
        else:
            self._end_turn()

    def _discard(self) -> None:
        require(self._may_discard(), "a lot that fits on a ship must be loaded")
        if self.readings.discarded_tiles == "back-in-the-bag":
            self.bag.update(self.lot)
        self.lot = []
        self._end_turn()

    def _dock(self, harbour: int) -> None:
        require(harbour in self._empty_berths(), f"{self.active.name} has no free berth in harbour {harbour}")
        [newcomer] = [ship for ship in self.active.ships if ship.cargo and ship.harbour is None]
        newcomer.harbour = harbour
        self._end_turn()

    # What follows by itself

    def _end_turn(self) -> None:
        sold_out = not self.bag.total() and self.readings.empty_bag == "last-lot-is-sold"
        if sold_out or self.active.is_fully_laden():
            self._end_round()
        else:
            self.phase = Phase.DRAWING

    def _end_round(self) -> None:
        for harbour in self.harbours:
            harbour.score(self.medici, self.strozzi, self.readings)
        for house in self._houses:
            house.recall_ships()
        self.bag = full_bag()
        self.lot = []
        if self.round == ROUNDS:
            self.phase = Phase.OVER
        else:
            self.round += 1
            self.active = self.strozzi
            self.phase = Phase.DRAWING


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise IllegalMove(otherwise)
