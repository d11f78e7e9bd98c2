"""Reliability diagrams: a smooth curve, bins, the isotonic fit, and what chance alone would give."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, find_run_starts, sample_evenly
from ..core.conventions import Conventions
from ..core.scores import SCORES, PerScore, compute_expected_scores
from .design import Z_95
from .isotonic import fit_isotonic
from .pooling import Pools

_SIMULATION_COUNT = 199
_MAX_SIMULATED_POOLS = 400
_MAX_ISOTONIC_BLOCKS = 200
_CURVE_POINT_COUNT = 40


@dataclass
class Bin:
    """The rows whose forecasts lie from `low` to `high`."""

    low: float
    high: float
    n: int
    forecast: float
    frequency: float
    frequency_low: float
    frequency_high: float


@dataclass
class CurvePoint:
    forecast: float
    frequency: float
    low: float
    high: float


@dataclass
class CalibrationError:
    estimate: float
    chance: float
    bin_count: int


def compute_wilson_interval(frequency: Floats, count: Floats) -> tuple[Floats, Floats]:
    spread = Z_95**2 / np.maximum(count, 1)
    center = (frequency + spread / 2) / (1 + spread)
    half_width = np.sqrt(np.maximum(frequency * (1 - frequency), 0) * spread + spread**2 / 4) / (1 + spread)
    return np.maximum(center - half_width, 0), np.minimum(center + half_width, 1)


def _list_bins(pools: Pools, lows: Floats, highs: Floats, design_effect: float) -> list[Bin]:
    bounds = compute_wilson_interval(pools.frequency, pools.effective_count / design_effect)
    columns = (lows, highs, pools.count.round().astype(np.int64), pools.forecast, pools.frequency, *bounds)
    return list(map(Bin, *(column.tolist() for column in columns)))


def _merge_bins(pools: Pools, edges: Floats) -> tuple[Pools, Ints]:
    """The occupied bins, closed on the left, and their indexes. The last one takes everything above it."""
    starts = np.searchsorted(pools.forecast, edges[:-1])
    occupied = np.flatnonzero(np.diff(starts, append=len(pools.forecast)))
    return pools.merge(starts[occupied]), occupied


def compute_bins(pools: Pools, bin_count: int, design_effect: float, limit: float = 1) -> list[Bin]:
    edges = np.arange(bin_count + 1) / bin_count * limit
    bins, indexes = _merge_bins(pools, edges)
    return _list_bins(bins, edges[indexes], edges[indexes + 1], design_effect)


def compute_isotonic_curve(pools: Pools, design_effect: float) -> list[Bin]:
    starts = pools.isotonic_blocks[0]
    ends = np.append(starts[1:], len(pools.forecast)) - 1
    blocks = _list_bins(pools.merge(starts), pools.forecast[starts], pools.forecast[ends], design_effect)
    return [blocks[index] for index in sample_evenly(len(blocks), _MAX_ISOTONIC_BLOCKS)]


def compute_calibration_error(pools: Pools, bin_count: int, design_effect: float) -> CalibrationError:
    """The expected calibration error, and its mean for a calibrated forecaster by de Moivre's mean deviation."""
    edges = np.arange(bin_count + 1) / bin_count
    bins, indexes = _merge_bins(pools, edges)
    starts = np.searchsorted(pools.forecast, edges[indexes])
    variances = np.add.reduceat(pools.squared_weight * pools.forecast * (1 - pools.forecast), starts)
    chance = 0.0
    for count, p, variance in zip(
        bins.effective_count.tolist(), bins.forecast.tolist(), variances.tolist(), strict=True
    ):
        if 0 < p < 1:
            n = max(round(count), 1)
            k = min(math.floor(n * p) + 1, n)
            log_mass = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) + k * math.log(p)
            deviation = 2 * k * math.exp(log_mass + (n - k + 1) * math.log1p(-p))
            chance += deviation * math.sqrt(variance * design_effect / (n * p * (1 - p)))
    total = float(bins.weight.sum())
    return CalibrationError(
        float(np.abs(bins.events - bins.forecast * bins.weight).sum()) / total, min(chance / total, 1), bin_count
    )


