"""Rows sorted by their probability of the event, with equal forecasts pooled.

Reliability curves, the decomposition and the threshold metrics all read this one summary.
"""

from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, find_run_starts
from ..core.forecasts import Forecasts
from .isotonic import fit_isotonic


class Pools:
    """For each distinct forecast, in rising order, sums over its rows. `ranks` orders them."""

    def __init__(
        self, ranks: Floats, forecast: Floats, events: Floats, weight: Floats, squared_weight: Floats, count: Floats
    ) -> None:
        self.ranks, self.forecast, self.events = ranks, forecast, events
        self.weight, self.squared_weight, self.count = weight, squared_weight, count

    @classmethod
    def from_forecasts(cls, forecasts: Forecasts) -> "Pools":
        forecast, ones = forecasts.get_probabilities(1), np.ones(len(forecasts))
        if forecasts.weights is None and forecasts.ties is None and forecasts.log_probabilities is None:
            # Non-negative floats sort like their bits, which leave one spare for the outcome.
            # A plain sort is several times quicker than an argsort and two gathers.
            packed = forecast.view(np.uint64) << np.uint64(1)
            packed |= forecasts.outcomes == 1
            packed.sort()
            events = (packed.astype(np.uint8) & np.uint8(1)).astype(np.float64)
            packed >>= np.uint64(1)
            rows = cls(packed.view(np.float64), packed.view(np.float64), events, ones, ones, ones)
        else:
            order = np.argsort(ranks := get_ranks(forecasts))
            weight, count = (
                ones if values is None else values[order] for values in (forecasts.weights, forecasts.counts)
            )
            events = forecasts.get_indicator(1)[order] * weight
            rows = cls(ranks[order], forecast[order], events, weight, weight**2 / count, count)
        if (rows.ranks[1:] != rows.ranks[:-1]).all():
            return rows
        starts = find_run_starts(rows.ranks)
        return cls(rows.ranks[starts], rows.forecast[starts], *rows._sum_from(starts))

    def _sum_from(self, starts: Ints) -> list[Floats]:
        events, count = np.add.reduceat(self.events, starts), np.add.reduceat(self.count, starts)
        if self.weight is self.count:
            return [events, count, count, count]
        return [events, np.add.reduceat(self.weight, starts), np.add.reduceat(self.squared_weight, starts), count]

    def merge(self, starts: Ints) -> "Pools":
        """Coarser pools that begin at `starts`, each with its weighted mean forecast."""
        sums = self._sum_from(starts)
        weighted = self.forecast * self.weight
        return Pools(self.ranks[starts], np.minimum(np.add.reduceat(weighted, starts) / sums[1], 1), *sums)

    def coarsen(self, max_count: int) -> "Pools":
        """Pools of about equal size, cut also at each 0.01 so that none spans distant forecasts."""
        if len(self.count) <= max_count:
            return self
        preceding = np.cumsum(self.count) - self.count
        by_size = np.searchsorted(preceding, np.linspace(0, preceding[-1], max_count - 100, endpoint=False))
        by_value = np.searchsorted(self.forecast, np.arange(100) / 100)
        return self.merge(
            np.unique(np.concatenate((by_size, by_value[by_value < len(preceding)])), return_counts=True)[0]
        )

    def find_axis_limit(self) -> float:
        """A round probability above 99% of the forecasts."""
        cumulative = np.cumsum(self.weight)
        high = self.forecast[np.searchsorted(cumulative, 0.99 * cumulative[-1])]
        return next(
            limit for limit in (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0) if limit >= high
        )

    def to_counted_rows(self) -> Forecasts:
        """Unweighted pools as a row for each forecast and outcome, with a count."""
        counts = np.concatenate((self.weight - self.events, self.events))
        return Forecasts(np.tile(self.forecast, 2), np.arange(2).repeat(len(self.count)), counts, counts).take(
            counts > 0
        )

    @property
    def frequency(self) -> Floats:
        return self.events / self.weight

    @property
    def effective_count(self) -> Floats:
        """How many equally weighted rows would hold as much information (Kish)."""
        return self.weight**2 / self.squared_weight

    @cached_property
    def isotonic_blocks(self) -> tuple[Ints, Floats, Floats]:
        """Each block's first pool, event frequency and weight."""
        starts, events, weight = fit_isotonic(self.events, self.weight)
        return starts, np.minimum(events / weight, 1), weight


def get_ranks(forecasts: Forecasts) -> Floats:
    """Values in the order of the forecasts. Large logits stay distinct after their probabilities have rounded to 1."""
    logs = forecasts.log_probabilities
    return forecasts.get_probabilities(1) if logs is None else logs[:, 1] - logs[:, 0]
