"""How large a value may grow in play. One that squares or doubles itself would soon fill any machine."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from rulewright.ir.source import Diagnostic, Span, SpecError

MAX_DIGITS = 100_000
MAX_ITEMS = 1_000_000


def multiplied(span: Span, left: int, right: int) -> int:
    """A sum needs no such check, for it gains a digit at most."""
    product = left * right
    if product.bit_length() > 3 * MAX_DIGITS and abs(product) >= 10**MAX_DIGITS:
        _refuse(span, f"this number would have more than {MAX_DIGITS:,} digits")
    return product


def few_enough(span: Span, items: int) -> None:
    if items > MAX_ITEMS:
        _refuse(span, f"this multiset would have more than {MAX_ITEMS:,} items")


def _refuse(span: Span, message: str) -> NoReturn:
    raise SpecError([Diagnostic(span, message, "Add a guard or an ending that stops it from growing.")])


def allow_long_numbers() -> None:
    """Python reads and writes no number of more than 4,300 digits, unless it is told to."""
    sys.set_int_max_str_digits(2 * MAX_DIGITS)


@contextmanager
def long_numbers() -> Iterator[None]:
    """The same for a while only, where the process is another program's."""
    before = sys.get_int_max_str_digits()
    allow_long_numbers()
    try:
        yield
    finally:
        sys.set_int_max_str_digits(before)
