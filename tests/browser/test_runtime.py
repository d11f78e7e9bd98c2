"""The pruned runtime that ships must answer as CPython does."""

import base64
import json

import pytest

from scorelib.cli import create_parser

from ..acceptance import CASES, find_expected_report, list_contents
from ..generators import generate_table
from ..samples import CLASSES, INVALID, PAIRS, QUESTIONS, list_inputs
from ..support import create_session, list_leaves, list_readings, send_request
from ..workbooks import create_ods, create_xls, create_xlsx
from .driver import (
    PAIRS_SCORES,
    choose_files,
    read_scores,
)

SEND_REQUEST = """async ([request, contents]) => {
    const decode = (text) => new Blob([Uint8Array.from(atob(text), (char) => char.charCodeAt(0))]);
    const sources = contents.map((text, index) => ({ name: `input ${index + 1}`, content: decode(text) }));
    const reply = await pythonClient.send({ language: "en", forecaster: null, ...request }, { sources });
    return reply instanceof Blob ? reply.text() : JSON.stringify(reply);
}"""


def compare_replies(page, contents, **request):
    """The runtime's reply, which must equal CPython's."""
    actual = json.loads(page.evaluate(SEND_REQUEST, [request, [base64.b64encode(item).decode() for item in contents]]))
    expected = send_request(create_session(*contents), **request)
    expected = json.loads(expected) if isinstance(expected, str) else expected
    # The snippet prints the last digit of exp.
    actual_leaves, expected_leaves = (list_leaves(reply, {"snippet"}) for reply in (actual, expected))
    assert actual_leaves.keys() == expected_leaves.keys()
    for path, value in expected_leaves.items():
        assert actual_leaves[path] == value or actual_leaves[path] == pytest.approx(float(value), rel=1e-6, abs=1e-9), (
            path
        )
    return actual


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_acceptance_case(shared_page, case):
    args = vars(create_parser().parse_args(["-", *case.get("args", [])]))
    given = {name: value for name, value in args.items() if value not in (None, False) and name != "files"}

    def run(choices):
        options = given | {name: value for choice in choices for name, value in choice["options"].items()}
        report = compare_replies(shared_page, list_contents(case), kind="export", name="json", options=options)
        if given.get("rows"):
            page = compare_replies(shared_page, list_contents(case), kind="rows", options=options)
            losses = [bar * report["forecasters"][0]["log_loss"] for bar in page["bars"]["log_loss"]]
            report["forecasters"][0]["rows"] = [
                {"log_loss": loss * len(losses) / sum(page["bars"]["log_loss"])} for loss in losses
            ]
        return report

    assert "problem" in run(()) if "problem" in case else find_expected_report(case, run) is not None


def test_every_format_problem_and_question(shared_page):
    for sample in [*PAIRS, *CLASSES, *(item[0] for item in INVALID + QUESTIONS)]:
        compare_replies(shared_page, [text.encode() for text in list_inputs(sample)], kind="score", options={})


@pytest.mark.parametrize("seed", range(8))
def test_random_tables(shared_page, seed):
    content, log_loss, _ = generate_table(seed)
    report = compare_replies(shared_page, [content], kind="export", name="json", options=list_readings(content)[0])
    assert report["forecasters"][0]["log_loss"] == pytest.approx(log_loss)


def test_workbooks_install_their_reader_on_demand(fresh_page):
    for create in (create_xls, create_ods, create_xlsx):
        assert read_scores(choose_files(fresh_page, create())) == PAIRS_SCORES
