"""Which rows cannot be scored, and why."""

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Mask, find_first
from ...errors import Choice, InputError, create_choice
from ...i18n import Message
from ..table import Column

REASONS = ("", "invalid", "no_outcome", "tie", "no_forecast", "no_weight", "zero_weight", "no_forecaster")
_INVALID, _SKIP_CHOICE = REASONS.index("invalid"), create_choice("skip_invalid", True)


class RowStatus:
    """Each row's first reason to be left out, as an index into REASONS, and notes on the rows that are kept."""

    def __init__(self, row_count: int) -> None:
        self.reasons, self.errors, self.notes = np.zeros(row_count, np.uint8), list[InputError](), list[Message]()

    @property
    def is_kept(self) -> Mask:
        return np.logical_not(self.reasons)

    def exclude(self, reason: str, mask: Mask) -> None:
        if mask.any():
            self.reasons[mask & self.is_kept] = REASONS.index(reason)

    def reject(self, mask: Mask, column: Column, code: str, choices: Iterable[Choice] = (), **details: object) -> None:
        """A detail that is an array has a value for each row."""
        if (row := find_first(mask)) is not None:
            details = {key: item[row].item() if isinstance(item, np.ndarray) else item for key, item in details.items()}
            self.errors.append(column.create_error(code, row, [*choices, _SKIP_CHOICE], **details))
            self.reasons[mask] = _INVALID

    def merge(self, other: "RowStatus") -> "RowStatus":
        self.errors += other.errors
        self.notes += [note for note in other.notes if note not in self.notes]
        if other.reasons.any():
            np.copyto(self.reasons, other.reasons, where=self.is_kept | (other.reasons == _INVALID))
        return self

    def raise_first_error(self, skip_invalid: bool) -> None:
        if self.errors and not skip_invalid:
            raise min(self.errors, key=lambda error: error.row or 0)
