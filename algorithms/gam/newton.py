"""One step of local scoring: a penalised weighted least-squares fit of all terms at once."""

import numpy as np

from ensembench.algorithms.gam.dense import (
    add_four_rows,
    add_mixture,
    band_product,
    cholesky,
    clear,
    four_dots,
    four_rows,
    solve,
)
from ensembench.algorithms.gam.quad import (
    LANES,
    cell,
    fma,
    if_above,
    load,
    padded,
    sqrt,
    store,
    total,
    transposed,
    zeros,
)
from ensembench.algorithms.gam.smoothing import set_penalties
from ensembench.algorithms.gam.workspace import (
    CHUNK,
    FACTORED_DIAGONAL,
    FACTORED_RIDGE,
    PENALTIES,
    RIDGE,
    SCORE,
    SPARE,
    SUMS,
    Workspace,
)
from ensembench.algorithms.jit import inner_kernel

DAMPING = 1e-9  # on a line's step, not on its coefficient, so it cannot move the solution
ALIASED = 1e-11  # share of a line's sum of squares that earlier lines must leave unexplained
ROUNDING = 1e-15
FUNCTIONS_PER_ROUND = 20  # a new factor costs about two rounds of `_refine` for this many
FEWEST_ROUNDS = 5  # that are worth starting on
UNSOLVED = 1e-4  # share of a step's sum of squares that `_refine` may leave
STALE = 10.0  # a factor is dropped once a diagonal entry has shrunk by this much


@inner_kernel(forceinline=True)
def find_aliased(
    x: np.ndarray, bounds: np.ndarray, count: int, work: Workspace, is_aliased: np.ndarray
) -> None:
    """Mark each term whose line is a combination of the intercept and earlier lines.

    As in R, such a term will get no line.
    """
    scaled, size = work.scaled, len(is_aliased)
    for first in range(0, count, CHUNK):
        length = min(CHUNK, count - first)
        for i in range(length):
            row, root = cell(work.rows, first + i), cell(work.roots, first + i)
            store(scaled, (i, padded(size) - LANES), zeros())
            scaled[i, 0] = root
            for term in range(size - 1):
                scaled[i, term + 1] = root * cell(x, (row, cell(bounds, term)))
        for i in range(0, size, LANES):
            band_product(scaled, length, i, size, 1.0, first > 0, work.gram)
    cholesky(work.gram, size, ALIASED)
    for term in range(size):
        is_aliased[term - 1] = work.gram[term, term] == 0.0


@inner_kernel(forceinline=True)
def newton_step(
    x: np.ndarray,
    bounds: np.ndarray,
    df: np.ndarray,
    is_aliased: np.ndarray,
    count: int,
    coefficients: np.ndarray,
    work: Workspace,
    step: np.ndarray,
) -> None:
    """Set each term's lambda for its df, then solve (X'WX + P) step = X'Wr - P coefficients.

    Forming X'WX is the main cost. A wide system does without it, and a tall one tries to.
    """
    size, vectors = bounds[-1], work.vectors
    penalties, ridge = vectors[PENALTIES], vectors[RIDGE]
    is_wide, n_rounds = count < 0.9 * size, size // FUNCTIONS_PER_ROUND
    may_refine = count > 2 * size and n_rounds >= FEWEST_ROUNDS and vectors[FACTORED_RIDGE, 0] > 0
    for is_whole in (not (is_wide or may_refine), True):
        gram = work.gram if is_whole else work.blocks
        _weighted_gram(x, bounds, count, is_whole, work, gram)
        set_penalties(gram, vectors[SUMS], bounds, df, work.stack, penalties)
        for term in range(len(df)):
            line = bounds[term]
            scale = gram[line, line] + vectors[SUMS, size - 1]
            ridge[line] = scale * (1e30 if is_aliased[term] else DAMPING)
            for k in range(line + 1, bounds[term + 1]):
                ridge[k] = penalties[k]
        if is_wide:
            _solve_in_rows(x, size, count, coefficients, work, step)
            return
        for k in range(0, size, LANES):
            store(step, k, load(vectors, (SCORE, k)) - load(penalties, k) * load(coefficients, k))
        if is_whole:
            break
        if _is_factor_fresh(size, work) and _refine(x, size, count, n_rounds, work, step):
            return
    for k in range(size):
        work.gram[k, k] += ridge[k]
        vectors[FACTORED_DIAGONAL, k], vectors[FACTORED_RIDGE, k] = work.gram[k, k], ridge[k]
    cholesky(work.gram, size, ROUNDING)
    solve(work.gram, work.every, size, step)


