"""The rank differences of the paper's Tables 3 and 4."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ensembench.stats.ranks import Ranking

GAM_ENSEMBLES = ("gambag", "gamrsm", "gamens")
TREE_ENSEMBLES = ("rsm", "bagging", "random_forest", "rotation_forest")
BENCHMARKS = ("gam", *TREE_ENSEMBLES)


@dataclass(frozen=True)
class RankGap:
    difference: float
    """The control's mean rank minus the other's: negative favours the control."""
    p: float

    @property
    def stars(self) -> str:
        return "**" if self.p < 0.05 else "*" if self.p < 0.10 else ""


def field(control: str, other: str) -> Sequence[str]:
    """Who is ranked: the GAM ensembles alone (Table 3), or one and the benchmarks (Table 4)."""
    return GAM_ENSEMBLES if other in GAM_ENSEMBLES else (control, *BENCHMARKS)


def rank_gap(means: pd.DataFrame, control: str, other: str) -> RankGap:
    ranking = Ranking.of(means[list(field(control, other))])
    difference = ranking.mean_ranks[control] - ranking.mean_ranks[other]
    return RankGap(difference, ranking.bonferroni_dunn(control)[other])
