"""Notes to cleaned tokens."""
