"""The drivers' side of the exchange that measure.py describes. It needs only NumPy."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Predict = Callable[[Any], NDArray]  # rows -> a score for class 1
Fit = Callable[[Any, NDArray], Predict]
N_SINGLE_ROWS = 100


@dataclass(frozen=True)
class Settings:
    engine: str
    method: str
    variant: str
    data: str
    scores: str
    n_train: int
    levels: str
    bootstrap: int
    n_drawn: int
    criterion: str
    nominal: str
    fusion: str
    min_split: int
    # These come with each request.
    seed: int = 0
    members: int = 0
    subspaces: str = ""

    @classmethod
    def from_arguments(cls) -> Self:
        given = dict(argument.split("=", 1) for argument in sys.argv[1:])
        typed: dict[str, Any] = {
            field.name: (int if field.type is int else str)(given[field.name])
            for field in fields(cls)
            if field.name in given
        }
        return cls(**typed)

    @property
    def n_levels(self) -> list[int]:
        return [int(one) for one in self.levels.split(",")]

    def read(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        rows = np.fromfile(self.data).reshape(-1, len(self.n_levels) + 1)
        return rows[:, :-1].copy(), rows[:, -1].astype(np.int64)


def fitting(estimator: Any) -> Fit:
    """A scikit-learn classifier as a `Fit`."""

    def fit(X: Any, y: NDArray) -> Predict:
        estimator.fit(X, y)
        return lambda rows: estimator.predict_proba(rows)[:, 1]

    return fit


def serve(
    settings: Settings, version: str, make_fit: Callable[[Settings], Fit], X: Any, y: NDArray
) -> None:
    clock = time.perf_counter if "thread" in settings.variant else time.process_time
    batches = [X[settings.n_train :]]
    if settings.variant == "one row":
        batches = [batches[0][row : row + 1] for row in range(N_SINGLE_ROWS)]
    print(version, flush=True)
    for seed, n_rows, members, subspaces in map(str.split, sys.stdin):
        run = replace(settings, seed=int(seed), members=int(members), subspaces=subspaces)
        train = slice(int(n_rows))
        with redirect_stdout(sys.stderr):
            fit = make_fit(run)
            start = clock()
            predict = fit(X[train], y[train])
            fitted = clock()
            scores = [predict(batch) for batch in batches]
            end = clock()
        del fit, predict  # or two models would count towards the peak memory
        np.concatenate(scores).astype(np.float64).tofile(settings.scores)
        print(fitted - start, end - fitted, flush=True)
    os._exit(0)  # tearing down the imports would add most of a minute to the whole comparison
