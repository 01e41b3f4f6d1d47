"""Theorems about Catan."""
