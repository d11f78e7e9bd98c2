"""Options by name, as the page and share links store them, and as the command's arguments."""

import csv
from collections.abc import Iterable, Sequence
from typing import TypeAlias

# The keys are the command's flags, with _ for -.
Options: TypeAlias = dict[str, bool | str | list[str] | list[list[str]]]


def split_names(text: str) -> list[str]:
    """A comma-separated list. A name that holds a comma is quoted as in CSV."""
    return next(csv.reader([text.replace("\n", " ").replace("\r", " ")]), [])


def format_flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def format_args(options: Options) -> list[str]:
    """The command-line arguments for these options."""

    def join_names(names: Iterable[str]) -> str:
        return ",".join('"' + n.replace('"', '""') + '"' if "," in n or n[:1] == '"' else n for n in names)

    args: list[str] = []
    for name, value in options.items():
        flag = format_flag(name)
        if isinstance(value, bool):
            args += [flag] * value
            continue
        items: Sequence[str | list[str]] = [value] if isinstance(value, str) or name == "id" else value or [""]  # type: ignore[list-item]
        for item in items:
            text = item if isinstance(item, str) else join_names(item)
            # argparse would take a separate -1,1 for a flag.
            args += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return args
