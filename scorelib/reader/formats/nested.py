"""Nested lists and objects as a table."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ...core.arrays import Ints, find_first
from ...core.cell_values import parse_number
from ...errors import InputError
from ..header_aliases import get_roles, is_role_name
from ..table import Cells, Column, Limits, Table
from .grid import Grid
from .grid_table import check_equal_lengths, parse_grid
from .literals import Node, parse_literals

_CLASS_LIST_KEYS = ("classes", "classes_", "class_names", "labels")
_MAX_DENSE_KEYS = 50


def split_list_cells(column: Column, limits: Limits) -> list[Column]:
    """A column for each item of cells such as [0.2, 0.8] or {"cat": 0.2}. None if the cells are not all alike."""
    with contextlib.suppress(InputError):
        node = parse_literals(f"[{','.join(text or 'null' for text in column.cells.to_texts())}]".encode(), limits)
        values = [value if isinstance(value, list | dict) else None for value in node.value]
        items = _list_columns("", values, column.lines, limits) if len(values) == len(column) else []
        return [replace(item, header=f"{column.header}[{item.header or index}]") for index, item in enumerate(items)]
    return []


def convert_node(node: Node, limits: Limits, is_partial: bool, name: str = "") -> Table:
    if not node.value:
        raise InputError("empty")
    if isinstance(node.value, dict):
        return _convert_object(node, limits, is_partial)
    limits.check("rows", len(node.value) - 1)
    if set(map(type, node.value)) == {list}:
        kinds = set(map(type, chain.from_iterable(node.value)))
        if not kinds & {list, dict}:
            rows = node.value if kinds == {str} else list(map(_convert_texts, node.value))
            return parse_grid(Grid.from_rows(rows, node.get_item_lines()), limits, is_partial)
        if len(node.value) == 2 and any(set(map(type, part)) == {list} for part in node.value):
            return _convert_lists(list(node.list_containers()), limits)
    return Table(_list_columns(name, node.value, node.get_item_lines(), limits))


def _convert_object(node: Node, limits: Limits, is_partial: bool) -> Table:
    parts, lines = dict(node.list_containers()), node.get_item_lines()
    lists = {key: part for key, part in parts.items() if isinstance(part.value, list)}
    if {"columns", "data"} <= lists.keys():
        headers, lines = _convert_texts(node.value["columns"]), lists["data"].get_item_lines()
        columns = _list_columns("", node.value["data"], lines, limits)
        if len(lines) and len(columns) != len(headers):
            raise InputError("uneven_rows", line=int(lines[0]), value=len(columns), width=len(headers))
        return Table([replace(column, header=header) for column, header in zip(columns, headers, strict=False)])
    record_keys = [key for key, part in lists.items() if part.value and isinstance(part.value[0], dict)]
    if len(record_keys) == 1 or len(parts) == 1:
        key = (record_keys or list(parts))[0]
        return convert_node(parts[key], limits, is_partial, "" if record_keys else key)
    if lists:
        # An object may hold further columns, such as a list for each model.
        inner = {f"{k}.{name}": item for k in parts if k not in lists for name, item in parts[k].list_containers()}
        row_count = max(len(part.value) for part in lists.values())
        lists |= {k: item for k, item in inner.items() if type(item.value) is list and len(item.value) == row_count}
        return _convert_lists(list(lists.items()), limits)
    if not parts:
        return Table(_list_columns("", [node.value], lines[:1], limits))
    # An object of objects: pandas writes it by column, and others by id.
    first = next(iter(parts.values()))
    is_by_column = any(map(is_role_name, parts)) and not any(map(is_role_name, first.value))
    if not (is_by_column or all(map(str.isdecimal, first.value))):
        rows = [{"id": key, **part.value} for key, part in parts.items()]
        return Table(_list_columns("", rows, lines[[key in parts for key in node.value]], limits))
    records: dict[str, dict[str, object]] = defaultdict(dict)
    for name, part in parts.items():
        for key, value in part.value.items():
            records[key][name] = value
    lines = first.get_item_lines() if len(records) == len(first.value) else np.ones(len(records), dtype=np.intp)
    return Table(_list_columns("", list(records.values()), lines, limits))


def _convert_lists(parts: list[tuple[str, Node]], limits: Limits) -> Table:
    """Lists of one length as columns. A list of class names labels a matrix's columns."""
    width = next((len(part.value[0]) for _, part in parts if part.value and isinstance(part.value[0], list)), None)
    has_outcomes = any("outcome" in get_roles(key) for key, _ in parts if key != "labels")
    class_keys = _CLASS_LIST_KEYS[: None if has_outcomes else -1] if len(parts) > 2 else ()
    classes = next((part for key, part in parts if key in class_keys and len(part.value) == width), None)
    columns: list[Column] = []
    for key, part in parts:
        items = [] if part is classes else _list_columns(key, part.value, part.get_item_lines(), limits)
        if classes and len(items) == width:
            items = [replace(item, header=f"{key}.{name}") for item, name in zip(items, classes.value, strict=True)]
        columns += items
        limits.check("columns", len(columns))
    check_equal_lengths(columns)
    return Table(columns)


