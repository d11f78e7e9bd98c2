"""The key that joins several tables."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...core.cell_values import fold_text
from ..extraction.join import encode_keys
from ..header_aliases import FORECAST_ROLES, get_roles
from ..inputs import Inputs
from ..spec import TableSpec
from ..table import Table
from .evidence import Profile, Proposal, rank_proposals

_MAX_KEY_COLUMNS = 4
# One column of each table.
_KeyPart = tuple[Profile, ...]


def list_joins(inputs: Inputs, start: Proposal) -> list[Proposal]:
    spec, tables = start.spec, inputs.read_tables(start.spec)
    if len(tables) == 1 or not (start.is_open("join") and (start.is_open("id") or spec.id) and all(map(len, tables))):
        return [start]
    if spec.id and all(table.find_column(name) for table in tables for name in spec.id):
        return [start.extend(join=(spec.id,))]
    # Keys that pair the same rows are one candidate.
    candidates, is_order_refuted = dict[bytes, Proposal](), False
    for key in _list_keys(tables, spec):
        groups = [[profile.column for profile in profiles] for profiles in zip(*key, strict=True)]
        codes = encode_keys(inputs, groups)
        counts = [np.bincount(table_codes + 1, minlength=sum(map(len, tables)) + 2)[1:] for table_codes in codes]
        repeating = [table for table, table_counts in zip(tables, counts, strict=True) if table_counts.max() > 1]
        overlap = (counts[0] * counts[-1] > 0).sum() / max(min((counts[0] > 0).sum(), (counts[-1] > 0).sum()), 1)
        is_in_order, is_named = all(np.array_equal(other, codes[0]) for other in codes), all(map(_has_one_header, key))
        is_id = is_named and len(key) == 1 and bool(key[0][0].roles & {"id", "question"})
        is_order_refuted |= not is_in_order and (is_named or overlap > 0.5)
        if (len(repeating) > 1 or overlap <= 0.5) and (is_in_order or not is_id):
            continue
        is_long_form = all(any("forecaster" in get_roles(c.header) for c in table.columns) for table in repeating)
        is_certain = (is_named or is_in_order or spec.id or (overlap == 1 and not key[0][0].header)) and is_long_form
        points = 2 * is_named + is_id - 1.5 * (key[0][0].is_index and key[0][-1].is_index) + 3 * overlap
        names = tuple(tuple(column.name for column in group) for group in groups)
        joined = start.extend(points - len(repeating) - 1.1, join=names[:1] if len(set(names)) == 1 else names)
        rows = np.full(len(counts[0]) + 1, -1)
        rows[codes[-1]] = np.arange(len(codes[-1]))
        pairing = b"" if is_in_order else rows[codes[0]].tobytes()
        if pairing not in candidates or joined.points > candidates[pairing].points:
            candidates[pairing] = joined.add_doubts(join=not is_certain and len(repeating) < 2)
    if not candidates or (all(joined.doubts for joined in candidates.values()) and len(set(map(len, tables))) == 1):
        candidates.setdefault(b"", start.extend(1.5).add_doubts(join=is_order_refuted or spec.id))
    return rank_proposals(joined.add_doubts(join=len(candidates) > 1) for joined in candidates.values())[:3]


def _has_one_header(part: _KeyPart) -> bool:
    return bool(part[0].header) and len({fold_text(profile.header) for profile in part}) == 1


def _list_keys(tables: Sequence[Table], spec: TableSpec) -> list[tuple[_KeyPart, ...]]:
    """Columns with the same header in every table, any that could name the same things, and all of either together."""
    options = [list(_list_key_columns(table, spec)) for table in tables]
    by_header = [{fold_text(profile.header): profile for profile in profiles} for profiles in options]
    parts = [tuple(named[h] for named in by_header) for h in by_header[0] if all(h in named for named in by_header)]
    others = product(*(profiles[: _MAX_KEY_COLUMNS if len(tables) == 2 else 1] for profiles in options))
    parts = list(dict.fromkeys([*parts[:_MAX_KEY_COLUMNS], *filter(_is_comparable, others)]))
    # A column belongs to one part of a key.
    first_parts = [part for index, part in enumerate(parts) if all(part[0] is not other[0] for other in parts[:index])]
    keys = dict.fromkeys([*((part,) for part in parts), tuple(filter(_has_one_header, parts)), tuple(first_parts)])
    return [key for key in keys if key and spec.id in ((), tuple(part[0].name for part in key))]


def _list_key_columns(table: Table, spec: TableSpec) -> Iterator[Profile]:
    for index, column in enumerate(table.columns[:20] if len(table.columns) > 1 else ()):
        if not get_roles(column.header) & {*FORECAST_ROLES, "outcome", "weak_outcome"}:
            profile = Profile(column, index, spec)
            if profile.is_discrete and (not profile.is_binary or profile.roles & {"id", "question"}):
                yield profile


def _is_comparable(part: _KeyPart) -> bool:
    # Numbers overlap by chance, as ranks and ages do.
    if any(profile.is_numeric for profile in part):
        return all(profile.is_numeric for profile in part) and any("id" in p.roles or p.is_index for p in part)
    return not part[0].counts or bool(part[0].counts.keys() & part[-1].counts.keys())
