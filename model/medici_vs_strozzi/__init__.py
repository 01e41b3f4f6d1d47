"""The reference engine for Medici vs. Strozzi, a game by Reiner Knizia."""

from .game import Game

__all__ = ["Game"]
