"""Rules such as `rain >= 0.2`, for outcomes and filters. They are parsed, never evaluated as code."""

import functools
import operator
import re
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints, Mask
from ...core.cell_values import get_label_key, get_truth, is_empty, parse_number
from ...errors import InputError
from ..spec import TableSpec
from ..table import Cells, Column, Table, parse_dates
from .row_status import RowStatus

ORDER_CLASSES = ("greater", "equal", "less")
_OPERATORS: dict[str, Any] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPERATORS["<=>"] = lambda left, right: (left <= right).astype(np.intp) + (left < right)
_SYMBOL = re.compile(r"<=>|==|!=|<=|>=|<|>")


def parse_rule(table: Table, text: str) -> tuple[Column, str, Column | str]:
    """The left side, the operator and the right side. A header may hold an operator too."""
    if not (splits := [(text[: m.start()].strip(), m[0], text[m.end() :].strip()) for m in _SYMBOL.finditer(text)]):
        raise InputError("bad_rule", value=text)
    left, symbol, right = next((split for split in splits if table.find_column(split[0]) is not None), splits[0])
    if len(right) > 1 and right[0] == right[-1] and right[0] in "'\"":
        return table.get_column(left), symbol, right[1:-1]
    # A bare 2 is a value, unless a header says 2. The second column is #2.
    column = table.find_column(right)
    is_value = column is None or (right.isdecimal() and column.name != right)
    return table.get_column(left), symbol, right if column is None or is_value else column


def compare_labels(left: Column, right: Column) -> tuple[Mask, Mask]:
    """Which rows hold the same label in both columns, and which lack one. Yes equals 1 and true."""
    keys, kinds = [key for key in (*left.labels.keys, *right.labels.keys) if not is_empty(key)], dict[object, int]()
    truths = {key: get_truth(key) for key in keys if get_truth(key) is not None and (len(key) > 1 or key.isdecimal())}
    codes = {key: kinds.setdefault(truths.get(key, key), len(kinds)) for key in keys}
    left_codes, right_codes = (column.labels.map_keys(lambda k: codes.get(k, -1), np.int32) for column in (left, right))
    return left_codes == right_codes, (left_codes < 0) | (right_codes < 0)


def _read_operand(operand: Column | str, status: RowStatus) -> Floats:
    if isinstance(operand, str):
        return np.array([parse_number(operand)], dtype=np.float64)
    values, is_blank, _ = operand.numbers
    status.reject(np.isnan(values) & ~is_blank, operand, "not_a_number")
    return values


def _apply_rule(left: Column, symbol: str, right: Column | str, status: RowStatus) -> Ints:
    """For each row 1 or 0, or an index into ORDER_CLASSES. It is -1 where a cell is empty."""
    if symbol in ("==", "!="):
        right = left.replace_labels(np.zeros(len(left), dtype=np.intp), [right]) if isinstance(right, str) else right
        is_equal, is_blank = compare_labels(left, right)
        return np.where(is_blank, -1, is_equal == (symbol == "=="))
    if isinstance(right, str) and parse_number(right) is None:
        dates = parse_dates(Cells.concatenate([left.cells, Cells.from_texts([right])]))
        if dates is None or np.isnan(dates[-1]):
            raise InputError("not_a_number", column=left.name, value=right)
        left_values, right_values = dates[:-1], dates[-1:]
    else:
        left_values, right_values = _read_operand(left, status), _read_operand(right, status)
    return np.where(np.isnan(left_values + right_values), -1, _OPERATORS[symbol](left_values, right_values))


def derive_outcome(left: Column, symbol: str, right: Column | str, status: RowStatus) -> Column:
    results, name = _apply_rule(left, symbol, right, status), f"{left.name} {symbol} {getattr(right, 'name', right)}"
    has_shared_labels = isinstance(right, Column) and symbol == "==" and left.labels.counts.keys() & right.labels.counts
    if symbol in ("==", "!=") and not (has_shared_labels or (results == (symbol == "==")).any()):
        raise InputError("rule_never_equal", value=name)
    texts = (*(ORDER_CLASSES if symbol == "<=>" else "01"), "")
    return replace(left.replace_labels(results, texts), name=name, header="")


def filter_rows(table: Table, spec: TableSpec) -> tuple[Table, Ints]:
    """The table that `spec.where` leaves, and the index that each of its rows had."""
    rows = np.arange(len(table))
    for text in spec.where:
        status, rule = RowStatus(len(table)), parse_rule(table, text)
        if rule[1] == "<=>":
            raise InputError("bad_rule", value=text)
        is_kept = _apply_rule(*rule, status) == 1
        status.raise_first_error(spec.skip_invalid)
        if not is_kept.any():
            raise InputError("no_matching_rows", value=text)
        table, rows = table.exclude_rows(~is_kept, "filtered"), rows[is_kept]
    return table, rows


def blank_missing_values(table: Table, spec: TableSpec) -> Table:
    """An entry of `spec.missing` is COL=VALUE, or a value for every column that does not identify rows."""
    identifiers = set(map(table.find_column, filter(None, (*spec.id, spec.forecaster, spec.by, spec.date))))
    entries = [(table.find_column(entry.rpartition("=")[0]), entry) for entry in spec.missing]
    shared, columns = [entry for column, entry in entries if column is None], []
    for column in table.columns:
        texts = [entry.rpartition("=")[2] for named, entry in entries if named is column]
        columns.append(_blank_values(column, texts + shared * (column not in identifiers)))
    return replace(table, columns=columns)


def _blank_values(column: Column, texts: list[str]) -> Column:
    @functools.cache
    def get_blanked() -> Column:
        text_rows, keys = np.flatnonzero(np.isnan(column.numbers.values)), set(map(get_label_key, texts))
        is_missing = np.isin(column.numbers.values, np.array(list(map(parse_number, texts)), dtype=np.float64))
        is_missing[text_rows] = column.take(text_rows).labels.map_keys(keys.__contains__, np.bool_)
        return column.take(np.where(is_missing, -1, np.arange(len(column))))

    return replace(column, fetch=lambda rows: get_blanked().fetch(rows)) if texts else column
