"""The driver for the Python peers. Each imports only its own library, which keeps memory apart."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
from numpy.typing import NDArray
from serving import Fit, Predict, Settings, fitting, serve

N_SPLINES = 12


def scikit_learn(settings: Settings) -> Fit:
    from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    tree = _tree(settings) | {"criterion": settings.criterion}
    if settings.method == "adaboost_m1":
        return fitting(AdaBoostClassifier(DecisionTreeClassifier(**tree), **_ensemble(settings)))
    bootstrap = bool(settings.bootstrap)
    return fitting(RandomForestClassifier(bootstrap=bootstrap, **tree, **_ensemble(settings)))


def intelex(settings: Settings) -> Fit:
    from sklearnex.ensemble import RandomForestClassifier

    # Always Gini: with entropy it would hand the work to scikit-learn.
    shared = _tree(settings) | _ensemble(settings)
    return fitting(RandomForestClassifier(bootstrap=bool(settings.bootstrap), n_jobs=1, **shared))


def lightgbm(settings: Settings) -> Fit:
    from lightgbm import Dataset, train

    min_leaf = settings.min_split // 2
    parameters = {
        "boosting": "rf",
        "objective": "binary",
        "bagging_freq": 1,
        "bagging_fraction": 0.632 if settings.bootstrap else 0.999,  # it refuses 1
        "feature_fraction_bynode": settings.n_drawn / len(settings.n_levels),
        "min_data_in_leaf": min_leaf,
        "min_gain_to_split": 1e-6,
        "num_leaves": settings.n_train // max(6, min_leaf),  # each allowed leaf costs time
        "histogram_pool_size": 256,
        "force_col_wise": True,
        "num_threads": 1,
        "seed": settings.seed,
        "verbose": -1,
    }
    return lambda X, y: train(parameters, Dataset(X, y), settings.members).predict


def aeon(settings: Settings) -> Fit:
    from aeon.classification.sklearn import RotationForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    # Despite its name, remove_proportion is the share of rows that each PCA keeps.
    rotation = {"min_group": 3, "max_group": 3, "remove_proportion": 0.75}
    tree = DecisionTreeClassifier()
    return fitting(RotationForestClassifier(base_estimator=tree, **rotation, **_ensemble(settings)))


def pygam(settings: Settings) -> Fit:
    from pygam import LogisticGAM
    from pygam.terms import LinearTerm, SplineTerm, TermList

    subspaces = [np.array(one.split(","), int) for one in settings.subspaces.split(";")]

    penalties = _penalties_for_df_4(replace(settings, seed=0, members=0, subspaces=""))

    def fit_member(X: NDArray, y: NDArray, columns: NDArray) -> Any:
        terms = [
            SplineTerm(index, N_SPLINES, lam=penalties[columns[index]])
            if len(np.unique(column)) >= 4
            else LinearTerm(index)
            for index, column in enumerate(X.T)
        ]
        return LogisticGAM(TermList(*terms), callbacks=[]).fit(X, y)

    def fit(X: NDArray, y: NDArray) -> Predict:
        generator = np.random.default_rng(settings.seed)
        members = []
        for columns in subspaces:
            rows = generator.integers(len(y), size=len(y)) if settings.bootstrap else slice(None)
            members.append((fit_member(X[:, columns][rows], y[rows], columns), columns))
        return lambda rows: sum(gam.predict_proba(rows[:, columns]) for gam, columns in members)

    return fit


@cache
def _penalties_for_df_4(settings: Settings) -> list[float]:
    """pygam takes no df, so each column's penalty is found outside the clock."""
    from pygam.terms import SplineTerm

    X, y = (one[: settings.n_train] for one in settings.read())
    candidates = np.logspace(-4, 6, 101)
    penalties = []
    for column in range(X.shape[1]):
        spline = SplineTerm(column, N_SPLINES, lam=1.0).compile(X)
        basis = spline.build_columns(X)
        gram = y.var() * (basis.T @ basis).toarray()  # with the weights of the intercept alone
        penalised = gram + candidates[:, None, None] * spline.build_penalties().toarray()
        df = np.trace(np.linalg.pinv(penalised, hermitian=True) @ gram, axis1=1, axis2=2) - 1
        penalties.append(float(candidates[np.abs(df - 4).argmin()]))
    return penalties


def autogluon(settings: Settings) -> Fit:
    from autogluon.core.metrics import roc_auc
    from autogluon.core.models.greedy_ensemble.ensemble_selection import EnsembleSelection

    def fit(predictions: NDArray, y: NDArray) -> Predict:
        ties = np.random.RandomState(settings.seed)
        selection = EnsembleSelection(settings.members, "binary", roc_auc, random_state=ties)
        selection.fit(list(np.ascontiguousarray(predictions.T)), y)
        return lambda rows: rows @ selection.weights_

    return fit


def _tree(settings: Settings) -> dict[str, Any]:
    return {"max_features": settings.n_drawn, "min_samples_split": settings.min_split}


def _ensemble(settings: Settings) -> dict[str, Any]:
    return {"n_estimators": settings.members, "random_state": settings.seed}


# Engine -> its distribution, its maker, and the type that it would convert the rows to.
PEERS: dict[str, tuple[str, Callable[[Settings], Fit], type]] = {
    "scikit-learn": ("scikit-learn", scikit_learn, np.float32),
    "intelex": ("scikit-learn-intelex", intelex, np.float32),
    "LightGBM": ("lightgbm", lightgbm, np.float32),
    "aeon": ("aeon", aeon, np.float64),
    "pygam": ("pygam", pygam, np.float64),
    "AutoGluon": ("autogluon.core", autogluon, np.float64),
}


def main() -> None:
    settings = Settings.from_arguments()
    distribution, make_fit, dtype = PEERS[settings.engine]
    try:
        installed = f"{distribution} {version(distribution)}"
    except PackageNotFoundError:
        print("absent")
        return
    X, y = settings.read()
    X = X.astype(dtype, copy=False)
    serve(settings, installed, make_fit, X, y)


if __name__ == "__main__":
    main()
