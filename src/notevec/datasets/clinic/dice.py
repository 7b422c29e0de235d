"""Random draws that repeat on every Python version."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Uses only `Random.random`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def some(self, options: Sequence[T], *, first: float, last: float) -> list[T]:
        """At least one option, shuffled; the chance of each falls evenly from `first` to `last`."""
        random = self._random
        step = (first - last) / max(len(options) - 1, 1)
        chosen: list[T] = []
        for rank, option in enumerate(options):
            if random() < first - rank * step:
                chosen.insert(int(random() * (len(chosen) + 1)), option)
        return chosen or [options[0]]
