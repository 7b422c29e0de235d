"""One pass of gradient descent over a batch of windows, for skip-gram and CBOW, with or without subwords."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from notevec.jit import inner, kernel
from notevec.kernels.rows import prefetch_row
from notevec.kernels.simd import LANES, VECTOR_BYTES, aligned_rows, load, load_address, load_float, splat, store
from notevec.train.block import (
    ERROR_LANES,
    OUTPUTS,
    Six,
    apply_errors,
    average_rows,
    find_errors,
    spread_change,
    weigh_rows,
)

LOSS_STRIDE = 64  # the loss is measured on every 64th window, as logarithms cost more than the update
STRETCH = 256  # places; words that share n-grams cannot see each other's changes for this long
_LOOK_AHEAD, _RECENT = 2, 2048


class Parts(NamedTuple):
    """The rows of each word's n-grams. Those of word w run from `offsets[w]` to `offsets[w + 1]`."""

    rows: NDArray[np.int64]  # addresses
    copies: NDArray[np.float32]  # how many n-grams each row stands for
    offsets: NDArray[np.int64]
    sizes: NDArray[np.float32]  # for each word, the sum of its copies


NO_PARTS = Parts(np.empty(0, np.int64), np.empty(0, np.float32), np.empty(0, np.int64), np.empty(0, np.float32))


@inner
def compose(parts: Parts, word: int, mean: int, copy: int, row_bytes: int) -> None:
    start, stop = parts.offsets[word], parts.offsets[word + 1]
    rows, copies = np.int64(parts.rows.ctypes.data) + 8 * start, np.int64(parts.copies.ctypes.data) + 4 * start
    weigh_rows(rows, copies, stop - start, parts.sizes[word], mean, copy, row_bytes)


def scratch_for(reach: int, width: int) -> NDArray[np.float32]:
    """Two rows for CBOW's mean, and two for each slot of the ring."""
    return aligned_rows(2 + 2 * (STRETCH + 2 * reach + 1), width)


