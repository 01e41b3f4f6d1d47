"""Theorems about chess."""
