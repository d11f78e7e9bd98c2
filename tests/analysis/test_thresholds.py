import numpy as np
import pytest
from sklearn import metrics

import scorelib

from ..support import report_forecaster
from .samples import SEEDS, draw_sample


@pytest.mark.parametrize("seed", SEEDS)
def test_decisions_agree_with_scikit_learn(seed):
    p, y, options, weights = draw_sample(seed)
    result, decisions = scorelib.evaluate(y, p, threshold=0.4, **options).forecasters[0], p >= 0.4
    assert result.auc == pytest.approx(metrics.roc_auc_score(y, p, sample_weight=weights))
    for name in ("f1", "accuracy", "precision", "recall"):
        expected = getattr(metrics, f"{name}_score")(y, decisions, sample_weight=weights)
        assert getattr(result, name) == pytest.approx(expected), name
    assert result.specificity == pytest.approx(metrics.recall_score(y, decisions, pos_label=0, sample_weight=weights))
    net_benefit = np.average(decisions * np.where(y, 1, -0.4 / 0.6), weights=weights)
    assert (result.net_benefit, result.benefit_curve[40].net_benefit) == pytest.approx((net_benefit, net_benefit))


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_the_auc_interval_has_delongs_variance(seed):
    p, y, _, _ = draw_sample(seed)
    wins = (np.sign(p[y == 1, None] - p[y == 0]) + 1) / 2
    variance = sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    auc, interval = wins.mean(), scorelib.evaluate(y, p).forecasters[0].auc_interval
    width = np.log(interval.high / (1 - interval.high)) - np.log(interval.low / (1 - interval.low))
    assert width == pytest.approx(2 * 1.959964 * variance**0.5 / (auc * (1 - auc)))


def test_huge_logits_keep_their_order():
    assert report_forecaster("logit,y\n800,0\n900,1\n-900,0\n850,1")["auc"] == 1


def test_a_cost_ratio_sets_the_threshold():
    assert report_forecaster("p,y\n.21,1\n.19,1\n.1,0", cost_ratio="4")["recall"] == 0.5
