"""Theorems about Love Letter."""
