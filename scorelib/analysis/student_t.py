"""Student's t distribution, which numpy lacks."""

import functools
import math


def compute_p_value(t: float, freedom: float) -> float:
    """P(|T| ≥ |t|), by the regularised incomplete beta function."""
    square = t * t
    if square == 0 or math.isinf(square):
        return float(square == 0)
    a, b = freedom / 2, 0.5
    x, rest = freedom / (freedom + square), square / (freedom + square)
    log_front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    front = math.exp(log_front - a * math.log1p(square / freedom) - b * math.log1p(freedom / square))
    if x < (a + 1) / (a + b + 2):
        return front * _evaluate_continued_fraction(a, b, x) / a
    return 1 - front * _evaluate_continued_fraction(b, a, rest) / b


@functools.lru_cache(maxsize=256)
def compute_critical_value(freedom: float, alpha: float = 0.05) -> float:
    """The t that leaves `alpha` in the two tails, by Newton's method on the logarithm of the tails."""
    t = 1.9
    log_scale = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - math.log(freedom * math.pi) / 2
    for _ in range(100):
        density = math.exp(log_scale - (freedom + 1) / 2 * math.log1p(t * t / freedom))
        p_value = compute_p_value(t, freedom)
        step = math.log(p_value / alpha) * p_value / (2 * density)
        t += step
        if abs(step) < 1e-7 * t:
            break
    return t


def _evaluate_continued_fraction(a: float, b: float, x: float) -> float:
    """1 / (1 + d₁ / (1 + d₂ / …)) of the incomplete beta function, by Lentz's method."""
    value, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 10_000):
        m = step // 2
        numerator = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = numerator * x / ((a + step - 1) * (a + step))
        lower = 1 / (1 + term * lower or 1e-300)
        upper = 1 + term / upper or 1e-300
        value *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    return 1 / value
