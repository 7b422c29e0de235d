"""The co-occurrences as GloVe's steps, in an order that suits the cache, and in bounded memory."""

import os
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from notevec.config.methods import GloVe
from notevec.jit import kernel
from notevec.kernels import portable
from notevec.kernels.portable import below, random_bits
from notevec.train.cooccurrence import CELL, Cells

STEP = np.dtype([("word", np.int32), ("context", np.int32), ("target", np.float32), ("weight", np.float32)])
PART_CELLS = 2**24  # with their steps, 0.9 GB
_REUSE = 8  # steps for each word of a tile
_CHUNK, _STRIPE = 2**14, 2**10


@kernel
def _tile(
    cells: Cells, targets: NDArray[np.float32], weights: NDArray[np.float32], group: NDArray[np.int32],
    groups: int, columns: int, state: np.uint64, steps: Cells,
) -> NDArray[np.int64]:  # fmt: skip
    """Fill `steps` with both triangles, shuffled within tiles, and return where each tile starts."""
    starts = np.zeros(groups * columns + 1, np.int64)
    first_tile, tile_column = group * np.int32(columns), group % np.int32(columns)
    for cell in cells:
        row, column = cell["row"], cell["column"]
        starts[first_tile[row] + tile_column[column] + 1] += 1
        starts[first_tile[column] + tile_column[row] + 1] += row != column
    for tile in range(groups * columns):
        starts[tile + 1] += starts[tile]
    free = starts.copy()
    for index in range(len(cells)):
        word, context = cells[index]["row"], cells[index]["column"]
        for _ in range(1 + (word != context)):
            tile = first_tile[word] + tile_column[context]
            step = steps[free[tile]]
            step["word"], step["context"] = word, len(group) + context
            step["target"], step["weight"] = targets[index], weights[index]
            free[tile] += 1
            word, context = context, word
    fields = steps.view(np.int64).reshape(-1, 2)
    for tile in range(groups * columns):
        for last in range(starts[tile] + 1, starts[tile + 1]):
            other = starts[tile] + below(random_bits(state, last), last - starts[tile] + 1)
            for half in range(2):
                fields[last, half], fields[other, half] = fields[other, half], fields[last, half]
    return starts


def _targets_and_weights(cells: Cells, settings: GloVe) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    targets, weights = np.empty((2, len(cells)), np.float32)
    for start in range(0, len(cells), _CHUNK):
        counts = cells["count"][start : start + _CHUNK]
        targets[start : start + _CHUNK] = portable.log(counts)
        weights[start : start + _CHUNK] = portable.power(
            np.minimum(counts / settings.x_max, 1), settings.weight_exponent
        )
    return targets, weights


def _part(cells: Cells, number: int, parts: int) -> Cells:
    """Every `parts`-th stripe of the cells. A file is read, since its mapped pages would count as our memory."""
    starts = range(number * _STRIPE, len(cells), parts * _STRIPE)
    if not isinstance(cells, np.memmap):
        return cells if parts == 1 else np.concatenate([cells[start : start + _STRIPE] for start in starts])
    with Path(str(cells.filename)).open("rb") as file:
        stripes = (
            os.pread(file.fileno(), _STRIPE * CELL.itemsize, cells.offset + start * CELL.itemsize) for start in starts
        )
        return np.frombuffer(bytearray().join(stripes), CELL)


class Steps:
    """The matrix as steps, shuffled within tiles. Past `PART_CELLS` it is in parts, which wait in a file."""

    def __init__(
        self,
        cells: Cells,
        settings: GloVe,
        group: NDArray[np.int32],
        groups: int,
        rng: np.random.Generator,
        spool: IO[bytes],
    ) -> None:
        self.parts, self._spool, self._places = max(-(-len(cells) // PART_CELLS), 1), spool, []
        self._room = np.empty(2 * min(len(cells), PART_CELLS + _STRIPE), STEP)
        # Among many rare words, a square tile would use each row about once. A wide one at least reuses its words'.
        columns = min(max(len(self._room) // (_REUSE * len(group)), 1), groups)
        for number in range(self.parts):
            own, state = _part(cells, number, self.parts), rng.integers(2**64, dtype=np.uint64)
            self._starts = _tile(own, *_targets_and_weights(own, settings), group, groups, columns, state, self._room)
            if self.parts > 1:
                self._places.append(spool.tell())
                spool.writelines([self._starts.data, self._room[: self._starts[-1]].view(np.uint8).data])

    def load(self, number: int) -> tuple[Cells, NDArray[np.int64]]:
        """A part's steps, and where each of its tiles starts."""
        if self.parts > 1:
            self._spool.seek(self._places[number])
            self._spool.readinto(self._starts.data)  # type: ignore[attr-defined]
            self._spool.readinto(self._room[: self._starts[-1]].view(np.uint8).data)  # type: ignore[attr-defined]
        return self._room[: self._starts[-1]], self._starts
