"""Rank forecasters on the rows that they share, and test their differences in pairs."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, compute_mean, sample_evenly
from ..core.forecasts import Dataset, Grouping
from ..core.scores import SCORES, PerScore, ScoredForecasts
from ..progress import track_progress
from .breakdowns import MAX_RUNNING_POINTS, NamedScores, sum_scores
from .design import SIGNIFICANCE, StandardError
from .shared_rows import SharedRows

# Past this many forecasters only the leader's pairs are listed.
_MAX_FORECASTERS_FOR_ALL_PAIRS = 30
# Differences this small are rounding, as between 0.7 and 70%.
_ROUNDING_ERROR = 1e-14


@dataclass
class PairedTest:
    """The mean of a − b, with the plain paired t interval."""

    difference: float
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


@dataclass
class Comparison(PerScore[PairedTest]):
    a: str
    b: str
    n: int
    units: int
    too_few: str | None
    clipping_decides: bool
    # These four are about the primary score, and agree with each other.
    winner: str | None = None
    adjusted_p_value: float | None = None
    adjusted_low: float | None = None
    adjusted_high: float | None = None


@dataclass
class Ranking:
    n: int
    order: list[NamedScores]
    pairs: int
    # Those whom the leader has not clearly beaten.
    contenders: list[str]
    winner: str | None = None
    units: int = 0
    too_few: str | None = None
    scores_disagree: bool = False
    clipping_decides: bool = False


@dataclass
class Advantage:
    """How much lower the scores are than a baseline forecaster's, on the rows that the two share."""

    baseline: str
    n: int
    skill: PerScore[float | None]
    # Cumulative totals.
    by_date: list[NamedScores]
    by_group: list[NamedScores]


def compare_forecasters(
    shared: SharedRows, everyone: list[ScoredForecasts], order: list[int]
) -> tuple[Ranking, list[Comparison]]:
    """`order` holds the indexes of `everyone`, best first."""
    primary, pair_count = everyone[0].conventions.primary, math.comb(len(everyone), 2)
    if len(everyone) <= _MAX_FORECASTERS_FOR_ALL_PAIRS:
        pairs = list(itertools.combinations(range(len(everyone)), 2))
    else:
        pairs = sorted((min(order[0], other), max(order[0], other)) for other in order[1:])
    is_complete = all(len(member) == len(scored) for member, scored in zip(shared.members, everyone, strict=True))
    tested: list[tuple[Comparison, list[StandardError]]] = []
    for a, b in track_progress(pairs):
        pair_rows, a, b = (
            (shared, a, b) if is_complete else (SharedRows(shared.dataset, [everyone[a], everyone[b]]), 0, 1)
        )
        if pair_rows.case_count:
            tested.append(_compare_pair(pair_rows, a, b))
    _select_winners(tested, primary, pair_count)
    comparisons = [comparison for comparison, _ in tested]
    if not shared.case_count:
        return Ranking(0, [], pair_count, []), comparisons
    names, totals, leader = [scored.forecasts.name for scored in everyone], shared.totals, order[0]
    beaten = {name for pair in comparisons if pair.winner == names[leader] for name in (pair.a, pair.b)}
    contenders = [names[index] for index in order[1:] if names[index] not in beaten]
    is_clipping_decisive = any(_does_clipping_decide(shared, leader, other) for other in order[1:])
    ranking = Ranking(
        n=shared.case_count,
        order=[NamedScores(totals[index].log_loss, totals[index].brier, names[index]) for index in order],
        pairs=pair_count,
        contenders=contenders,
        winner=None if contenders or (is_clipping_decisive and primary == "log_loss") else names[leader],
        units=shared.design.unit_count,
        too_few=shared.too_few,
        scores_disagree=any(totals[leader][s] > min(total[s] for total in totals) + _ROUNDING_ERROR for s in SCORES),
        clipping_decides=is_clipping_decisive,
    )
    return ranking, comparisons


def _compare_pair(shared: SharedRows, a: int, b: int) -> tuple[Comparison, list[StandardError]]:
    """The comparison, and the guarded standard errors of its primary score's difference."""
    design, tests = shared.design, []
    guarded_errors: list[StandardError] = []
    for score in SCORES:
        with np.errstate(invalid="ignore"):
            differences = shared.penalties[a][score] - shared.penalties[b][score]
            tests.append(test := PairedTest(compute_mean(differences, design.weights)))
            if design.unit_count < 2 or not math.isfinite(test.difference):
                continue
            errors = design.estimate_errors(differences)
            test.low, test.high = (test.difference + sign * errors[0].get_half_width() for sign in (-1, 1))
            if max(abs(test.difference), errors[0].value) >= _ROUNDING_ERROR:
                test.p_value = errors[0].get_p_value(test.difference)
                if score == shared.members[a].conventions.primary:
                    guarded_errors = [*errors, design.compute_model_error(_compute_null_deviations(shared, a, b))]
    names = (shared.members[a].forecasts.name, shared.members[b].forecasts.name)
    comparison = Comparison(
        tests[0],
        tests[1],
        *names,
        shared.case_count,
        design.unit_count,
        shared.too_few,
        _does_clipping_decide(shared, a, b),
    )
    return comparison, guarded_errors


