"""word2vec and fastText through gensim, which repeats only on one thread."""

from collections.abc import Iterator
from typing import Any

import gensim.models
import numpy as np

from notevec.config.methods import FastText, Word2Vec
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.subwords import Subwords, ngram_buckets
from notevec.embedding.vectors import Embedding
from notevec.train.result import Trained

LONGEST_SENTENCE = 10_000  # gensim drops what follows


class _Sentences:
    """The contexts in a new order each epoch, cut into pieces that gensim reads whole."""

    def __init__(self, corpus: TokenCorpus, seed: int) -> None:
        self._corpus, self._rng = corpus, np.random.default_rng(seed)
        self._words = np.array(corpus.words, object)

    def __iter__(self) -> Iterator[list[str]]:
        tokens, offsets = self._corpus.tokens, self._corpus.offsets
        for context in self._rng.permutation(len(offsets) - 1):
            stop = offsets[context + 1]
            for start in range(offsets[context], stop, LONGEST_SENTENCE):
                yield self._words[tokens[start : min(start + LONGEST_SENTENCE, stop)]].tolist()


def gensim_model(settings: Word2Vec, seed: int) -> Any:
    parameters = settings.model_dump(exclude={"method", "engine", "architecture", "threads"})
    parameters |= {
        "sg": int(settings.architecture == "skipgram"),
        "min_alpha": min(settings.alpha, settings.min_alpha),
    }
    model_class = gensim.models.FastText if isinstance(settings, FastText) else gensim.models.Word2Vec
    return model_class(**parameters, seed=seed, workers=settings.threads)


def train(corpus: TokenCorpus, settings: Word2Vec, seed: int) -> Trained:
    words, model = corpus.vocabulary(settings.min_count), gensim_model(settings, seed)
    model.build_vocab_from_freq(dict(zip(words, corpus.counts.tolist(), strict=False)))
    model.train(_Sentences(corpus, seed), total_words=len(corpus.tokens), epochs=settings.epochs)
    subwords = None
    if isinstance(settings, FastText):
        sizes = settings.min_n, settings.max_n, settings.bucket
        used = np.unique(ngram_buckets(words, *sizes)[0])
        subwords = Subwords(*sizes, used, model.wv.vectors_ngrams[used])
    # gensim's running loss is a float32 that sticks at 2**27, so none is reported.
    return Trained(Embedding(words, model.wv[words], subwords), [])
