import contextlib
import csv
import io
import math

import numpy as np
import pytest

import scorelib
from scorelib.report.rows_csv import format_rows_csv

from ..support import create_evaluation, create_report, create_session, format_csv, report_forecaster, send_request


@pytest.mark.parametrize(
    ("p", "y", "sentence"),
    [
        ([0.2] * 20, [1] + [0] * 19, "Better than a coin, worse than always saying 5%."),
        ([0.25] * 4, [1, 0, 0, 0], "Better than a coin, the same as always saying 25%."),
        ([0.5] * 2, [1, 0], "The same as a coin."),
        ([0.1], [1], "Worse than a coin."),
        ([0.99, 0.01] * 3 + [0.99, 0.0001], [1, 0] * 3 + [1, 1], "Log loss: Worse than a coin, and worse than always"),
    ],
)
def test_the_verdict(p, y, sentence):
    assert send_request(create_session(format_csv(p=p, y=y)))["result"]["headline"]["verdict"].startswith(sentence)


@pytest.mark.parametrize(
    ("forecasts", "event_counts", "sentence"),
    [
        ((0.13, 0.87), (62, 138), "Overconfident: says 87% on average, and is right 69% of the time."),
        ((0.4, 0.6), (30, 170), "Underconfident: says 60% on average, and is right 85% of the time."),
        ((0.4, 0.7), (40, 100), "Too high: says 55% on average, and the event happens 35% of the time."),
        ((0.2, 0.5), (42, 98), "No sign of miscalibration: says 35% on average"),
    ],
)
def test_the_diagnosis_gives_direction_and_size(forecasts, event_counts, sentence):
    y = np.concatenate([np.arange(200) < count for count in event_counts])
    assert sentence in scorelib.evaluate(y, np.repeat(forecasts, 200)).to_markdown()


def test_groups_are_weighted_and_count_their_events():
    groups = report_forecaster("g,p,y,weight\n10,.9,1,1\n9,.5,0,1\n10,.7,1,3", by="g")["groups"]
    assert [(group["name"], group["brier"], group["events"]) for group in groups] == [
        ("9", 0.25, 0),
        ("10", pytest.approx(0.07), 2),
    ]


def test_classes_against_the_rest_are_named_and_differ_from_the_score():
    result = report_forecaster("y,p1,p2,p3\n1,0.99,0,0.01\n3,0,0.5,0.5\n2,0.9,0.1,0\n", positive="2")
    assert result["classes"]["against_rest_macro_average"]["log_loss"] == pytest.approx(0.6680, abs=5e-5)
    assert (result["decomposition"]["against_rest"], result["accuracy"]) == ("2", pytest.approx(0.5))


@pytest.mark.parametrize(("text", "keras"), [("0,1", 16.1181), ("1,0", 15.9424)])
def test_other_tools_worst_rows(text, keras):
    losses = [float(tool["log_loss"]) for tool in report_forecaster(text)["libraries"]]
    assert losses == pytest.approx(
        [36.0437, 15.9424, keras, math.inf, 100, 36.8414, 36.8414, 34.5388, 36.0437], abs=1e-4
    )


def test_other_tools_are_shown_only_where_they_differ():
    assert send_request(create_session("p,y\n.5,1\n.5,0"), "section", name="libraries") == {"section": None}
    section = send_request(create_session("p,y,weight\n.5,1,3\n.5,0,1"), "section", name="libraries")["section"]
    assert section["tables"][0]["rows"][2] == [
        "Keras (from probabilities)",
        "1.3863",
        "divides by the row count, not the total weight",
    ]


def test_exported_rows_have_their_ids_and_corrected_probabilities():
    p, y = [0.1] * 4 + [0.9] * 4, [0, 0, 0, 1, 0, 1, 1, 1]
    blocks = format_rows_csv(create_evaluation(format_csv(id="abcdefgh", p=p, y=y)), is_recalibrated=True)
    rows = list(csv.DictReader(io.StringIO("".join(blocks))))
    assert (rows[7]["id"], float(rows[7]["recalibrated_1"])) == ("h", pytest.approx(0.75))


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize(
    ("header", "rows", "options"),
    [
        ("p,y", ".9,1\n0,1\n1,0\n", {}),
        (
            "A,B,y,weight",
            ".9,.5,1,2\n.2,.6,0,1\n.4,.3,0,1\n",
            {"forecast": [["A"], ["B"]], "balance": True, "base": "2", "aggregate": "sum"},
        ),
        ("p,y", ".9,1\n.3,.5\n", {"ties": "half", "brier": "sum", "clip": "none"}),
        ("p,n,k", ".9,5,4\n.3,7,2\n", {"count": "n", "event_count": "k"}),
        ("z,a,m,y", ".7,.2,.1,z\n.2,.5,.3,m\n", {"brier": "half"}),
    ],
)
def test_the_snippet_reproduces_the_result(tmp_path, monkeypatch, copies, header, rows, options):
    text = f"{header}\n{rows * copies}"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scorelib-rows.csv").write_text("".join(format_rows_csv(create_evaluation(text, **options))), "utf-8")
    result = create_report(text, **options)["forecasters"][-1]
    with contextlib.redirect_stdout(io.StringIO()) as stdout:
        exec(result["snippet"], {})
    assert list(map(float, stdout.getvalue().split())) == pytest.approx(
        [result["log_loss"], result["brier"]], rel=1e-12
    )
