"""Doc2Vec's bag-of-words model (Le and Mikolov 2014), through gensim."""

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.doc2vec_inner import train_document_dbow
from numpy.typing import NDArray

from notevec.embedding.vectors import unit_rows

_PIECE, _EPOCHS = 10_000, 20  # gensim drops what follows token 10,000


def doc2vec(documents: list[list[str]], is_seen: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Trained on the documents that may be seen. Every vector is then inferred alike, from zero, since gensim's own
    start depends on Python's hash seed."""
    pieces = [[words[at : at + _PIECE] for at in range(0, len(words), _PIECE)] for words in documents]
    tagged = [TaggedDocument(piece, [row]) for row in np.flatnonzero(is_seen).tolist() for piece in pieces[row]]
    model = Doc2Vec(tagged, dm=0, vector_size=100, min_count=1, sample=1e-4, epochs=_EPOCHS, workers=1, seed=1)
    vectors, unlocked = np.zeros((len(documents), model.vector_size), np.float32), np.ones(1, np.float32)
    for row, own in enumerate(pieces):
        for rate in np.linspace(model.alpha, model.min_alpha, _EPOCHS):
            for piece in own:
                train_document_dbow(
                    model, piece, [0], rate, learn_words=False, learn_hidden=False,
                    doctag_vectors=vectors[row : row + 1], doctags_lockf=unlocked,
                )  # fmt: skip
    return unit_rows(vectors)
