"""AdaBoost.M1 by reweighting, on Weka's RandomTree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.base import EnsembleClassifier
from ensembench.algorithms.blend import Blend, weighted_sum
from ensembench.algorithms.sampling import MaxFeatures, spawn_seeds
from ensembench.algorithms.table import Table
from ensembench.algorithms.trees.forest import Forest
from ensembench.algorithms.trees.grower import grow_forest
from ensembench.algorithms.trees.library import TREE_CONSTRAINTS, TreeLibrary
from ensembench.algorithms.trees.scores import MAX_WEIGHT


class AdaBoostM1Classifier(EnsembleClassifier):
    """Freund and Schapire's AdaBoost.M1.

    A class's probability is its share of the weighted vote. That ranks rows exactly as the vote
    margin does, however many rounds there are, but it is not calibrated.

    Parameters
    ----------
    n_estimators : the most rounds. A tree with no error, or no better than chance, ends boosting.
    max_features, nominal, criterion, min_samples_split, max_depth : the tree's, as in
        `TreeEnsembleClassifier`. Weights average 1, and `min_samples_split` counts weight.
    random_state, n_jobs : as in scikit-learn. Only prediction can use threads.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **EnsembleClassifier._parameter_constraints,
        **TREE_CONSTRAINTS,
    }

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: MaxFeatures = 5,
        nominal: str = "branches",
        criterion: str = "entropy",
        min_samples_split: int | str = "auto",
        max_depth: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.nominal = nominal
        self.criterion = criterion
        self.min_samples_split = min_samples_split
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Forest, list[Blend]]:
        tree_settings = {name: getattr(self, name) for name in TREE_CONSTRAINTS}
        grower = TreeLibrary(**tree_settings).prepare(table, y)
        # The grower counts in integers, so a weight of 1 becomes `unit`. Rows that round to 0
        # sit the round out; they still count in the error, and return when they are misjudged.
        unit = MAX_WEIGHT // len(y) - 1
        rules = grower.rules._replace(min_split=grower.rules.min_split * unit)
        log_weights = np.zeros(len(y))  # plain weights underflow within a few thousand rounds
        trees: list[Forest] = []
        votes: list[float] = []
        for tree_seed in spawn_seeds(seed, max(sizes)).reshape(-1, 1):
            weights = np.exp(np.maximum(log_weights - log_weights.max(), -600))
            total = weights.sum()
            counts = (weights * (unit * len(y) / total) + 0.5).astype(np.int32)
            tree = grow_forest(grower.columns, counts[None], grower.units, tree_seed, rules)
            tree = _with_hard_labels(tree)
            is_wrong = tree.predict(table)[0] != y
            error = (weights * is_wrong).sum() / total
            if not 0 < error < 0.5:
                trees, votes = trees or [tree], votes or [1.0]
                break
            trees.append(tree)
            votes.append(math.log((1 - error) / error))
            log_weights += votes[-1] * is_wrong
        rounds, vote_weights = np.arange(len(trees)), np.array(votes)
        return Forest.join(trees), [Blend(rounds[:size], vote_weights[:size]) for size in sizes]

    def _other_rankings(self, blend: Blend, y: NDArray[np.int64]) -> dict[str, Blend]:
        return {"weka": replace(blend, fuse=WekaProbability(larger_class=int(y.mean() > 0.5)))}


def _with_hard_labels(tree: Forest) -> Forest:
    values, is_leaf = tree.nodes["value"], tree.nodes["child"] == 0
    values[is_leaf] = values[is_leaf] > 0.5
    return tree


@dataclass(frozen=True)
class WekaProbability:
    """Ranks rows as Weka's probability of the larger class does, with its rounding.

    That is the logistic of the unscaled margin: exactly 1 above about 37, so that rows tie.
    """

    larger_class: int

    def __call__(self, labels: NDArray, picked: NDArray, votes: NDArray) -> NDArray[np.float64]:
        sign = 1 if self.larger_class == 1 else -1
        margin = sign * (2 * weighted_sum(labels, picked, votes) - votes.sum())
        ours, theirs = np.exp(np.minimum(margin, 0)), np.exp(np.minimum(-margin, 0))
        return sign * ours / (ours + theirs)