@inner_kernel(forceinline=True)
def _weighted_gram(
    x: np.ndarray, bounds: np.ndarray, count: int, is_whole: bool, work: Workspace, out: np.ndarray
) -> None:
    """X'WX in `out`, whole or only each term with itself. Also sets X'W1 and X'Wr."""
    size, scaled, sums, score = bounds[-1], work.scaled, work.vectors[SUMS], work.vectors[SCORE]
    clear(sums, size)
    clear(score, size)
    for first in range(0, count, CHUNK):
        length = min(CHUNK, count - first)
        for i in range(0, length, LANES):
            roots, pulls = load(work.roots, first + i), load(work.pulls, first + i)
            for j in range(0, size, LANES):
                r0, r1, r2, r3 = four_rows(x, work.rows, first + i, j)
                block = r0 * roots[0], r1 * roots[1], r2 * roots[2], r3 * roots[3]
                for row in range(LANES):
                    store(scaled, (i + row, j), block[row])
                store(sums, j, add_mixture(load(sums, j), roots, block))
                store(score, j, add_mixture(load(score, j), pulls, block))
        term = len(bounds) - 1 if is_whole else 0
        for i in range(0, size, LANES):
            while bounds[term] < min(i + LANES, size):
                term += 1
            band_product(scaled, length, i, bounds[term], 1.0, first > 0, out)


@inner_kernel(forceinline=True)
def _solve_in_rows(
    x: np.ndarray,
    size: int,
    count: int,
    coefficients: np.ndarray,
    work: Workspace,
    step: np.ndarray,
) -> None:
    """The step by Woodbury's identity, for more functions than rows.

    With S the scaled design, R the ridge and b the curves' coefficients, the step is
    R^-1 S' (S R^-1 S' + I)^-1 (pulls + S b) - b.
    """
    turned, gram = work.turned, work.row_gram
    rows, roots, targets = work.rows, work.roots, work.pulls
    ridge, curves = work.vectors[RIDGE], work.vectors[SPARE]
    for first in range(0, size, CHUNK):
        length = min(CHUNK, size - first)
        for k in range(0, length, LANES):
            own = load(ridge, first + k)
            scales = if_above(own, 0.0, 1.0 / sqrt(own))
            for i in range(0, count, LANES):
                r0, r1, r2, r3 = four_rows(x, rows, i, first + k)
                block = transposed(r0 * scales, r1 * scales, r2 * scales, r3 * scales)
                for row in range(LANES):
                    store(turned, (k + row, i), block[row] * load(roots, i))
        for i in range(0, count, LANES):
            band_product(turned, length, i, count, 1.0, first > 0, gram)
    for i in range(count):
        gram[i, i] += 1.0
    cholesky(gram, count, ROUNDING)

    for k in range(0, size, LANES):
        store(curves, k, if_above(load(work.vectors, (PENALTIES, k)), 0.0, load(coefficients, k)))
    for i in range(0, count, LANES):
        fitted = four_dots(x, rows, i, np.int64(0), size, curves)
        store(targets, i, fma(load(roots, i), fitted, load(targets, i)))
    solve(gram, work.every, count, targets)
    clear(step, size)
    for i in range(0, count, LANES):
        add_four_rows(x, rows, i, np.int64(0), size, load(roots, i) * load(targets, i), step)
    for k in range(size):
        step[k] = step[k] / ridge[k] - curves[k]


@inner_kernel(forceinline=True)
def _is_factor_fresh(size: int, work: Workspace) -> bool:
    """A factor far stiffer than the system, in any direction, would hide what is left to solve."""
    vectors = work.vectors
    for k in range(size):
        ridge = vectors[RIDGE, k]
        if STALE * (work.blocks[k, k] + ridge) < vectors[FACTORED_DIAGONAL, k]:
            return False
        if STALE * ridge < vectors[FACTORED_RIDGE, k]:
            return False
    return True


@inner_kernel(forceinline=True)
def _refine(
    x: np.ndarray, size: int, count: int, n_rounds: int, work: Workspace, step: np.ndarray
) -> bool:
    """Conjugate gradients, preconditioned by an earlier step's factor. False if rounds ran out.

    `step` comes in as the right-hand side.
    """
    vectors = work.vectors
    residual, direction, product = vectors[SPARE], vectors[SPARE + 1], vectors[SPARE + 2]
    for k in range(0, size, LANES):
        store(residual, k, load(step, k))
    clear(step, size)
    clear(direction, size)
    last = goal = np.inf
    for done in range(n_rounds + 1):
        for k in range(0, size, LANES):
            store(product, k, load(residual, k))
        solve(work.gram, work.every, size, product)
        left = _dot(residual, product, size)
        if done == 0:
            goal = UNSOLVED * left
        if left <= goal or done == n_rounds:
            break
        for k in range(0, size, LANES):
            store(direction, k, fma(left / last, load(direction, k), load(product, k)))
            store(product, k, load(vectors, (RIDGE, k)) * load(direction, k))
        for i in range(0, count, LANES):
            moves, roots = (
                four_dots(x, work.rows, i, np.int64(0), size, direction),
                load(work.roots, i),
            )
            add_four_rows(x, work.rows, i, np.int64(0), size, roots * roots * moves, product)
        last, length = left, left / _dot(direction, product, size)
        for k in range(0, size, LANES):
            store(step, k, fma(length, load(direction, k), load(step, k)))
            store(residual, k, fma(-length, load(product, k), load(residual, k)))
    return left <= goal


@inner_kernel
def _dot(a: np.ndarray, b: np.ndarray, size: int) -> float:
    sums = zeros()
    for k in range(0, size, LANES):
        sums = fma(load(a, k), load(b, k), sums)
    return total(sums)
