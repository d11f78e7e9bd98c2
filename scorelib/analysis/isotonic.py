"""Isotonic regression by pooling adjacent violators."""

import numpy as np

from ..core.arrays import Floats, Ints

# Whole-array passes may touch this many times the input before the stack takes over.
_PASS_BUDGET = 8


def fit_isotonic(totals: Floats, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """Pool neighbours until totals / weights strictly rises: each block's start, total and weight."""
    starts: Ints = np.arange(len(totals))
    budget = _PASS_BUDGET * len(totals)
    while budget > 0:
        budget -= len(totals)
        means = totals / weights
        rises = np.flatnonzero(np.concatenate(([True], means[1:] > means[:-1])))
        if len(rises) == len(totals):
            return starts, totals, weights
        starts, totals, weights = (
            starts[rises],
            np.add.reduceat(totals, rises),
            np.add.reduceat(weights, rises),
        )
    return _merge_with_stack(starts, totals, weights)


def _merge_with_stack(starts: Ints, totals: Floats, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """One pass with a stack, for input where each whole-array pass would merge only a few blocks."""
    means = totals / weights
    kept: list[int] = []
    kept_means: list[float] = []
    kept_weights: list[float] = []
    for index, (mean, weight) in enumerate(zip(means.tolist(), weights.tolist(), strict=True)):
        while kept_means and kept_means[-1] >= mean:
            earlier = kept_weights.pop()
            weight += earlier
            mean += (kept_means.pop() - mean) * earlier / weight
            index = kept.pop()
        kept.append(index)
        kept_means.append(mean)
        kept_weights.append(weight)
    return starts[kept], np.add.reduceat(totals, kept), np.add.reduceat(weights, kept)
