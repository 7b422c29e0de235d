"""Poincaré embeddings (Nickel and Kiela 2017), from codes that occur together or from a hierarchy's edges.

The softmax needs exp(-distance), which is algebraic in the points, so training takes only exactly rounded steps.
"""

import math

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import Poincare
from notevec.corpus.hierarchy import Hierarchy
from notevec.corpus.tokens import TokenCorpus
from notevec.embedding.vectors import Embedding
from notevec.errors import UserError
from notevec.jit import inner, kernel
from notevec.kernels.rows import prefetch_row
from notevec.kernels.simd import prefetch
from notevec.train.cooccurrence import Cells
from notevec.train.result import Trained, check_loss
from notevec.train.windows import draw_many, noise_table

RIM = 1 - 1e-5  # no point is further out
BURN_IN_SHARE = 0.1  # of the rate, while the points find their directions
_LOSS_STRIDE, _BATCH, _LOOK_AHEAD = 16, 8192, 2
_MOST_EDGES = 2_000_000  # drawn in an epoch from the co-occurrences


@inner
def _keep_inside(points: NDArray[np.float64], row: int) -> None:
    """The last column holds 1 - |x|^2."""
    width, squared = points.shape[1] - 1, 0.0
    for axis in range(width):
        squared += points[row, axis] * points[row, axis]
    if squared > RIM * RIM:
        shrink = RIM / math.sqrt(squared)
        for axis in range(width):
            points[row, axis] *= shrink
        squared = RIM * RIM
    points[row, width] = 1 - squared


@kernel
def sweep(
    edges: NDArray[np.int32], starts: NDArray[np.int64], related: NDArray[np.int32], drawn: NDArray[np.int32],
    points: NDArray[np.float64], rate: float,
) -> float:  # fmt: skip
    """Riemannian descent on each edge in turn, against its `drawn` negatives. Return the sampled loss.

    `related[starts[u]:starts[u + 1]]` are never u's negatives.
    """
    width, negative, loss = points.shape[1] - 1, drawn.shape[1], 0.0
    rivals, change = np.empty(negative + 1, np.int64), np.empty(width)
    squares, roots, weights = np.empty(negative + 1), np.empty(negative + 1), np.empty(negative + 1)
    base, row_bytes = np.int64(points.ctypes.data), points.strides[0]
    reach = row_bytes + 56  # a row may straddle cache lines
    for edge in range(len(edges)):
        ahead = min(edge + _LOOK_AHEAD, len(edges) - 1)
        prefetch_row(base + edges[ahead, 0] * row_bytes, reach)
        prefetch(np.int64(starts.ctypes.data) + 8 * edges[min(ahead + _LOOK_AHEAD, len(edges) - 1), 0])
        prefetch(np.int64(related.ctypes.data) + 4 * starts[edges[ahead, 0]])
        for draw in range(negative):
            prefetch_row(base + drawn[ahead, draw] * row_bytes, reach)
        source, count = np.int64(edges[edge, 0]), 1
        rivals[0] = edges[edge, 1]
        for draw in range(negative):
            rival = drawn[edge, draw]
            usable = rival != source and rival != rivals[0]
            for at in range(starts[source], starts[source + 1]):
                usable &= related[at] != rival
            rivals[count] = rival
            count += usable
        room, whole = points[source, width], 0.0
        for place in range(count):
            squared = 0.0
            for axis in range(width):
                gap = points[source, axis] - points[rivals[place], axis]
                squared += gap * gap
            excess = 2 * squared / (room * points[rivals[place], width])  # cosh(distance) - 1
            squares[place], roots[place] = squared, math.sqrt(excess * (excess + 2)) + 1e-12
            weights[place] = 1 / (1 + excess + roots[place])
            whole += weights[place]
        if edge % _LOSS_STRIDE == 0:
            loss -= math.log(weights[0] / whole)
        change[:] = 0
        for place in range(count):
            rival = rivals[place]
            pull = rate * ((place == 0) - weights[place] / whole) / roots[place]
            own, other = pull / points[rival, width], pull / room
            for axis in range(width):
                u, v = points[source, axis], points[rival, axis]
                change[axis] += own * (room * (u - v) + squares[place] * u)
                points[rival, axis] = v - other * (points[rival, width] * (v - u) + squares[place] * v)
            _keep_inside(points, rival)
        for axis in range(width):
            points[source, axis] -= change[axis]
        _keep_inside(points, source)
    return loss


