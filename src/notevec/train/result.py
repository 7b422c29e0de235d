"""What a trainer returns, and how it says that it failed."""

import math
from typing import NamedTuple

import numpy as np

from notevec.embedding.vectors import Embedding

LARGEST_WEIGHT = 1e4  # healthy models stay below about 20


class Trained(NamedTuple):
    embedding: Embedding
    losses: list[float]  # one an epoch; empty where the engine reports none that can be trusted


class Diverged(Exception):
    """Training blew up. The model is reported as failed, and the rest of the grid goes on."""


def check_loss(losses: list[float]) -> None:
    if not math.isfinite(losses[-1]):
        raise Diverged(f"diverged in epoch {len(losses)}; lower alpha")


def check_weights(embedding: Embedding) -> None:
    if not np.abs(embedding.vectors).max() < LARGEST_WEIGHT:
        raise Diverged("diverged; lower alpha")
