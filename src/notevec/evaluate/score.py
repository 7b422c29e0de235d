"""Measuring one model, with all its seeds, on every item of every benchmark."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.storage import load_model, read_description
from notevec.embedding.vectors import Embedding
from notevec.evaluate import analogies, odd_one_out, pairs, retrieval, stability
from notevec.evaluate.items import Items, load_items

TASKS = {
    "pairs": pairs.measure,
    "analogies": analogies.measure,
    "odd-one-out": odd_one_out.measure,
    "retrieval": retrieval.measure,
}


def measure_seeds(seeds: Sequence[Embedding], benchmarks: Mapping[str, Items]) -> dict[str, Any]:
    """`<benchmark>/<result>` arrays with a row a seed."""
    results: dict[str, list[NDArray[Any]]] = defaultdict(list)
    for embedding in seeds:
        results["vocabulary"].append(np.array(len(embedding.words)))
        if len(seeds) > 1:
            results["neighbours"].append(stability.nearest_rows(embedding))
        for name, benchmark in benchmarks.items():
            for key, values in TASKS[benchmark.kind](embedding, benchmark).items():
                results[f"{name}/{key}"].append(values)
    return {key: np.stack(values) for key, values in results.items()}


def score_model(*, folders: Sequence[Path], items: Path, output: Path) -> None:
    """If any seed failed, the model has no results."""
    is_sound = all(read_description(folder)["status"] == "ok" for folder in folders)
    np.savez(output, **measure_seeds([load_model(folder) for folder in folders if is_sound], load_items(items)))
