"""The report as text for a terminal, or as Markdown. Only what is printed is computed."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from .. import __version__
from ..core.scores import SCORES, ScoredForecasts
from ..i18n import Formatter
from .calibration_sections import describe_diagnosis
from .comparison_sections import present_leaderboard
from .evaluation import Evaluation
from .headline import present_headline, present_notes
from .section_view import SectionView
from .sections import SECTIONS, present_intervals
from .views import Presenter, TableView

_MAX_SUMMARY_ROWS = 12
_MAX_SUMMARY_DIAGNOSES = 6
_FULL_SECTIONS = ("calibration", "recalibration", "comparison", "thresholds", "breakdowns", "libraries")


class _Heading(NamedTuple):
    text: str
    level: int


class _Code(NamedTuple):
    text: str


_Block = str | _Heading | _Code | TableView


def _list_blocks(evaluation: Evaluation, language: str, is_full: bool, has_rows: bool) -> Iterator[_Block]:
    presenter = Presenter(evaluation, Formatter(language), None if is_full else _MAX_SUMMARY_ROWS)
    ranked, description = [evaluation.scored[index] for index in evaluation.order], evaluation.dataset.description
    if description:
        yield " ".join([presenter.translate("read_as", spec=description), *present_notes(presenter)])
    if len(ranked) > 1:
        yield from _list_section_blocks(present_leaderboard(presenter, ranked[0]), is_full=False)
    if len(ranked) > 1 and not is_full:
        for scored in ranked[:_MAX_SUMMARY_DIAGNOSES]:
            if sentences := " ".join(_list_findings(presenter, scored, is_one_of_several=True)):
                yield presenter.translate("about", name=scored.forecasts.name, sentences=sentences)
        headline = present_headline(presenter, ranked[0])
        yield presenter.translate("about", name=ranked[0].forecasts.name, sentences=headline["verdict"])
        yield headline["conventions"]
    for scored in ranked if is_full or len(ranked) == 1 else ():
        if len(ranked) > 1:
            yield _Heading(presenter.translate("scores_of", name=scored.forecasts.name), 2)
        yield from _list_score_blocks(presenter, scored, is_full)
    if not is_full and "by" in evaluation.dataset.columns and (section := SECTIONS["breakdowns"](presenter, ranked[0])):
        yield presenter.translate("about", name=ranked[0].forecasts.name, sentences=section.lead)
        yield section.tables[0]
    presenter.max_rows = None
    for scored in evaluation.scored if has_rows else ():
        lines = map(str, evaluation.dataset.lines[scored.forecasts.dataset_rows])
        outcomes = map((*scored.forecasts.classes, "½").__getitem__, scored.forecasts.outcomes_with_ties.tolist())
        rows = zip(lines, outcomes, *(scored.penalties[score].tolist() for score in SCORES), strict=True)
        table = presenter.create_table("rows", ["line", "outcome", "log_loss:score", "brier:score"], rows)
        yield _Heading(presenter.translate("about", name=scored.forecasts.name, sentences=table["title"]), 3)
        yield table
    yield f"scorelib {__version__}"


def _list_findings(presenter: Presenter, scored: ScoredForecasts, *, is_one_of_several: bool) -> Iterator[str]:
    """The diagnosis, with its fix where there is a fault. In a leaderboard only faults need a sentence."""
    analysis = presenter.evaluation.get_analysis(scored)
    is_faulty = analysis.diagnosis is not None and analysis.diagnosis.verdict == "miscalibrated"
    if is_faulty or (analysis.diagnosis and not is_one_of_several):
        yield describe_diagnosis(presenter, analysis)
    if is_faulty and (section := SECTIONS["recalibration"](presenter, scored)):
        yield section.lead
    if is_one_of_several and scored.is_clipped.any():
        yield present_headline(presenter, scored)["clipping"]
    if presenter.evaluation.get_baseline() not in (None, scored) and (
        section := SECTIONS["comparison"](presenter, scored)
    ):
        yield section.lead


def _list_score_blocks(presenter: Presenter, scored: ScoredForecasts, is_full: bool) -> Iterator[_Block]:
    headline, intervals = present_headline(presenter, scored), present_intervals(presenter, scored)
    tiles, bounds = (headline["log_loss"], headline["brier"]), vars(intervals.intervals).values()
    columns = [
        [presenter.translate("column.score"), *(tile["score"]["label"] for tile in tiles)],
        [presenter.translate("column.value"), *(tile["score"]["text"] for tile in tiles)],
        *([[presenter.translate("column.interval"), *bounds]] * any(bounds)),
        *(
            [left["label"], left["text"], right["text"]]
            for left, right in zip(*(t["baselines"] for t in tiles), strict=False)
        ),
        [
            presenter.translate("column.skill"),
            *(presenter.formatter.format(scored.skill[s], "percent") for s in SCORES),
        ],
    ]
    headers, *rows = map(list, zip(*columns, strict=True))
    yield TableView(
        name="scores", title="", headers=headers, is_numeric=[index > 0 for index in range(len(columns))], rows=rows
    )
    is_large = presenter.evaluation.get_analysis(scored).has_enough_rows
    yield " ".join(filter(None, [headline["verdict"], headline["clipping"], intervals.lead * is_large]))
    if not is_full and is_large:
        yield " ".join(_list_findings(presenter, scored, is_one_of_several=False))
    yield headline["conventions"]
    is_leader = scored is presenter.evaluation.scored[presenter.evaluation.order[0]]
    for name in _FULL_SECTIONS if is_full else ():
        # Without a baseline, the comparison is the same for every forecaster.
        is_repeated = name == "comparison" and not (presenter.conventions.baseline or is_leader)
        if not is_repeated and (section := SECTIONS[name](presenter, scored)):
            yield _Heading(presenter.translate(f"ui.section.{name}"), 3)
            yield from _list_section_blocks(section, is_full=True)


def _list_section_blocks(section: SectionView, *, is_full: bool) -> Iterator[_Block]:
    yield section.lead
    tables = section.tables + section.details
    for table in tables:
        yield from (table["title"], table) if len(tables) > 1 else (table,)
    yield from [_Code(section.code)] * bool(section.code)
    yield from section.caveats if is_full else ()


def _get_width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _align_table(table: TableView) -> str:
    rows = [table["headers"], *table["rows"]]
    widths = [max(map(_get_width, column)) for column in zip(*rows, strict=True)]

    def pad(cell: str, width: int, is_numeric: bool) -> str:
        padding = " " * (width - _get_width(cell))
        return padding + cell if is_numeric else cell + padding

    return "\n".join(("  " + "  ".join(map(pad, row, widths, table["is_numeric"]))).rstrip() for row in rows)


def format_text(evaluation: Evaluation, *, is_full: bool, has_rows: bool = False) -> str:
    parts = []
    for block in _list_blocks(evaluation, "en", is_full, has_rows):
        if isinstance(block, str):
            parts.append(textwrap.fill(block, 110, break_on_hyphens=False))
        elif isinstance(block, _Heading):
            parts.append(f"{block.text}\n{('=' if block.level == 2 else '-') * _get_width(block.text)}")
        else:
            parts.append(textwrap.indent(block.text, "    ") if isinstance(block, _Code) else _align_table(block))
    return "\n\n".join(parts) + "\n"


def _escape_markdown(text: str) -> str:
    """Names from the user's data must not become links, tags or table borders."""
    return re.sub(r"[\\`*\[\]<>|&~$@]|(?<!\w)_|_(?![^\W_])|(?<=\w):(?=//)|(?<=www)\.|^[#+=-](?!\d)", r"\\\g<0>", text)


def format_markdown(evaluation: Evaluation, *, is_full: bool, has_rows: bool = False, language: str = "en") -> str:
    parts = []
    for block in _list_blocks(evaluation, language, is_full, has_rows):
        if isinstance(block, str):
            parts.append(_escape_markdown(block))
        elif isinstance(block, _Heading):
            parts.append(f"{'#' * block.level} {_escape_markdown(block.text)}")
        elif isinstance(block, _Code):
            parts.append(f"```python\n{block.text}\n```")
        else:
            headers, *rows = (list(map(_escape_markdown, row)) for row in (block["headers"], *block["rows"]))
            rule = ["--:" if is_numeric else "---" for is_numeric in block["is_numeric"]]
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in (headers, rule, *rows)))
    return "\n\n".join(parts) + "\n"
