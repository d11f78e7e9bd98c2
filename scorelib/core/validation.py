"""Turn the array-likes that a program passes into validated forecasts."""

from collections.abc import Sequence, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .arrays import Floats, Ints, Mask, find_first
from .cell_values import get_label_key
from .class_labels import match_headers, pair_headers
from .forecasts import Forecasts

# Single-precision arithmetic leaves a probability this far outside 0 to 1.
PROBABILITY_TOLERANCE = 1e-6
# Wide enough for probabilities kept in half precision or rounded to three decimals.
_ROW_SUM_TOLERANCE = 1e-3 + 1e-12


def find_invalid_weights(weights: Floats) -> Mask:
    # Squares and sums of weights in this range neither overflow nor vanish.
    is_invalid: Mask = (weights != 0) & ~((weights >= 1e-100) & (weights <= 1e100))
    return is_invalid


def validate_forecasts(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    sample_weight: ArrayLike | None,
    labels: Sequence[object] | None,
    counts: ArrayLike | None = None,
    positive: object = None,
) -> Forecasts:
    """Rows of zero weight are validated and then removed."""
    probabilities, outcomes = validate_probabilities(y_proba), convert_array(y_true, "y_true")
    check_length("y_proba", probabilities, len(outcomes))
    class_count = 2 if probabilities.ndim == 1 else probabilities.shape[1]
    headers = get_headers(y_proba) if probabilities.ndim == 2 else []
    if labels is not None:
        labels = _validate_labels(labels, headers, class_count)
    if outcomes.ndim == 2:
        indexes = _decode_one_hot(outcomes, get_headers(y_true), list(map(str, labels or headers)), class_count)
        labels = labels or headers or range(class_count)
    elif not (labels or headers) and class_count == 2 and _are_zeros_and_ones(outcomes):
        labels, indexes = range(2), outcomes.view(np.uint8) if outcomes.dtype.kind == "b" else outcomes
    else:
        labels = labels or _find_header_labels(headers, outcomes) or _find_numeric_labels(outcomes, class_count)
        indexes = _get_class_indexes(outcomes, labels)
    event = 1 if class_count == 2 else None
    forecasts = Forecasts(probabilities, indexes, classes=tuple(map(str, labels)), event=event)
    if positive is not None:
        if positive not in labels or (class_count == 2 and positive != labels[1]):
            raise InputError(
                "bad_option", option="positive", value=positive, allowed=forecasts.classes[class_count == 2 :][:12]
            )
        forecasts.event = labels.index(positive)
    if counts is not None:
        forecasts.counts = forecasts.weights = _validate_weights(counts, "counts", len(forecasts))
        _reject_first("bad_count", "counts", forecasts.counts, (forecasts.counts % 1 > 0) | (forecasts.counts > 1e15))
    if sample_weight is not None:
        weights = _validate_weights(sample_weight, "sample_weight", len(forecasts))
        forecasts.weights = weights if forecasts.counts is None else weights * forecasts.counts
    if forecasts.weights is None or forecasts.weights.all():
        return forecasts
    if not forecasts.weights.any():
        raise InputError("no_weight", column="counts" if sample_weight is None else "sample_weight")
    return forecasts.select_rows(forecasts.weights > 0)


def check_length(parameter: str, array: NDArray[Any], row_count: int) -> None:
    if len(array) != row_count:
        raise InputError("unequal_lengths", names=["y_true", parameter], counts=[row_count, len(array)])


def convert_array(values: ArrayLike, parameter: str) -> NDArray[Any]:
    """One or two dimensions. A single column becomes flat."""
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise InputError("masked", column=parameter)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("bad_shape", column=parameter, actual=repr(values)) from None
    if array.ndim not in (1, 2) or array.dtype.kind == "c":
        raise InputError("bad_shape", column=parameter, actual=f"{array.dtype} {array.shape}")
    if array.size == 0:
        raise InputError("empty", column=parameter)
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


def _convert_floats(values: ArrayLike, parameter: str) -> Floats:
    array = convert_array(values, parameter)
    try:
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        for index, value in enumerate(array.flat):
            try:
                float(value)
            except (TypeError, ValueError):
                row = index * len(array) // array.size
                raise InputError("not_a_number", row=row, column=parameter, value=str(value)) from None
        raise InputError("bad_shape", column=parameter, actual=str(array.dtype)) from None


