"""The final reckoning, in which low is good."""

from .options import Params, Readings
from .pieces import KINDS, Player
from .town import Town


def score(player: Player, town: Town, params: Params, readings: Readings) -> int:
    cap = 4 + 2 * params.players

    def route(kind: str) -> int:
        if kind not in player.sites:
            return cap if readings.unbuilt_business == "scores-cap" else 0
        length = town.route_length(player.sites[kind], params.centres[kind])
        return cap if length is None else min(length, cap)

    return sum(route(kind) for kind in KINDS) - player.money


def winners(players: list[Player], scores: list[int], readings: Readings) -> list[int]:
    leaders = [player for player in players if scores[player.seat] == min(scores)]
    if readings.final_tie == "most-money":
        most = max(player.money for player in leaders)
        leaders = [player for player in leaders if player.money == most]
    return [player.seat for player in leaders]
