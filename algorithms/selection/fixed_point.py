"""The passes over float64 predictions that prepare them for the bounds on AUC."""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import kernel

_MODELS_AT_ONCE, _ROWS_AT_ONCE = 256, 8


def take_rows(predictions: NDArray[np.float64], order: NDArray[np.int64]) -> NDArray[np.float64]:
    """`predictions[:, order]` in C order, in one pass whatever their layout."""
    taken = np.empty(predictions.shape)
    _copy_in_blocks(predictions, order, taken)
    return taken


@kernel
def _copy_in_blocks(predictions: NDArray, order: NDArray, taken: NDArray) -> None:
    n_models, n_rows = taken.shape
    for first_model in range(0, n_models, _MODELS_AT_ONCE):
        for first_row in range(0, n_rows, _ROWS_AT_ONCE):
            for model in range(first_model, min(first_model + _MODELS_AT_ONCE, n_models)):
                for row in range(first_row, min(first_row + _ROWS_AT_ONCE, n_rows)):
                    source = np.uint64(order[np.uint64(row)])
                    taken[np.uint64(model), np.uint64(row)] = predictions[np.uint64(model), source]


@kernel
def round_models(
    predictions: NDArray, origin: float, unit: float, levels: NDArray, sums: NDArray
) -> None:
    """Fill `levels`, and add each row's predictions to `sums`."""
    scale = 1 / unit
    for model in range(len(levels)):
        for row in range(len(sums)):
            levels[model, row] = np.int32((predictions[model, row] - origin) * scale)
            sums[row] += predictions[model, row]


@kernel
def add_model(
    predictions: NDArray, model: int, unit: float, total: NDArray, sums: NDArray
) -> tuple[float, float]:
    """Add a model to `total`, and round that into `sums` from its least. Returns its extremes."""
    added, scale = predictions[model], 1 / unit
    least, most = np.inf, -np.inf
    for row in range(len(total)):
        total[row] = value = total[row] + added[row]
        least, most = value if value < least else least, value if value > most else most
    for row in range(len(total)):
        sums[row] = np.int64((total[row] - least) * scale)
    return least, most
