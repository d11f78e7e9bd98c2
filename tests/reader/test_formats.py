import csv
import io
import json
import random
import tracemalloc
import zipfile

import numpy as np
import pytest

from scorelib.core.cell_values import parse_number
from scorelib.reader.formats.delimited import split_cells
from scorelib.reader.table import PAGE_LIMITS, Cells
from scorelib.reader.table.numbers import read_numbers

from ..generators import generate_table
from ..samples import PAIRS_LOG_LOSS
from ..support import capture_error, create_evaluation, list_readings, report_forecaster
from ..workbooks import ROWS, create_ods, create_workbook, create_xls, create_xlsx, save_workbook


@pytest.mark.parametrize("seed", range(200))
def test_random_dialects_read_back(seed):
    content, log_loss, row_count = generate_table(seed)
    evaluation = create_evaluation(content, **list_readings(content)[0])
    (scored,) = evaluation.scored
    assert (len(scored), scored.totals.log_loss) == (row_count, pytest.approx(log_loss))
    assert evaluation.dataset.exclusions == []


@pytest.mark.parametrize("seed", range(40))
def test_splitting_agrees_with_the_csv_module(seed):
    rng = random.Random(seed)
    rows = [
        ["".join(rng.choices('ab1,;"\né', k=rng.randrange(5))) + "x" for _ in range(rng.randint(1, 4))]
        for _ in range(30)
    ]
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    grid = split_cells(output.getvalue().encode(), ",", PAGE_LIMITS)
    assert [grid.get_row(index).to_texts() for index in range(len(grid))] == [
        [cell.strip() for cell in row] for row in rows
    ]


@pytest.mark.parametrize("seed", range(60))
def test_bulk_numbers_agree_with_the_rule_for_one_cell(seed):
    rng = random.Random(seed)
    texts = [
        rng.choice(["{}", "{:.3e}", "{:.1%}", "{:+.70f}"]).format(rng.random())
        for _ in range(rng.choice([3, 300, 900]))
    ]
    texts += ["".join(rng.choices("0011.,e-+% _x", k=rng.randrange(6))).strip() for _ in range(rng.choice([1, 1, 40]))]
    numbers = read_numbers(Cells.from_texts(texts).take, len(texts))
    np.testing.assert_array_equal(numbers.values, np.array([parse_number(text) for text in texts], dtype=float))


@pytest.mark.parametrize("length", [1, 5, 20, 100])
@pytest.mark.parametrize("distinct_count", [3, 5_000])
def test_distinct_cells(length, distinct_count):
    rng = random.Random(distinct_count)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(0, length))) for _ in range(distinct_count)]
    texts = [*rng.choices(words, k=9_000), "z"]
    codes, examples = Cells.from_texts(texts).factorize()
    assert np.array(examples.to_texts())[codes].tolist() == texts
    assert len(examples) == len(set(texts))


@pytest.mark.parametrize("separator", [", ", ",\n"])
def test_long_lists_keep_their_values_and_lines(separator):
    pairs = [f"({n / 100}, {n % 2})" for n in range(1, 100)]
    expected = np.mean([(n / 100 - n % 2) ** 2 for n in range(1, 100)])
    assert report_forecaster(separator.join(pairs))["brier"] == pytest.approx(expected)
    pairs[70] = "(-7, 1)"
    assert capture_error(f"pairs = [{separator.join(pairs)}]").line == (71 if "\n" in separator else 1)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("utf-8", "확률"),
        ("utf-16", "확률"),
        ("cp949", "예측 확률"),
        ("cp1251", "Вероятность дождя"),
        ("koi8-r", "Вероятность"),
    ],
)
def test_encodings_are_detected_or_given(encoding, word):
    options = {"encoding": encoding} if encoding == "koi8-r" else {}
    assert create_evaluation(f"{word},y\n0.9,1\n0.2,0\n".encode(encoding), **options).names == [word]


@pytest.mark.parametrize(
    "create", [create_xls, create_ods, lambda: create_xlsx(notes=[["Read me"], ["first"]], data=[["Title"], [], *ROWS])]
)
def test_workbooks(create):
    assert report_forecaster(create())["log_loss"] == pytest.approx(PAIRS_LOG_LOSS)


