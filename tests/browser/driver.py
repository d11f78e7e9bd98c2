"""Using the page as a person would."""

import base64
import gzip
from pathlib import Path

import pytest

PAIRS_SCORES = pytest.approx((0.2990011586691898, 0.075))
_IS_IDLE = "['ready', 'problem'].includes(document.documentElement.dataset.state)"


def wait_until_idle(page):
    page.wait_for_function(f"() => {_IS_IDLE}", polling=25)
    return page


def wait_for_sections(page):
    page.wait_for_function(f"() => {_IS_IDLE} && !document.querySelector('[aria-busy=true]')", polling=25)
    return page


def read_state(page):
    return page.locator("html").get_attribute("data-state")


def read_scores(page):
    assert read_state(wait_until_idle(page)) == "ready", page.inner_text("body")
    return tuple(float(page.get_by_test_id(name).get_attribute("data-value")) for name in ("log-loss", "brier"))


def read_problem(page):
    assert read_state(wait_until_idle(page)) == "problem"
    return page.get_by_test_id("problem").inner_text()


def fill_box(page, text):
    page.get_by_test_id("input").fill(text)
    return page


def paste_text(field, text):
    """For text that the page takes over. A synthetic event has no default action."""
    field.evaluate(
        """(field, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


def drop_file(page, content):
    transfer = page.evaluate_handle(
        """content => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([Uint8Array.from(atob(content), (char) => char.charCodeAt(0))], "dropped.csv"));
            return transfer;
        }""",
        base64.b64encode(content).decode(),
    )
    page.locator("main").dispatch_event("drop", {"dataTransfer": transfer})
    return page


def read_rows(page):
    return page.locator(".form-rows .form-row").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('[data-cell]')].map(cell => cell.value))"
    )


def encode_hash(content, version=1):
    return f"#v{version}=" + base64.urlsafe_b64encode(gzip.compress(content, 6)).decode()


def choose_files(page, *contents):
    files = [{"name": f"{n}.csv", "mimeType": "text/csv", "buffer": content} for n, content in enumerate(contents, 1)]
    page.get_by_test_id("file").set_input_files(files)
    return page


def open_fold(page, name):
    fold = page.locator(f'details[data-testid="{name}"]')
    if fold.get_attribute("open") is None:
        fold.locator("> summary").click()
    fold.locator("> .folded").wait_for()
    return fold


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    return page


def download_file(page, button):
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_bytes()


def create_link(page):
    open_fold(wait_until_idle(page), "share")
    click_button(page, "Copy link")
    return page.get_by_label("Link", exact=True).input_value()
