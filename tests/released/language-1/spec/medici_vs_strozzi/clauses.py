"""The clauses of the short rules, in our words. The division into clauses is model-labelled."""

from rulewright.spec import clauses

clauses(
    {
        "M-setup-1": "Both players get 300 money.",
        "M-setup-2": "The players face each other across three harbours.",
        "M-setup-3": "The monopoly markers begin in the middle.",
        "M-setup-4": "Medici takes the three blue ships, and Strozzi the three red ones.",
        "M-setup-5": "Every tile is mixed into the bag.",
        "M-setup-6": "Each of four wares has tiles of 0, 1, 2, 3, 4 and 4, and gold has two of 5.",
        "M-setup-7": "Three rounds are played.",
        "M-round-1": "Round 1 begins with Medici, and rounds 2 and 3 with Strozzi.",
        "M-draw-1": "The active player has to draw a tile, and shows it.",
        "M-draw-2": "Up to two more may follow, singly.",
        "M-draw-3": "The lot has to fit one of the drawer's ships, or the drawing stops.",
        "M-price-1": "The drawer prices the lot as a whole, at 0 or more.",
        "M-price-2": "The lot is offered to the opponent first.",
        "M-price-3": "If the opponent says no, the drawer has to buy.",
        "M-buy-1": "Whoever buys pays the bank.",
        "M-buy-2": "The buyer puts all the tiles on a single ship, in a harbour or not.",
        "M-buy-3": "Failing that, all the tiles are thrown away.",
        "M-credit-1": "Loans are written down, and have no limit and no interest.",
        "M-dock-1": "A loaded ship has to move to a harbour that its owner is not yet using.",
        "M-dock-2": "It lies there until the round is over.",
        "M-turn-1": "The next turn is the buyer's.",
        "M-end-1": "The round is over when, after docking, one player's three ships are full.",
        "M-end-2": "It is also over when a player wants a tile and the bag has none.",
        "M-harbour-1": "Each harbour gives 20 to the ship with the higher sum of values.",
        "M-harbour-2": "On equal sums it gives nothing.",
        "M-mono-1": "Where the harbour shows its good, a tile draws that marker one space towards its ship.",
        "M-mono-2": "A tile of value 0 draws it two spaces.",
        "M-mono-3": "Gold moves no marker.",
        "M-mono-4": "The two players' spaces are offset, and the marker moves by what remains.",
        "M-mono-5": "A player earns 10 for each marker on their side.",
        "M-mono-6": "A bonus space with a marker on it pays its 10 or 20.",
        "M-reset-1": "The bag is refilled with every tile.",
        "M-reset-2": "The emptied ships return to their owners.",
        "M-reset-3": "The markers are left alone.",
        "M-win-1": "After the third round, the richer player has won.",
        "M-win-2": "With the same money, both have.",
    }
)
