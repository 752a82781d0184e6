"""The rule that tells a lower AUC from the luck of the test rows and the seeds."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

N_TRIALS = 40


@pytest.fixture
def count_flagged(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "perf")
    auc_noise = import_module("verdicts").auc_noise

    def is_flagged(generator, n_rows, advantage, seed_luck):
        y = generator.integers(2, size=n_rows)
        shared = generator.normal(size=n_rows)

        def scores(skill):
            """Three seeds, whose errors are partly every method's and partly this method's."""
            skills = generator.normal(skill, seed_luck, (3, 1))
            own = generator.normal(0, 0.3, n_rows) + generator.normal(0, 0.1, (3, n_rows))
            return skills * y + shared + own

        ours, theirs = scores(1), scores(1 + advantage)
        gaps = [
            roc_auc_score(y, b) - roc_auc_score(y, a) for a, b in zip(ours, theirs, strict=True)
        ]
        return np.mean(gaps) > auc_noise(y, ours, theirs)

    def count(**world):
        generator = np.random.default_rng(0)
        return sum(is_flagged(generator, **world) for _ in range(N_TRIALS))

    return count


@pytest.mark.parametrize(("n_rows", "seed_luck"), [(100, 0), (3000, 0.1)], ids=["rows", "seeds"])
def test_luck_seldom_sets_equal_methods_apart(count_flagged, n_rows, seed_luck):
    assert count_flagged(n_rows=n_rows, advantage=0, seed_luck=seed_luck) <= 0.1 * N_TRIALS


def test_a_real_gap_of_two_points_is_flagged(count_flagged):
    assert count_flagged(n_rows=3000, advantage=0.1, seed_luck=0.01) >= 0.9 * N_TRIALS
