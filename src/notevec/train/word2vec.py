"""word2vec (Mikolov et al. 2013): skip-gram and CBOW with negative sampling."""

import numpy as np

from notevec.config.methods import Word2Vec
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.train.initial import initial_rows
from notevec.train.result import Trained
from notevec.train.sampling import fit


def train(corpus: TokenCorpus, settings: Word2Vec, seed: int) -> Trained:
    rng = np.random.default_rng(seed)
    words = corpus.vocabulary(settings.min_count)
    table = initial_rows(len(words), settings.vector_size, rng)
    losses = fit(corpus, settings, table, rng)
    return Trained(Embedding(words, table[:, : settings.vector_size]), losses)


def warm_up(corpus: TokenCorpus) -> None:
    train(corpus, Word2Vec(epochs=1), 0)
