"""Rulebooks. This package is a Sphinx extension, and `build` writes a book that stands alone."""

from rulewright.book.building import build
from rulewright.book.errors import BookFault
from rulewright.book.extension import setup

__all__ = ["BookFault", "build", "setup"]
