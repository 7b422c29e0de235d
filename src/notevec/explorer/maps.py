"""A map of up to 50,000 of a model's words, made once and kept."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notevec.api.model import Model
from notevec.embedding.search import search
from notevec.embedding.vectors import unit_rows
from notevec.errors import UserError
from notevec.evaluate.lookup import Lookup
from notevec.evaluate.projection import distortion
from notevec.evaluate.wordmap import named_groups
from notevec.files import read_json, short_hash, write_json
from notevec.fingerprint import fingerprint

MAPPED, MEASURED, FEWEST, GROUPS, _NEIGHBOURS = 50_000, 1_000, 20, 8, 15


def _points(vectors: NDArray[np.float32], method: str) -> NDArray[Any]:
    if method == "pca":
        centred = vectors - vectors.mean(axis=0)
        return np.asarray(centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1])
    from umap import UMAP

    # Exact neighbours take less time than compiling UMAP's own search.
    rows, cosines = search(vectors, vectors, np.ones(len(vectors), np.float32), _NEIGHBOURS)
    nearest = rows, np.maximum(1 - cosines, 0)
    with warnings.catch_warnings(action="ignore"):
        umap = UMAP(
            _NEIGHBOURS,
            min_dist=0.3,
            n_epochs=150,
            init="pca",
            random_state=0,
            precomputed_knn=nearest,
            force_approximation_algorithm=True,
        )
        return np.asarray(umap.fit_transform(vectors))


def word_map(model: Model, folder: Path, method: str, cache: Path) -> dict[str, Any]:
    """Its distortion is measured on a sample. A Poincaré model of two dimensions is its own map."""
    status = (folder / "vectors.npy").stat()
    kept = cache / f"{short_hash([model.name, status.st_size, status.st_mtime_ns, method, fingerprint(__name__)])}.json"
    if not kept.exists():
        rows = Lookup(model.embedding, None).rows[:MAPPED]
        if len(rows) < FEWEST or model.vectors.shape[1] < 2:
            raise UserError(f"a map takes two dimensions and {FEWEST} words; choose another model")
        words, vectors = [model.words[row] for row in rows], unit_rows(model.vectors[rows])
        is_disc = model.embedding.geometry == "poincare" and vectors.shape[1] == 2
        points = model.vectors[rows] if is_disc else _points(vectors, method)
        sample = np.random.default_rng(0).permutation(len(rows))[:MEASURED]
        measures = {} if is_disc else distortion(vectors[sample], points[sample])
        x, y = points.astype(np.float64).round(4).T.tolist()
        write_json(
            kept,
            {
                "word": words,
                "x": x,
                "y": y,
                "group": named_groups(words, vectors, GROUPS),
                "distortion": measures,
                "disc": is_disc,
            },
        )
    found: dict[str, Any] = read_json(kept)
    return found
