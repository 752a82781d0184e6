"""CatBoost at its defaults, told which columns are categories. Needs `ensembench[modern]`."""

from typing import Any, Self

import catboost
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin


class CatBoostOnFrames(ClassifierMixin, BaseEstimator):
    """CatBoost wants its categorical columns named, and refuses NaN in them."""

    def __init__(self, random_state: int | None = None, n_jobs: int = 1) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.levels_ = {
            name: one.cat.categories for name, one in X.select_dtypes("category").items()
        }
        self.model_ = catboost.CatBoostClassifier(
            random_seed=self.random_state,
            thread_count=self.n_jobs,
            verbose=False,
            allow_writing_files=False,
        ).fit(self._pool(X, y))
        self.classes_ = self.model_.classes_
        return self

    def predict_proba(self, X: pd.DataFrame) -> NDArray[np.float64]:
        return self.model_.predict_proba(self._pool(X), thread_count=self.n_jobs)

    def predict(self, X: pd.DataFrame) -> NDArray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _pool(self, X: pd.DataFrame, y: Any = None) -> catboost.Pool:
        # As a code, a gap is -1: a level of its own.
        codes = {name: levels.get_indexer(X[name]) for name, levels in self.levels_.items()}
        coded = pd.DataFrame({**dict(X.items()), **codes}, index=X.index)
        return catboost.Pool(coded, y, cat_features=list(codes), thread_count=self.n_jobs)
