"""The one error that invalid or ambiguous input raises."""

from collections.abc import Iterable
from typing import NamedTuple

from .i18n import Formatter, Message, create_message, shorten
from .options import Options


class Choice(NamedTuple):
    """One way to resolve a problem: flags for the command, and a button on the page."""

    label: Message
    options: Options


def create_choice(option: str, value: bool | str) -> Choice:
    code = f"choice.{option}" if value is True else f"choice.{option}.{value}"
    return Choice(create_message(code), {option: value})


class InputError(ValueError):
    """Input that cannot be scored as it is.

    `code` names the kind of fault and `value` is what was found. In a file the location is `line`
    (from 1) and `column`. In an array it is `row` (from 0), and `column` is the parameter's name.
    """

    def __init__(
        self,
        code: str,
        *,
        file: str | None = None,
        line: int | None = None,
        row: int | None = None,
        column: str | None = None,
        value: object = None,
        choices: Iterable[Choice] = (),
        **details: object,
    ) -> None:
        super().__init__(code)
        self.code, self.file, self.line, self.row, self.column = code, file, line, row, column
        self.value = shorten(value) if isinstance(value, str) else value
        self.choices = list(choices)
        self.details = details

    @property
    def message(self) -> Message:
        text = create_message(f"problem.{self.code}", value=self.value, **self.details)
        parts = {"file": self.file, "line": self.line, "row": self.row if self.line is None else None}
        location = [
            create_message(f"location.{name}", at=str(at))
            for name, at in {**parts, "column": self.column}.items()
            if at is not None
        ]
        return create_message("location.problem", location=location, text=text) if location else text

    def __str__(self) -> str:
        return Formatter().format(self.message)
