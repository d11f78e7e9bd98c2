"""Random forecasts for comparisons with other libraries."""

import numpy as np

SEEDS = range(18)


def draw_sample(seed):
    """Forecasts with or without ties, outcomes, weights or counts as keyword arguments, and as one array."""
    rng = np.random.default_rng(seed)
    row_count = int(rng.choice([80, 300, 2_000]))
    p = rng.uniform(0.06, 0.94, row_count).round(rng.choice([1, 2, 12]))
    y = (rng.random(row_count) < p ** rng.choice([0.5, 1, 2])).astype(int)
    options = [{}, {"sample_weight": rng.uniform(0.2, 3, row_count)}, {"counts": rng.integers(1, 5, row_count)}][
        seed % 3
    ]
    return p, y, options, next(iter(options.values()), np.ones(row_count))
