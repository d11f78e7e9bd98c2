"""Acceptance cases: those in tests/cases and, where it exists, the others in ../shared/cases."""

import json

import pytest

from .support import ROOT, SHARED, get_shared_file

_PATHS = {path.name: path for directory in (SHARED, ROOT / "tests") for path in directory.glob("cases/*.json")}
CASES = [case for name in sorted(_PATHS) for case in json.loads(_PATHS[name].read_bytes())]
_MAX_QUESTION_DEPTH = 3


def list_contents(case):
    texts = case.get("text", [])
    encoded = [text.encode(case.get("encoding", "utf-8")) for text in ([texts] if isinstance(texts, str) else texts)]
    return [get_shared_file(name).read_bytes() for name in case.get("files", [])] + encoded


def get_by_path(value, path):
    """A list item is selected by its name or index."""
    for key in path.split("."):
        if isinstance(value, list):
            value = (
                next((item for item in value if isinstance(item, dict) and item.get("name") == key), None)
                or value[int(key)]
            )
        else:
            value = value[key]
    return value


def _is_expected(case, report):
    def approximate(value, tolerance):
        tolerance = case.get("tolerance", tolerance)
        return pytest.approx(value, rel=tolerance, abs=tolerance) if isinstance(value, float) else value

    losses = sorted(float(forecaster["log_loss"]) for forecaster in report["forecasters"])
    if case.get("pooled"):
        totals = [
            (float(forecaster["log_loss"]) * forecaster["n"], forecaster["n"]) for forecaster in report["forecasters"]
        ]
        losses = [sum(total for total, _ in totals) / sum(count for _, count in totals)]
    expected = [approximate(float(loss), 1e-6) for loss in sorted(case.get("log_losses", losses))]
    if not (all(loss in losses for loss in expected) if case.get("allow_extra") else losses == expected):
        return False
    try:
        return all(
            get_by_path(report, path) == approximate(value, 1e-9) for path, value in case.get("expect", {}).items()
        )
    except (LookupError, ValueError):
        return False


def find_expected_report(case, run, choices=()):
    """The choices that lead to the case's report, or None. `run` takes choices, and returns a report or problem."""
    output = run(choices)
    if "problem" not in output:
        return choices if _is_expected(case, output) else None
    offered = output["problem"]["choices"] if case.get("may_ask") and len(choices) < _MAX_QUESTION_DEPTH else []
    paths = (find_expected_report(case, run, (*choices, choice)) for choice in offered)
    return next(filter(None, paths), None)
