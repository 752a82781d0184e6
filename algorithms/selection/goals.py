"""What the hill-climb aims at, and how each step finds the model that gains most."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.library import blocks

# Scores this close, relatively, differ by rounding alone and count as tied.
TIE = 1e-12
_SMALLEST_PROBABILITY = np.finfo(np.float64).eps  # where scikit-learn's log loss clips
_MOST_GRAM_MODELS = 6000  # a 275 MiB matrix


class Goal:
    """A metric on one hill-climb set. Scores are signed, so that higher is always better.

    predictions: (models, rows). y: (rows,) of 0 and 1.
    """

    sign = 1.0

    def __init__(self, predictions: NDArray[np.float64], y: NDArray[np.int64]) -> None:
        self.predictions, self.y = np.ascontiguousarray(predictions), y

    def score(self, means: NDArray[np.float64]) -> NDArray[np.float64]:
        """The score of each line of `means`: (ensembles, rows).

        A goal with a search of its own needs none.
        """
        raise NotImplementedError

    def begin(self, candidates: NDArray[np.int64]) -> "Search":
        return Search(self, candidates)

    @cached_property
    def single_scores(self) -> NDArray[np.float64]:
        """Each model's score on its own, which all climbs on this goal share."""
        everyone = np.arange(len(self.predictions))
        return self.begin(everyone).scores_with(everyone)


class Search:
    """One growing ensemble, and the candidates that it may still take, in no fixed order."""

    def __init__(self, goal: Goal, candidates: NDArray[np.int64]) -> None:
        self.goal = goal
        self.candidates = candidates.copy()
        self.total = np.zeros(len(goal.y))
        self.size = 0

    def scores_with(self, models: NDArray[np.int64]) -> NDArray[np.float64]:
        """The ensemble's score if each of `models` in turn were added."""
        goal = self.goal
        return np.concatenate(
            [
                goal.score((goal.predictions[models[block]] + self.total) / (self.size + 1))
                for block in blocks(len(models), 128 * len(goal.y))  # small enough for the cache
            ]
        )

    def best(self) -> tuple[int, float]:
        """The best candidate, the first among equals, and the ensemble's score with it."""
        scores = self.scores_with(self.candidates)
        top = float(scores.max())
        return int(self.candidates[np.logical_not(beats(top, scores))].min()), top

    def add(self, model: int) -> None:
        self.total += self.goal.predictions[model]
        self.size += 1

    def withdraw(self, model: int) -> int:
        """End a model's candidacy. The last candidate takes its slot, which is returned."""
        slot = int((self.candidates == model).argmax())
        self.candidates[slot] = self.candidates[-1]
        self.candidates = self.candidates[:-1]
        return slot


def beats(score: float, other: float | NDArray) -> bool | NDArray:
    return score - other > TIE * abs(score)


class Accuracy(Goal):
    def score(self, means: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.count_nonzero((means > 0.5) == (self.y == 1), axis=1) / len(self.y)


class LogLoss(Goal):
    sign = -1.0

    def score(self, means: NDArray[np.float64]) -> NDArray[np.float64]:
        of_true_class = np.abs(means - (1.0 - self.y))
        of_true_class.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY, out=of_true_class)
        return np.log(of_true_class, out=of_true_class).mean(axis=1)


class Custom(Goal):
    """Any `metric(y, mean prediction)`. It is a loss if right answers score below wrong ones."""

    def __init__(
        self, predictions: NDArray[np.float64], y: NDArray[np.int64], metric: Callable[..., float]
    ) -> None:
        super().__init__(predictions, y)
        self.metric = metric
        right = 0.01 + 0.98 * y
        self.sign = -1.0 if metric(y, right) < metric(y, 1 - right) else 1.0

    def score(self, means: NDArray[np.float64]) -> NDArray[np.float64]:
        scores = np.array([float(self.metric(self.y, mean)) for mean in means])
        if not np.isfinite(scores).all():
            raise ValueError("The metric gave NaN or infinity on the hill-climb set.")
        return self.sign * scores


class Brier(Goal):
    """Mean squared error, from the inner products of the models' errors: O(1) a candidate."""

    sign = -1.0

    def __init__(self, predictions: NDArray[np.float64], y: NDArray[np.int64]) -> None:
        super().__init__(predictions, y)
        self.errors = self.predictions - y
        self.squares = np.einsum("mr,mr->m", self.errors, self.errors)

    def begin(self, candidates: NDArray[np.int64]) -> Search:
        return _SquaresSearch(self, candidates)

    def from_mean_square(self, mean_square: NDArray[np.float64]) -> NDArray[np.float64]:
        return -mean_square

    def products_with(self, model: int) -> NDArray[np.float64]:
        if len(self.errors) > _MOST_GRAM_MODELS:
            return self.errors @ self.errors[model]
        return self._gram[model]

    @cached_property
    def _gram(self) -> NDArray[np.float64]:
        return self.errors @ self.errors.T


class Rmse(Brier):
    def from_mean_square(self, mean_square: NDArray[np.float64]) -> NDArray[np.float64]:
        return -np.sqrt(np.maximum(mean_square, 0.0))


class _SquaresSearch(Search):
    """With E the ensemble's summed error and e a model's, |E + e|² = |E|² + 2 E·e + |e|²."""

    goal: Brier

    def __init__(self, goal: Brier, candidates: NDArray[np.int64]) -> None:
        super().__init__(goal, candidates)
        self._square = 0.0
        self._growth = goal.squares.copy()  # 2 E·e + |e|² for every model

    def scores_with(self, models: NDArray[np.int64]) -> NDArray[np.float64]:
        divisor = (self.size + 1) ** 2 * len(self.total)
        return self.goal.from_mean_square((self._square + self._growth[models]) / divisor)

    def add(self, model: int) -> None:
        super().add(model)
        self._square += self._growth[model]
        self._growth += 2 * self.goal.products_with(model)
