"""The reference engine for Catan, a game by Klaus Teuber."""

from .game import Game

__all__ = ["Game"]
