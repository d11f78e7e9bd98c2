"""Whether forecasts are miscalibrated, in which direction and by how much. Nothing here needs a fit."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, compute_mean, sample_evenly
from ..core.forecasts import Forecasts
from .design import SIGNIFICANCE, Design

# How the significance level is divided. The shape's part is divided again among its bins.
_LEVEL_SHARE, _SPREAD_SHARE, _SHAPE_SHARE = 0.4, 0.4, 0.2
_SHAPE_BIN_COUNT = 4


class Gap(NamedTuple):
    """The mean forecast and the observed frequency of some rows."""

    forecast: float
    frequency: float


class Diagnosis(NamedTuple):
    # Adjusted for the number of tests. None where calibration is not tested.
    p_value: float | None
    direction: list[str]
    overall: Gap
    # The rows below and above the mean forecast.
    low: Gap
    high: Gap
    # The probability given to the likelier outcome, against how often that occurred.
    favourite: Gap
    # The factor by which shared ids and dates raise the variance of the mean residual.
    design_effect: float

    @property
    def summary(self) -> str:
        """The largest fault, or else the verdict."""
        return self.direction[0] if self.direction else self.verdict

    @property
    def verdict(self) -> str:
        return "untested" if self.p_value is None else "miscalibrated" if self.p_value <= SIGNIFICANCE else "consistent"


def _test_residuals(forecasts: Forecasts, design: Design) -> list[tuple[float, float]]:
    """The adjusted p-value and z-score of the residuals y − p: overall, along the forecasts, and within bins."""
    p = forecasts.get_probabilities(1)
    residuals, deviations = forecasts.get_indicator(1) - p, np.sqrt(p * (1 - p))
    # Like the logit but bounded, so that one extreme forecast cannot decide the test.
    spread = np.sqrt(p) - np.sqrt(1 - p)
    spread -= compute_mean(spread, (deviations**2 + 1e-12) * (1 if design.weights is None else design.weights))
    spread[np.abs(spread) < 1e-9] = 0
    sample = np.sort(p[sample_evenly(len(p), 2_000)]) if design.counts is None else np.linspace(p.min(), p.max(), 101)
    bins = sum(p > sample[len(sample) * index // _SHAPE_BIN_COUNT] for index in range(1, _SHAPE_BIN_COUNT))
    tests: list[tuple[Floats | float, float]] = [(1.0, _LEVEL_SHARE), (spread, _SPREAD_SHARE)]
    tests += [(np.equal(bins, index) * 1.0, _SHAPE_SHARE / _SHAPE_BIN_COUNT) for index in range(_SHAPE_BIN_COUNT)]
    results = []
    for factor, share in tests:
        values = residuals * factor
        mean, errors = compute_mean(values, design.weights), design.estimate_errors(values, deviations * factor)
        z_score = mean / max(*(error.value for error in errors), 1e-300)
        results.append((max(error.get_p_value(mean) for error in errors) / share, z_score))
    return results


def diagnose(
    target: Forecasts,
    design: Design,
    classes: Iterable[tuple[Forecasts, Design]],
    *,
    is_confidence: bool,
    is_tested: bool,
) -> Diagnosis:
    """`classes` are further two-class forecasts that the verdict covers. They share half of the significance level.

    `is_confidence` says that the event is being right, where too high a forecast is overconfidence.
    """
    p, y = target.get_probabilities(1), target.get_indicator(1)
    weights = np.ones(len(p)) if design.weights is None else design.weights

    def measure_gap(forecast: Floats, outcome: Floats, row_weights: Floats) -> Gap:
        row_weights = row_weights if row_weights.any() else weights
        return Gap(compute_mean(forecast, row_weights), compute_mean(outcome, row_weights))

    overall = measure_gap(p, y, weights)
    low, high = (measure_gap(p, y, weights * mask) for mask in (p <= overall.forecast, p > overall.forecast))
    favourite = measure_gap(np.maximum(p, 1 - p), np.where(p >= 0.5, y, 1 - y), weights)
    design_effect = 1.0
    if not design.is_independent:
        independent_width = Design(target).get_half_width(y - p, np.sqrt(p * (1 - p)))
        design_effect = min(max(design.get_half_width(y - p) / max(independent_width, 1e-100), 1) ** 2, len(p))
    if not is_tested:
        return Diagnosis(None, [], overall, low, high, favourite, design_effect)

    tests = _test_residuals(target, design)
    class_p_values = [min(_test_residuals(*one_class))[0] for one_class in classes]
    factor = 2 if class_p_values else 1
    p_value = min(1.0, factor * min(tests)[0], *(factor * len(class_p_values) * value for value in class_p_values))
    level_names = ("overconfident", "underconfident") if is_confidence else ("too_high", "too_low")
    faults = [
        (abs(z), names[z > 0])
        for (test_p_value, z), names in zip(tests, (level_names, ("overconfident", "underconfident")), strict=False)
        if factor * test_p_value <= SIGNIFICANCE and (names is level_names or not is_confidence)
    ]
    return Diagnosis(
        p_value, [name for _, name in sorted(faults, reverse=True)], overall, low, high, favourite, design_effect
    )
