"""Mean ranks over data sets and the tests on them, as in Demšar (2006). Rank 1 is the best."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from ensembench.stats import ALPHA


@dataclass(frozen=True)
class Friedman:
    chi2: float
    p: float
    iman_davenport_f: float | None
    """None when every data set gives the same order, which makes F infinite."""
    iman_davenport_p: float


@dataclass(frozen=True)
class Ranking:
    """A table of means with no gaps, and what was left out to get one."""

    merit: pd.DataFrame
    """Data sets by competitors, signed so that higher is better."""
    sets_left_out: tuple[str, ...]
    competitors_left_out: tuple[str, ...]

    @classmethod
    def of(cls, means: pd.DataFrame, higher_is_better: bool = True) -> Ranking:
        """Leave out competitors with no mean at all, then data sets that still have a gap."""
        scored = means.dropna(axis=1, how="all")
        whole = scored.dropna() if len(scored.columns) else scored.iloc[:0]
        return cls(
            whole if higher_is_better else -whole,
            tuple(name for name in means.index if name not in whole.index),
            tuple(name for name in means.columns if name not in whole.columns),
        )

    @property
    def n_sets(self) -> int:
        return len(self.merit)

    @property
    def n_competitors(self) -> int:
        return len(self.merit.columns)

    @cached_property
    def mean_ranks(self) -> pd.Series:
        return self.merit.rank(axis=1, ascending=False).mean()

    @property
    def shortfall(self) -> pd.Series:
        """The mean distance from each data set's best competitor."""
        return self.merit.rsub(self.merit.max(axis=1), axis=0).mean()

    def friedman(self) -> Friedman:
        """Friedman's test, corrected for ties, and Iman and Davenport's F form of it."""
        n, k = self.merit.shape
        if (self.merit.nunique(axis=1) == 1).all():
            return Friedman(0.0, 1.0, 0.0, 1.0)
        chi2, p = map(float, scipy.stats.friedmanchisquare(*self.merit.to_numpy().T))
        if math.isclose(chi2, n * (k - 1)):
            return Friedman(chi2, p, None, self._chance_of_one_order())
        f = (n - 1) * chi2 / (n * (k - 1) - chi2)
        return Friedman(chi2, p, f, float(scipy.stats.f.sf(f, k - 1, (k - 1) * (n - 1))))

    def critical_difference(self, alpha: float = ALPHA) -> float:
        """The least difference from a control's mean rank that Bonferroni-Dunn accepts."""
        n, k = self.merit.shape
        z = scipy.stats.norm.isf(alpha / (2 * (k - 1)))
        return float(z * math.sqrt(k * (k + 1) / (6 * n)))

    def bonferroni_dunn(self, control: str) -> pd.Series:
        """The adjusted p-value of every other competitor against the control."""
        from scikit_posthocs import posthoc_demsar

        p = posthoc_demsar(self.merit, control=control, p_adjust="bonferroni")
        return p.loc[control].drop(control)

    def nemenyi(self) -> pd.DataFrame:
        """P-values for all pairs, from mean ranks."""
        from scikit_posthocs import posthoc_nemenyi_friedman

        return posthoc_nemenyi_friedman(self.merit)

    def wilcoxon_holm(self) -> pd.DataFrame:
        """P-values for all pairs, from Wilcoxon's signed-rank test with Holm's correction."""
        values = self.merit.to_numpy()
        pairs = list(combinations(range(self.n_competitors), 2))
        adjusted = holm(np.array([_signed_rank_p(values[:, a] - values[:, b]) for a, b in pairs]))
        matrix = np.ones((self.n_competitors, self.n_competitors))
        for (a, b), p in zip(pairs, adjusted, strict=True):
            matrix[a, b] = matrix[b, a] = p
        return pd.DataFrame(matrix, index=self.merit.columns, columns=self.merit.columns)

    def _chance_of_one_order(self) -> float:
        """The exact chance that all data sets repeat the first one's order, ties included."""
        tied = sum(math.lgamma(size + 1) for size in self.merit.iloc[0].value_counts())
        return math.exp((self.n_sets - 1) * (tied - math.lgamma(self.n_competitors + 1)))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment of a family of p-values."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def _signed_rank_p(gaps: np.ndarray) -> float:
    """The exact two-sided p-value, with ties and with zeros split between the signs.

    Counts the sign patterns by convolution. SciPy enumerates them when there are ties, which
    takes too long for a table of pairs. Ranks are doubled, so that tied ones are integers.
    """
    gaps = gaps.round(12)
    ranks = (2 * scipy.stats.rankdata(np.abs(gaps))).astype(int)
    chance = np.zeros(ranks.sum() + 1)
    chance[0] = 1.0
    for rank in ranks[gaps != 0]:
        chance = (chance + np.roll(chance, rank)) / 2
    smaller = min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum())
    return min(1.0, 2 * float(chance[: smaller + 1].sum()))
