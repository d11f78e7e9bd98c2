"""One forecaster's analysis. Each part is computed on first use, and shares its intermediate arrays."""

from collections.abc import Iterator
from functools import cached_property

from ..core.forecasts import Dataset, Forecasts
from ..core.scores import ScoredForecasts
from ..progress import track_progress
from . import thresholds
from .calibration import MAX_SMOOTHED_POOLS, Calibration, compute_calibration
from .decomposition import Decomposition, decompose_scores
from .design import Design, Interval
from .diagnosis import Diagnosis, diagnose
from .intervals import Intervals, compute_intervals
from .pooling import Pools
from .recalibration import CalibratorFit, Recalibration, cross_validate


class ForecasterAnalysis:
    def __init__(self, dataset: Dataset, scored: ScoredForecasts) -> None:
        self.dataset, self.scored, self.forecasts = dataset, scored, scored.weighted_forecasts
        self.is_multiclass = len(self.forecasts.classes) > 2
        self.has_enough_rows = self.forecasts.has_enough_rows
        self.target_name = (
            "event" if not self.is_multiclass else "top_label" if self.forecasts.event is None else "class"
        )
        self.is_confidence = dataset.is_confidence or self.target_name == "top_label"

    def release_arrays(self) -> None:
        """Keep only the results, so that many forecasters do not each hold sorted copies of their rows."""
        for name in ("design", "target", "target_design", "pools", "fit"):
            vars(self).pop(name, None)

    @cached_property
    def design(self) -> Design:
        return Design.from_dataset(self.dataset, self.forecasts)

    @cached_property
    def target(self) -> ScoredForecasts:
        """The two-class forecasts that calibration is about."""
        if not self.is_multiclass:
            return self.scored
        event = self.forecasts.event
        return self._score(self.forecasts.to_top_label() if event is None else self.forecasts.to_one_vs_rest(event))

    def _score(self, forecasts: Forecasts) -> ScoredForecasts:
        return ScoredForecasts(forecasts, self.scored.conventions._replace(balance=False))

    @cached_property
    def target_design(self) -> Design:
        return self.design.with_outcomes(self.target.forecasts.outcomes) if self.is_multiclass else self.design

    @cached_property
    def pools(self) -> Pools:
        return Pools.from_forecasts(self.target.weighted_forecasts)

    @cached_property
    def fit(self) -> CalibratorFit:
        return CalibratorFit(self.forecasts)

    @cached_property
    def intervals(self) -> Intervals:
        return compute_intervals(self.scored, self.design)

    def _prepare_test(self, forecasts: Forecasts, pools: Pools | None = None) -> tuple[Forecasts, Design]:
        """Many independent, unweighted rows are tested in narrow pools, which is quicker and hardly differs."""
        is_plain = forecasts.weights is None and forecasts.ties is None and self.design.is_independent
        if len(forecasts) < 10 * MAX_SMOOTHED_POOLS or not is_plain:
            return forecasts, self.design.with_outcomes(forecasts.outcomes)
        counted = (pools or Pools.from_forecasts(forecasts)).coarsen(MAX_SMOOTHED_POOLS).to_counted_rows()
        return counted, Design(counted)

    def _list_classes(self) -> Iterator[Forecasts]:
        return map(
            self.forecasts.to_one_vs_rest, track_progress(range(len(self.forecasts.classes) * self.is_multiclass))
        )

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        if not self.has_enough_rows:
            return None
        # Balanced weights stand for another population than the one that the forecasts were made for.
        return diagnose(
            *self._prepare_test(self.target.weighted_forecasts, self.pools),
            map(self._prepare_test, self._list_classes() if self.target_name == "top_label" else ()),
            is_confidence=self.is_confidence,
            is_tested=not self.scored.conventions.balance,
        )

    @cached_property
    def calibration(self) -> Calibration | None:
        if self.diagnosis is None:
            return None
        fit = CalibratorFit(self.target.forecasts) if self.is_multiclass else self.fit
        return compute_calibration(self.target_name, self.target, self.target_design, self.pools, fit, self.diagnosis)

    @cached_property
    def recalibration(self) -> Recalibration | None:
        if self.diagnosis is None:
            return None
        return cross_validate(
            self.fit, self.scored, self.design, is_miscalibrated=self.diagnosis.verdict != "consistent"
        )

    @cached_property
    def decomposition(self) -> Decomposition:
        if not self.is_multiclass:
            return decompose_scores(self.scored, self.pools)
        binary = self.forecasts.to_one_vs_rest(self.forecasts.event or 0)
        return decompose_scores(self._score(binary), Pools.from_forecasts(binary), binary.classes[1])

    @cached_property
    def auc(self) -> float | None:
        """With more than two classes, the mean over the classes that occur, each against the rest."""
        if not self.is_multiclass:
            return thresholds.compute_auc(self.pools)
        values = [thresholds.compute_auc(Pools.from_forecasts(binary)) for binary in self._list_classes()]
        defined = [value for value in values if value is not None]
        return sum(defined) / len(defined) if defined else None

    @cached_property
    def auc_interval(self) -> Interval | None:
        if self.is_multiclass:
            return None
        return thresholds.compute_auc_interval(self.auc, self.forecasts, self.pools, self.design)

    @cached_property
    def benefit_curve(self) -> list[thresholds.BenefitPoint]:
        return [] if self.is_multiclass else thresholds.compute_benefit_curve(self.pools)

    def decide(self, threshold: float) -> thresholds.Decisions:
        if self.is_multiclass:
            return thresholds.compute_multiclass_decisions(self.forecasts)
        return thresholds.compute_binary_decisions(self.pools, threshold)
