"""The smoothing parameter that gives a term its degrees of freedom under the working weights."""

import numpy as np
from numba import uint64

from ensembench.algorithms.gam.dense import FAST
from ensembench.algorithms.jit import inner_kernel

SMALLEST = 1e-12  # of the trace; rounding error decides below this


@inner_kernel(fastmath=FAST, forceinline=True)
def penalty_for_df(gram: np.ndarray, first: int, last: int, df: float, work: np.ndarray) -> float:
    """Solve trace(smoother) - 1 = df for lambda.

    `gram` is the lower triangle of X'WX, with the intercept in row 0, the term's line in row
    `first` and its curves up to `last`. With M the curves' block after the intercept and the line
    are projected out, df - 1 = trace(M (M + lambda)^-1). M is made tridiagonal once, after which
    the trace costs a few operations per curve.
    """
    size = last - first - 1
    line, curves = uint64(first), uint64(first + 1)
    mean = gram[line, 0] / gram[0, 0]
    spread = gram[line, line] - mean * gram[line, 0]
    per_weight = 1.0 / gram[0, 0]
    per_spread = 1.0 / spread if spread > SMALLEST * gram[line, line] else 0.0
    trace = 0.0
    for i in range(uint64(size)):
        level = gram[curves + i, 0]
        tilt = gram[curves + i, line] - mean * level
        for j in range(uint64(i + 1)):
            other = gram[curves + j, 0]
            entry = gram[curves + i, curves + j] - level * other * per_weight
            entry -= tilt * (gram[curves + j, line] - mean * other) * per_spread
            work[i, j] = work[j, i] = entry
        trace += gram[curves + i, curves + i]
    if trace <= 0.0:
        return 1.0
    _tridiagonalise(work, size)

    # Newton's method on log(lambda), from the guess that eigenvalues fall like rank^-4.
    penalty = trace * 0.2 / df**4
    for _ in range(30):
        excess, slope = _trace(work, size, penalty)
        step = min(max((excess - (df - 1.0)) / max(slope, 1e-9), -3.0), 3.0)
        penalty *= np.exp(step)
        if abs(step) < 0.05 or penalty < SMALLEST * trace:
            break
    return max(penalty, SMALLEST * trace)


@inner_kernel(fastmath=FAST, forceinline=True)
def _tridiagonalise(a: np.ndarray, size: int) -> None:
    """Householder's reduction in place. The square of entry (i, i - 1) is left in its stead."""
    spare = uint64(size)
    for back in range(size - 1):
        i = uint64(size - 1 - back)
        before = uint64(size - 2 - back)
        square = 0.0
        for j in range(i):
            square += a[i, j] * a[i, j]
        if before > 0 and square > 0.0:
            root = np.copysign(np.sqrt(square), a[i, before])
            scale = 1.0 / (square + root * a[i, before])
            a[i, before] += root
            along = 0.0
            for j in range(i):
                total = 0.0
                for k in range(i):
                    total += a[j, k] * a[i, k]
                a[spare, j] = total * scale
                along += total * scale * a[i, j]
            for j in range(i):
                a[spare, j] -= 0.5 * along * scale * a[i, j]
            for j in range(i):
                u, v = a[i, j], a[spare, j]
                for k in range(i):
                    a[j, k] -= u * a[spare, k] + v * a[i, k]
        a[i, before] = square


@inner_kernel(fastmath=FAST, forceinline=True)
def _trace(a: np.ndarray, size: int, penalty: float) -> tuple[float, float]:
    """trace(M (M + lambda)^-1) and minus its derivative in log(lambda).

    Both come from derivatives of log det(M + lambda), the sum of the logs of its pivots.
    """
    inverse = rate = bend = first = second = 0.0
    for i in range(size):
        coupling = a[i, i - 1] * inverse if i else 0.0
        inverse = 1.0 / (a[i, i] + penalty - coupling)
        bend = coupling * (bend - 2.0 * rate * rate) * inverse
        rate = (1.0 + coupling * rate) * inverse
        first += rate
        second += rate * rate - bend
    return size - penalty * first, penalty * (first - penalty * second)
