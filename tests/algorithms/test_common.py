"""What every exported estimator owes its users."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from ensembench import algorithms

SMALL = {"n_estimators": 33, "n_bags": 3, "random_state": 0}


def small(name, **params):
    estimator = getattr(algorithms, name)()
    known = {key: value for key, value in SMALL.items() if key in estimator.get_params()}
    return estimator.set_params(**{**known, **params})


CLASSIFIERS = [small(name) for name in algorithms.__all__ if name.endswith("Classifier")]
CLASSIFIERS.append(small("BaggingEnsembleSelectionClassifier", library="mixed"))
ENSEMBLES = [one for one in CLASSIFIERS if hasattr(one, "fit_predict_sizes")]


def customers(n_rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(40, 10, n_rows),
            "plan": random.choice(["basic", "plus", "pro"], n_rows),
            "region": pd.Categorical(random.choice(["north", "south"], n_rows)),
            "calls": pd.array(random.poisson(3, n_rows), dtype="Int64"),
            "noise": random.random(n_rows),
        }
    )
    logit = (frame["age"] - 40) / 4 + 3 * (frame["plan"] == "pro") - 1
    y = np.where(random.logistic(size=n_rows) < logit, "left", "stayed")
    return frame.mask(random.random(frame.shape) < 0.04), y


@pytest.mark.parametrize("estimator", [*CLASSIFIERS, algorithms.TableEncoder()], ids=str)
def test_passes_scikit_learns_checks(estimator):
    check_estimator(estimator, on_skip=None)


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=str)
def test_learns_from_strings_categories_and_gaps_and_pickles(estimator):
    fitted = clone(estimator).fit(*customers(500, 0))
    X, y = customers(400, 1)
    X.loc[:9, "plan"] = "never seen"
    proba = fitted.predict_proba(X)
    assert roc_auc_score(y, proba[:, 1]) > 0.8
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict_proba(X), proba)


def test_members_pickled_in_another_layout_are_refused(monkeypatch):
    monkeypatch.setattr("ensembench.algorithms.base._LAYOUT", 0)
    unfitted = pickle.dumps(CLASSIFIERS[0])
    fitted = pickle.dumps(clone(CLASSIFIERS[0]).fit(*customers(100, 0)))
    monkeypatch.undo()
    assert pickle.loads(unfitted).get_params() == CLASSIFIERS[0].get_params()
    with pytest.raises(ValueError, match="fit it again"):
        pickle.loads(fitted)


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=str)
def test_a_rows_prediction_does_not_depend_on_the_other_test_rows(estimator):
    fitted = clone(estimator).fit(*customers(200, 0))
    X, _ = customers(600, 1)
    together = fitted.predict_proba(X)
    for row in (0, 300, 599):
        assert fitted.predict_proba(X.iloc[[row]])[0] == pytest.approx(together[row], abs=1e-9)


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=str)
def test_works_in_a_pipeline_under_grid_search_with_three_classes(estimator):
    X, y = load_iris(return_X_y=True)
    pipeline = make_pipeline(FunctionTransformer(np.log), clone(estimator))
    name, values = ("n_estimators", [22, 44]) if estimator in ENSEMBLES else ("df", [1, 2])
    grid = {f"{pipeline.steps[1][0]}__{name}": values}
    assert GridSearchCV(pipeline, grid, scoring="roc_auc_ovr", cv=2).fit(X, y).best_score_ > 0.93


@pytest.mark.parametrize("estimator", ENSEMBLES, ids=str)
def test_every_size_of_one_growth_equals_its_own_fit_with_any_threads(estimator):
    (X, y), (X_test, _) = customers(300, 0), customers(100, 1)
    sizes = [1, 25, 60]
    outcomes = clone(estimator).fit_predict_sizes(X, y, X_test, sizes)
    for size, outcome in zip(sizes, outcomes, strict=True):
        direct = clone(estimator).set_params(n_estimators=size, n_jobs=2).fit(X, y)
        assert np.array_equal(direct.predict_proba(X_test), outcome.proba)


@pytest.mark.parametrize("name", ["GAMEnsembleClassifier", "TreeEnsembleClassifier"])
def test_permutation_importance_finds_the_columns_that_matter(name):
    fitted, (X, y) = small(name).fit(*customers(500, 0)), customers(500, 1)
    found = permutation_importance(fitted, X, y, scoring="roc_auc", n_repeats=2, random_state=0)
    assert list(X.columns[np.argsort(-found.importances_mean)[:2]]) == ["age", "plan"]


def test_a_library_may_hold_any_classifiers():
    library = [LogisticRegression(), DecisionTreeClassifier(max_depth=3), LinearSVC()]
    model = small("BaggingEnsembleSelectionClassifier", library=library, n_estimators=9)
    X, y = customers(300, 1)
    assert roc_auc_score(y, model.fit(*customers(400, 0)).predict_proba(X)[:, 1]) > 0.85
    with pytest.raises(ValueError, match="not a classifier"):
        model.set_params(library=[FunctionTransformer()]).fit(X, y)


def test_the_mixed_library_gives_its_weight_to_the_family_that_suits_the_data():
    random = np.random.default_rng(0)
    X = random.normal(size=(1500, 4))
    additive = random.logistic(size=1500) < 2 * X[:, 0] + X[:, 1] ** 2 - X[:, 2] + X[:, 3]
    steps = (X[:, 0] > 0.5) ^ (X[:, 1] > -0.5) ^ (X[:, 2] > 1)
    model = small("BaggingEnsembleSelectionClassifier", library="mixed", n_estimators=96)
    shares = model.fit(X, additive).family_weights_
    assert sum(shares.values()) == pytest.approx(1)
    assert max(shares, key=shares.get) == "gam"
    assert model.fit(X, steps).family_weights_["gam"] < 0.05


def test_stacking_refuses_the_mixed_library():
    with pytest.raises(ValueError, match="not for stacking"):
        small("LinearStackingClassifier", library="mixed").fit(*customers(50, 0))
