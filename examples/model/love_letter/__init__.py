"""The reference engine for Love Letter, a game by Seiji Kanai."""

from .game import Game

__all__ = ["Game"]
