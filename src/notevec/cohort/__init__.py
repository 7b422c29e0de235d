"""From embeddings to visits, codes and patients."""
