"""Public data, and the synthetic clinic."""
