"""How far a word's neighbours stay the same from seed to seed."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from notevec.embedding.vectors import Embedding

COLUMNS = ("metric", "value", "ci_low", "ci_high", "n_used")
WORDS, AMONG, CANDIDATES, NEAREST = 500, 5_000, 50_000, 10


def nearest_rows(embedding: Embedding) -> NDArray[np.int64]:
    """The neighbours of words spread evenly over the most frequent."""
    vectors = embedding.vectors[:CANDIDATES]
    probes = np.unique(np.linspace(0, min(AMONG, len(vectors)) - 1, WORDS).astype(int))
    distances = embedding.distances(vectors[probes], vectors)
    distances[np.arange(len(probes)), probes] = np.inf
    count = min(NEAREST, len(vectors) - 1)
    return np.argpartition(distances, count - 1, axis=1)[:, :count]


def overlap(neighbours: NDArray[np.int64]) -> tuple[str, float, float, float, int]:
    """From seeds by words by neighbours: the mean share that two seeds agree on, with its interval over words."""
    agreed = [
        (one[:, :, None] == other[:, None, :]).any(axis=2).mean(axis=1) for one, other in combinations(neighbours, 2)
    ]
    by_word = np.mean(agreed, axis=0)
    reach = stdtrit(len(by_word) - 1, 0.975) * by_word.std(ddof=1) / np.sqrt(len(by_word))
    return (
        "shared_neighbours",
        by_word.mean(),
        max(by_word.mean() - reach, 0),
        min(by_word.mean() + reach, 1),
        len(by_word),
    )
