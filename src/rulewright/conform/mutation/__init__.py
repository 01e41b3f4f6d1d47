"""Planting mistakes in a spec, to measure how many the checks notice."""
