"""Rulebooks. This package is a Sphinx extension, and `build` writes a book that stands alone."""

from rulewright.book.building import build
from rulewright.book.extension import setup
from rulewright.book.relations import BookFault

__all__ = ["BookFault", "build", "setup"]
