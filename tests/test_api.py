import functools
import json
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics

import scorelib
from scorelib import InputError, brier_score, brier_score_per_row, log_loss, log_loss_per_row

from .support import create_report, format_csv, list_leaves

SEEDS = range(25)


def draw_sample(seed):
    rng = np.random.default_rng(seed)
    rows, classes = int(rng.choice([1, 7, 200, 40_000])), int(rng.choice([2, 2, 3, 9]))
    p = rng.dirichlet(np.full(classes, rng.choice([0.05, 1, 5])), rows)
    p[rng.random(rows) < 0.05] = np.eye(classes)[0]
    weights = rng.integers(0, 4, rows)
    weights[0] = 2
    return rng, rng.integers(0, classes, rows), p, weights


@pytest.mark.parametrize("seed", SEEDS)
def test_agrees_with_scikit_learn(seed):
    _, y, p, weights = draw_sample(seed)
    labels = range(p.shape[1])
    for proba in [p, p[:, 1]] if p.shape[1] == 2 else [p]:
        for w in (None, weights):
            expected = metrics.log_loss(y, proba, sample_weight=w, labels=labels)
            assert log_loss(y, proba, sample_weight=w, labels=labels, clip=2.0**-52) == pytest.approx(
                expected, abs=1e-12
            )
            expected = metrics.brier_score_loss(y, proba, sample_weight=w, labels=labels)
            assert brier_score(y, proba, sample_weight=w, labels=labels) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("score", [log_loss, brier_score])
@pytest.mark.parametrize("seed", SEEDS)
def test_invariances(score, seed):
    rng, y, p, weights = draw_sample(seed)
    expected = pytest.approx(score(y, p, sample_weight=weights, labels=range(p.shape[1])), abs=1e-12)
    score = functools.partial(score, labels=range(p.shape[1]))
    rows, columns = rng.permutation(len(y)), rng.permutation(p.shape[1])
    names = np.array([f"class {k}" for k in rng.permutation(p.shape[1])])
    assert score(y[rows], p[rows], sample_weight=weights[rows]) == expected
    assert score(y, p[:, columns], sample_weight=weights, labels=columns) == expected
    assert score(names[y], p, sample_weight=weights, labels=names) == expected
    assert score(y.astype(float), p, sample_weight=weights * 0.37) == expected
    assert score(np.eye(p.shape[1])[y], p, sample_weight=weights) == expected
    assert score(np.repeat(y, weights), np.repeat(p, weights, axis=0)) == expected


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_per_row_penalties_average_to_the_score(seed):
    _, y, p, _ = draw_sample(seed)
    for per_row, score, options in (
        (log_loss_per_row, log_loss, {"base": 2}),
        (brier_score_per_row, brier_score, {"scale": "sum"}),
    ):
        options |= {"labels": range(p.shape[1])}
        assert per_row(y, p, **options).mean() == pytest.approx(score(y, p, **options))


@pytest.mark.parametrize("convert", [list, tuple, np.array, pd.Series, pl.Series])
@pytest.mark.parametrize("y", [[1, 0], [True, False], [1, -1], [1.0, 0.0]])
def test_array_likes_and_event_spellings(convert, y):
    assert brier_score(convert(y), convert([0.9, 0.2])) == pytest.approx(0.025)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frame_columns_match_by_name(frame):
    p = frame({"dog": [0.7, 0.1], "cat": [0.2, 0.6], "ant": [0.1, 0.3]})
    assert log_loss_per_row(["dog", "cat"], p) == pytest.approx([-math.log(0.7), -math.log(0.6)])
    assert log_loss(frame({"ant": [0, 0], "cat": [0, 1], "dog": [1, 0]}), p) == log_loss(["dog", "cat"], p)
    with pytest.raises(InputError, match="another order"):
        log_loss(["dog", "cat"], p, labels=["ant", "cat", "dog"])


@pytest.mark.parametrize(
    ("names", "y"),
    [(["p1", "p0"], [1, 0]), (["yes", "no"], [True, False]), (["p_b", "p_a"], "ba"), (["fraud", "not_fraud"], [1, 0])],
)
def test_frame_columns_match_inside_their_names(names, y):
    assert brier_score(list(y), pd.DataFrame([[0.9, 0.1], [0.2, 0.8]], columns=names)) == pytest.approx(0.025)


def test_one_hot_frames_follow_the_labels():
    names, p = ["cat", "dog", "cow"], np.eye(3)
    assert brier_score(pd.get_dummies(pd.Series(names)), p, labels=names) == 0
    assert brier_score(pd.get_dummies(pd.Series(names), prefix="y"), pd.DataFrame(p, columns=names)) == 0


def test_classes_count_from_one_when_the_last_number_needs_it():
    assert brier_score([1, 3], [[1, 0, 0], [0, 0, 1]]) == 0


def test_clipping_and_zero_weights():
    assert log_loss([0], [1.0]) == log_loss([1], [0.0]) == pytest.approx(34.538776394910684)
    assert log_loss([1], [0.0], clip=None) == math.inf
    assert log_loss([1, 1], [0.0, 0.5], sample_weight=[0, 1], clip=None) == math.log(2)
    assert str(log_loss([1], [1.0], clip=None)) == "0.0"


