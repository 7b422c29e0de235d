"""Records as vectors. The question and the known papers follow the records as further rows."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from notevec.config.cleaning import Cleaning
from notevec.config.methods import Word2Vec
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.tokens import TokenCorpus
from notevec.documents.collection import Collection, encoder_vectors
from notevec.documents.linear import Features
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.screening.citations import read_citations, record_of
from notevec.screening.records import load_papers, texts_of
from notevec.train import word2vec

_CLEANING = Cleaning(placeholders=False, mask=[], keep_hyphens=False, numbers="keep", min_length=2)


def write_examples(*, records: Path, query: str, known: str | Sequence[str], output: Path) -> None:
    """Each one's text, and its `row` among the records or else -1."""
    papers = load_papers(records)
    named = (
        read_citations(Path(known).expanduser())
        if isinstance(known, str)
        else [record_of({"doi": [name], "pmid": [name], "title": [name]}) for name in known]
    )
    examples = [(query, "", -1)] * bool(query.strip())
    for number, record in enumerate(named, 1):
        found = papers.find(record)
        if not (found or (isinstance(known, str) and record.title + record.abstract)):
            raise UserError(
                f"screening.known: paper number {number} is not among the records; check it, or give `known` a file "
                "with its title and abstract"
            )
        paper = papers.records[found[1]] if found else record
        examples.append((paper.title, paper.abstract, found[1] if found else -1))
    pd.DataFrame(examples, columns=["title", "abstract", "row"]).astype({"title": str, "abstract": str}).to_parquet(
        output
    )


def _word_vectors(collection: Collection) -> Embedding:
    """The default word2vec, trained on the records themselves."""
    text = collection.text.select(collection.is_seen[collection.text.note], copy=True).by_falling_count()
    corpus = TokenCorpus(text.words, text.counts(), text.tokens.view(), text.group_offsets(text.note))
    if not corpus.words:
        raise UserError("the records hold no words; export them with their titles and abstracts")
    usual = Word2Vec()
    return word2vec.train(
        corpus, usual if corpus.vocabulary_size(usual.min_count) > 1 else Word2Vec(min_count=1), 1
    ).embedding


def represent_records(*, kind: str, folder: Path, encoder: Sequence[Path], output: Path) -> None:
    records, examples = (
        texts_of(pd.read_parquet(folder / f"{name}.parquet")).tolist() for name in ("records", "examples")
    )
    texts, is_seen = records + examples, np.arange(len(records) + len(examples)) < len(records)
    if kind == "minilm":
        vectors = encoder_vectors(texts, is_seen, encoder, folder.parent / "encoded")
    else:
        collection = Collection(Cleaner(_CLEANING).text_of(texts), is_seen)
        vectors = collection.vectors(
            kind, _word_vectors(collection) if kind in ("mean", "weighted", "centred") else None
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    if sparse.issparse(vectors):
        sparse.save_npz(output, vectors, compressed=False)
    else:
        np.savez(output, dense=vectors)


def load_features(folder: Path, representation: str) -> Features:
    """Its parts side by side, with equal weights."""
    paths = [folder / "features" / f"{kind}.npz" for kind in representation.split("+")]
    parts = [
        np.load(path)["dense"] if "dense" in np.load(path) else sparse.csr_array(sparse.load_npz(path))
        for path in paths
    ]
    return Features.of(*(part * np.float32(len(parts) ** -0.5) for part in parts))
