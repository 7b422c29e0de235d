"""The random rows that training starts from."""

import numpy as np
from numpy.typing import NDArray

from notevec.kernels.simd import aligned_rows


def initial_rows(rows: int, width: int, rng: np.random.Generator) -> NDArray[np.float32]:
    table = aligned_rows(rows, width)
    rng.random(dtype=np.float32, out=table)
    table -= np.float32(0.5)
    table *= np.float32(2 / width)
    table[:, width:] = 0
    return table
