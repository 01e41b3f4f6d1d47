"""A reference engine for each game, which shares no rule logic with its spec."""
