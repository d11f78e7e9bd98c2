"""Each part of the analysis as a lead sentence and tables, with detail and caveats one level deeper."""

import math
from collections.abc import Callable, Sequence

from ..analysis import breakdowns
from ..analysis.libraries import score_as_libraries
from ..core.scores import PerScore, ScoredForecasts
from ..i18n import create_message
from .calibration_sections import present_calibration, present_overlay, present_recalibration
from .comparison_sections import present_comparison, present_leaderboard
from .section_view import SCORE_COLUMNS, SectionView, attach_interval, describe_shortage
from .views import Presenter, TableView


def present_intervals(presenter: Presenter, scored: ScoredForecasts) -> SectionView:
    analysis = presenter.evaluation.get_analysis(scored)
    bounds = (analysis.intervals.log_loss, analysis.intervals.brier)
    texts = PerScore(*(presenter.translate("interval", **vars(interval)) if interval else "" for interval in bounds))
    too_few = analysis.intervals.too_few
    return SectionView(presenter.formatter.format(describe_shortage(too_few)) if too_few else "", intervals=texts)


def present_thresholds(presenter: Presenter, scored: ScoredForecasts) -> SectionView | None:
    analysis, threshold = presenter.evaluation.get_analysis(scored), presenter.conventions.threshold
    if not analysis.has_enough_rows:
        return None
    decisions, caveats = analysis.decide(threshold), [presenter.translate("caveat.thresholds")]
    values = {"accuracy": decisions.accuracy, "majority": decisions.majority_accuracy}
    if (counts := decisions.confusion) is None:
        table = presenter.create_table(
            "decisions", ["macro_auc:score", "macro_f1:score"], [[analysis.auc, decisions.f1]]
        )
        return SectionView(presenter.translate("thresholds.top", **values), [table], caveats=caveats)
    measures = [
        attach_interval(analysis.auc, analysis.auc_interval, "ratio"),
        decisions.precision,
        decisions.recall,
        decisions.specificity,
        decisions.f1,
        decisions.net_benefit,
    ]
    columns = [
        "auc:ratio",
        "precision:percent",
        "recall:percent",
        "specificity:percent",
        "f1:ratio",
        "net_benefit:score",
    ]
    confusion = [
        [create_message("thresholds.yes"), counts.hits, counts.false_alarms],
        [create_message("thresholds.no"), counts.misses, counts.rejections],
    ]
    cost_ratio = float(f"{(1 - threshold) / threshold:.3g}") if threshold else math.inf
    return SectionView(
        presenter.translate("thresholds.lead", threshold=threshold, **values),
        [presenter.create_table("decisions", columns, [measures])],
        [presenter.create_table("confusion", ["decision", "happened:count", "did_not:count"], confusion)],
        [presenter.translate("thresholds.costs", ratio=cost_ratio), *caveats],
        benefit_curve=analysis.benefit_curve,
        threshold=threshold,
    )


def present_breakdowns(presenter: Presenter, scored: ScoredForecasts) -> SectionView | None:
    dataset, primary = presenter.dataset, presenter.conventions.primary
    groups = sorted(breakdowns.score_groups(scored, dataset.get_groups()), key=lambda group: group[primary])
    if not groups and not presenter.evaluation.get_analysis(scored).has_enough_rows:
        return None
    classes, is_binary = breakdowns.score_classes(scored), len(scored.forecasts.classes) == 2
    macro = create_message("breakdowns.macro")

    def create_table(
        name: str, columns: list[str], rows: Sequence[Sequence[object]], scores: Sequence[PerScore[float]]
    ) -> TableView:
        return presenter.create_table(
            name,
            [*columns, *SCORE_COLUMNS],
            ([*row, s.log_loss, s.brier] for row, s in zip(rows, scores, strict=False)),
        )

    outcome_rows = [*((item.name, item.n) for item in classes.by_outcome), *[(macro, None)] * (not is_binary)]
    tables = [
        create_table("outcomes", ["outcome", "n:count"], outcome_rows, [*classes.by_outcome, classes.macro_average])
    ]
    if groups:
        group_rows = [[group.name, group.n, group.events][: 2 + is_binary] for group in groups]
        tables.insert(
            0, create_table("groups", ["group", "n:count", "events:count"][: 2 + is_binary], group_rows, groups)
        )
    worst = max(groups or classes.by_outcome, key=lambda item: item[primary])
    code = f"breakdowns.worst_group.{presenter.conventions.aggregate}" if groups else "breakdowns.worst_outcome"
    section = SectionView(
        presenter.translate(code, name=worst.name, value=worst[primary], score=presenter.primary_name), tables
    )
    if average := classes.against_rest_macro_average:
        section.details = [
            create_table(
                "against_rest",
                ["class"],
                [*([item.name] for item in classes.against_rest), [macro]],
                [*classes.against_rest, average],
            )
        ]
        section.caveats = [presenter.translate("caveat.macro")]
    if dataset.get_dates():
        section.running = breakdowns.compute_running_scores(scored, dataset)
    elif "date" in dataset.columns:
        section.caveats.append(presenter.translate("caveat.unclear_dates", column=dataset.columns["date"]))
    return section


def present_libraries(presenter: Presenter, scored: ScoredForecasts) -> SectionView | None:
    tools = score_as_libraries(scored)
    if not (differing_count := sum(bool(tool.causes) for tool in tools)):
        return None
    rows = (
        [
            tool.name,
            tool.log_loss,
            [create_message(f"cause.{cause}", floor=f"{tool.floor:.2g}") for cause in tool.causes or ["none"]],
        ]
        for tool in tools
    )
    table = presenter.create_table("libraries", ["tool", "log_loss:score", "cause"], rows)
    return SectionView(
        presenter.translate("libraries.differ", n=differing_count, total=len(tools)),
        [table],
        caveats=[presenter.translate("caveat.libraries")],
    )


# A section is None where the data does not support it.
SECTIONS: dict[str, Callable[[Presenter, ScoredForecasts], SectionView | None]] = {
    "intervals": present_intervals,
    "leaderboard": present_leaderboard,
    "overlay": present_overlay,
    "calibration": present_calibration,
    "recalibration": present_recalibration,
    "comparison": present_comparison,
    "thresholds": present_thresholds,
    "breakdowns": present_breakdowns,
    "libraries": present_libraries,
}
