"""One step of local scoring: a penalised weighted least-squares fit of all terms at once."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from ensembench.algorithms.gam.dense import (
    FAST,
    MARGIN,
    add_gram,
    cholesky,
    clear,
    dot,
    padded,
    solve,
)
from ensembench.algorithms.gam.smoothing import penalty_for_df
from ensembench.algorithms.jit import inner_kernel

CHUNK = 256  # rows whose weighted design stays in cache
DAMPING = 1e-9  # on a line's step, not on its coefficient, so it cannot move the solution
ALIASED = 1e-11  # share of a line's sum of squares that earlier lines must leave unexplained
ROUNDING = 1e-15


class Workspace(NamedTuple):
    """Room for one member's fit. `rows`, `roots` and `pulls` describe the rows that count."""

    rows: np.ndarray
    roots: np.ndarray  # square roots of the working weights
    pulls: np.ndarray  # working residuals, times `roots`
    scaled: np.ndarray  # (functions + 1, rows of a chunk): the design times `roots`, then `pulls`
    turned: np.ndarray  # (rows, functions), for a solve in the rows' space
    gram: np.ndarray
    low: np.ndarray
    ridge: np.ndarray  # (functions,) what is added to the diagonal
    penalties: np.ndarray  # (functions,) lambda for a curve, 0 for a line


@inner_kernel(_nrt=True)
def make_workspace(size: int, n_rows: int) -> Workspace:
    side, few = padded(size) + MARGIN, padded(min(size, n_rows)) + MARGIN
    return Workspace(
        np.empty(n_rows, np.uint64),
        np.empty(n_rows, np.float64),
        np.empty(n_rows, np.float64),
        np.empty((side, max(few, min(padded(n_rows), CHUNK) + MARGIN)), np.float64),
        np.empty((few, side), np.float64),
        np.empty((side, side), np.float64),
        np.empty((side, side), np.float64),
        np.empty(size, np.float64),
        np.empty(size, np.float64),
    )


@inner_kernel(fastmath=FAST, forceinline=True)
def _scale(x: np.ndarray, which: np.ndarray, first: int, count: int, work: Workspace) -> None:
    """Fill `work.scaled` from `count` of the rows that count, for the functions in `which`."""
    scaled, rows, roots, start = work.scaled, work.rows, work.roots, uint64(first)
    is_run = rows[first + count - 1] - rows[first] == uint64(count - 1)
    offset, size = rows[first], uint64(len(which))
    for k in range(size):
        function = uint64(which[k])
        if is_run:
            for i in range(uint64(count)):
                scaled[k, i] = x[function, offset + i] * roots[start + i]
        else:
            for i in range(uint64(count)):
                scaled[k, i] = x[function, rows[start + i]] * roots[start + i]
    for i in range(uint64(count)):
        scaled[size, i] = work.pulls[start + i]
    for k in range(uint64(size + uint64(1))):
        for i in range(uint64(count), uint64(padded(count))):
            scaled[k, i] = 0.0
    _blank(scaled, len(which) + 1, padded(count))


@inner_kernel
def _blank(a: np.ndarray, row: int, length: int) -> None:
    """Zero the two rows that the last tile may read."""
    for i in range(uint64(length)):
        a[uint64(row), i] = a[uint64(row + 1), i] = 0.0


@inner_kernel
def _weighted_gram(x: np.ndarray, which: np.ndarray, count: int, work: Workspace) -> None:
    """X'WX in `work.gram`, and below it the score X'Wr."""
    clear(work.gram, len(which) + 1)
    for first in range(0, count, CHUNK):
        length = min(CHUNK, count - first)
        _scale(x, which, first, length, work)
        add_gram(work.scaled, np.int64(0), len(which) + 1, length, work.gram)


