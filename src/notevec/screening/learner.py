"""Active learning: rank the records from the decisions so far, and replay a review whose decisions are known."""

import numpy as np
from numpy.typing import NDArray

from notevec.config.documents import Learner
from notevec.documents.linear import Features, Svm

_REFIT_SHARE = 50  # the ranking is renewed whenever the decisions have grown by one part in so many
Rows = NDArray[np.int64]


def learn(svm: Svm, rows: Rows, included: NDArray[np.bool_], learner: Learner) -> Svm:
    whole, share = learner.cost * len(rows), learner.balance / (1 + learner.balance)
    return svm.fit(rows, included, whole * share / included.sum(), whole * (1 - share) / (~included).sum())


def replay(features: Features, included: NDArray[np.bool_], start: Rows, learner: Learner) -> Rows:
    """The order in which the records are read. After the last included one, the rest follow as they stand."""
    svm, read, unread = Svm(features), start, np.setdiff1d(np.arange(len(included)), start)
    while included[unread].any():
        margins = learn(svm, read, included[read], learner).margins(unread)
        best = np.argsort(-margins, kind="stable")[: 1 + len(read) // _REFIT_SHARE]
        read, unread = np.append(read, unread[best]), np.delete(unread, best)
    return np.append(read, unread)


def starting_records(included: NDArray[np.bool_], start: int) -> Rows:
    """One included record and one excluded."""
    rng = np.random.default_rng(start)
    return np.array([rng.choice(np.flatnonzero(included == side)) for side in (True, False)])


def recall_curve(included: NDArray[np.bool_], order: Rows) -> NDArray[np.float64]:
    """After each record that is read. The two starting records were known, so they do not count."""
    found = np.cumsum(included[order[2:]])
    return np.asarray(found / included[order[2:]].sum())


def work_saved(recalls: NDArray[np.float64], level: float = 0.95) -> float:
    """The share left unread on reaching that recall, less what a random order leaves (Cohen et al. 2006)."""
    return float(level - (np.argmax(recalls >= level - 1e-12) + 1) / len(recalls))
