"""The update that word2vec and fastText share: some input rows against six output rows.

The words of a window share their negatives (Ji et al. 2016), which makes a window a small matrix
product. All rows are given by address.
"""

from typing import Any

from notevec.jit import inner
from notevec.kernels.portable import sigmoid
from notevec.kernels.simd import (
    VECTOR_BYTES,
    add,
    fma,
    load,
    load_address,
    load_float,
    multiply,
    prefetch,
    splat,
    store,
    subtract,
    totals,
)

OUTPUTS = 6  # with their six changes and an input, they fill about half of AVX-512's registers
ERROR_LANES = 8  # floats in the error buffer for each input

Six = tuple[Any, Any, Any, Any, Any, Any]


@inner
def _load_six(rows: Six, at: int) -> Six:
    a, b, c, d, e, f = rows
    return load(a + at), load(b + at), load(c + at), load(d + at), load(e + at), load(f + at)


@inner
def _fma_six(x: Any, a: Six, b: Six) -> Six:
    return (
        fma(x, a[0], b[0]), fma(x, a[1], b[1]), fma(x, a[2], b[2]),
        fma(x, a[3], b[3]), fma(x, a[4], b[4]), fma(x, a[5], b[5]),
    )  # fmt: skip


@inner
def _splat_six(at: int) -> Six:
    return (
        splat(load_float(at)), splat(load_float(at + 4)), splat(load_float(at + 8)),
        splat(load_float(at + 12)), splat(load_float(at + 16)), splat(load_float(at + 20)),
    )  # fmt: skip


@inner
def _zero_six() -> Six:
    zero = splat(0.0)
    return zero, zero, zero, zero, zero, zero


@inner
def add_into(address: int, lanes: Any) -> None:
    store(address, add(load(address), lanes))


@inner
def find_errors(inputs: int, count: int, outputs: Six, labels: Any, rate: float, errors: int, row_bytes: int) -> None:
    """Write rate * (label - sigmoid(input . output)) to `errors`, two inputs at a time."""
    for pair in range(0, count, 2):
        first = load_address(inputs + 8 * pair)
        second = load_address(inputs + 8 * min(pair + 1, count - 1))
        first_dots = second_dots = _zero_six()
        for at in range(0, row_bytes, VECTOR_BYTES):
            output = _load_six(outputs, at)
            first_dots = _fma_six(load(first + at), output, first_dots)
            second_dots = _fma_six(load(second + at), output, second_dots)
        error = subtract(labels, sigmoid(totals(first_dots, second_dots)))
        store(errors + 4 * ERROR_LANES * pair, multiply(error, splat(rate)))


@inner
def apply_errors(inputs: int, count: int, outputs: Six, errors: int, upcoming: Six, row_bytes: int) -> None:
    """Move inputs and outputs towards each other in one pass, while the `upcoming` outputs are fetched."""
    for at in range(0, row_bytes, VECTOR_BYTES):
        for row in upcoming:
            prefetch(row + at)
        output, change = _load_six(outputs, at), _zero_six()
        for index in range(count):
            address = load_address(inputs + 8 * index) + at
            error, old = _splat_six(errors + 4 * ERROR_LANES * index), load(address)
            change = _fma_six(old, error, change)
            new = fma(error[2], output[2], fma(error[1], output[1], fma(error[0], output[0], old)))
            new = fma(error[5], output[5], fma(error[4], output[4], fma(error[3], output[3], new)))
            store(address, new)
        # Added to what is there now, since a negative can be drawn twice.
        add_into(outputs[0] + at, change[0])
        add_into(outputs[1] + at, change[1])
        add_into(outputs[2] + at, change[2])
        add_into(outputs[3] + at, change[3])
        add_into(outputs[4] + at, change[4])
        add_into(outputs[5] + at, change[5])


@inner
def average_rows(rows: int, count: int, mean: int, copy: int, row_bytes: int) -> None:
    """Write the mean of the rows twice: `copy` later tells how far `mean` has moved."""
    share = splat(1 / count)
    for at in range(0, row_bytes, 2 * VECTOR_BYTES):
        after = min(at + VECTOR_BYTES, row_bytes - VECTOR_BYTES)  # two vectors for each address that is read
        even = odd = next_even = next_odd = splat(0.0)
        for index in range(0, count - 1, 2):
            one, other = load_address(rows + 8 * index), load_address(rows + 8 * index + 8)
            even, next_even = add(even, load(one + at)), add(next_even, load(one + after))
            odd, next_odd = add(odd, load(other + at)), add(next_odd, load(other + after))
        if count % 2:
            one = load_address(rows + 8 * count - 8)
            even, next_even = add(even, load(one + at)), add(next_even, load(one + after))
        for target in (mean, copy):
            store(target + at, multiply(add(even, odd), share))
            store(target + after, multiply(add(next_even, next_odd), share))


@inner
def weigh_rows(rows: int, weights: int, count: int, whole: float, mean: int, copy: int, row_bytes: int) -> None:
    """As `average_rows`, with a float32 weight for each row. `whole` is their sum."""
    share, last = splat(1 / whole), row_bytes - VECTOR_BYTES
    for a in range(0, row_bytes, 4 * VECTOR_BYTES):  # four sums at a time hide the wait for each
        b, c, d = min(a + VECTOR_BYTES, last), min(a + 2 * VECTOR_BYTES, last), min(a + 3 * VECTOR_BYTES, last)
        sum_a = sum_b = sum_c = sum_d = splat(0.0)
        for index in range(count):
            weight, row = splat(load_float(weights + 4 * index)), load_address(rows + 8 * index)
            sum_a, sum_b = fma(weight, load(row + a), sum_a), fma(weight, load(row + b), sum_b)
            sum_c, sum_d = fma(weight, load(row + c), sum_c), fma(weight, load(row + d), sum_d)
        for at, value in ((a, sum_a), (b, sum_b), (c, sum_c), (d, sum_d)):
            store(mean + at, multiply(value, share))
            store(copy + at, multiply(value, share))


@inner
def spread_change(rows: int, count: int, mean: int, copy: int, row_bytes: int) -> None:
    """Move each row as far as its mean has moved, as word2vec's CBOW and fastText do."""
    paired = row_bytes - row_bytes % (2 * VECTOR_BYTES)
    for at in range(0, paired, 2 * VECTOR_BYTES):
        after = at + VECTOR_BYTES
        change, next_change = (
            subtract(load(mean + at), load(copy + at)),
            subtract(load(mean + after), load(copy + after)),
        )
        for index in range(count):
            row = load_address(rows + 8 * index)
            add_into(row + at, change)
            add_into(row + after, next_change)
    for at in range(paired, row_bytes, VECTOR_BYTES):
        change = subtract(load(mean + at), load(copy + at))
        for index in range(count):
            add_into(load_address(rows + 8 * index) + at, change)
