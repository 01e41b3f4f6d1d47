"""The rules of the example games."""
