"""Which rows fit a library, and which guide the selection from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.sampling import bootstrap_counts


@dataclass(frozen=True)
class Rows:
    counts: NDArray[np.int32]  # (1, rows) how often each row trains the members
    hillclimb: NDArray[np.int64]  # rows of both classes, class 0 first; a row may be repeated


def hold_out(y: NDArray[np.int64], fraction: float, seed: np.uint64) -> Rows:
    """A stratified split of all rows."""
    return _split(np.arange(len(y)), y, fraction, seed)


def split_bootstrap(y: NDArray[np.int64], fraction: float, seed: np.uint64) -> Rows:
    """A stratified split of a bootstrap's draws. Copies of one row can fall on both sides."""
    counts = bootstrap_counts(np.array([seed]), len(y))
    return _split(np.repeat(np.arange(len(y)), counts[0]), y, fraction, seed)


def out_of_bag(y: NDArray[np.int64], seed: np.uint64) -> Rows:
    counts = bootstrap_counts(np.array([seed]), len(y))
    return Rows(counts, _with_both_classes(np.flatnonzero(counts[0] == 0), y))


def _split(draws: NDArray, y: NDArray[np.int64], fraction: float, seed: np.uint64) -> Rows:
    shuffled = np.random.default_rng(seed).permutation(draws)
    is_held = np.zeros(len(draws), bool)
    for label in (0, 1):
        places = np.flatnonzero(y[shuffled] == label)
        # Each side gets a draw of the class, and training gets it if there is just one.
        n_held = min(max(1, round(fraction * len(places))), len(places) - 1)
        is_held[places[:n_held]] = True
    counts = np.bincount(shuffled[~is_held], minlength=len(y)).astype(np.int32)
    return Rows(counts[np.newaxis], _with_both_classes(np.sort(shuffled[is_held]), y))


def _with_both_classes(held: NDArray, y: NDArray[np.int64]) -> NDArray[np.int64]:
    """A class with no held-out row is represented by its training rows, so that AUC exists."""
    sides = [held[y[held] == label] for label in (0, 1)]
    return np.concatenate(
        [side if len(side) else np.flatnonzero(y == label) for label, side in enumerate(sides)]
    )
