"""The exact best split of one node, found by branch and bound.

Rows are tallied by bin, and the cuts between bins are scored. A cut inside a bin can do no better
than to send all of the bin's class 1 one way and all of its class 0 the other, because scores are
convex. Only the bins whose bound reaches the best score so far are opened and tallied by rank.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel
from ensembench.algorithms.trees.columns import N_BINS, Columns
from ensembench.algorithms.trees.scores import (
    ENTROPY,
    NEWTON,
    TIE,
    Rules,
    estimate_error,
    estimate_scores,
    is_mixed,
    positives_of,
    purity,
    weight_of,
)
from ensembench.algorithms.trees.workspace import Workspace

trailing_zeros: Any = numbers.trailing_zeros
signed: Any = np.int64
_ONE = np.uint64(1)
_FEW_ROWS = 48
# A candidate's tag is slot << 7 | bin << 1 | _BOUND, or rank << 1 for a cut inside a bin.
_BOUND = 1


class Split(NamedTuple):
    score: float
    column: int  # -1 if there is no split
    rank: int  # ranks up to this one go left; unused for a nominal column
    left: int  # their tally
    precedence: int  # the lower wins a tie


@inner_kernel(forceinline=True)
def best_split(
    columns: Columns,
    tallies: NDArray,
    rows: NDArray,
    node: int,
    drawn: NDArray,
    best: Split,
    rules: Rules,
    work: Workspace,
) -> Split:
    """The best split of `rows`, whose tally is `node`, on the `drawn` columns, or else `best`."""
    _tally_bins(columns, tallies, rows, drawn, work)
    count = np.uint64(0)
    for slot in range(len(drawn)):
        column = drawn[slot]
        if columns.n_levels[column]:
            score = _score_branches(columns, tallies, rows, node, column, slot, rules, work)
            best = _better(
                best, Split(score, signed(column), 0, 0, _precedence(column, slot, rules))
            )
        else:
            # Boosting cuts only between bins: its targets have no bound of this kind.
            wide = np.uint64(0) if rules.criterion == NEWTON else columns.wide_bins[column]
            count = _list_bin_cuts(node, slot, wide, count, work)
        work.bin_sets[slot] = 0

    floor = _estimate(count, node, best.score, rules, work)
    for index in range(np.int64(count)):
        if work.estimates[index] >= floor:
            tag = work.tags[index]
            slot, bin_ = tag >> 7, np.uint64((tag >> 1) & 63)
            if tag & _BOUND:
                work.bin_sets[slot] |= _ONE << bin_
            else:
                rank = columns.bin_starts[drawn[slot], bin_ + _ONE] - 1
                best = _better(best, _cut(work.lefts[index], node, drawn[slot], slot, rank, rules))

    for slot in range(len(drawn)):
        if work.bin_sets[slot]:
            _tally_ranks(columns, tallies, rows, drawn[slot], work.bin_sets[slot], work)
            count = _list_rank_cuts(columns.bin_starts[drawn[slot]], node, slot, work)
            floor = _estimate(count, node, best.score, rules, work)
            for index in range(np.int64(count)):
                if work.estimates[index] >= floor:
                    left, rank = work.lefts[index], work.tags[index] >> 1
                    best = _better(best, _cut(left, node, drawn[slot], slot, rank, rules))
    return best


@inner_kernel(forceinline=True)
def _precedence(column: int, slot: int, rules: Rules) -> int:
    """Weka gives a tie to the lowest column. CART gives it to the first drawn: a random one."""
    return (signed(column) if rules.criterion == ENTROPY else signed(slot)) << 32


@inner_kernel(forceinline=True)
def _cut(left: int, node: int, column: int, slot: int, rank: int, rules: Rules) -> Split:
    score = purity(left, node, rules) + purity(node - left, node, rules)
    return Split(score, signed(column), rank, left, _precedence(column, slot, rules) + rank)


@inner_kernel(forceinline=True)
def _better(best: Split, rival: Split) -> Split:
    margin = -TIE if rival.precedence < best.precedence else TIE
    return rival if rival.score > best.score * (1 + margin) else best


@inner_kernel(forceinline=True)
def _tally_bins(
    columns: Columns, tallies: NDArray, rows: NDArray, drawn: NDArray, work: Workspace
) -> None:
    # Four rows at a time share the work of finding each column and its tallies.
    n_fours = len(rows) // 4 if len(rows) > _FEW_ROWS else 0
    for four in range(n_fours):
        r0, r1, r2, r3 = rows[4 * four], rows[4 * four + 1], rows[4 * four + 2], rows[4 * four + 3]
        b0, b1, b2, b3 = columns.bins[r0], columns.bins[r1], columns.bins[r2], columns.bins[r3]
        t0, t1, t2, t3 = tallies[r0], tallies[r1], tallies[r2], tallies[r3]
        for slot in range(len(drawn)):
            column, by_bin = drawn[slot], work.by_bin[slot]
            bin0, bin1, bin2, bin3 = b0[column], b1[column], b2[column], b3[column]
            by_bin[bin0] += t0
            by_bin[bin1] += t1
            by_bin[bin2] += t2
            by_bin[bin3] += t3
    rest = rows[4 * n_fours :]
    for slot in range(len(drawn)):
        # With few rows, noting the occupied bins saves a walk over the many empty ones.
        column, by_bin = drawn[slot], work.by_bin[slot]
        occupied = columns.all_bins[column] if n_fours else np.uint64(0)
        for index in range(len(rest)):
            bin_ = columns.bins[rest[index], column]
            by_bin[bin_] += tallies[rest[index]]
            occupied |= _ONE << np.uint64(bin_)
        work.bin_sets[slot] = occupied


@inner_kernel(forceinline=True)
def _list_bin_cuts(node: int, slot: int, wide: int, count: np.uint64, work: Workspace) -> np.uint64:
    """Append the cut after each bin, and two bounds for each bin that may hide a better one.

    Entries are always written, and kept by moving `count` on: a branch would be mispredicted.
    """
    by_bin, occupied, left = work.by_bin[slot], work.bin_sets[slot], 0
    while occupied:
        bin_ = trailing_zeros(occupied)
        occupied &= occupied - _ONE
        tally, by_bin[bin_] = by_bin[bin_], 0
        tag = (slot << 7) + (np.int64(bin_) << 1)
        if wide:
            work.before_bin[slot, bin_] = left
            work.lefts[count] = left + positives_of(tally)
            work.lefts[count + _ONE] = left + tally - positives_of(tally)
            work.tags[count] = work.tags[count + _ONE] = tag + _BOUND
            count += ((wide >> bin_) & np.uint64(is_mixed(tally))) << _ONE
        left += tally
        work.lefts[count], work.tags[count] = left, tag
        count += np.uint64((tally != 0) & (left != node))
    return count


@inner_kernel(forceinline=True)
def _estimate(
    count: np.uint64, node: int, best_score: float, rules: Rules, work: Workspace
) -> np.float32:
    """Estimate the candidates. Gives a floor: those under it cannot win, nor tie."""
    # Rounded up to whole vectors, whose spare lanes nobody reads.
    estimate_scores(work.left_halves, (np.int64(count) + 7) & -8, node, rules, work.estimates)
    top = np.int32(0)
    for index in range(np.int64(count)):
        # Floats that are not negative order as their bits do, and an integer maximum vectorises.
        bits = np.float32(work.estimates[index]).view(np.int32)
        top = max(top, np.int32(0) if work.tags[index] & _BOUND else bits)
    reached = max(float(np.int32(top).view(np.float32)), best_score)
    return np.float32(max(reached - estimate_error(reached, node, rules), 1e-30))


@inner_kernel(forceinline=True)
def _tally_ranks(
    columns: Columns, tallies: NDArray, rows: NDArray, column: int, opened: int, work: Workspace
) -> None:
    count = np.uint64(0)
    for index in range(len(rows)):
        work.spare_rows[count] = rows[index]
        count += (opened >> np.uint64(columns.bins[rows[index], column])) & _ONE
    ranks = columns.ranks[column]
    for index in range(np.int64(count)):
        row = work.spare_rows[index]
        rank = np.uint64(ranks[row])
        work.by_rank[rank] += tallies[row]
        work.rank_bits[rank >> np.uint64(6)] |= _ONE << (rank & np.uint64(63))


@inner_kernel(forceinline=True)
def _list_rank_cuts(bin_starts: NDArray, node: int, slot: int, work: Workspace) -> np.uint64:
    """List the cut after each occupied rank of the opened bins."""
    opened, count = work.bin_sets[slot], np.uint64(0)
    while opened:
        bin_ = trailing_zeros(opened)
        opened &= opened - _ONE
        left, end = work.before_bin[slot, bin_], np.int64(bin_starts[bin_ + _ONE])
        for word in range(np.int64(bin_starts[bin_]) >> 6, (end + 63) >> 6):
            bits = work.rank_bits[np.uint64(word)]
            if end - 64 * word < 64:  # the rest of the word is the next bin's
                bits &= (_ONE << np.uint64(end & 63)) - _ONE
            work.rank_bits[np.uint64(word)] ^= bits
            while bits:
                rank = np.uint64(64 * word) + trailing_zeros(bits)
                bits &= bits - _ONE
                left += work.by_rank[rank]
                work.by_rank[rank] = 0
                work.lefts[count], work.tags[count] = left, np.int64(rank) << 1
                count += np.uint64(left != node)
    return count


@inner_kernel(forceinline=True)
def _score_branches(
    columns: Columns,
    tallies: NDArray,
    rows: NDArray,
    node: int,
    column: int,
    slot: int,
    rules: Rules,
    work: Workspace,
) -> float:
    """The score of a branch for each level of a nominal column."""
    by_level, n_levels = work.by_bin[slot], columns.n_levels[column]
    if n_levels > N_BINS:
        for bin_ in range(N_BINS):
            by_level[bin_] = 0
        by_level = work.by_rank
        for index in range(len(rows)):
            by_level[columns.ranks[column, rows[index]]] += tallies[rows[index]]
    score = 0.0
    for level in range(n_levels):
        if weight_of(by_level[level]) and by_level[level] != node:
            score += purity(by_level[level], node, rules)
        by_level[level] = 0
    return score
