"""Named columns of text, and their values as numbers, labels or dates."""

from .cells import Cells
from .columns import Column, Labels, Table
from .dates import parse_dates
from .limits import COMMAND_LIMITS, PAGE_LIMITS, Limits

__all__ = ["COMMAND_LIMITS", "PAGE_LIMITS", "Cells", "Column", "Labels", "Limits", "Table", "parse_dates"]
