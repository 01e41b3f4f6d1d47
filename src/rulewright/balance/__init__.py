"""The answers that a designer wants from many games: who wins, what is used, and what a change does."""
