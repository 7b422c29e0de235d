"""How far code embeddings follow the hierarchy (Beaulieu-Jones et al. 2019), and the Poincaré disc."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from notevec.config.grid import Model
from notevec.corpus.hierarchy import Hierarchy
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.storage import load_model, read_description
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.evaluate.choice import Audience
from notevec.evaluate.grouped import Grouped, bounds
from notevec.evaluate.results import MIN_ITEMS
from notevec.layout import Layout
from notevec.tables import write_table

SCORED_CODES, DRAWN_CODES, SHUFFLES = 1_500, 1_000, 200
FEWEST_PAIRS = 10  # within groups
COLUMNS = [
    "corpus",
    "model",
    "label",
    "system",
    "level",
    "metric",
    "value",
    "ci_low",
    "ci_high",
    "n_used",
    "circular",
    "status",
]
DISC_COLUMNS = ["corpus", "label", "circular", "word", "title", "parent", "group", "is_code", "x", "y"]
Row = dict[str, Any]


def is_circular(model: Model) -> bool:
    """Whether the model was told the hierarchy: by its edges, or by the prefixes that fastText's n-grams hold."""
    return model.settings.method == "fasttext" or getattr(model.settings, "edges", "") == "hierarchy"


def _pair_means(matrix: NDArray[np.float32], same: NDArray[np.bool_], weights: NDArray[np.float32]) -> NDArray[Any]:
    """Over the pairs within groups and those outside, for each column of weights. No code is paired with itself."""
    masks = np.array([same & ~np.eye(len(same), dtype=np.bool_), ~same], np.float32)
    sums, sizes = (((table @ weights) * weights).sum(axis=1, dtype=np.float64) for table in (masks * matrix, masks))
    with np.errstate(invalid="ignore"):
        return np.asarray(sums / sizes)


def level_rows(distances: NDArray[np.float32], groups: NDArray[Any]) -> Iterator[Row]:
    """From seeds by codes by codes, and each code's group."""
    same, codes = groups[:, None] == groups, Grouped(np.arange(len(groups)))
    one, other = np.nonzero(np.triu(same, 1))
    if len(groups) < MIN_ITEMS or len(one) < FEWEST_PAIRS or same.all():
        yield {"metric": "distance_ratio", "status": "too_few_items"}
        return
    ratios, chances = [], []
    for matrix in distances:
        within, outside = _pair_means(matrix, same, codes.weights)
        ratios.append(within / outside)
        flat = squareform(matrix, checks=False)
        within, outside = _pair_means(squareform((rankdata(flat) / len(flat)).astype(np.float32)), same, codes.weights)
        chances.append(0.5 + outside - within)
    yield {"metric": "distance_ratio"} | bounds(codes.estimate(np.array([ratios]), "mean"))
    yield {"metric": "closer_within"} | bounds(codes.estimate(np.array([chances]), "share"))

    rng = np.random.default_rng(0)
    typical = np.asarray(np.mean([matrix / matrix.mean() for matrix in distances], axis=0, dtype=np.float64))
    orders = (rng.permutation(len(groups)) for _ in range(SHUFFLES))
    within = np.array([typical[order[one], order[other]].sum() for order in orders])
    null = within / len(one) / ((np.triu(typical, 1).sum() - within) / ((~same).sum() / 2))
    low, high = np.quantile(null, [0.025, 0.975])
    yield {"metric": "distance_ratio_shuffled", "value": null.mean(), "ci_low": low, "ci_high": high, "status": "ok"}


def _midpoint(points: NDArray[Any]) -> NDArray[Any]:
    """Einstein's midpoint, taken on the hyperboloid."""
    points = points.astype(np.float64)
    squared = (points**2).sum(axis=1, keepdims=True)
    space, time = (2 * points / (1 - squared)).sum(axis=0), ((1 + squared) / (1 - squared)).sum()
    return np.asarray(space / (time + np.sqrt(max(time**2 - space @ space, 0))))


