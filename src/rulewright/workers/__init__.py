"""Sharing work out among processes, or on a cluster."""
