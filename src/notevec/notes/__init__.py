"""Every input format to one table of notes."""
