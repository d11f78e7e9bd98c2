"""Named columns of text, whatever format they came in."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Ints, Mask
from ...core.cell_values import fold_text, get_label_key
from ...core.forecasts import Exclusion
from ...errors import Choice, InputError
from ...i18n import Message
from .cells import Cells, Fetch
from .numbers import Numbers, read_numbers

_MAX_LISTED_LINES = 1_000


class Labels(NamedTuple):
    """A column's distinct values. A row's code is an index into `keys`, and into their first spellings."""

    codes: Ints
    keys: list[str]
    texts: list[str]
    counts: dict[str, int]

    def map_keys(self, convert: Callable[[str], object], dtype: type[np.generic]) -> NDArray[Any]:
        """Each row's converted key."""
        return np.array(list(map(convert, self.keys)), dtype=dtype)[self.codes]

    def get_spelling(self, key: str) -> str:
        """1.0 and +1 are both spelled 1."""
        return key if key.lstrip("-").isdecimal() else self.texts[self.keys.index(key)]


@dataclass(eq=False, repr=False)
class Column:
    """`header` is as written, and may be empty or repeated. `name` is unique in its table."""

    header: str
    lines: Ints
    # An unused column is never copied out of its file.
    fetch: Fetch
    name: str = ""
    file: str | None = None

    @classmethod
    def from_cells(cls, header: str, cells: Cells, lines: Ints) -> "Column":
        return cls(header, lines, lambda rows: cells.take(rows).trim())

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Ints) -> "Column":
        """A row of -1 gives an empty cell, on line 0."""

        def fetch(selection: Ints | slice) -> Cells:
            cells = self.fetch(selected := rows[selection])
            return cells.with_spans(cells.starts, np.where(selected < 0, cells.starts, cells.ends))

        return replace(self, lines=self.lines[rows] * (rows >= 0), fetch=fetch)

    def replace_labels(self, codes: Ints, texts: Sequence[str]) -> "Column":
        """The same column with `texts[code]` in each row."""
        cells = Cells.from_texts(texts)
        return replace(self, fetch=lambda rows: cells.take(codes[rows]))

    @property
    def cells(self) -> Cells:
        return self.fetch(slice(None))

    def get_text(self, row: int) -> str:
        return self.fetch(slice(row, row + 1)).to_texts()[0]

    @cached_property
    def numbers(self) -> Numbers:
        return read_numbers(self.fetch, len(self))

    @property
    def has_percent_signs(self) -> bool:
        """Whether at least half of the filled cells have one."""
        sign_count = int(np.count_nonzero(self.numbers.percent))
        return sign_count > 0 and 2 * sign_count >= len(self) - int(np.count_nonzero(self.numbers.empty))

    @cached_property
    def labels(self) -> Labels:
        """Values as outcomes are compared: 1.0 is 1, and letter case does not matter."""
        return self._factorize(get_label_key)

    @cached_property
    def names(self) -> Labels:
        """Values as forecasters and groups are compared: 1.10 is not 1.1."""
        return self._factorize(fold_text)

    def _factorize(self, get_key: Callable[[str], str]) -> Labels:
        codes, examples = self.cells.factorize()
        firsts: dict[str, tuple[int, str]] = {}
        merged = [firsts.setdefault(get_key(text), (len(firsts), text))[0] for text in examples.to_texts()]
        if len(firsts) < len(merged):
            codes = np.array(merged).take(codes)
        counts = dict(zip(firsts, np.bincount(codes).tolist(), strict=True))
        codes = codes.astype(np.uint8) if len(firsts) < 256 else codes
        return Labels(codes, list(firsts), [text for _, text in firsts.values()], counts)

    def create_exclusion(self, reason: str, mask: Mask) -> Exclusion:
        lines = self.lines[mask]
        return Exclusion(reason=reason, count=len(lines), file=self.file, lines=lines[:_MAX_LISTED_LINES].tolist())

    def create_error(self, code: str, row: int, choices: Iterable[Choice] = (), **details: Any) -> InputError:
        details, line = {"value": self.get_text(row), **details}, int(self.lines[row])
        return InputError(code, file=self.file, line=line, row=row, column=self.name, choices=choices, **details)


@dataclass(eq=False, repr=False)
class Table:
    columns: list[Column]
    excluded: list[Exclusion] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    # The error of the first row that is excluded as invalid.
    error: InputError | None = None

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def take(self, rows: Ints) -> "Table":
        return replace(self, columns=[c.take(rows) for c in self.columns])

    def fetch_rows(self, rows: Ints | slice) -> Iterable[tuple[str, ...]]:
        return zip(*(column.fetch(rows).to_texts() for column in self.columns), strict=True)

    def exclude_rows(self, mask: Mask, reason: str) -> "Table":
        if not (self.columns and mask.any()):
            return self
        excluded = [*self.excluded, self.columns[0].create_exclusion(reason, mask)]
        return replace(self.take(np.flatnonzero(~mask)), excluded=excluded)

    def name_columns(self, file: str | None = None) -> "Table":
        """Give each column a unique name: its header, and its number where that is not enough."""
        headers = [" ".join(column.header.split()) for column in self.columns]
        counts = Counter(headers)
        names = [h if h and counts[h] == 1 else f"{h} #{number}".lstrip() for number, h in enumerate(headers, 1)]
        columns = [replace(c, name=name, file=c.file or file) for c, name in zip(self.columns, names, strict=True)]
        excluded = [exclusion | {"file": exclusion["file"] or file} for exclusion in self.excluded]
        return replace(self, columns=columns, excluded=excluded)

    @cached_property
    def _columns_by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def find_column(self, name: str) -> Column | None:
        """A column by its name, in any letter case, or by its number from 1."""
        if not name or name in self._columns_by_name:
            return self._columns_by_name.get(name)
        # Version 1 links hold long names as their first 60 characters and "…".
        key, number = fold_text(name), name.strip().removeprefix("#")
        matches = [c for c in self.columns if key in (fold_text(c.name), fold_text(c.name[:60] + "…"))]
        if not matches and number.isascii() and number.isdecimal() and len(number) < 9 and int(number):
            matches = self.columns[int(number) - 1 : int(number)]
        return matches[0] if len(matches) == 1 else None

    def get_columns(self, names: Sequence[str]) -> list[Column]:
        """A name that holds commas wins over a list. The name of a column of lists stands for its items."""
        if len(names) > 1 and (whole := self.find_column(",".join(names))) is not None:
            return [whole]
        if len(names) == 1 and (items := [c for c in self.columns if c.name.startswith(f"{names[0]}[")]):
            return items
        return list(map(self.get_column, names))

    def get_column(self, name: str) -> Column:
        if (column := self.find_column(name)) is None:
            raise InputError("no_such_column", value=name, names=[column.name for column in self.columns[:20]])
        return column
