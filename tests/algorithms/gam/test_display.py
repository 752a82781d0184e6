"""The shape plot."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from support.additive_data import additive_data

from ensembench.algorithms import GAMClassifier, GAMEnsembleClassifier, ShapeDisplay


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_shapes_recover_the_truth_within_a_band():
    X, y = additive_data(0, 5000, 3)
    model = GAMEnsembleClassifier(20, max_features=None, df=6, random_state=0).fit(X, y)
    display = ShapeDisplay.from_estimator(model, X)
    truths = (lambda x: 1.5 * np.sin(1.5 * x), lambda x: x, np.zeros_like)
    for axes, truth in zip(display.axes_, truths, strict=True):
        grid, drawn = axes.lines[-1].get_data()
        np.testing.assert_allclose(drawn, truth(grid), atol=0.3)
        band = axes.collections[0].get_paths()[0]
        assert band.contains_points(np.column_stack([grid, drawn])[1:-1]).all()


def test_a_nominal_shape_is_the_change_in_log_odds_and_names_stay_text():
    X, y = additive_data(0)
    frame = pd.DataFrame(
        {"x": X[:, 0], "$^$": np.array(["$_$", "b", "c"])[(X[:, 1] > [[-1], [1]]).sum(0)]}
    )
    model = GAMClassifier().fit(frame, y)
    display = ShapeDisplay.from_estimator(model, frame, ["$^$"], target=0)
    display.figure_.canvas.draw()
    (shape,) = display.shapes
    proba = model.predict_proba(pd.DataFrame({"x": 0.0, "$^$": shape.levels}))
    expected = np.diff(np.log(proba[:, 0] / proba[:, 1]))
    np.testing.assert_allclose(np.diff(shape.curves[0]), expected, atol=1e-6)


def test_only_members_that_use_a_feature_count():
    X, y = additive_data(0)
    model = GAMEnsembleClassifier(1, max_features=2, random_state=0).fit(X, y)
    _, axes = plt.subplots(2, 2)
    display = ShapeDisplay.from_estimator(model, X, ax=axes)
    assert sorted(len(shape.curves) for shape in display.shapes) == [0, 0, 1, 1]
    assert sum(len(one.texts) for one in axes.flat) == 2


def test_several_classes_need_a_target():
    X, _ = additive_data(0)
    model = GAMClassifier().fit(X, np.digitize(X[:, 0] + X[:, 1], [-1, 1]))
    with pytest.raises(ValueError, match="target must be one of"):
        ShapeDisplay.from_estimator(model, X)
    falling = ShapeDisplay.from_estimator(model, X, [0], target=0).shapes[0].curves[0]
    assert falling[0] > falling[-1]


@pytest.mark.parametrize(
    ("member", "options", "message"),
    [
        ("native", {"features": ["age"]}, "not \\['age'\\]"),
        ("native", {"band": 80}, "from 0 to 1"),
        ("pygam", {}, "member='native'"),
    ],
)
def test_bad_requests_are_refused(member, options, message):
    X, y = additive_data(0)
    model = GAMEnsembleClassifier(1, member=member).fit(X, y)
    with pytest.raises(ValueError, match=message):
        ShapeDisplay.from_estimator(model, X, **options)
