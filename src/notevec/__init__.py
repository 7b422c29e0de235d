"""Train and compare word embeddings on clinical notes."""
