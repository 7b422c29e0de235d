"""Measuring one model, with all its seeds, on every item of every benchmark."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.storage import load_model, read_description
from notevec.evaluate import analogies, odd_one_out, pairs, retrieval, stability
from notevec.evaluate.items import load_items

TASKS = {
    "pairs": pairs.measure,
    "analogies": analogies.measure,
    "odd-one-out": odd_one_out.measure,
    "retrieval": retrieval.measure,
}


def score_model(*, folders: Sequence[Path], items: Path, output: Path) -> None:
    """Write `<benchmark>/<result>` arrays with a row a seed. If any seed failed, the model has none."""
    results: dict[str, list[NDArray[Any]]] = defaultdict(list)
    if all(read_description(folder)["status"] == "ok" for folder in folders):
        benchmarks = load_items(items)
        for embedding in map(load_model, folders):
            results["vocabulary"].append(np.array(len(embedding.words)))
            if len(folders) > 1:
                results["neighbours"].append(stability.nearest_rows(embedding))
            for name, benchmark in benchmarks.items():
                for key, values in TASKS[benchmark.kind](embedding, benchmark).items():
                    results[f"{name}/{key}"].append(values)
    arrays: dict[str, Any] = {key: np.stack(values) for key, values in results.items()}
    np.savez(output, **arrays)
