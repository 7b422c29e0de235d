"""fastText through its authors' package."""

from pathlib import Path
from tempfile import TemporaryDirectory

import fasttext
import numpy as np

from notevec.config.methods import FastText
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.subwords import Subwords, ngram_buckets
from notevec.embedding.vectors import Embedding
from notevec.train.result import Diverged, Trained


def train(corpus: TokenCorpus, settings: FastText, seed: int) -> Trained:
    words, sizes = corpus.vocabulary(settings.min_count), (settings.min_n, settings.max_n, settings.bucket)
    # The package reads only files, so the notes' text is written beside the corpus and not to a shared /tmp.
    with TemporaryDirectory(dir=corpus.folder) as scratch:
        text, spelling = Path(scratch, "shuffled.txt"), np.array(corpus.words, object)
        with text.open("w", encoding="utf-8") as file:
            for context in np.random.default_rng(seed).permutation(len(corpus.offsets) - 1):
                print(*spelling[corpus.tokens[corpus.offsets[context] : corpus.offsets[context + 1]]], file=file)
        try:
            model = fasttext.train_unsupervised(
                str(text), model=settings.architecture, dim=settings.vector_size, ws=settings.window, lr=settings.alpha,
                epoch=settings.epochs, minCount=settings.min_count, neg=settings.negative, t=settings.sample or 1,
                minn=settings.min_n, maxn=settings.max_n, bucket=settings.bucket, label="\x01",
                thread=settings.threads, verbose=0,
            )  # fmt: skip
        except RuntimeError as error:
            if "NaN" in str(error):
                raise Diverged("diverged; lower alpha") from None
            raise
    used = np.unique(ngram_buckets(words, *sizes)[0])
    ngrams = np.asarray(model.f.getInputMatrix())[len(model.words) + used]
    return Trained(Embedding(words, np.array([model[word] for word in words]), Subwords(*sizes, used, ngrams)), [])
