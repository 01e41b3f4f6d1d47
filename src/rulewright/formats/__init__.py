"""Records, and how moves and observables are written and read."""
