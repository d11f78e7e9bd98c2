"""The calibration part of a report: the diagnosis, with the estimates and curves behind it."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, compute_mean
from ..core.scores import PerScore, ScoredForecasts
from . import reliability
from .design import Design, Estimate
from .diagnosis import Diagnosis
from .fitting import compute_sigmoid, fit_logistic
from .pooling import Pools
from .recalibration import CalibratorFit
from .reliability import Bin, CalibrationError, CurvePoint

_HISTOGRAM_BIN_COUNT = 20
MAX_SMOOTHED_POOLS = 2_000


@dataclass
class Calibration:
    # "event", "class" or "top_label".
    target: str
    verdict: str
    p_value: float | None
    direction: list[str]
    mean_forecast: float
    observed_frequency: float
    oe_ratio: Estimate | None
    intercept: Estimate | None
    slope: Estimate | None
    ece: CalibrationError
    # The charts reach from 0 to this forecast.
    axis_limit: float
    smooth_curve: list[CurvePoint]
    distribution: list[Bin]
    bins: list[Bin]
    histogram: list[Bin]
    curve: list[Bin]
    chance: PerScore[float] | None
    band: list[CurvePoint]


def compute_calibration(
    target: str, scored: ScoredForecasts, design: Design, pools: Pools, fit: CalibratorFit, diagnosis: Diagnosis
) -> Calibration:
    """`scored`, `pools` and `fit` are those of the two-class target."""
    conventions, effect, coarse = scored.conventions, diagnosis.design_effect, pools.coarsen(MAX_SMOOTHED_POOLS)
    limit, chance, band = pools.find_axis_limit(), None, list[CurvePoint]()
    if diagnosis.p_value is not None and design.clusters is None:
        chance, band = reliability.simulate_chance(coarse, conventions)
        chance = PerScore(chance.log_loss * scored.multiplier, chance.brier * scored.multiplier)
    offset = fit_logistic(fit.logits, fit.indicator, fit.weights, has_slope=False)
    return Calibration(
        target=target,
        verdict=diagnosis.verdict,
        p_value=diagnosis.p_value,
        direction=diagnosis.direction,
        mean_forecast=diagnosis.overall.forecast,
        observed_frequency=diagnosis.overall.frequency,
        oe_ratio=_estimate_ratio(fit, design, *diagnosis.overall),
        intercept=None if offset is None else _estimate_parameter(fit, design, offset, 0),
        slope=_estimate_parameter(fit, design, fit.solution, 1) if fit.solution is not None and fit.has_slope else None,
        ece=reliability.compute_calibration_error(pools, conventions.bins, effect),
        axis_limit=limit,
        smooth_curve=reliability.compute_smooth_curve(coarse, limit, effect),
        distribution=reliability.compute_bins(pools, _HISTOGRAM_BIN_COUNT, effect, limit),
        bins=reliability.compute_bins(pools, conventions.bins, effect),
        histogram=reliability.compute_bins(pools, _HISTOGRAM_BIN_COUNT, effect),
        curve=reliability.compute_isotonic_curve(pools, effect),
        chance=chance,
        band=band,
    )


def _estimate_ratio(fit: CalibratorFit, design: Design, expected: float, observed: float) -> Estimate | None:
    if not expected:
        return None
    if not observed:
        # The upper 97.5% limit of a Poisson mean, after no event, is 3.689.
        return Estimate(0.0, 0.0, 3.689 / (expected * design.get_effective_count()))
    ratio = observed / expected
    fitted = ratio * fit.forecasts.get_probabilities(1)
    half_width = design.get_half_width(fit.indicator - fitted, np.sqrt(np.maximum(fitted * (1 - fitted), 0))) / observed
    return Estimate(
        ratio, ratio * math.exp(-half_width), ratio * math.exp(half_width) if half_width < 700 else math.inf
    )


def _estimate_parameter(fit: CalibratorFit, design: Design, solution: Floats, index: int) -> Estimate | None:
    """A Wald interval for the intercept (0) or slope (1), with the larger of the model's and the sandwich variance."""
    fitted = compute_sigmoid(solution[0] + solution[1] * fit.logits)
    variances = fitted * (1 - fitted)
    if not variances.any():
        return None
    factor = fit.logits - compute_mean(fit.logits, variances * fit.weights) if index else np.ones(1)
    information = compute_mean(variances * factor**2, design.weights)
    half_width = design.get_half_width((fit.indicator - fitted) * factor, np.sqrt(variances) * factor) / max(
        information, 1e-300
    )
    estimate = float(solution[index])
    return Estimate(estimate, estimate - half_width, estimate + half_width)