@inner_kernel
def find_aliased(
    x: np.ndarray, bounds: np.ndarray, count: int, work: Workspace, is_aliased: np.ndarray
) -> None:
    """Mark each term whose line is a combination of earlier lines. As in R, it will get none."""
    _weighted_gram(x, bounds[:-1], count, work)
    cholesky(work.gram, len(is_aliased), ALIASED, work.low)
    for term in range(len(is_aliased)):
        is_aliased[term] = work.low[term, term] == 0.0


@inner_kernel(fastmath=FAST, forceinline=True)
def newton_step(
    x: np.ndarray,
    every: np.ndarray,
    bounds: np.ndarray,
    df: np.ndarray,
    is_aliased: np.ndarray,
    count: int,
    coefficients: np.ndarray,
    work: Workspace,
    step: np.ndarray,
) -> None:
    """Set each term's lambda for its df, then solve (X'WX + P) step = X'Wr - P coefficients."""
    size, gram, ridge, penalties = len(x), work.gram, work.ridge, work.penalties
    is_wide = count < 0.9 * size
    if is_wide:
        _term_grams(x, every, bounds, count, work)
    else:
        _weighted_gram(x, every, count, work)

    for term in range(len(df)):
        line, end = bounds[term], bounds[term + 1]
        penalties[line] = 0.0
        ridge[line] = (gram[line, line] + gram[0, 0]) * (1e30 if is_aliased[term] else DAMPING)
        if end > line + 1:
            penalty = penalty_for_df(gram, line, end, df[term], work.low)
            for k in range(line + 1, end):
                penalties[k] = ridge[k] = penalty

    if is_wide:
        _solve_in_rows(size, count, coefficients, work, step)
    else:
        for k in range(size):
            step[k] = gram[size, k] - penalties[k] * coefficients[k]
            gram[k, k] += ridge[k]
        cholesky(gram, size, ROUNDING, work.low)
        solve(work.low, size, step)


@inner_kernel(fastmath=FAST, forceinline=True)
def _term_grams(
    x: np.ndarray, every: np.ndarray, bounds: np.ndarray, count: int, work: Workspace
) -> None:
    """Only what lambda needs of X'WX: each term with itself and with the intercept."""
    gram = work.gram
    _scale(x, every, np.int64(0), count, work)
    for term in range(len(bounds) - 1):
        line, end = bounds[term], bounds[term + 1]
        for i in range(uint64(line), uint64(end + 2)):
            for j in range(uint64(line), uint64(end + 2)):
                gram[i, j] = 0.0
        add_gram(work.scaled, line, end, count, gram)
        for k in range(uint64(line), uint64(end)):
            gram[k, 0] = dot(work.scaled, k, work.roots, uint64(count))


@inner_kernel(fastmath=FAST, forceinline=True)
def _solve_in_rows(
    size: int, count: int, coefficients: np.ndarray, work: Workspace, step: np.ndarray
) -> None:
    """The same step by Woodbury's identity, for more functions than rows.

    With S the scaled design, R the ridge and b the curves' coefficients, the step is
    R^-1 S (S' R^-1 S + I)^-1 (pulls + S'b) - b.
    """
    scaled, turned, gram, targets = work.scaled, work.turned, work.gram, work.pulls
    for k in range(uint64(size)):
        weight = 1.0 / np.sqrt(work.ridge[k])
        curve = coefficients[k] if work.penalties[k] > 0.0 else 0.0
        step[k] = -curve
        for i in range(uint64(count)):
            targets[i] += curve * scaled[k, i]
        for i in range(uint64(count)):
            turned[i, k] = weight * scaled[k, i]
    for i in range(uint64(count)):
        for k in range(uint64(size), uint64(padded(size))):
            turned[i, k] = 0.0
    _blank(turned, count, padded(size))
    clear(gram, count)
    add_gram(turned, np.int64(0), count, size, gram)
    for i in range(uint64(count)):
        gram[i, i] += 1.0
    cholesky(gram, count, ROUNDING, work.low)
    solve(work.low, count, targets)
    for k in range(uint64(size)):
        step[k] += dot(scaled, k, targets, uint64(count)) / work.ridge[k]
