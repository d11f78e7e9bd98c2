"""Forecast columns as probabilities, whatever scale they are written in."""

import re
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, Ints, compute_log, compute_log_softmax
from ...core.cell_values import count_decimals, parse_number
from ...core.validation import PROBABILITY_TOLERANCE
from ...errors import Choice, create_choice
from ...i18n import create_message
from ...progress import track_progress
from ..spec import TableSpec
from ..table import Column
from .row_status import RowStatus

ODDS_SCALES = ("odds", "american", "fractional")
# Odds with a margin outside this range are not all the outcomes of one market.
_MIN_MARGIN, _MAX_MARGIN = -0.2, 0.6
_RANGES = {
    "probability": (-PROBABILITY_TOLERANCE, 1 + PROBABILITY_TOLERANCE),
    "percent": (0, 100 + 100 * PROBABILITY_TOLERANCE),
    "logit": (-1e100, 1e100),
    "log-probability": (-1e100, PROBABILITY_TOLERANCE),
    **dict.fromkeys(ODDS_SCALES, (1, 1e100)),
}
# Single-precision arithmetic leaves sums this far from 1, however many digits were printed.
_ARITHMETIC_TOLERANCE = 1e-5
# However coarse the digits, a larger gap is more likely a mistake than rounding.
_MAX_ROUNDING_TOLERANCE = 0.05
_FRACTION = re.compile(r"(\d+(?:\.\d+)?) ?[/:-] ?([1-9]\d*)")


def parse_fractional_odds(key: str) -> float | None:
    """The decimal odds of "5/2" or "evens"."""
    fraction = _FRACTION.fullmatch("1/1" if key in ("evens", "even", "evs", "ev", "pk") else key)
    return 1 + float(fraction[1]) / float(fraction[2]) if fraction else None


def read_values(column: Column, scale: str) -> Floats:
    """The column's numbers, with all odds as decimal odds. NaN where a cell is not a number."""
    values = column.numbers.values
    if scale not in ("fractional", "american"):
        return values
    odds, text_rows = values + 1, np.flatnonzero(np.isnan(values))
    if scale == "american":
        odds = np.where(np.abs(values) < 100, 0, 1 + (np.maximum(np.abs(values), 100) / 100) ** np.sign(values))
    odds[text_rows] = column.take(text_rows).labels.map_keys(parse_fractional_odds, np.float64)
    return odds


def read_probabilities(
    columns: list[Column], scale: str, spec: TableSpec, status: RowStatus
) -> tuple[Floats, Floats | None]:
    """The probabilities, column by column, and every class's logarithm where the scale is logarithmic."""
    is_stated, logs = bool(scale), None
    scale = scale or ("percent" if any(column.has_percent_signs for column in columns) else "probability")
    parsed = [_read_column(column, columns, scale, is_stated, spec, status) for column in track_progress(columns)]
    values = parsed[0][:, None] if len(columns) == 1 else np.array(parsed).T
    if status.reasons.any():
        values = np.where(status.is_kept[:, None], values, 0 if scale == "log-probability" else 1)
    if scale in ODDS_SCALES:
        return _remove_margin(columns, 1 / values, spec.rescale, status), None
    if scale == "logit":
        logs = compute_log_softmax(np.column_stack((0 * values, values)) if len(columns) == 1 else values)
        return np.exp(logs[:, -len(columns) :]), logs
    if scale == "log-probability":
        values = np.exp(logs := np.minimum(values, 0))
        logs = np.column_stack((compute_log(-np.expm1(logs)), logs)) if len(columns) == 1 else logs
    elif scale == "percent":
        status.notes += [create_message("note.tiny_percents")] * bool(is_stated and values.max() <= 1)
        values = values / 100
    if len(columns) > 1:
        sums = _check_sums(columns, values, 100 if scale == "percent" else 1, spec.rescale, status)
        if spec.rescale:
            values = values / np.where(sums > 0, sums, 1)[:, None]
            logs = None if logs is None else compute_log_softmax(logs)
    return values.clip(0, 1) if values.min() < 0 or values.max() > 1 else values, logs


