"""Turns measurements into a row of results: the ratio, the AUCs and whether the target is met."""

from dataclasses import replace
from typing import Any

import numpy as np
from cases import Case, Job
from drivers.serving import N_SINGLE_ROWS
from measure import Measurement
from numpy.typing import NDArray
from tables import split

from ensembench.algorithms.metrics import auc

Row = dict[str, Any]
NOISE_WIDTH = 3  # standard errors; at 2, a few of a hundred equal pairs would be flagged


def judge(case: Case, ours: Measurement | str, other: Measurement | str) -> Row:
    row = {
        "name": case.name,
        "method": case.ours.method,
        "data": case.ours.data,
        "members": case.ours.members,
        "peer": case.other.engine,
        "target": f"{'≤' if case.is_ceiling else '≥'} {case.target:g}",
    }
    if isinstance(ours, str):
        return row | {"verdict": f"ours {ours}"}
    if isinstance(other, str):
        return row | _figures("ours", case.ours, ours, len(ours.scores)) | {"verdict": other}
    n_seeds = min(len(ours.scores), len(other.scores))
    row |= _figures("ours", case.ours, ours, n_seeds)
    row |= _figures("other", case.other, other, n_seeds)
    if case.other.engine != case.ours.engine:
        y = _labels(case.ours, ours)
        row["auc_noise"] = auc_noise(y, ours.scores[:n_seeds], other.scores[:n_seeds])
    ratio = _cost(case.other, other) / _cost(case.ours, ours)
    misses = {
        "time": ratio > case.target if case.is_ceiling else ratio < case.target,
        "memory": other.peak_mib > case.max_mib,
        "AUC": row["other_auc"] - row["ours_auc"] > row.get("auc_noise", np.inf),
    }
    missed = ", ".join(what for what, is_missed in misses.items() if is_missed)
    return row | {"ratio": ratio, "verdict": f"missed ({missed})" if missed else "met"}


def judge_command(name: str, line: str, seconds: float | None, limit: float) -> Row:
    """`seconds` is None if the command failed."""
    row = {"name": name, "method": f"`ensembench {line}`", "target": f"< {limit:g}"}
    if seconds is None:
        return row | {"verdict": "failed"}
    return row | {"seconds": seconds, "verdict": "met" if seconds < limit else "missed (time)"}


def auc_noise(y: NDArray, ours: NDArray, theirs: NDArray) -> float:
    """The widest gap in mean AUC that the luck of the test rows and of the seeds can explain.

    Both sides' scores are (seeds, test rows).
    """

    def gaps(rows: NDArray) -> NDArray:
        return _aucs(y[rows], theirs[:, rows]) - _aucs(y[rows], ours[:, rows])

    generator = np.random.default_rng(0)
    samples = (generator.integers(len(y), size=len(y)) for _ in range(50))
    from_rows = np.var([gaps(rows).mean() for rows in samples], ddof=1)
    from_seeds = gaps(np.arange(len(y))).var(ddof=1) / len(ours)
    return float(NOISE_WIDTH * np.sqrt(from_rows + from_seeds))


def _aucs(y: NDArray, scores: NDArray) -> NDArray[np.float64]:
    return np.array([auc(y, one) for one in scores])


def _figures(side: str, job: Job, measured: Measurement, n_seeds: int) -> Row:
    measured = _per_unit(job, measured)
    figures = {
        "version": measured.version,
        "runs": len(measured.scores),
        "fit": measured.fit,
        "predict": measured.predict,
        "mib": measured.peak_mib,
        "auc": _aucs(_labels(job, measured), measured.scores[:n_seeds]).mean(),
    }
    return {f"{side}_{key}": value for key, value in figures.items()}


def _per_unit(job: Job, measured: Measurement) -> Measurement:
    """Prediction time for each single row, or selection time for each candidate."""
    if job.variant == "one row":
        return replace(measured, predict=measured.predict / N_SINGLE_ROWS)
    if job.method == "es":
        n_models = len(split(job.data).levels)
        full_pass = n_models * (n_models + 1) // 2
        counts_steps = job.engine != "ensembench" or job.variant == "steps"
        n_candidates = job.members * n_models if counts_steps else full_pass
        return replace(measured, fit=measured.fit / n_candidates)
    return measured


def _cost(job: Job, measured: Measurement) -> float:
    measured = _per_unit(job, measured)
    if job.variant == "one row":
        return measured.predict
    if job.method == "es" or "thread" in job.variant:
        return measured.fit
    return measured.fit + measured.predict


def _labels(job: Job, measured: Measurement) -> NDArray[np.int64]:
    table = split(job.data)
    return table.y[table.n_train :][: measured.scores.shape[1]]
