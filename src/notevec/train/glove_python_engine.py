"""GloVe through glove-python-binary, which scripts/glove_python.py has run in a Python of its own."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import GloVe
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.train.result import Trained


def train(corpus: TokenCorpus, settings: GloVe, seed: int, result: Mapping[str, NDArray[np.float32]]) -> Trained:
    return Trained(Embedding(corpus.vocabulary(settings.min_count), result["vectors"]), [])
