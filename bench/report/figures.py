"""A chart's SVG and PDF files. Drawing is most of a report's cost, so unchanged ones are kept."""

import hashlib
import json
from dataclasses import asdict
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pandas as pd

from ensembench.report.model import Chart
from ensembench.report.plots import Plot


def figure_files(chart: Chart, report_dir: Path) -> dict[str, bytes]:
    """The content of both files, by their paths in the report."""
    names = [f"figures/{chart.name}.{suffix}" for suffix in ("svg", "pdf")]
    stamp = _stamp(chart.plot)
    kept = {
        name: (report_dir / name).read_bytes() for name in names if (report_dir / name).exists()
    }
    if all(stamp.encode() in kept.get(name, b"") for name in names):
        return kept
    from ensembench.report.drawing import draw  # Matplotlib is slow to load.

    return dict(zip(names, draw(chart.plot, stamp), strict=True))


def _stamp(plot: Plot) -> str:
    """A hash of all that decides the drawing: the plot, the code that draws it and Matplotlib."""
    code = (files("ensembench.report") / "drawing.py").read_text("utf-8")
    parts = [type(plot).__name__, asdict(plot), code, version("matplotlib")]
    return hashlib.sha256(json.dumps(parts, default=_in_full).encode()).hexdigest()


def _in_full(value: object) -> str:
    """Pandas' own text for a table rounds it and leaves rows out."""
    return value.to_csv() if isinstance(value, pd.Series | pd.DataFrame) else str(value)
