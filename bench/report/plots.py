"""Figures as plain data, so that a report without any never loads Matplotlib."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ensembench.report.styles import Style


@dataclass(frozen=True)
class Series:
    label: str
    style: Style
    values: pd.Series
    """y by x. NaN breaks a line. A level has one value, which is drawn across the panel."""
    kind: Literal["line", "points", "level"] = "line"
    spread: pd.Series | None = None
    variant: int = 0
    """Tells the series of one algorithm apart, by dashes and a hollow marker."""


@dataclass(frozen=True)
class Panel:
    title: str
    series: Sequence[Series]
    marked_x: float | None = None


@dataclass(frozen=True)
class Panels:
    panels: Sequence[Panel]
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    diagonal: bool = False


@dataclass(frozen=True)
class HeatMaps:
    grids: Mapping[str, pd.DataFrame]
    """By panel title. The names of the index and columns label the axes."""
    higher_is_better: bool


@dataclass(frozen=True)
class Entry:
    label: str
    style: Style
    value: float


@dataclass(frozen=True)
class RankDiagram:
    entries: Sequence[Entry]
    control_rank: float
    critical_difference: float


@dataclass(frozen=True)
class Bars:
    entries: Sequence[Entry]
    x_label: str


Plot = Panels | HeatMaps | RankDiagram | Bars
