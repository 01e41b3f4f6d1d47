"""catanatron 3.2.1 as an implementation of `catan`. A move is legal if it is among its `playable_actions`."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement
from types import MappingProxyType
from typing import Any

from catanatron import Action, ActionType, Color, Game, Player
from catanatron import state_functions as read
from catanatron.models.map import EdgeRef

from rulewright.adapter import Adapter, move, serve

Json = dict[str, Any]

#: In the order of catanatron's bank.
RESOURCES = {"WOOD": "lumber", "BRICK": "brick", "SHEEP": "wool", "WHEAT": "grain", "ORE": "ore"}
THEIRS = {ours: theirs for theirs, ours in RESOURCES.items()}
CARDS = ("knight", "road_building", "year_of_plenty", "monopoly", "victory_point")
#: In the order in which the spec lays the harbours.
QUAYS = ("a_nw", "b_ne", "g_ne", "l_e", "p_se", "r_se", "q_sw", "m_w", "d_w")
WITHOUT_ARGS = {
    "ROLL": "roll",
    "END_TURN": "end_turn",
    "BUY_DEVELOPMENT_CARD": "buy_card",
    "PLAY_KNIGHT_CARD": "play_knight",
    "PLAY_ROAD_BUILDING": "play_road_building",
}


def compass(point: Any) -> str:
    return "".join(word[0] for word in ("north", "south", "east", "west") if word in point.name.lower())


class Catanatron(Adapter):
    announce = MappingProxyType(
        {"with_luck": ["roll", "buy_card", "move_robber"], "lacks": ["offer", "accept", "decline"]}
    )

    def begin(self) -> None:
        players = [Player(color) for color in list(Color)[: self.params["players"]]]
        # catanatron takes a seed of 0 for none.
        self.game = Game(players, seed=self.seed + 1, vps_to_win=self.params["goal"])
        self.state = self.game.state
        self.seat = self.state.color_to_index.get
        #: Discards that catanatron has not asked for yet, by colour.
        self.waiting: dict[Any, tuple[str, ...]] = {}

        island = self.state.board.map
        in_rows = sorted(island.land_tiles, key=lambda cube: (cube[2], cube[0]))
        self.hexes = dict(zip(in_rows, "abcdefghijklmnopqrs", strict=True))
        self.corners: dict[int, str] = {}
        self.paths: dict[frozenset[int], str] = {}
        for cube, name in self.hexes.items():
            for point, node in island.land_tiles[cube].nodes.items():
                self.corners.setdefault(node, f"{name}_{compass(point)}")
            for point, edge in island.land_tiles[cube].edges.items():
                self.paths.setdefault(frozenset(edge), f"{name}_{compass(point)}")

        tiles = [island.land_tiles[cube] for cube in in_rows]
        ports = {
            self.paths[frozenset(port.edges[EdgeRef[port.direction.name]])]: RESOURCES.get(port.resource)
            for port in island.ports_by_id.values()
        }
        self.played += [move("chance", "lay_hex", {"resource": RESOURCES.get(it.resource)}) for it in tiles]
        self.played += [move("chance", "lay_number", {"number": it.number}) for it in tiles if it.number]
        self.played += [move("chance", "lay_harbour", {"resource": ports[quay]}) for quay in QUAYS]

    def moves(self) -> Iterator[tuple[Json, Callable[[], object]]]:
        if self.state.is_discarding:
            for color, cards in self._discards():
                args = {"cards": sorted(RESOURCES[it] for it in cards)}
                yield move(self.seat(color), "discard", args), partial(self._discard, color, cards)
        elif self.game.winning_color() is None:
            for action in self.state.playable_actions:
                yield move(self.seat(action.color), *self._named(action)), partial(self._play, action)

    def _named(self, action: Any) -> tuple[str, Json]:
        value, setting_up = action.value, self.state.is_initial_build_phase
        match action.action_type.name:
            case "BUILD_SETTLEMENT":
                name = "place_settlement" if setting_up else "build_settlement"
                return name, {"corner": self.corners[value]}
            case "BUILD_ROAD":
                name = "place_road" if setting_up or self.state.is_road_building else "build_road"
                return name, {"path": self.paths[frozenset(value)]}
            case "BUILD_CITY":
                return "build_city", {"corner": self.corners[value]}
            case "MOVE_ROBBER":
                return "move_robber", {"hex": self.hexes[value[0]], "victim": self.seat(value[1])}
            case "MARITIME_TRADE":
                return "trade_with_bank", {"give": RESOURCES[value[0]], "get": RESOURCES[value[-1]]}
            case "PLAY_MONOPOLY":
                return "play_monopoly", {"resource": RESOURCES[value]}
            case "PLAY_YEAR_OF_PLENTY":
                return "play_year_of_plenty", {"resources": sorted(RESOURCES[it] for it in value)}
            case other:
                return WITHOUT_ARGS[other], {}

    def _play(self, action: Any) -> None:
        """Luck goes into the action, as it does when catanatron replays a game."""
        match self.luck:
            case [{"action": "dice", "args": {"total": total}}]:
                action = action._replace(value=(total // 2, total - total // 2))
            case [{"action": "draw_card", "args": {"card": card}}]:
                action = action._replace(value=card.upper())
            case [{"action": "steal", "args": {"resource": resource}}]:
                action = action._replace(value=(*action.value[:2], THEIRS[resource]))
        self.game.execute(action, validate_action=False)

    def apply(self, sent: Json, /) -> None:
        args = {name: sorted(it) if isinstance(it, list) else it for name, it in sent.get("args", {}).items()}
        super().apply(sent | {"args": args})

    def _discards(self) -> Iterator[tuple[Any, tuple[str, ...]]]:
        """catanatron discards at random for each player. A copy of the game shows for whom, and how many cards."""
        trial = self.game.copy()
        while trial.state.is_discarding:
            color, _, picked = trial.execute(trial.state.playable_actions[0])
            hand = Counter(read.player_deck_to_array(self.state, color))
            for cards in combinations_with_replacement(hand, len(picked)):
                if color not in self.waiting and all(cards.count(it) <= hand[it] for it in hand):
                    yield color, cards

    def _discard(self, color: Any, cards: tuple[str, ...]) -> None:
        """catanatron goes seat by seat, so a discard waits until its turn."""
        self.waiting[color] = cards
        while (asked := self.state.current_color()) in self.waiting:
            self._play(Action(asked, ActionType.DISCARD, self.waiting.pop(asked)))

    def observe(self) -> Json:
        state, winner = self.state, self.game.winning_color()

        def each(value: Callable[..., Any], *args: str) -> list[Any]:
            return [value(state, color, *args) for color in state.colors]

        def built(kind: str) -> list[Any]:
            return each(read.get_player_buildings, kind)

        def cards(state: Any, color: Any) -> list[str]:
            return [it for it in CARDS for _ in range(read.get_dev_cards_in_hand(state, color, it.upper()))]

        seen = {
            "winners": winner and [self.seat(winner)],
            "robber": self.hexes[state.board.robber_coordinate],
            "settlements": [[self.corners[it] for it in nodes] for nodes in built("SETTLEMENT")],
            "cities": [[self.corners[it] for it in nodes] for nodes in built("CITY")],
            "roads": [[self.paths[frozenset(it)] for it in edges] for edges in built("ROAD")],
            "knights": each(read.get_played_dev_cards, "KNIGHT"),
            "longest_road": self.seat(read.get_longest_road_color(state)),
            "largest_army": self.seat(read.get_largest_army(state)[0]),
            "points": each(read.get_visible_victory_points),
            "card_counts": each(read.get_dev_cards_in_hand),
            "own_cards": each(cards),
        }
        if not self.waiting:
            bank = Counter(dict(zip(RESOURCES.values(), state.resource_freqdeck, strict=True)))
            seen["bank"] = list(bank.elements())
            seen["hand_sizes"] = each(read.player_num_resource_cards)
            seen["own_hand"] = [[RESOURCES[it] for it in hand] for hand in each(read.player_deck_to_array)]
        return seen


if __name__ == "__main__":
    serve(Catanatron)
