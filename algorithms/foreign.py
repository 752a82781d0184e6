"""A library of any scikit-learn classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from ensembench.algorithms.library import Batch
from ensembench.algorithms.table import Scaling, Table


@dataclass(frozen=True)
class ForeignLibrary:
    """Members take turns through `estimators`, on imputed, dummy-coded and scaled columns."""

    estimators: tuple[Any, ...]

    def prepare(self, table: Table, y: NDArray[np.int64]) -> "ForeignGrower":
        scaling = Scaling.learn(table.dummies)
        return ForeignGrower(self.estimators, scaling, scaling.apply(table.dummies), y)


@dataclass(frozen=True)
class ForeignGrower:
    estimators: tuple[Any, ...]
    scaling: Scaling
    values: NDArray[np.float64]
    y: NDArray[np.int64]

    def grow(self, batch: Batch) -> "ForeignMembers":
        return ForeignMembers(self.scaling, [self._fit(batch, one) for one in range(len(batch))])

    def _fit(self, batch: Batch, member: int) -> Any:
        # Not every classifier takes weights, but every one takes repeated rows.
        rows = np.repeat(np.arange(len(self.y)), batch.counts_of(member))
        template = self.estimators[batch.positions[member] % len(self.estimators)]
        model = clone(template) if np.ptp(self.y[rows]) else DummyClassifier()
        seeded = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
        model.set_params(**dict.fromkeys(seeded, int(batch.seeds[member]) % 2**31))
        return model.fit(self.values[rows], self.y[rows])


@dataclass(frozen=True)
class ForeignMembers:
    scaling: Scaling
    models: list[Any]

    def __len__(self) -> int:
        return len(self.models)

    def predict(self, table: Table) -> NDArray[np.float64]:
        values = self.scaling.apply(table.dummies)
        return np.array([_probability(model, values) for model in self.models], np.float64)

    def take(self, indices: NDArray) -> Self:
        return replace(self, models=[self.models[index] for index in indices])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(parts[0].scaling, [model for part in parts for model in part.models])


def _probability(model: Any, values: NDArray[np.float64]) -> NDArray:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(values) @ (model.classes_ == 1)
    if hasattr(model, "decision_function"):
        return expit(model.decision_function(values))
    return model.predict(values)
