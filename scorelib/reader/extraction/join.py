"""Several inputs as one table: joined on a key, or side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import Ints, combine_codes
from ...core.cell_values import parse_number
from ...errors import InputError, create_choice
from ..inputs import Inputs
from ..spec import Names, TableSpec, select_for
from ..table import Cells, Column, Table


def build_table(inputs: Inputs, spec: TableSpec) -> Table:
    tables = inputs.read_tables(spec)
    for table in tables:
        can_skip, file = len(tables) == 1 and len(table) > 0, table.columns[0].file if table.columns else None
        if table.error and not (can_skip and spec.skip_invalid):
            table.error.file, table.error.choices = file, [create_choice("skip_invalid", True)] * can_skip
            raise table.error
        if not len(table):
            raise InputError("no_rows", file=file)
    if len(tables) == 1:
        return tables[0]
    cache_key = (*tables, spec.join)
    if cache_key not in inputs.joined_tables:
        joined = _join_on_keys(inputs, tables, spec.join) if spec.join else Table(_join_in_order(tables))
        joined.excluded[:0] = [rows for table in tables for rows in table.excluded]
        joined.notes = [note for table in tables for note in table.notes]
        inputs.joined_tables[cache_key] = joined.name_columns()
    return inputs.joined_tables[cache_key]


def encode_keys(inputs: Inputs, keys: Sequence[Sequence[Column]]) -> list[Ints]:
    """For each table, a code for each row's key: equal across tables, and -1 where part of the key is empty."""
    parts = list(zip(*keys, strict=True))
    inputs.key_codes |= {columns: _encode_part(columns) for columns in parts if columns not in inputs.key_codes}
    part_codes = [inputs.key_codes[columns] for columns in parts]
    codes = combine_codes(*(codes + 1 for codes in part_codes))
    codes[np.minimum.reduce(part_codes) < 0] = -1
    return np.split(codes, np.cumsum([len(columns[0]) for columns in keys])[:-1])


def _encode_part(columns: Sequence[Column]) -> Ints:
    # As numbers, because one program writes 7 where another writes 7.0.
    is_numeric = all(parse_number(column.get_text(0)) is not None for column in columns)
    if is_numeric and (abs(numbers := np.concatenate([column.numbers.values for column in columns])) < 2**53).all():
        return np.unique(numbers, return_inverse=True)[1]
    codes, examples = Cells.concatenate([column.cells for column in columns]).factorize()
    return np.where((examples.lengths > 0)[codes], codes, -1)


def _join_on_keys(inputs: Inputs, tables: list[Table], join: tuple[Names, ...]) -> Table:
    """A row is kept if two tables have its key. One table may repeat keys."""
    keys = [table.get_columns(select_for(join, index, ())) for index, table in enumerate(tables)]
    if len(set(map(len, keys))) > 1:
        raise InputError("unequal_lengths", names=["--join"] * len(keys), counts=list(map(len, keys)))
    codes = encode_keys(inputs, keys)
    # The last slot is that of the code -1.
    size = max(int(table_codes.max()) for table_codes in codes) + 2
    counts = np.array([np.bincount(table_codes[table_codes >= 0], minlength=size) for table_codes in codes])
    repeating = np.flatnonzero(counts.max(axis=1) > 1).tolist()
    if len(repeating) > 1:
        column, last_codes = keys[repeating[-1]][0], codes[repeating[-1]]
        rows = np.flatnonzero(last_codes == last_codes[(counts[repeating[-1]][last_codes] > 1).argmax()])
        raise column.create_error("repeated_id", int(rows[1]), first=str(column.lines[rows[0]]))
    is_shared = np.count_nonzero(counts, axis=0) > 1
    if not is_shared.any():
        firsts = [columns[0] for columns in keys]
        raise InputError("no_shared_ids", names=[c.name for c in firsts], examples=[c.get_text(0) for c in firsts])

    base = repeating[0] if repeating else 0
    base_rows = np.flatnonzero(is_shared[codes[base]])
    joined_codes = np.concatenate((codes[base][base_rows], np.flatnonzero(is_shared & (counts[base] == 0))))
    columns, excluded = [], []
    for index, (table, key, table_codes) in enumerate(zip(tables, keys, codes, strict=True)):
        rows = np.full(size, -1)
        rows[table_codes] = np.arange(len(table))
        rows = rows[joined_codes]
        if index == base:
            rows[: len(base_rows)] = base_rows
        columns += [column.take(rows) for column in table.columns if index == 0 or column not in key]
        if not (is_matched := is_shared[table_codes]).all():
            excluded.append(key[0].create_exclusion("unmatched", ~is_matched))
    return Table(columns, excluded)


def _join_in_order(tables: list[Table]) -> list[Column]:
    """An empty line in a pasted column is an empty cell, and keeps its position."""
    offsets = [table.columns[0].lines - table.columns[0].lines[0] for table in tables]
    gapped = [table_offsets for table_offsets in offsets if (np.diff(table_offsets) > 1).any()]
    is_equally_long = len(set(map(len, tables))) == 1
    if is_equally_long and all((table_offsets == gapped[0]).all() for table_offsets in gapped):
        return [column for table in tables for column in table.columns]
    has_row_per_line = all((np.diff(table_offsets) > 0).all() for table_offsets in offsets)
    if len({int(table_offsets[-1]) for table_offsets in offsets}) > 1 or not has_row_per_line:
        code = "uneven_gaps" if is_equally_long else "unequal_lengths"
        raise InputError(code, names=[table.columns[0].file for table in tables], counts=list(map(len, tables)))
    columns = []
    for table, table_offsets in zip(tables, offsets, strict=True):
        rows = np.full(int(table_offsets[-1]) + 1, -1)
        rows[table_offsets] = np.arange(len(table))
        columns += [replace(c.take(rows), lines=np.arange(len(rows)) + c.lines[0]) for c in table.columns]
    return columns
