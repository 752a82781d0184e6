"""Draws a plot with Matplotlib, as SVG and as PDF, with the same bytes every time."""

import io
import math
import warnings
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ensembench.report.model import printable
from ensembench.report.plots import Bars, Entry, HeatMaps, Panels, Plot, RankDiagram, Series
from ensembench.stats.cells import value_text

_INK, _FAINT = "#33393f", "#e6e8eb"
_DASHES = ("-", "--", ":", "-.")
_MOST_MARKERS = 10
_LONGEST_LABEL = 36
_LEGEND_LETTERS = 110
_THEME = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": "#aab0b7",
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "figure.labelsize": 9.5,
    "grid.color": _FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": "#626a73",
    "ytick.color": "#626a73",
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ensembench",
    "pdf.fonttype": 42,
}


def draw(plot: Plot, stamp: str) -> tuple[bytes, bytes]:
    """The SVG and the PDF, each with `stamp` in its metadata."""
    with matplotlib.style.context(["default", _THEME]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A browser has fonts of its own.
        match plot:
            case Panels():
                figure = _panels(plot)
            case HeatMaps():
                figure = _heat_maps(plot)
            case RankDiagram():
                figure = _rank_diagram(plot)
            case Bars():
                figure = _bars(plot)
        svg, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Identifier": stamp})
        figure.set_layout_engine(None)  # Laying out is half of the cost, and is now done.
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Keywords": stamp})
    return svg.getvalue(), pdf.getvalue()


def _grid(count: int, extra_height: float = 0.0) -> tuple[Figure, list[Axes]]:
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    width, panel_height = {1: (7.0, 4.0), 2: (8.4, 2.9), 3: (9.6, 2.35)}[columns]
    figure = Figure((width, rows * panel_height + extra_height), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, n + 1) for n in range(count)]


def _panels(plot: Panels) -> Figure:
    labels = {series.label for panel in plot.panels for series in panel.series}
    is_single = len(plot.panels) == 1
    legend_columns = _LEGEND_LETTERS // (max(len(_short(label)) for label in labels) + 6)
    # One panel has its legend at the side, where 16 rows fit; several have it on top.
    legend_rows = max(0, len(labels) - 16) if is_single else math.ceil(len(labels) / legend_columns)
    figure, all_axes = _grid(len(plot.panels), 0.3 + 0.25 * legend_rows)
    handles = {}
    for axes, panel in zip(all_axes, plot.panels, strict=True):
        axes.set_title(_short(panel.title))
        axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
        for series in panel.series:
            handles[series.label] = _draw_series(axes, series, len(panel.series))
        if panel.marked_x is not None:
            axes.axvline(panel.marked_x, color=_INK, linestyle=":", linewidth=1)
        if plot.diagonal:
            ends = [*axes.get_xlim(), *axes.get_ylim()]
            limits = (min(ends), max(ends))
            axes.plot(limits, limits, color="#aab0b7", linewidth=0.8, zorder=1)
            axes.set(xlim=limits, ylim=limits)
        xs = [x for series in panel.series if series.kind != "level" for x in series.values.index]
        _set_ticks(axes.xaxis, all(float(x).is_integer() for x in xs))
        _set_ticks(axes.yaxis, whole_numbers=False)
    entries = (list(handles.values()), [_short(label) for label in handles])
    if is_single:
        all_axes[0].set(xlabel=plot.x_label, ylabel=plot.y_label)
        all_axes[0].legend(*entries, loc="upper left", bbox_to_anchor=(1.02, 1))
    else:
        figure.supxlabel(plot.x_label)
        figure.supylabel(plot.y_label)
        figure.legend(*entries, loc="outside upper center", ncols=legend_columns)
    return figure


