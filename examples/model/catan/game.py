"""The course of play: lay out the island, settle it, then roll, trade and build."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from itertools import permutations
from typing import Any, NamedTuple

from rulewright import IllegalMove

from .building import city_sites, longest_road_holder, open_corners, road_sites, settlement_sites
from .geometry import CORNERS_OF, EXITS, HEXES
from .island import Island
from .options import Params, Readings
from .pieces import (
    CARD_COST,
    CITY_COST,
    RESOURCES,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    Player,
    full_bank,
    full_deck,
    selections,
    transfer,
)

Json = dict[str, Any]

TOTALS = range(2, 13)
ROBBER_TOTAL = 7
SAFE_HAND = 7
LARGEST_ARMY_MINIMUM = 3
AWARD_POINTS = 2


class Phase(Enum):
    """What the game is waiting for. The values are worded for error messages."""

    HEXES = "a hex to be laid"
    NUMBERS = "a number to be laid"
    HARBOURS = "a harbour to be laid"
    FOUNDING = "a starting settlement"
    FOUNDING_ROAD = "a starting road"
    BEFORE_ROLL = "a roll or a development card"
    DICE = "the dice"
    DISCARDING = "discards"
    ROBBER = "the robber to be moved"
    STEALING = "a card to be stolen"
    MAIN = "trading, building or the end of the turn"
    DRAWING = "a development card to be drawn"
    ANSWERING = "an answer to the offer"
    FREE_ROAD = "a free road"
    OVER = "nothing"


LUCK = {Phase.HEXES, Phase.NUMBERS, Phase.HARBOURS, Phase.DICE, Phase.STEALING, Phase.DRAWING}


class Offer(NamedTuple):
    to: Player
    give: Cards
    get: Cards


@dataclass
class Turn:
    player: Player
    rolled: bool = False
    card_played: bool = False
    bought: Cards = field(default_factory=Counter)
    free_roads: int = 0


class Game:
    """One game of Catan. Parameters, readings, moves and observations are JSON values."""

    # Each of these is set on entering the one phase that reads it.
    new_settlement: str
    victim: Player
    offer: Offer

    def __init__(
        self, params: Mapping[str, Any] | None = None, readings: Mapping[str, str] | None = None
    ) -> None:
        self.params = Params.from_json(params or {})
        self.readings = Readings.from_json(readings or {})
        self.island = Island()
        self.players = [Player(seat) for seat in range(self.params.players)]
        self.bank = full_bank()
        self.deck = full_deck()
        self.longest_road: int | None = None
        self.largest_army: int | None = None
        self.phase = Phase.HEXES
        self.founders = [*self.players, *reversed(self.players)]
        self.turn = Turn(self.founders.pop(0))
        self.discarders: list[int] = []

    def legal_moves(self) -> list[Json]:
        """Every legal move but the offers, of which there are too many to list."""
        return [
            {"by": actor, "action": action, "args": args}
            for actor in self._actors
            for action, args in self._choices(actor)
        ]

    def apply(self, move: Mapping[str, Any]) -> None:
        """Play a move, or raise IllegalMove and leave the game as it was."""
        require(self.phase is not Phase.OVER, "the game is over")
        require(move["by"] in self._actors, f"{move['by']} is not to move")
        self._dispatch(move["by"], move["action"], move.get("args", {}))
        if self._points(self._player) + self._player.cards["victory_point"] >= self.params.goal:
            self.phase = Phase.OVER

    def observe(self) -> Json:
        players = self.players
        return {
            "to_move": self._actors,
            "winners": [self._player.seat] if self.phase is Phase.OVER else None,
            "terrain": list(self.island.terrain.values()),
            "numbers": dict(self.island.numbers),
            "harbours": list(self.island.harbours.values()),
            "robber": self.island.robber,
            "settlements": [sorted(player.settlements) for player in players],
            "cities": [sorted(player.cities) for player in players],
            "roads": [sorted(player.roads) for player in players],
            "bank": sorted(self.bank.elements()),
            "hand_sizes": [player.hand.total() for player in players],
            "card_counts": [player.cards.total() for player in players],
            "knights": [player.knights for player in players],
            "longest_road": self.longest_road,
            "largest_army": self.largest_army,
            "points": [self._points(player) for player in players],
            "own_hand": [sorted(player.hand.elements()) for player in players],
            "own_cards": [sorted(player.cards.elements()) for player in players],
        }

    def _points(self, player: Player) -> int:
        awards = [self.longest_road, self.largest_army].count(player.seat)
        return len(player.settlements) + 2 * len(player.cities) + AWARD_POINTS * awards

    # Who may do what

    @property
    def _player(self) -> Player:
        return self.turn.player

    @property
    def _opponents(self) -> list[Player]:
        return [player for player in self.players if player is not self._player]

    @property
    def _actors(self) -> list[int | str]:
        if self.phase in LUCK:
            return ["chance"]
        match self.phase:
            case Phase.OVER:
                return []
            case Phase.DISCARDING:
                return list(self.discarders)
            case Phase.ANSWERING:
                return [self.offer.to.seat]
            case _:
                return [self._player.seat]

    def _choices(self, actor: int | str) -> Iterator[tuple[str, Json]]:
        match self.phase:
            case Phase.HEXES:
                yield from each("lay_hex", "resource", self.island.spare_hexes)
            case Phase.NUMBERS:
                yield from each("lay_number", "number", self.island.spare_numbers)
            case Phase.HARBOURS:
                yield from each("lay_harbour", "resource", self.island.spare_harbours)
            case Phase.FOUNDING:
                yield from each("place_settlement", "corner", open_corners(self.players))
            case Phase.FOUNDING_ROAD:
                yield from each("place_road", "path", EXITS[self.new_settlement])
            case Phase.BEFORE_ROLL:
                yield "roll", {}
                yield from self._card_choices()
            case Phase.DICE:
                yield from each("dice", "total", TOTALS)
            case Phase.DISCARDING:
                hand = self.players[int(actor)].hand
                for cards in selections(hand, hand.total() // 2):
                    yield "discard", {"cards": cards}
            case Phase.ROBBER:
                for hex in self._robber_targets():
                    for victim in self._victims(hex):
                        yield "move_robber", {"hex": hex, "victim": victim}
            case Phase.STEALING:
                yield from each("steal", "resource", self.victim.hand.elements())
            case Phase.MAIN:
                yield from self._spending_choices()
                yield from self._card_choices()
                yield "end_turn", {}
            case Phase.DRAWING:
                yield from each("draw_card", "card", self.deck.elements())
            case Phase.ANSWERING:
                if self.offer.to.hand >= self.offer.get:
                    yield "accept", {}
                yield "decline", {}
            case Phase.FREE_ROAD:
                yield from each("place_road", "path", self._road_sites())

    def _spending_choices(self) -> Iterator[tuple[str, Json]]:
        player = self._player
        if player.hand >= ROAD_COST:
            yield from each("build_road", "path", self._road_sites())
        if player.hand >= SETTLEMENT_COST:
            yield from each("build_settlement", "corner", settlement_sites(player, self.players))
        if player.hand >= CITY_COST:
            yield from each("build_city", "corner", city_sites(player))
        if player.hand >= CARD_COST and self.deck.total():
            yield "buy_card", {}
        spare = {kind for kind in RESOURCES if player.hand[kind] >= self.island.rate(player, kind)}
        for give, get in permutations(RESOURCES, 2):
            if give in spare and self.bank[get]:
                yield "trade_with_bank", {"give": give, "get": get}

    def _card_choices(self) -> Iterator[tuple[str, Json]]:
        if self._may_play("knight"):
            yield "play_knight", {}
        if self._may_play("road_building") and self._road_sites():
            yield "play_road_building", {}
        if self._may_play("year_of_plenty"):
            for resources in selections(self.bank, 2):
                yield "play_year_of_plenty", {"resources": resources}
        if self._may_play("monopoly"):
            yield from each("play_monopoly", "resource", RESOURCES)

    def _may_play(self, card: str) -> bool:
        in_time = self.turn.rolled or card == "knight" or self.readings.card_before_rolling == "any-card"
        return in_time and not self.turn.card_played and self._player.cards[card] > self.turn.bought[card]

    def _road_sites(self) -> list[str]:
        return road_sites(self._player, self.players)

    def _robber_targets(self) -> list[str]:
        anywhere = self.readings.robber_to_desert == "allowed"
        return [hex for hex in HEXES if hex != self.island.robber and (anywhere or self.island.terrain[hex])]

    def _victims(self, hex: str) -> list[int | None]:
        seats: list[int | None] = [
            player.seat
            for player in self._opponents
            if player.hand.total() and any(map(player.has_building, CORNERS_OF[hex]))
        ]
        return seats or [None]

    # The moves. Each makes all of its checks before it changes anything.

    def _dispatch(self, actor: int | str, action: str, args: Mapping[str, Any]) -> None:
        match self.phase, action:
            case Phase.HEXES, "lay_hex":
                self._lay_hex(args.get("resource"))
            case Phase.NUMBERS, "lay_number":
                self._lay_number(args["number"])
            case Phase.HARBOURS, "lay_harbour":
                self._lay_harbour(args.get("resource"))
            case Phase.FOUNDING, "place_settlement":
                self._place_starting_settlement(args["corner"])
            case Phase.FOUNDING_ROAD, "place_road":
                self._place_starting_road(args["path"])
            case Phase.BEFORE_ROLL, "roll":
                self.phase = Phase.DICE
            case Phase.DICE, "dice":
                self._dice(args["total"])
            case Phase.DISCARDING, "discard":
                self._discard(self.players[int(actor)], Counter(args["cards"]))
            case Phase.ROBBER, "move_robber":
                self._move_robber(args["hex"], args.get("victim"))
            case Phase.STEALING, "steal":
                self._steal(args["resource"])
            case Phase.MAIN, "build_road":
                self._build_road(args["path"])
            case Phase.MAIN, "build_settlement":
                self._build_settlement(args["corner"])
            case Phase.MAIN, "build_city":
                self._build_city(args["corner"])
            case Phase.MAIN, "buy_card":
                self._buy_card()
            case Phase.DRAWING, "draw_card":
                self._draw_card(args["card"])
            case Phase.MAIN, "trade_with_bank":
                self._trade_with_bank(args["give"], args["get"])
            case Phase.MAIN, "offer":
                self._offer(args["to"], Counter(args["give"]), Counter(args["get"]))
            case Phase.ANSWERING, "accept":
                self._accept()
            case Phase.ANSWERING, "decline":
                self._resume()
            case Phase.BEFORE_ROLL | Phase.MAIN, "play_knight":
                self._play_knight()
            case Phase.BEFORE_ROLL | Phase.MAIN, "play_year_of_plenty":
                self._play_year_of_plenty(Counter(args["resources"]))
            case Phase.BEFORE_ROLL | Phase.MAIN, "play_monopoly":
                self._play_monopoly(args["resource"])
            case Phase.BEFORE_ROLL | Phase.MAIN, "play_road_building":
                self._play_road_building()
            case Phase.FREE_ROAD, "place_road":
                self._place_free_road(args["path"])
            case Phase.MAIN, "end_turn":
                self._begin_turn((self._player.seat + 1) % len(self.players))
            case _:
                raise IllegalMove(f"the game is waiting for {self.phase.value}")

    def _begin_turn(self, seat: int) -> None:
        self.turn = Turn(self.players[seat])
        self.phase = Phase.BEFORE_ROLL

    def _resume(self) -> None:
        self.phase = Phase.MAIN if self.turn.rolled else Phase.BEFORE_ROLL

    # The set-up

    def _lay_hex(self, resource: str | None) -> None:
        require(resource in self.island.spare_hexes, "no such hex is left")
        self.island.lay_hex(resource)
        if not self.island.spare_hexes:
            self.phase = Phase.NUMBERS

    def _lay_number(self, number: int) -> None:
        require(number in self.island.spare_numbers, "no such number is left")
        self.island.lay_number(number)
        if not self.island.spare_numbers:
            self.phase = Phase.HARBOURS

    def _lay_harbour(self, resource: str | None) -> None:
        require(resource in self.island.spare_harbours, "no such harbour is left")
        self.island.lay_harbour(resource)
        if not self.island.spare_harbours:
            self.phase = Phase.FOUNDING

    def _place_starting_settlement(self, corner: str) -> None:
        require(corner in open_corners(self.players), f"{corner} is taken or beside a building")
        if self._player.settlements:
            transfer(self.island.resources_at(corner), self.bank, self._player.hand)
        self._player.settlements.add(corner)
        self.new_settlement = corner
        self.phase = Phase.FOUNDING_ROAD

    def _place_starting_road(self, path: str) -> None:
        # The distance rule has kept every earlier road off these paths.
        require(path in EXITS[self.new_settlement], f"{path} does not touch the new settlement")
        self._player.roads.add(path)
        if self.founders:
            self.turn = Turn(self.founders.pop(0))
            self.phase = Phase.FOUNDING
        else:
            self._begin_turn(0)

    # The dice and the robber

    def _dice(self, total: int) -> None:
        require(total in TOTALS, f"two dice cannot show {total}")
        self.turn.rolled = True
        if total == ROBBER_TOTAL:
            self.discarders = [player.seat for player in self.players if player.hand.total() > SAFE_HAND]
            self.phase = Phase.DISCARDING if self.discarders else Phase.ROBBER
        else:
            self._produce(total)
            self._resume()

    def _produce(self, total: int) -> None:
        harvests = {player: self.island.harvest(player, total) for player in self.players}
        for resource in RESOURCES:
            claims = {player: cards[resource] for player, cards in harvests.items() if cards[resource]}
            stock = self.bank[resource]
            excused = len(claims) == 1 and self.readings.short_bank == "sole-claimant"
            if sum(claims.values()) <= stock or excused:
                for player, claim in claims.items():
                    transfer(Counter({resource: min(claim, stock)}), self.bank, player.hand)

    def _discard(self, player: Player, cards: Cards) -> None:
        due = player.hand.total() // 2
        require(cards.total() == due, f"{due} cards must be discarded")
        require(player.hand >= cards, "only cards in hand can be discarded")
        transfer(cards, player.hand, self.bank)
        self.discarders.remove(player.seat)
        if not self.discarders:
            self.phase = Phase.ROBBER

    def _move_robber(self, hex: str, victim: int | None) -> None:
        require(hex in self._robber_targets(), f"the robber cannot go to {hex}")
        require(victim in self._victims(hex), "the victim must be an opponent there who has cards, if any")
        self.island.robber = hex
        if victim is None:
            self._resume()
        else:
            self.victim = self.players[victim]
            self.phase = Phase.STEALING

    def _steal(self, resource: str) -> None:
        require(self.victim.hand[resource] > 0, f"the victim has no {resource}")
        transfer(Counter([resource]), self.victim.hand, self._player.hand)
        self._resume()

    # Building

    def _pay(self, cost: Cards) -> None:
        require(self._player.hand >= cost, "the player cannot pay for it")
        transfer(cost, self._player.hand, self.bank)

    def _judge_roads(self) -> None:
        self.longest_road = longest_road_holder(self.players, self.longest_road)

    def _build_road(self, path: str) -> None:
        require(path in self._road_sites(), f"no road can be built at {path}")
        self._pay(ROAD_COST)
        self._player.roads.add(path)
        self._judge_roads()

    def _build_settlement(self, corner: str) -> None:
        sites = settlement_sites(self._player, self.players)
        require(corner in sites, f"no settlement can be built at {corner}")
        self._pay(SETTLEMENT_COST)
        self._player.settlements.add(corner)
        self._judge_roads()

    def _build_city(self, corner: str) -> None:
        require(corner in city_sites(self._player), f"no city can be built at {corner}")
        self._pay(CITY_COST)
        self._player.settlements.remove(corner)
        self._player.cities.add(corner)

    # Trade

    def _trade_with_bank(self, give: str, get: str) -> None:
        require(give != get, "a resource cannot be traded for itself")
        require(self.bank[get] > 0, f"the bank has no {get}")
        self._pay(Counter({give: self.island.rate(self._player, give)}))
        transfer(Counter([get]), self.bank, self._player.hand)

    def _offer(self, to: int, give: Cards, get: Cards) -> None:
        require(to in [player.seat for player in self._opponents], "an offer goes to another player")
        require(bool(give and get), "both sides must give something")
        require(not give & get, "no resource may be on both sides")
        require(self._player.hand >= give, "only cards in hand can be offered")
        require(full_bank() >= get, "the game does not have so many cards")
        self.offer = Offer(self.players[to], give, get)
        self.phase = Phase.ANSWERING

    def _accept(self) -> None:
        partner, give, get = self.offer
        require(partner.hand >= get, "the player does not hold what is asked for")
        transfer(give, self._player.hand, partner.hand)
        transfer(get, partner.hand, self._player.hand)
        self._resume()

    # Development cards

    def _buy_card(self) -> None:
        require(self.deck.total() > 0, "the deck is empty")
        self._pay(CARD_COST)
        self.phase = Phase.DRAWING

    def _draw_card(self, card: str) -> None:
        require(self.deck[card] > 0, f"the deck has no {card}")
        transfer(Counter([card]), self.deck, self._player.cards)
        self.turn.bought[card] += 1
        self._resume()

    def _use(self, card: str) -> None:
        require(self._may_play(card), f"no {card} card can be played now")
        self._player.cards[card] -= 1
        self.turn.card_played = True

    def _play_knight(self) -> None:
        self._use("knight")
        self._player.knights += 1
        army = self._player.knights
        if army >= LARGEST_ARMY_MINIMUM and all(army > other.knights for other in self._opponents):
            self.largest_army = self._player.seat
        self.phase = Phase.ROBBER

    def _play_year_of_plenty(self, resources: Cards) -> None:
        require(resources.total() == 2, "the card brings exactly two resources")
        require(self.bank >= resources, "the bank does not have them")
        self._use("year_of_plenty")
        transfer(resources, self.bank, self._player.hand)

    def _play_monopoly(self, resource: str) -> None:
        require(resource in RESOURCES, f"{resource} is not a resource")
        self._use("monopoly")
        for other in self._opponents:
            transfer(Counter({resource: other.hand[resource]}), other.hand, self._player.hand)

    def _play_road_building(self) -> None:
        require(bool(self._road_sites()), "no road can be placed")
        self._use("road_building")
        self.turn.free_roads = 2
        self.phase = Phase.FREE_ROAD

    def _place_free_road(self, path: str) -> None:
        require(path in self._road_sites(), f"no road can be placed at {path}")
        self._player.roads.add(path)
        self._judge_roads()
        self.turn.free_roads -= 1
        if not (self.turn.free_roads and self._road_sites()):
            self._resume()


def each(action: str, argument: str, values: Iterable[object]) -> Iterator[tuple[str, Json]]:
    """One choice for each different value."""
    for value in dict.fromkeys(values):
        yield action, {argument: value}


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise IllegalMove(otherwise)
