"""Ranking the records of a literature review."""
