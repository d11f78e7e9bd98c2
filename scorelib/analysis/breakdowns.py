"""The scores by group, by class and over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, sample_evenly, sum_by_code
from ..core.forecasts import Dataset, Grouping
from ..core.scores import SCORES, PerScore, ScoredForecasts, compute_penalties
from ..progress import track_progress

MAX_RUNNING_POINTS = 120


@dataclass
class NamedScores(PerScore[float]):
    name: str


@dataclass
class GroupScores(NamedScores):
    n: int
    # How many of the rows were events. None with more than two classes.
    events: float | None


@dataclass
class ClassScores:
    by_outcome: list[GroupScores]
    macro_average: PerScore[float]
    against_rest: list[NamedScores]
    against_rest_macro_average: PerScore[float] | None


@dataclass
class RunningScores:
    # The date column, or None for row order.
    by: str | None
    # The date column, if its order is ambiguous.
    unclear_dates: str | None
    points: list[GroupScores]


def sum_scores(scored: ScoredForecasts, codes: Ints, code_count: int = 0) -> Floats:
    """For each code (columns): weighted log loss, weighted Brier score, weight, cases and events (rows)."""
    weights, counts, events = scored.weights, scored.forecasts.counts, scored.forecasts.get_indicator(1)
    penalties = (scored.penalties[s] if weights is None else scored.penalties[s] * weights for s in SCORES)
    columns = (*penalties, weights, counts, events if counts is None else events * counts)
    return np.array([sum_by_code(codes, values, code_count) for values in columns])


def _list_scores(
    scored: ScoredForecasts, sums: Floats, names: Sequence[str], *, is_mean: bool = True
) -> list[GroupScores]:
    is_binary = len(scored.forecasts.classes) == 2
    return [
        GroupScores(
            log_loss / weight**is_mean, brier / weight**is_mean, name, round(count), events if is_binary else None
        )
        for (log_loss, brier, weight, count, events), name in zip(sums.T.tolist(), names, strict=False)
        if count
    ]


def _average(items: Sequence[PerScore[float]]) -> PerScore[float]:
    return PerScore(*(sum(item[score] for item in items) / len(items) for score in SCORES))


def score_groups(scored: ScoredForecasts, groups: Grouping | None) -> list[GroupScores]:
    if groups is None:
        return []
    sums = sum_scores(scored, groups.codes[scored.forecasts.dataset_rows])
    return _list_scores(scored, sums, groups.names, is_mean=scored.conventions.aggregate == "mean")


def score_classes(scored: ScoredForecasts) -> ClassScores:
    """The scores on each class's own rows and, with more than two, of each class against the rest."""
    forecasts, against_rest = scored.forecasts, []
    by_outcome = _list_scores(scored, sum_scores(scored, forecasts.outcomes_with_ties), [*forecasts.classes, "½"])
    for index, name in enumerate(track_progress(forecasts.classes if len(forecasts.classes) > 2 else ())):
        binary = forecasts.to_one_vs_rest(index)
        log_loss, brier = (scored.aggregate(compute_penalties(binary, scored.conventions, score)) for score in SCORES)
        against_rest.append(NamedScores(log_loss, brier, name))
    return ClassScores(by_outcome, _average(by_outcome), against_rest, _average(against_rest) if against_rest else None)


def compute_running_scores(scored: ScoredForecasts, dataset: Dataset) -> RunningScores:
    """The mean scores so far, by date or else by row."""
    rows, dates, date_column = scored.forecasts.dataset_rows, dataset.get_dates(), dataset.columns.get("date")
    if dates:
        sums = sum_scores(scored, dates.codes[rows])
        ends: Ints = np.flatnonzero(sums[3])
        ends = ends[sample_evenly(len(ends), MAX_RUNNING_POINTS)]
        points = _list_scores(scored, np.cumsum(sums, axis=1)[:, ends], [dates.names[code] for code in ends.tolist()])
        return RunningScores(date_column, None, points)
    ends = sample_evenly(len(scored), MAX_RUNNING_POINTS)
    sums = sum_scores(scored, np.repeat(np.arange(len(ends)), np.diff(ends, prepend=-1)))
    return RunningScores(
        None, date_column, _list_scores(scored, np.cumsum(sums, axis=1), list(map(str, dataset.lines[rows[ends]])))
    )
