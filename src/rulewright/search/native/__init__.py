"""Whole searches inside native code. Each gives just what its counterpart in Python gives."""