def _read_column(
    column: Column, columns: list[Column], scale: str, is_stated: bool, spec: TableSpec, status: RowStatus
) -> Floats:
    values, (_, is_blank, is_percent), (low, high) = read_values(column, scale), column.numbers, _RANGES[scale]
    if is_percent.any() and scale == "probability" and is_stated:
        values = np.where(is_percent, values / 100, values)
    elif is_percent.any():
        # Beside 90%, a bare 0.2 or 1 could be in either scale, unless the user has said which.
        is_ambiguous = ~is_percent & (values > 0) & (values <= 1) & (not is_stated)
        status.reject(is_ambiguous if scale == "percent" else is_percent & ~np.isnan(values), column, "mixed_scales")
    high = 1e100 if spec.rescale and len(columns) > 1 and high >= 1 else high
    if not low <= values.min() <= values.max() <= high:
        status.exclude("no_forecast", is_blank)
        status.reject(np.isnan(values) & ~is_blank, column, "not_a_number")
        is_outside = (values < low) | (values > high)
        others = ["logit"] if values[is_outside.argmax()] < 0 else ["percent", "logit"] * (scale == "probability")
        entries = {other: [*spec.scale, f"{columns[0].name}={other}"] for other in others if other != scale}
        choices = [Choice(create_message(f"choice.scale.{other}"), {"scale": entries[other]}) for other in entries]
        status.reject(is_outside, column, f"not_{scale}", choices)
    return values


def _check_sums(columns: list[Column], values: Floats, total: int, is_rescaled: bool, status: RowStatus) -> Floats:
    """The row sums of `values`. `total` is what the cells themselves should add up to."""
    sums: Floats = values.sum(axis=1)
    gaps = np.abs(sums - 1) * status.is_kept
    is_off = gaps > _ARITHMETIC_TOLERANCE
    is_invalid = is_off & ((sums == 0) | (not is_rescaled))
    rows = np.flatnonzero(is_invalid & (gaps <= _MAX_ROUNDING_TOLERANCE + 1e-9))
    is_invalid[rows] = gaps[rows] * total > _get_rounding_tolerance(columns, values, rows) + 1e-9
    span = replace(columns[0], name=f"{columns[0].name} … {columns[-1].name}")
    choices = [] if is_rescaled else [create_choice("rescale", True)]
    status.reject(is_invalid, span, "row_sum", choices, value=(sums * total).round(9), total=total)
    if count := int(np.count_nonzero(is_off & ~is_invalid)):
        status.notes.append(create_message("note.rescaled" if is_rescaled else "note.rounded_sums", n=count))
    return sums


def _get_rounding_tolerance(columns: list[Column], values: Floats, rows: Ints) -> Floats:
    """Half a unit of the last printed decimal, for each class.

    Trailing zeros get dropped and tiny values get extra decimals, so the finest among a row's large values counts.
    """
    max_decimals, floor = np.full(len(rows), -1.0), values[rows].max(axis=1) / 10
    for index, column in enumerate(columns):
        if len(large := np.flatnonzero(values[rows, index] >= floor)):
            codes, examples = column.fetch(rows[large]).factorize()
            decimals = [min(count_decimals(t), 30) if parse_number(t) is not None else 0 for t in examples.to_texts()]
            max_decimals[large] = np.maximum(max_decimals[large], np.array(decimals)[codes])
    return np.asarray(len(columns) * 0.5 * 10.0**-max_decimals)


def _remove_margin(columns: list[Column], implied: Floats, allows_any_margin: bool, status: RowStatus) -> Floats:
    if len(columns) == 1:
        status.notes.append(create_message("note.margin_kept"))
        return implied
    margins: Floats = implied.sum(axis=1) - 1
    is_invalid = ((margins < _MIN_MARGIN) | (margins > _MAX_MARGIN)) & status.is_kept & (not allows_any_margin)
    status.reject(is_invalid, columns[0], "odds_margin", [create_choice("rescale", True)], margin=margins)
    margin = float(margins[status.is_kept].mean()) if status.is_kept.any() else 0.0
    status.notes.append(create_message("note.margin", margin=margin, name=columns[0].name))
    return implied / (1 + margins[:, None])
