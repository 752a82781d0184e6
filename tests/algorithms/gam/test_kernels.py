"""Each numerical routine against NumPy or SciPy."""

import numpy as np
import pytest
from numba import njit
from scipy.special import expit

from ensembench.algorithms.gam import dense, link, newton, smoothing
from ensembench.algorithms.gam.basis import Basis
from ensembench.algorithms.gam.sample import merge_rows


@njit
def solve_normal_equations(a, size, length, x):
    gram, low = np.zeros((len(a), len(a))), np.zeros((len(a), len(a)))
    dense.add_gram(a, 0, size, length, gram)
    dense.cholesky(gram, size, 1e-11, low)
    dense.solve(low, size, x)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 11, 30])
def test_cholesky_solves_normal_equations(size):
    rng = np.random.default_rng(size)
    a, x = rng.normal(size=(size, 2 * size + 1)), rng.normal(size=size)
    expected = np.linalg.solve(a @ a.T, x)
    solve_normal_equations(np.pad(a, (0, dense.MARGIN)), *a.shape, x)
    np.testing.assert_allclose(x, expected, rtol=1e-9)


def test_a_dependent_row_gets_coefficient_zero():
    a = np.random.default_rng(0).normal(size=(5, 20))
    a[3] = a[0] - a[1]
    x = a @ (a[3] + a[4])
    solve_normal_equations(np.pad(a, (0, dense.MARGIN)), *a.shape, x)
    np.testing.assert_allclose(x, [1, -1, 0, 0, 1], atol=1e-9)


def test_logistic_series_match_scipy():
    evaluate = njit(
        lambda m: (link.lesser_probability(m), link.log_loss(m, link.lesser_probability(m)))
    )
    margins = np.linspace(-36, 36, 721)
    lesser, loss = np.array([evaluate(margin) for margin in margins]).T
    np.testing.assert_allclose(lesser, expit(-abs(margins)), rtol=1e-7)
    np.testing.assert_allclose(loss, np.logaddexp(0, -margins), rtol=1e-4)


def test_a_terms_roughness_is_its_sum_of_squared_coefficients():
    values = np.random.default_rng(0).gamma(3, size=(200, 1))
    basis = Basis.build(values, np.array([4.0]), None)
    gaps, cubics = np.diff(basis.knots[0]), basis.cubics[2:, 1:-1]
    left, right = 2 * cubics[..., 2], 2 * cubics[..., 2] + 6 * cubics[..., 3] * gaps
    simpson = zip((1, 4, 1), (left, (left + right) / 2, right), strict=True)
    products = sum(share / 6 * (bend * gaps) @ bend.T for share, bend in simpson)
    np.testing.assert_allclose(products, np.eye(len(cubics)), atol=1e-9)


def test_lambda_gives_the_smoother_its_trace():
    find = njit(lambda gram, df, work: smoothing.penalty_for_df(gram, 1, len(gram), df, work))
    rng = np.random.default_rng(0)
    for df in (1.2, 2.0, 4.0, 9.0, 25.0):
        values = rng.lognormal(size=(300, 1))
        x = Basis.build(values, np.array([df]), None).expand(values).astype(np.float64)
        gram = (x * rng.random(300) ** 4) @ x.T
        penalty = find(gram, df, np.zeros((len(x), len(x)))) * np.diag(np.arange(len(x)) > 1)
        assert np.trace(np.linalg.solve(gram + penalty, gram)) - 1 == pytest.approx(df, abs=0.01)


@njit
def take_step(x, bounds, df, roots, pulls, coefficients):
    size, count = x.shape
    work, step = newton.make_workspace(size, count), np.zeros(size)
    for i in range(count):
        work.rows[i], work.roots[i], work.pulls[i] = i, roots[i], pulls[i]
    is_aliased = np.zeros(len(df), np.bool_)
    newton.newton_step(x, np.arange(size), bounds, df, is_aliased, count, coefficients, work, step)
    return step, work.penalties


@pytest.mark.parametrize("n_rows", [30, 41, 100, 601])
def test_a_step_solves_penalised_least_squares_when_wide_or_tall(n_rows):
    rng = np.random.default_rng(n_rows)
    values = rng.normal(size=(n_rows, 5))
    basis = Basis.build(values, np.full(5, 4.0), None)
    x, roots, pulls = basis.expand(values), rng.uniform(0.1, 1, n_rows), rng.normal(size=n_rows)
    start, bounds = rng.normal(size=len(x)), np.append(0, basis.starts)
    step, penalties = take_step(x, bounds, np.full(6, 4.0), roots, pulls, start)
    scaled = x * roots
    hessian = scaled @ scaled.T + np.diag(penalties)
    expected = np.linalg.solve(hessian, scaled @ pulls - penalties * start)
    np.testing.assert_allclose(step, expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_merged_rows_are_the_distinct_patterns_with_their_totals(seed):
    rng = np.random.default_rng(seed)
    lines = rng.integers(-1, 2, (5, 400)).astype(np.float32)
    y, counts, which = rng.integers(2, size=400), rng.poisson(1, 400), np.array([0, 2, 3])
    patterns = np.column_stack([lines[which].T, y])
    rows, totals = merge_rows(lines.view(np.uint32), which, y, counts.astype(np.float64))
    expected = zip(*np.unique(patterns.repeat(counts, 0), axis=0, return_counts=True), strict=True)
    merged = sorted(zip(map(tuple, patterns[rows]), totals, strict=True))
    assert merged == [(tuple(pattern), total) for pattern, total in expected]
