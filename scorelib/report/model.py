"""The report: every result as typed values. docs/reference.md describes each key."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import __version__
from ..analysis import breakdowns
from ..analysis.calibration import Calibration
from ..analysis.comparison import Advantage, Comparison, Ranking, compute_advantage
from ..analysis.decomposition import Decomposition
from ..analysis.design import Interval
from ..analysis.intervals import Intervals
from ..analysis.libraries import LibraryScore, score_as_libraries
from ..analysis.recalibration import Recalibration
from ..analysis.snippet import create_snippet
from ..analysis.thresholds import BenefitPoint, Decisions
from ..core.forecasts import Exclusion
from ..core.scores import Baselines, PerScore
from ..options import Options, format_args
from ..progress import track_progress
from .document import format_markdown, format_text
from .evaluation import Evaluation
from .serialization import serialize_json


@dataclass
class RowPenalties(PerScore[float]):
    line: int


@dataclass(kw_only=True, repr=False)
class ForecasterReport(Decisions):
    name: str
    n: int
    n_left_out: int
    log_loss: float
    brier: float
    log_loss_unclipped: float
    clipped: int
    baselines: Baselines
    skill: PerScore[float | None]
    advantage: Advantage | None
    class_shares: list[float]
    intervals: Intervals
    calibration: Calibration | None
    recalibration: Recalibration | None
    decomposition: Decomposition
    auc: float | None
    auc_interval: Interval | None
    benefit_curve: list[BenefitPoint]
    groups: list[breakdowns.GroupScores]
    classes: breakdowns.ClassScores
    running: breakdowns.RunningScores | None
    libraries: list[LibraryScore]
    snippet: str
    rows: list[RowPenalties] | None

    def __repr__(self) -> str:
        return f"ForecasterReport(name={self.name!r}, n={self.n}, log_loss={self.log_loss}, brier={self.brier}, …)"


@dataclass
class LeftOut:
    count: int
    reasons: list[Exclusion]


@dataclass
class StatedConventions:
    base: str
    clip: float | None
    brier: str
    aggregate: str
    weight: str | None
    balance: bool
    classes: list[str]
    positive: str
    primary: str
    threshold: float
    baseline: str | None


@dataclass(repr=False)
class Report:
    """Everything that the page shows. A notebook displays its summary."""

    version: str
    forecasters: list[ForecasterReport]
    ranking: Ranking | None
    comparisons: list[Comparison]
    left_out: LeftOut
    conventions: StatedConventions
    spec: Options | None
    _evaluation: Evaluation = field(compare=False)

    def to_json(self, indent: int | None = None) -> str:
        return serialize_json({key: value for key, value in vars(self).items() if key != "_evaluation"}, indent)

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON: infinity is "Infinity", and an undefined value is None."""
        result: dict[str, Any] = json.loads(self.to_json())
        return result

    def to_markdown(self, *, full: bool = False) -> str:
        """The summary or, with `full`, every section."""
        return format_markdown(self._evaluation, is_full=full)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return format_text(self._evaluation, is_full=False)


def build_report(evaluation: Evaluation, *, has_rows: bool = False) -> Report:
    dataset, conventions, first = evaluation.dataset, evaluation.conventions, evaluation.dataset.forecasters[0]
    stated = StatedConventions(
        base=conventions.get_base_name(),
        clip=conventions.clip,
        brier=conventions.get_brier_scale(len(first.classes)),
        aggregate=conventions.aggregate,
        weight=dataset.columns.get("weight"),
        balance=conventions.balance,
        classes=list(first.classes),
        positive=first.classes[first.event or 0],
        primary=conventions.primary,
        threshold=conventions.threshold,
        baseline=conventions.baseline or None,
    )
    flags = {name: value for name, value in dataset.spec.items() if value} | {"no_inference": True}
    return Report(
        __version__,
        [_report_forecaster(evaluation, index, has_rows) for index in track_progress(range(len(evaluation.scored)))],
        *evaluation.comparison,
        LeftOut(sum(exclusion["count"] for exclusion in dataset.exclusions), dataset.exclusions),
        stated,
        {**dataset.spec, "args": format_args(flags | conventions.to_options())} if dataset.spec else None,
        evaluation,
    )


def _report_forecaster(evaluation: Evaluation, index: int, has_rows: bool) -> ForecasterReport:
    dataset, scored, baseline = evaluation.dataset, evaluation.scored[index], evaluation.get_baseline()
    analysis, advantage = evaluation.get_analysis(scored), baseline and compute_advantage(dataset, scored, baseline)
    row_columns = (scored.penalties.log_loss, scored.penalties.brier, dataset.lines[scored.forecasts.dataset_rows])
    return ForecasterReport(
        name=scored.forecasts.name,
        n=scored.forecasts.case_count,
        n_left_out=dataset.excluded_counts.get(scored.forecasts.name, 0),
        log_loss=scored.totals.log_loss,
        brier=scored.totals.brier,
        log_loss_unclipped=scored.aggregate(scored.unclipped_penalties),
        clipped=int(np.count_nonzero(scored.is_clipped)),
        baselines=scored.baselines,
        skill=advantage.skill if advantage else scored.skill,
        advantage=advantage or None,
        class_shares=scored.class_shares.tolist(),
        intervals=analysis.intervals,
        calibration=analysis.calibration,
        recalibration=analysis.recalibration,
        decomposition=analysis.decomposition,
        auc=analysis.auc,
        auc_interval=analysis.auc_interval,
        benefit_curve=analysis.benefit_curve,
        groups=breakdowns.score_groups(scored, dataset.get_groups()),
        classes=breakdowns.score_classes(scored),
        running=breakdowns.compute_running_scores(scored, dataset) if analysis.has_enough_rows else None,
        libraries=score_as_libraries(scored),
        snippet=create_snippet(scored, index),
        rows=list(map(RowPenalties, *(column.tolist() for column in row_columns))) if has_rows else None,
        **vars(analysis.decide(evaluation.conventions.threshold)),
    )
