"""Phenotypes from a seed code, and patients ranked for them (De Freitas et al. 2021, Phe2vec)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from notevec.cohort.patient_lists import read_patients
from notevec.cohort.records import Records
from notevec.config.cohort import Phenotype, Phenotypes
from notevec.corpus import icd
from notevec.corpus.hierarchy import Hierarchy
from notevec.corpus.mentions import Sectioned
from notevec.documents.counts import count_words, presence
from notevec.documents.vectoriser import Vectoriser
from notevec.embedding.vectors import Embedding, unit_rows
from notevec.errors import UserError
from notevec.evaluate.choice import Audience, Choice
from notevec.evaluate.estimates import combine
from notevec.evaluate.grouped import Grouped, bounds
from notevec.evaluate.lookup import Lookup
from notevec.evaluate.wordmap import chosen_words_map
from notevec.layout import Layout
from notevec.notes.names import folded
from notevec.tables import write_table

FEWEST_CASES, MAPPED, SHUFFLES = 5, 300, 10
COLUMNS = [
    "corpus",
    "phenotype",
    "subset",
    "ranker",
    "metric",
    "value",
    "ci_low",
    "ci_high",
    "n_cases",
    "n_used",
    "evaluation",
    "status",
    "model",
    "label",
]
_CHUNK = 50_000  # windows
Row = dict[str, Any]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Windows:
    """Every patient's windows, the held-out ones included."""

    words: list[str]
    counts: sparse.csr_array
    patient: NDArray[np.int32]
    patients: int
    vectoriser: Vectoriser

    @classmethod
    def load(cls, folder: Path, records: Records, model: Embedding) -> "Windows":
        text = Sectioned.load(folder).text
        counts = presence(count_words(text, np.arange(len(text.note)), len(text.note)))
        patient = records.units_of_sentences(text)
        vectoriser = Vectoriser.fit("weighted", counts[~records.held_out[patient]], text.words, model)
        return cls(text.words, counts, patient, len(records), vectoriser)

    def holders(self, concepts: Mask) -> Mask:
        return np.bincount(self.patient, self.counts @ concepts.astype(np.float32), self.patients) > 0

    def closeness(self, concepts: NDArray[np.int64], hidden: Mask | None = None) -> NDArray[np.float64]:
        """For each patient: the mean cosine to the concepts, in the window where that is highest; -1 without one."""
        target, best = unit_rows(self.vectoriser.vectors[concepts]).mean(axis=0), np.full(self.patients, -1.0)
        for start in range(0, len(self.patient), _CHUNK):
            counts = self.counts[start : start + _CHUNK]
            vectors = self.vectoriser.transform(counts if hidden is None else counts.multiply(~hidden).tocsr())
            np.maximum.at(
                best, self.patient[start : start + _CHUNK], np.where(vectors.any(axis=1), vectors @ target, -1)
            )
        return best.round(6)


def _seed_codes(name: str, disease: Phenotype, words: list[str], tree: Hierarchy, system: str | None) -> Mask:
    tokens = {icd.identify(code, None if ":" in code else system) for code in disease.code}
    if None in tokens:
        raise UserError(f"phenotypes.diseases.{name}: a code is neither ICD-9 nor ICD-10; write it as system:code")
    return np.array([word in tokens or not tokens.isdisjoint(tree.ancestors(word)) for word in words], np.bool_)


def _cases(name: str, disease: Phenotype, records: Records) -> tuple[Mask, Mask, int]:
    """Which patients are cases, whose status is known, and how many listed ones the corpus lacks."""
    everyone = np.ones(len(records), np.bool_)
    if isinstance(disease.cases, dict):
        for label, values in disease.cases.items():
            names, table = records.labels(label)
            everyone &= table @ np.isin([folded(own) for own in names], [folded(value) for value in values]) > 0
        return everyone, np.ones(len(records), np.bool_), 0
    listed, ids = read_patients(Path(str(disease.cases)).expanduser()), records.column("patient").to_pylist()
    if not any(own in listed for own in ids):
        raise UserError(
            f"phenotypes.diseases.{name}: no patient of its cases is in the corpus; check columns.patient, and that a "
            "spreadsheet has not stripped leading zeros"
        )
    known = everyone if all(listed.values()) else np.array([own in listed for own in ids], np.bool_)
    return np.array([listed.get(own, False) for own in ids], np.bool_), known, len(set(listed) - set(ids))


def _score(subset: str, rankers: dict[str, NDArray[Any]], is_case: Mask, tested: Mask, fewest: int) -> Iterator[Row]:
    truth = is_case[tested]
    if min(truth.sum(), (~truth).sum()) < max(FEWEST_CASES, fewest):
        yield {"subset": subset, "ranker": "phenotype", "metric": "auc_roc", "status": "too_few_cases"}
        return
    scores, rng = {name: [own[tested]] for name, own in rankers.items()}, np.random.default_rng(0)
    scores["shuffled"] = [rng.permutation(scores["phenotype"][0]) for _ in range(SHUFFLES)]
    for ranker, own in scores.items():
        for metric, estimate in Grouped(np.flatnonzero(tested)).ranking(np.array([own], np.float64), truth).items():
            cells = {"subset": subset, "ranker": ranker, "metric": metric, "n_cases": truth.sum(), "n_used": len(truth)}
            yield cells | bounds(estimate) | {"estimate": estimate}