def fit(
    words: list[str], edges: NDArray[np.int32], settings: Poincare, seed: int, counts: NDArray[np.float32] | None = None
) -> Trained:
    """Without `counts`, the edges are all that is true: each is taken once an epoch, and none is a negative."""
    rng, size = np.random.default_rng(seed), len(words)
    points = np.ones((size, settings.vector_size + 1))
    points[:, :-1] = (rng.random((size, settings.vector_size)) - 0.5) / 500
    known = edges[np.argsort(edges[:, 0], kind="stable")] if counts is None else edges[:0]
    starts, related = np.searchsorted(known[:, 0], np.arange(size + 1)), known[:, 1].copy()
    uses = np.bincount(edges.ravel(), None if counts is None else np.repeat(counts, 2), size)
    noise = noise_table(uses + 1e-9, 1.0)
    cumulative = None if counts is None else np.cumsum(counts, dtype=np.float64)
    losses: list[float] = []
    for epoch in range(-settings.burn_in, settings.epochs):
        if cumulative is None:
            order = rng.permutation(len(edges))
        else:
            draws = min(int(cumulative[-1]) + 1, _MOST_EDGES)
            order = rng.permutation(
                np.searchsorted(cumulative, (np.arange(draws) + rng.random()) / draws * cumulative[-1])
            )
        rate = settings.alpha * (BURN_IN_SHARE if epoch < 0 else 1 - epoch / settings.epochs)
        loss = 0.0
        for batch in np.split(np.take(edges, order, axis=0), range(_BATCH, len(order), _BATCH)):
            drawn = draw_many(noise, len(batch) * settings.negative, rng.integers(2**64, dtype=np.uint64))
            loss += sweep(batch, starts, related, drawn.reshape(len(batch), -1), points, rate)
        losses.append(loss / -(-len(order) // _LOSS_STRIDE))
        check_loss(losses)
    return Trained(Embedding(words, points[:, :-1].astype(np.float32), geometry="poincare"), losses)


def hierarchy_edges(codes: list[str], tree: Hierarchy) -> tuple[list[str], NDArray[np.int32]]:
    """The codes and their ancestors, with an edge from each to every ancestor."""
    nodes = list(dict.fromkeys([*codes, *(ancestor for code in codes for ancestor in tree.ancestors(code))]))
    row = {node: place for place, node in enumerate(nodes)}
    return nodes, np.array([(row[node], row[above]) for node in nodes for above in tree.ancestors(node)], np.int32)


def train(corpus: TokenCorpus, settings: Poincare, seed: int, cells: Cells | None = None) -> Trained:
    words = corpus.vocabulary(settings.min_count)
    if cells is None:
        assert corpus.folder
        words, edges = hierarchy_edges(words, Hierarchy.load(corpus.folder))
        counts = None
    else:
        cells = cells[cells["row"] != cells["column"]]
        pairs = np.column_stack([cells["row"], cells["column"]])
        edges, counts = np.concatenate([pairs, pairs[:, ::-1]]), np.tile(cells["count"], 2)
    if not len(edges):
        raise UserError(
            "no two codes occur together; check the patient column, or lower min_count"
            if counts is not None
            else "`edges: hierarchy` needs ICD codes, or the corpus's own `hierarchy` file"
        )
    return fit(words, edges, settings, seed, counts)


def warm_up(corpus: TokenCorpus) -> None:
    fit(corpus.words, np.array([[0, 1]], np.int32), Poincare(epochs=1, burn_in=0), 0)
