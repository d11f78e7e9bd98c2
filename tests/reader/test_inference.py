import contextlib
import random

import numpy as np
import pytest

from scorelib.errors import InputError

from ..samples import CLASSES, CLASSES_LOG_LOSS, DOUBTFUL_JOINS, INVALID, PAIRS, PAIRS_LOG_LOSS, QUESTIONS, list_inputs
from ..support import capture_error, create_evaluation, format_csv, list_readings


def list_offered_losses(*contents):
    """Each forecaster's log loss under each reading on offer that can be scored."""
    losses = []
    for options in list_readings(*contents):
        with contextlib.suppress(InputError):
            losses.append(sorted(scored.totals.log_loss for scored in create_evaluation(*contents, **options).scored))
    return losses


@pytest.mark.parametrize(
    ("sample", "log_loss"),
    [(sample, PAIRS_LOG_LOSS) for sample in PAIRS + DOUBTFUL_JOINS]
    + [(sample, CLASSES_LOG_LOSS) for sample in CLASSES],
)
def test_every_format_is_read_or_offered_among_the_first_two(sample, log_loss):
    assert pytest.approx([log_loss], abs=1e-12) in list_offered_losses(*list_inputs(sample))[:2]


@pytest.mark.parametrize(("sample", "code", "line"), INVALID)
def test_invalid_input_is_refused_with_its_cause(sample, code, line):
    error = capture_error(*list_inputs(sample))
    assert (error.code, error.line) == (code, line)


@pytest.mark.parametrize(("sample", "field"), QUESTIONS + [(sample, "join") for sample in DOUBTFUL_JOINS])
def test_an_ambiguous_input_gets_one_question(sample, field):
    error = capture_error(*list_inputs(sample))
    assert (error.code, error.details["reason"].code) == ("which_reading", f"doubt.{field}")
    for options in list_readings(*list_inputs(sample)):
        assert list_readings(*list_inputs(sample), **options) == [options]


@pytest.mark.parametrize(
    "text",
    [
        "fold,y_true,y_score,y_pred\n1,1,.9,1\n1,0,.2,0\n2,1,.7,1\n2,0,.4,0",
        "truth,.pred_yes,.pred_no,.pred_class\nyes,.9,.1,yes\nno,.2,.8,no\nyes,.7,.3,yes\nno,.4,.6,no",
        "90,won\n20,lost\n70,won\n40,lost",
    ],
)
def test_conventional_files_get_no_question(text):
    assert create_evaluation(text).scored[0].totals.log_loss == pytest.approx(PAIRS_LOG_LOSS)


def draw_table(seed):
    """A table with a random specification among decoy columns, and each forecaster's log loss."""
    choose, rng = random.Random(seed).choice, np.random.default_rng(seed)
    row_count, layout = (
        choose([40, 150, 700]),
        choose(["wide", "wide", "classes", "confidence", "counts", "rule", "long"]),
    )
    logits = rng.normal(0, 1.6, row_count)
    p = (1 / (1 + np.exp(-logits))).clip(0.02, 0.98).round(3)
    y, weights = (rng.random(row_count) < p) * 1, np.ones(row_count)
    words = np.array(choose([("0", "1"), ("no", "yes"), ("FALSE", "TRUE"), ("stayed", "left")]))
    forecast, outcome = (
        choose(["p", "prob", "risk", "model_a", "Wahrsch"]),
        choose(["y", "outcome", "died", "Ergebnis"]),
    )
    scaled = choose([p, p, (p * 100).round(1), np.log(p / (1 - p))])
    blocks, given = [{forecast: scaled}, {outcome: words[y]}], [np.where(y, p, 1 - p)]
    if layout == "classes":
        names, matrix = np.array(["cat", "dog", "eel"]), rng.dirichlet([1, 1, 1], row_count)
        y = (matrix.cumsum(axis=1)[:, :2] < rng.random((row_count, 1))).sum(axis=1)
        prefix = choose(["", "p_", "prob."])
        blocks, given = (
            [{prefix + name: matrix[:, k] for k, name in enumerate(names)}, {outcome: names[y]}],
            [matrix[range(row_count), y]],
        )
    elif layout == "confidence":
        blocks = [{"confidence": np.maximum(p, 1 - p)}, {"predicted": words[(p >= 0.5) * 1]}, {"actual": words[y]}]
    elif layout == "counts":
        weights = rng.integers(1, 30, row_count)
        blocks = [{forecast: p}, {outcome: y}, {"count": weights}]
    elif layout == "rule":
        blocks = [{forecast: p}, {"rain_mm": y * rng.uniform(0.2, 9, row_count).round(1)}]
    elif layout == "long":
        other = (p * 0.6 + 0.2).round(3)
        columns = {"question": np.tile(range(row_count), 2), "model": np.repeat(["A", "B"], row_count)}
        blocks = [columns, {forecast: np.concatenate((p, other))}, {outcome: np.tile(y, 2)}]
        given.append(np.where(y, other, 1 - other))
    size = len(next(iter(blocks[0].values())))
    decoys = {
        "age": rng.integers(18, 90, size),
        "smoker": rng.integers(0, 2, size),
        "x1": rng.random(size).round(3),
        "region": rng.choice(["north", "south", "east"], size),
        "date": np.datetime64("2024-01-01") + np.arange(size),
        "loss": np.resize(-np.log(given[0]), size).round(4),
    }
    blocks += [{name: values} for name, values in decoys.items() if rng.random() < 0.35]
    columns = {name: values for index in rng.permutation(len(blocks)) for name, values in blocks[index].items()}
    return format_csv(**columns), sorted(np.average(-np.log(q), weights=weights) for q in given)


@pytest.mark.parametrize("seed", range(200))
def test_a_random_specification_among_decoys_is_applied_or_offered(seed):
    text, expected = draw_table(seed)
    assert pytest.approx(expected) in list_offered_losses(text), text[:300]


@pytest.mark.parametrize("header", ["B365H", "p_H"])
def test_a_draw_can_count_as_no_event(header):
    text = f"{header},result\n.9,H\n.2,D\n.7,H\n.4,A"
    options = next(choice.options for choice in capture_error(text).choices if choice.options.get("rest"))
    assert create_evaluation(text, **options).scored[0].totals.log_loss == pytest.approx(PAIRS_LOG_LOSS)
