"""Ensemble selection as the papers describe it, with no shortcut, and libraries to try it on."""

import numpy as np

ROUNDING = 1e-12


def plain_selection(predictions, y, score, replacement=False, sorted_start=False):
    """(path, steps kept) on a rows x models matrix. A higher `score(y, mean)` is better."""
    left, path, scores = list(range(predictions.shape[1])), [], []
    total = np.zeros(len(y))

    def score_with(model):
        return score(y, (total + predictions[:, model]) / (len(path) + 1))

    def add(model):
        scores.append(score_with(model))
        path.append(model)
        total[:] += predictions[:, model]
        if not replacement:
            left.remove(model)

    if sorted_start:
        for model in sorted(left, key=lambda model: -round(score_with(model), 12)):
            if path and score_with(model) <= scores[-1] + ROUNDING:
                break
            add(model)
    for _ in range(100 if replacement else len(left)):
        trials = [score_with(model) for model in left]
        if replacement and path and max(trials) <= scores[-1] + ROUNDING:
            break
        add(left[_first_highest(trials)])
    return path, _first_highest(scores) + 1


def _first_highest(scores):
    return int(np.argmax(np.array(scores) >= max(scores) - ROUNDING))


def noisy_library(rng, n_rows, n_models, positive_share=0.4):
    """Probabilities of uneven quality, and labels of both classes."""
    y = (rng.random(n_rows) < positive_share).astype(int)
    y[:2] = 0, 1
    signal = (y + rng.normal(size=n_rows))[:, None] * rng.random(n_models)
    return 1 / (1 + np.exp(-signal - rng.normal(size=(n_rows, n_models)))), y
