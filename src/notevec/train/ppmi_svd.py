"""The count-based baseline of Levy, Goldberg and Dagan (2015): positive PMI, factored by a truncated SVD."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from notevec.config.methods import PpmiSvd
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.train.cooccurrence import Cells
from notevec.train.result import Trained


def train(corpus: TokenCorpus, settings: PpmiSvd, seed: int, cells: Cells) -> Trained:
    words = corpus.vocabulary(settings.min_count)
    lower = sparse.csr_array((cells["count"], (cells["row"], cells["column"])), shape=(len(words), len(words)))
    counts = (lower + sparse.tril(lower, -1).T).tocoo()
    totals = counts.sum(axis=1, dtype=np.float64)
    smoothed = totals**settings.ns_exponent
    pmi = np.log(counts.data * smoothed.sum() / (totals[counts.row] * smoothed[counts.col])).astype(np.float32)
    positive = sparse.csr_array((pmi[pmi > 0], (counts.row[pmi > 0], counts.col[pmi > 0])), shape=counts.shape)
    left, strengths, _ = randomized_svd(positive, min(settings.vector_size, len(words)), random_state=seed)
    vectors = np.zeros((len(words), settings.vector_size), np.float32)
    vectors[:, : len(strengths)] = left * np.sqrt(strengths)
    return Trained(Embedding(words, vectors), [])
