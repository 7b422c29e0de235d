"""One linear classifier for every representation, and its macro-F1 and AUC."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.documents.collection import encoder_vectors
from notevec.documents.labelled import Labelled
from notevec.documents.linear import Features, Svm
from notevec.embedding.storage import load_model, read_description
from notevec.embedding.vectors import Embedding
from notevec.evaluate.grouped import Grouped
from notevec.evaluate.prepare import clean_terms
from notevec.train import supervised

COST = 1.0
Rows = NDArray[np.int64]
Margins = NDArray[np.float32]  # documents by labels; above 0 for a label that is given


def thresholds(margins: Margins, truth: NDArray[np.bool_]) -> Margins:
    """For each label, the margin that as large a share passes as has the label in `truth` (Yang 2001)."""
    shares = zip(margins.T, truth.mean(axis=0), strict=True)
    return np.array([np.quantile(own, 1 - share) for own, share in shares], np.float32)


def _margins(features: Features, truth: NDArray[np.bool_], seen: Rows, others: Rows) -> Margins:
    """Each label against the rest. The rarer side weighs more, by the root of how much rarer it is."""
    margins = np.empty((len(others), truth.shape[1]), np.float32)
    for label, is_case in enumerate(truth[seen].T):
        share = (is_case.sum() + 0.5) / (len(seen) + 1)
        svm = Svm(features).fit(seen, is_case, COST * (2 * share) ** -0.5, COST * (2 - 2 * share) ** -0.5)
        margins[:, label] = svm.margins(others)
    return margins


def classify(features: Features, truth: NDArray[np.bool_], notes: Labelled) -> Margins:
    """The mean of three classifiers, each blind to a third of the training patients, who then set the thresholds.

    A classifier's own threshold would favour some representations: on rare labels it cost TF-IDF a tenth of its F1.
    """
    margins, thirds = np.zeros(truth.shape, np.float32), np.unique(notes.patients, return_inverse=True)[1] % 3
    for fold in range(notes.folds.max() + 1):
        is_tested, sums = notes.folds == fold, np.zeros(truth.shape, np.float32)
        for third in range(3):
            is_unseen = is_tested | (thirds == third)
            sums[is_unseen] += _margins(features, truth, np.flatnonzero(~is_unseen), np.flatnonzero(is_unseen))
        margins[is_tested] = sums[is_tested] / 3 - thresholds(sums[~is_tested], truth[~is_tested])
    return margins


def decided(margins: Margins, notes: Labelled) -> Margins:
    """For a classifier that is already trained: the likeliest label, or each of several to its share in training."""
    is_tested = notes.folds >= 0
    return margins if notes.is_exclusive else margins - thresholds(margins[is_tested], notes.truth[~is_tested])


def measure(notes: Labelled, truth: NDArray[np.bool_], margins: Margins) -> dict[str, NDArray[np.float64]]:
    """Labels by columns of weights, on the documents that were tested."""
    tested = notes.folds >= 0
    truth, margins, patients = truth[tested], margins[tested], Grouped(notes.patients[tested])
    given = np.arange(truth.shape[1]) == margins.argmax(axis=1)[:, None] if notes.is_exclusive else margins > 0
    right, sizes = (patients.totals(table.T) for table in ((given & truth) * 2.0, given * 1.0 + truth))
    aucs = [
        patients.ranking(own[None, None], is_case)["auc_roc"].values[0, 0]
        for own, is_case in zip(margins.T, truth.T, strict=True)
    ]
    with np.errstate(invalid="ignore"):
        return {"f1": right / sizes, "auc": np.array(aucs)}


def _save(output: Path, notes: Labelled, runs: Sequence[dict[str, Any]], coverage: float = np.nan) -> None:
    """Each metric as labels by seeds by columns; a failed model has none."""
    arrays: dict[str, Any] = {name: np.stack([run[name] for run in runs], axis=1) for name in ("f1", "auc") if runs}
    tested = notes.patients[notes.folds >= 0]
    np.savez(output, **arrays, coverage=coverage, tested=len(tested), freedom=Grouped(tested).freedom)


def classify_with_model(*, labelled: Path, folders: Sequence[Path], cleaning: Path | None, output: Path) -> None:
    """A model from another corpus gets the notes' words through its own `cleaning`."""
    notes, runs, coverage = Labelled.of(np.load(labelled)), [], np.nan
    collection, words = notes.collection, notes.text.words
    terms = clean_terms(words, cleaning) if cleaning else [[word] for word in words]
    for folder in folders if all(read_description(own)["status"] == "ok" for own in folders) else ():
        model = load_model(folder)
        vectors = model.term_vectors(terms)
        coverage = float(notes.text.counts() @ ~np.isnan(vectors[:, 0]) / len(notes.text.tokens))
        if read_description(folder)["parameters"].get("method") == "supervised":
            margins = decided(
                supervised.margins(collection.counts, model, np.load(folder / "classifier.npy"), notes.is_exclusive),
                notes,
            )
        else:
            margins = classify(
                Features.of(collection.vectors("centred", Embedding(words, vectors))), notes.truth, notes
            )
        runs.append(measure(notes, notes.truth, margins))
    _save(output, notes, runs, coverage)


def classify_with_baseline(*, labelled: Path, kind: str, encoder: Sequence[Path], output: Path) -> None:
    notes = Labelled.of(np.load(labelled))
    truth, collection = notes.truth, notes.collection
    if kind == "majority":
        margins = np.broadcast_to(
            truth[collection.is_seen].mean(axis=0, dtype=np.float32) - np.float32(0.5), truth.shape
        )
    elif kind == "minilm":
        texts = [" ".join(words) for words in collection.words()]
        vectors = encoder_vectors(texts, collection.is_seen, encoder, labelled.parents[1] / "encoded")
        margins = classify(Features.of(vectors), truth, notes)
    else:
        if kind == "shuffled":
            truth, rng = truth.copy(), np.random.default_rng(0)
            for fold in np.unique(notes.folds):
                truth[notes.folds == fold] = rng.permutation(truth[notes.folds == fold])
        margins = classify(Features.of(collection.vectors("tfidf" if kind == "shuffled" else kind)), truth, notes)
    _save(output, notes, [measure(notes, truth, margins)])
