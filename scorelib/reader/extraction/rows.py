"""What a row stands for: its weight and count, and its id, group and date."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, Ints, combine_codes, find_first_rows, sample_evenly
from ...core.cell_values import parse_number
from ...core.forecasts import Dataset, Forecasts, Grouping
from ...core.validation import find_invalid_weights
from ..spec import TableSpec
from ..table import Column, Table, parse_dates
from .row_status import RowStatus


def read_row_sizes(table: Table, spec: TableSpec, status: RowStatus) -> tuple[Floats | None, ...]:
    """Each row's total weight, count and event count."""
    forecasts = table.get_columns(spec.forecast[0])
    weights = read_weights(table.get_column(spec.weight), forecasts, status) if spec.weight else None
    if not spec.count:
        return weights, None, None
    counts, events = read_weights(column := table.get_column(spec.count), forecasts, status), None
    status.reject((counts > 1e15) | (counts % 1 > 0), column, "bad_count")
    if spec.event_count:
        events = read_weights(column := table.get_column(spec.event_count), forecasts, RowStatus(len(table)))
        status.exclude("no_outcome", column.numbers.empty)
        is_invalid = ~((events >= 0) & (events % 1 == 0) | column.numbers.empty) | (events > counts)
        status.reject(is_invalid, column, "bad_event_count", count=counts)
    return counts if weights is None else weights * counts, counts, events


def read_weights(column: Column, forecasts: list[Column], status: RowStatus) -> Floats:
    values, is_blank, is_percent = column.numbers
    weights = np.where(is_percent, values / 100, values)
    status.exclude("no_weight", is_blank)
    status.reject(find_invalid_weights(weights) & ~is_blank, column, "bad_weight")
    status.exclude("zero_weight", weights == 0)

    # Only a weight is large enough for 1,234 to be a thousand. The forecasts show which mark is decimal.
    sample_rows = sample_evenly(len(column), 600)
    written = "".join(text for forecast in forecasts[:3] for text in forecast.fetch(sample_rows).to_texts())
    thousands_mark = "," if "," not in written else "." if "." not in written else None
    if thousands_mark and len(rows := np.flatnonzero((weights > 0) & (weights < 1000))):
        cells = column.fetch(rows)
        mark_indexes = np.strings.find(cells.to_fixed_width(), thousands_mark.encode())
        # One weight such as 1.5 or 0.667 shows that this column's mark is decimal after all.
        if not ((mark_indexes > 0) & ((cells.lengths - mark_indexes != 4) | (weights[rows] < 1))).any():
            is_grouped = np.bincount(rows[mark_indexes > 0], minlength=len(weights)) > 0
            status.reject(is_grouped & ("." not in written and "," not in written), column, "ambiguous_number")
            weights[is_grouped] = np.round(weights[is_grouped] * 1000)
    return weights


def split_counts(forecasts: Forecasts, events: Floats) -> Forecasts:
    """Each row as one for its events and one for its other cases. `events` has an entry for each dataset row."""
    events, totals = events[forecasts.dataset_rows], np.asarray(forecasts.counts)
    counts = np.column_stack((events, totals - events)).ravel()
    kept = np.flatnonzero(counts)
    weights = (np.asarray(forecasts.weights) / totals)[kept // 2] * counts[kept]
    return replace(forecasts.select_rows(kept // 2), outcomes=1 - kept % 2, counts=counts[kept], weights=weights)


def add_groupings(dataset: Dataset, table: Table, spec: TableSpec) -> None:
    if columns := table.get_columns(spec.id):
        dataset.get_ids = functools.cache(lambda: read_ids(columns))
        dataset.get_id_texts = lambda rows: list(map(", ".join, Table(columns).fetch_rows(rows)))
    if spec.by:
        dataset.get_groups = functools.cache(lambda: _read_groups(table.get_column(spec.by)))
    if spec.date:
        dataset.get_dates = functools.cache(lambda: _read_dates(table.get_column(spec.date)))


def read_ids(columns: Sequence[Column]) -> Ints:
    """Ids are compared as written. A row without one stands alone."""
    parts = []
    for column in columns:
        codes, examples = column.cells.factorize()
        blank_rows = np.flatnonzero((examples.lengths == 0)[codes])
        codes[blank_rows] = len(examples) + np.arange(len(blank_rows))
        parts.append(codes)
    return combine_codes(*parts)


def _read_groups(column: Column) -> Grouping:
    """In natural order: numbers by size, then text."""
    codes, keys, texts, _ = column.names
    sort_keys = [(1, 0.0, key) if (number := parse_number(key)) is None else (0, number, key) for key in keys]
    order = sorted(range(len(keys)), key=sort_keys.__getitem__)
    return Grouping(np.argsort(order)[codes], [texts[code] for code in order])


def _read_dates(column: Column) -> Grouping | None:
    """In time order, with the rows that have no readable date last."""
    codes, examples = column.cells.factorize()
    is_numeric = parse_number(column.get_text(0)) is not None
    times = column.take(find_first_rows(codes)).numbers.values if is_numeric else parse_dates(examples)
    if times is None:
        return None
    ranks = np.unique(times, return_inverse=True)[1]
    return Grouping(ranks[codes], examples.take(find_first_rows(ranks)).to_texts())
