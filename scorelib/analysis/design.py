"""Standard errors that allow for weights, counts, shared ids and the order of time."""

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, Mask, compute_mean, is_constant_within, sum_by_code, sum_products
from ..core.forecasts import Dataset, Forecasts
from .student_t import compute_critical_value, compute_p_value

SIGNIFICANCE = 0.05
Z_95 = 1.959963984540054
_BATCH_COUNT = 12
_MIN_DATE_COUNT = 6


@dataclass
class Interval:
    low: float
    high: float


@dataclass
class Estimate:
    """A value with its 95% interval."""

    estimate: float
    low: float
    high: float


class StandardError(NamedTuple):
    value: float
    freedom: float

    def get_half_width(self, alpha: float = SIGNIFICANCE) -> float:
        return self.value * compute_critical_value(self.freedom, alpha)

    def get_p_value(self, estimate: float) -> float:
        return compute_p_value(estimate / max(self.value, 1e-300), self.freedom)


class Design:
    """A unit is a cluster of rows with one id, or else a case. A batch is a span of dates."""

    def __init__(self, forecasts: Forecasts, clusters: Ints | None = None, batches: Ints | None = None) -> None:
        self.weights, self.counts, self.outcomes = forecasts.weights, forecasts.counts, forecasts.outcomes
        # A count says that its cases are independent.
        is_clustered = clusters is not None and self.counts is None and np.bincount(clusters).max() > 1
        self.clusters, self.batches = clusters if is_clustered else None, batches
        self.unit_count = (
            forecasts.case_count if self.clusters is None else int(np.count_nonzero(np.bincount(self.clusters)))
        )
        self.total_weight = len(forecasts) if self.weights is None else float(self.weights.sum())

    @classmethod
    def from_dataset(cls, dataset: Dataset, forecasts: Forecasts) -> "Design":
        """Where the dates cannot be ordered, the rows' own order stands in."""
        rows, ids, dates = forecasts.dataset_rows, dataset.get_ids(), dataset.get_dates()
        batches = create_batches(rows if dates is None else dates.codes[rows]) if "date" in dataset.columns else None
        return cls(forecasts, None if ids is None else ids[rows], batches)

    def with_outcomes(self, outcomes: Ints) -> "Design":
        design = copy.copy(self)
        design.outcomes = outcomes
        vars(design).pop("_has_one_outcome_per_cluster", None)
        return design

    @property
    def is_independent(self) -> bool:
        return self.clusters is None and self.batches is None

    def sum_units(self, values: Floats) -> Floats:
        """The weighted sum for each cluster, or for one case of each row."""
        weighted = values if self.weights is None else values * self.weights
        if self.clusters is not None:
            return sum_by_code(self.clusters, weighted)
        return weighted if self.counts is None else weighted / self.counts

    def sum_over_units(self, left: Floats, right: Floats) -> float:
        return sum_products(left, right if self.counts is None else right * self.counts)

    def get_effective_count(self, mask: Mask | None = None) -> float:
        """How many equally weighted, independent rows would hold as much information (Kish)."""
        if self.weights is None and self.clusters is None:
            return self.unit_count if mask is None else int(np.count_nonzero(mask))
        totals = self.sum_units(np.ones(len(self.outcomes)) if mask is None else mask.astype(np.float64))
        total = self.sum_over_units(totals, np.ones_like(totals))
        return total and total**2 / self.sum_over_units(totals, totals)

    @cached_property
    def freedom(self) -> float:
        """Uneven weights leave fewer degrees of freedom than units."""
        return max(round(self.get_effective_count(), 6) - 1, 1)

    @cached_property
    def _has_one_outcome_per_cluster(self) -> bool:
        return self.clusters is not None and is_constant_within(self.clusters, self.outcomes)

    def estimate_errors(self, values: Floats, model_deviations: Floats | None = None) -> list[StandardError]:
        """Standard errors of the weighted mean over units, over batches, and under a model. The widest counts."""
        deviations = values - compute_mean(values, self.weights)
        sums = self.sum_units(deviations)
        variance = self.sum_over_units(sums, sums) * self.unit_count / max(self.unit_count - 1, 1)
        errors = [
            StandardError(math.sqrt(variance) / self.total_weight if self.unit_count > 1 else math.inf, self.freedom)
        ]
        if self.batches is not None:
            sums = sum_by_code(self.batches, deviations if self.weights is None else deviations * self.weights)
            variance = sum_products(sums, sums) * len(sums) / (len(sums) - 1)
            errors.append(StandardError(math.sqrt(variance) / self.total_weight, len(sums) - 1))
        return errors if model_deviations is None else [*errors, self.compute_model_error(model_deviations)]

    def compute_model_error(self, deviations: Floats) -> StandardError:
        """The standard error under a hypothesis. It allows for the rare outcomes that a sample has missed.

        `deviations` are the rows' standard deviations, signed by how each value moves with its outcome.
        """
        if self.clusters is None or self._has_one_outcome_per_cluster:
            sums = self.sum_units(deviations)
        else:
            sums = deviations if self.weights is None else deviations * self.weights
        return StandardError(math.sqrt(self.sum_over_units(sums, sums)) / self.total_weight, self.freedom)

    def get_half_width(self, values: Floats, model_deviations: Floats | None = None) -> float:
        return max(error.get_half_width() for error in self.estimate_errors(values, model_deviations))


def create_batches(date_codes: Ints) -> Ints | None:
    """Up to 12 consecutive spans of about equally many rows. A date is never split."""
    sizes = np.bincount(date_codes)
    midpoints = (np.cumsum(sizes) - sizes / 2) / len(date_codes)
    spans = np.minimum(midpoints * _BATCH_COUNT, _BATCH_COUNT - 1).astype(np.intp)
    is_used = np.bincount(spans, sizes) > 0
    return (np.cumsum(is_used) - 1)[spans][date_codes] if np.count_nonzero(is_used) >= _MIN_DATE_COUNT else None
