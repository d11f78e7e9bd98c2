"""The leaderboard, and the comparison of pairs."""

from collections.abc import Sequence

from ..analysis.comparison import Comparison, compute_advantage
from ..analysis.design import Interval
from ..core.scores import ScoredForecasts
from ..i18n import create_message
from .section_view import SCORE_COLUMNS, SectionView, attach_interval, describe_shortage
from .views import Presenter


def present_leaderboard(presenter: Presenter, _: ScoredForecasts) -> SectionView:
    evaluation, shared = presenter.evaluation, presenter.evaluation.ranked_rows
    ranking, indexes = evaluation.comparison[0], evaluation.order[: presenter.max_rows]

    def list_cells(index: int) -> list[object]:
        name, totals = evaluation.names[index], evaluation.ranked_totals[index]
        analysis = evaluation.get_analysis((shared.members if shared else evaluation.scored)[index])
        standing = "contender" if ranking and name in ranking.contenders else "behind"
        return [
            name,
            attach_interval(totals.log_loss, analysis.intervals.log_loss),
            attach_interval(totals.brier, analysis.intervals.brier),
            analysis.auc,
            analysis.diagnosis and create_message(f"diagnosis.word.{analysis.diagnosis.summary}"),
            shared and create_message(f"standing.{'leader' if index == indexes[0] else standing}"),
        ]

    # The rows past the limit are only counted.
    rows: list[Sequence[object]] = [*map(list_cells, indexes), *[()] * (len(evaluation.order) - len(indexes))]
    columns = ["forecaster", *SCORE_COLUMNS, "auc:ratio", "calibration", "standing"]
    table = presenter.create_table("leaderboard", columns, rows)
    if not (ranking and shared):
        return SectionView(presenter.translate("comparison.nothing_shared"), [table])
    first, second = (entry[presenter.conventions.primary] for entry in ranking.order[:2])
    state = "winner" if ranking.winner else "tied" if first == second else "early" if ranking.too_few else "no_winner"
    state = "clipping_decides" if ranking.clipping_decides and presenter.conventions.primary == "log_loss" else state
    contenders = ranking.contenders if len(ranking.contenders) < 6 else [*ranking.contenders[:4], "…"]
    values = {"name": ranking.order[0].name, "n": ranking.n, "score": presenter.primary_name, "others": contenders}
    lead = [presenter.translate(f"comparison.{state}", **values)]
    lead += [presenter.translate("comparison.scores_disagree")] * ranking.scores_disagree
    return SectionView(" ".join(lead), [table])


def present_comparison(presenter: Presenter, scored: ScoredForecasts) -> SectionView | None:
    (ranking, pairs), primary = presenter.evaluation.comparison, presenter.conventions.primary
    if ranking is None:
        return None

    def list_cells(pair: Comparison) -> list[object]:
        low, high, name = pair.adjusted_low, pair.adjusted_high, create_message("comparison.pair", a=pair.a, b=pair.b)
        interval = None if low is None or high is None else Interval(low, high)
        reason = "clipping" if pair.clipping_decides and primary == "log_loss" else "unclear"
        verdict = pair.winner or create_message(f"comparison.{'too_few' if pair.too_few else reason}")
        return [name, verdict, attach_interval(pair[primary].difference, interval), pair.adjusted_p_value, pair.n]

    table = presenter.create_table(
        "pairs", ["pair", "better", "difference:score", "adjusted_p:p", "n:count"], map(list_cells, pairs)
    )
    section = SectionView(
        presenter.translate("comparison.lead", n=sum(bool(pair.winner) for pair in pairs), total=len(pairs)), [table]
    )
    section.caveats = [presenter.translate("caveat.comparison", n=ranking.pairs)]
    section.caveats += [presenter.formatter.format(describe_shortage(ranking.too_few))] if ranking.too_few else []
    baseline = presenter.evaluation.get_baseline()
    if baseline is not None and baseline is not scored:
        section.advantage = advantage = compute_advantage(presenter.dataset, scored, baseline)
        values = vars(advantage) | vars(advantage.skill)
        section.lead = presenter.translate("comparison.skill", name=scored.forecasts.name, **values)
        if groups := sorted(advantage.by_group, key=lambda group: -group[primary]):
            rows, columns = ([group.name, group.log_loss, group.brier] for group in groups), ["group", *SCORE_COLUMNS]
            section.tables.append(presenter.create_table("advantage", columns, rows, subject=advantage.baseline))
    return section
