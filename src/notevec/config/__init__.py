"""The study file: its settings, their defaults, and the grid."""