def _list_columns(name: str, values: list[Any], lines: Ints, limits: Limits) -> list[Column]:
    limits.check("rows", len(values))
    columns: list[Column] = []
    for column in _flatten_values(name, values, lines):
        columns.append(column)
        limits.check("columns", len(columns))
        limits.check("cells", len(columns) * len(values))
    return columns


def _flatten_values(name: str, values: list[Any], lines: Ints) -> Iterator[Column]:
    """One column of plain values, or one for each key or index of nested ones."""
    kinds = set(map(type, values))
    first: Any = next((value for value in values if value is not None), None)
    if kinds - {type(None)} not in ({dict}, {list}):
        yield Column.from_cells(name, Cells.from_texts(values if kinds == {str} else _convert_texts(values)), lines)
    elif isinstance(first, dict) or _convert_scored_labels(first):
        records = [(value if dict in kinds else _convert_scored_labels(value)) or {} for value in values]
        records = list(map(_name_scores, records)) if _name_scores(records[0]) != records[0] else records
        key_counts = Counter(chain.from_iterable(records))
        for key, count in key_counts.items():
            # Where each record has keys of its own, a column for each would take quadratic time and memory.
            if len(key_counts) <= _MAX_DENSE_KEYS or 100 * count >= len(records):
                yield from _flatten_values(f"{name}.{key}" if name else key, [r.get(key) for r in records], lines)
    elif (row := find_first(np.array([value is not None and len(value) != len(first) for value in values]))) is None:
        for index in range(len(first)):
            yield from _flatten_values(name, [value and value[index] for value in values], lines)
    elif is_role_name(name) or not name:
        raise InputError("uneven_rows", line=int(lines[row]), value=len(values[row]), width=len(first))


def _convert_scored_labels(items: list[Any] | None) -> dict[str, str] | None:
    """[{"label": "cat", "score": 0.9}, …] as {"cat": 0.9, …}: such lists are sorted by score, not by class."""
    pairs = [list(item.values()) for item in items or () if isinstance(item, dict) and len(item) == 2]
    if len(pairs) < max(len(items or ()), 2) or any(type(value) is not str for pair in pairs for value in pair):
        return None
    return dict(pair if parse_number(pair[1]) is not None else pair[::-1] for pair in pairs)


def _name_scores(record: dict[str, Any]) -> dict[str, Any]:
    """{"labels": ["cat", …], "scores": [0.9, …]} as {"scores": {"cat": 0.9, …}}, for the same reason."""
    names = _convert_texts(record["labels"]) if type(record.get("labels")) is list else []
    scores = {key: item for key, item in record.items() if type(item) is list and len(item) == len(names)}
    if len(scores) < 2 or all(parse_number(name) is not None for name in names):
        return record
    return {k: dict(zip(names, v, strict=True)) if k in scores else v for k, v in record.items() if k != "labels"}


def _convert_texts(values: list[Any]) -> list[str]:
    return [value if type(value) is str else "" if value is None else str(value) for value in values]
