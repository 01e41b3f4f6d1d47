"""Theorems about Azul."""
