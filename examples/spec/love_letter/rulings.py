from rulewright.spec import Ruling, reading


class RoundTie(Ruling):
    """Who wins a round if players are level on both their card and their discards?"""

    all_tied = reading("If that is level too, they all win.", default=True, because="Later editions say so.")
    nobody = reading("If that is level too, nobody wins.", breaks=["game-ends"])


class EmptyDeck(Ruling):
    """What does the Prince's target draw when the deck is empty?"""

    card_set_aside = reading(
        "If the deck is empty, they take the card that was set aside.",
        default=True,
        because="Otherwise a Prince in the last turn would knock anybody out.",
    )
    knocked_out = reading("If the deck is empty, they are out.")


class NoTarget(Ruling):
    """What does a Guard, Priest, Baron or King do when all the others are protected?"""

    no_effect = reading(
        "If there is none, the card does nothing.",
        default=True,
        because="These cards speak of another player.",
    )
    oneself = reading("If there is none, you must choose yourself.")