@inner
def _repeats(words: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """For each place: where its word first stands in its stretch, and whether this is the last time."""
    origins, is_last, recent = np.arange(len(words)), np.ones(len(words), np.bool_), np.full(_RECENT, -1)
    for place, word in enumerate(words):
        before = recent[word % _RECENT]  # two words with one entry only lose the saving
        if before >= place - place % STRETCH and words[before] == word:
            origins[place], is_last[before] = origins[before], False
        recent[word % _RECENT] = place
    return origins, is_last


@inner
def _output_rows(outputs: NDArray[np.int32], at: int, base: int, row_bytes: int) -> Six:
    return (
        base + outputs[at] * row_bytes, base + outputs[at + 1] * row_bytes,
        base + outputs[at + 2] * row_bytes, base + outputs[at + 3] * row_bytes,
        base + outputs[at + 4] * row_bytes, base + outputs[at + 5] * row_bytes,
    )  # fmt: skip


@kernel
def sweep(
    words: NDArray[np.int32],
    spans: NDArray[np.int32],
    outputs: NDArray[np.int32],
    input_table: NDArray[np.float32],
    output_table: NDArray[np.float32],
    parts: Parts,
    scratch: NDArray[np.float32],
    reach: int,
    cbow: bool,
    first_rate: float,
    last_rate: float,
) -> tuple[float, int]:
    """Train on each window in turn. Return the sampled loss, and how many predictions it covers.

    `outputs` holds each window's target and negatives, padded with the output table's last row, which
    stays zero. With `parts`, a word's mean is composed into a ring in `scratch` when it first comes within
    `reach` of the centre in a stretch of places, and its change goes back to them when it last leaves.
    """
    size, columns = len(words), outputs.shape[1]
    flat_outputs = outputs.reshape(-1)
    row_bytes = input_table.strides[0]
    input_base, output_base = np.int64(input_table.ctypes.data), np.int64(output_table.ctypes.data)
    spare = output_base + (len(output_table) - 1) * row_bytes
    part_base, mean = np.int64(parts.rows.ctypes.data), np.int64(scratch.ctypes.data)
    subwords, part_offsets = len(parts.rows) > 0, parts.offsets

    rows = np.empty(size + 1, np.int64)  # each position's input row, and then CBOW's mean
    slots = len(scratch) // 2 - 1
    origins, is_last = _repeats(words[: size * subwords])
    for position in range(size):
        rows[position] = (
            mean + (2 + origins[position] % slots * 2) * row_bytes
            if subwords
            else input_base + words[position] * row_bytes
        )
    rows[size] = mean
    weights = np.empty(size, np.float32)  # fastText's CBOW is the mean of all n-grams, so long words weigh more
    for position in range(size * subwords):
        weights[position] = parts.sizes[words[position]]
    row_base = np.int64(rows.ctypes.data)

    errors = np.zeros((2 * reach + 2, ERROR_LANES), np.float32)
    labels = np.zeros((2, LANES), np.float32)  # for the block that starts with the target, and for the rest
    labels[0, 0] = labels[0, ERROR_LANES] = 1
    error_base, label_base = np.int64(errors.ctypes.data), np.int64(labels.ctypes.data)
    rate_step = (last_rate - first_rate) / max(size, 1)
    loss, predictions = 0.0, 0

    for centre in range(-reach, size + reach + 1):
        entering, leaving = centre + reach, centre - reach - 1
        if not subwords:
            if entering + _LOOK_AHEAD < size:
                prefetch_row(rows[entering + _LOOK_AHEAD], row_bytes)
        else:
            if leaving >= 0 and is_last[leaving]:
                start, stop = part_offsets[words[leaving]], part_offsets[words[leaving] + 1]
                row = rows[leaving]
                spread_change(part_base + 8 * start, stop - start, row, row + row_bytes, row_bytes)
            if entering < size and origins[entering] == entering:
                compose(parts, words[entering], rows[entering], rows[entering] + row_bytes, row_bytes)
            if entering + 1 < size and origins[entering + 1] > entering:
                for part in range(part_offsets[words[entering + 1]], part_offsets[words[entering + 1] + 1]):
                    prefetch_row(load_address(part_base + 8 * part), row_bytes)
        if centre < 0 or centre >= size or spans[centre, 0] == spans[centre, 1]:
            continue

        # With the centre swapped to the front, its neighbours lie side by side.
        first, last = spans[centre, 0], spans[centre, 1]
        rows[first], rows[centre] = rows[centre], rows[first]
        neighbours, neighbour_count = row_base + 8 * (first + 1), last - first
        inputs, input_count = neighbours, neighbour_count
        if cbow:
            if subwords:
                weights[first], weights[centre] = weights[centre], weights[first]
                whole, own = np.float32(0), np.int64(weights.ctypes.data) + 4 * (first + 1)
                for neighbour in range(neighbour_count):
                    whole += load_float(own + 4 * neighbour)
                weigh_rows(neighbours, own, neighbour_count, whole, mean, mean + row_bytes, row_bytes)
                weights[first], weights[centre] = weights[centre], weights[first]
            else:
                average_rows(neighbours, neighbour_count, mean, mean + row_bytes, row_bytes)
            inputs, input_count = row_base + 8 * size, 1
        rate = np.float32(first_rate + rate_step * centre)

        for column in range(0, columns, OUTPUTS):
            at = centre * columns + column
            block = _output_rows(flat_outputs, at, output_base, row_bytes)
            ahead = min(at + _LOOK_AHEAD * OUTPUTS, size * columns - OUTPUTS)
            upcoming = _output_rows(flat_outputs, ahead, output_base, row_bytes)
            block_labels = load(label_base + VECTOR_BYTES * (column > 0))
            find_errors(inputs, input_count, block, block_labels, rate, error_base, row_bytes)
            apply_errors(inputs, input_count, block, error_base, upcoming, row_bytes)
            if spare in block:
                for offset in range(0, row_bytes, VECTOR_BYTES):
                    store(spare + offset, splat(0.0))
            if centre % LOSS_STRIDE == 0:
                predictions += input_count * (column == 0)
                for index in range(input_count):
                    likelihood = 1.0
                    for lane in range(OUTPUTS):
                        if block[lane] != spare:
                            likelihood *= max(1 - abs(errors[index, lane]) / rate, 1e-7)
                    loss -= math.log(likelihood)

        if cbow:
            spread_change(neighbours, neighbour_count, mean, mean + row_bytes, row_bytes)
        rows[first], rows[centre] = rows[centre], rows[first]

    # Numba frees an array after its last use by name, and these are otherwise used by address alone.
    return loss + 0.0 * (labels[0, 0] + rows[size]), predictions
