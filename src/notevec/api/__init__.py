"""Models in your own Python code."""
