"""Text with a delimiter between cells: CSV, TSV, Markdown and spaced columns."""

import re
from collections import Counter

import numpy as np

from ...core.arrays import Ints
from ...core.cell_values import parse_number
from ...errors import InputError, create_choice
from ...progress import track_progress
from ..table import Cells, Limits
from .grid import Grid

_DELIMITERS = "\t;|, "
_NEWLINE, _QUOTE = ord("\n"), ord('"')
_CHUNK_BYTES = 1 << 19
_SNIFFED_LINES, _SNIFFED_BYTES, _SNIFFED_CELLS = 40, 1 << 16, 30
_QUOTED_CELL = re.compile(r'(?<![^\t;|, \n])"((?:[^"]++|"")*+)"(?![^\t;|, \n])')
_SPACED_DECIMAL = re.compile(r"(?:^|\s)[01],\d+%?(?:\s|$)")
_COMMA_DECIMAL = re.compile(r"0,\d+|1,0+|[01]|")


def _detect_delimiter(data: bytes) -> str:
    """The delimiter that leaves the most clean numbers in rows of one width."""
    start = data[:_SNIFFED_BYTES].decode(errors="ignore")
    present = [delimiter for delimiter in _DELIMITERS if delimiter in start] or ["\t"]
    lines = [line for line in start.split("\n") if line.strip()][:_SNIFFED_LINES]
    # A lone column of 0,9 and 0,25 is not two columns. Only 0s and 1s would be.
    body = [line.strip() for line in (lines if lines and "," in lines[0] else lines[1:])]
    if all(map(_COMMA_DECIMAL.fullmatch, body)) and any(line[2:] not in ("", "0", "1") for line in body):
        return "\t"
    # A quoted cell may hold any delimiter and line breaks, so it is evidence for none.
    masked = _QUOTED_CELL.sub(lambda match: "0" if parse_number(match[1]) is not None else "q", start)
    lines = [line for line in masked.split("\n") if line.strip() and line[:2] != "# "][:_SNIFFED_LINES]
    scores = {delimiter: _score_delimiter(lines if present[1:] else [], delimiter) for delimiter in present}
    best = max(present, key=scores.__getitem__)
    # Spaces also occur inside cells, as in "Week 1", so they lose to any delimiter that splits as many rows evenly.
    rivals = [other for other, (_, count, is_plausible) in scores.items() if is_plausible and count >= scores[best][1]]
    return max((other for other in rivals if other != best == " "), key=scores.__getitem__, default=best)


