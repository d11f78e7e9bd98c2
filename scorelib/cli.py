"""The `scorelib` command."""

import argparse
import io
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from . import __version__
from .core.conventions import CONVENTION_CHOICES, parse_conventions
from .core.forecasts import Dataset
from .errors import Choice, InputError
from .i18n import Formatter, escape_controls
from .options import Options, format_args, format_flag, split_names
from .reader.inputs import Inputs, Source
from .reader.reading import read_dataset
from .reader.spec import GROUP_FIELDS, REPEATED_FIELDS, SCALES, SPEC_CHOICES, parse_spec
from .reader.table import COMMAND_LIMITS
from .report.evaluation import Evaluation
from .report.serialization import serialize_json

# For each group, each option's value (or None for a switch) and help.
_OPTIONS: dict[str, dict[str, tuple[str | None, str]]] = {
    "columns, by name or by number from 1 (inferred if not given; '' for none)": {
        "forecast": ("COL[,COL...]", "one column, or one per class; repeat for more forecasters"),
        "outcome": ("COL[,COL...]", "a label column, or one-hot columns; once, or once per forecaster"),
        "outcome_rule": ("RULE", "the event as 'COL OP VALUE' or 'COL OP COL'; OP is ==, !=, <, <=, >, >= or <=>"),
        "predicted_label": ("COL", "the forecast is the confidence in this column's label"),
        "class_column": ("COL", "each row is one class of its id"),
        "count": ("COL", "each row stands for this many independent cases"),
        "event_count": ("COL", "with --count: how many of those cases were events"),
        "weight": ("COL", "row weights"),
        "forecaster": ("COL", "the forecasters' names, in a long-form table"),
        "id": ("COL[,COL...]", "the question that a row is about"),
        "join": ("COL[,COL...]", "the key that joins the files; once, or once per file; '' pairs rows in order"),
        "by": ("COL", "groups to score apart"),
        "date": ("COL", "the order in time"),
    },
    "reading": {
        "positive": ("LABEL", "which outcome is the event"),
        "rest": (None, "count every other outcome as no event"),
        "labels": ("LABEL,LABEL...", "the class of each forecast column, in order"),
        "scale": ("[COL=]SCALE", f"what the forecasts are: {', '.join(SCALES)}; repeatable"),
        "ties": ("", "outcomes of 0.5: leave out, or count as half of each"),
        "rescale": (None, "divide each row's class probabilities by their sum"),
        "where": ("RULE", "keep only these rows; repeatable"),
        "missing": ("[COL=]VALUE", "read this value as empty; repeatable"),
        "skip_invalid": (None, "leave out invalid rows, and count them"),
        "sheet": ("NAME", "a sheet for each workbook, or two sheets of one"),
        "delimiter": ("CHAR", "the character between cells; \\t for a tab"),
        "quotes": ("", "whether quotes enclose cells, or are plain text"),
        "encoding": ("NAME", "the text encoding, such as cp949"),
        "no_inference": (None, "infer nothing: what is not given is absent"),
    },
    "conventions": {
        "base": ("", "of the logarithm (e)"),
        "clip": ("EPS|none", "hold probabilities this far from 0 and 1 in log loss (1e-15)"),
        "brier": ("", "auto is half for two classes, and sum for more"),
        "aggregate": ("", "over rows (mean)"),
        "balance": (None, "give each class the same total weight"),
        "primary": ("", "the score that ranks forecasters (log_loss)"),
        "baseline": ("NAME", "measure skill against this forecaster"),
        "threshold": ("T", "a forecast of T or more counts as yes (0.5)"),
        "cost_ratio": ("R", "set the threshold for a miss that costs R false alarms"),
        "bins": ("N", "bins of the expected calibration error (10)"),
    },
    "output": {
        "full": (None, "every section, instead of the summary"),
        "rows": (None, "add each row's penalties"),
        "recalibrated": (None, "with --csv: add the corrected probabilities"),
    },
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("usage", reason=message)


def create_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="scorelib", description="Score probability forecasts against their outcomes.")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a table, or several to join; - is standard input")
    parser.add_argument("--version", action="version", version=f"scorelib {__version__}")
    for title, options in _OPTIONS.items():
        group = parser.add_argument_group(title)
        for name, (metavar, description) in options.items():
            if metavar is None:
                group.add_argument(format_flag(name), action="store_true", default=None, help=description)
            else:
                group.add_argument(
                    format_flag(name),
                    action="append" if name in GROUP_FIELDS + REPEATED_FIELDS else "store",
                    type=split_names if name in GROUP_FIELDS else str,
                    choices=(CONVENTION_CHOICES | SPEC_CHOICES).get(name),
                    metavar=metavar or None,
                    help=description,
                )
    add_format = group.add_mutually_exclusive_group().add_argument
    add_format("--json", action="store_true", help="the whole report as JSON")
    add_format("--markdown", action="store_true", help="the report as Markdown")
    add_format("--csv", action="store_true", help="only the rows and their penalties, as CSV")
    return parser


