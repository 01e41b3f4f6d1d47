"""The game's terms."""

from rulewright.spec import glossary

glossary(
    {
        "bag": "It holds the tiles that have not been drawn in this round.",
        "bank": "It takes every price, pays at each scoring, and lends to a house that runs short.",
        "bonus": "What the outer two spaces on either side of a track are worth.",
        "buyer": "The player who pays for a lot: the other player if they accept the price, and else the seller.",
        "cargo": "The tiles on one ship.",
        "gold": "The most valuable tile. It has no track, so it helps only to win a harbour.",
        "good": "What a tile shows: cloth, dye, fur, spice or gold.",
        "harbour": "A place where each house may dock one ship. At a scoring it pays for the richer cargo.",
        "house": "Medici or Strozzi. Each player leads one.",
        "lot": "The tiles that the seller has drawn, up to {LARGEST_LOT}. They are sold together.",
        "marker": "The piece on a track. It shows which house is ahead with that good in that harbour.",
        "monopoly, monopolies": "A house has one wherever a marker stands on its side of a track's middle.",
        "price": "What the seller asks for a whole lot. It goes to the bank, whoever buys.",
        "round": "The turns from a full bag up to a scoring. A game has {ROUNDS} of them.",
        "scoring": "The end of a round, when the bank pays for harbours and monopolies.",
        "seller": "The player in turn, who draws a lot and names its price.",
        "ship": "It carries a limited number of tiles to one harbour. Each house has three.",
        "tile": "A piece from the bag, which shows a good and a value.",
        "track": "A row of spaces between the two houses, for one good in one harbour. A marker moves along it.",
        "value": "The number on a tile.",
    }
)
