"""azul-game-engine 1.0.2 as an implementation of `azul`. A move is legal if the engine raises no objection."""

import random
from typing import Any

from azul_game_engine.action_not_allowed_exception import ActionNotAllowedException
from azul_game_engine.board import Board
from azul_game_engine.floor import Floor
from azul_game_engine.game import Game
from azul_game_engine.lid import Lid
from azul_game_engine.player import Player
from azul_game_engine.tile import Tile

from rulewright.adapter import Adapter, IllegalMove, move, serve


def colours(tiles: list[Any]) -> list[str]:
    return [tile.name.lower() for tile in tiles]


class AzulGameEngine(Adapter):
    def begin(self) -> None:
        random.seed(self.seed)
        lid = Lid()
        players = [Player(Board(floor=Floor(lid)), name=seat) for seat in range(self.params["players"])]
        self.game = Game(players, starting_player=0, lid=lid)
        self._tell_the_deal()

    def _tell_the_deal(self) -> None:
        for factory in self.game.factory_displays:
            self.played += [move("chance", "fill", {"colour": it}) for it in colours(factory.tiles)]

    def apply(self, sent: dict[str, Any], /) -> None:
        game, args = self.game, sent["args"]
        if (sent["by"], sent["action"]) != (game.current_player, "take"):
            raise IllegalMove("the engine moves only for its current player")
        factory, tile, row = args.get("factory"), Tile[args["colour"].upper()], args.get("row")
        source = game.center if factory is None else game.factory_displays[factory]
        placing = (source.count(tile), 0) if row is None else (0, row)
        dealt = game.factory_displays[0]
        try:
            if factory is None:
                game.execute_factory_offer_phase_with_center(tile, *placing)
            else:
                game.execute_factory_offer_phase_with_factory(factory, tile, *placing)
        except ActionNotAllowedException as error:
            raise IllegalMove(str(error)) from error
        if game.factory_displays[0] is not dealt:
            self._tell_the_deal()

    def observe(self) -> dict[str, Any]:
        game, boards = self.game, [player.board for player in self.game.players]
        marked = [seat for seat, it in enumerate(boards) if it.floor.first_player_marker_position >= 0]
        return {
            "scores": [player.score for player in game.players],
            "walls": [
                [[y, x] for y, row in enumerate(it.wall.tiles) for x, at in enumerate(row) if at.is_placed]
                for it in boards
            ],
            "lines": [[colours([at.tile] * at.tile_count) for at in it.pattern_lines] for it in boards],
            "floors": [colours(it.floor.tiles) for it in boards],
            "marker": marked[0] if marked else None,
            "factories": [colours(it.tiles) for it in game.factory_displays],
            "centre": colours(game.center.tiles),
            "lid": colours(game.lid.tiles),
            "bag_size": len(game.bag.tiles),
            "to_move": [game.current_player] if game.is_running else [],
            "winners": None if game.is_running else game.winners(),
        }


if __name__ == "__main__":
    serve(AzulGameEngine)
