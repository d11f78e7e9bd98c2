"""Text that is ready to show, in one language, for the page, the terminal and Markdown alike."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypedDict

from ..i18n import Formatter, Message, create_message
from .evaluation import Evaluation


class TableView(TypedDict):
    name: str
    title: str
    headers: list[str]
    is_numeric: list[bool]
    rows: list[list[str]]


class Presenter:
    """An evaluation with the language to show it in. `max_rows` shortens long tables."""

    def __init__(self, evaluation: Evaluation, formatter: Formatter, max_rows: int | None = None) -> None:
        self.evaluation, self.formatter, self.max_rows = evaluation, formatter, max_rows
        self.dataset, self.conventions = evaluation.dataset, evaluation.conventions
        self.primary_name = create_message(evaluation.conventions.primary)

    def translate(self, code: str, /, **values: object) -> str:
        return self.formatter.format(Message(code, values))

    def create_table(
        self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]], **values: object
    ) -> TableView:
        """A column is a catalogue code, with a number style after any colon."""
        codes, _, styles = zip(*(column.partition(":") for column in columns), strict=True)
        remaining = iter(rows)
        cells = [list(map(self.formatter.format, row, styles)) for row in islice(remaining, self.max_rows)]
        if omitted_count := sum(1 for _ in remaining):
            cells.append([self.translate("table.more", n=omitted_count), *[""] * (len(columns) - 1)])
        return TableView(
            name=name,
            title=self.translate(f"table.{name}", **values),
            headers=[self.translate(f"column.{code}", score=self.primary_name) for code in codes],
            is_numeric=list(map(bool, styles)),
            rows=cells,
        )