def compute_smooth_curve(pools: Pools, limit: float, design_effect: float) -> list[CurvePoint]:
    """Overlapping Gaussian bins. Each point's forecast is smoothed like its frequency, so calibration is not biased."""
    # On this scale a frequency has the same variance everywhere, which spreads rare events out.
    position = np.arcsin(np.sqrt(pools.forecast))
    shares = pools.weight / pools.weight.sum()
    spread = math.sqrt((shares * (position - (shares * position).sum()) ** 2).sum())
    bandwidth = max(1.2 * spread * (pools.weight.sum() ** 2 / pools.squared_weight.sum() / design_effect) ** -0.2, 1e-6)
    grid = np.linspace(position[0], min(position[-1], math.asin(math.sqrt(limit))), _CURVE_POINT_COUNT)
    distances = ((position - grid[:, None]) / bandwidth) ** 2
    kernel = np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
    weight, forecast, events = (
        (kernel * v).sum(axis=1) for v in (pools.weight, pools.weight * pools.forecast, pools.events)
    )
    counts = weight**2 / (kernel**2 * pools.squared_weight).sum(axis=1) / design_effect
    forecast, frequency = forecast / weight, np.minimum(events / weight, 1)
    kept = find_run_starts(forecast.round(9))
    return list(
        map(CurvePoint, *(v[kept].tolist() for v in (forecast, frequency, *compute_wilson_interval(frequency, counts))))
    )


def simulate_chance(pools: Pools, conventions: Conventions) -> tuple[PerScore[float], list[CurvePoint]]:
    """The mean miscalibration of a calibrated forecaster, and the 5% to 95% band of its isotonic curves.

    The outcomes are drawn again as if the forecasts were exactly right, and refitted each time.
    """
    pools = pools.coarsen(_MAX_SIMULATED_POOLS)
    trials, shares = pools.effective_count.round().astype(np.int64), pools.weight / pools.weight.sum()
    trials = np.minimum(trials, 2**31 - 1).astype(np.intp)
    frequencies = np.random.default_rng(0).binomial(trials, pools.forecast, (_SIMULATION_COUNT, len(trials))) / trials
    # Raising each draw above the one before lets a single isotonic regression fit them all.
    offsets = 2.0 * np.arange(_SIMULATION_COUNT)[:, None]
    starts, _, block_weights = fit_isotonic(
        ((frequencies + offsets) * shares).ravel(), np.tile(shares, _SIMULATION_COUNT)
    )
    fitted = np.minimum(np.add.reduceat((frequencies * shares).ravel(), starts) / block_weights, 1)
    stated = compute_expected_scores(frequencies.mean(axis=0), pools.forecast, conventions)
    refitted = compute_expected_scores(fitted, fitted, conventions)
    chance = (
        float((stated[s] * shares).sum() - (refitted[s] * block_weights).sum() / _SIMULATION_COUNT) for s in SCORES
    )

    grid = np.linspace(pools.forecast[0], pools.forecast[-1], _CURVE_POINT_COUNT)
    points = np.minimum(np.searchsorted(pools.forecast, grid), len(trials) - 1)
    points = points[find_run_starts(points)]
    cells = np.arange(_SIMULATION_COUNT)[:, None] * len(trials) + points
    curves, tail = (
        np.sort(fitted[np.searchsorted(starts, cells, side="right") - 1], axis=0),
        (_SIMULATION_COUNT + 1) // 20,
    )
    columns = (pools.forecast[points], curves[_SIMULATION_COUNT // 2], curves[tail - 1], curves[-tail])
    return PerScore(*chance), list(map(CurvePoint, *(column.tolist() for column in columns)))
