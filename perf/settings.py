"""Turns a job into a data file, and the arguments and requests that every driver reads."""

import math
from pathlib import Path

import numpy as np
from cases import ON_RANDOM_TREES, Job
from tables import split

from ensembench.algorithms import GAMEnsembleClassifier
from ensembench.algorithms.sampling import draw_subspaces, spawn_seeds
from ensembench.algorithms.table import dummy_widths

WITH_BOOTSTRAP = ("random_forest", "bagging", "gamens", "gambag")
WITH_ALL_COLUMNS = ("bagging", "gam", "gambag")


def prepare(job: Job, folder: Path) -> list[str]:
    """The data file holds rows of doubles, each ending in its class."""
    table = split(job.data)
    if job.engine != "ensembench" and job.nominal == "dummies":
        table = table.dummy_coded()
    np.column_stack([table.values, table.y]).tofile(folder / "data")
    settings = {
        "engine": job.engine,
        "method": job.method,
        "variant": job.variant,
        "data": folder / "data",
        "scores": folder / "scores",
        "n_train": table.n_train,
        "levels": ",".join(map(str, table.levels)),
        "bootstrap": int(job.method in WITH_BOOTSTRAP),
        "n_drawn": _n_drawn(job),
        "criterion": job.criterion,
        "nominal": job.nominal,
        "fusion": job.fusion,
        "min_split": min(100, table.n_train // 20) if job.method in ON_RANDOM_TREES else 2,
    }
    return [f"{key}={value}" for key, value in settings.items()]


def request(job: Job, seed: int, n_rows: int) -> str:
    """The line that asks a driver for one run."""
    subspaces = _subspaces(job, seed) if job.method.startswith("gam") else "none"
    return f"{seed} {n_rows} {job.members} {subspaces}"


def _n_columns(job: Job) -> int:
    return int(dummy_widths(np.array(split(job.data).levels)).sum())


def _n_drawn(job: Job) -> int:
    if job.method in ON_RANDOM_TREES:
        return 5
    return _n_columns(job) if job.method in WITH_ALL_COLUMNS else math.isqrt(_n_columns(job))


def _subspaces(job: Job, seed: int) -> str:
    """The columns that our GAMs draw. With few members, other draws would swamp any AUC gap."""
    seeds = spawn_seeds(GAMEnsembleClassifier(random_state=seed)._draw_seed(), job.members)
    subspaces = draw_subspaces(seeds, _n_columns(job), _n_drawn(job))
    return ";".join(",".join(map(str, one)) for one in subspaces)
