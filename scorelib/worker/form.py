"""The page's own table: typed into its form, or carried by a link."""

import contextlib
from typing import Any, NotRequired, TypedDict

import numpy as np

from ..core.arrays import Ints
from ..core.forecasts import Dataset, Exclusion
from ..errors import InputError
from ..options import Options
from ..reader.extraction.dataset import list_roles
from ..reader.extraction.rules import parse_rule
from ..reader.spec import COLUMN_FIELDS, TableSpec
from ..reader.table import Cells, Column, Table

MAX_FORM_ROWS, _MAX_FORM_COLUMNS = 100, 8


class FormTable(TypedDict):
    headers: list[str]
    rows: list[list[str]]
    # Each column's field of the specification, or "".
    roles: list[str]
    # The whole specification, so that no role is inferred.
    options: Options
    # The line of each row in the typed text, where that is not simply its number.
    lines: NotRequired[list[int]]
    # Rows that were left out before the table was shared.
    excluded_count: NotRequired[int]


def parse_form(form: FormTable) -> Table:
    """Blank rows are skipped, but keep their line numbers."""
    rows = [(line, row) for line, row in enumerate(form["rows"], 1 + any(form["headers"])) if "".join(row).strip()]
    if not rows:
        raise InputError("empty")
    lines = np.array([line for line, _ in rows])
    columns = [
        Column.from_cells(header, Cells.from_texts([row[index] for _, row in rows]), lines)
        for index, header in enumerate(form["headers"])
    ]
    count = min(form.get("excluded_count", 0), 10**7)
    return Table(columns, [Exclusion(reason="not_shared", count=count, file=None, lines=[])] if count > 0 else [])


def list_used_columns(table: Table, spec: TableSpec, dataset: Dataset | None = None) -> list[Column]:
    """With a dataset, an id that only names its row does not count as used."""
    ids = dataset.get_ids() if dataset else None
    is_id_used = ids is None or spec.forecaster or spec.class_column or np.bincount(ids).max() > 1
    used = {column for role, column in list_roles(table, spec) if role != "id" or is_id_used}
    if dataset is None:
        used |= {side for rule in spec.where for side in parse_rule(table, rule) if isinstance(side, Column)}
    return [column for column in table.columns if column in used]


def create_form(table: Table, spec: TableSpec, columns: list[Column], rows: Ints | None = None) -> FormTable:
    """These columns and rows as one table, with a specification that reads it in the same way."""
    # A name that holds its column's number changes with that number.
    names = {
        column.name: renamed.name
        for column, renamed in zip(columns, Table(columns).name_columns().columns, strict=True)
    }
    roles = {column: role for role, column in reversed(list_roles(table, spec))}

    def rename(given: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names[column.name] for column in table.get_columns(given) if column.name in names)

    def rename_rule(text: str) -> str:
        left, symbol, right = parse_rule(table, text)
        operand = names[right.name] if isinstance(right, Column) else text.rpartition(symbol)[2].strip()
        return f"{names[left.name]} {symbol} {operand}"

    fields: dict[str, Any] = {name: tuple(map(rename, getattr(spec, name))) for name in ("forecast", "outcome")}
    fields |= {name: rename(getattr(spec, name)) for name in ("id", "predicted_label")}
    for name in COLUMN_FIELDS:
        fields[name] = "".join(rename((getattr(spec, name),))) if getattr(spec, name) else ""
    for name in ("scale", "missing"):
        entries = (entry.rpartition("=") for entry in getattr(spec, name))
        fields[name] = tuple(names.get(column, column) + sign + value for column, sign, value in entries)
    fields |= {"where": tuple(map(rename_rule, spec.where if rows is None else ()))}
    fields |= {"outcome_rule": spec.outcome_rule and rename_rule(spec.outcome_rule)}
    fields |= {name: TableSpec._field_defaults[name] for name in ("join", "sheet", "delimiter", "encoding", "quotes")}
    options = spec._replace(**fields).to_options()
    if not options["scale"]:
        # Open, so that the form takes 90 as well as 0.9.
        del options["scale"]
    return FormTable(
        headers=[column.header for column in columns],
        rows=list(map(list, Table(columns).fetch_rows(slice(None) if rows is None else rows))),
        roles=[roles.get(c, "") for c in columns],
        options=options,
    )


def convert_to_form(table: Table, spec: TableSpec, *, is_typed: bool) -> FormTable | None:
    """A small table as a form. Editing the form rewrites typed text, so nothing in that may be lost."""
    is_lossy = table.notes or table.excluded or len(table.columns) > _MAX_FORM_COLUMNS
    if len(table) > MAX_FORM_ROWS or table.error or (is_typed and is_lossy) or not spec.forecast:
        return None
    with contextlib.suppress(InputError):
        columns = list_used_columns(table, spec)
        # A list in one cell cannot be edited as its items.
        if len(columns) <= _MAX_FORM_COLUMNS and not any(column.header.endswith("]") for column in columns):
            form = create_form(table, spec, table.columns if is_typed else columns)
            lines = table.columns[0].lines
            return {**form, "lines": lines.tolist()} if is_typed and (np.diff(lines) > 0).all() else form
    return None
