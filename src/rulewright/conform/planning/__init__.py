"""Which games to play: parameters, moves that reach what is rare, and illegal moves to try."""
