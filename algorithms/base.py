"""What every estimator here shares: input checks, encoding, one-vs-rest and the size hook."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, column_or_1d

from ensembench.algorithms.blend import Blend, Ensemble, predict_blends
from ensembench.algorithms.encoding import Schema, accept_any_table, check_rows
from ensembench.algorithms.library import Members
from ensembench.algorithms.table import Table

MAX_ESTIMATORS = 1_000_000
_LAYOUT = 2  # of fitted members: raise it whenever kernels would misread those of an older pickle


@dataclass(frozen=True)
class Outcome:
    """What an ensemble of one size says about the test rows."""

    proba: NDArray[np.float64]  # (rows, classes)
    facts: dict[str, float] = field(default_factory=dict)
    rankings: dict[str, NDArray[np.float64]] = field(default_factory=dict)  # other class-1 scores


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of tables, made of one binary `Ensemble`, or of one for each class.

    Attributes after fitting: `classes_`, `n_features_in_`, `feature_names_in_` (from a
    DataFrame), `schema_` and `ensembles_`.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {}
    ensembles_: list[Ensemble]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each class, in the order of `classes_`: (rows, classes)."""
        table = self._encode(X)
        n_jobs = getattr(self, "n_jobs", None)
        return _class_probabilities(
            [predict_blends(one.members, [one.blend], table, n_jobs)[0] for one in self.ensembles_]
        )

    def predict(self, X: Any) -> NDArray:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def count_columns(self, X: Any) -> int:
        """The number of columns that subspaces are drawn from."""
        schema, _ = Schema.learn(check_rows(None, X))
        return len(schema.names) if getattr(self, "nominal", "") == "branches" else schema.n_dummies

    def _learn_table(self, X: Any, y: Any) -> tuple[Table, list[NDArray[np.int64]]]:
        """Check and encode training data. Gives the 0/1 target of each binary problem."""
        return self._learn_weighted_table(X, y, None)[:2]

    def _learn_weighted_table(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[Table, list[NDArray[np.int64]], NDArray[np.float64]]:
        """Also gives the weights. They are row counts, so rows of weight 0 are left out first."""
        self.__dict__.pop("ensembles_", None)  # a failed fit must not leave old members behind
        self._validate_params()
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        rows = check_rows(self, X)
        if isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype):
            y = y.to_numpy(object)  # scikit-learn would turn nullable types into floats
        y = column_or_1d(y, warn=True)
        if y.dtype == object:
            y = pd.Series(y, dtype=object).infer_objects().to_numpy()
        check_consistent_length(rows, y)
        if pd.isna(y).any() or (y.dtype.kind == "f" and np.isinf(y).any()):
            raise ValueError("y contains NaN or infinity: leave out the rows that have no class.")
        if y.dtype.kind not in "biu":
            check_classification_targets(y)
        weights = _check_sample_weight(sample_weight, y, dtype=np.float64, ensure_non_negative=True)
        if not weights.any():
            raise ValueError("Every sample weight is zero.")
        if not weights.all():
            kept = np.flatnonzero(weights)
            rows, y, weights = rows.take(kept, axis=0), y[kept], weights[kept]
        classes = np.unique(y)
        if len(classes) < 2:
            raise ValueError(f"y has only one class ({classes[0]}); a classifier needs two.")
        self.classes_ = classes
        self.schema_, table = Schema.learn(rows, None if sample_weight is None else weights)
        positives = [1] if len(classes) == 2 else range(len(classes))
        return table, [(y == classes[[one]]).astype(np.int64) for one in positives], weights

    def _encode(self, X: Any) -> Table:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self.schema_.encode(check_rows(self, X, reset=False))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_layout": _LAYOUT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("_layout", None) != _LAYOUT and "ensembles_" in state:
            name = type(self).__name__
            raise ValueError(f"This {name} was fitted by another ensembench version: fit it again.")
        super().__setstate__(state)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "ensembles_")

    def __sklearn_tags__(self) -> Tags:
        return accept_any_table(super().__sklearn_tags__())


class EnsembleClassifier(TableClassifier):
    """An ensemble whose members for the largest size also serve every smaller size."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_estimators": [Interval(Integral, 1, MAX_ESTIMATORS, closed="both")],
        "random_state": ["random_state"],
        "n_jobs": [
            Interval(Integral, 1, None, closed="left"),
            Interval(Integral, None, -1, closed="right"),
            None,
        ],
    }
    n_estimators: int
    random_state: Any
    n_jobs: int | None

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Members, list[Blend]]:
        """Fit one binary problem. The blend for a size must not depend on the other sizes."""
        raise NotImplementedError

    def _size(self) -> int:
        return self.n_estimators

    def _other_rankings(self, blend: Blend, y: NDArray[np.int64]) -> dict[str, Blend]:
        """Further ways to score class 1 with the same members, for `Outcome.rankings`."""
        return {}

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on an array or a DataFrame, which may hold strings, categories and gaps."""
        table, targets = self._learn_table(X, y)
        seed = self._draw_seed()
        combined = (self._combine(table, one, seed, [self._size()]) for one in targets)
        self.ensembles_ = [Ensemble.trimmed(members, blends[0]) for members, blends in combined]
        return self

    def fit_predict_sizes(self, X: Any, y: Any, X_test: Any, sizes: Sequence[int]) -> list[Outcome]:
        """What `fit` and `predict_proba` would give with each size as `n_estimators`.

        Members are grown and asked once. The estimator keeps none of them.
        """
        if min(sizes) < 1:
            raise ValueError(f"An ensemble needs at least one member, not {min(sizes)}.")
        table, targets = self._learn_table(X, y)
        test = self.schema_.encode(check_rows(self, X_test, reset=False))
        seed = self._draw_seed()
        problems = []
        for target in targets:
            members, blends = self._combine(table, target, seed, sizes)
            others = [self._other_rankings(one, target) for one in blends if len(targets) == 1]
            extra = [blend for named in others for blend in named.values()]
            scores = iter(predict_blends(members, blends + extra, test, self.n_jobs))
            problems.append([(next(scores), blend.facts) for blend in blends])
            rankings = [{name: next(scores) for name in named} for named in others]
        return [
            Outcome(
                _class_probabilities([score for score, _ in at_size]),
                mean_facts([facts for _, facts in at_size]),
                rankings[index] if rankings else {},
            )
            for index, at_size in enumerate(zip(*problems, strict=True))
        ]

    def _draw_seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**63, dtype=np.int64))


def mean_facts(facts: Sequence[dict[str, float]]) -> dict[str, float]:
    """The facts of one binary problem, or their means over the one-vs-rest problems."""
    if len(facts) == 1:
        return facts[0]
    return {name: float(np.mean([one[name] for one in facts])) for name in facts[0]}


def _class_probabilities(scores: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
    if len(scores) == 1:
        return np.column_stack([1 - scores[0], scores[0]])
    # A row that no class claims gets equal shares.
    claims = np.maximum(np.column_stack(scores), np.finfo(np.float64).tiny)
    return claims / claims.sum(axis=1, keepdims=True)
