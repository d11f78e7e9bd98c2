import numpy as np
import pytest
import statsmodels.api as sm
from model_diagnostics.scoring import LogLoss, SquaredError, decompose
from scipy import optimize, special, stats
from sklearn.isotonic import IsotonicRegression

import scorelib
from scorelib.analysis.isotonic import fit_isotonic

from ..support import list_leaves
from .samples import SEEDS, draw_sample


def evaluate_one(y, p, **options):
    return scorelib.evaluate(y, p, **options).forecasters[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_decomposition_agrees_with_model_diagnostics(seed):
    p, y, _, weights = draw_sample(seed)
    actual = scorelib.decompose(y, p, sample_weight=weights)
    for name, scoring in (("log_loss", LogLoss()), ("brier", SquaredError())):
        expected = decompose(y, p, weights=weights, scoring_function=scoring).row(0)[:3]
        assert tuple(actual[name].values()) == pytest.approx(expected, abs=1e-12)


def test_the_decomposition_follows_the_conventions():
    p, y, _, _ = draw_sample(0)
    actual, plain = evaluate_one(y, p, aggregate="sum", base=2, brier="sum").decomposition, scorelib.decompose(y, p)
    for name, factor in (("log_loss", len(p) / np.log(2)), ("brier", 2 * len(p))):
        assert vars(actual[name]) == pytest.approx({part: value * factor for part, value in plain[name].items()})


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fits_agree_with_statsmodels_and_scikit_learn(seed):
    p, y, options, weights = draw_sample(seed)
    result, logits, family = evaluate_one(y, p, **options), special.logit(p), sm.families.Binomial()
    full = sm.GLM(y, sm.add_constant(logits), family, freq_weights=weights).fit(tol=1e-12)
    offset = sm.GLM(y, np.ones(len(y)), family, offset=logits, freq_weights=weights).fit(tol=1e-12)
    calibration = result.calibration
    assert list(result.recalibration.parameters.values()) == pytest.approx(full.params, abs=1e-6)
    assert (calibration.intercept.estimate, calibration.slope.estimate) == pytest.approx(
        (offset.params[0], full.params[1]), abs=1e-6
    )
    assert calibration.oe_ratio.estimate == pytest.approx(weights @ y / (weights @ p))
    if "sample_weight" not in options:
        assert 1 <= (calibration.slope.high - calibration.slope.low) / np.ptp(full.conf_int()[1]) < 1.25
    isotonic = IsotonicRegression().fit(p, y, weights)
    assert [block.frequency for block in calibration.curve] == pytest.approx(
        isotonic.predict([block.low for block in calibration.curve])
    )
    bins = np.searchsorted(np.arange(1, 10) / 10, p, side="right")
    assert calibration.ece.estimate == pytest.approx(np.abs(np.bincount(bins, weights * (y - p))).sum() / weights.sum())


@pytest.mark.parametrize("seed", SEEDS[2::3])
def test_a_count_equals_that_many_rows(seed):
    p, y, options, counts = draw_sample(seed)
    counted, repeated = (
        report.to_dict()["forecasters"][0]
        for report in (scorelib.evaluate(y, p, **options), scorelib.evaluate(y.repeat(counts), p.repeat(counts)))
    )
    for key in ("n", "log_loss", "intervals", "auc_interval", "decomposition", "confusion", "benefit_curve"):
        assert list_leaves(counted[key]) == pytest.approx(list_leaves(repeated[key])), key
    assert counted["calibration"]["slope"] == pytest.approx(repeated["calibration"]["slope"])


@pytest.mark.parametrize("seed", range(5))
def test_the_temperature_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    logits, weights = rng.normal(0, 1.5, (500, 3 + seed)), rng.uniform(0.5, 2, 500)
    y, p = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1), special.softmax(logits * (0.5 + seed), axis=1)

    def compute_loss(temperature):
        return -weights @ special.log_softmax(np.log(np.maximum(p, 1e-15)) / temperature, axis=1)[range(500), y]

    expected = optimize.minimize_scalar(compute_loss, bounds=(0.1, 20), options={"xatol": 1e-9}).x
    assert scorelib.fit_calibrator(y, p, sample_weight=weights).temperature == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("is_multiclass", [False, True])
def test_the_printed_code_is_the_calibrator(is_multiclass):
    p, y, _, _ = draw_sample(3)
    p[:5] = [0, 1, 0, 1, 0]
    p = np.column_stack(((1 - p) * 0.9, p, (1 - p) * 0.1)) if is_multiclass else p
    calibrator, namespace = scorelib.fit_calibrator(y, p), {}
    exec(calibrator.to_python(), namespace)
    assert namespace["recalibrate"](p) == pytest.approx(calibrator.transform(p))


def test_the_reported_gain_is_out_of_sample():
    """On calibrated forecasts a fit always gains in sample, and usually loses out of sample."""
    rng, gains = np.random.default_rng(0), []
    for _ in range(30):
        p = rng.uniform(0.1, 0.9, 60)
        result = evaluate_one(rng.random(60) < p, p)
        gains.append(result.log_loss - result.recalibration.log_loss)
    assert np.mean(gains) < -0.005


def test_separated_outcomes_have_no_fit():
    p, y = [0.2, 0.8] * 15, [0, 1] * 15
    assert evaluate_one(y, p).calibration.slope is None
    with pytest.raises(scorelib.InputError, match="No correction can be fitted"):
        scorelib.fit_calibrator(y, p)


def test_the_isotonic_worst_case_is_finished_correctly():
    values = np.concatenate((np.linspace(0, 1, 5_000), [0], np.linspace(0.5, 1, 50)))
    weights = np.where(values == 0, 900.0, 1.0)
    starts, totals, pooled = fit_isotonic(values * weights, weights)
    expected = IsotonicRegression().fit_transform(np.arange(len(values)), values, sample_weight=weights)
    assert np.repeat(totals / pooled, np.diff(starts, append=len(values))) == pytest.approx(expected)


def test_bins_hold_every_row_once_with_wilson_intervals():
    bins = evaluate_one([0, 0, 1, 1] * 4 + [0] * 8, [0, 0.15, 0.3, 1] * 6).calibration.bins
    assert [(item.low, item.n) for item in bins] == [(0, 6), (0.1, 6), (0.3, 6), (0.9, 6)]
    expected = stats.binomtest(4, 6).proportion_ci(method="wilson")
    assert (bins[2].frequency_low, bins[2].frequency_high) == pytest.approx(tuple(expected))


def test_rare_events_get_a_zoomed_curve():
    rng = np.random.default_rng(0)
    p = rng.uniform(0, 0.018, 30_000)
    calibration = evaluate_one(rng.random(len(p)) < p, p).calibration
    assert calibration.axis_limit == 0.02
    assert all(abs(point.frequency - point.forecast) < 0.004 for point in calibration.smooth_curve)
