from rulewright.spec import Ruling, reading


class ShortBank(Ruling):
    """Who gets a resource if the bank cannot pay all that a roll produces of it?"""

    sole_claimant = reading("If only one player claims it, they take what is left.", default=True)
    nobody = reading("That holds even if only one player claims it.")


class CardBeforeRolling(Ruling):
    """Which development cards may be played before the roll?"""

    any_card = reading("You may play it before you roll.", default=True)
    knight_only = reading("Only a knight may be played before you roll.")


class RobberToDesert(Ruling):
    """May the robber be moved back to the desert?"""

    allowed = reading("That may be the desert.", default=True)
    forbidden = reading("That may not be the desert.")
