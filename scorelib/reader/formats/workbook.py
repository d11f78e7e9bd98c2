"""Spreadsheet files: xlsx, xls and ods."""

import contextlib
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, CellError, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError
from ...i18n import create_message
from ..table import Limits, Table
from .grid import Grid
from .grid_table import parse_grid

_EMPTY_CELL = re.compile(rb"<c [^>]*/>|<row [^>]*/>")
_REFERENCE = re.compile(rb'(<c r="|<mergeCell ref="|(?<=\d):(?=[A-Z]+\d+"))([A-Z]{1,3})(\d{1,9})')
_DURATION_FORMAT = re.compile(rb'(?<=numFmtId=")46(?=")|\[[hms]+\]')
_COLUMN_LETTERS = (bytes(letters) for length in (1, 2, 3) for letters in product(range(65, 91), repeat=length))
_COLUMN_NUMBERS = {letters: number for number, letters in enumerate(_COLUMN_LETTERS, 1)}


@contextlib.contextmanager
def _report_damage(file: str | None = None) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    # A damaged archive can fail in zipfile, zlib or calamine, each with exceptions of its own.
    except Exception:
        raise InputError("bad_workbook", file=file) from None


class Workbook:
    def __init__(self, data: bytes, limits: Limits, file: str | None) -> None:
        # `_lines` holds the original numbers of the rows that compaction kept.
        self._limits, self._lines = limits, list[int]()
        with _report_damage(file):
            data = self._compact(data) if data.startswith(b"PK") else data
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheet_names = [sheet.name for sheet in sheets]
        self.visible_sheet_names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def read_table(self, name: str, is_partial: bool) -> Table:
        """One of several workbooks needs no `name` of its own if it has one sheet."""
        name = self.sheet_names[0] if len(self.sheet_names) == 1 and (is_partial or not name) else name
        if name not in self.sheet_names:
            raise InputError("no_such_sheet", value=name, names=self.sheet_names[:12])
        with _report_damage():
            try:
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
                merged_ranges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet, merged_ranges = self._book.get_sheet_by_name(name, load_merged_cells=False), []
            self._limits.check("cells", sheet.height * sheet.width)
            rows = [list(map(_convert_cell, row)) for row in sheet.to_python(preserve_errors=True)]
        top, left = sheet.start or (0, 0)
        for (first_row, column), (last_row, _) in merged_ranges:
            if 0 <= first_row - top < len(rows) and 0 <= column - left < sheet.width:
                for row in rows[first_row - top + 1 : last_row - top + 1]:
                    row[column - left] = rows[first_row - top][column - left]
        indexes = np.arange(len(rows)) + top
        lines = np.array(self._lines)[indexes] if self._lines else indexes + 1
        table = parse_grid(Grid.from_rows(rows, lines), self._limits, is_partial)
        table.notes += [create_message("note.sheet", name=name)] * (len(self.sheet_names) > 1)
        return table

    def _compact(self, data: bytes) -> bytes:
        """calamine loads a sheet as a full rectangle, so the empty rows and columns of a sparse xlsx file are removed.

        It also fails on a duration too long for Python, so durations become plain numbers.
        """
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self._limits.check("bytes", sum(member.file_size for member in archive.infolist()))
            members = {name: archive.read(name) for name in archive.namelist()}
        sheets = {name: xml for name, xml in members.items() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)}
        styles = members.get("xl/styles.xml", b"")
        replaced = {"xl/styles.xml": _DURATION_FORMAT.sub(b"0", styles)} if _DURATION_FORMAT.search(styles) else {}
        if any(_get_area(xml) > len(xml) for xml in sheets.values()):
            sheets = {name: _EMPTY_CELL.sub(b"", xml) for name, xml in sheets.items()}
            references = [match for xml in sheets.values() for match in _REFERENCE.findall(xml)]
            self._lines = sorted({int(row) for *_, row in references})
            rows = {b"%d" % line: b"%d" % number for number, line in enumerate(self._lines, 1)}
            letters = sorted({column for _, column, _ in references}, key=_COLUMN_NUMBERS.__getitem__)
            columns = dict(zip(letters, _COLUMN_NUMBERS, strict=False))
            for name, xml in sheets.items():
                replaced[name] = _REFERENCE.sub(lambda match: match[1] + columns[match[2]] + rows[match[3]], xml)
                self._limits.check("cells", _get_area(replaced[name]))
        if not replaced:
            return data
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, replaced.get(name, content))
        return output.getvalue()


def _get_area(xml: bytes) -> int:
    """Cells are stored row by row, so the last one is in the last row."""
    last_cell = _REFERENCE.match(xml, max(xml.rfind(b'<c r="'), 0))
    width = max(map(_COLUMN_NUMBERS.__getitem__, set(re.findall(rb'<c r="([A-Z]{1,3})', xml))), default=0)
    return width * int(last_cell[3]) if last_cell else 0


def _convert_cell(value: Any) -> str:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    return value.value if isinstance(value, CellError) else str(value)