def _reject_first(code: str, parameter: str, array: NDArray[Any], is_invalid: Mask, **details: Any) -> None:
    if (index := find_first(is_invalid.ravel())) is not None:
        value = array.ravel()[index : index + 1].tolist()[0]
        code = "missing" if value is None or str(value) in ("nan", "<NA>") else code
        raise InputError(code, row=index * len(array) // array.size, column=parameter, value=value, **details)


def validate_probabilities(y_proba: ArrayLike) -> Floats:
    probabilities = _convert_floats(y_proba, "y_proba")
    # One pass: as unsigned integers, negative floats and NaN lie above 1.
    if probabilities.view(np.uint64).max() > np.float64(1).view(np.uint64):
        is_valid = np.abs(probabilities - 0.5) <= 0.5 + PROBABILITY_TOLERANCE
        _reject_first("not_probability", "y_proba", probabilities, ~is_valid)
        probabilities = probabilities.clip(0, 1)
    if probabilities.ndim == 2:
        sums = np.einsum("ij->i", probabilities)
        _reject_first("row_sum", "y_proba", sums, np.abs(sums - 1) > _ROW_SUM_TOLERANCE, total=1)
    return probabilities


def get_headers(frame: object) -> list[str]:
    return list(map(str, getattr(frame, "columns", ())))


def _validate_labels(labels: Sequence[object], headers: list[str], class_count: int) -> list[object]:
    if isinstance(labels, Set) or not hasattr(labels, "__len__"):
        raise InputError("bad_shape", column="labels", actual=type(labels).__name__)
    if not len(labels) == len(set(labels)) == class_count:
        raise InputError("label_count", column="labels", count=class_count, names=list(map(str, labels))[:12])
    keys = [get_label_key(str(label)) for label in labels]
    if headers:
        _, indexes = match_headers(headers, dict.fromkeys(keys, 1))
        # Columns 0, 1, 2 may stand for the labels 1, 2, 3.
        is_numbering = len(indexes) < class_count and all(key.isdecimal() for key in indexes)
        if not is_numbering and any(index != keys.index(key) for key, index in indexes.items()):
            raise InputError("labels_contradict", column="labels", names=headers[:12])
    return list(labels)


def _decode_one_hot(outcomes: NDArray[Any], headers: list[str], classes: list[str], class_count: int) -> Ints:
    if outcomes.shape[1] != class_count:
        raise InputError("class_count", column="y_true", forecasts=class_count, outcomes=outcomes.shape[1])
    order = pair_headers(classes, headers) if classes and headers else None
    indicators = _convert_floats(outcomes[:, order] if order else outcomes, "y_true")
    _reject_first("not_one_hot", "y_true", indicators, (indicators != 0) & (indicators != 1))
    totals = indicators.sum(axis=1)
    _reject_first("true_classes", "y_true", totals, totals != 1)
    indexes: Ints = indicators.argmax(axis=1)
    return indexes


def _are_zeros_and_ones(outcomes: NDArray[Any]) -> bool:
    return outcomes.dtype.kind in "biu" and outcomes.view(outcomes.dtype.str.replace("i", "u")).max() <= 1


def _find_header_labels(headers: list[str], outcomes: NDArray[Any]) -> list[object] | None:
    """A data frame's columns as labels, if they name the outcomes."""
    if not headers:
        return None
    keys = {outcome: get_label_key(str(outcome)) for outcome in set(outcomes.tolist())}
    names, indexes = match_headers(headers, dict.fromkeys(keys.values(), 1))
    matched = {indexes[key]: outcome for outcome, key in keys.items() if key in indexes}
    if len(matched) == len(keys) or (matched and any(isinstance(outcome, str) for outcome in keys)):
        return [matched.get(index, name) for index, name in enumerate(names)]
    # Numbers could count these columns in another way than the names do.
    if len(headers) == 2 or (names and all(name.isdecimal() for name in names)):
        raise InputError("which_labels", column="y_proba", names=headers[:12])
    return None


def _find_numeric_labels(outcomes: NDArray[Any], class_count: int) -> Sequence[object]:
    if isinstance(example := outcomes[:1].tolist()[0], str):
        raise InputError("labels_needed", row=0, column="y_true", value=example)
    numbers = outcomes if outcomes.dtype.kind in "biu" else _convert_floats(outcomes, "y_true")
    if class_count == 2:
        return (-1, 1) if numbers.dtype.kind in "if" and numbers.min() == -1 else range(2)
    if numbers.min() >= 1 and numbers.max() < class_count:
        raise InputError("count_from", column="y_true", count=class_count)
    first = int(numbers.min() >= 1 and numbers.max() == class_count)
    return range(first, class_count + first)


def _get_class_indexes(outcomes: NDArray[Any], labels: Sequence[object]) -> Ints:
    is_index = outcomes.dtype.kind in "iu" and labels == range(len(labels))
    if is_index and outcomes.min() >= 0 and outcomes.max() < len(labels):
        return outcomes
    label_indexes = {label: index for index, label in enumerate(labels)}
    if outcomes.dtype.kind == "O" or len(labels) > 32:
        indexes = np.array([label_indexes.get(outcome, -1) for outcome in outcomes.tolist()])
    else:
        indexes = np.full(len(outcomes), -1, dtype=np.int8)
        for label, index in label_indexes.items():
            indexes += (outcomes == label) * np.int8(index + 1)
    classes = [repr(np.asarray(label).item()) for label in labels[:12]]
    _reject_first("unknown_class", "y_true", outcomes, indexes < 0, classes=classes)
    return indexes


def _validate_weights(values: ArrayLike, parameter: str, row_count: int) -> Floats:
    weights = _convert_floats(values, parameter).ravel()
    check_length(parameter, weights, row_count)
    _reject_first("bad_weight", parameter, weights, find_invalid_weights(weights))
    return weights
