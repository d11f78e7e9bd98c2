"""What is left when probabilities become decisions: accuracy, precision, recall, net benefit and ROC AUC."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, compute_mean, sum_by_code, sum_products
from ..core.forecasts import Forecasts
from .design import Z_95, Design, Interval
from .pooling import Pools, get_ranks

_CURVE_POINT_COUNT = 100


@dataclass
class Confusion:
    hits: float
    misses: float
    false_alarms: float
    rejections: float


@dataclass
class BenefitPoint:
    threshold: float
    net_benefit: float
    # The net benefit of always acting. That of never acting is 0.
    always: float


@dataclass
class Decisions:
    accuracy: float
    # The accuracy of always saying the commonest outcome.
    majority_accuracy: float
    f1: float | None
    precision: float | None = None
    recall: float | None = None
    specificity: float | None = None
    net_benefit: float | None = None
    confusion: Confusion | None = None


def _divide(numerator: float, denominator: float) -> float | None:
    return numerator / denominator if denominator else None


def compute_binary_decisions(pools: Pools, threshold: float) -> Decisions:
    """A forecast of `threshold` or more counts as yes."""
    cut = int(np.searchsorted(pools.forecast, threshold))
    hits, misses = float(pools.events[cut:].sum()), float(pools.events[:cut].sum())
    alarms, rejections = float(pools.weight[cut:].sum()) - hits, float(pools.weight[:cut].sum()) - misses
    total = hits + misses + alarms + rejections
    return Decisions(
        accuracy=(hits + rejections) / total,
        majority_accuracy=max(hits + misses, alarms + rejections) / total,
        f1=_divide(2 * hits, 2 * hits + misses + alarms),
        precision=_divide(hits, hits + alarms),
        recall=_divide(hits, hits + misses),
        specificity=_divide(rejections, alarms + rejections),
        net_benefit=(hits - alarms * threshold / (1 - threshold)) / total if threshold < 1 else None,
        confusion=Confusion(hits, misses, alarms, rejections),
    )


def compute_benefit_curve(pools: Pools) -> list[BenefitPoint]:
    thresholds = np.arange(_CURVE_POINT_COUNT) / _CURVE_POINT_COUNT * pools.find_axis_limit()
    cuts, odds = np.searchsorted(pools.forecast, thresholds), thresholds / (1 - thresholds)
    hits, alarms = (np.append(np.cumsum(v[::-1])[::-1], 0)[cuts] for v in (pools.events, pools.weight - pools.events))
    total = hits[0] + alarms[0]
    columns = (thresholds, (hits - alarms * odds) / total, (hits[0] - alarms[0] * odds) / total)
    return list(map(BenefitPoint, *(column.tolist() for column in columns)))


def compute_multiclass_decisions(forecasts: Forecasts) -> Decisions:
    """The most probable class is the decision. F1 is the macro average over the classes that appear."""
    # Classes that tie for the top share the decision, so that column order cannot matter.
    is_top = forecasts.probabilities == forecasts.probabilities.max(axis=1, keepdims=True)
    share = 1 / np.count_nonzero(is_top, axis=1)
    credit = is_top[np.arange(len(forecasts)), forecasts.outcomes] * share
    weights, class_count = 1 if forecasts.weights is None else forecasts.weights, len(forecasts.classes)
    rows, decided = np.nonzero(is_top)
    occurred = sum_by_code(forecasts.outcomes, forecasts.weights, class_count)
    totals = sum_by_code(decided, (share * weights)[rows], class_count) + occurred
    hits = sum_by_code(forecasts.outcomes, credit * weights, class_count)
    f1 = float((2 * hits[totals > 0] / totals[totals > 0]).mean())
    return Decisions(compute_mean(credit, forecasts.weights), float(occurred.max() / occurred.sum()), f1)


def _compute_share_below(weights: Floats) -> Floats:
    """For each pool, the share of the weight in lower pools, plus half of its own."""
    shares: Floats = np.cumsum(weights)
    total = shares[-1]
    shares -= weights / 2
    shares /= total
    return shares


def compute_auc(pools: Pools) -> float | None:
    others = pools.weight - pools.events
    if not (pools.events.any() and others.any()):
        return None
    return sum_products(pools.events, _compute_share_below(others)) / float(pools.events.sum())


def compute_auc_interval(auc: float | None, forecasts: Forecasts, pools: Pools, design: Design) -> Interval | None:
    """DeLong's variance, on the logit scale."""
    others = pools.weight - pools.events
    class_counts = [design.get_effective_count(forecasts.outcomes == outcome) for outcome in (0, 1)]
    if auc is None or not 1e-12 < auc < 1 - 1e-12 or min(class_counts) < 2:
        return None
    # Each pool's influence on the AUC as a non-event and as an event, with the correction for each class's sample size.
    placements = (1 - _compute_share_below(pools.events), _compute_share_below(others))
    influences = [
        (placement - auc) * (math.sqrt(count / (count - 1)) / float(weights.sum()))
        for placement, weights, count in zip(placements, (others, pools.events), class_counts, strict=True)
    ]
    if design.is_independent and forecasts.weights is None:
        half_width = Z_95 * math.sqrt(
            sum_products(influences[0] ** 2, others) + sum_products(influences[1] ** 2, pools.events)
        )
    else:
        indexes, y = np.searchsorted(pools.ranks, get_ranks(forecasts)), forecasts.get_indicator(1)
        by_unit, *by_batch = design.estimate_errors((1 - y) * influences[0][indexes] + y * influences[1][indexes])
        widths = [Z_95 * by_unit.value * math.sqrt(1 - 1 / design.unit_count), *(e.get_half_width() for e in by_batch)]
        half_width = max(widths) * design.total_weight
    factor = math.exp(min(half_width / (auc * (1 - auc)), 700))
    return Interval(auc / (auc + (1 - auc) * factor), auc / (auc + (1 - auc) / factor))
