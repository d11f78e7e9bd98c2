"""Tables with conventional headers, whose plain reading would be wrong."""

import numpy as np
import pytest

from ..support import capture_error, create_evaluation, format_csv, list_readings

ROW_COUNT = 240


def compute_log_loss(p, y, weights=None):
    return np.average(-np.log(np.where(y, p, 1 - p)), weights=weights)


def draw_tables(seed):
    """By name, each table's columns and its forecasters' log losses."""
    rng = np.random.default_rng(seed)
    p = rng.uniform(0.03, 0.97, ROW_COUNT).round(2)
    other = (p + rng.normal(0, 0.06, ROW_COUNT)).clip(0.02, 0.98).round(2)
    y, side = (rng.random(ROW_COUNT) < p) * 1, rng.integers(0, 2, ROW_COUNT)
    loss, losses = [compute_log_loss(p, y)], [compute_log_loss(p, y), compute_log_loss(other, y)]
    words, rows = np.array(["NO", "YES"]), np.tile(range(ROW_COUNT), 2)
    stacked = {"prob": np.concatenate((p, other)), "y_true": y[rows]}
    sources = np.repeat(["forest", "boosting"], ROW_COUNT)
    weights, totals = rng.uniform(200, 5_000, ROW_COUNT).round(1), rng.integers(500, 9_000, ROW_COUNT)
    events = rng.binomial(totals, p)
    count_loss = compute_log_loss(
        np.tile(p, 2), np.repeat([1, 0], ROW_COUNT), np.concatenate((events, totals - events))
    )
    answers = np.array(["A", "B", "C", "D"])
    truth, is_right = rng.integers(0, 4, ROW_COUNT), rng.random(ROW_COUNT) < other
    return {
        "forecasters under an id's name": ({"wflow_id": sources, "row": rows, **stacked}, losses),
        "forecasters beside a key of two columns": (
            {"site": np.char.add("s", (rows % 16).astype(str)), "lot": np.char.add("l", (rows // 16).astype(str))}
            | {"origin": sources, **stacked},
            losses,
        ),
        "the probability of the chosen side": (
            {"side": words[side], "prob": np.where(side, p, 1 - p).round(2), "outcome": words[y]},
            loss,
        ),
        "a label that is the prediction": ({"Bought": y, "Label": (p >= 0.5) * 1, "Score": np.maximum(p, 1 - p)}, loss),
        "a weight under any name": ({"fw": weights, "y_true": y, "y_prob": p}, [compute_log_loss(p, y, weights)]),
        "a count beside another column": (
            {"device": words[side], "prob": p, "outcome": y, "n_shown": totals},
            [compute_log_loss(p, y, totals)],
        ),
        "a forecast on another scale": ({"cents": (other * 100).round(), "prob": p, "outcome": y}, losses),
        "bounds": ({"a": (p * 0.8).round(3), "b": p, "c": (0.2 + p * 0.8).round(3), "outcome": y}, loss),
        "an inclusive threshold": (
            {"prob_60": p, "points": np.where(y, 60, 40) + rng.integers(0, 20, ROW_COUNT)},
            loss,
        ),
        "counts with thousands marks, beside their rate": (
            {"risk": p, "cases": [f'"{total:,}"' for total in totals], "deaths": events}
            | {"rate": (events / totals).round(4)},
            [count_loss],
        ),
        "each forecaster's own answer": (
            {"Ann answer": answers[(truth + 1 - y) % 4], "Ann sureness": p, "truth": answers[truth]}
            | {"Bo answer": answers[(truth + 2 * ~is_right) % 4], "Bo sureness": other},
            [*loss, compute_log_loss(other, is_right)],
        ),
        "a predicted label named like a void word": (
            {"gold": np.where(side, "cancel", "refund"), "confidence": p}
            | {"detected": np.where(side == y, "cancel", "refund")},
            loss,
        ),
        "a row for each class and source": (
            {"id": np.tile(rows, 2), "origin": np.tile(sources, 2), "option": np.repeat(["up", "down"], 2 * ROW_COUNT)}
            | {"prob": np.concatenate((stacked["prob"], 1 - stacked["prob"])).round(2)}
            | {"actual": np.where(np.tile(y, 4), "up", "down")},
            losses,
        ),
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", draw_tables(0))
def test_the_right_reading_is_asked_about_or_applied(name, seed):
    columns, expected = draw_tables(seed)[name]
    text = format_csv(**columns)
    evaluations = (create_evaluation(text, **options) for options in list_readings(text))
    offered = (sorted(scored.totals.log_loss for scored in evaluation.scored) for evaluation in evaluations)
    assert any(losses == pytest.approx(sorted(expected)) for losses in offered)


def test_a_second_column_of_the_forecasters_name_is_not_pooled_silently():
    rows = [(n, model, features) for n in range(30) for model in ("mlp", "gbm") for features in ("base", "full")]
    ids, models, features = zip(*rows, strict=True)
    p = np.random.default_rng(0).random(len(rows)).round(2)
    text = format_csv(id=ids, model=models, features=features, y_prob=p, y_true=[n % 2 for n in ids])
    assert capture_error(text).details["reason"].code == "doubt.forecaster"


def test_entrants_whose_probabilities_add_up_can_be_scored_by_race():
    text = "race_id,runner,prob,outcome\n1,a,.5,1\n1,b,.3,0\n1,c,.2,0\n2,d,.6,0\n2,e,.4,1\n3,f,.9,1\n3,g,.1,0"
    options = next(options for options in list_readings(text) if options.get("class_column"))
    assert create_evaluation(text, **options).scored[0].totals.log_loss == pytest.approx(
        -np.log([0.5, 0.4, 0.9]).mean()
    )


def test_many_small_features_are_not_classes_in_percent():
    rng = np.random.default_rng(0)
    p = rng.random(200).round(2).clip(0.01, 0.99)
    columns = {f"x{index}": rng.random(200).round(3) for index in range(250)}
    text = format_csv(**columns, age=rng.integers(20, 80, 200), prob=p, died=(rng.random(200) < p) * 1)
    forecasters = list_readings(text)[0]["forecast"]
    assert (["prob"] in forecasters, max(map(len, forecasters))) == (True, 1)
