"""Logistic and temperature recalibration, and what it gains on rows that it was not fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats, compute_log_softmax, find_first_rows, sum_products
from ..core.forecasts import Forecasts
from ..core.scores import SCORES, ScoredForecasts, compute_penalties
from ..core.validation import validate_probabilities
from ..errors import InputError
from .design import Design
from .fitting import compute_sigmoid, fit_inverse_temperature, fit_logistic

_FOLD_COUNT = 5
_CODE_TEMPLATES = {
    "logistic": """import numpy as np

def recalibrate(p):
    p = np.asarray(p)
    odds = np.maximum(p, {clip}) / np.maximum(1 - p, {clip})
    z = {intercept} + {slope} * np.log(odds)
    return 1 / (1 + np.exp(-z))""",
    "temperature": """import numpy as np

def recalibrate(p):
    q = np.maximum(p, {clip}) ** (1 / {temperature})
    return q / q.sum(axis=1, keepdims=True)""",
}


@dataclass
class Calibrator:
    """A fitted correction of probabilities.

    Attributes:
        method: "logistic" for two classes, or "temperature" for more.
        parameters: `intercept` and `slope` of logit p′ = intercept + slope · logit p,
            or `temperature` of p′ = softmax(log p / temperature).
        clip: How far from 0 and 1 a probability is held before its logarithm is taken.
    """

    method: str
    parameters: dict[str, float]
    clip: float

    def __getattr__(self, name: str) -> float:
        if name not in vars(self).get("parameters", ()):
            raise AttributeError(name)
        return self.parameters[name]

    def transform(self, y_proba: ArrayLike) -> Floats:
        """Correct probabilities.

        Args:
            y_proba: The probability of the event, or a matrix with the columns that the fit had.

        Returns:
            The corrected probabilities, in the shape of `y_proba`.
        """
        p = validate_probabilities(y_proba)
        if (p.ndim == 1 or p.shape[1] == 2) != (self.method == "logistic"):
            raise InputError("calibrator_shape", column="y_proba", value=str(p.shape), method=self.method)
        return self.correct(Forecasts(p, np.zeros(len(p), dtype=np.int8))).probabilities

    def correct(self, forecasts: Forecasts) -> Forecasts:
        logits = compute_logits(forecasts, self.clip)
        if self.method == "temperature":
            p = np.exp(compute_log_softmax(logits / self.temperature))
        else:
            p = compute_sigmoid(self.intercept + self.slope * logits)
            p = p if forecasts.probabilities.ndim == 1 else np.column_stack((1 - p, p))
        return replace(forecasts, probabilities=p, log_probabilities=None)

    def to_python(self) -> str:
        """The correction as a function that needs only numpy."""
        return _CODE_TEMPLATES[self.method].format(clip=self.clip, **self.parameters)


@dataclass
class Recalibration(Calibrator):
    # Cross-validated. None where a fold has no fit.
    log_loss: float | None
    brier: float | None
    improves: bool


def choose_clip(forecasts: Forecasts) -> float:
    """A forecast of exactly 0 or 1 is taken as rounded: half as far from its end as the nearest other forecast."""
    p = forecasts.probabilities
    distances = np.minimum(p, 1 - p) if p.ndim == 1 else p
    if distances.min() > 0:
        return 1e-15
    return float(np.clip(distances.min(where=distances > 0, initial=1) / 2, 1e-15, 0.005))


def compute_logits(forecasts: Forecasts, clip: float) -> Floats:
    """The log-odds of class 1 or, with more than two classes, each class's log-probability."""
    logs, p = forecasts.log_probabilities, forecasts.probabilities
    if p.ndim == 2 and p.shape[1] > 2:
        return np.log(np.maximum(p, clip)) if logs is None else logs
    if logs is not None and np.isfinite(logs).all():
        return logs[:, 1] - logs[:, 0]
    p = forecasts.get_probabilities(1)
    return np.log(np.maximum(p, clip) / np.maximum(1 - p, clip))


class CalibratorFit:
    """The fit on all rows, whose inputs and result the folds reuse."""

    def __init__(self, forecasts: Forecasts) -> None:
        self.forecasts, self.clip = forecasts, choose_clip(forecasts)
        self.logits, self.indicator = compute_logits(forecasts, self.clip), forecasts.get_indicator(1)
        self.weights = np.ones(len(forecasts)) if forecasts.weights is None else forecasts.weights
        # Forecasts that are all the same can only be shifted.
        self.has_slope = bool(self.logits.max() - self.logits.min() > 1e-9)
        self.solution = self.solve(self.weights, None)

    def solve(self, weights: Floats, start: Floats | None) -> Floats | None:
        if self.logits.ndim == 2:
            return fit_inverse_temperature(self.logits, self.forecasts.outcomes, weights, start)
        return fit_logistic(self.logits, self.indicator, weights, start, has_slope=self.has_slope)

    def create_calibrator(self, solution: Floats) -> Calibrator:
        if len(solution) == 1:
            return Calibrator("temperature", {"temperature": float(1 / solution[0])}, self.clip)
        return Calibrator("logistic", {"intercept": float(solution[0]), "slope": float(solution[1])}, self.clip)


def fit_or_raise(forecasts: Forecasts, column: str) -> Calibrator:
    """The fit on all rows. Where there is none, the error names `column`."""
    fit = CalibratorFit(forecasts)
    if fit.solution is None:
        raise InputError("no_fit", column=column)
    return fit.create_calibrator(fit.solution)


def cross_validate(
    fit: CalibratorFit, scored: ScoredForecasts, design: Design, *, is_miscalibrated: bool
) -> Recalibration | None:
    if fit.solution is None:
        return None
    calibrator, totals = fit.create_calibrator(fit.solution), np.zeros(2)
    for held_out in _list_fold_weights(fit.weights, design):
        if (solution := fit.solve(np.maximum(fit.weights - held_out, 0), fit.solution)) is None:
            return Recalibration(**vars(calibrator), log_loss=None, brier=None, improves=False)
        if len(rows := np.flatnonzero(held_out)):
            corrected = fit.create_calibrator(solution).correct(fit.forecasts.take(rows))
            totals += [
                sum_products(compute_penalties(corrected, scored.conventions, s), held_out[rows]) for s in SCORES
            ]
    scores = dict(zip(SCORES, (totals / design.total_weight * scored.multiplier).tolist(), strict=True))
    # Without evidence of miscalibration, a small gain is as likely to be the luck of the folds.
    improves = is_miscalibrated and scores[scored.conventions.primary] < scored.totals[scored.conventions.primary]
    return Recalibration(**vars(calibrator), **scores, improves=improves)


def _list_fold_weights(weights: Floats, design: Design) -> Iterator[Floats]:
    """Each row's weight in each fold. An id stays in one fold, and a row's counted cases are dealt among them."""
    generator = np.random.default_rng(0)
    if design.counts is not None:
        counts = np.minimum(design.counts, 2**31 - 1).astype(np.intp)
        yield from generator.multinomial(counts, np.full(_FOLD_COUNT, 1 / _FOLD_COUNT)).T / counts * weights
        return
    # Numbered by first appearance, so that the spelling of the ids cannot matter.
    units = (
        None
        if design.clusters is None
        else np.unique(find_first_rows(design.clusters)[design.clusters], return_inverse=True)[1]
    )
    folds = np.resize(np.arange(_FOLD_COUNT, dtype=np.int8), design.unit_count)
    generator.shuffle(folds)
    for fold in range(_FOLD_COUNT):
        yield weights * ((folds if units is None else folds[units]) == fold)
