"""The memory that growing a tree works in, set aside once so that kernels allocate nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.trees.columns import N_BINS, Columns


class Workspace(NamedTuple):
    """Scratch arrays. Those marked so are all zero between searches."""

    by_bin: NDArray[np.int64]  # (drawn, N_BINS), zero
    before_bin: NDArray[np.int64]  # (drawn, N_BINS): the tally of all lower bins
    bin_sets: NDArray[np.uint64]  # (drawn,): first the occupied bins, then those to open
    by_rank: NDArray[np.int64]  # zero
    rank_bits: NDArray[np.uint64]  # which ranks are occupied, zero
    lefts: NDArray[np.int64]  # candidates: the tally that each sends left
    left_halves: NDArray[np.int32]  # the same memory
    tags: NDArray[np.int32]
    estimates: NDArray[np.float32]
    tallies: NDArray[np.int64]  # of each row
    rows: NDArray[np.uint32]  # of the tree, each node's in one run
    spare_rows: NDArray[np.uint32]
    order: NDArray[np.uint32]  # the tree's columns, shuffled as they are drawn
    waiting: NDArray[np.int64]  # a stack of nodes to split
    children: NDArray[np.int64]  # (2, branches): where each one's rows end, and its tally


def make_workspace(columns: Columns, n_drawn: int) -> Workspace:
    n_rows, n_columns = columns.bins.shape
    n_ranks = int(columns.bin_starts.max())
    n_candidates = max(3 * N_BINS * n_drawn, n_ranks) + 16
    lefts = np.ones(n_candidates, np.int64)
    return Workspace(
        np.zeros((n_drawn, N_BINS), np.int64),
        np.empty((n_drawn, N_BINS), np.int64),
        np.empty(n_drawn, np.uint64),
        np.zeros(n_ranks, np.int64),
        np.zeros(n_ranks // 64 + 1, np.uint64),
        lefts,
        lefts.view(np.int32),
        np.zeros(n_candidates, np.int32),
        np.empty(n_candidates, np.float32),
        np.empty(n_rows, np.int64),
        np.empty(n_rows + 1, np.uint32),
        np.empty(n_rows + 1, np.uint32),
        np.empty(n_columns, np.uint32),
        np.empty((n_rows + 1, 5), np.int64),
        np.empty((2, columns.n_levels.max() + 2), np.int64),
    )
