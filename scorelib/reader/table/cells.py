"""Many cells as spans of one UTF-8 buffer, so that numpy can work on them without making strings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Ints, find_first_rows, renumber_codes, sample_evenly

Words: TypeAlias = NDArray[Any]
# Gives the cells of some rows of a column.
Fetch: TypeAlias = Callable[[Ints | slice], "Cells"]

# Longer cells are handled one by one.
MAX_BULK_WIDTH = 64
# _LENGTH_MASKS[w][n] masks the w-th eight bytes of a cell that is n bytes long.
_LENGTH_MASKS = np.array([b"\xff" * n for n in range(MAX_BULK_WIDTH + 1)])[:, None].view(np.uint64).T.copy()
# In a 32-bit browser, numpy refuses even a view that would take 2 GB as a copy.
_MAX_VIEW_BYTES = 2**30
_MAX_COMMON_LABELS, _MIN_BULK_CELLS = 200, 200
_IS_SPACE, _QUOTE = np.array([byte in b" \t\n" for byte in range(256)]), ord('"')


@dataclass(eq=False, repr=False)
class Cells:
    # At least one byte follows each cell.
    buffer: bytes
    starts: Ints
    ends: Ints
    # Whether the cells follow CSV quoting, where "" stands for one quote.
    quoted: bool = False
    # False where the buffer is known to hold no spaces to trim.
    spaced: bool = True

    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> "Cells":
        joined = "\0".join(texts)
        if joined.count("\0") >= len(texts):
            joined = "\0".join(text.replace("\0", "") for text in texts)
        buffer = joined.encode(errors="replace") + b"\0"
        ends = np.flatnonzero(np.frombuffer(buffer, np.uint8) == 0)[: len(texts)]
        return cls(buffer, np.insert(ends + 1, 0, 0)[:-1], ends)

    @classmethod
    def from_fixed_width(cls, fixed: NDArray[np.bytes_], lengths: Ints) -> "Cells":
        starts = np.arange(len(fixed)) * fixed.itemsize
        return cls(fixed.tobytes() + b"\0", starts, starts + lengths, spaced=False)

    @classmethod
    def concatenate(cls, parts: Sequence["Cells"]) -> "Cells":
        if max(int(part.lengths.max(initial=0)) for part in parts) > MAX_BULK_WIDTH or any(p.quoted for p in parts):
            return cls.from_texts([text for part in parts for text in part.to_texts()])
        fixed = np.concatenate([part.to_fixed_width() for part in parts])
        return cls.from_fixed_width(fixed, np.concatenate([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def take(self, selection: NDArray[Any] | slice) -> "Cells":
        return self.with_spans(self.starts[selection], self.ends[selection])

    def with_spans(self, starts: Ints, ends: Ints) -> "Cells":
        # One column of a wide table is scattered, and is read several times.
        return Cells(self.buffer, np.ascontiguousarray(starts), np.ascontiguousarray(ends), self.quoted, self.spaced)

    def to_texts(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        texts = [self.buffer[start:end].decode() for start, end in spans]
        return [text.replace('""', '"') for text in texts] if self.quoted else texts

    def trim(self) -> "Cells":
        """Without surrounding spaces and quotes."""
        cells, data = self._strip_spaces(), np.frombuffer(self.buffer, np.uint8)
        if not (self.quoted and (is_wrapped := data[cells.starts] == _QUOTE).any()):
            return cells
        is_wrapped &= (data[cells.ends - 1] == _QUOTE) & (cells.lengths > 1)
        return cells.with_spans(cells.starts + is_wrapped, cells.ends - is_wrapped)._strip_spaces()

    def _strip_spaces(self) -> "Cells":
        if not self.spaced:
            return self
        data, starts, ends = np.frombuffer(self.buffer, np.uint8), self.starts.copy(), self.ends.copy()
        rows = np.flatnonzero((data[starts] <= 32) | (data[ends - 1] <= 32))
        for _ in range(MAX_BULK_WIDTH if len(rows) > _MIN_BULK_CELLS else 0):
            starts[rows] += (has_leading := _IS_SPACE[data[starts[rows]]] & (starts[rows] < ends[rows]))
            ends[rows] -= (has_trailing := _IS_SPACE[data[ends[rows] - 1]] & (starts[rows] < ends[rows]))
            rows = rows[has_leading | has_trailing]
        # One pass for each space would be slow on very long padding.
        for row in rows.tolist():
            cell = self.buffer[starts[row] : ends[row]].lstrip()
            starts[row], ends[row] = ends[row] - len(cell), ends[row] - len(cell) + len(cell.rstrip())
        return self.with_spans(starts, ends)

    def to_words(self, max_bytes: int = MAX_BULK_WIDTH, flipped_bits: int = 0) -> Words:
        """A row for each cell: its first bytes, eight to a word, with `flipped_bits` inverted and zeros at the end."""
        lengths = np.minimum(self.lengths, max_bytes).astype(np.intp, copy=False)
        count = max(-(-int(lengths.max(initial=0)) // 8), 1)
        words = self._gather_windows(self.starts, 8 * count).view(np.uint64).reshape(-1, count)
        words ^= np.uint64(flipped_bits)
        for index in range(int(lengths.min(initial=max_bytes)) // 8, count):
            words[:, index] &= _LENGTH_MASKS[index].take(lengths)
        return words

    def to_fixed_width(self) -> NDArray[np.bytes_]:
        words = self.to_words()
        return words.view(f"S{8 * words.shape[1]}")[:, 0]

    def _gather_windows(self, starts: Ints, width: int) -> NDArray[np.bytes_]:
        """The `width` bytes at each start, taken from a view with one overlapping window per byte."""
        high = int(starts.max(initial=0))
        low = int(starts.min(initial=high))
        # Windows that pass the buffer's end need a padded copy, which must be short.
        if (high - low) * width < (_MAX_VIEW_BYTES if (is_inside := high + width <= len(self.buffer)) else 2**24):
            buffer = memoryview(self.buffer)[low:] if is_inside else self.buffer[low:] + bytes(width)
            return np.asarray(np.ndarray((high - low + 1,), f"S{width}", buffer, strides=(1,))[starts - low])
        windows, is_low = np.empty(len(starts), f"S{width}"), starts <= (low + high) // 2
        for part in (is_low, ~is_low):
            windows[part] = self._gather_windows(starts[part], width)
        return windows

    def factorize(self) -> tuple[Ints, "Cells"]:
        """A code for each cell, and one cell for each code."""
        max_length = int(self.lengths.max(initial=0))
        codes: Ints
        if max_length > MAX_BULK_WIDTH or len(self) < _MIN_BULK_CELLS:
            seen: dict[str, int] = {}
            codes = np.array([seen.setdefault(text, len(seen)) for text in self.to_texts()], dtype=np.intp)
        elif max_length <= 1:
            codes = renumber_codes(np.frombuffer(self.buffer, np.uint8)[self.starts] * (self.ends > self.starts))
        else:
            codes = _factorize_words(self.to_words())
        return codes, self.take(find_first_rows(codes))


def _factorize_words(words: Words) -> Ints:
    """Sorting one hash for each row is several times quicker than sorting the text."""
    hashes = words[:, 0]
    for word in words.T[1:]:
        hashes = (hashes ^ (hashes >> 29)) * 0x9E3779B97F4A7C15 + word
    codes = _factorize_keys(hashes)
    if words.shape[1] > 1 and not np.array_equal(words[find_first_rows(codes)][codes], words):
        return _factorize_keys(words.view(f"S{8 * words.shape[1]}")[:, 0])
    return codes


def _factorize_keys(keys: NDArray[Any]) -> Ints:
    # Most columns hold a few labels, which a sample finds without sorting every row.
    common, _ = np.unique(keys[sample_evenly(len(keys), 2_000)], return_counts=True)
    if len(common) > _MAX_COMMON_LABELS:
        return np.unique(keys, return_inverse=True)[1]
    codes = np.searchsorted(common[:-1], keys)
    rare = np.flatnonzero(common[codes] != keys)
    codes[rare] = len(common) + np.unique(keys[rare], return_inverse=True)[1]
    return codes
