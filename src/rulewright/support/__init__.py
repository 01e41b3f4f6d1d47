"""Errors, files and the cache: what knows nothing of games."""