def _mean_average_precision(rows: list[Row]) -> Iterator[Row]:
    precisions = [row for row in rows if row["metric"] == "auc_pr"]
    for subset, ranker in dict.fromkeys((row["subset"], row["ranker"]) for row in precisions):
        own = [row["estimate"] for row in precisions if (row["subset"], row["ranker"]) == (subset, ranker)]
        yield {"phenotype": "all", "subset": subset, "ranker": ranker, "metric": "map", "n_used": len(own)} | bounds(
            combine(own)
        )


def _concepts(name: str, is_seed: Mask, windows: Windows, model: Embedding, settings: Phenotypes) -> pd.DataFrame:
    """The seed's codes and their neighbours, indexed by word number."""
    directions = unit_rows(model.term_vectors([[word] for word in windows.words]))
    seeds = np.flatnonzero(is_seed & ~np.isnan(directions[:, 0]))
    if not len(seeds):
        raise UserError(
            f"phenotypes.diseases.{name}: the seed code is not in the model's vocabulary; check the code, give its "
            "three-character category, or lower min_count"
        )
    cosines = directions @ unit_rows(windows.counts[:, seeds].sum(axis=0)[None] @ directions[seeds])[0]
    table = pd.DataFrame({"phenotype": name, "word": windows.words, "similarity": cosines, "seed": is_seed})
    near = table[~is_seed & (cosines >= settings.similarity)].nlargest(settings.max_concepts, "similarity")
    return pd.concat([table.iloc[seeds], near])


def _rank_patients(
    name: str, disease: Phenotype, concepts: NDArray[np.int64], is_seed: Mask, windows: Windows, records: Records,
    fewest: int,
) -> tuple[pd.DataFrame, list[Row]]:  # fmt: skip
    """Every patient with a score, and how well those scores find the cases."""
    closeness, has_code = windows.closeness(concepts), windows.holders(is_seed)
    is_case, known, unknown = _cases(name, disease, records) if disease.cases else (has_code, np.ones_like(has_code), 0)
    tested = known & records.held_out if records.held_out.any() else known
    rows: list[Row] = []
    if disease.cases:
        rows += _score("all", {"phenotype": closeness, "has_code": has_code}, is_case, tested, fewest)
        rows += _score("without_code", {"phenotype": closeness}, is_case, tested & ~has_code, fewest)
    rows += _score("code_hidden", {"phenotype": windows.closeness(concepts, is_seed)}, is_case, tested, fewest)
    counts = {"concepts": len(concepts), "listed_patients_not_found": unknown}
    rows += [{"metric": metric, "value": value, "status": "ok"} for metric, value in counts.items()]
    table = records.facts.select(["patient", "id", "holdout"]).take(records.first_rows).to_pandas()
    cases = pd.Series(is_case).where(known & bool(disease.cases))
    table = table.assign(phenotype=name, score=closeness, has_code=has_code, case=cases)
    return table.sort_values("score", ascending=False, kind="stable"), [row | {"phenotype": name} for row in rows]


def find_phenotypes(
    *, layout: Layout, settings: Phenotypes, audience: Audience, model: Choice, code_system: str | None
) -> None:
    folder, chosen = layout.corpus(audience.corpus), model.load(layout)
    records, tree = Records.load(folder, "patient"), Hierarchy.load(folder)
    windows = Windows.load(folder, records, chosen.embedding)
    rows, concepts, ranked = [], [], []
    for name, disease in settings.diseases.items():
        is_seed = _seed_codes(name, disease, windows.words, tree, code_system)
        concepts.append(_concepts(name, is_seed, windows, chosen.embedding, settings))
        members = concepts[-1].index.to_numpy()
        patients, scores = _rank_patients(name, disease, members, is_seed, windows, records, audience.min_patients)
        ranked.append(patients)
        rows += scores

    facts = {"corpus": audience.title, "model": chosen.name, "label": chosen.label}
    table = pd.DataFrame([*rows, *_mean_average_precision(rows)]).assign(**facts)
    table["evaluation"] = "holdout" if records.held_out.any() else "transductive"
    write_table(layout.table("phenotypes"), table, columns=COLUMNS)
    write_table(layout.table("phenotype-patients", shared=False), pd.concat(ranked))

    table, lookup = pd.concat(concepts), Lookup(chosen.embedding, audience.allowed())
    table["title"] = table["word"].map(tree.titles)
    write_table(layout.table("phenotype-concepts", shared=False), table)
    table = table[[lookup.may_show([word]) for word in table["word"]]]
    write_table(layout.table("phenotype-concepts"), table)
    table = table.assign(group=table["phenotype"], marked=table["seed"]).sort_values(
        "marked", ascending=False, kind="stable"
    )
    points = chosen_words_map(lookup, table, MAPPED, settings.projection, "the phenotype", facts)
    write_table(layout.figure("phenotypes-map"), points)
