"""The reference engine for Azul, a game by Michael Kiesling."""

from .game import Game

__all__ = ["Game"]
