"""Find the table in a grid: down its columns, between any title and any totals, or along a few lines."""

import re
from collections import Counter

import numpy as np

from ...core.arrays import find_first
from ...core.cell_values import NO, YES, get_label_key, get_truth, is_unresolved
from ...errors import InputError
from ...i18n import create_message
from ..header_aliases import FORECAST_ROLES, get_roles, is_role_name
from ..table import Column, Limits, Table
from .grid import Grid
from .row_kinds import Row, find_header, find_summary_rows, is_number, is_subheading

_HEAD_ROWS = 40
_SPLIT_DECIMAL = re.compile(r"0,\d+|1,0+")


def parse_grid(grid: Grid, limits: Limits, is_partial: bool) -> Table:
    """`is_partial` says that the input may hold only forecasts, or only outcomes."""
    filled = grid.find_filled_rows(range(limits.columns))
    grid = grid if filled.all() else grid.take(filled)
    if not len(grid):
        raise InputError("empty")
    if transposed := _parse_transposed_table(grid, is_partial):
        limits.check("rows", len(transposed))
        return transposed
    limits.check("columns", int(grid.widths.max()))

    head = [grid.get_row(row).to_texts() for row in range(min(len(grid), _HEAD_ROWS))]
    title_count, headers = find_header(head)
    first = title_count + bool(headers)
    while headers and first < len(head) and is_subheading(head[first]):
        units = dict(enumerate(head[first]))
        headers = [f"{name} %" if "%" in units.get(index, "") else name for index, name in enumerate(headers)]
        first += 1
    body, grid = head[first:], grid.take(slice(first, None))
    if grid.delimiter == " " and headers[:1] == ["#"] and all(len(row) < len(headers) for row in body):
        # numpy.savetxt writes the header as a comment.
        headers = headers[1:]
    if grid.delimiter == " " and body and len(body[0]) == 1 and _lacks_index_name(headers, body[1:], " "):
        # pandas prints an index's name on a line of its own.
        headers, body, grid = [*body[0], *headers], body[1:], grid.take(slice(1, None))
    elif _lacks_index_name(headers, body, grid.delimiter):
        headers = ["", *headers]
    if grid.delimiter == "," and (row := _find_split_decimal_row(headers, body)) is not None:
        raise InputError("split_decimal", line=int(grid.lines[row]), value=",".join(body[row]))
    headers = headers or [""] * Counter(map(len, body)).most_common(1)[0][0]

    is_summary = find_summary_rows(grid, body, len(headers))
    limits.check("rows", len(grid) - int(np.count_nonzero(is_summary)))
    # Markdown's outer bars and trailing separators leave columns with nothing in them.
    columns = [grid.get_column(index, header) for index, header in enumerate(headers)]
    columns = [c for c in columns if c.header or c.fetch(slice(_HEAD_ROWS)).lengths.any() or c.cells.lengths.any()]
    table = Table(columns, notes=[create_message("note.titles", n=title_count)] if title_count else [])
    # The cells of a row that is longer than the header are misplaced.
    is_overfull = grid.find_filled_rows(range(len(headers), limits.columns)) & ~is_summary
    if columns and (row := find_first(is_overfull)) is not None:
        table.error = table.name_columns().columns[-1].create_error("too_many_cells", row)
    return table.exclude_rows(is_summary, "summary").exclude_rows(is_overfull[~is_summary], "invalid")


def _lacks_index_name(headers: Row, body: list[Row], delimiter: str) -> bool:
    """R and pandas print row names under no header."""
    names = {row[0] for row in body if len(row) == len(headers) + 1}
    if not headers or len(names) < len(body) or not any(row[-1] for row in body):
        return False
    if all(name.isdecimal() for name in names):
        # Two rows that start with 0 and 1 may be decimal commas instead.
        return delimiter != "," or len(names) > 2
    return delimiter == " " and not any(map(is_number, names))


def _find_split_decimal_row(headers: Row, body: list[Row]) -> int | None:
    """A row where the comma is both delimiter and decimal mark, as in 0,9,1."""
    wide = [row_index for row_index, row in enumerate(body) if len(row) > max(len(headers), 2)]
    if not wide or any("." in cell and is_number(cell) for row in body for cell in row):
        return None
    for index in range(min(len(body[row_index]) for row_index in wide) - 1):
        pairs = [",".join(body[row_index][index : index + 2]) for row_index in wide]
        if all(map(_SPLIT_DECIMAL.fullmatch, pairs)) and any(pair[2:] not in ("0", "1") for pair in pairs):
            return wide[0]
    return None


def check_equal_lengths(columns: list[Column]) -> None:
    if len(names := {len(column): column.name for column in Table(columns).name_columns().columns}) > 1:
        raise InputError("unequal_lengths", names=list(names.values())[:6], counts=list(names)[:6])


def _parse_transposed_table(grid: Grid, is_partial: bool) -> Table | None:
    """One line in each of several inputs, or a few lines of which one holds forecasts and one their outcomes."""
    if not (len(grid) == 1 if is_partial else len(grid) == 2 or 2 < len(grid) < min(grid.widths.min(), _HEAD_ROWS)):
        return None
    # Beside a line that starts with "Forecast", a first word such as "Rain" is a name too.
    has_names = not is_partial and any(get_roles(text) & FORECAST_ROLES for text in grid.get_column_cells(0).to_texts())
    columns = [_convert_row(grid, row, has_names) for row in range(len(grid))]
    if is_partial:
        return Table(columns)
    outcomes = [c for c in columns if all(get_truth(key) in (YES, NO) or is_unresolved(key) for key in c.labels.keys)]
    numeric = [c.numbers.values for c in columns if c not in outcomes and np.isnan(c.numbers.values).mean() <= 0.25]
    is_named = all(c.header for c in columns) or any(c.header for c in columns if len(grid) == 2 and c not in outcomes)
    if not (outcomes and numeric and (is_named or len(grid) == 2)) or min(map(len, columns)) < 2:
        return None
    # An ordinary row has an outcome at one end, beside one forecast or its classes.
    for end, rest in () if is_named else ((numeric[0][0], numeric[0][1:]), (numeric[0][-1], numeric[0][:-1])):
        if end in (-1, 0, 1, 2, 3) and (len(rest) == 1 or abs(rest.sum() - 1) < 0.02):
            return None
    check_equal_lengths(columns)
    return Table(columns, notes=[create_message("note.sideways")])


def _convert_row(grid: Grid, row: int, has_names: bool) -> Column:
    cells = grid.get_row(row)
    first, *second = cells.take(slice(2)).to_texts()
    is_truth = get_truth(key := get_label_key(first)) is not None
    is_word = not (is_number(first) or is_unresolved(key) or is_truth)
    is_name = is_role_name(first, strict=True) or (has_names and is_word)
    # A y before more letters is a yes.
    header = first if is_name and second and (not is_truth or is_number(second[0])) else ""
    cells = cells.take(slice(1 if header else 0, None if cells.lengths[-1] else -1))
    return Column.from_cells(header, cells, np.full(len(cells), grid.lines[row]))
