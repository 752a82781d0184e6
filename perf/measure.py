"""Times one job in a process of its own.

A driver prints its version, or "absent". Then, for each number that it reads, it fits that many
training rows, writes its scores for the test rows, and prints the fit and prediction seconds.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

import numpy as np
from cases import Job
from numpy.typing import NDArray
from settings import prepare
from tables import split

DRIVERS = Path(__file__).parent / "drivers"
PEER_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
OUR_ENGINES = ("ensembench", "member=pygam")
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
WARM_UP_ROWS = 1000


@dataclass(frozen=True)
class Measurement:
    version: str
    fit: float
    predict: float
    runs: int
    peak_mib: float
    scores: NDArray[np.float64]


def measure(job: Job, folder: Path) -> Measurement | str:
    """The measurement, or "absent" or "failed". A driver's errors go to the terminal."""
    command = _command(job.engine, folder)
    if command is None:
        return "absent"
    driver = subprocess.Popen(
        [*command, *prepare(job, folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD,
        text=True,
    )
    with suppress(EOFError, BrokenPipeError), driver:
        version = _reply(driver)
        if version == "absent":
            return version

        def run(n_rows: int) -> tuple[float, float]:
            print(n_rows, file=driver.stdin, flush=True)
            fit, predict = _reply(driver).split()
            return float(fit), float(predict)

        fits, predictions = zip(*_warm_runs(job, run), strict=True)
        status = Path(f"/proc/{driver.pid}/status").read_text()
        peak_mib = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
        scores = np.fromfile(folder / "scores")
        if job.engine == "ensembench" and not np.isfinite(scores).all():
            return "failed"
        scores = np.nan_to_num(scores)  # a peer that diverges on some rows is still timed
        return Measurement(
            version, median_low(fits), median_low(predictions), len(fits), peak_mib, scores
        )
    return "failed"


def _warm_runs(job: Job, run: Callable[[int], tuple[float, float]]) -> list[tuple[float, float]]:
    n_train = split(job.data).n_train
    few = min(n_train, WARM_UP_ROWS)
    spent = sum(run(few))
    while job.engine == "Weka" and spent < 1:  # the JVM compiles what it has seen run often
        spent += sum(run(few))
    # A large table may need a kernel that the warm-up did not, so ours always run again.
    fewest = 2 if job.engine == "ensembench" else 1
    runs: list[tuple[float, float]] = []
    while len(runs) < fewest or not _is_enough(len(runs), sum(map(sum, runs))):
        runs.append(run(n_train))
    return runs


def _is_enough(n_runs: int, seconds: float) -> bool:
    return n_runs >= 9 or (n_runs >= 3 and seconds > 0.5) or seconds > 2.5


def _reply(driver: subprocess.Popen[str]) -> str:
    assert driver.stdout
    if line := driver.stdout.readline().strip():
        return line
    raise EOFError


def _command(engine: str, folder: Path) -> list[str | Path] | None:
    if engine in OUR_ENGINES:
        return [sys.executable, DRIVERS / "ours.py"]
    if engine == "R":
        return ["Rscript", DRIVERS / "peers.R"] if shutil.which("Rscript") else None
    if engine != "Weka":
        return [PEER_PYTHON, DRIVERS / "peers.py"] if PEER_PYTHON.exists() else None
    if not (WEKA_JAR.exists() and shutil.which("javac")):
        return None
    if not (folder / "WekaPeer.class").exists():
        source = DRIVERS / "WekaPeer.java"
        subprocess.run(["javac", "-cp", WEKA_JAR, "-d", folder, source], check=True)
    return ["java", "-XX:+UseSerialGC", "-cp", f"{WEKA_JAR}:{folder}", "WekaPeer"]
