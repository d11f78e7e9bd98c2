"""Log loss and Brier score: each row's penalty, their aggregate, and the baselines."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from .arrays import Floats, Ints, Mask, compute_log, compute_mean, sum_by_code
from .conventions import Conventions
from .forecasts import Forecasts

SCORES = ("log_loss", "brier")
# A certain forecast that came true is moved by about ε, which is no reason for a warning.
_NEGLIGIBLE_CHANGE = 1e-12
_Value_co = TypeVar("_Value_co", covariant=True)


@dataclass
class PerScore(Generic[_Value_co]):
    """One value for each score."""

    log_loss: _Value_co
    brier: _Value_co

    def __getitem__(self, score: str) -> _Value_co:
        return self.log_loss if score == "log_loss" else self.brier


@dataclass
class Baselines:
    uniform: PerScore[float]
    base_rate: PerScore[float]


def get_outcome_probabilities(forecasts: Forecasts) -> Floats:
    """The probability q that each row gave to its outcome."""
    if forecasts.probabilities.ndim == 2:
        return forecasts.probabilities[np.arange(len(forecasts)), forecasts.outcomes]
    # |0 - p| or |1 - p|: exact for tiny p, and free of branches.
    q: Floats = (forecasts.outcomes == 0).view(np.uint8).astype(np.float64)
    q -= forecasts.probabilities
    return np.abs(q, out=q)


def get_log_bounds(clip: float | None) -> tuple[float, float]:
    """ln ε and ln(1 − ε). Clipping the logarithm treats probabilities and logits alike."""
    return (-math.inf, 0.0) if clip is None else (math.log(clip), math.log1p(-clip))


def compute_log_penalties(log_q: Floats, conventions: Conventions) -> Floats:
    penalties: Floats = log_q.clip(*get_log_bounds(conventions.clip))
    # Subtracting from zero, unlike negating, never leaves -0.0.
    np.subtract(0.0, penalties, out=penalties)
    if conventions.base != math.e:
        penalties /= math.log(conventions.base)
    return penalties


def get_brier_factor(conventions: Conventions, class_count: int) -> float:
    return 0.5 if conventions.get_brier_scale(class_count) == "half" else 1.0


def _compute_block_penalties(forecasts: Forecasts, conventions: Conventions, score: str) -> Floats:
    if score == "log_loss":
        if forecasts.log_probabilities is None:
            return compute_log_penalties(compute_log(get_outcome_probabilities(forecasts)), conventions)
        log_q = forecasts.log_probabilities[np.arange(len(forecasts)), forecasts.outcomes]
        return compute_log_penalties(log_q, conventions)
    factor = get_brier_factor(conventions, len(forecasts.classes))
    if forecasts.probabilities.ndim == 1:
        penalties: Floats = forecasts.probabilities - forecasts.outcomes
        penalties *= penalties
        factor *= 2
    else:
        errors = forecasts.probabilities.copy(order="K")
        errors[np.arange(len(forecasts)), forecasts.outcomes] -= 1
        penalties = np.einsum("ij,ij->i", errors, errors)
    return penalties if factor == 1 else penalties * factor


def compute_penalties(forecasts: Forecasts, conventions: Conventions, score: str) -> Floats:
    """Each row's log loss or Brier score. A tie costs the mean of its two outcomes."""
    if forecasts.ties is not None:
        split = compute_penalties(forecasts.split_ties(), conventions, score)
        merged = split[: len(forecasts)]
        merged[forecasts.ties] = (merged[forecasts.ties] + split[len(forecasts) :]) / 2
        return merged
    blocks = [_compute_block_penalties(block, conventions, score) for block in forecasts.split_blocks()]
    return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)


def compute_penalty_matrix(forecasts: Forecasts, conventions: Conventions, score: str) -> Floats:
    """The penalty of each row (second axis), had each class (first axis) occurred."""
    p = forecasts.probabilities
    p = np.array([1 - p, p]) if p.ndim == 1 else p.T
    if score == "brier":
        return (np.einsum("ij,ij->j", p, p) + 1 - 2 * p) * get_brier_factor(conventions, len(p))  # type: ignore[no-any-return]
    logs = forecasts.log_probabilities
    return compute_log_penalties(compute_log(p) if logs is None else logs.T, conventions)


def compute_expected_scores(chance: Floats, stated: Floats, conventions: Conventions) -> PerScore[Floats]:
    """The mean penalty of stating a probability, where the event has the given chance."""
    log_loss = np.zeros(np.broadcast(chance, stated).shape)
    for share, q in ((chance, stated), (1 - chance, 1 - stated)):
        # An outcome that cannot occur costs nothing, even at an infinite penalty.
        log_loss += share * np.where(share > 0, compute_log_penalties(compute_log(q), conventions), 0)
    brier = (stated - chance) ** 2 + chance * (1 - chance)
    return PerScore(log_loss, brier * 2 * get_brier_factor(conventions, 2))


