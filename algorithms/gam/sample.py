"""One member's share of the training set: its distinct rows and its usable functions."""

import numpy as np
from numba import uint64

from ensembench.algorithms.jit import kernel

MIN_DISTINCT = 4  # R's rule: a column with fewer distinct values is not smoothed


@kernel
def merge_rows(
    lines: np.ndarray, which: np.ndarray, y: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One row for each pattern of class and values, with the pattern's total count.

    `lines` is the design viewed as uint32, and `which` lists the member's lines in it. A pattern
    is known by a 64-bit hash.
    """
    n_rows = len(y)
    hashes = np.empty(n_rows, np.uint64)
    for row in range(n_rows):
        hashes[row] = uint64(y[row] + 1) << uint64(32)
    for line in which:
        bits = lines[line]
        for row in range(n_rows):
            mixed = (hashes[row] ^ uint64(bits[row])) * uint64(0x9E3779B97F4A7C15)
            hashes[row] = mixed ^ (mixed >> uint64(29))

    size = 4
    while size < 2 * n_rows:
        size *= 2
    table = np.empty(size, np.int32)
    for entry in range(size):
        table[entry] = -1
    rows, totals = np.empty(n_rows, np.uint64), np.empty(n_rows, np.float64)
    found, mask = 0, uint64(size - 1)
    for row in range(n_rows):
        if counts[row] > 0:
            slot = (hashes[row] >> uint64(20)) & mask
            while table[slot] >= 0 and hashes[rows[table[slot]]] != hashes[row]:
                slot = (slot + uint64(1)) & mask
            if table[slot] < 0:
                table[slot], rows[found], totals[found] = found, row, 0.0
                found += 1
            totals[table[slot]] += counts[row]
    return rows[:found], totals[:found]


@kernel
def gather_terms(
    design: np.ndarray, starts: np.ndarray, df: np.ndarray, columns: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The member's own design, with the intercept first.

    A column that is constant on `rows` is left out, one with few values keeps only its line, and
    df is capped at the number of values less one. Returns the design (functions, rows),
    the functions' places in `design`, where each term starts among them, and each term's df.
    """
    functions = np.empty(len(design), np.int32)
    bounds = np.empty(len(columns) + 2, np.int64)
    term_df = np.empty(len(columns) + 1, np.float64)
    seen = np.empty(len(design) + MIN_DISTINCT, np.float32)
    functions[0], bounds[0], bounds[1], term_df[0] = 0, 0, 1, 1.0
    size = terms = 1
    for column in columns:
        line, width = starts[column], starts[column + 1] - starts[column]
        distinct = 0
        for row in rows:
            value, is_new = design[line, row], True
            for k in range(distinct):
                is_new &= seen[k] != value
            seen[distinct] = value
            distinct += is_new
            if distinct > width:
                break
        if distinct < 2:
            continue
        for k in range(width if distinct >= MIN_DISTINCT else 1):
            functions[size] = line + k
            size += 1
        # Interpolation needs lambda = 0, so stop just short of it.
        term_df[terms] = min(df[column], distinct - 1.001)
        terms += 1
        bounds[terms] = size

    x = np.empty((size, len(rows)), np.float32)
    for k in range(size):
        source, target = design[functions[k]], x[k]
        for i in range(len(rows)):
            target[i] = source[rows[i]]
    return x, functions[:size], bounds[: terms + 1], term_df[:terms]
