"""What the page asks, and what it gets. The build generates the page's types from these."""

from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict

from ..options import Options
from ..report.headline import HeadlineView
from ..report.views import TableView
from .form import FormTable
from .rows import PenaltyCurves, RowPage, WorkedMean

if TYPE_CHECKING:
    from ..report.section_view import SectionView


class Request(TypedDict):
    kind: Literal["score", "rows", "section", "export", "share", "explainer", "warm_up"]
    options: Options
    language: str
    # None selects the best.
    forecaster: int | None
    # The section, or the export's format.
    name: NotRequired[str]
    start: NotRequired[int]
    page_size: NotRequired[int]
    worst_first: NotRequired[bool]
    # The score of the worked mean.
    score: NotRequired[str]
    # For a link: the unused columns to add, and whether to add the rows that are left out.
    extra_columns: NotRequired[list[str]]
    has_all_rows: NotRequired[bool]
    # For a version 1 link: the log loss that it stored, which selects among the readings.
    stored_log_loss: NotRequired[float]
    chance: NotRequired[float]
    stated: NotRequired[float]


class ChoiceView(TypedDict):
    label: str
    options: Options


class ProblemView(TypedDict):
    code: str
    message: str
    choices: list[ChoiceView]
    # The first choice's first rows, as they would be scored.
    preview: NotRequired[TableView]
    # The form's cell at fault: its line, and its column's index.
    cell: NotRequired[tuple[int, int]]
    # Whether another file could supply what this one lacks.
    is_partial: bool


class ReadingView(TypedDict):
    """What the editor of the specification needs."""

    spec: Options
    columns: list[str]
    # The first rows, with a cell for each column.
    rows: list[list[str]]
    row_count: int
    # The name and columns of each table, where several are joined.
    tables: list[tuple[str, list[str]]]
    sheets: list[str]


class ResultView(TypedDict):
    forecasters: list[str]
    forecaster: int
    # Indexes into `forecasters`, best first.
    order: list[int]
    classes: list[str]
    event: int | None
    is_large: bool
    read_as: str
    notes: list[str]
    headline: HeadlineView
    # The leaderboard's first columns, until its section arrives.
    ranking: TableView | None
    worked_mean: WorkedMean | None
    curves: PenaltyCurves
    rows: RowPage
    sections: list[str]


class Answer(TypedDict, total=False):
    reading: ReadingView
    form: FormTable
    result: ResultView
    problem: ProblemView
    # The options of the reading that a version 1 link stored.
    accepted: Options


class SharedView(TypedDict):
    """What a link holds, with the result of exactly that."""

    table: FormTable
    result: ResultView
    sections: "dict[str, SectionView | None]"
    unused_columns: list[str]
    excluded_count: int
