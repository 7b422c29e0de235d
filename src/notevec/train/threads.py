"""An epoch's batches on one thread or several. Kernels release Python's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from notevec.progress import Progress

Result = TypeVar("Result")


def share_out(
    workers: Sequence[Callable[..., Result]], batches: Sequence[tuple[Any, ...]], progress: Progress, share: float = 1
) -> list[Result]:
    """Each worker takes the next batch when it is free; one alone takes them in order. They are `share` of a step."""
    waiting = iter(batches)

    def work(worker: Callable[..., Result]) -> list[Result]:
        results = []
        for batch in waiting:
            results.append(worker(*batch))
            progress.advance(share / len(batches))
        return results

    with ThreadPoolExecutor(len(workers)) as pool:
        return [result for own in (pool.map if len(workers) > 1 else map)(work, workers) for result in own]
