"""What each cluster is about: its size, its telling terms and its recommendations."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from notevec.cohort.clustering import Numbers
from notevec.cohort.records import Records
from notevec.cohort.segment_scores import Segmented
from notevec.cohort.visits import Visits
from notevec.documents.counts import membership, presence
from notevec.evaluate.choice import Audience

COLUMNS = ["specialty", "method", "cluster", "visits", "patients", "stability", "terms", "recommendations"]


def _listed(words: list[str], shares: NDArray[Any], merit: NDArray[Any], count: int) -> str:
    best = np.argsort(-merit.round(9), kind="stable")[:count]
    return ", ".join(f"{words[word]} ({shares[word]:.0%})" for word in best if merit[word] > 0)


def describe_clusters(
    own: Segmented, visits: Visits, records: Records, everyone: Numbers, clusters: Numbers, stability: NDArray[Any],
    count: int, audience: Audience,
) -> tuple[pd.DataFrame, pd.DataFrame]:  # fmt: skip
    """With every word, and as it may be shared: a word then also needs enough patients inside the cluster.

    A term tells by how far its share of the cluster's visits exceeds its share of the specialty's other visits.
    """
    allowed = audience.allowed()
    may_show = np.array([allowed is None or word in allowed for word in visits.words], np.bool_)
    mentioned = presence(sparse.csr_array(sum(part[own.rows] for part in visits.parts)))
    advised, everywhere = presence(visits.advice[own.rows]), mentioned.sum(axis=0)
    whole, shared = [], []
    for cluster in range(len(own.centres)):
        inside, members = np.flatnonzero(own.clusters == cluster), everyone[clusters == cluster]
        facts = [
            own.specialty,
            own.method,
            cluster + 1,
            len(members),
            records.patient_count(members),
            stability[cluster],
        ]
        patients = membership(np.unique(records.owners(own.rows[inside]), return_inverse=True)[1])
        lists = []
        for table, is_telling in ((mentioned[inside], True), (advised[inside], False)):
            holders = table.sum(axis=0, dtype=np.float64)
            shares = holders / len(inside)
            merit = shares - is_telling * (everywhere - holders) / max(len(own.rows) - len(inside), 1)
            widespread = presence(patients @ table).sum(axis=0) >= audience.min_patients
            lists.append([_listed(visits.words, shares, merit * mask, count) for mask in (1, may_show & widespread)])
        whole.append([*facts, lists[0][0], lists[1][0]])
        if records.patient_count(members) >= audience.min_patients:
            shared.append([*facts, lists[0][1], lists[1][1]])
    return pd.DataFrame(whole, columns=COLUMNS), pd.DataFrame(shared, columns=COLUMNS)
