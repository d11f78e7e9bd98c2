"""A scikit-learn program that reproduces a result. It holds numbers only, never the user's text."""

import math

from ..core.scores import ScoredForecasts

_MAX_INLINE_NUMBERS = 60
_SKLEARN_CLIP = 2.0**-52


def create_snippet(scored: ScoredForecasts, forecaster_index: int) -> str:
    """Small data is written out; larger data is read from the per-row export."""
    forecasts, conventions = scored.forecasts, scored.conventions
    class_count, is_flat = len(forecasts.classes), forecasts.probabilities.ndim == 1
    is_weighted = scored.weights is not None or forecasts.ties is not None
    lines = ["import numpy as np", "from sklearn.metrics import brier_score_loss, log_loss", ""]
    if forecasts.probabilities.size <= _MAX_INLINE_NUMBERS:
        outcomes = forecasts.outcomes if forecasts.ties is None else forecasts.get_indicator(1)
        lines += [f"y = np.array({outcomes.tolist()})", f"p = np.array({forecasts.probabilities.tolist()})"]
        if is_weighted:
            lines.append(
                "w = np.ones(len(y))" if scored.weights is None else f"w = np.array({scored.weights.tolist()})"
            )
    else:
        lines.insert(1, "import pandas as pd")
        lines += [
            'rows = pd.read_csv("scorelib-rows.csv")  # the per-row export',
            f'rows = rows[rows["forecaster_number"] == {forecaster_index + 1}]',
            'y, w = rows["class"].to_numpy(), rows["weight"].to_numpy()',
            'p = rows["p_1"].to_numpy()'
            if is_flat
            else f'p = rows[[f"p_{{k}}" for k in range({class_count})]].to_numpy()',
        ]
    if is_flat:
        lines.append("p = np.column_stack([1 - p, p])")
    if forecasts.ties is not None:
        lines += [
            "# A tie counts as half of each outcome.",
            "y, p, w = np.repeat([1, 0], len(y)), np.vstack([p, p]), np.concatenate([w * y, w * (1 - y)])",
        ]
    options = f"labels=range({class_count})" + (", sample_weight=w" if is_weighted else "")
    clip = conventions.clip
    if (clip or 0) < _SKLEARN_CLIP:
        lines.append("# scikit-learn always clips at 2**-52, so rows below that will differ.")
    clipped = "p" if clip is None else f"np.clip(p, {clip!r}, 1 - {clip!r})"
    total = "" if conventions.aggregate == "mean" else " * w.sum()" if is_weighted else " * len(y)"
    base = "" if conventions.base == math.e else f" / np.log({conventions.base:g})"
    half = conventions.get_brier_scale(class_count) == "half"
    lines += [
        f"print(log_loss(y, {clipped}, {options}){base}{total})",
        f"print(brier_score_loss(y, p, {options}, scale_by_half={half}){total})",
    ]
    return "\n".join(lines)
