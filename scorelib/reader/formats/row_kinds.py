"""Tell the rows of data from titles, the header, totals and remarks."""

import re
from itertools import zip_longest

import numpy as np

from ...core.arrays import Mask
from ...core.cell_values import NO, YES, fold_text, get_label_key, get_truth, is_unresolved, parse_number
from ...i18n import shorten
from ..header_aliases import is_role_name
from ..table import Labels
from .grid import Grid

Row = list[str]

_RULE = re.compile(r"[:+| ]*+-[-:+| ]*+|={2,}")
_MISTYPED_NUMBER = re.compile(r"[oOlIоО][.,]\d+|\d?[.,]\d+\w")
_UNIT = re.compile(r"[(\[].{0,30}[)\]]|%|units?|0[-–/]1")
_MAX_FOOTER_ROWS = 5
_SUMMARY_WORDS = "totals?|sums?|averages?|avg|means?|median|overall|итого|всего|среднее|합계|총계|평균"
_SUMMARY = re.compile(f"(grand |overall )?({_SUMMARY_WORDS}):?")
_SUBTOTAL = re.compile(r"(sub-?total|промежуточный итог|소계)\b.*")
_GROUP_TOTAL = re.compile(r"(.+) (total|average|итог|요약)")


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def _count_filled(row: Row) -> int:
    return len(row) - row.count("")


def is_subheading(row: Row) -> bool:
    """A Markdown rule, or a row of units. Bare dashes alone are empty cells."""
    return set(row) - {"", "-"} != set() and all(_RULE.fullmatch(c) or _UNIT.fullmatch(c) for c in row if c)


def _is_remark(row: Row) -> bool:
    """One cell of prose, unlike a row with the wrong separator, which starts with a number."""
    text = next(filter(None, row), "")
    return _count_filled(row) == 1 and any(map(str.isalpha, text)) and not re.match(r"[-+]?[.,]?\d+[.,;%e]", text)


def find_header(head: list[Row]) -> tuple[int, Row]:
    """The number of title rows, and the header after them. It is empty where there is none."""
    lower = head[len(head) // 2 :][-8:]
    full_width = max(map(_count_filled, lower))
    columns = [[c for c in cells if not is_unresolved(get_label_key(c))] for cells in zip_longest(*lower, fillvalue="")]
    numeric = [index for index, cells in enumerate(columns) if 3 * sum(map(is_number, cells)) > len(cells)]
    candidates: list[Row] = []
    for row_index, row in enumerate(head):
        # pandas writes a Series under an empty cell and its name.
        is_series_header = len(row) == full_width == 2 and not row[0] and not is_number(row[1])
        is_comment = row[0] == "#" and len(row) > len(columns) + 1
        if _count_filled(row) + is_series_header < min(2, full_width) or is_comment or is_subheading(row):
            continue
        cells, later_rows = [row[index] for index in numeric if index < len(row)], head[row_index + 1 :]
        words = [cell for cell in cells if not is_number(cell) and not is_unresolved(get_label_key(cell))]
        has_numbers = any(is_number(cell) or _MISTYPED_NUMBER.fullmatch(cell) for cell in cells)
        is_full = _count_filled(row) >= full_width
        if not (has_numbers or _is_repeated_below(row, later_rows)) or _has_numbered_headers(row, words, later_rows):
            candidates.append(row)
            if is_full and not numeric:
                break
        elif (is_full and not words) or any(_count_filled(other) >= full_width > 2 for other in candidates):
            break
    if not candidates:
        return next((n for n, row in enumerate(head) if full_width < 2 or not _is_remark(row)), 0), []
    # A line of export details may be as wide as the header, but it does not name the columns.
    candidates.sort(key=lambda row: (_count_filled(row) >= full_width, _count_role_names(row), _count_filled(row)))
    return head.index(candidates[-1]), candidates[-1]


def _get_cells(rows: list[Row], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row)]


def _count_role_names(row: Row) -> int:
    return sum(is_role_name(cell) for cell in row if len(cell) < 40)


