"""The speed comparison, run from a copy so that the committed table is left alone."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def compare(folder, pattern):
    """The verdict by peer, on a machine with neither R nor Java."""
    shutil.copytree(ROOT / "perf", folder / "perf", ignore=shutil.ignore_patterns("results.csv"))
    (folder / "docs").mkdir()
    shutil.copy(ROOT / "docs/speed.md", folder / "docs")
    command = [sys.executable, folder / "perf/compare.py", "--only", pattern]
    subprocess.run(command, env=os.environ | {"PATH": ""}, check=True)
    rows = csv.DictReader((folder / "perf/results.csv").read_text("utf-8").splitlines())
    return {row["peer"]: row["verdict"] for row in rows}


def test_peers_that_are_not_installed_are_shown_as_absent(tmp_path):
    verdicts = compare(tmp_path, "forests/bagging/small/")
    assert verdicts == dict.fromkeys(["scikit-learn", "Weka", "R", "LightGBM", "intelex"], "absent")
    assert (tmp_path / "docs/speed.md").read_text("utf-8").count("| absent |") == 5


def test_a_missing_package_leaves_the_other_peers_measured(tmp_path):
    python = tmp_path / ".venv-peers/bin/python"  # ours, which has scikit-learn and no intelex
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    verdicts = compare(tmp_path, "forests/bagging/small/100/(scikit-learn|intelex)")
    assert verdicts["intelex"] == "absent"
    assert verdicts["scikit-learn"].startswith(("met", "missed"))
