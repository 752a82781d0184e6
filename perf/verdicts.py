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
    row |= _figures("ours", case.ours, ours)
    if isinstance(other, str):
        return row | {"verdict": other}
    row |= _figures("other", case.other, other)
    ratio = _cost(case.other, other) / _cost(case.ours, ours)
    is_against_peer = case.other.engine != case.ours.engine
    misses = {
        "time": ratio > case.target if case.is_ceiling else ratio < case.target,
        "memory": other.peak_mib > case.max_mib,
        "AUC": is_against_peer and _is_lower(_labels(case.ours, ours), ours.scores, other.scores),
    }
    missed = ", ".join(what for what, is_missed in misses.items() if is_missed)
    return row | {"ratio": ratio, "verdict": f"missed ({missed})" if missed else "met"}


def judge_command(name: str, line: str, seconds: float, limit: float) -> Row:
    return {
        "name": name,
        "method": f"`ensembench {line}`",
        "seconds": seconds,
        "target": f"< {limit:g}",
        "verdict": "met" if seconds < limit else "missed (time)",
    }


def _figures(side: str, job: Job, measured: Measurement) -> Row:
    measured = _per_unit(job, measured)
    figures = {
        "version": measured.version,
        "runs": measured.runs,
        "fit": measured.fit,
        "predict": measured.predict,
        "mib": measured.peak_mib,
        "auc": auc(_labels(job, measured), measured.scores),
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
    return table.y[table.n_train :][: len(measured.scores)]


def _is_lower(y: NDArray, ours: NDArray, theirs: NDArray) -> bool:
    """Whether our AUC is lower beyond noise, by a paired bootstrap of the test rows."""
    gap = auc(y, theirs) - auc(y, ours)
    if gap <= 0:
        return False
    generator = np.random.default_rng(0)
    samples = (generator.integers(len(y), size=len(y)) for _ in range(50))
    gaps = [auc(y[rows], theirs[rows]) - auc(y[rows], ours[rows]) for rows in samples]
    return bool(gap > NOISE_WIDTH * np.std(gaps))
