"""Apply a specification to a table."""

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Ints
from ...core.forecasts import Dataset, Forecasts
from ...errors import InputError
from ...i18n import create_message
from ...options import format_flag
from ...progress import track_progress
from ..description import describe_spec
from ..spec import COLUMN_FIELDS, Names, TableSpec
from ..table import Column, Limits, Table
from .class_rows import pivot_class_rows
from .outcomes import read_outcomes, select_event
from .row_status import REASONS, RowStatus
from .rows import add_groupings, read_row_sizes, split_counts
from .rules import blank_missing_values, filter_rows, parse_rule
from .scales import read_probabilities


def list_roles(table: Table, spec: TableSpec) -> list[tuple[str, Column]]:
    """Each column that the specification names, with the field that names it."""
    groups = [(role, names) for role in ("forecast", "outcome") for names in getattr(spec, role)]
    roles = [(role, column) for role, names in (*groups, ("id", spec.id)) for column in table.get_columns(names)]
    roles += [("predicted_label", table.get_column(name)) for name in spec.predicted_label]
    if spec.outcome_rule:
        roles += [("outcome_rule", side) for side in parse_rule(table, spec.outcome_rule) if isinstance(side, Column)]
    return roles + [(role, table.get_column(getattr(spec, role))) for role in COLUMN_FIELDS if getattr(spec, role)]


def _check_spec(table: Table, spec: TableSpec) -> None:
    outcome_fields = [name for name in ("outcome", "outcome_rule", "event_count") if getattr(spec, name)]
    if not spec.forecast or not outcome_fields:
        raise InputError("no_outcome" if spec.forecast else "no_forecast")
    if len(outcome_fields) > 1:
        raise InputError("conflicting_options", options=list(map(format_flag, outcome_fields)))
    if spec.event_count and not spec.count:
        raise InputError("needs_option", option="--event-count", other="--count")
    for name in ("outcome", "labels", "predicted_label"):
        if len(getattr(spec, name)) not in (0, 1, len(spec.forecast)):
            raise InputError("option_count", option=format_flag(name), count=len(spec.forecast))
    first_roles: dict[Column, str] = {}
    for role, column in list_roles(table, spec):
        # Any column can also group or order the rows, and forecasters may share their outcomes.
        is_shared = {role, first_roles.get(column)} in ({"outcome"}, {"predicted_label"}, {"id", "outcome_rule"})
        if column in first_roles and not is_shared and role not in ("by", "date"):
            roles = [create_message(f"option.{name}") for name in (first_roles[column], role)]
            raise InputError("column_twice", value=column.name, roles=roles)
        first_roles.setdefault(column, role)


def extract_dataset(table: Table, spec: TableSpec, limits: Limits) -> tuple[Dataset, Ints]:
    """The dataset, and the rows of `table` that it scores."""
    _check_spec(table, spec)
    given_spec, description = spec, describe_spec(spec, table)
    (table, source_rows), wide_rows = filter_rows(blank_missing_values(table, spec), spec), None
    if spec.class_column:
        table, spec, wide_rows = pivot_class_rows(table, spec, limits)
    groups, name_column = [table.get_columns(names) for names in spec.forecast], table.find_column(spec.forecaster)
    names = [",".join(group) for group in given_spec.forecast] if spec.class_column else _name_forecasters(groups)

    shared_status, overall_status = RowStatus(len(table)), RowStatus(len(table))
    weights, counts, events = read_row_sizes(table, spec, shared_status)
    if name_column:
        limits.check("columns", len(name_column.names.keys))
        shared_status.exclude("no_forecaster", name_column.names.map_keys("".__eq__, np.bool_))
    forecasters, is_scored = list[Forecasts](), np.zeros(len(table), dtype=bool)
    for index in track_progress(range(len(groups))):
        status = RowStatus(len(table)).merge(shared_status)
        forecasts = _read_forecaster(table, spec, index, given_spec.forecast[index], status)
        forecasts = replace(forecasts, weights=weights, counts=counts, name=names[index])
        forecasts = forecasts.align_classes(forecasters[0]) if forecasters else forecasts
        forecasters.append(forecasts.select_rows(status.is_kept) if status.reasons.any() else forecasts)
        overall_status.merge(status)
        is_scored |= status.is_kept
    overall_status.raise_first_error(spec.skip_invalid)

    # After a join of more than two inputs, a row may be absent from the first forecaster's file.
    lines = functools.reduce(lambda left, right: np.where(left > 0, left, right), (group[0].lines for group in groups))
    first, reasons = replace(groups[0][0], lines=lines), overall_status.reasons
    codes = [code for code in range(1, reasons.max() + 1) if code in reasons]
    exclusions = [first.create_exclusion(REASONS[code], reasons == code) for code in codes] + table.excluded
    if not is_scored.any():
        raise InputError("nothing_to_score", reasons=[create_message(f"left_out.{e['reason']}") for e in exclusions])
    notes, excluded_count = table.notes + overall_status.notes, sum(part["count"] for part in table.excluded)
    if empty_names := [forecasts.name for forecasts in forecasters if not len(forecasts)]:
        notes.append(create_message("note.no_forecasts", names=empty_names[:6]))
    parts = [(forecasts, len(table)) for forecasts in forecasters if len(forecasts)]
    if name_column:
        parts = [part for forecasts, _ in parts for part in _split_by_name(forecasts, name_column, len(groups) > 1)]
    dataset = Dataset(
        [forecasts if events is None else split_counts(forecasts, events) for forecasts, _ in parts],
        lines,
        is_long_form=bool(spec.forecaster),
        is_confidence=bool(spec.predicted_label),
        columns={role: column.name for role, column in list_roles(table, spec)},
        spec=given_spec.to_options(),
        description=description,
        notes=notes + [create_message("note.no_id")] * (len(parts) > len(groups) and not spec.id),
        exclusions=exclusions,
        excluded_counts={f.name: excluded_count + row_count - len(f) for f, row_count in parts},
    )
    add_groupings(dataset, table, spec)
    return dataset, source_rows[is_scored if wide_rows is None else is_scored[wide_rows]]


