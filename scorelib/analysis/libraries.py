"""This data's log loss as other tools would report it: a mean in nats, under their own clipping."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, compute_log
from ..core.forecasts import Forecasts
from ..core.scores import ScoredForecasts, get_log_bounds, get_outcome_probabilities


class _Tool(NamedTuple):
    name: str
    floor: float
    # How the probability of the outcome is held: see _compute_log_q.
    precision: str = "double"
    # Whether a weighted loss is divided by the row count, and not by the total weight.
    divides_by_count: bool = False
    is_binary_only: bool = False


_TOOLS = (
    _Tool("scikit-learn (float64)", 2.0**-52),
    _Tool("scikit-learn (float32)", 2.0**-23, "event"),
    _Tool("Keras (from probabilities)", 1e-7, "keras", divides_by_count=True),
    _Tool("Keras (with logits)", 0, "normalized", divides_by_count=True),
    _Tool("PyTorch BCELoss", math.exp(-100), "event", divides_by_count=True, is_binary_only=True),
    _Tool("XGBoost logloss", 1e-16, "event", is_binary_only=True),
    _Tool("XGBoost mlogloss", 1e-16, "single"),
    _Tool("LightGBM", 1e-15),
    _Tool("R yardstick", 2.0**-52),
)


@dataclass
class LibraryScore:
    name: str
    log_loss: float
    floor: float
    # Why it differs from scorelib's on this data.
    causes: list[str]


def _compute_log_q(forecasts: Forecasts) -> dict[str, Floats]:
    """The logarithm of the probability given to the outcome, in each tool's arithmetic."""
    q, logs = get_outcome_probabilities(forecasts), forecasts.log_probabilities
    double = compute_log(q) if logs is None else logs[np.arange(len(q)), forecasts.outcomes]
    single = compute_log(q.astype(np.float32).astype(np.float64))
    if len(forecasts.classes) > 2:
        log_sums = compute_log(forecasts.probabilities.sum(axis=1))
        rescaled = {"keras": single - log_sums, "normalized": double - log_sums}
        return {"double": double, "single": single, "event": single, **rescaled}
    # Two-class tools hold the event's probability alone, so 1 − p is taken after rounding.
    rounded = Forecasts(forecasts.get_probabilities(1).astype(np.float32).astype(np.float64), forecasts.outcomes)
    event = compute_log(get_outcome_probabilities(rounded))
    # Keras clips p, and 1 − 1e-7 rounds to 1 − 2⁻²³ in float32.
    keras = np.where(forecasts.outcomes == 1, event, np.maximum(event, math.log(2.0**-23)))
    return {"double": double, "single": single, "event": event, "keras": keras, "normalized": double}


def score_as_libraries(scored: ScoredForecasts) -> list[LibraryScore]:
    forecasts, conventions = scored.weighted_forecasts.split_ties(), scored.conventions
    is_binary, case_count, clip = len(forecasts.classes) == 2, scored.forecasts.case_count, conventions.clip or 0
    totals = {tool: 0.0 for tool in _TOOLS if is_binary or not tool.is_binary_only}
    min_logs: dict[str, float] = {}
    for block in forecasts.split_blocks():
        logs = _compute_log_q(block)
        min_logs = {
            precision: min(min_logs.get(precision, 0), float(values.min())) for precision, values in logs.items()
        }
        for tool in totals:
            clipped = logs[tool.precision].clip(*get_log_bounds(tool.floor or None))
            totals[tool] -= float((clipped if block.weights is None else clipped * block.weights).sum())

    expected = scored.totals.log_loss / scored.multiplier * math.log(conventions.base)
    results = []
    for tool, total in totals.items():
        mean = total / scored.total_weight
        differs = not math.isclose(mean, expected, rel_tol=1e-5, abs_tol=1e-9)
        is_clipped = tool.floor != clip and math.exp(min_logs[tool.precision]) < max(tool.floor * 1.2, clip)
        is_rescaled = tool.precision in ("keras", "normalized") and not is_binary
        causes = {
            "clipping" if tool.floor else "no_clipping": differs and is_clipped,
            "rescaled": differs and not is_clipped and is_rescaled,
            "rounding": differs and not is_clipped and not is_rescaled,
            "divisor": tool.divides_by_count and not math.isclose(scored.total_weight, case_count),
            "base": conventions.base != math.e,
            "aggregate": conventions.aggregate == "sum",
        }
        value = total / case_count if tool.divides_by_count else mean
        results.append(
            LibraryScore(tool.name, value, tool.floor, [cause for cause, applies in causes.items() if applies])
        )
    return results