def test_several_sheets_of_forecasts_need_a_choice():
    book = create_xlsx(old=ROWS[:2], new=ROWS)
    assert {reading["sheet"][0] for reading in list_readings(book)} == {"old", "new"}
    assert report_forecaster(book, sheet="new")["n"] == 4


def test_a_workbooks_fault_is_given_by_its_row():
    error = capture_error(create_xlsx(data=[[], *ROWS, ("#DIV/0!", 1)]))
    assert (error.line, error.value) == (7, "#DIV/0!")


def test_a_merged_cell_applies_to_each_of_its_rows():
    book = create_workbook(
        data=[("model", "id", "p", "y"), ("A", 1, 0.9, 1), (None, 2, 0.2, 0), ("B", 1, 0.6, 1), (None, 2, 0.5, 0)]
    )
    for cells in ("A2:A3", "A4:A5"):
        book["data"].merge_cells(cells)
    assert [scored.totals.brier for scored in create_evaluation(save_workbook(book)).scored] == pytest.approx(
        [0.025, 0.205]
    )


@pytest.mark.parametrize(
    ("cell", "value", "number_format"),
    [("Z1048576", "A note.", "@"), ("XFD1048576", None, "0.0"), ("C2", 1e300, "[h]:mm")],
)
def test_a_far_or_odd_cell_does_not_stop_a_workbook(cell, value, number_format):
    book = create_workbook(data=ROWS)
    book["data"][cell], book["data"][cell].number_format = value, number_format
    limits = PAGE_LIMITS._replace(cells=100)
    evaluation = create_evaluation(save_workbook(book), limits=limits, forecast="p", outcome="y", no_inference=True)
    assert evaluation.scored[0].totals.log_loss == pytest.approx(PAIRS_LOG_LOSS)


def test_memory_follows_the_json_cells_that_exist():
    text = json.dumps([{"p": 0.25, "y": index % 2, f"key{index}": 1} for index in range(1_900)])
    tracemalloc.start()
    evaluation = create_evaluation(text)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(evaluation.scored[0]), peak_bytes < 20e6) == (1_900, True)


@pytest.mark.parametrize(("key_count", "is_read"), [(40, True), (300, False)])
def test_a_rare_json_key_is_read_unless_there_are_many_keys(key_count, is_read):
    records = [{"p": 0.25, "y": index % 2, f"key{index % key_count}": 1} for index in range(300)]
    records[0]["rare"] = 0.5
    if is_read:
        assert report_forecaster(json.dumps(records), forecast="rare", outcome="y", no_inference=True)["n"] == 1
    else:
        assert capture_error(json.dumps(records), forecast="rare").code == "no_such_column"


def test_other_binary_files_are_refused():
    assert capture_error(create_xlsx()[:300]).code == "bad_workbook"
    assert capture_error(bytes(range(256)) * 4).code == "not_text"


@pytest.mark.parametrize(
    ("limit", "inside", "outside"),
    [
        ({"bytes": 12}, "0.9,1\n0.2,0\n", "0.9,1\n0.25,0\n"),
        ({"rows": 3}, "p,y\n" + "0.9,1\n" * 3, "p,y\n" + "0.9,1\n" * 4),
        ({"rows": 3}, str([[0.9, 1]] * 3), str([{"p": 0.9, "y": 1}] * 4)),
        ({"columns": 3}, "a,0.9,1\nb,0.1,0\nc,0.9,1\n", "a,b,0.9,1\n" * 3),
        ({"cells": 100, "columns": 2}, "0.9,1\n" * 50, "0.9,1\n" * 60),
        ({"nesting": 2}, "[[0.9, 1]]", "[[[0.9], 1]]"),
        ({"nesting": 2}, "[(0.9, 1)]", "(" * 100_000),
    ],
)
def test_limits(limit, inside, outside):
    limits = PAGE_LIMITS._replace(**limit)
    assert create_evaluation(inside, limits=limits).scored[0].totals.brier < 0.05
    assert "past the limit" in str(capture_error(outside, limits=limits))


def test_a_workbook_is_limited_by_its_unpacked_size():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(2_000_000))
    assert capture_error(output.getvalue(), limits=PAGE_LIMITS._replace(bytes=1_000_000)).code == "limit"