def _draw_series(axes: Axes, series: Series, company: int) -> Line2D:
    colour, values = series.style.colour, series.values
    x, y = values.index, values.to_numpy(float)
    look: dict[str, Any] = {
        "color": colour,
        "marker": series.style.marker,
        "markerfacecolor": "white" if series.variant % 2 else colour,
        "linestyle": _DASHES[series.variant % len(_DASHES)],
        "linewidth": 1.3,
        "markersize": 3.8,
    }
    if series.kind == "points":
        return axes.plot(x, y, **{**look, "linestyle": "", "markersize": 6, "alpha": 0.85})[0]
    band: dict[str, Any] = {"color": colour, "alpha": 0.14 if company <= 3 else 0.06, "lw": 0}
    spread = np.zeros(len(y)) if series.spread is None else series.spread[x].fillna(0).to_numpy()
    if series.kind == "level":
        axes.axhspan(y[0] - spread[0], y[0] + spread[0], **band)
        return axes.axhline(y[0], **{**look, "markevery": (0.1, 0.2)})
    axes.fill_between(x.astype(float), y - spread, y + spread, **band)
    return axes.plot(x, y, markevery=math.ceil(len(y) / _MOST_MARKERS), **look)[0]


def _set_ticks(axis: Axis, whole_numbers: bool) -> None:
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole_numbers))
        return
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=[1] if high > 200 * low else [1, 2, 5]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def _heat_maps(plot: HeatMaps) -> Figure:
    figure, all_axes = _grid(len(plot.grids))
    for axes, (title, grid) in zip(all_axes, plot.grids.items(), strict=True):
        mesh = axes.pcolormesh(
            grid.to_numpy(float), cmap="cividis" if plot.higher_is_better else "cividis_r"
        )
        axes.set(title=_short(title), xlabel=grid.columns.name, ylabel=grid.index.name)
        axes.grid(False)
        _label_cells(axes.xaxis, grid.columns)
        _label_cells(axes.yaxis, grid.index)
        figure.colorbar(mesh, ax=axes).outline.set_visible(False)
    return figure


def _label_cells(axis: Axis, values: pd.Index) -> None:
    step = math.ceil(len(values) / 6)
    axis.set_ticks(np.arange(0, len(values), step) + 0.5, [value_text(v) for v in values[::step]])


def _rows(entries: list[Entry], x_label: str) -> tuple[Figure, Axes]:
    """Axes with a labelled row for each entry, the first on top."""
    figure = Figure((7.0, 0.9 + 0.3 * len(entries)), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylim=(len(entries) - 0.4, -0.6))
    axes.set_yticks(range(len(entries)), [_short(e.label) for e in entries], color=_INK, size=9)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True))
    return figure, axes


def _rank_diagram(plot: RankDiagram) -> Figure:
    figure, axes = _rows(list(plot.entries), "Mean rank (1 is best)")
    centre, reach = plot.control_rank, plot.critical_difference
    axes.axvspan(centre - reach, centre + reach, color="#dce8f3", linewidth=0, zorder=0)
    axes.axvline(centre, color="#7f9db9", linewidth=0.8, zorder=1)
    axes.set(xlim=(0.7, len(plot.entries) + 0.6), title=f"Critical difference {reach:.2f}")
    axes.grid(False, axis="x")
    for row, entry in enumerate(plot.entries):
        axes.plot(entry.value, row, color=entry.style.colour, marker=entry.style.marker, ms=7)
        _annotate(axes, f"{entry.value:.2f}", entry.value, row)
    return figure


def _bars(plot: Bars) -> Figure:
    figure, axes = _rows(list(plot.entries), plot.x_label)
    axes.grid(False, axis="y")
    axes.margins(x=0.1)
    for row, entry in enumerate(plot.entries):
        axes.barh(row, entry.value, height=0.6, color=entry.style.colour)
        _annotate(axes, f"{round(entry.value, 1):g}", entry.value, row)
    return figure


def _annotate(axes: Axes, text: str, x: float, row: int) -> None:
    axes.annotate(text, (x, row), (7, 0), textcoords="offset points", va="center", size=8)


def _short(label: str) -> str:
    """A label cut in the middle, since names tend to differ at their ends."""
    half = _LONGEST_LABEL // 2
    label = printable(label)
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
