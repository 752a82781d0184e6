"""Forward selection of an ensemble: the one hill-climb behind all five methods."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d
from sklearn.utils._param_validation import Interval, StrOptions, validate_params

from ensembench.algorithms.selection.auc import Auc
from ensembench.algorithms.selection.goals import (
    Accuracy,
    Brier,
    Custom,
    Goal,
    LogLoss,
    Rmse,
    beats,
)

Metric = str | Callable[..., float]
GOALS: dict[str, type[Goal]] = {
    "auc": Auc,
    "accuracy": Accuracy,
    "rmse": Rmse,
    "brier": Brier,
    "log_loss": LogLoss,
}
STEPS_WITH_REPLACEMENT = 100
_LARGEST_SCORE = 1e100  # sums and squares of such scores cannot overflow

RULE_CONSTRAINTS: dict[str, list[Any]] = {
    "metric": [StrOptions(set(GOALS)), callable],
    "replacement": ["boolean"],
    "sorted_start": ["boolean"],
    "max_steps": [Interval(Integral, 1, 1_000_000, closed="both"), None],
}


@dataclass(frozen=True)
class Rule:
    """How to climb. The defaults are plain ES."""

    metric: Metric = "auc"
    replacement: bool = False
    sorted_start: bool = False  # begin with the best single models, for as long as that helps
    max_steps: int | None = None  # greedy steps after the start; None is one for each candidate
    # Keep the first best prefix of all steps, stop before a step that gains nothing, or keep all.
    stop: Literal["best_prefix", "no_gain", "never"] = "best_prefix"

    @classmethod
    def from_options(
        cls, metric: Metric, replacement: bool, sorted_start: bool, max_steps: int | None
    ) -> Self:
        """With replacement the candidates never run out, so the climb ends when gains do."""
        if replacement:
            return cls(metric, True, sorted_start, max_steps or STEPS_WITH_REPLACEMENT, "no_gain")
        return cls(metric, False, sorted_start, max_steps)


@dataclass(frozen=True)
class Selection:
    """The outcome of a climb. `predictions @ weights` is the ensemble's prediction."""

    counts: NDArray[np.int64]  # (models,) how often each is in the ensemble
    path: NDArray[np.int64]  # the model added at each step, also beyond the steps that were kept
    scores: NDArray[np.float64]  # the metric on the hill-climb set after each step

    @property
    def weights(self) -> NDArray[np.float64]:
        """Each model's share of the ensemble. They sum to 1."""
        return self.counts / self.counts.sum()

    @property
    def score(self) -> float:
        """The ensemble's metric on the hill-climb set."""
        return float(self.scores[self.counts.sum() - 1])


def make_goal(metric: Metric, predictions: NDArray[np.float64], y: NDArray[np.int64]) -> Goal:
    """predictions: (models, rows). y holds both 0 and 1."""
    if callable(metric):
        return Custom(predictions, y, metric)
    return GOALS[metric](predictions, y)


def climb(goal: Goal, candidates: NDArray[np.int64], rule: Rule) -> Selection:
    """Select from `candidates`, which are ascending indices of the goal's models."""
    search = goal.begin(candidates)
    path: list[int] = []
    scores: list[float] = []

    def gains(score: float, n_steps: int) -> bool:
        return n_steps == 0 or bool(beats(score, scores[n_steps - 1]))

    def add(model: int, score: float) -> None:
        path.append(model)
        scores.append(score)
        search.add(model)
        if not rule.replacement:
            search.withdraw(model)

    if rule.sorted_start:
        for model in candidates[np.argsort(-goal.single_scores[candidates], kind="stable")]:
            score = float(search.scores_with(np.array([model]))[0])
            if not gains(score, len(path)):
                break
            add(model, score)

    n_kept = len(path)
    for _ in range(rule.max_steps or len(candidates)):
        if len(search.candidates) == 0:
            break
        model, score = search.best()
        keep = rule.stop == "never" or gains(score, n_kept)
        if not keep and rule.stop == "no_gain":
            break
        add(model, score)
        if keep:
            n_kept = len(path)
    counts = np.bincount(path[:n_kept], minlength=len(goal.predictions))
    return Selection(counts, np.array(path), goal.sign * np.array(scores))


@validate_params(RULE_CONSTRAINTS, prefer_skip_nested_validation=True)
def select_ensemble(
    predictions: Any,
    y: Any,
    *,
    metric: Metric = "auc",
    replacement: bool = False,
    sorted_start: bool = False,
    max_steps: int | None = None,
) -> Selection:
    """Choose the models whose mean prediction does best on held-out rows.

    By default, add the best remaining model until none is left, and keep the first best prefix.
    Among equally good models the first is taken.

    Parameters
    ----------
    predictions : (rows, models). Each model's probability of the class that sorts last. For
        "auc" or a callable, any finite scores.
    y : (rows,) with two classes.
    metric : "auc", "accuracy", "rmse", "brier", "log_loss", or `metric(y01, mean_prediction)`.
    replacement : let a model be added again; the climb then stops when no step gains.
    sorted_start : begin with the best single models, for as long as each improves the mean.
    max_steps : the most greedy steps. None is no limit, or 100 with replacement.
    """
    if np.ndim(predictions) != 2:
        raise ValueError("predictions must be a matrix, with a column for each model.")
    # The range, which is needed anyway, shows whether all are finite.
    matrix = check_array(
        predictions, dtype=np.float64, ensure_all_finite=False, input_name="predictions"
    ).T
    labels = column_or_1d(y)
    check_consistent_length(matrix.T, labels)
    if pd.isna(labels).any():
        raise ValueError("y contains NaN: leave out the rows that have no class.")
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) != 2:
        raise ValueError(f"y must hold exactly two classes, not {len(classes)}.")
    low, high = matrix.min(), matrix.max()
    if not max(-low, high) <= _LARGEST_SCORE:
        assert_all_finite(matrix, input_name="predictions")
        raise ValueError(f"predictions must lie within ±{_LARGEST_SCORE:g}.")
    if isinstance(metric, str) and metric != "auc" and (low < 0 or high > 1):
        raise ValueError(
            f"metric={metric!r} needs probabilities, but predictions run from {low:g} to {high:g}."
        )
    rule = Rule.from_options(metric, replacement, sorted_start, max_steps)
    return climb(make_goal(metric, matrix, codes), np.arange(len(matrix)), rule)
