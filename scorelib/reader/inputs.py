"""The user's inputs, each parsed at most once for each format."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..core.arrays import Ints
from ..errors import InputError
from .spec import TableSpec, select_for
from .table import Limits, Table

if TYPE_CHECKING:
    from .formats.workbook import Workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LIST_CELL = re.compile(r"(?:[\w.]+\()?[\[({].*\d.*[\])}]", re.DOTALL)


class Source(NamedTuple):
    """Typed text, the bytes of a file, or the page's own table."""

    name: str
    content: str | bytes | Table


class Inputs:
    def __init__(self, sources: Sequence[Source], limits: Limits) -> None:
        self.sources, self.limits, self._tables = sources, limits, dict[object, Table]()
        # What joins have computed, by their arguments.
        self.key_codes, self.joined_tables = dict[object, Ints](), dict[object, Table]()

    @cached_property
    def workbooks(self) -> dict[int, "Workbook"]:
        """By the index of their source."""
        self.limits.check("bytes", sum(len(source.content) for source in self.sources))
        workbooks = {}
        for index, (name, content) in enumerate(self.sources):
            if isinstance(content, bytes) and content.startswith(_WORKBOOK_SIGNATURES):
                from .formats.workbook import Workbook

                workbooks[index] = Workbook(content, self.limits, name if len(self.sources) > 1 else None)
        return workbooks

    def read_tables(self, spec: TableSpec) -> list[Table]:
        """A table for each input or, for a single workbook, for each sheet in `spec`."""
        if self.workbooks and len(self.sources) == 1 < len(spec.sheet):
            return [self._read_table(0, sheet, spec, sheet) for sheet in spec.sheet]
        # Sheets are given for each input, or for each workbook.
        indexes = range(len(self.sources)) if len(spec.sheet) == len(self.sources) else self.workbooks
        sheets = {index: select_for(spec.sheet, number, "") for number, index in enumerate(indexes)}
        files = [source.name if len(self.sources) > 1 else None for source in self.sources]
        return [self._read_table(index, sheets.get(index, ""), spec, file) for index, file in enumerate(files)]

    def _read_table(self, index: int, sheet: str, spec: TableSpec, file: str | None) -> Table:
        """`file` names a table that is one of several."""
        content, key = self.sources[index].content, (index, sheet, file, spec.encoding, spec.delimiter, spec.quotes)
        if key not in self._tables:
            try:
                table = content if isinstance(content, Table) else self._parse(index, content, sheet, spec, file)
            except InputError as error:
                error.file = file
                raise
            self._tables[key] = table.name_columns(file)
        return self._tables[key]

    def _parse(self, index: int, content: str | bytes, sheet: str, spec: TableSpec, file: str | None) -> Table:
        from .formats.text import read_text

        book, is_partial = self.workbooks.get(index), file is not None
        table = book.read_table(sheet, is_partial) if book else read_text(content, spec, self.limits, is_partial)
        for column in [c for c in table.columns if len(c) and _LIST_CELL.fullmatch(c.get_text(0))]:
            from .formats.nested import split_list_cells

            # The items go after the table's own columns, which so keep their numbers.
            table.columns += split_list_cells(column, self.limits)
        return table
