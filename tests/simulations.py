"""Simulates how often each interval covers the truth, and how often each verdict is a false alarm or a true one.

`python3 build.py bench coverage` prints the table in docs/methods.md.
"""

from typing import NamedTuple

import numpy as np
from scipy import signal, special

from scorelib.core.conventions import Conventions
from scorelib.core.forecasts import Dataset, Forecasts, Grouping
from scorelib.report.evaluation import Evaluation


class Setting(NamedTuple):
    unit_count: int
    # The normal distribution of the true log-odds.
    mean: float = 0
    spread: float = 1.5
    class_count: int = 2
    design: str = ""


SETTINGS = {
    "50 rows": Setting(50, spread=1),
    "500 rows": Setting(500),
    "3,000 rows, 1% events": Setting(3_000, mean=-5, spread=1),
    "300 sharp forecasts": Setting(300, spread=5),
    "300 rounded to 0.05, some to 0 and 1": Setting(300, spread=2, design="rounded"),
    "300 rows, log-normal weights": Setting(300, design="weights"),
    "365 autocorrelated days": Setting(365, design="dates"),
    "100 ids of 4 rows": Setting(100, design="ids"),
    "600 cases as counts": Setting(600, design="counts"),
    "500 rows, 10 classes": Setting(500, class_count=10),
}


def _draw_normal(rng, setting, size):
    if setting.design != "dates":
        return rng.normal(size=size)
    return signal.lfilter([0.6], [1, -0.8], rng.normal(size=size + 30))[30:]


def _draw_logits(rng, setting, size):
    if setting.class_count > 2:
        return rng.normal(0, setting.spread, (size, setting.class_count))
    return setting.mean + setting.spread * _draw_normal(rng, setting, size)


def _convert_logits(logits):
    return special.expit(logits) if logits.ndim == 1 else special.softmax(logits, axis=1)


def _draw_outcomes(rng, setting, p):
    uniform = special.ndtr(_draw_normal(rng, setting, len(p)))
    return (uniform < p) * 1 if p.ndim == 1 else (p.cumsum(axis=1)[:, :-1] < uniform[:, None]).sum(axis=1)


def _draw_evaluation(rng, setting, distort, size=None):
    """`distort` turns the true logits into each forecaster's logits."""
    size, design = size or setting.unit_count, setting.design
    logits = _draw_logits(rng, setting, size)
    y = _draw_outcomes(rng, setting, _convert_logits(logits))
    stated = [_convert_logits(values) for values in distort(logits)]
    stated = [(p * 20).round() / 20 for p in stated] if design == "rounded" else stated
    weights, counts, rows = rng.lognormal(0, 0.7, size) if design == "weights" else None, None, np.arange(size)
    if design == "counts":
        stated = [(np.floor(p * 20).clip(0, 19) + 0.5) / 20 for p in stated]
        _, rows, counts = np.unique(np.column_stack((*stated, y)), axis=0, return_index=True, return_counts=True)
        y, weights, counts = y[rows], counts * 1.0, counts * 1.0
    elif design == "ids":
        rows = rows.repeat(4)
        y = y[rows]
    classes = tuple(map(str, range(setting.class_count)))
    event = 1 if setting.class_count == 2 else None
    forecasters = [
        Forecasts(p[rows], y, weights, counts, classes=classes, event=event, name=str(n)) for n, p in enumerate(stated)
    ]
    dataset = Dataset(forecasters, rows, columns={"date": "date"} if design == "dates" else {})
    dataset.get_ids = lambda: rows if design == "ids" else None
    dataset.get_dates = lambda: Grouping(rows, []) if design == "dates" else None
    return Evaluation(dataset, Conventions())


def _compute_rate(flags):
    return float(np.mean(flags)) if len(flags) else None


def simulate_calibrated(setting, run_count):
    """For a calibrated forecaster: each interval's coverage among those printed, and the rate of false diagnoses."""
    rng = np.random.default_rng(1)
    population = _draw_evaluation(rng, setting, lambda logits: [logits], 100_000 if run_count < 500 else 400_000)
    totals, auc = population.scored[0].totals, population.get_analysis(population.scored[0]).auc
    truths = {"log_loss": totals.log_loss, "brier": totals.brier, "auc": auc, "slope": 1, "intercept": 0, "oe_ratio": 1}
    if setting.design == "rounded" or setting.class_count > 2:
        # Their slope is not 1, although the probabilities behind them are right.
        del truths["slope"], truths["intercept"]
    flags = {name: [] for name in (*truths, "band", "bins", "alarm")}
    for _ in range(run_count):
        evaluation = _draw_evaluation(rng, setting, lambda logits: [logits])
        analysis = evaluation.get_analysis(evaluation.scored[0])
        intervals = vars(analysis.intervals) | vars(analysis.calibration) | {"auc": analysis.auc_interval}
        for name, truth in truths.items():
            flags[name] += [intervals[name].low <= truth <= intervals[name].high] if intervals[name] else []
        flags["band"] += [point.low <= point.forecast <= point.high for point in analysis.calibration.smooth_curve]
        flags["bins"] += [
            item.frequency_low <= item.forecast <= item.frequency_high for item in analysis.calibration.bins
        ]
        flags["alarm"].append(analysis.diagnosis.verdict == "miscalibrated")
    return {name: _compute_rate(values) for name, values in flags.items()}


def simulate_overconfident(setting, run_count):
    """How often logits that are 1.6 times too large are diagnosed."""
    rng = np.random.default_rng(2)
    evaluations = (_draw_evaluation(rng, setting, lambda logits: [1.6 * logits]) for _ in range(run_count))
    return _compute_rate([e.get_analysis(e.scored[0]).diagnosis.verdict == "miscalibrated" for e in evaluations])


def simulate_winners(setting, run_count, noise_levels):
    """How often any pair has a winner, among forecasters whose logits have these levels of noise."""
    rng = np.random.default_rng(3)

    def add_noise(logits):
        return [
            logits + level * _draw_normal(rng, setting, logits.size).reshape(logits.shape) for level in noise_levels
        ]

    evaluations = (_draw_evaluation(rng, setting, add_noise) for _ in range(run_count))
    return _compute_rate([any(pair.winner for pair in evaluation.comparison[1]) for evaluation in evaluations])


def simulate_rounding_winner(row_count, run_count):
    """How often a forecaster who rounds a true 2% to 0 is named the winner."""
    rng, winners = np.random.default_rng(4), []
    for _ in range(run_count):
        p = rng.choice([0.02, 0.5], row_count)
        y = (rng.random(row_count) < p) * 1
        forecasters = [Forecasts(p, y, name="exact"), Forecasts(np.where(p < 0.1, 0, p), y, name="rounded")]
        winners.append(Evaluation(Dataset(forecasters, np.arange(row_count)), Conventions()).comparison[0].winner)
    return winners.count("rounded") / run_count