def _read_forecaster(table: Table, spec: TableSpec, index: int, scale_names: Names, status: RowStatus) -> Forecasts:
    """Forecasts with an entry for each row of the table, including those that `status` leaves out."""
    columns = table.get_columns(spec.forecast[index])
    indexes, classes, ties = read_outcomes(table, spec, index, columns, status)
    column_names, names = [*scale_names, *(column.name for column in columns)], table.find_column(spec.forecaster)
    # In long form, each forecaster may have a scale of its own.
    scales = [spec.get_scale([name, *column_names]) for name in (names.names.texts if names else column_names[:1])]
    if names and len(set(scales)) > 1:
        values, logs = np.zeros((len(table), len(columns))), None
        for scale in dict.fromkeys(scales):
            is_selected, part_status = np.equal(scales, scale)[names.names.codes], RowStatus(len(table))
            part = [column.take(np.where(is_selected, np.arange(len(table)), -1)) for column in columns]
            values[is_selected] = read_probabilities(part, scale, spec, part_status)[0][is_selected]
            part_status.reasons *= is_selected
            status.merge(part_status)
    else:
        values, logs = read_probabilities(columns, scales[0], spec, status)
    forecasts = Forecasts(values, indexes, ties=ties, log_probabilities=logs, classes=classes)
    return select_event(forecasts, spec) if len(columns) > 1 else replace(forecasts, probabilities=values[:, 0])


def _name_forecasters(groups: list[list[Column]]) -> list[str]:
    """By their columns or, where several files use the same headers, by their files."""
    header_counts, file_counts = (Counter(getattr(g[0], key) for g in groups) for key in ("header", "file"))
    names = [",".join(c.name for c in g) if len(g) <= 4 else f"{g[0].name}…{g[-1].name}" for g in groups]
    files = [g[0].file if header_counts[g[0].header] > 1 == file_counts[g[0].file] else None for g in groups]
    return [file or name for file, name in zip(files, names, strict=True)]


def _split_by_name(forecasts: Forecasts, column: Column, is_one_of_several: bool) -> Iterator[tuple[Forecasts, int]]:
    """Long form as forecasts for each name, in order of first appearance, each with its row count in the table."""
    codes, keys, texts, counts = column.names
    codes, suffix = codes[forecasts.dataset_rows].astype(np.int16), f" {forecasts.name}" * is_one_of_several
    forecasts = replace(forecasts, rows=forecasts.dataset_rows)
    row_groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for rows in sorted(filter(len, row_groups), key=lambda rows: int(rows[0])):
        yield replace(forecasts.take(rows), name=texts[codes[rows[0]]] + suffix), counts[keys[codes[rows[0]]]]
