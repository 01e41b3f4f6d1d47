"""Where roads and buildings may go, and how long a road is."""

from .geometry import CORNERS, ENDS_OF, EXITS, PATHS
from .pieces import MOST_CITIES, MOST_ROADS, MOST_SETTLEMENTS, Player

LONGEST_ROAD_MINIMUM = 5


def open_corners(players: list[Player]) -> list[str]:
    """The corners that the distance rule leaves."""
    taken = _built_on(players)
    return [corner for corner in CORNERS if taken.isdisjoint([corner, *EXITS[corner].values()])]


def settlement_sites(player: Player, players: list[Player]) -> list[str]:
    if len(player.settlements) >= MOST_SETTLEMENTS:
        return []
    reached = _road_ends(player)
    return [corner for corner in open_corners(players) if corner in reached]


def city_sites(player: Player) -> list[str]:
    return sorted(player.settlements) if len(player.cities) < MOST_CITIES else []


def road_sites(player: Player, players: list[Player]) -> list[str]:
    if len(player.roads) >= MOST_ROADS:
        return []
    starts = _built_on([player]) | (_road_ends(player) - _built_on(players))
    paved = {path for each in players for path in each.roads}
    return [path for path in PATHS if path not in paved and ENDS_OF[path] & starts]


def road_length(player: Player, players: list[Player]) -> int:
    barriers = _built_on(players) - _built_on([player])
    unused = set(player.roads)

    def walk(corner: str) -> int:
        best = 0
        for path, end in EXITS[corner].items():
            if path in unused:
                unused.remove(path)
                best = max(best, 1 if end in barriers else 1 + walk(end))
                unused.add(path)
        return best

    return max(map(walk, _road_ends(player)), default=0)


def longest_road_holder(players: list[Player], holder: int | None) -> int | None:
    lengths = [road_length(player, players) for player in players]
    best = max(lengths)
    if best < LONGEST_ROAD_MINIMUM:
        return None
    leaders = [seat for seat, length in enumerate(lengths) if length == best]
    if holder in leaders:
        return holder
    return leaders[0] if len(leaders) == 1 else None


def _built_on(players: list[Player]) -> set[str]:
    return {corner for player in players for corner in player.settlements | player.cities}


def _road_ends(player: Player) -> set[str]:
    return {corner for path in player.roads for corner in ENDS_OF[path]}
