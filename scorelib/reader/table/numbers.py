"""A column of cells as numbers."""

import contextlib
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Mask
from ...core.cell_values import get_label_key, has_percent_sign, is_unresolved, parse_number
from ...progress import track_progress
from .cells import MAX_BULK_WIDTH, Cells, Fetch, Words

_BLOCK_SIZE = 32_768
_MIN_CELLS_FOR_DECIMALS = 500
_MAX_DECIMAL_LENGTH = 24
_EACH_BYTE = 0x0101010101010101
# Python would take 1_0 for ten.
_AS_FLOAT_SYNTAX = bytes.maketrans(b",_", b".?")


class Numbers(NamedTuple):
    """`values` is NaN where a cell is empty or is not a number."""

    values: Floats
    empty: Mask
    percent: Mask


def read_numbers(fetch: Fetch, count: int) -> Numbers:
    """`parse_number` is the rule. Plain numbers are converted in bulk first, to the same values."""
    numbers = Numbers(np.full(count, np.nan), np.zeros(count, dtype=bool), np.zeros(count, dtype=bool))
    for start in track_progress(range(0, count, _BLOCK_SIZE)):
        block = slice(start, start + _BLOCK_SIZE)
        cells, values, percent = fetch(block), numbers.values[block], numbers.percent[block]
        if len(cells) >= _MIN_CELLS_FOR_DECIMALS:
            values[:] = read_decimals(cells)
        if len(others := np.flatnonzero(np.isnan(values))):
            values[others], percent[others] = _read_plain_numbers(cells.take(others))
    if len(rest := np.flatnonzero(np.isnan(numbers.values))):
        codes, examples = fetch(rest).factorize()
        texts = examples.to_texts()
        numbers.values[rest] = np.array([parse_number(text) for text in texts], dtype=np.float64)[codes]
        numbers.empty[rest] = np.array([is_unresolved(get_label_key(text)) for text in texts])[codes]
        numbers.percent[rest] = np.array([has_percent_sign(text) for text in texts])[codes]
    return numbers


def _read_plain_numbers(cells: Cells) -> tuple[Floats, Mask]:
    """The values and percent signs of the cells that begin and end like a number, unless one of them is not."""
    values, lengths, fixed = np.full(len(cells), np.nan), cells.lengths, cells.to_fixed_width()
    characters, width = fixed.view(np.uint8), fixed.itemsize
    last_indexes = np.arange(0, len(characters), width) + np.clip(lengths - 1, 0, width - 1)
    first, last = characters[::width], characters[last_indexes]
    percent = last == ord("%")
    plain = (first >= ord("+")) & (first <= ord("9")) & ((last - ord("0") < 10) | percent) & (lengths <= MAX_BULK_WIDTH)
    characters[last_indexes[percent]] = 0
    with contextlib.suppress(ValueError), np.errstate(over="ignore"):
        values[plain] = np.frombuffer(fixed[plain].tobytes().translate(_AS_FLOAT_SYNTAX), fixed.dtype)
    return values, percent


def read_decimals(cells: Cells) -> Floats:
    """NaN for every cell but one digit, perhaps followed by a decimal mark and up to 22 more, as in 0.25 or 1.

    Eight digits at a time is several times quicker than numpy's own conversion, and gives the same bits.
    """
    words = list(cells.to_words(_MAX_DECIMAL_LENGTH, ord("0") * _EACH_BYTE).T.copy())
    first, lengths = words[0], cells.lengths
    # The second byte is "." or ",", which differ in one bit. The whole digit replaces it.
    is_decimal = ((first & 0xFD00 == 0x1C00) & (lengths <= _MAX_DECIMAL_LENGTH)) | (lengths == 1)
    if not is_decimal.any():
        return np.full(len(cells), np.nan)
    words[0] = (first >> 16 << 16) | ((first & 0xFF) << 8)
    for word in words:
        is_decimal &= ((word + 0x76 * _EACH_BYTE) | word) & (0x80 * _EACH_BYTE) == 0

    # Up to 15 digits are a whole number that a float holds exactly, and one division rounds correctly.
    digits = _convert_eight_digits(words[0])
    digits = digits * 1e8 + _convert_eight_digits(words[1]) if len(words) > 1 else digits
    values = digits / (1e14 if len(words) > 1 else 1e6)
    if len(words) == 3:
        # The quotient's first 20 bits times 1e14 are exact too, so rounding touches only the small rest.
        head = (values.view(np.uint64) >> 33 << 33).view(np.float64)
        rest = (digits - head * 1e14 + _convert_eight_digits(words[2]) / 1e8) / 1e14
        values = head + rest * (1 - 2.0**-50)
        is_decimal &= values == head + rest * (1 + 2.0**-50)
    values[~is_decimal] = np.nan
    return values


def _convert_eight_digits(word: Words) -> Floats:
    """Each multiplication joins neighbours: digits into pairs, pairs into fours, and fours into eight."""
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF
    return np.asarray((word * (10_000 << 32 | 1) >> 32).view(np.int64), dtype=np.float64)
