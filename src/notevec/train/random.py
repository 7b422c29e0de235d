"""Random vectors: what a score looks like when nothing was learned."""

import numpy as np

from notevec.config.methods import Random
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.train.result import Trained


def train(corpus: TokenCorpus, settings: Random, seed: int) -> Trained:
    words = corpus.vocabulary(settings.min_count)
    vectors = np.random.default_rng(seed).standard_normal((len(words), settings.vector_size), np.float32)
    return Trained(Embedding(words, vectors), [])