class ScoredForecasts:
    """Forecasts with each row's penalties under one set of conventions."""

    def __init__(self, forecasts: Forecasts, conventions: Conventions) -> None:
        self.forecasts, self.conventions = forecasts, conventions

    def __len__(self) -> int:
        return len(self.forecasts)

    def select_rows(self, selection: Ints | Mask) -> "ScoredForecasts":
        return ScoredForecasts(self.forecasts.select_rows(selection), self.conventions)

    @cached_property
    def penalties(self) -> PerScore[Floats]:
        return PerScore(*(compute_penalties(self.forecasts, self.conventions, score) for score in SCORES))

    @cached_property
    def weights(self) -> Floats | None:
        """The rows' weights. Balancing gives each class that occurs an equal part of their total."""
        forecasts = self.forecasts
        if not self.conventions.balance:
            return forecasts.weights
        totals = _sum_by_class(forecasts)
        factors = np.divide(totals.sum() / np.count_nonzero(totals), totals, where=totals > 0, out=totals)
        weights: Floats = factors[forecasts.outcomes]
        return weights if forecasts.weights is None else weights * forecasts.weights

    @cached_property
    def weighted_forecasts(self) -> Forecasts:
        return replace(self.forecasts, weights=self.weights)

    @cached_property
    def class_shares(self) -> Floats:
        totals = _sum_by_class(self.weighted_forecasts)
        shares: Floats = totals / totals.sum()
        return shares

    @property
    def total_weight(self) -> float:
        return len(self) if self.weights is None else float(self.weights.sum())

    @property
    def multiplier(self) -> float:
        """The factor from a weighted mean to the chosen aggregate."""
        return self.total_weight if self.conventions.aggregate == "sum" else 1.0

    def aggregate(self, values: Floats) -> float:
        return compute_mean(values, self.weights) * self.multiplier

    @cached_property
    def totals(self) -> PerScore[float]:
        return PerScore(*(self.aggregate(self.penalties[score]) for score in SCORES))

    @cached_property
    def unclipped_penalties(self) -> Floats:
        """Clipped rows lie exactly on a bound, so only those are computed again."""
        bounds = compute_log_penalties(np.array([-math.inf, 0.0]), self.conventions)
        log_loss, ties = self.penalties.log_loss, self.forecasts.ties
        mask = (log_loss == bounds[0]) | (log_loss == bounds[1])
        if ties is not None:
            mask |= ties
        if not mask.any():
            return log_loss
        unclipped = log_loss.copy()
        unclipped[mask] = compute_penalties(self.forecasts.take(mask), self.conventions._replace(clip=None), "log_loss")
        return unclipped

    @cached_property
    def is_clipped(self) -> Mask:
        log_loss = self.penalties.log_loss
        mask: Mask = self.unclipped_penalties != log_loss
        mask[mask] = np.abs(self.unclipped_penalties[mask] - log_loss[mask]) > _NEGLIGIBLE_CHANGE
        return mask

    @cached_property
    def baselines(self) -> Baselines:
        shares = self.class_shares
        return Baselines(self.score_constant(np.full(len(shares), 1 / len(shares))), self.score_constant(shares))

    @property
    def skill(self) -> PerScore[float | None]:
        """Against the base rate. Undefined where only one class occurs."""
        base_rate, varies = self.baselines.base_rate, np.count_nonzero(self.class_shares) > 1
        return PerScore(*(1 - self.totals[s] / base_rate[s] if varies and base_rate[s] else None for s in SCORES))

    def score_constant(self, stated: Floats) -> PerScore[float]:
        """The scores of stating the same class probabilities on every row."""
        shares, occurs = self.class_shares, self.class_shares > 0
        log_loss = (shares[occurs] * compute_log_penalties(compute_log(stated[occurs]), self.conventions)).sum()
        brier = ((stated - shares) ** 2 + shares * (1 - shares)).sum() * get_brier_factor(self.conventions, len(shares))
        return PerScore(float(log_loss) * self.multiplier, float(brier) * self.multiplier)


def _sum_by_class(forecasts: Forecasts) -> Floats:
    split = forecasts.split_ties()
    if split.weights is None and len(split.classes) == 2:
        event_count = np.count_nonzero(split.outcomes)
        return np.array([len(split) - event_count, event_count], dtype=np.float64)
    return sum_by_code(split.outcomes, split.weights, len(split.classes))
