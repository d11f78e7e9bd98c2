import random

import numpy as np
import pytest
from scipy import stats

import scorelib
from scorelib.analysis.student_t import compute_critical_value, compute_p_value

from ..support import create_report, format_csv, report_forecaster
from .samples import SEEDS, draw_sample

WIDE = {"forecast": [["A"], ["B"]]}


def format_long_form(rows):
    return "model,id,p,y\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("freedom", [1, 2, 5, 29.5, 1_000, 5_000_000])
def test_students_t_agrees_with_scipy(freedom):
    for alpha in (0.05, 1e-5):
        assert compute_critical_value(freedom, alpha) == pytest.approx(stats.t.isf(alpha / 2, freedom), rel=1e-7)
    for t in (1e-9, 0.3, -1.96, 5, 30):
        assert compute_p_value(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-7)


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_comparison_agrees_with_scipy_in_wide_and_long_form(seed):
    a, y, _, _ = draw_sample(seed)
    b, is_shared = np.random.default_rng(seed).permutation(a), np.arange(len(a)) % 7 > 0
    expected = stats.ttest_rel(((a - y) ** 2)[is_shared], ((b - y) ** 2)[is_shared])
    rows = [("A", index, a[index], y[index]) for index in range(len(a))]
    rows += [("B", index, b[index], y[index]) for index in np.flatnonzero(is_shared)[::-1]]
    wide = format_csv(A=a, B=np.where(is_shared, b, np.nan), y=y)
    for report in (create_report(wide, **WIDE), create_report(format_long_form(rows))):
        (pair,) = report["comparisons"]
        actual = [pair["n"], *(pair["brier"][key] for key in ("low", "high", "p_value"))]
        assert actual == pytest.approx([is_shared.sum(), *expected.confidence_interval(), expected.pvalue])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pair_has_a_winner_exactly_when_its_interval_excludes_zero(seed):
    p, y, options, _ = draw_sample(seed)
    rng = np.random.default_rng(seed)
    forecasts = {str(index): (p + rng.normal(0, 0.05 * index, len(p))).clip(0.02, 0.98) for index in range(5)}
    for pair in scorelib.evaluate(y, forecasts, **options).comparisons:
        assert (
            (pair.winner is not None) == (pair.adjusted_low * pair.adjusted_high > 0) == (pair.adjusted_p_value <= 0.05)
        )


def test_repeating_rows_under_one_id_adds_no_certainty():
    a, y, _, _ = draw_sample(4)
    ids, b = np.arange(len(a)), a[::-1]
    once = create_report(format_csv(id=ids, A=a, B=b, y=y), **WIDE)
    wide = format_csv(id=np.tile(ids, 5), A=np.tile(a, 5), B=np.tile(b, 5), y=np.tile(y, 5))
    long_form = format_csv(
        model=["A"] * 3 * len(a) + ["B"] * len(a), id=np.tile(ids, 4), p=[*a, *a, *a, *b], y=np.tile(y, 4)
    )
    for repeated in (create_report(wide, **WIDE), create_report(long_form)):
        assert repeated["comparisons"][0]["log_loss"] == pytest.approx(once["comparisons"][0]["log_loss"])
        actual, expected = (report["forecasters"][0] for report in (repeated, once))
        assert actual["intervals"]["brier"] == pytest.approx(expected["intervals"]["brier"])
        assert actual["calibration"]["slope"] == pytest.approx(expected["calibration"]["slope"])


@pytest.mark.parametrize("options", [{}, {"balance": True}, {"aggregate": "sum"}])
def test_repeating_some_answers_changes_no_comparison(options):
    a, y, _, _ = draw_sample(5)
    rows = [(name, index, p[index], y[index]) for name, p in (("A", a), ("B", a[::-1])) for index in range(len(a))]
    repeats = random.Random(5).choices(rows[:9], k=200)
    once, repeated = (create_report(format_long_form(table), **options) for table in (rows, rows + repeats))
    assert repeated["comparisons"][0]["brier"] == pytest.approx(once["comparisons"][0]["brier"])
    assert repeated["ranking"]["order"] == [pytest.approx(entry) for entry in once["ranking"]["order"]]


def test_a_winner_is_named_only_on_enough_evidence():
    y = np.arange(200) % 2
    good, poor = np.abs(y - np.linspace(0.1, 0.4, 200)), np.full(200, 0.45)
    assert scorelib.evaluate(y, {"A": poor, "B": good}).ranking.winner == "B"
    assert scorelib.evaluate(y[:10], {"A": poor[:10], "B": good[:10]}).ranking.winner is None
    ranking = scorelib.evaluate(y, {"A": poor, "B": good, "C": good}).ranking
    assert (ranking.winner, ranking.contenders) == (None, ["C"])


@pytest.mark.parametrize(("last", "leader", "is_flagged"), [(0.0, "meek", True), (0.9, "sure", False)])
def test_disagreement_and_clipping_are_pointed_out(last, leader, is_flagged):
    ranking = scorelib.evaluate([1] * 40, {"sure": [0.99] * 39 + [last], "meek": [0.6] * 40}).ranking
    assert (ranking.order[0].name, ranking.scores_disagree, ranking.clipping_decides) == (
        leader,
        is_flagged,
        is_flagged,
    )


def test_the_advantage_over_a_baseline_by_date_and_group():
    forecasts = {"A": [0.9, 0.2, 0.4], "B": [0.5] * 3}
    report = scorelib.evaluate([1, 0, 1], forecasts, baseline="B", dates=[3, 1, 2], groups=["x", "x", "y"])
    advantage = report.forecasters[0].advantage
    assert [point.brier for point in advantage.by_date] == pytest.approx([0.21, 0.10, 0.34])
    assert [group.brier for group in advantage.by_group] == pytest.approx([0.45, -0.11])
    assert advantage.skill.brier == pytest.approx(0.34 / 0.75)


@pytest.mark.parametrize(
    ("p", "y", "reason"),
    [
        ([0.4] * 29, [1, 0] * 14 + [1], "rows"),
        ([0.05] * 100, [1] * 5 + [0] * 95, "events"),
        ([0.99, 0.01] * 50, [1, 0] * 50, "misses"),
    ],
)
def test_too_little_data_gives_a_reason_and_no_interval(p, y, reason):
    intervals = report_forecaster(format_csv(p=p, y=y))["intervals"]
    assert (intervals["too_few"], intervals["log_loss"]) == (reason, None)
