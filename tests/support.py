"""Helpers that the test modules share."""

import json
from pathlib import Path

import pytest

from scorelib.core.conventions import parse_conventions
from scorelib.errors import InputError
from scorelib.reader.inputs import Inputs, Source
from scorelib.reader.reading import read_dataset
from scorelib.reader.spec import parse_spec
from scorelib.reader.table import PAGE_LIMITS
from scorelib.report.evaluation import Evaluation
from scorelib.report.model import build_report
from scorelib.worker.session import Session

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def create_evaluation(*contents, limits=PAGE_LIMITS, **options):
    sources = [Source(f"input {number}", content) for number, content in enumerate(contents, 1)]
    return Evaluation(read_dataset(Inputs(sources, limits), parse_spec(options)), parse_conventions(options))


def create_report(*contents, **options):
    return build_report(create_evaluation(*contents, **options)).to_dict()


def report_forecaster(*contents, **options):
    return create_report(*contents, **options)["forecasters"][0]


def capture_error(*contents, **options):
    with pytest.raises(InputError) as caught:
        create_evaluation(*contents, **options)
    assert str(caught.value)
    return caught.value


def list_readings(*contents, **options):
    """The options of each reading on offer, best first. Without a question, that is the given options alone."""
    try:
        create_evaluation(*contents, **options)
    except InputError as error:
        if error.code == "which_reading":
            return [options | choice.options for choice in error.choices]
    return [options]


def create_session(*contents):
    session = Session()
    session.load([f"input {number}" for number in range(1, len(contents) + 1)], contents)
    return session


def send_request(session, kind="score", **fields):
    reply = session.answer(json.dumps({"kind": kind, "options": {}, "language": "en", "forecaster": None, **fields}))
    return json.loads(reply) if isinstance(reply, str) else b"".join(reply).decode()


def format_csv(**columns):
    rows = zip(*(list(values) for values in columns.values()), strict=True)
    return ",".join(columns) + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def get_shared_file(name):
    if not (SHARED / "data" / name).exists():
        pytest.skip("the outside data files are not here")
    return SHARED / "data" / name


def list_leaves(value, skipped_keys=(), path=""):
    """Nested JSON as a flat mapping from dotted paths, which pytest.approx can compare."""
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    parts = (list_leaves(item, skipped_keys, f"{path}.{key}") for key, item in items if key not in skipped_keys)
    return {name: leaf for part in parts for name, leaf in part.items()}
