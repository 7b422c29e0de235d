"""A dependency parse of the cleaned sentences, token for token."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from notevec.corpus.tokens import TokenCorpus
from notevec.errors import UserError, without_home
from notevec.progress import Progress

_LONGEST = 200  # tokens; a longer run is a list or a table, and is parsed in pieces
_STAND_INS = {"<num>": "12", "<person>": "Smith", "<deid>": "Smith", "<date>": "Monday", "<phone>": "12", "<id>": "12"}


def parse_corpus(*, corpus_folder: Path, parser: str, output: Path) -> None:
    """Write each token's head, as a position in the corpus, and its arc's label. A root is its own head."""
    import spacy
    from spacy.tokens import Doc

    try:
        nlp = spacy.load(
            Path(parser).expanduser() if "/" in parser else parser,
            exclude=["ner", "lemmatizer", "tagger", "attribute_ruler"],
        )
    except OSError:
        raise UserError(
            f"spaCy has no model {without_home(parser)}; install it, or give its folder as the corpus's `parser`"
        ) from None
    corpus, sentences = TokenCorpus.load(corpus_folder), pq.read_table(corpus_folder / "sentences.parquet")
    spelling = np.array([_STAND_INS.get(word, word) for word in corpus.words], object)
    bounds = zip(sentences["start"].to_pylist(), sentences["stop"].to_pylist(), strict=True)
    pieces = [(at, min(at + _LONGEST, stop)) for start, stop in bounds for at in range(start, stop, _LONGEST)]
    texts = (Doc(nlp.vocab, spelling[corpus.tokens[start:stop]].tolist()) for start, stop in pieces)
    heads, labels = np.empty(len(corpus.tokens), np.int64), np.empty(len(corpus.tokens), np.int16)
    names: dict[str, int] = {}
    progress = Progress("Parsing", len(corpus.tokens))
    for (start, stop), parsed in zip(pieces, nlp.pipe(texts), strict=True):
        heads[start:stop] = [start + token.head.i for token in parsed]
        labels[start:stop] = [names.setdefault(token.dep_, len(names)) for token in parsed]
        progress.advance(stop - start)
    np.savez(output, heads=heads, labels=labels, names=np.array(list(names)))