def _score_delimiter(lines: list[str], delimiter: str) -> tuple[tuple[int, ...], int, bool]:
    """Its points, how many rows it splits evenly, and whether that gives numbers or at least three columns."""
    rows = [line.split(None if delimiter == " " else delimiter) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    rows = [row[-_SNIFFED_CELLS:] for row in rows if len(row) == max(widths, key=widths.__getitem__, default=-1)]
    cells, others = [cell for row in rows for cell in row], set(_DELIMITERS) - {delimiter, " "}
    numbers = [cell.strip() for cell in cells if not cell.endswith(",") and parse_number(cell) is not None]
    mixed_count = sum(bool(others.intersection(cell)) and parse_number(cell) is None for cell in cells)
    is_decimal_mark = delimiter == "," and all(_SPACED_DECIMAL.search(",".join(row)) for row in rows)
    # A real delimiter is on nearly every line, header included.
    points = (2 * (len(numbers) + len(rows)) - mixed_count, len(rows), sum(map(len, numbers)))
    return points, len(rows), max(2 * len(numbers), len(cells) // 3) >= len(rows) > 0 and not is_decimal_mark


def split_cells(data: bytes, delimiter: str, limits: Limits, quotes: str = "") -> Grid:
    """Cut text whose lines end in \\n into rows of cells, as Python's csv module would."""
    data, delimiter = data.replace(b"\0", b""), delimiter.replace("\\t", "\t") or _detect_delimiter(data)
    if len(delimiter.encode(errors="replace")) != 1 or delimiter in '"\n\r':
        raise InputError("bad_delimiter", value=delimiter)
    data = data.replace(b"\t", b" ") if delimiter == " " else data
    buffer = data if data.endswith(b"\n") else data + b"\n"
    quoted = b'"' in data and quotes != "text"
    ends, lasts = _find_cell_ends(buffer, delimiter, quoted, limits)
    starts, firsts = (np.insert(indexes[:-1] + 1, 0, 0) for indexes in (ends, lasts))
    widths, lines = lasts - firsts + 1, np.arange(1, len(lasts) + 1, dtype=np.int32)
    if quoted and (line_count := buffer.count(b"\n")) != len(lasts):
        lines[:] = np.searchsorted(np.flatnonzero(np.frombuffer(buffer, np.uint8) == _NEWLINE), starts[firsts]) + 1
        spanning_rows, width = np.flatnonzero(np.diff(lines, append=line_count + 1) > 1), int(widths.max())
        for row in () if quotes else spanning_rows:
            text = buffer[starts[firsts[row]] : ends[lasts[row]]].decode()
            _check_no_rows_in_quotes(text, int(lines[row]), delimiter, width)
    if delimiter == " ":
        kept = ends > starts
        widths = np.add.reduceat(kept, firsts, dtype=np.intp)
        starts, ends, firsts = starts[kept], ends[kept], np.cumsum(widths) - widths
    spaced = quoted or (delimiter != " " and b" " in data) or (delimiter != "\t" and b"\t" in data)
    return Grid(Cells(buffer, starts, ends, quoted, spaced), firsts, widths, lines, delimiter)


def _check_no_rows_in_quotes(text: str, line: int, delimiter: str, width: int) -> None:
    """Two stray quotes turn the rows between them into one, each of whose lines then looks like a row."""
    rows = [part.split(delimiter) for part in text.split("\n") if part.strip()]
    if all(len(row) == width and any(parse_number(cell) is not None for cell in row) for row in rows):
        choices = [create_choice("quotes", "text"), create_choice("quotes", "csv")]
        raise InputError("rows_in_quotes", line=line, last=str(line + text.count("\n")), choices=choices)


def _find_cell_ends(buffer: bytes, delimiter: str, quoted: bool, limits: Limits) -> tuple[Ints, Ints]:
    """The position after each cell, and the number of each row's last cell."""
    characters, mark = np.frombuffer(buffer, np.uint8), ord(delimiter)
    quotes = _find_field_quotes(buffer, delimiter) if quoted else None
    position_type: type[np.int32 | np.int64] = np.int32 if len(buffer) < 2**31 else np.int64
    ends, lasts, end_count, cell_count, row_count = [], [], 0, 0, 0
    for start in track_progress(range(0, len(buffer), _CHUNK_BYTES)):
        chunk = characters[start : start + _CHUNK_BYTES]
        positions = np.flatnonzero((chunk == _NEWLINE) | (chunk == mark))
        if quotes is not None:
            before, upto = np.searchsorted(quotes, (start, start + _CHUNK_BYTES))
            # Each quote flips between inside and outside.
            flips = np.zeros(len(chunk), dtype=bool)
            flips[quotes[before:upto] - start] = True
            positions = positions[np.logical_xor.accumulate(flips)[positions] == bool(before % 2)]
        ends.append((positions + start).astype(position_type))
        lasts.append((np.flatnonzero(chunk[positions] == _NEWLINE) + end_count).astype(position_type))
        end_count, row_count = end_count + len(positions), row_count + len(lasts[-1])
        # Runs of spaces make empty cells that are dropped later.
        cell_count += len(positions) if delimiter != " " else int(np.count_nonzero(np.diff(positions) > 1))
        # Rough and early: lines may be titles, or empty. Rows are counted exactly once they are known.
        limits.check("rows", row_count // 2 - 100)
        limits.check("cells", cell_count - 2 * limits.columns)
    return np.concatenate(ends), np.concatenate(lasts)


def _find_field_quotes(buffer: bytes, delimiter: str) -> Ints:
    """The positions of the quotes that open and close cells. Any other quote is plain text."""
    characters = np.frombuffer(buffer, np.uint8)
    chunks = range(0, len(buffer), _CHUNK_BYTES)
    quotes = np.concatenate([np.flatnonzero(characters[at : at + _CHUNK_BYTES] == _QUOTE) + at for at in chunks])
    border = np.array([chr(byte) in (delimiter, "\n", '"') for byte in range(256)])
    opens_well = border[characters[quotes[::2] - 1]] | (quotes[::2] == 0)
    if len(quotes) % 2 == 0 and opens_well.all() and border[characters[quotes[1::2] + 1]].all():
        return quotes
    mark, space = re.escape(delimiter.encode()), b"" if delimiter == " " else b" *+"
    field = re.compile(rb'(?<![^%b\n])%b("(?:[^"]++|"")*+")%b(?=[%b\n])' % (mark, space, space, mark))
    return np.array([(match.start(1), match.end(1) - 1) for match in field.finditer(buffer)], dtype=np.intp).ravel()