def _disc(embedding: Embedding, codes: list[str], tree: Hierarchy, allowed: frozenset[str] | None) -> Iterator[Row]:
    """A group that the model has no point for stands at the midpoint of its codes."""
    if allowed is not None:
        codes = [code for code in codes if code in allowed]
        tree = Hierarchy() if tree.is_own else tree  # the names in a user's own tree may be anything
    below, paths = defaultdict(list), {}
    for code in codes:
        path = tree.path(code)
        for depth, node in enumerate(path):
            below[node].append(embedding.index[code])
            paths[node] = path[: depth + 1]
    for node, path in paths.items():
        x, y = _midpoint(embedding.vectors[[embedding.index[node]] if node in embedding.index else below[node]])
        top, parent = next(iter(tree.groups(node).values()), "codes"), path[-2] if len(path) > 1 else ""
        group = f"{top.partition(':')[0]}: {tree.titles[top]}" if top in tree.titles else top
        names = {"word": node, "title": tree.titles.get(node, ""), "parent": parent, "group": group}
        yield names | {"is_code": node in codes, "x": x, "y": y}


def _system_rows(embeddings: list[Embedding], codes: list[str], tree: Hierarchy) -> Iterator[Row]:
    points = [embedding.term_vectors([[code] for code in codes]) for embedding in embeddings]
    distances = np.array([embeddings[0].distances(own, own) for own in points])
    for level, groups in pd.DataFrame([tree.groups(code) for code in codes]).items():
        own = np.flatnonzero(groups.notna())
        rows = level_rows(distances[:, own[:, None], own], pd.factorize(groups[own])[0])
        yield from (row | {"level": level, "n_used": len(own)} for row in rows)


def score_codes(
    *, layout: Layout, audience: Audience, models: Mapping[str, Model], labels: Mapping[str, str], seeds: Sequence[int]
) -> None:
    """Each system is scored apart: its codes come from other years than another's, which alone would group them."""
    tree, corpus = Hierarchy.load(layout.corpus(audience.corpus)), TokenCorpus.load(layout.corpus(audience.corpus))
    systems = defaultdict(list)
    for word in corpus.vocabulary(max(model.settings.min_count for model in models.values())):
        if word in tree.parents:
            systems[word.partition(":")[0]].append(word)
    if not systems:
        raise UserError(
            "no code of the models has a place in a hierarchy; lower min_count, or give the corpus a `hierarchy` file"
        )
    rows: list[Row] = []
    discs: dict[bool, list[Row]] = {}  # one that is not circular, and one that is
    for name, model in sorted(models.items(), key=lambda item: (is_circular(item[1]), labels[item[0]])):
        facts = {"corpus": audience.title, "model": name, "label": labels[name], "circular": is_circular(model)}
        if any(read_description(layout.model(name, seed))["status"] != "ok" for seed in seeds):
            rows.append(facts | {"metric": "distance_ratio", "status": "failed"})
            continue
        embeddings = [load_model(layout.model(name, seed)) for seed in seeds]
        for system, codes in sorted(systems.items()):
            rows += [facts | row | {"system": system} for row in _system_rows(embeddings, codes[:SCORED_CODES], tree)]
        if embeddings[0].geometry == "poincare" and model.settings.vector_size == 2 and is_circular(model) not in discs:
            drawn = [code for codes in systems.values() for code in codes[:DRAWN_CODES]]
            discs[is_circular(model)] = [facts | node for node in _disc(embeddings[0], drawn, tree, audience.allowed())]
    table, nodes = pd.DataFrame(rows), pd.DataFrame([node for own in discs.values() for node in own])
    write_table(layout.table("codes"), table, columns=COLUMNS)
    ratios = table[table["metric"].str.startswith("distance_ratio") & (table["status"] == "ok")]
    write_table(layout.figure("codes-ratio"), ratios, columns=COLUMNS)
    write_table(layout.figure("codes-disc"), nodes, columns=DISC_COLUMNS)
