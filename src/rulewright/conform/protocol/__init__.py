"""Engines, and the protocol that they speak."""
