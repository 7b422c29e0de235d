"""The report's finding, methods and references, written from the run."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from notevec.evaluate.resampling import REPLICATES
from notevec.evaluate.results import MIN_ITEMS
from notevec.figures.study import StudyTables
from notevec.report.parts import listing
from notevec.report.tables import interval

_REFERENCES = {
    "word2vec": "Mikolov et al. (2013). Distributed representations of words and phrases and their compositionality.",
    "native": "Ji, Satish, Li and Dubey (2016). Parallelizing word2vec in shared and distributed memory.",
    "fasttext": "Bojanowski, Grave, Joulin and Mikolov (2017). Enriching word vectors with subword information.",
    "glove": "Pennington, Socher and Manning (2014). GloVe: global vectors for word representation.",
    "ppmi-svd": (
        "Levy, Goldberg and Dagan (2015). Improving distributional similarity with lessons learned from word "
        "embeddings."
    ),
    "poincare": "Nickel and Kiela (2017). Poincaré embeddings for learning hierarchical representations.",
    "supervised": "Joulin, Grave, Bojanowski and Mikolov (2017). Bag of tricks for efficient text classification.",
    "dependency": "Levy and Goldberg (2014). Dependency-based word embeddings.",
    "gensim": "Řehůřek and Sojka (2010). Software framework for topic modelling with large corpora.",
    "tsne": "van der Maaten and Hinton (2008). Visualizing data using t-SNE.",
    "umap": (
        "McInnes, Healy and Melville (2018). UMAP: uniform manifold approximation and projection for dimension "
        "reduction."
    ),
    "isomap": (
        "Tenenbaum, de Silva and Langford (2000). A global geometric framework for nonlinear dimensionality reduction."
    ),
    "lle": "Roweis and Saul (2000). Nonlinear dimensionality reduction by locally linear embedding.",
}
_ALWAYS_CITED = [
    "Hsu (1984). Constrained simultaneous confidence intervals for multiple comparisons with the best.",
    "Mölder et al. (2021). Sustainable data analysis with Snakemake.",
]


def _count(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def _finding(corpus: str, rows: pd.DataFrame) -> str:
    best: dict[Any, Any] = rows.iloc[0].to_dict()
    ranked, failed = int(rows["rank"].notna().sum()), int((rows["status"] == "failed").sum())
    failures = f" {_count(failed, 'model')} failed; models.csv says why." * bool(failed)
    if best["status"] == "no_benchmark":
        return f"On the corpus {corpus} no model is ranked: no benchmark suits it.{failures}"
    if not ranked:
        reason = f": no benchmark has {MIN_ITEMS} items that all cover" * (failed < len(rows))
        return f"On the corpus {corpus} no model is ranked{reason}.{failures}"
    evidence = f"{interval(best, 'score')}, over {listing(best['benchmarks'].split())}"
    evidence += f" ({best['n_used']:,.0f} of their {best['n_total']:,.0f} items)"
    if ranked == 1:
        return f"On the corpus {corpus}, the one model, {best['label']}, scored {evidence}.{failures}"
    rivals = int(rows["in_best_set"].sum()) - 1
    verdict = f"{_count(rivals, 'other model')} may be as good" if rivals else "It is clearly ahead of the others"
    return (
        f"On the corpus {corpus}, the best of {ranked} models was {best['label']}: {evidence}. {verdict}. Allowing for "
        f"the luck of picking a winner, expect {best['cross_validated']:z.2f} on new items.{failures}"
    )


def findings(tables: StudyTables) -> Iterator[str]:
    board = tables.leaderboard
    for corpus, rows in board[board["seeds"] != 0].groupby("corpus", sort=False):
        yield _finding(str(corpus), rows)
    if board["synthetic"].any():
        yield "Scores from synthetic text show that the pipeline works, and say nothing about real notes."
    if (board["seeds"] == 1).any():
        yield "With one seed, the intervals leave out the chance in training."
    if missing := tables.scores.loc[tables.scores["status"] == "not_fetched", "benchmark"].unique().tolist():
        yield (
            f"Not fetched, and so not scored: {listing(missing)}. `notevec fetch {' '.join(missing)}` gets the files."
        )


def _parameters(models: pd.DataFrame) -> str:
    values = models.drop(
        columns=[
            "model",
            "corpus",
            "method",
            "engine",
            "status",
            "repeatable",
            "reason",
            "family",
            "architecture",
            "edges",
        ],
        errors="ignore",
    )
    used = {name: sorted(column.dropna().unique()) for name, column in values.items() if column.notna().any()}
    return ", ".join(
        f"{name} {' or '.join(value if isinstance(value, str) else f'{value:.10g}' for value in own)}"
        for name, own in used.items()
    )


def methods(tables: StudyTables, provenance: dict[str, Any]) -> Iterator[str]:
    study, models = provenance["study"], tables.read("models")
    yield " ".join(
        f"The corpus {corpus} was cleaned in the steps {', '.join(steps['step'].iloc[1:]).replace('_', ' ')}, which "
        f"left {_count(steps['notes'].iloc[-1], 'note')} and {_count(steps['tokens'].iloc[-1], 'token')}."
        for corpus, steps in tables.read("corpus").groupby("corpus", sort=False)
    )
    trained = models[models["engine"] != "reference"]
    families = [f"{family} ({_parameters(own)})" for family, own in trained.groupby("family", sort=False)]
    yield (
        f"With notevec {provenance['versions']['notevec']}, we trained {_count(len(trained), 'model')}, each with "
        f"{_count(len(study['seeds']), 'seed')}: {'; '.join(families)}."
    )
    scored = tables.scores.loc[tables.scores["status"] == "ok", "benchmark"].unique()
    if len(scored):
        yield (
            f"Models were scored on {listing(scored)}. Terms passed through the corpus's own cleaning; a phrase was "
            "its token or else the mean of its words, and items with an unknown word were dropped. Rated pairs were "
            "scored by Spearman's correlation with cosine similarity, and analogies by 3CosAdd accuracy without the "
            f"three given words. No score rests on fewer than {MIN_ITEMS} items. Within a corpus, models were ranked "
            "by the mean over benchmarks, on the items that all of them cover. Intervals (95%) join a bootstrap of "
            f"{REPLICATES:,} replicates over pairs, widened where pairs share terms, with the variance between seeds. "
            "The models that may be the best come from multiple comparisons with the best (Hsu 1984). The winner's "
            "expected score was cross-validated over halves of the items and over seeds."
        )


def references(tables: StudyTables, provenance: dict[str, Any]) -> list[str]:
    models = tables.read("models")
    sampled = models[models["method"].isin(["word2vec", "fasttext", "dependency"])]
    used = {*models["method"], *sampled["engine"], *provenance["study"]["figures"]["maps"]["projections"]}
    return sorted([*(text for key, text in _REFERENCES.items() if key in used), *_ALWAYS_CITED], key=str.lower)
