"""Times one job in a process of its own.

A driver prints its version, or "absent". Then it reads requests, each a line with a seed, a number
of training rows, a number of members and the GAMs' columns. For each it fits, writes its scores for
the test rows, and prints the fit and prediction seconds.
"""

import math
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import numpy as np
from cases import Job
from numpy.typing import NDArray
from settings import prepare, request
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
    peak_mib: float
    scores: NDArray[np.float64]  # (runs, test rows); run k had seed k


def measure(job: Job, folder: Path) -> Measurement | str:
    """The measurement, or "absent" or "failed". A driver's errors go to the terminal."""
    compiled = folder / "compiled"  # our driver leaves this if it had to compile a kernel
    compiled.unlink(missing_ok=True)
    try:
        outcome = _drive(job, folder)
        return _drive(job, folder) if compiled.exists() else outcome
    except (EOFError, BrokenPipeError, subprocess.CalledProcessError):
        return "failed"


def _drive(job: Job, folder: Path) -> Measurement | str:
    command = _command(job.engine, folder)
    if command is None:
        return "absent"
    with subprocess.Popen(
        [*command, *prepare(job, folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD,
        text=True,
    ) as driver:
        version = _reply(driver)
        if version == "absent":
            return version
        _warm_up(driver, job)
        times: list[tuple[float, float]] = []
        scores = []
        while not _is_enough(len(times), sum(map(sum, times))):
            times.append(_run(driver, request(job, len(times), split(job.data).n_train)))
            scores.append(np.fromfile(folder / "scores"))
        status = Path(f"/proc/{driver.pid}/status").read_text()
    if job.engine == "ensembench" and not np.isfinite(scores).all():
        return "failed"
    fit, predict = map(median, zip(*times, strict=True))
    peak_mib = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    # A peer that diverges on some rows is still timed.
    return Measurement(version, fit, predict, peak_mib, np.nan_to_num(scores))


def _warm_up(driver: subprocess.Popen[str], job: Job) -> None:
    smaller = replace(job, members=math.ceil(job.members / 5))
    line = request(smaller, 0, min(split(job.data).n_train, WARM_UP_ROWS))
    spent = sum(_run(driver, line))
    while job.engine == "Weka" and spent < 1:  # the JVM compiles what it has seen run often
        spent += sum(_run(driver, line))


def _is_enough(n_runs: int, seconds: float) -> bool:
    """An odd number of runs, so that the median is one of them."""
    return n_runs == 9 or (n_runs in (3, 5, 7) and seconds > 0.5)


def _run(driver: subprocess.Popen[str], line: str) -> tuple[float, float]:
    print(line, file=driver.stdin, flush=True)
    fit, predict = _reply(driver).split()
    return float(fit), float(predict)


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
