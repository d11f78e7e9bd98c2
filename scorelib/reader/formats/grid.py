"""Rows of cells, before anything is known about headers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ...core.arrays import Ints, Mask
from ..table import Cells, Column


@dataclass(eq=False, repr=False)
class Grid:
    """`cells` runs row by row. Each row has a first cell, a width and a line number."""

    cells: Cells
    firsts: Ints
    widths: Ints
    lines: Ints
    delimiter: str = ""

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]], lines: Ints) -> "Grid":
        widths = np.fromiter(map(len, rows), np.intp, len(rows))
        return cls(Cells.from_texts(list(chain.from_iterable(rows))), np.cumsum(widths) - widths, widths, lines)

    def __len__(self) -> int:
        return len(self.firsts)

    def take(self, rows: Ints | Mask | slice) -> "Grid":
        return Grid(self.cells, self.firsts[rows], self.widths[rows], self.lines[rows], self.delimiter)

    def get_row(self, row: int) -> Cells:
        return self.cells.take(slice(self.firsts[row], self.firsts[row] + self.widths[row])).trim()

    def get_column_cells(self, index: int) -> Cells:
        """One cell from each row. A row that is too short gives an empty one."""
        is_present = self.widths > index
        if is_present.all():
            return self.cells.take(self.firsts + np.intp(index)).trim()
        cells = self.cells.take((self.firsts + index) * is_present)
        return cells.with_spans(cells.starts * is_present, cells.ends * is_present).trim()

    def get_column(self, index: int, header: str) -> Column:
        return Column(header, self.lines, lambda rows: self.take(rows).get_column_cells(index))

    def find_filled_rows(self, indexes: range) -> Mask:
        """The rows that hold text in one of these columns, or that go on after them."""
        is_filled, pending_rows = self.widths > indexes.start, np.flatnonzero(self.widths > indexes.start)
        for index in indexes:
            if not len(pending_rows):
                break
            rows = self if len(pending_rows) == len(self) else self.take(pending_rows)
            pending_rows = pending_rows[rows.get_column_cells(index).lengths == 0]
            is_filled[pending_rows] = self.widths[pending_rows] > index + 1
            pending_rows = pending_rows[is_filled[pending_rows]]
        return is_filled
