import io
import itertools
from xml.etree import ElementTree

import pdfplumber
from PIL import Image
from playwright.sync_api import expect

import scorelib

from .driver import (
    click_button,
    download_file,
    fill_box,
    open_fold,
    wait_for_sections,
    wait_until_idle,
)


def test_exports(page):
    panel = open_fold(wait_until_idle(fill_box(page, "id,p\a,y\nq1,.9,=A1\nq2,.2,ok")), "share")
    wait_until_idle(click_button(page, "Yes, score it"))
    row = download_file(page, panel.get_by_text("Rows as CSV")).splitlines()[1]
    assert (b',"\'=A1",1,0.9,' in row, row.endswith(b',"q1"')) == (True, True)
    markdown = download_file(page, panel.get_by_text("Report as Markdown")).decode()
    assert all(
        part in markdown for part in ("| Log loss | 0.1643 |", "natural log", f"scorelib {scorelib.__version__}")
    )
    chart = page.get_by_test_id("chart-log_loss")
    chart.get_by_text("Numbers and download").click()
    drawing = ElementTree.fromstring(download_file(page, chart.get_by_text("Save SVG")))
    assert [dot.get("fill") for dot in drawing.iterfind(".//{*}circle")] == ["rgb(36, 86, 214)"] * 2
    caption = " ".join(drawing.itertext())
    assert [part for part in ("p\\x07", "2 rows", "natural log") if part not in caption] == []
    picture = Image.open(io.BytesIO(download_file(page, chart.get_by_text("Save PNG")))).convert("RGB")
    assert (36, 86, 214) in [colour for _, colour in picture.getcolors(100_000)]
    page.locator("header select").select_option("ko")
    assert "로그 손실" in download_file(wait_until_idle(page), panel.get_by_text("Markdown")).decode()


def test_print_keeps_the_results_and_drops_the_controls(page):
    page.emulate_media(media="print", color_scheme="dark")
    assert page.get_by_test_id("rows").is_visible()
    assert page.get_by_role("button").count() == page.get_by_role("textbox").count() == 0
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "light"


def test_print_unfolds_the_sections_for_its_duration(page):
    page.get_by_label("Examples").select_option("rivals")
    wait_for_sections(page).evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.get_by_test_id("table-pairs")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.get_by_test_id("table-pairs")).to_be_hidden()


def test_printed_text_never_overlaps(page):
    page.get_by_label("Examples").select_option("rivals")
    for paper in ("A4", "Letter"):
        with pdfplumber.open(io.BytesIO(wait_for_sections(page).pdf(format=paper))) as document:
            sheets = [sheet.extract_words() for sheet in document.pages]
        assert "Precision" in [word["text"] for words in sheets for word in words]
        for a, b in (pair for words in sheets for pair in itertools.combinations(words, 2)):
            width, height = (
                min(a["x1"], b["x1"]) - max(a["x0"], b["x0"]),
                min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]),
            )
            assert min(width, height) < 2, (paper, a["text"], b["text"])
