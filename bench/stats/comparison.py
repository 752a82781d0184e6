"""Picks the tests that apply to a table of scores, and says why the others do not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ensembench.stats import ALPHA
from ensembench.stats.cells import Cells
from ensembench.stats.paired import t_test
from ensembench.stats.ranks import Friedman, Ranking, holm

MOST_FOR_ALL_PAIRS = 30
FEWEST_SETS_FOR_WILCOXON = 6  # With five, the smallest possible p-value is 0.0625.


@dataclass(frozen=True)
class Comparison:
    """The outcome of every test that applies. The others are None."""

    ranking: Ranking
    notes: tuple[str, ...]
    control: str | None = None
    friedman: Friedman | None = None
    critical_difference: float | None = None
    bonferroni_dunn: pd.Series | None = None
    nemenyi: pd.DataFrame | None = None
    wilcoxon_holm: pd.DataFrame | None = None
    corrected_t: pd.Series | None = None

    def noting(self, note: str) -> Comparison:
        return replace(self, notes=(*self.notes, note))


def compare(
    cells: Cells,
    higher_is_better: bool,
    control: str | None,
    test_fraction: float | None,
    datasets: Sequence[str] | None = None,
) -> Comparison:
    """Compare the competitors, on the given data sets or on all."""
    means = cells.mean if datasets is None else cells.mean.loc[list(datasets)]
    ranking = Ranking.of(means, higher_is_better)
    found = Comparison(ranking, _omissions(ranking))
    if ranking.n_sets == 0:
        return found.noting("No test: no data set has a whole cell for every competitor.")
    if ranking.n_competitors == 1:
        return found.noting("No test: there is only one competitor.")
    if control not in ranking.merit.columns:
        why = "No control was named" if control is None else f"The control {control} is not ranked"
        control = str(ranking.mean_ranks.idxmin())
        found = found.noting(
            f"{why}, so the best-ranked competitor stands in. "
            "It was picked after seeing the scores, which flatters its p-values."
        )
    found = replace(found, control=control)
    if ranking.n_sets == 1:
        return _on_one_set(found, cells, test_fraction)
    return _over_sets(found)


def _omissions(ranking: Ranking) -> tuple[str, ...]:
    reasons = {
        "Not ranked, for lack of any whole cell": ranking.competitors_left_out,
        "Left out of the ranks, for a missing or incomplete cell": ranking.sets_left_out,
    }
    return tuple(f"{reason}: {', '.join(names)}." for reason, names in reasons.items() if names)


def _on_one_set(found: Comparison, cells: Cells, test_fraction: float | None) -> Comparison:
    dataset, control = found.ranking.merit.index[0], str(found.control)
    if cells.expected[dataset] < 2:
        return found.noting("No test: there is one data set, with one score for each competitor.")
    if test_fraction is None:
        return found.noting(
            "No test: on one data set the corrected t-test needs the share of test rows, "
            "which is in the run.json that belongs beside these scores."
        )
    others = found.ranking.merit.columns.drop(control)
    p = np.array([t_test(cells.gaps(dataset, name, control), test_fraction) for name in others])
    return replace(found, corrected_t=pd.Series(holm(p), index=others)).noting(
        "Rank tests need several data sets. On one, each competitor is tested against the control "
        "by the corrected resampled t-test, with Holm's correction."
    )


def _over_sets(found: Comparison) -> Comparison:
    ranking = found.ranking
    if ranking.n_sets < FEWEST_SETS_FOR_WILCOXON:
        found = found.noting(
            f"With {ranking.n_sets} data sets, rank tests are rough and weak: "
            f"Wilcoxon's cannot reach {ALPHA} with fewer than {FEWEST_SETS_FOR_WILCOXON}."
        )
    if ranking.n_competitors == 2:
        return replace(found, wilcoxon_holm=ranking.wilcoxon_holm()).noting(
            "Friedman's test needs three competitors. Two are compared by Wilcoxon's test."
        )
    friedman = ranking.friedman()
    found = replace(
        found,
        friedman=friedman,
        critical_difference=ranking.critical_difference(),
        bonferroni_dunn=ranking.bonferroni_dunn(str(found.control)),
    )
    if friedman.iman_davenport_p >= ALPHA:
        found = found.noting(
            "The overall test finds no difference, so read the tests of pairs as description only."
        )
    if ranking.n_competitors > MOST_FOR_ALL_PAIRS:
        return found.noting(f"All pairs are tested for at most {MOST_FOR_ALL_PAIRS} competitors.")
    return replace(found, nemenyi=ranking.nemenyi(), wilcoxon_holm=ranking.wilcoxon_holm())
