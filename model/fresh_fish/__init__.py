"""The reference engine for Fresh Fish (Frisch Fisch, 1997), a game by Friedemann Friese."""

from .game import Game

__all__ = ["Game"]
