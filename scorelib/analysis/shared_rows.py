"""Forecasters on the rows that they share, aligned so that their penalties can be subtracted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, compute_mean, find_first_rows, sum_by_code
from ..core.forecasts import Dataset, Forecasts
from ..core.scores import SCORES, PerScore, ScoredForecasts, compute_penalty_matrix
from .design import Design
from .intervals import check_sample_size


def _get_keys(dataset: Dataset, forecasts: Forecasts) -> Ints:
    ids = dataset.get_ids() if dataset.is_long_form else None
    if ids is None:
        return forecasts.dataset_rows
    keys = ids[forecasts.dataset_rows]
    # An id's counted events and non-events are separate cases.
    return keys if forecasts.counts is None else keys * len(forecasts.classes) + forecasts.outcomes


class SharedRows:
    """In long form each id becomes one row: a forecaster's mean on it, with the same weight for everyone."""

    def __init__(self, dataset: Dataset, members: Sequence[ScoredForecasts]) -> None:
        self.dataset, self.members = dataset, list(members)
        self._units: list[Ints] = []
        self._matrices: dict[int, Floats] = {}
        if not dataset.is_long_form and all(member.forecasts.rows is None for member in members):
            return
        all_keys = [_get_keys(dataset, member.forecasts) for member in members]
        member_counts = np.zeros(max(int(keys.max()) for keys in all_keys) + 1, dtype=np.int32)
        for keys in all_keys:
            member_counts[keys] += 1
        is_shared = member_counts == len(members)
        unit_indexes = np.cumsum(is_shared) - 1
        for index, (member, keys) in enumerate(zip(members, all_keys, strict=True)):
            member = member if (mask := is_shared[keys]).all() else member.select_rows(mask)
            if dataset.is_long_form and len(member):
                self._units.append(units := unit_indexes[keys[mask]])
                # Rows with one id share its weight, so that answering an easy question many times gains nothing.
                if (repeats := np.bincount(units)[units]).max() > 1 and member.forecasts.counts is None:
                    weights = (1 if member.forecasts.weights is None else member.forecasts.weights) / repeats
                    member = ScoredForecasts(replace(member.forecasts, weights=weights), member.conventions)
            self.members[index] = member

    @property
    def case_count(self) -> int:
        return min(member.forecasts.case_count for member in self.members)

    def align(self, index: int, values: Floats) -> Floats:
        """A member's values, with one in the last axis for each shared row."""
        if not self._units:
            return values
        if values.ndim > 1:
            return np.array([self.align(index, row) for row in values])
        units, weights = self._units[index], self.members[index].weights
        return sum_by_code(units, values if weights is None else values * weights) / sum_by_code(units, weights)

    @cached_property
    def _unit_rows(self) -> Forecasts:
        first = self.members[0].weighted_forecasts
        if not self._units:
            return first
        weights = sum(sum_by_code(u, m.weights) for u, m in zip(self._units, self.members, strict=True)) / len(
            self.members
        )
        counts = None if first.counts is None else sum_by_code(self._units[0], first.counts)
        return replace(first.select_rows(find_first_rows(self._units[0])), weights=np.asarray(weights), counts=counts)

    @cached_property
    def design(self) -> Design:
        return Design.from_dataset(self.dataset, self._unit_rows)

    @cached_property
    def too_few(self) -> str | None:
        return check_sample_size(
            self.design, ScoredForecasts(self._unit_rows, self.members[0].conventions._replace(balance=False))
        )

    @cached_property
    def penalties(self) -> list[PerScore[Floats]]:
        return [PerScore(*(self.align(i, m.penalties[score]) for score in SCORES)) for i, m in enumerate(self.members)]

    @cached_property
    def totals(self) -> list[PerScore[float]]:
        if not self._units:
            return [member.totals for member in self.members]
        weights, multiplier = self._unit_rows.weights, self.members[0].multiplier
        return [PerScore(*(compute_mean(rows[s], weights) * multiplier for s in SCORES)) for rows in self.penalties]

    def get_penalty_matrix(self, index: int) -> Floats:
        """The primary score's penalty for each class and shared row, in single precision to save memory."""
        if index not in self._matrices:
            member = self.members[index]
            matrix = compute_penalty_matrix(member.forecasts, member.conventions, member.conventions.primary)
            self._matrices[index] = self.align(index, matrix).astype(np.float32)
        return self._matrices[index]
