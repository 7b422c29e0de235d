"""Classifying notes: the downstream test of a model."""
