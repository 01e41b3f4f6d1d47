"""The game's terms."""

from rulewright.spec import glossary

glossary(
    {
        "auction": "How a drawn business finds its owner. The players who take part bid in secret, and the"
        " highest bidder pays the bank.",
        "bank": "It takes the money that is paid at auctions, and never pays any out.",
        "bid": "The money that a player offers in an auction. Only the winning bid is paid.",
        "business": "A tile of one of the four kinds. Once built, it belongs to a player, and counts the"
        " length of its route in their score.",
        "cell": "A square of the board. Cells that meet only at a corner are not beside each other.",
        "centre": "The place that all businesses of one kind want to be near. It stands on the board from"
        " the start, and belongs to nobody.",
        "drawer": "The player who has drawn the tile that is being dealt with.",
        "expropriation": "The step after each building, in which the cells that may no longer be built on"
        " become roads. Even a plot can be taken.",
        "free cell": "A cell with nothing on it: no centre, building, road or marker.",
        "kind": "Fish, fuel, games or waste. Each kind has one centre, and one business for each player.",
        "marker": "A piece that shows whose a plot or a business is. Only those in your hand can reserve cells.",
        "neutral building": "A tile that belongs to nobody and has no route. It only takes up a cell.",
        "open cell, unbuilt cell": "A cell without a centre, a business or a neutral building. Where a text"
        " speaks of open cells, it counts the roads too.",
        "pile": "The face-down tiles that have not been drawn yet.",
        "plot": "A cell that a player has reserved with a marker, and not yet built on.",
        "road": "A cell that can never be built on again. Roads belong to nobody, and routes run along them.",
        "route": "The shortest way along roads from a business to the centre of its kind, counted in cells.",
        "score": "What a player's businesses count at the end, less the money that they have left. Low is good.",
        "tile": "A business or a neutral building.",
    }
)
