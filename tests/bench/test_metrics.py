import numpy as np
import pytest
from sklearn import metrics

from ensembench.metrics import METRICS


def reference(name, y, proba):
    two = proba.shape[1] == 2
    if name == "auc":
        return metrics.roc_auc_score(y, proba[:, 1] if two else proba, multi_class="ovr")
    if name == "accuracy":
        return metrics.accuracy_score(y, proba.argmax(axis=1))
    if name == "log_loss":
        return metrics.log_loss(y, proba)
    each = [metrics.brier_score_loss(y == k, column) for k, column in enumerate(proba.T)]
    return each[1] if two else sum(each)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("n_classes", [2, 4])
def test_metrics_agree_with_scikit_learn_under_ties_and_zeros(name, n_classes):
    rng = np.random.default_rng(n_classes)
    y = rng.integers(n_classes, size=200)
    proba = rng.multinomial(4, np.full(n_classes, 1 / n_classes), size=200) / 4
    assert METRICS[name].score(y, proba) == pytest.approx(reference(name, y, proba))


@pytest.mark.parametrize("metric", METRICS.values())
def test_the_stated_direction_favours_the_truth(metric):
    y = np.array([0, 1, 1, 0])
    right, wrong = (metric.score(y, np.eye(2)[labels]) for labels in (y, 1 - y))
    assert (right > wrong) == metric.higher_is_better
