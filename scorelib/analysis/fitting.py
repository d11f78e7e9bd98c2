"""Maximum-likelihood fits by Newton's method: logistic regression on one variable, and a temperature."""

import math
from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats, Ints, compute_log_softmax, compute_mean, sum_products

# A fit on more rows starts from a fit on this many.
_WARM_START_ROWS = 20_000


def compute_sigmoid(logits: Floats) -> Floats:
    with np.errstate(over="ignore"):
        odds_against = np.exp(-logits)
    odds_against += 1
    return np.reciprocal(odds_against, out=odds_against)


def _minimize(
    start: Floats, scale: Floats, get_step: Callable[[Floats], Floats], get_loss: Callable[[Floats], float]
) -> Floats | None:
    """`scale` turns a step into the change of a typical logit. None if the steps do not converge."""
    parameters = start
    for _ in range(200):
        with np.errstate(all="ignore"):
            step = get_step(parameters)
        size = float(np.abs(step * scale).sum())
        if not math.isfinite(size):
            return None
        if size > 0.1:
            step, loss = step * min(1, 50 / size), get_loss(parameters)
            while get_loss(parameters + step) > loss and np.abs(step * scale).sum() > 1e-9:
                step = step / 2
        parameters = parameters + step
        if size < 1e-4:
            return parameters
    return None


def fit_logistic(
    x: Floats, y: Floats, weights: Floats, start: Floats | None = None, *, has_slope: bool = True
) -> Floats | None:
    """The intercept and slope of logit P(y) = a + b · x. Without `has_slope`, b is 1. None for separated data."""
    is_event, is_other = (y > 0) & (weights > 0), (y < 1) & (weights > 0)
    if not (is_event.any() and is_other.any()):
        return None
    if has_slope and (start is None or len(x) < _WARM_START_ROWS):
        events, others = x[is_event], x[is_other]
        if events.min() >= others.max() or events.max() <= others.min():
            return None
    if start is None and (stride := len(x) // _WARM_START_ROWS) > 1:
        start = fit_logistic(x[::stride], y[::stride], weights[::stride], has_slope=has_slope)
    if start is None:
        frequency = compute_mean(y, weights)
        log_odds = math.log(frequency / (1 - frequency))
        start = np.array([log_odds, 0] if has_slope else [log_odds - compute_mean(x, weights), 1])
    weighted_y = weights * y
    totals = np.array([weighted_y.sum(), sum_products(weighted_y, x)])

    def get_step(parameters: Floats) -> Floats:
        # Sums of w·p, w·p·x, v, v·x and v·x², with v = w·p·(1 − p), in blocks that stay in the processor's cache.
        sums = np.zeros(5)
        for block in (slice(first, first + 32_768) for first in range(0, len(x), 32_768)):
            p = compute_sigmoid(parameters[0] + parameters[1] * x[block])
            expected = weights[block] * p
            variance = expected * (1 - p)
            moment = variance * x[block]
            sums[:2] += expected.sum(), sum_products(expected, x[block])
            sums[2:] += variance.sum(), moment.sum(), sum_products(moment, x[block])
        (g0, g1), (h00, h01, h11) = totals - sums[:2], sums[2:]
        if not has_slope:
            return np.array([g0 / (h00 + 1e-300), 0])
        return np.array([h11 * g0 - h01 * g1, h00 * g1 - h01 * g0] / (h00 * h11 - h01**2))

    def get_loss(parameters: Floats) -> float:
        log_normalizers = np.logaddexp(0, parameters[0] + parameters[1] * x)
        return sum_products(weights, log_normalizers) - sum_products(parameters, totals)

    return _minimize(start, np.array([1, math.sqrt(sum_products(x, x) / len(x))]), get_step, get_loss)


def fit_inverse_temperature(
    logs: Floats, outcomes: Ints, weights: Floats, start: Floats | None = None
) -> Floats | None:
    """The factor b of softmax(b · logs). None where every row is right, or where the best factor is not positive."""
    logs = logs - logs.max(axis=1, keepdims=True)
    outcome_logs = logs[np.arange(len(logs)), outcomes]
    if not sum_products(weights, logs.mean(axis=1)) < sum_products(weights, outcome_logs) < 0:
        return None
    if start is None and (stride := len(logs) // _WARM_START_ROWS) > 1:
        start = fit_inverse_temperature(logs[::stride], outcomes[::stride], weights[::stride])
    spread = math.sqrt(float(np.einsum("ij,ij", logs, logs)) / logs.size)

    def get_step(parameters: Floats) -> Floats:
        terms = np.exp(parameters[0] * logs)
        totals = np.einsum("ij->i", terms)
        terms *= logs
        mean, square = np.einsum("ij->i", terms) / totals, np.einsum("ij,ij->i", terms, logs) / totals
        step = sum_products(weights, outcome_logs - mean) / (sum_products(weights, square - mean**2) + 1e-300)
        return np.array([max(step, -0.9 * parameters[0])])

    def get_loss(parameters: Floats) -> float:
        return -sum_products(weights, compute_log_softmax(parameters[0] * logs)[np.arange(len(logs)), outcomes])

    return _minimize(np.array([min(1, 3 / spread)]) if start is None else start, np.array([spread]), get_step, get_loss)
