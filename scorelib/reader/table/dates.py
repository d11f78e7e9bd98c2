"""Cells as points in time, for their order."""

import re

import numpy as np

from ...core.arrays import Floats
from ...core.cell_values import fold_text
from .cells import Cells

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec янв фев мар апр ма июн июл авг сен окт ноя дек".split()
_MAX_PATTERNS = 5_000


def parse_dates(cells: Cells) -> Floats | None:
    """Numbers that rise with time, or NaN. None if most cells are unreadable, or day and month allow two orders."""
    digits = cells.to_words().view(np.uint8) - np.uint8(ord("0"))
    # Cells that differ only in their digits share a pattern, and are parsed together.
    patterns = (np.where(digits < 10, np.uint8(0), digits) + np.uint8(ord("0"))).view(f"S{digits.shape[1]}")[:, 0]
    codes, examples = Cells.from_fixed_width(patterns, np.minimum(cells.lengths, patterns.itemsize)).factorize()
    if len(examples) > _MAX_PATTERNS:
        return None
    times = np.full((2, len(cells)), np.nan)
    for rows in np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1]):
        pattern, row_digits = bytes(patterns[rows[0]]), digits[rows]
        spans = [row_digits[:, match.start() : match.end()] for match in re.finditer(b"0+", pattern)]
        fields = [np.einsum("ij,j->i", span, 10.0 ** np.arange(span.shape[1])[::-1]) for span in spans]
        for order in (0, 1) if fields else ():
            times[order, rows] = _combine_fields(fields, fold_text(pattern.decode(errors="ignore")), order == 1)
    counts = np.isfinite(times).sum(axis=1)
    is_ambiguous = counts[0] == counts[1] and not np.array_equal(*np.argsort(times, axis=1, kind="stable"))
    return None if is_ambiguous or 2 * counts.max() <= np.count_nonzero(cells.lengths) else times[counts.argmax()]


def _combine_fields(fields: list[Floats], pattern: str, is_day_first: bool) -> Floats:
    words, ones = re.findall(r"[^\W\d_]+", pattern), np.ones(len(fields[0]))
    if months := [index % 12 + 1 for word in words for index, name in enumerate(_MONTHS) if word.startswith(name)]:
        first, second, *time = fields if len(fields) > 1 else (fields[0], ones)
        year, month, day = np.where(first > 31, first, second), months[0] * ones, np.where(first > 31, second, first)
    elif len(fields) == 1:
        return fields[0]
    elif len(fields) == 2:
        year, month, day, time = np.maximum(*fields), np.minimum(*fields), ones, []
    else:
        first, second, third, *time = fields
        # Dates with dots always begin with the day.
        day, month = (first, second) if is_day_first or re.match(r"0+\.", pattern) else (second, first)
        year, month, day = np.where(first > 31, [first, second, third], [third, month, day])
    hour, minute, seconds = (*time, 0 * ones, 0 * ones, 0 * ones)[:3]
    if {"am", "pm", "오전", "오후"} & set(words):
        hour = hour % 12 + 12 * bool({"pm", "오후"} & set(words))
    year = year + np.where(year > 99, 0, np.where(year < 69, 2000, 1900))
    is_valid = (month >= 1) & (month <= (53 if len(fields) == 2 else 12)) & (day >= 1) & (day <= 31)
    return np.where(is_valid, ((((year * 54 + month) * 32 + day) * 24 + hour) * 60 + minute) * 60 + seconds, np.nan)