def test_the_callers_arrays_are_left_alone():
    y, p = np.array([0, 1, 1]), np.array([0.7, 0.2, 0.9])
    y.flags.writeable = p.flags.writeable = False
    assert scorelib.decompose(y, p)["brier"]["unc"] == pytest.approx(2 / 9)


@pytest.mark.parametrize(
    ("y", "p", "options", "code", "row", "value"),
    [
        ([1, 0], [0.9, 1.2], {}, "not_probability", 1, 1.2),
        ([1, 0], ["0.9", "high"], {}, "not_a_number", 1, "high"),
        ([1, 2], [0.9, 0.2], {}, "unknown_class", 1, 2),
        ([1, 0.5], [0.9, 0.2], {}, "unknown_class", 1, 0.5),
        (["a", "b"], [0.9, 0.2], {}, "labels_needed", 0, "a"),
        (["a", "c"], [0.9, 0.2], {"labels": ["a", "b"]}, "unknown_class", 1, "c"),
        ([0, 1], [[0.5, 0.5], [0.5, 0.75]], {}, "row_sum", 1, 1.25),
        ([[1, 1]], [[0.5, 0.5]], {}, "true_classes", 0, 2),
        ([1, 0], [0.9, 0.2], {"sample_weight": [1, -1]}, "bad_weight", 1, -1),
        ([1, 0], [0.9, 0.2], {"sample_weight": [0, 0]}, "no_weight", None, None),
        ([1, 0], [0.9], {}, "unequal_lengths", None, None),
        ([], [], {}, "empty", None, None),
        ([0, 1], [[0.5, 0.5], [1]], {}, "bad_shape", None, None),
        ([1, 0], np.ma.array([0.9, 0.2], mask=[0, 1]), {}, "masked", None, None),
        ([1], [0.9], {"clip": 0.5}, "bad_clip", None, 0.5),
        ([1], [0.9], {"clip": "none"}, "bad_clip", None, "none"),
        (["a"], [0.9], {"labels": {"a", "b"}}, "bad_shape", None, None),
        ([1, 2], [[0.7, 0.2, 0.1]] * 2, {}, "count_from", None, None),
        (
            ["a"],
            pd.DataFrame({"p_c": [0.7], "p_b": [0.2], "p_a": [0.1]}),
            {"labels": ["a", "b", "c"]},
            "labels_contradict",
            None,
            None,
        ),
        ([1, 0], pd.DataFrame({"left": [0.9, 0.2], "right": [0.1, 0.8]}), {}, "which_labels", None, None),
        ([1], [0.9], {"base": 1}, "bad_base", None, 1),
    ],
)
def test_bad_input_names_its_place_and_value(y, p, options, code, row, value):
    with pytest.raises(InputError) as caught:
        log_loss(y, p, **options)
    assert isinstance(caught.value, ValueError)
    assert (caught.value.code, caught.value.row, caught.value.value) == (code, row, value)
    assert str(caught.value)


def test_nan_is_refused():
    for y, p in (([1, 0], [0.9, math.nan]), ([1, math.nan], [0.9, 0.2]), ([1, None], [0.9, 0.2])):
        with pytest.raises(InputError) as caught:
            log_loss(y, p)
        assert caught.value.row == 1


def test_a_probability_may_exceed_one_by_a_rounding_error_only():
    assert brier_score([1], [1.0000000000000002]) == 0
    with pytest.raises(InputError, match=r"1\.00001"):
        brier_score([1], [1.00001])


def test_evaluate_gives_the_report_of_the_command():
    rng = np.random.default_rng(0)
    a, b, weights = rng.uniform(0.05, 0.95, (3, 200))
    y, ids, groups = (rng.random(200) < a) * 1, np.arange(200) // 2, np.arange(200) % 3
    dates = np.datetime64("2024-01-01") + np.arange(200)
    report = scorelib.evaluate(
        y, {"a": a, "b": b}, sample_weight=weights, ids=ids, groups=groups, dates=dates, baseline="b"
    )
    roles = {"forecast": [["a"], ["b"]], "outcome": "y", "weight": "w", "id": "i", "by": "g", "date": "d"}
    expected = create_report(format_csv(a=a, b=b, y=y, w=weights, i=ids, g=groups, d=dates), **roles, baseline="b")
    actual = report.to_dict()
    for key in ("forecasters", "ranking", "comparisons"):
        assert list_leaves(actual[key], {"snippet", "by"}) == pytest.approx(
            list_leaves(expected[key], {"snippet", "by"})
        )
    assert json.loads(report.to_json())["ranking"]["winner"] == report.ranking.winner == "a"
    assert "| a |" in report._repr_markdown_()


def test_evaluate_names_the_forecaster_at_fault():
    with pytest.raises(InputError, match=r"row 1, column “y_proba\['b'\]”: “7”"):
        scorelib.evaluate([1, 0], {"a": [0.9, 0.2], "b": [0.9, 7]})
