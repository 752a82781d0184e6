"""ES, ES++ and the three kinds of bagging ensemble selection (Sun and Pfahringer, 2011)."""

from collections.abc import Sequence
from dataclasses import replace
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
from ensembench.algorithms.mixed import MixedLibrary, MixedMembers
from ensembench.algorithms.sampling import spawn_seeds
from ensembench.algorithms.selection.climb import RULE_CONSTRAINTS, Metric, Rule, climb, make_goal
from ensembench.algorithms.selection.rows import hold_out, out_of_bag, split_bootstrap
from ensembench.algorithms.table import Table

_MOST_PARTS = 10_000  # bags or groups
_MIXED_STEPS = 25


class _SelectionClassifier(EnsembleClassifier):
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **EnsembleClassifier._parameter_constraints,
        "library": LIBRARY_CONSTRAINT,
        "hillclimb_fraction": [Interval(Real, 0, 1, closed="neither")],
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
            selections = map_threads(lambda group: climb(goal, group, rule), groups, self.n_jobs)
            counts = np.sum([selection.counts for selection in selections], axis=0)
            picked = np.flatnonzero(counts)
            weights = counts[picked].astype(np.float64)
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
        With "mixed", each bag takes 25 greedy steps with replacement in place of plain ES.
    n_estimators : members fitted over all bags; member i belongs to bag i mod `n_bags`. None is
        1,000, or 640 with "mixed".
    n_bags : bootstrap samples; one that gets no member is left out. None is 50, or 20 with "mixed".
    variant : "oob" climbs on the rows outside the bootstrap. "oob_ex" keeps only the best member
        on those rows. "simple" splits the bootstrap itself into training and hill-climb rows.
    hillclimb_fraction : the share of the bootstrap that "simple" climbs on.
    metric : as in `select_ensemble`. None is "auc", or "brier" with "mixed".

    Attributes after fitting: `final_size_` and, with "mixed", `family_weights_`.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **_SelectionClassifier._parameter_constraints,
        "n_estimators": [*_SelectionClassifier._parameter_constraints["n_estimators"], None],
        "n_bags": [Interval(Integral, 1, _MOST_PARTS, closed="both"), None],
        "metric": [*RULE_CONSTRAINTS["metric"], None],
        "variant": [StrOptions({"simple", "oob", "oob_ex"})],
    }

    def __init__(
        self,
        library: Any = None,
        *,
        n_estimators: Any = None,
        n_bags: int | None = None,
        variant: str = "oob",
        hillclimb_fraction: float = 0.3,
        metric: Metric | None = None,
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

    @property
    def family_weights_(self) -> dict[str, float]:
        """The share of the weight that each family of a mixed library received."""
        shares = mean_facts([_family_shares(one.members, one.blend) for one in self.ensembles_])
        if not shares:
            raise AttributeError("family_weights_ needs a fit with library='mixed'.")
        return shares

    @property
    def _is_mixed(self) -> bool:
        return isinstance(resolve_library(self.library), MixedLibrary)

    def _size(self) -> int:
        return self.n_estimators or (640 if self._is_mixed else 1000)

    def _rule(self) -> Rule:
        metric = self.metric or ("brier" if self._is_mixed else "auc")
        if self.variant == "oob_ex":
            return Rule(metric, max_steps=1)
        if self._is_mixed:
            return Rule(metric, replacement=True, max_steps=_MIXED_STEPS, stop="never")
        return Rule(metric)

    def _combine(
        self, table: Table, y: NDArray[np.int64], seed: int, sizes: Sequence[int]
    ) -> tuple[Members, list[Blend]]:
        grower = resolve_library(self.library).prepare(table, y)
        n_bags = self.n_bags or (20 if self._is_mixed else 50)
        bag_seeds = spawn_seeds(seed, min(n_bags, max(sizes)))
        rule = self._rule()

        def select_in_bag(bag: int) -> tuple[Members, list[Blend]]:
            member_seed, row_seed = spawn_seeds(bag_seeds[bag], 2)
            if self.variant == "simple":
                rows = split_bootstrap(y, self.hillclimb_fraction, row_seed)
            else:
                rows = out_of_bag(y, row_seed)
            lengths = [len(range(bag, size, n_bags)) for size in sizes]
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
        members = join(kept)
        return members, [_pool(members, one, starts) for one in zip(*blends_by_bag, strict=True)]


def _pool(members: Members, blends: Sequence[Blend], starts: NDArray[np.int64]) -> Blend:
    """The mean of the bags' blends, whose members begin at `starts` in `members`."""
    picked = np.concatenate([one.picked + start for one, start in zip(blends, starts, strict=True)])
    pooled = Blend(picked, np.concatenate([one.weights for one in blends]))
    shares = {f"weight_{name}": share for name, share in _family_shares(members, pooled).items()}
    return replace(pooled, facts={"final_size": len(picked), **shares})


def _family_shares(members: Members, blend: Blend) -> dict[str, float]:
    if isinstance(members, MixedMembers):
        return members.family_shares(blend.picked, blend.weights)
    return {}


def _drop_unselected(members: Members, blends: Sequence[Blend]) -> tuple[Members, list[Blend]]:
    used = np.unique(np.concatenate([blend.picked for blend in blends]))
    return members.take(used), [
        replace(one, picked=used.searchsorted(one.picked)) for one in blends
    ]
