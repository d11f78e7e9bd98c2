"""A dataset under some conventions. Each result is computed on first use, so the headline waits for nothing else."""

from functools import cached_property
from typing import TYPE_CHECKING

from ..core.conventions import Conventions
from ..core.forecasts import Dataset
from ..core.scores import PerScore, ScoredForecasts
from ..errors import InputError, create_choice
from ..i18n import create_message

if TYPE_CHECKING:
    from ..analysis.comparison import Comparison, Ranking
    from ..analysis.forecaster import ForecasterAnalysis
    from ..analysis.shared_rows import SharedRows


class Evaluation:
    """The analysis is imported where it is first needed, because the page's first result needs none of it."""

    def __init__(self, dataset: Dataset, conventions: Conventions) -> None:
        self.dataset, self.conventions = dataset, conventions
        self.names = [forecasts.name for forecasts in dataset.forecasters]
        if conventions.balance and any(forecasts.ties is not None for forecasts in dataset.forecasters):
            raise InputError("balance_ties", choices=[create_choice("ties", "drop")])
        if conventions.baseline and conventions.baseline not in self.names:
            allowed = [create_message("column.named", name=name) for name in self.names[:12]]
            raise InputError("bad_option", option="baseline", value=conventions.baseline, allowed=allowed)
        self.scored = [ScoredForecasts(forecasts, conventions) for forecasts in dataset.forecasters]
        self._analyses: dict[ScoredForecasts, ForecasterAnalysis] = {}
        self._last_used: ScoredForecasts | None = None

    def get_analysis(self, scored: ScoredForecasts) -> "ForecasterAnalysis":
        from ..analysis.forecaster import ForecasterAnalysis

        if self._last_used is not None and self._last_used is not scored:
            self._analyses[self._last_used].release_arrays()
        self._last_used = scored
        if scored not in self._analyses:
            self._analyses[scored] = ForecasterAnalysis(self.dataset, scored)
        return self._analyses[scored]

    def get_baseline(self) -> ScoredForecasts | None:
        return self.scored[self.names.index(self.conventions.baseline)] if self.conventions.baseline else None

    @cached_property
    def shared_rows(self) -> "SharedRows | None":
        if not self.dataset.is_comparable:
            return None
        from ..analysis.shared_rows import SharedRows

        return SharedRows(self.dataset, self.scored)

    @property
    def ranked_rows(self) -> "SharedRows | None":
        """The rows that all forecasters share, if there are any."""
        return self.shared_rows if self.shared_rows and self.shared_rows.case_count else None

    @cached_property
    def ranked_totals(self) -> list[PerScore[float]]:
        """Each forecaster's scores on the shared rows or, without any, on its own."""
        return self.ranked_rows.totals if self.ranked_rows else [scored.totals for scored in self.scored]

    @cached_property
    def order(self) -> list[int]:
        """The forecasters' indexes, best first."""
        return sorted(range(len(self.scored)), key=lambda index: self.ranked_totals[index][self.conventions.primary])

    @cached_property
    def comparison(self) -> "tuple[Ranking | None, list[Comparison]]":
        from ..analysis.comparison import compare_forecasters

        return compare_forecasters(self.shared_rows, self.scored, self.order) if self.shared_rows else (None, [])
