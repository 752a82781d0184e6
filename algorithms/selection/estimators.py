"""ES, ES++ and the three kinds of bagging ensemble selection (Sun and Pfahringer, 2011)."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import Interval, StrOptions

from ensembench.algorithms.base import EnsembleClassifier, mean_facts
from ensembench.algorithms.blend import Blend, mean
from ensembench.algorithms.libraries import LIBRARY_CONSTRAINT, resolve_library
from ensembench.algorithms.library import Batch, Members, grow_in_threads, join, map_threads
from ensembench.algorithms.metrics import auc
from ensembench.algorithms.sampling import spawn_seeds
from ensembench.algorithms.selection.climb import (
    METRIC_CONSTRAINT,
    RULE_CONSTRAINTS,
    Metric,
    Rule,
    climb,
    make_goal,
)
from ensembench.algorithms.selection.rows import hold_out, out_of_bag, split_bootstrap
from ensembench.algorithms.table import Table

_MOST_PARTS = 100_000  # bags or groups


class _SelectionClassifier(EnsembleClassifier):
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **EnsembleClassifier._parameter_constraints,
        "library": LIBRARY_CONSTRAINT,
        "hillclimb_fraction": [Interval(Real, 0, 1, closed="neither")],
        "metric": METRIC_CONSTRAINT,
    }

    @property
    def final_size_(self) -> int:
        """The number of distinct members kept, over all one-vs-rest problems."""
        return sum(len(ensemble.members) for ensemble in self.ensembles_)


class EnsembleSelectionClassifier(_SelectionClassifier):
    """Fits a library on part of the rows, and selects from it by hill-climbing on the rest.

    The defaults give ES. `replacement=True, sorted_start=True, n_groups=50` gives ES++.

    Parameters
    ----------
    library : None for random trees, "mixed", or one or several scikit-learn classifiers.
    n_estimators : members in the library.
    hillclimb_fraction : the share of each class that is held out for the climb.
    metric, replacement, sorted_start, max_steps : as in `select_ensemble`.
    n_groups : climb in this many random parts of the library and add up the counts. With 1,
        climb once in the whole library.
    group_fraction : the share of the library in each group.

    Attributes after fitting: `final_size_` and `hillclimb_auc_`.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **_SelectionClassifier._parameter_constraints,
        **RULE_CONSTRAINTS,
        "n_groups": [Interval(Integral, 1, _MOST_PARTS, closed="both")],
        "group_fraction": [Interval(Real, 0, 1, closed="right")],
    }

    def __init__(
        self,
        library: Any = None,
        *,
        n_estimators: int = 500,
        hillclimb_fraction: float = 0.3,
        metric: Metric = "auc",
        replacement: bool = False,
        sorted_start: bool = False,
        n_groups: int = 1,
        group_fraction: float = 0.5,
        max_steps: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.library = library
        self.n_estimators = n_estimators
        self.hillclimb_fraction = hillclimb_fraction
        self.metric = metric
        self.replacement = replacement
        self.sorted_start = sorted_start
        self.n_groups = n_groups
        self.group_fraction = group_fraction
        self.max_steps = max_steps
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def hillclimb_auc_(self) -> float:
        """AUC on the rows that guided the selection, and so an optimistic one."""
        return mean_facts([ensemble.blend.facts for ensemble in self.ensembles_])["hillclimb_auc"]

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Members, list[Blend]]:
        member_seed, row_seed, group_seed = spawn_seeds(seed, 3)
        rows = hold_out(y, self.hillclimb_fraction, row_seed)
        batch = Batch(rows.counts, spawn_seeds(member_seed, max(sizes)), np.arange(max(sizes)))
        grower = resolve_library(self.library).prepare(table, y)
        members = grow_in_threads(grower, batch, self.n_jobs)
        predictions, labels = members.predict(table.rows(rows.hillclimb)), y[rows.hillclimb]
        goal = make_goal(self.metric, predictions, labels)
        rule = Rule.from_options(self.metric, self.replacement, self.sorted_start, self.max_steps)

        def select(size: int) -> Blend:
            groups = self._draw_groups(size, group_seed)
            counts = sum(map_threads(lambda one: climb(goal, one, rule).counts, groups, self.n_jobs))
            picked = np.flatnonzero(counts)
            weights = np.asarray(counts, np.float64)[picked]
            hillclimb_auc = auc(labels, mean(predictions, picked, weights))
            facts = {"final_size": len(picked), "hillclimb_auc": hillclimb_auc}
            return Blend(picked, weights, facts=facts)

        return _drop_unselected(members, [select(size) for size in sizes])

    def _draw_groups(self, size: int, seed: np.uint64) -> list[NDArray[np.int64]]:
        if self.n_groups == 1:
            return [np.arange(size)]
        generator = np.random.default_rng(seed)
        length = max(1, round(self.group_fraction * size))
        return [np.sort(generator.permutation(size)[:length]) for _ in range(self.n_groups)]


