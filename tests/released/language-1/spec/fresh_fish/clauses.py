"""The clauses of the short rules, in our words. The division into clauses is model-labelled."""

from rulewright.spec import clauses

clauses(
    {
        "F-setup-1": "Every player gets 15 money, in chips of 5 and 1.",
        "F-setup-2": "Roads are kept apart from the face-down pile of businesses and housing.",
        "F-turn-1": "There are two actions, and the player in turn takes one.",
        "F-turn-2": "Placing a marker or a building of one's own finishes the turn.",
        "F-reserve-1": "A player's first marker may go on any free cell.",
        "F-reserve-2": "Each later marker goes next to a road or to an unbuilt cell with any marker.",
        "F-reserve-3": "Diagonal cells are not next to each other.",
        "F-build-1": "Only a player with a marker on the board may draw.",
        "F-build-2": "Tiles are drawn from the top of the pile.",
        "F-build-3": "The drawer builds a park, tower or housing straight away, on an own plot.",
        "F-build-4": "The drawer then gets that marker back.",
        "F-build-5": "One business of each kind is a player's limit.",
        "F-build-6": "All players still without its kind bid for a drawn business.",
        "F-build-7": "The last of a kind costs nothing, and goes to the player still without it.",
        "F-exprop-1": "Each building is followed by a search for cells that must stay clear.",
        "F-exprop-2": "Unbuilt cells and roads stay joined up throughout.",
        "F-exprop-3": "No centre or business may lose its last access.",
        "F-exprop-4": "Neutral buildings may be walled in.",
        "F-exprop-5": "Building is forbidden where it would leave two road networks.",
        "F-exprop-6": "Roads are laid on the cells that must stay clear.",
        "F-exprop-7": "The owners of those cells get their markers back.",
        "F-auction-1": "Each bidder hides any amount of their own money in their hand.",
        "F-auction-2": "All hands open at the same moment.",
        "F-auction-3": "The best bid is paid to the bank, and wins the tile.",
        "F-auction-4": "Between equal bids, nearness to the player in turn decides.",
        "F-auction-5": "The winner builds on an own plot, and leaves the marker there.",
        "F-auction-6": "The first and second business built each bring a spare marker.",
        "F-auction-7": "Winning one's own auction finishes the turn.",
        "F-auction-8": "After anyone else's win, the player in turn has the choice of actions again.",
        "F-end-1": "A full board ends the game at once.",
        "F-score-1": "Players count the cells on the shortest way from each business to its centre.",
        "F-score-2": "That way has to include a road, so a length of zero cannot occur.",
        "F-score-3": "Unspent money comes off the sum.",
        "F-score-4": "A way is capped at 8 for two players, and at 2 more for each further player.",
        "F-score-5": "The smallest result is the best.",
    }
)
