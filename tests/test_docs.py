"""The examples in the docs do what the docs say."""

import doctest
import re

import pytest

from scorelib.cli import create_parser

from .samples import CLASSES_LOG_LOSS, PAIRS_LOG_LOSS
from .support import ROOT, list_readings, report_forecaster

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read_page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def list_input_examples():
    """Each fenced block is an input. One marked `second` goes with the block before it."""
    examples = []
    for marks, content in re.findall(r"^```(.+)\n([^`]*)^```", read_page("inputs.md"), re.MULTILINE):
        examples.append((*examples.pop(), content) if marks.endswith("second") else (content,))
    return examples


@pytest.mark.parametrize("example", list_input_examples())
def test_each_input_example_gives_the_stated_score(example):
    result = report_forecaster(*example, **list_readings(*example)[0])
    assert result["log_loss"] == pytest.approx({4: PAIRS_LOG_LOSS, 3: CLASSES_LOG_LOSS}[result["n"]], abs=1e-5)


def test_the_library_examples_run():
    source = read_page("reference.md").replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, "reference", None, 0))
    assert (result.failed, result.attempted > 0) == (0, True)


def test_every_flag_is_in_the_reference():
    flags = set(re.findall(r"--[a-z-]+", create_parser().format_usage()))
    assert flags - set(re.findall(r"--[a-z-]+", read_page("reference.md"))) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
