"""A finished study in the browser."""
