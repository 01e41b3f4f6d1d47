from rulewright.spec import Ruling, reading


class MarkerUntaken(Ruling):
    """Who begins a round if nobody took from the centre in the one before?"""

    same_player = reading(
        "If nobody took it, the same player begins again.",
        default=True,
        because="The marker has not changed hands.",
    )
    next_player = reading("If nobody took it, the next player begins.")


class NoTiles(Ruling):
    """What happens if a round is to begin, and the bag and the lid are both empty?"""

    game_ends = reading(
        "It also ends if the bag and the lid are both empty.",
        default=True,
        because="Nobody could ever move again.",
    )
    no_rule = reading("Nothing else ends it.", breaks=["no-dead-end"])


class FloorByChoice(Ruling):
    """May you drop tiles on your floor when a pattern line could take them?"""

    allowed = reading(
        "You may always drop them all on your floor instead.",
        default=True,
        because="The rules speak of tiles that you cannot or do not want to place.",
    )
    last_resort = reading("Only if no line can take them do you drop them all on your floor.")
