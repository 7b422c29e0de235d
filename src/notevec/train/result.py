"""What a trainer returns, and how it says that it failed."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.vectors import Embedding

LARGEST_WEIGHT = 1e4  # healthy models stay below about 20


class Trained(NamedTuple):
    embedding: Embedding
    losses: list[float]  # one an epoch; empty where the engine reports none that can be trusted
    extras: Mapping[str, NDArray[np.float32]] = {}  # further arrays to keep beside the vectors


class Diverged(Exception):
    """Training blew up. The model is reported as failed, and the rest of the grid goes on."""


def check_loss(losses: list[float]) -> None:
    if not math.isfinite(losses[-1]):
        raise Diverged(f"diverged in epoch {len(losses)}; lower alpha")


def check_weights(embedding: Embedding) -> None:
    if not np.abs(embedding.vectors).max() < LARGEST_WEIGHT:
        raise Diverged("diverged; lower alpha")
