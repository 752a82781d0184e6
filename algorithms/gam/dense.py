"""Products and Cholesky solves for matrices of tens to hundreds of rows.

At these sizes plain register-tiled loops keep up with BLAS, and unlike BLAS they give the same
bits whatever its thread count. Work goes in tiles of 3 x 3 over lengths rounded up to LANES, so
every matrix needs MARGIN spare rows and columns. Unsigned indices let the loops vectorise.
"""

import numpy as np
from numba import uint64

from ensembench.algorithms.jit import inner_kernel

LANES = 4
MARGIN = 8
# An inner kernel with these flags must be inlined. Otherwise the process that compiles it calls
# another copy than the one that is cached, and the two round differently.
FAST = {"reassoc", "contract", "nsz", "arcp"}


@inner_kernel
def padded(length: int) -> int:
    return (length + LANES - 1) // LANES * LANES


@inner_kernel(fastmath=FAST, forceinline=True)
def _tile(a: np.ndarray, row: int, other: int, length: int) -> tuple[float, ...]:
    """The nine dot products of rows `row`.. and `other`.. of `a`, three of each."""
    i0, i1, i2 = uint64(row), uint64(row + 1), uint64(row + 2)
    j0, j1, j2 = uint64(other), uint64(other + 1), uint64(other + 2)
    s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = 0.0
    for k in range(uint64(length)):
        x0, x1, x2 = a[i0, k], a[i1, k], a[i2, k]
        y0, y1, y2 = a[j0, k], a[j1, k], a[j2, k]
        s00, s01, s02 = s00 + x0 * y0, s01 + x0 * y1, s02 + x0 * y2
        s10, s11, s12 = s10 + x1 * y0, s11 + x1 * y1, s12 + x1 * y2
        s20, s21, s22 = s20 + x2 * y0, s21 + x2 * y1, s22 + x2 * y2
    return s00, s01, s02, s10, s11, s12, s20, s21, s22


@inner_kernel(fastmath=FAST, forceinline=True)
def add_gram(a: np.ndarray, first: int, last: int, length: int, out: np.ndarray) -> None:
    """Add a[:, :length] @ a[:, :length].T to the lower triangle of out[first:last, first:last].

    `a` must be zero from `length` to padded(length). Up to two rows of `out` past `last` are
    spoilt.
    """
    for i in range(first, last, 3):
        for j in range(first, i + 1, 3):
            sums = _tile(a, i, j, padded(length))
            for k in range(9):
                out[uint64(i + k // 3), uint64(j + k % 3)] += sums[k]


@inner_kernel
def clear(a: np.ndarray, size: int) -> None:
    """Zero the part of `a` that a lower triangle of this size touches."""
    for i in range(uint64(size + 2)):
        for j in range(uint64(i + 5)):
            a[i, j] = 0.0


@inner_kernel(fastmath=FAST, forceinline=True)
def cholesky(a: np.ndarray, size: int, tolerance: float, low: np.ndarray) -> None:
    """Factor the lower triangle of a[:size, :size] into `low`, with the diagonal inverted.

    A row that is a combination of earlier rows, to within `tolerance` of its diagonal, gets a
    zero column: `solve` then gives it the coefficient zero.
    """
    clear(low, size)
    for j in range(0, size, 3):
        j0, j1, j2 = uint64(j), uint64(j + 1), uint64(j + 2)
        length = padded(j)  # the excess meets entries that are still zero
        s = _tile(low, j, j, length)
        d0 = _inverse_root(a[j0, j0] - s[0], tolerance * a[j0, j0])
        l10, l20 = (a[j1, j0] - s[3]) * d0, (a[j2, j0] - s[6]) * d0
        d1 = _inverse_root(a[j1, j1] - s[4] - l10 * l10, tolerance * a[j1, j1])
        l21 = (a[j2, j1] - s[7] - l20 * l10) * d1
        d2 = _inverse_root(a[j2, j2] - s[8] - l20 * l20 - l21 * l21, tolerance * a[j2, j2])
        for i in range(j + 3, size, 3):
            s = _tile(low, i, j, length)
            for k in range(3):
                row = uint64(i + k)
                x0 = (a[row, j0] - s[3 * k]) * d0
                x1 = (a[row, j1] - s[3 * k + 1] - x0 * l10) * d1
                low[row, j0], low[row, j1] = x0, x1
                low[row, j2] = (a[row, j2] - s[3 * k + 2] - x0 * l20 - x1 * l21) * d2
        low[j0, j0], low[j1, j1], low[j2, j2] = d0, d1, d2
        low[j1, j0], low[j2, j0], low[j2, j1] = l10, l20, l21


@inner_kernel
def _inverse_root(pivot: float, least: float) -> float:
    return 1.0 / np.sqrt(pivot) if pivot > abs(least) else 0.0


@inner_kernel(fastmath=FAST, forceinline=True)
def solve(low: np.ndarray, size: int, x: np.ndarray) -> None:
    """Overwrite x[:size] with the solution of the system that `cholesky` factored."""
    for i in range(uint64(size)):
        x[i] = (x[i] - dot(low, i, x, i)) * low[i, i]
    for back in range(size):
        row = uint64(size - 1 - back)
        x[row] *= low[row, row]
        found = x[row]
        for j in range(row):
            x[j] -= found * low[row, j]


@inner_kernel(fastmath=FAST, forceinline=True)
def dot(a: np.ndarray, row: int, x: np.ndarray, length: int) -> float:
    """a[row, :length] @ x[:length], for unsigned `row` and `length`."""
    total = 0.0
    for k in range(length):
        total += a[row, k] * x[k]
    return total
