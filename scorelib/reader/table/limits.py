"""How much input is accepted."""

from typing import NamedTuple

from ...errors import InputError
from ...i18n import create_message


class Limits(NamedTuple):
    bytes: int
    rows: int
    columns: int
    cells: int
    nesting: int

    def check(self, kind: str, amount: int) -> None:
        limit = getattr(self, kind)
        if amount > limit:
            message = create_message(f"limit.{kind}", n=limit // 10**6 if kind == "bytes" else limit)
            raise InputError("limit_page" if self == PAGE_LIMITS else "limit", limit=message)


PAGE_LIMITS = Limits(bytes=200 * 10**6, rows=5 * 10**6, columns=2_000, cells=50 * 10**6, nesting=32)
# Delimited text at these limits fits in 16 GB of memory.
COMMAND_LIMITS = Limits(bytes=2_000 * 10**6, rows=50 * 10**6, columns=20_000, cells=150 * 10**6, nesting=320)
