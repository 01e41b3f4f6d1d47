"""Rulewright makes board-game rules exact."""

from rulewright.errors import IllegalMove, RulewrightError

__all__ = ["IllegalMove", "RulewrightError"]
