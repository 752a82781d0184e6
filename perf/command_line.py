"""Times the real `ensembench` command."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


class Bench:
    """A folder with a cache of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def time(self, line: str, repeats: int = 1) -> Timing:
        """The median of several runs of a command."""
        timings = sorted((self._once(line) for _ in range(repeats)), key=lambda one: one.wall)
        return timings[repeats // 2]

    def _once(self, line: str) -> Timing:
        wall, cpu = time.perf_counter(), _children_cpu()
        subprocess.run(
            [sys.executable, "-m", "ensembench", *line.split()],
            cwd=self.folder,
            env=os.environ | {"ENSEMBENCH_CACHE": str(self.folder / "cache")},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return Timing(time.perf_counter() - wall, _children_cpu() - cpu)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
