"""A note or an abstract as a vector."""
