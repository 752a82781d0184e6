"""The one committee: independent members on bootstraps or on all rows, fused by a fixed rule."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import StrOptions

from ensembench.algorithms.base import EnsembleClassifier, mean_facts
from ensembench.algorithms.blend import Blend, Fusion, mean, median, trimmed_mean, vote
from ensembench.algorithms.library import Batch, Library, Members, blocks, join, map_threads
from ensembench.algorithms.metrics import auc
from ensembench.algorithms.sampling import bootstrap_counts, spawn_seeds
from ensembench.algorithms.table import Table

FUSIONS: dict[str, Fusion] = {
    "mean": mean,
    "vote": vote,
    "median": median,
    "trimmed_mean": trimmed_mean,
    "oob_weighted": mean,
}


class Committee(EnsembleClassifier):
    """Subclasses name the library, and take `bootstrap`, `fusion` and `oob_score`."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **EnsembleClassifier._parameter_constraints,
        "bootstrap": ["boolean"],
        "fusion": [StrOptions(set(FUSIONS))],
        "oob_score": ["boolean"],
    }
    bootstrap: bool
    fusion: str
    oob_score: bool

    def _library(self) -> Library:
        raise NotImplementedError

    @property
    def oob_auc_(self) -> float:
        """AUC on the training rows, each predicted by the members that did not see it."""
        facts = mean_facts([ensemble.blend.facts for ensemble in self.ensembles_])
        if "oob_auc" not in facts:
            raise AttributeError("oob_auc_ needs a fit with oob_score=True.")
        return facts["oob_auc"]

    @property
    def _uses_out_of_bag(self) -> bool:
        return self.oob_score or self.fusion == "oob_weighted"

    def _validate_params(self) -> None:
        super()._validate_params()
        if self._uses_out_of_bag and not self.bootstrap:
            raise ValueError("oob_score and fusion='oob_weighted' need bootstrap=True.")

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Members, list[Blend]]:
        grower = self._library().prepare(table, y)
        seeds = spawn_seeds(seed, max(sizes))
        positions = np.arange(len(seeds))
        every_row = np.ones((1, len(y)), np.int32)

        def grow(block: slice) -> Members:
            counts = bootstrap_counts(seeds[block], len(y)) if self.bootstrap else every_row
            return grower.grow(Batch(counts, seeds[block], positions[block]))

        members = join(map_threads(grow, blocks(len(seeds), len(y), self.n_jobs), self.n_jobs))
        fuse, weights = FUSIONS[self.fusion], np.ones(len(seeds))
        if self._uses_out_of_bag:
            unseen = np.where(bootstrap_counts(seeds, len(y)) == 0, members.predict(table), np.nan)
            if self.fusion == "oob_weighted":
                weights = np.array([_skill(y, member) for member in unseen])
        blends = [Blend(positions[:size], weights[:size], fuse) for size in sizes]
        if self.oob_score:
            for blend in blends:
                blend.facts["oob_auc"] = _out_of_bag_auc(y, unseen, blend)
        return members, blends


def _skill(y: NDArray, unseen: NDArray) -> float:
    """A member's out-of-bag AUC above chance. The floor keeps the sum of weights positive."""
    is_scored = ~np.isnan(unseen)
    return float(np.fmax(auc(y[is_scored], unseen[is_scored]) - 0.5, 1e-6))


def _out_of_bag_auc(y: NDArray, unseen: NDArray, blend: Blend) -> float:
    """`unseen` is (members, rows), with NaN where the member trained on the row."""
    scores = np.full(len(y), np.nan)
    for row in range(len(y)):
        predictions = unseen[blend.picked, row]
        voters = np.flatnonzero(~np.isnan(predictions))
        if len(voters):
            scores[row] = blend.fuse(predictions.reshape(-1, 1), voters, blend.weights[voters])[0]
    is_scored = ~np.isnan(scores)
    return auc(y[is_scored], scores[is_scored])
