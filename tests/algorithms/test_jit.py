import os
import subprocess
import sys

CALLER = """
from ensembench.algorithms.jit import kernel, on_compile
from callee import answer

@kernel
def ask():
    return answer()

on_compile(lambda: print("compiling"))
print(ask())
"""
CALLEE = """
from ensembench.algorithms.jit import inner_kernel

@inner_kernel
def answer():
    return {}
"""


def test_a_kernel_is_compiled_once_and_again_when_one_that_it_calls_changes(tmp_path):
    def run(answer):
        (tmp_path / "callee.py").write_text(CALLEE.format(answer))
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert [run(1), run(1), run(2)] == [["compiling", "1"], ["1"], ["compiling", "2"]]


PREDICTIONS = """
import hashlib
from ensembench.algorithms import BaggingEnsembleSelectionClassifier, GAMEnsembleClassifier
from ensembench.datasets import load

data = load("wisconsin")
for model in (
    GAMEnsembleClassifier(max_features=None, random_state=0),
    BaggingEnsembleSelectionClassifier("mixed", n_estimators=64, n_bags=2, random_state=0),
):
    print(hashlib.sha256(model.fit(data.X, data.y).predict_proba(data.X).tobytes()).hexdigest())
"""


def test_kernels_round_alike_when_just_compiled_and_when_loaded(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", PREDICTIONS]
    compiled, loaded = (
        subprocess.check_output(command, cwd=tmp_path, env=environment) for _ in range(2)
    )
    assert compiled == loaded
