"""Keeps the rows in results.csv, and writes the tables of docs/speed.md from that file."""

import csv
import os
import platform
import re
from collections.abc import Callable
from pathlib import Path

from verdicts import Row

RESULTS = Path(__file__).parent / "results.csv"
PAGE = Path(__file__).parents[1] / "docs/speed.md"
START, END = "<!-- results: written by make perf -->", "<!-- end of results -->"
FIGURES = ("fit", "predict", "mib", "auc", "runs", "version")
FIELDS = [
    *("name", "method", "data", "members", "peer", "ratio", "seconds", "target", "verdict"),
    *(f"{side}_{figure}" for figure in FIGURES for side in ("ours", "other")),
    *("date", "machine"),
]

Stored = dict[str, str]
Columns = dict[str, Callable[[Stored], str]]


def record(row: Row, names: list[str]) -> None:
    """Put the row in place of the stored one. `names` gives the rows to keep, and their order."""
    stored = {one["name"]: one for one in _read()}
    stored[row["name"]] = {
        key: f"{value:.5g}" if isinstance(value, float) else value for key, value in row.items()
    }
    with RESULTS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, FIELDS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(stored[name] for name in names if name in stored)
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
    after = rest.partition(END)[2]
    PAGE.write_text(f"{before}{START}\n\n{_render(_read())}\n\n{END}{after}", encoding="utf-8")


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = models[0] if models else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def _read() -> list[Stored]:
    if not RESULTS.exists():
        return []
    return list(csv.DictReader(RESULTS.read_text(encoding="utf-8").splitlines()))


def _render(rows: list[Stored]) -> str:
    def distinct(*keys: str) -> str:
        return "; ".join(sorted({row[key] for row in rows for key in keys} - {""}, key=str.lower))

    n_met = sum(row["verdict"] == "met" for row in rows)
    parts = [
        f"{n_met} of {len(rows)} rows meet their target. "
        f"Measured on {distinct('date')}: {distinct('machine')}.",
        f"Versions: {distinct('ours_version', 'other_version')}.",
    ]
    for group, (title, columns) in SECTIONS.items():
        if members := [row for row in rows if row["name"].startswith(f"{group}/")]:
            lines = [list(columns), ["---"] * len(columns)]
            lines += [[cell(row) for cell in columns.values()] for row in members]
            parts += [f"### {title}", "\n".join(f"| {' | '.join(line)} |" for line in lines)]
    return "\n\n".join(parts)


def _text(*keys: str) -> Columns:
    return {key: lambda row, key=key: row[key] for key in keys}  # type: ignore[misc]


def _pair(figure: str, show: Callable[[float], str]) -> Callable[[Stored], str]:
    keys = (f"ours_{figure}", f"other_{figure}")
    return lambda row: " / ".join(show(float(row[key])) if row[key] else "-" for key in keys)


def _three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _time(figure: str, unit: str = "ms") -> Columns:
    scale = {"ms": 1e3, "µs": 1e6}[unit]
    return {f"{figure}, {unit}": _pair(figure, lambda seconds: _three_digits(scale * seconds))}


def _outcome(figure: str) -> Columns:
    return {
        figure: lambda row: _three_digits(float(row[figure])) if row[figure] else "-",
        **_text("target"),
        "verdict": lambda row: re.sub("^missed", "**missed**", row["verdict"]),
    }


JOB = _text("method", "data", "members")
PEER = JOB | _text("peer")
TIMES = _time("fit") | _time("predict")
REST = {"peak MiB": _pair("mib", "{:,.0f}".format), "AUC": _pair("auc", "{:.3f}".format)}
REST |= _outcome("ratio")
SECTIONS: dict[str, tuple[str, Columns]] = {
    "forests": ("Random Forest, Bagging and Voting (ours / peer)", PEER | TIMES | REST),
    "gams": ("GAM and its ensembles (ours / peer)", PEER | TIMES | REST),
    "rotation": ("Rotation Forest (ours / peer)", PEER | TIMES | REST),
    "boosting": ("AdaBoost.M1 (ours / peer)", PEER | TIMES | REST),
    "selection": (
        "Selection on AUC, per candidate (ours / peer)",
        _text("data")
        | {"steps": lambda row: row["members"]}
        | _text("peer")
        | _time("fit", "µs")
        | REST,
    ),
    "one-row": ("Predicting one row (ours / peer)", PEER | _time("predict", "µs") | REST),
    "threads": ("A large fit, wall clock (`n_jobs=2` / `n_jobs=1`)", JOB | TIMES | REST),
    "scaling": (
        "Ten times the rows, in 2 GiB (10,000 x 50 / 100,000 x 50)",
        _text("method", "members") | TIMES | REST,
    ),
    "sweep": ("A size sweep (size 100 / sizes 1 to 100)", JOB | TIMES | REST),
    "command": (
        "The command line, wall clock",
        {"command": lambda row: row["method"]} | _outcome("seconds"),
    ),
}
