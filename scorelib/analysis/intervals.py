"""95% intervals for the scores."""

import math
from dataclasses import dataclass

from ..core.arrays import compute_mean
from ..core.scores import SCORES, ScoredForecasts, compute_penalty_matrix, get_outcome_probabilities
from .design import Design, Interval
from .student_t import compute_critical_value

MIN_UNIT_COUNT = 30
MIN_EVENT_COUNT = 10
_NEAR_ZERO = 0.001


@dataclass
class Intervals:
    units: int
    # "rows", "events" or "misses", where there are too few of them for an interval.
    too_few: str | None
    log_loss: Interval | None
    brier: Interval | None


def check_sample_size(design: Design, scored: ScoredForecasts) -> str | None:
    """What the rows lack for a reliable interval or verdict, if anything."""
    if design.get_effective_count() < MIN_UNIT_COUNT - 1e-6:
        return "rows"
    is_uncommon = scored.forecasts.outcomes != scored.class_shares.argmax()
    return "events" if design.get_effective_count(is_uncommon) < MIN_EVENT_COUNT - 1e-6 else None


def compute_intervals(scored: ScoredForecasts, design: Design) -> Intervals:
    too_few = check_sample_size(design, scored)
    # A sharp forecaster's score depends on its rare misses, however balanced the outcomes are.
    is_miss = get_outcome_probabilities(scored.forecasts) <= 0.5
    if not too_few and design.get_effective_count(is_miss) < MIN_EVENT_COUNT - 1e-6:
        too_few = "misses"
    intervals = (
        _compute_interval(scored, design, score) if not too_few and math.isfinite(scored.totals[score]) else None
        for score in SCORES
    )
    return Intervals(design.unit_count, too_few, *intervals)


def _compute_interval(scored: ScoredForecasts, design: Design, score: str) -> Interval:
    """A t interval, corrected for the long right tail of penalties by Hall's cubic transformation."""
    values = scored.penalties[score]
    mean, errors, skew = compute_mean(values, design.weights), design.estimate_errors(values), 0.0
    if errors[0].value > 1e-14 * mean:
        deviations = design.sum_units(values - mean)
        deviations /= math.sqrt(design.sum_over_units(deviations, deviations))
        skew = design.sum_over_units(deviations * deviations, deviations) / 3

    def transform(t: float) -> float:
        root = math.cbrt(1 + 3 * skew * (t - skew / 2))
        return 3 * (t - skew / 2) / (root * root + root + 1)

    t_values = [compute_critical_value(error.freedom) for error in errors]
    below = max(error.value * transform(t) for error, t in zip(errors, t_values, strict=True))
    above = max(error.value * -transform(-t) for error, t in zip(errors, t_values, strict=True))
    above = math.hypot(above, _get_unseen_miss_cost(scored, design) if score == "log_loss" else 0)
    return Interval(max(mean - below, 0) * scored.multiplier, (mean + above) * scored.multiplier)


def _get_unseen_miss_cost(scored: ScoredForecasts, design: Design) -> float:
    """What misses on near-certain forecasts could add to the mean. With none seen, up to three are expected."""
    p = scored.forecasts.probabilities
    is_certain = (p <= _NEAR_ZERO) | (p >= 1 - _NEAR_ZERO) if p.ndim == 1 else p.min(axis=1) <= _NEAR_ZERO
    if not is_certain.any():
        return 0.0
    certain = scored.weighted_forecasts.take(is_certain)
    costs = compute_penalty_matrix(certain, scored.conventions, "log_loss").max(axis=0)
    weight_share = (len(certain) if certain.weights is None else certain.weights.sum()) / design.total_weight
    return compute_mean(costs, certain.weights) * weight_share * min(3 / design.get_effective_count(is_certain), 0.2)