def _read_source(path: str, paths: list[str]) -> Source:
    try:
        if path == "-":
            return Source(path, sys.stdin.buffer.read(COMMAND_LIMITS.bytes + 1))
        COMMAND_LIMITS.check("bytes", Path(path).stat().st_size)
        is_name_unique = [Path(other).name for other in paths].count(Path(path).name) == 1
        return Source(Path(path).name if is_name_unique else path, Path(path).read_bytes())
    except OSError as error:
        raise InputError("unreadable", file=path, reason=error.strerror) from None


def _format_choices(choices: list[Choice]) -> str:
    return "".join(
        f"\n  {number}. {Formatter().format(label)}\n     {escape_controls(shlex.join(format_args(options)))}"
        for number, (label, options) in enumerate(choices, 1)
    )


def _read_with_prompts(inputs: Inputs, options: Options, *, is_interactive: bool) -> Dataset:
    while True:
        try:
            return read_dataset(inputs, parse_spec(options))
        except InputError as error:
            if not (is_interactive and error.choices):
                raise
            print(f"{error}{_format_choices(error.choices)}", file=sys.stderr)
            numbers = list(map(str, range(1, len(error.choices) + 1)))
            answer = None
            while answer not in numbers:
                print(f"Choose 1–{numbers[-1]}, or q to quit: ", end="", file=sys.stderr, flush=True)
                if (line := sys.stdin.readline()).strip() == "q" or not line:
                    raise InputError("cancelled") from None
                answer = line.strip()
            options = options | error.choices[numbers.index(answer)].options


def _run(arguments: Sequence[str]) -> None:
    args = create_parser().parse_args(arguments)
    options: Options = {name: value for name, value in vars(args).items() if value is not None}
    conventions = parse_conventions(options)
    if args.recalibrated and not args.csv:
        raise InputError("needs_option", option="--recalibrated", other="--csv")
    inputs = Inputs([_read_source(path, args.files) for path in args.files], COMMAND_LIMITS)
    is_interactive = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty() and "-" not in args.files
    evaluation = Evaluation(
        _read_with_prompts(inputs, options, is_interactive=is_interactive and not args.json), conventions
    )
    # Each format imports only the code that it needs.
    if args.csv:
        from .report.rows_csv import format_rows_csv

        sys.stdout.writelines(format_rows_csv(evaluation, is_recalibrated=bool(args.recalibrated)))
    elif args.json:
        from .report.model import build_report

        print(build_report(evaluation, has_rows=bool(args.rows)).to_json())
    else:
        from .report.document import format_markdown, format_text

        format_document = format_markdown if args.markdown else format_text
        sys.stdout.write(format_document(evaluation, is_full=bool(args.full), has_rows=bool(args.rows)))


def describe_problem(error: InputError) -> dict[str, object]:
    names = (name for choice in error.choices for name in choice.options if name != "no_inference")
    return {
        **{key: getattr(error, key) for key in ("code", "file", "line", "column", "value")},
        "message": str(error),
        "options": list(map(format_flag, dict.fromkeys(names))),
        "choices": [{"label": Formatter().format(c.label), "args": format_args(c.options)} for c in error.choices],
    }


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            _run(arguments)
        except MemoryError:
            raise InputError("memory") from None
        sys.stdout.flush()
    except InputError as error:
        print(f"scorelib: {error}{_format_choices(error.choices)}", file=sys.stderr)
        if "--json" in arguments:
            print(serialize_json({"problem": describe_problem(error)}))
        return 2
    except BrokenPipeError:
        # The reading process, such as head, has exited. Python would fail again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
