"""Each column as dense ranks, and as at most 64 bins of neighbouring ranks.

This is done once per training set. Growing a tree then needs no sorting.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel

N_BINS = 64  # so that a set of bins is one machine word
_HEAVY_SHARE = 1 / 16


class Columns(NamedTuple):
    bins: NDArray[np.uint8]  # (rows, columns)
    ranks: NDArray[np.uint32]  # (columns, rows); of a nominal column, its level codes
    distinct: NDArray[np.float64]  # (columns, rows): the value of each rank
    bin_starts: NDArray[np.uint32]  # (columns, N_BINS + 1): the first rank of each bin
    all_bins: NDArray[np.uint64]  # (columns,) the set of bins in use
    wide_bins: NDArray[np.uint64]  # (columns,) the set of bins that hold several ranks
    n_levels: NDArray[np.int64]  # (columns,), 0 for a numeric column


def rank_columns(by_column: NDArray[np.float64], n_levels: NDArray[np.int64]) -> Columns:
    """`by_column` is (columns, rows)."""
    by_column = np.ascontiguousarray(by_column)
    n_columns, n_rows = by_column.shape
    columns = Columns(
        np.empty((n_rows, n_columns), np.uint8),
        np.empty((n_columns, n_rows), np.uint32),
        np.empty((n_columns, n_rows)),
        np.zeros((n_columns, N_BINS + 1), np.uint32),
        np.zeros(n_columns, np.uint64),
        np.zeros(n_columns, np.uint64),
        n_levels,
    )
    bins = np.empty((n_columns, n_rows), np.uint8)
    counts = np.empty(max(n_rows, n_levels.max()), np.int64)
    _fill(by_column, np.argsort(by_column, axis=1), columns, bins, counts)
    columns.bins[:] = bins.T
    return columns


@kernel
def _fill(
    by_column: NDArray, orders: NDArray, columns: Columns, bins: NDArray, counts: NDArray
) -> None:
    for column in range(len(by_column)):
        values, order, ranks = by_column[column], orders[column], columns.ranks[column]
        n_ranks = columns.n_levels[column]
        for rank in range(len(counts)):
            counts[rank] = 0
        if n_ranks:
            for row in range(len(values)):
                ranks[row] = np.uint32(values[row])
                counts[ranks[row]] += 1
        else:
            previous = -np.inf
            for row in order:
                n_ranks += values[row] > previous
                previous = values[row]
                ranks[row] = n_ranks - 1
                columns.distinct[column, n_ranks - 1] = previous
                counts[n_ranks - 1] += 1
        starts = columns.bin_starts[column]
        for index in range(_cut_into_bins(counts[:n_ranks], len(values), starts)):
            bit = np.uint64(1) << np.uint64(index)
            columns.all_bins[column] |= bit
            if starts[index + 1] - starts[index] > 1:
                columns.wide_bins[column] |= bit
            for rank in range(starts[index], starts[index + 1]):
                counts[rank] = index
        for row in range(len(values)):
            bins[column, row] = counts[ranks[row]]


@inner_kernel
def _cut_into_bins(counts: NDArray, n_rows: int, starts: NDArray) -> int:
    """Write each bin's first rank, then the end, into `starts`. Gives the number of bins.

    The choice affects only speed. Bins narrow towards the tails, where a few rows move a score
    most, and a value that many rows share gets a bin to itself.
    """
    heavy = n_rows * _HEAVY_SHARE
    n_light_bins, n_light_rows = N_BINS, n_rows
    for count in counts:
        if count > heavy:
            n_light_bins -= 2
            n_light_rows -= count
    n_bins, n_edges, passed, edge, after_heavy = 0, 0, 0, 0.0, True
    for rank in range(len(counts)):
        is_heavy = counts[rank] > heavy
        at_edge = passed >= edge and n_edges < n_light_bins
        if at_edge:
            n_edges += 1
            share = n_edges / n_light_bins
            edge = n_light_rows * (0.25 * share + 0.375 * (1 - math.cos(math.pi * share)))
        if at_edge or is_heavy or after_heavy or len(counts) <= N_BINS:
            starts[n_bins] = rank
            n_bins += 1
        passed += 0 if is_heavy else counts[rank]
        after_heavy = is_heavy
    starts[n_bins] = len(counts)
    return n_bins
