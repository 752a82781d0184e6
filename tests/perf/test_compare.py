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


def compare(folder, pattern, status=0, **environment):
    """The rows by peer, on a machine with no programs but those in the folder."""
    shutil.copytree(ROOT / "perf", folder / "perf", ignore=shutil.ignore_patterns("results.csv"))
    (folder / "docs").mkdir()
    shutil.copy(ROOT / "docs/speed.md", folder / "docs")
    command = [sys.executable, folder / "perf/compare.py", "--only", pattern]
    finished = subprocess.run(command, env=os.environ | {"PATH": str(folder)} | environment)
    assert finished.returncode == status
    rows = csv.DictReader((folder / "perf/results.csv").read_text("utf-8").splitlines())
    return {row["peer"]: row for row in rows}


def verdicts(rows):
    return {peer: row["verdict"] for peer, row in rows.items()}


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_peers_that_are_not_installed_are_shown_as_absent(tmp_path):
    write_program(tmp_path / "javac", "exit 1")
    rows = compare(tmp_path, "^forests/bagging/small/", WEKA_JAR=str(tmp_path / "none.jar"))
    peers = ["scikit-learn", "Weka", "R", "LightGBM", "intelex"]
    assert verdicts(rows) == dict.fromkeys(peers, "absent")
    assert (tmp_path / "docs/speed.md").read_text("utf-8").count("| absent |") == 5


def test_a_missing_package_leaves_the_other_peers_measured(tmp_path):
    # Our own Python has scikit-learn and no intelex.
    write_program(tmp_path / ".venv-peers/bin/python", f'exec "{sys.executable}" "$@"')
    rows = compare(tmp_path, "^forests/bagging/small/100/(scikit-learn|intelex)")
    assert rows["intelex"]["verdict"] == "absent"
    assert rows["scikit-learn"]["verdict"].startswith(("met", "missed"))


def test_broken_peers_fail_the_command_once_the_other_rows_are_done(tmp_path):
    for program in ("javac", "Rscript"):
        write_program(tmp_path / program, "exit 1")
    jar = tmp_path / "weka.jar"
    jar.touch()
    pattern = "^forests/bagging/small/100/(Weka|R|intelex)"
    rows = compare(tmp_path, pattern, status=1, WEKA_JAR=str(jar))
    assert verdicts(rows) == {"Weka": "failed", "R": "failed", "intelex": "absent"}


def write_perfect_peer(tmp_path, seconds):
    """In place of R: it ranks the test rows perfectly, and claims `seconds` for each seed."""
    peer = tmp_path / "peer.py"
    peer.write_text(f"""
import sys
sys.path.insert(0, {str(ROOT / "perf/drivers")!r})
from serving import Settings
settings = Settings.from_arguments()
print("stand-in", flush=True)
for line in sys.stdin:
    settings.read()[1][settings.n_train:].astype(float).tofile(settings.scores)
    print({seconds}[int(line.split()[0])], 0, flush=True)
""")
    write_program(tmp_path / "Rscript", f'shift; exec "{sys.executable}" -B "{peer}" "$@"')


def test_a_peer_that_takes_no_time_is_a_missed_target(tmp_path):
    write_perfect_peer(tmp_path, [1e-9] * 9)
    assert compare(tmp_path, "^forests/bagging/small/100/R")["R"]["verdict"] == "missed (time, AUC)"


def test_a_slow_peer_gets_a_seed_for_each_run_and_its_median_time(tmp_path):
    write_perfect_peer(tmp_path, [90, 10, 20])
    row = compare(tmp_path, "^forests/bagging/small/100/R")["R"]
    assert (row["other_runs"], row["other_fit"], row["verdict"]) == ("3", "20", "missed (AUC)")
    page = (tmp_path / "docs/speed.md").read_text("utf-8")
    assert "| R, LightGBM, intelex | ≥ 2 | 0 of 1 |" in page