def _compute_null_deviations(shared: SharedRows, a: int, b: int) -> Floats:
    """The standard deviation of each row's difference if neither forecaster is better on that row.

    The outcome then follows the mixture of the two forecasts under which the mean difference is zero.
    For two classes its variance is −d₀·d₁.
    """
    differences = shared.get_penalty_matrix(a) - shared.get_penalty_matrix(b)
    if len(differences) == 2:
        variances = -differences[0] * differences[1]
    else:
        weighted_a, weighted_b = (
            shared.align(i, shared.members[i].forecasts.probabilities.T) * differences for i in (a, b)
        )
        gain_a, gain_b = np.maximum(-weighted_a.sum(axis=0), 0) + 1e-30, np.maximum(weighted_b.sum(axis=0), 0) + 1e-30
        variances = ((gain_b * weighted_a + gain_a * weighted_b) * differences).sum(axis=0) / (gain_a + gain_b)
    # fmax turns the NaN of two equal infinite penalties into 0.
    deviations: Floats = np.copysign(np.sqrt(np.fmax(variances, 0)), differences[0]).astype(np.float64)
    return deviations


def _select_winners(tested: list[tuple[Comparison, list[StandardError]]], primary: str, pair_count: int) -> None:
    """Holm's method keeps the chance of any false winner at 5%, however many pairs there are.

    Each interval has the level of the step that decides its pair, so it excludes 0 exactly when there is a winner.
    """
    eligible = [
        (max(error.get_p_value(pair[primary].difference) for error in errors), pair, errors)
        for pair, errors in tested
        if errors and not pair.too_few and not (pair.clipping_decides and primary == "log_loss")
    ]
    adjusted, winner_count = 0.0, 0
    for rank, (p_value, pair, errors) in enumerate(sorted(eligible, key=lambda item: item[0])):
        difference = pair[primary].difference
        pair.adjusted_p_value = adjusted = max(adjusted, min(1.0, (pair_count - rank) * p_value))
        half_width = max(error.get_half_width(SIGNIFICANCE / (pair_count - winner_count)) for error in errors)
        pair.adjusted_low, pair.adjusted_high = difference - half_width, difference + half_width
        if adjusted <= SIGNIFICANCE:
            pair.winner, winner_count = pair.a if difference < 0 else pair.b, winner_count + 1


def _does_clipping_decide(shared: SharedRows, a: int, b: int) -> bool:
    """Whether another ε would reverse the pair's order on log loss: none at all, or the mild 0.01."""
    if not (shared.members[a].is_clipped.any() or shared.members[b].is_clipped.any()):
        return False
    variants = []
    for member in (shared.members[a], shared.members[b]):
        penalties, mild_penalty = member.penalties.log_loss, -math.log(0.01, member.conventions.base)
        mild = np.where(member.is_clipped, np.minimum(penalties, mild_penalty), penalties)
        variants.append([member.aggregate(values) for values in (penalties, mild, member.unclipped_penalties)])
    return len({left < right for left, right in zip(*variants, strict=True) if abs(left - right) > _ROUNDING_ERROR}) > 1


def compute_advantage(dataset: Dataset, scored: ScoredForecasts, baseline: ScoredForecasts) -> Advantage:
    shared, name = SharedRows(dataset, [scored, baseline]), baseline.forecasts.name
    if not shared.case_count:
        return Advantage(name, 0, PerScore(None, None), [], [])

    def list_advantages(grouping: Grouping | None, *, is_cumulative: bool) -> list[NamedScores]:
        if grouping is None:
            return []
        sums, baseline_sums = (
            sum_scores(m, grouping.codes[m.forecasts.dataset_rows], len(grouping.names)) for m in shared.members
        )
        codes = np.flatnonzero(sums[3] + baseline_sums[3])
        with np.errstate(invalid="ignore"):
            gains = (baseline_sums - sums)[:2, codes]
            gains = np.cumsum(gains, axis=1) if is_cumulative else gains
        shown = sample_evenly(len(codes), MAX_RUNNING_POINTS if is_cumulative else len(codes))
        return list(map(NamedScores, *gains[:, shown].tolist(), (grouping.names[code] for code in codes[shown])))

    totals, baseline_totals = shared.totals
    skill = PerScore(*(1 - totals[s] / baseline_totals[s] if baseline_totals[s] else None for s in SCORES))
    by_date = list_advantages(dataset.get_dates(), is_cumulative=True)
    return Advantage(
        name, shared.case_count, skill, by_date, list_advantages(dataset.get_groups(), is_cumulative=False)
    )
