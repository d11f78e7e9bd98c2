import datetime

import numpy as np
import pytest

from scorelib.i18n import Formatter

from ..samples import CLASSES_LOG_LOSS
from ..support import capture_error, create_evaluation, create_report, format_csv, report_forecaster


def test_left_out_rows_are_counted_and_listed():
    text = "p,y,weight\n.9,1,1\n,1,1\n\n.3,void,1\nx,0,1\n.5,0.5,1\n.2,0,0\nTotal,,4"
    report = create_report(text, ties="drop", skip_invalid=True)
    lines = {part["reason"]: part["lines"] for part in report["left_out"]["reasons"]}
    assert lines == {
        "no_forecast": [3],
        "no_outcome": [5],
        "invalid": [6],
        "tie": [7],
        "zero_weight": [8],
        "summary": [9],
    }
    assert (report["forecasters"][0]["n"], report["left_out"]["count"]) == (1, 6)


def test_a_row_with_too_many_cells_is_named_and_can_be_skipped():
    text = "p,y\n.9,1\n0,2,0\n.7,1"
    error = capture_error(text)
    assert (error.line, error.column, error.value) == (3, "y", "2")
    report = create_report(text, **error.choices[0].options)
    assert (report["forecasters"][0]["n"], report["left_out"]["reasons"][0]["lines"]) == (2, [3])


def test_unmatched_ids_are_listed_for_each_file():
    left_out = create_report("id,p\na,.9\nb,.2\nc,.5", "id,y\nd,1\nb,0\na,1")["left_out"]
    assert [(part["file"], part["lines"]) for part in left_out["reasons"]] == [("input 1", [4]), ("input 2", [2])]


def test_a_fault_in_the_second_file_names_that_file_and_its_line():
    error = capture_error("id,p\na,.9\nb,.2\nc,.5", "id,y\nc,maybe\nb,0\na,1")
    assert (error.file, error.line, error.value) == ("input 2", 2, "maybe")


@pytest.mark.parametrize(
    ("text", "options", "brier"),
    [
        ("p,y\n.9,1\n.2,0", {"positive": "0"}, (0.81 + 0.64) / 2),
        ("p,y\n.9,H\n.2,X\n.3,A", {"positive": "h", "rest": True}, 0.14 / 3),
        ("H,D,A,y\n.7,.2,.1,H\n.2,.5,.3,D", {"positive": "H", "rest": True}, 0.065),
        ("p,mm\n.9,3\n.2,0.1", {"outcome_rule": "mm >= 0.2"}, 0.025),
        ("p,y,split\n.9,1,test\n.9,0,train", {"where": "split == test"}, 0.01),
        ("p,y\n.9,1\n-1,0\n.5,9", {"missing": ["-1", "y=9"]}, 0.01),
        ("p,n,k\n.25,4,1", {"count": "n", "event_count": "k"}, 0.1875),
        ("p,y\n+300,0\n-300,1", {"scale": "american"}, 0.0625),
        ("p,y\n3/1,0\nevens,1", {"scale": "fractional"}, (0.0625 + 0.25) / 2),
        ("p;y;weight\n0,5;1;1.500\n1;1;0.500", {}, 0.25 * 1.5 / 2),
        ('p,y,weight\n.5,1,"1,500"\n1,1,500', {}, 0.25 * 1.5 / 2),
        ("p;y;weight\n0,5;1;1.500\n1;1;500", {}, 0.25 * 1.5 / 2),
    ],
)
def test_each_field_of_the_specification_is_applied(text, options, brier):
    assert report_forecaster(text, **options)["brier"] == pytest.approx(brier)


@pytest.mark.parametrize(
    ("header", "row"),
    [("a_x,a_y,a_z,b_z,b_y,b_x", ".7,.2,.1,.2,.3,.5"), ("x_a,x_b,y_a,y_b,z_a,z_b", ".7,.5,.2,.3,.1,.2")],
)
def test_classes_are_matched_by_name_for_each_forecaster(header, row):
    report = create_report(f"{header},truth\n{row},x\n{row},z\n")
    assert [forecaster["log_loss"] for forecaster in report["forecasters"]] == pytest.approx(-np.log([0.07, 0.1]) / 2)


@pytest.mark.parametrize(
    ("scale", "cell"), [("probability", 0.5), ("logit", 1), ("log-probability", -0.69315), ("odds", 2)]
)
def test_a_class_without_a_row_has_probability_zero_in_each_scale(scale, cell):
    text = format_csv(id="1122", option="abbc", p=[cell] * 4, y="aacc")
    options = {"forecast": "p", "outcome": "y", "id": "id", "class_column": "option", "scale": scale}
    assert report_forecaster(text, **options, no_inference=True)["log_loss"] == pytest.approx(np.log(2), abs=1e-5)


def test_the_odds_margin_is_removed_and_shown():
    evaluation = create_evaluation("H,D,A,result\n1.2,4.2,8.4,H\n4.5,1.8,3,D\n9,3,1.5,A", scale="odds")
    assert evaluation.scored[0].totals.log_loss == pytest.approx(CLASSES_LOG_LOSS)
    assert "13.8%" in Formatter().format(evaluation.dataset.notes)


def test_each_forecaster_counts_its_own_gaps_in_long_form():
    report = create_report("model,id,p,y\nA,1,.9,1\nA,2,,0\nA,3,,1\nB,1,.8,1\nB,2,.3,0\nB,3,,1")
    assert [forecaster["n_left_out"] for forecaster in report["forecasters"]] == [2, 1]


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%Y-%m", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d %Y %I:%M %p"]
)
def test_the_running_score_follows_the_dates(spelling):
    dates = [(datetime.date(2024, 2, 20) - datetime.timedelta(days=33 * step)).strftime(spelling) for step in range(40)]
    running = report_forecaster(format_csv(date=["TBD", *dates[1:]], p=[0.5] * 39 + [0.9], y=[1] * 40))["running"]
    assert (running["by"], running["points"][0]["name"]) == ("date", dates[-1])
    assert [point["brier"] for point in running["points"][:2]] == pytest.approx([0.01, 0.13])


def test_dates_that_read_both_ways_are_not_guessed():
    running = report_forecaster(format_csv(date=["1/2/2024", "2/1/2024"] * 10, p=[0.4] * 20, y=[1, 0] * 10))["running"]
    assert (running["by"], running["unclear_dates"]) == (None, "date")
