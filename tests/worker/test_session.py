import gc
import json
import os
import tracemalloc

import pytest

from scorelib.i18n import LANGUAGES
from scorelib.worker.session import Session

from ..acceptance import CASES, list_contents
from ..generators import generate_damaged_input
from ..samples import CLASSES, PAIRS, list_inputs
from ..support import create_session, list_readings, send_request
from ..workbooks import create_xlsx


def get_log_loss(answer):
    return answer["result"]["headline"]["log_loss"]["score"]["value"]


def score_form(form):
    session = Session()
    session.load_form(json.dumps(form))
    return send_request(session, options=form["options"])


def test_damaged_input_gives_a_result_or_a_clear_problem():
    reply_kinds = set()
    for seed in range(int(os.environ.get("FUZZ_RUNS", 1_000))):
        texts, options = generate_damaged_input(seed)
        session, language = create_session(*texts), LANGUAGES[seed % 3]
        answer = send_request(session, options=options, language=language)
        if answer.get("problem", {}).get("choices"):
            options |= answer["problem"]["choices"][0]["options"]
            answer = send_request(session, options=options, language=language)
        reply_kinds |= answer.keys() & {"result", "problem"}
        if "problem" in answer:
            assert answer["problem"]["message"], seed
        else:
            assert "scorelib" in send_request(session, "export", name="markdown", options=options, language=language), (
                seed
            )
            shared = send_request(session, "share", options=options)
            assert get_log_loss(shared) == pytest.approx(get_log_loss(answer)), seed
    assert reply_kinds == {"result", "problem"}


@pytest.mark.parametrize(
    "sample", [*PAIRS, *CLASSES, *(pytest.param(c, id=c["name"]) for c in CASES if "text" in c and not c.get("args"))]
)
def test_the_form_and_the_link_score_as_their_source_does(sample):
    contents = list_contents(sample) if isinstance(sample, dict) else list_inputs(sample)
    session, options = create_session(*contents), list_readings(*contents)[0]
    answer = send_request(session, options=options)
    forms = [send_request(session, "share", options=options)["table"]] if "result" in answer else []
    for form in forms + [answer.get("form")] * ("form" in answer and "result" in answer):
        assert get_log_loss(score_form(form)) == pytest.approx(get_log_loss(answer))
    assert forms or answer["problem"]["message"]


def test_a_link_holds_only_the_scored_rows_and_columns_unless_more_are_requested():
    rows = [("name", "p", "y", "split"), ("Ann", 0.9, 1, "test"), ("Bo", 0.2, 0, "test"), ("Cy", 0.123, 0, "train")]
    session = create_session(create_xlsx(data=rows, salaries=[("confidential", "x")]))
    options = {"sheet": "data", "where": "split == test"}
    shared = send_request(session, "share", options=options)
    assert (shared["table"]["rows"], shared["unused_columns"]) == ([["0.9", "1"], ["0.2", "0"]], ["name", "split"])
    assert not [word for word in ("Ann", "0.123", "confidential", "salaries") if word in json.dumps(shared)]
    extended = send_request(session, "share", options=options, extra_columns=["name"], has_all_rows=True)
    assert extended["table"]["rows"][2] == ["Cy", "0.123", "0", "train"]
    assert get_log_loss(extended) == get_log_loss(shared)


@pytest.mark.parametrize(
    ("text", "cell", "location"),
    [
        ("o.8, l\n0.2, 0\n0.7, 1", [1, 1], "line 1, column “Outcome”"),
        ("0.9, 1\n\n0.2, 0\nx, 1", [4, 0], "line 4, column “Probability”"),
        ("|p|y|\n|-|-|\n|.9|1|\n|.2|2|\n|.3|0|\n|.6|1|", [4, 1], "line 4, column “y”"),
        ("(0.9, 1), (0.2, 0), (-7, 1)", [3, 0], "line 3, column “Probability”"),
    ],
)
def test_a_problem_names_the_cell_as_the_form_does(text, cell, location):
    problem = send_request(create_session(text))["problem"]
    assert (problem["cell"], problem["message"].partition(":")[0]) == (cell, location)


def test_changing_a_convention_does_not_read_again(monkeypatch):
    session = create_session("p,y\n0.5,1\n0.5,0")
    send_request(session)
    for step in ("complete_spec", "extract_dataset"):
        monkeypatch.setattr(f"scorelib.worker.session.{step}", pytest.fail)
    assert get_log_loss(send_request(session, options={"base": "2"})) == 1


def test_a_large_input_is_freed_when_the_next_arrives():
    session, sizes = Session(), []
    gc.disable()
    tracemalloc.start()
    try:
        for content in (b"0.5,1\n", b"p,y\n" + b"0.25,1\n0.5,0\n" * 100_000, b"0.5,1\n"):
            session.load([""], [content])
            send_request(session)
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
        gc.enable()
    assert sizes[2] - sizes[0] < (sizes[1] - sizes[0]) / 3


@pytest.mark.parametrize("kind", ["share", "export", "section", "rows"])
def test_any_request_about_invalid_input_gets_its_problem(kind):
    assert "line 3" in send_request(create_session("p,y\n.9,1\nx,0\n.3,0"), kind, name="json")["problem"]["message"]
