"""The public functions. Lower is better for every score. Array-likes are paired by position."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .analysis.decomposition import decompose_scores
from .analysis.pooling import Pools
from .analysis.recalibration import Calibrator as Calibrator
from .analysis.recalibration import fit_or_raise
from .core.arrays import Floats, compute_mean
from .core.conventions import BASES, CONVENTION_CHOICES, Conventions, check_choice, check_number
from .core.forecasts import Dataset, Forecasts, Grouping
from .core.scores import SCORES, ScoredForecasts, compute_penalties
from .core.validation import check_length, convert_array, validate_forecasts
from .errors import InputError
from .report.evaluation import Evaluation
from .report.model import Report as Report
from .report.model import build_report

Labels = Sequence[object] | None


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    labels: Labels = None,
    clip: float | None = 1e-15,
    base: float = math.e,
) -> float:
    """The weighted mean of −log q, where q is the probability given to the outcome.

    Args:
        y_true: 0/1, False/True or −1/+1 for an event. For a matrix, class numbers or one-hot rows.
        y_proba: The probability of the event, or a matrix with a column for each class.
        sample_weight: How much each row matters. A weight of zero removes its row.
        labels: The outcome that each column stands for, or [no event, event] for one column.
        clip: q is held to [clip, 1 − clip]. With None the score may be infinite.
        base: The base of the logarithm.

    >>> round(log_loss([1, 0, 1, 0], [0.9, 0.2, 0.7, 0.4]), 4)
    0.299
    """
    forecasts = validate_forecasts(y_true, y_proba, sample_weight, labels)
    return _compute_mean_score(forecasts, _create_log_conventions(clip, base), "log_loss")


def log_loss_per_row(
    y_true: ArrayLike, y_proba: ArrayLike, *, labels: Labels = None, clip: float | None = 1e-15, base: float = math.e
) -> Floats:
    """Each row's penalty. `y_true`, `y_proba`, `labels`, `clip` and `base` are as in `log_loss`.

    >>> log_loss_per_row([1, 0], [0.5, 0.75], base=2).tolist()
    [1.0, 2.0]
    """
    forecasts = validate_forecasts(y_true, y_proba, None, labels)
    return compute_penalties(forecasts, _create_log_conventions(clip, base), "log_loss")


def brier_score(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    labels: Labels = None,
    scale: str = "auto",
) -> float:
    """The weighted mean of Σ (p − y)² over the classes.

    Args:
        y_true, y_proba, sample_weight, labels: As in `log_loss`.
        scale: "sum" runs from 0 to 2 and "half" from 0 to 1. "auto" is half for two classes, and sum for more.

    >>> round(brier_score(["b"], [[0.2, 0.7, 0.1]], labels=["a", "b", "c"]), 4)
    0.14
    """
    conventions = Conventions(brier=check_choice("scale", scale, CONVENTION_CHOICES["brier"]))
    return _compute_mean_score(validate_forecasts(y_true, y_proba, sample_weight, labels), conventions, "brier")


def brier_score_per_row(y_true: ArrayLike, y_proba: ArrayLike, *, labels: Labels = None, scale: str = "auto") -> Floats:
    """Each row's penalty. `y_true`, `y_proba`, `labels` and `scale` are as in `brier_score`.

    >>> brier_score_per_row([1, 0], [0.5, 0.25]).tolist()
    [0.25, 0.0625]
    """
    conventions = Conventions(brier=check_choice("scale", scale, CONVENTION_CHOICES["brier"]))
    return compute_penalties(validate_forecasts(y_true, y_proba, None, labels), conventions, "brier")


def decompose(
    y_true: ArrayLike, y_proba: ArrayLike, *, sample_weight: ArrayLike | None = None, labels: Labels = None
) -> dict[str, dict[str, float]]:
    """Split both scores of a two-class forecast as score = mcb − dsc + unc (the CORP decomposition).

    Miscalibration (mcb) is what isotonic recalibration would save, discrimination (dsc) is what the
    recalibrated forecast gains on the base rate, and uncertainty (unc) is the base rate's score.
    `y_true`, `y_proba`, `sample_weight` and `labels` are as in `log_loss`.

    >>> decompose([0, 0, 1, 1], [0.25, 0.25, 0.75, 0.75])["brier"]
    {'mcb': 0.0625, 'dsc': 0.25, 'unc': 0.25}
    """
    forecasts = validate_forecasts(y_true, y_proba, sample_weight, labels)
    if len(forecasts.classes) > 2:
        raise InputError("two_classes_only", column="y_proba", value=len(forecasts.classes))
    parts = decompose_scores(ScoredForecasts(forecasts, Conventions()), Pools.from_forecasts(forecasts))
    return {score: vars(parts[score]) for score in SCORES}


def fit_calibrator(
    y_true: ArrayLike, y_proba: ArrayLike, *, sample_weight: ArrayLike | None = None, labels: Labels = None
) -> Calibrator:
    """Fit a logistic correction for two classes, or a temperature for more. Apply it to other rows than these.

    `y_true`, `y_proba`, `sample_weight` and `labels` are as in `log_loss`.

    >>> fit_calibrator([0, 0, 0, 1, 0, 1, 1, 1], [0.1] * 4 + [0.9] * 4).transform([0.9]).round(4).tolist()
    [0.75]
    """
    return fit_or_raise(validate_forecasts(y_true, y_proba, sample_weight, labels), "y_proba")


def evaluate(
    y_true: ArrayLike,
    y_proba: ArrayLike | Mapping[str, ArrayLike],
    *,
    sample_weight: ArrayLike | None = None,
    labels: Labels = None,
    ids: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    dates: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    positive: object = None,
    baseline: str = "",
    base: float = math.e,
    clip: float | None = 1e-15,
    brier: str = "auto",
    aggregate: str = "mean",
    balance: bool = False,
    primary: str = "log_loss",
    threshold: float = 0.5,
    bins: int = 10,
) -> Report:
    """The whole report of the page and the command: scores, intervals, diagnosis, recalibration and comparison.

    Args:
        y_true, sample_weight, labels, base, clip: As in `log_loss`.
        y_proba: As in `log_loss`, or a mapping from forecasters' names to such array-likes.
        ids: Rows with one id are one cluster in every interval and test.
        groups: Rows to score apart.
        dates: The order in time, which intervals and tests allow for: dates, numbers, or text in ISO 8601.
        counts: How many independent cases each row stands for.
        positive: With more than two classes, the label that calibration is about, instead of the most probable one.
        baseline: The name of a forecaster to measure skill against.
        brier: `scale` in `brier_score`.
        aggregate: "mean" or "sum" over the rows.
        balance: Give each class the same total weight.
        primary: The score that ranks forecasters: "log_loss" or "brier".
        threshold: A forecast of this or more counts as yes.
        bins: The number of bins of the expected calibration error.

    >>> evaluate([1, 0], {"a": [0.9, 0.2], "b": [0.5, 0.5]}).ranking.order[0].name
    'a'
    """
    choices = {"brier": brier, "aggregate": aggregate, "primary": primary}
    settings: dict[str, Any] = {
        name: check_choice(name, value, CONVENTION_CHOICES[name]) for name, value in choices.items()
    }
    settings |= {"threshold": check_number("threshold", threshold), "bins": int(check_number("bins", bins))}
    conventions = _create_log_conventions(clip, base)._replace(balance=balance, baseline=baseline, **settings)
    named = y_proba if isinstance(y_proba, Mapping) else {"y_proba": y_proba}
    if not named:
        raise InputError("empty", column="y_proba")
    row_count = len(convert_array(y_true, "y_true"))
    dataset = Dataset([], np.arange(row_count), columns={} if sample_weight is None else {"weight": "sample_weight"})
    for name, probabilities in named.items():
        try:
            forecasts = validate_forecasts(y_true, probabilities, sample_weight, labels, counts, positive)
        except InputError as error:
            error.column = f"y_proba[{name!r}]" if error.column == "y_proba" and named is y_proba else error.column
            raise
        forecasts.name = str(name)
        dataset.forecasters.append(
            forecasts.align_classes(dataset.forecasters[0]) if dataset.forecasters else forecasts
        )
    id_codes, group_codes, date_codes = (
        None if values is None else _encode_values(values, parameter, row_count)
        for parameter, values in {"ids": ids, "groups": groups, "dates": dates}.items()
    )
    dataset.get_ids, dataset.get_groups, dataset.get_dates = (
        lambda: id_codes and id_codes.codes,
        lambda: group_codes,
        lambda: date_codes,
    )
    dataset.columns |= {
        role: f"{role}s" for role, values in {"date": dates, "by": groups}.items() if values is not None
    }
    return build_report(Evaluation(dataset, conventions))


def _encode_values(values: ArrayLike, parameter: str, row_count: int) -> Grouping:
    array = convert_array(values, parameter)
    check_length(parameter, array.ravel(), row_count)
    try:
        is_text = parameter == "dates" and isinstance(array[0], str)
        distinct, codes = np.unique(array.astype("datetime64") if is_text else array, return_inverse=True)
    except (TypeError, ValueError) as error:
        raise InputError("not_sortable", column=parameter, reason=str(error)) from None
    return Grouping(codes.ravel(), [] if parameter == "ids" else list(map(str, distinct)))


def _create_log_conventions(clip: float | None, base: float) -> Conventions:
    return Conventions(
        BASES.get(str(base)) or check_number("base", base), None if clip is None else check_number("clip", clip)
    )


def _compute_mean_score(forecasts: Forecasts, conventions: Conventions, score: str) -> float:
    total = total_weight = 0.0
    for block in forecasts.split_blocks():
        weight = len(block) if block.weights is None else float(block.weights.sum())
        total += compute_mean(compute_penalties(block, conventions, score), block.weights) * weight
        total_weight += weight
    return total / total_weight