class BaggingEnsembleSelectionClassifier(_SelectionClassifier):
    """The mean of `n_bags` ensembles, each selected from a library fitted on its own bootstrap.

    Parameters
    ----------
    library : None for random trees, "mixed", or one or several scikit-learn classifiers.
    n_estimators : members fitted over all bags. Member i belongs to bag i mod `n_bags`.
    n_bags : bootstrap samples. A bag that gets no member is left out.
    variant : "oob" climbs on the rows outside the bootstrap. "oob_ex" keeps only the best member
        on those rows. "simple" splits the bootstrap itself into training and hill-climb rows.
    hillclimb_fraction : the share of the bootstrap that "simple" climbs on.
    metric : as in `select_ensemble`.

    Attributes after fitting: `final_size_`.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **_SelectionClassifier._parameter_constraints,
        "n_bags": [Interval(Integral, 1, _MOST_PARTS, closed="both")],
        "variant": [StrOptions({"simple", "oob", "oob_ex"})],
    }

    def __init__(
        self,
        library: Any = None,
        *,
        n_estimators: int = 1000,
        n_bags: int = 50,
        variant: str = "oob",
        hillclimb_fraction: float = 0.3,
        metric: Metric = "auc",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.library = library
        self.n_estimators = n_estimators
        self.n_bags = n_bags
        self.variant = variant
        self.hillclimb_fraction = hillclimb_fraction
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _rule(self) -> Rule:
        return Rule(self.metric, max_steps=1 if self.variant == "oob_ex" else None)

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Members, list[Blend]]:
        grower = resolve_library(self.library).prepare(table, y)
        bag_seeds = spawn_seeds(seed, min(self.n_bags, max(sizes)))
        rule = self._rule()

        def select_in_bag(bag: int) -> tuple[Members, list[Blend]]:
            member_seed, row_seed = spawn_seeds(bag_seeds[bag], 2)
            if self.variant == "simple":
                rows = split_bootstrap(y, self.hillclimb_fraction, row_seed)
            else:
                rows = out_of_bag(y, row_seed)
            lengths = [len(range(bag, size, self.n_bags)) for size in sizes]
            positions = np.arange(max(lengths))
            batch = Batch(rows.counts, spawn_seeds(member_seed, len(positions)), positions)
            members = grower.grow(batch)
            predictions = members.predict(table.rows(rows.hillclimb))
            goal = make_goal(rule.metric, predictions, y[rows.hillclimb])
            blends = {0: Blend(positions[:0], np.empty(0))}
            for length in set(lengths) - {0}:
                weights = climb(goal, positions[:length], rule).weights
                blends[length] = Blend(np.flatnonzero(weights), weights[weights > 0])
            return _drop_unselected(members, [blends[length] for length in lengths])

        bags = map_threads(select_in_bag, range(len(bag_seeds)), self.n_jobs)
        kept, blends_by_bag = zip(*bags, strict=True)
        starts = np.cumsum([0, *map(len, kept[:-1])])
        return join(kept), [_pool(blends, starts) for blends in zip(*blends_by_bag, strict=True)]


def _pool(blends: Sequence[Blend], starts: NDArray[np.int64]) -> Blend:
    """The mean of the bags' blends, whose members begin at `starts` once they are joined."""
    picked = np.concatenate([one.picked + start for one, start in zip(blends, starts, strict=True)])
    weights = np.concatenate([one.weights for one in blends])
    return Blend(picked, weights, facts={"final_size": len(picked)})


def _drop_unselected(members: Members, blends: Sequence[Blend]) -> tuple[Members, list[Blend]]:
    used = np.unique(np.concatenate([blend.picked for blend in blends]))
    return members.take(used), [
        Blend(used.searchsorted(blend.picked), blend.weights, facts=blend.facts) for blend in blends
    ]
