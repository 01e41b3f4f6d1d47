"""The error that stops a book."""

from rulewright.support.errors import RulewrightError


class BookFault(RulewrightError):
    """The book would say what the rules do not bear out. That is a finding, where other errors are bad input."""