def _has_numbered_headers(row: Row, words: list[str], later_rows: list[Row]) -> bool:
    """Whether whole numbers name the columns, as class numbers or pandas' 0, 1, 2 do."""
    numbers = {index: cell for index, cell in enumerate(row) if is_number(cell)}
    is_distinct = len(set(numbers.values())) == len(numbers) > 1
    if not (later_rows and is_distinct and all(cell.isdecimal() for cell in numbers.values())):
        return False
    counts_up = any(all(cell == str(n) for n, cell in enumerate(numbers.values(), first)) for first in (0, 1))
    fractional_count = sum(all("." in c or "," in c for c in _get_cells(later_rows, index)) for index in numbers)
    return any(map(is_role_name, words)) or (counts_up and fractional_count >= 2)


def _is_repeated_below(row: Row, later_rows: list[Row]) -> bool:
    """Whether a row without numbers is still data, because it holds an outcome as later rows do."""
    if all(is_unresolved(get_label_key(cell)) for cell in row):
        return True
    if len(row) == 1 and not any(map(is_number, _get_cells(later_rows, 0))):
        # In a bare list of labels, only a word like "outcome" is a header.
        return not is_role_name(row[0], strict=True) or row in later_rows
    if _count_role_names(row) or row in later_rows:
        return False
    # The words for yes and no are all one kind.
    kinds = {cell: get_label_key(cell) for other in (row, *later_rows) for cell in other}
    kinds |= {cell: "yes" for cell, key in kinds.items() if get_truth(key) is not None and not is_number(cell)}
    return any(kinds[cell] in map(kinds.get, _get_cells(later_rows, index)) for index, cell in enumerate(row) if cell)


def find_summary_rows(grid: Grid, body: list[Row], width: int) -> Mask:
    """`body` is the text of the first rows."""
    is_summary = np.zeros(len(grid), dtype=bool)
    for row_index in range(len(grid) - 1, max(len(grid) - _MAX_FOOTER_ROWS, 1) - 1, -1):
        row = grid.get_row(row_index).to_texts()
        label = next(filter(None, row), "")
        key = fold_text(shorten(label))
        # A table with subtotals ends in one.
        if _SUBTOTAL.fullmatch(key) or (is_summary[-1] and _GROUP_TOTAL.fullmatch(key) and not _SUMMARY.fullmatch(key)):
            return is_summary | _find_subtotals(grid.get_column(row.index(label), "").labels)
        # A group that happens to be called "average" appears in earlier rows too.
        is_named = _SUMMARY.fullmatch(key) and not any(label in earlier_row for earlier_row in body[:row_index])
        is_total = is_named and ("median" in key or not _has_outcome(row, grid.take(slice(row_index))))
        if not (is_total or is_subheading(row) or (width > 1 and _is_remark(row) and not label.isalnum())):
            break
        is_summary[row_index] = True
    return is_summary


def _find_subtotals(labels: Labels) -> Mask:
    keys = [shorten(key) for key in labels.keys]
    key_codes = {key: code for code, key in enumerate(keys)}
    # A spreadsheet writes "East Total" under the rows of "East".
    groups = [key_codes.get(match[1], -1) if (match := _GROUP_TOTAL.fullmatch(key)) else -1 for key in keys]
    is_group_total = np.array(groups)[labels.codes] == np.roll(labels.codes, 1)
    return np.where(is_group_total, True, labels.map_keys(lambda key: bool(_SUBTOTAL.fullmatch(key)), np.bool_))


def _has_outcome(row: Row, above: Grid) -> bool:
    """Whether a full row ends a yes/no column with one more outcome, and not with its sum."""
    for index, key in enumerate(map(get_label_key, row) if all(row) else ()):
        counts = above.get_column(index, "").labels.counts if get_truth(key) in (YES, NO) else {}
        if key in counts and set(map(get_truth, counts)) == {YES, NO}:
            return parse_number(key) != counts.get("1", -1)
    return False
