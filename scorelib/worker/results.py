"""An evaluation as the first answer of the page, or as a file."""

from ..report.headline import present_headline, present_notes
from ..report.views import Presenter
from . import rows
from .protocol import Request, ResultView

MAX_LEADERBOARD_ROWS = 20


def present_result(presenter: Presenter, index: int, page: rows.RowPage, request: Request) -> ResultView:
    evaluation, dataset, scored = presenter.evaluation, presenter.dataset, presenter.evaluation.scored[index]
    is_large, is_several, ranking = scored.forecasts.has_enough_rows, len(evaluation.scored) > 1, None
    if is_several:
        indexes, totals = evaluation.order[:MAX_LEADERBOARD_ROWS], evaluation.ranked_totals
        ranked = ([evaluation.names[index], totals[index].log_loss, totals[index].brier] for index in indexes)
        ranking = presenter.create_table("leaderboard", ["forecaster", "log_loss:score", "brier:score"], ranked)
    sections = {
        "leaderboard": is_several,
        **dict.fromkeys(("intervals", "calibration", "thresholds", "recalibration"), is_large),
        "comparison": dataset.is_comparable,
        "breakdowns": is_large or "by" in dataset.columns,
        "overlay": is_several and is_large,
        "libraries": True,
    }
    return ResultView(
        forecasters=evaluation.names,
        forecaster=index,
        order=evaluation.order,
        classes=list(scored.forecasts.classes),
        event=scored.forecasts.event,
        is_large=is_large,
        read_as=presenter.translate("read_as", spec=dataset.description),
        notes=present_notes(presenter),
        headline=present_headline(presenter, scored),
        ranking=ranking,
        worked_mean=rows.present_worked_mean(presenter.formatter, scored, request.get("score", "log_loss")),
        curves=rows.present_curves(scored),
        rows=page,
        sections=[name for name, is_supported in sections.items() if is_supported],
    )


def export_file(kind: str, presenter: Presenter, index: int) -> list[bytes]:
    from ..analysis.snippet import create_snippet
    from ..report.document import format_markdown
    from ..report.model import build_report
    from ..report.rows_csv import format_rows_csv

    evaluation = presenter.evaluation
    if kind in ("csv", "recalibrated"):
        return [block.encode() for block in format_rows_csv(evaluation, is_recalibrated=kind == "recalibrated")]
    if kind == "markdown":
        return [format_markdown(evaluation, is_full=True, language=presenter.formatter.language).encode()]
    if kind == "json":
        return [build_report(evaluation).to_json(indent=1).encode()]
    return [create_snippet(evaluation.scored[index], index).encode()]
