"""Messages as a code and values, and their text and numbers in each language.

A catalogue entry fills `{name}` from the values. `{name:style}` selects a number style, and
`{name|row|rows}` a plural form. A value may be a list or another message.
"""

import functools
import json
import math
import os
import re
from typing import NamedTuple

LANGUAGES = ("en", "ko", "ru")
MAX_DISPLAY_LENGTH = 60

_PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+)|\|([^}]*))?\}")
# Control, surrogate and bidirectional characters would change how a terminal or an SVG file reads the rest.
_UNSAFE_CHARACTER = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RUSSIAN_MARKS = str.maketrans({",": "\u00a0", ".": ",", "%": "\u00a0%"})


class Message(NamedTuple):
    code: str
    values: dict[str, object]


def create_message(code: str, /, **values: object) -> Message:
    return Message(code, values)


@functools.cache
def load_catalogue(language: str) -> dict[str, str]:
    # pathlib takes longer to import than the first result takes to compute.
    with open(os.path.join(os.path.dirname(__file__), "locales", f"{language}.json"), "rb") as file:  # noqa: PTH118, PTH120, PTH123
        entries: dict[str, str] = json.load(file)
    return entries


def escape_controls(text: str) -> str:
    return _UNSAFE_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str) -> str:
    """For display only. The end is kept, because long names often differ only there."""
    return text if len(text) <= MAX_DISPLAY_LENGTH else f"{text[:34]}…{text[-25:]}"


class Formatter(NamedTuple):
    language: str = "en"
    minus_sign: str = "-"

    def format(self, value: object, style: str | None = None) -> str:
        """A message, number, list or user's text as text that is safe to print."""
        if isinstance(value, Message):
            template = load_catalogue(self.language)[value.code]
            return _PLACEHOLDER.sub(lambda match: self._fill_placeholder(match, value.values), template)
        if isinstance(value, list | tuple):
            return {"sentences": " ", "clauses": "; "}.get(style or "", ", ").join(
                self.format(item, style) for item in value
            )
        if isinstance(value, int | float):
            text = _format_number(value, style).replace("-", self.minus_sign)
            return text.translate(_RUSSIAN_MARKS) if self.language == "ru" else text
        if value is None:
            return "–"
        return escape_controls(str(value) if style == "full" else shorten(str(value)))

    def _fill_placeholder(self, match: re.Match[str], values: dict[str, object]) -> str:
        name, style, forms = match.groups()
        value = values[name]
        if forms is None:
            return self.format(value, style)
        index = 0 if value == 1 else -1
        if self.language == "ru" and isinstance(value, int) and value % 100 // 10 != 1:
            index = 0 if value % 10 == 1 else 1 if 2 <= value % 10 <= 4 else -1
        return str(forms.split("|")[index])


def _format_number(value: float, style: str | None) -> str:
    size = abs(value)
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if style == "percent":
        # More digits near 0 and 1, so that 0.02% and 99.98% do not read as certainty.
        if 1e-12 < size < 0.01:
            return f"{value * 100:.2g}%"
        return f"{min(value * 100, 99.99):.4g}%" if 0.999 < value < 1 else f"{round(value * 100, 1) + 0:,g}%"
    if style == "score":
        return f"{value:.2e}" if 1e-12 < size < 1e-4 or size >= 1e15 else f"{round(value, 4) + 0:,.4f}"
    if style == "p":
        return "< 0.0001" if value < 1e-4 else f"{value:.2g}"
    if style == "ratio":
        return f"{round(value, 2) + 0:,.2f}"
    if style == "exact":
        return repr(value).removesuffix(".0")
    if size < 1e15 and (value == int(value) or (style == "count" and size >= 1000)):
        return f"{value + 0:,.0f}"
    # Six digits would show 0.9999999 as a certain 1.
    return f"1 - {1 - value:.2g}" if 0.999999 < value < 1 else f"{value:.6g}"
