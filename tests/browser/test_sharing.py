import base64
import gzip
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ..workbooks import create_xlsx
from .driver import (
    PAIRS_SCORES,
    choose_files,
    click_button,
    create_link,
    encode_hash,
    fill_box,
    open_fold,
    read_problem,
    read_scores,
    wait_until_idle,
)

# Made by the release that first wrote each version. They must open, whole, for good.
STORED_LINKS = [
    link for path in sorted(Path(__file__).parent.glob("links-v*.json")) for link in json.loads(path.read_bytes())
]


def decode_link(link):
    return gzip.decompress(base64.urlsafe_b64decode(link.partition("#v2=")[2] + "==")).decode()


def open_hash(page, link_hash):
    """Without a restart, as when a link is pasted into the address bar."""
    page.evaluate(
        """hash => new Promise(done => {
            new MutationObserver(done).observe(document.documentElement, { attributeFilter: ["data-state"] });
            location.hash = hash;
        })""",
        link_hash,
    )
    return page


def test_a_link_gives_the_same_result(page, new_page):
    choose_files(page, "p_a;p_b;исход\n0,9;0,6;кот\n0,2;0,4;пёс\n".encode())
    open_fold(click_button(page, "Yes, score it"), "conventions").get_by_label("Logarithm").select_option("10")
    link = create_link(click_button(page, "p_b"))
    assert "#" not in page.url
    opened = new_page(f"{link}).")
    assert read_scores(opened) == read_scores(page)
    # An edit replaces the link's data, through a reload too.
    wait_until_idle(fill_box(opened, "0.5,1")).reload()
    assert read_scores(opened)[1] == 0.25


def test_a_link_from_a_workbook_holds_only_what_its_dialog_shows(page):
    rows = [("patient", "p", "y"), ("Ann Lee", 0.9, 1), ("Bo Kim", 0.2, 0), ("Cy Roy", 0.123, None)]
    link = create_link(choose_files(page, create_xlsx(data=rows, notes=[("confidential",)])))
    assert [text for text in ("Ann Lee", "0.123", "confidential") if text in decode_link(link)] == []
    dialog = page.get_by_test_id("share-dialog")
    expect(dialog).to_contain_text("Rows: 2 · Columns: 2")
    dialog.get_by_label("patient").check()
    expect(dialog).to_contain_text("Ann Lee")
    assert "Ann Lee" in decode_link(page.get_by_label("Link", exact=True).input_value())


def test_back_leaves_a_link(fresh_page):
    page = fresh_page
    page.get_by_label("Probability, line 1").fill("0.5")
    expected = read_scores(page)
    assert read_scores(open_hash(page, STORED_LINKS[0]["hash"])) == pytest.approx(STORED_LINKS[0]["scores"])
    page.go_back()
    expect(page.get_by_label("Probability, line 1")).to_have_value("0.5")
    assert read_scores(page) == expected


@pytest.mark.parametrize("link", STORED_LINKS, ids=lambda link: link["name"])
def test_stored_links_open_whole(shared_page, link):
    page = open_hash(wait_until_idle(fill_box(shared_page, "0.5, 1")), link["hash"])
    assert read_scores(page) == pytest.approx(list(map(float, link["scores"])))
    expect(page.get_by_test_id("stated-conventions")).to_contain_text(link["rows"])


def test_a_forged_result_is_labelled_and_then_replaced(page, new_page, site):
    forged = decode_link(create_link(page)).replace('"0.0750"', '"0.0010"')
    embed = new_page(f"{site.url}?embed{encode_hash(forged.encode(), 2)}")
    expect(embed.get_by_test_id("brier")).to_have_text("0.0010")
    expect(embed.get_by_test_id("saved")).to_be_visible()
    assert embed.get_by_test_id("brier").get_attribute("data-value") is None
    embed.get_by_test_id("brier").hover()
    assert read_scores(embed) == PAIRS_SCORES
    expect(embed.get_by_test_id("saved")).to_have_count(0)


def test_bad_links_get_a_clear_message(page):
    good = STORED_LINKS[0]["hash"]
    altered = good[:60] + ("A" if good[60] != "A" else "B") + good[61:]
    for bad, message in (
        (good[:-9], "cut off or damaged"),
        (altered, "cut off or damaged"),
        (encode_hash(b"[1]"), "cut off or damaged"),
        (good.replace("v1", "v9", 1), "newer version"),
        (encode_hash(b" " * 201_000_000), "more data than the page takes"),
    ):
        assert message in read_problem(open_hash(wait_until_idle(fill_box(page, "0.9,1")), bad))
    assert read_scores(fill_box(page, "0.5,1"))[1] == 0.25


def test_too_much_data_for_a_link(page):
    rows = "".join(f"{(n * 0.6180339887498949) % 1!r},{n % 2}\n" for n in range(20_000))
    open_fold(wait_until_idle(choose_files(page, rows.encode())), "share")
    expect(click_button(page, "Copy link").get_by_role("alert")).to_contain_text("too much data for a link")
