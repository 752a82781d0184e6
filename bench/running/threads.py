"""Workers fill the cores, so each numerical library gets one thread."""

import os

_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def ask_for_one_thread() -> None:
    """Binds the libraries that are not loaded yet, here and in child processes."""
    os.environ.update(dict.fromkeys(_VARIABLES, "1"))
