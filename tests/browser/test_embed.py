import pytest
from playwright.sync_api import expect

from build import SITE

from ..hosting import serve_directory
from ..workbooks import create_xlsx
from .driver import (
    PAIRS_SCORES,
    choose_files,
    click_button,
    create_link,
    fill_box,
    open_fold,
    read_rows,
    read_scores,
    read_state,
    wait_until_idle,
)


def test_the_embed_snippet_works_on_a_blog(new_page, private_site, blog):
    page = wait_until_idle(fill_box(new_page(private_site.url), "0.5, 1"))
    open_fold(page, "share")
    click_button(page, "Embed").get_by_label("Fit the height").check()
    page.get_by_label("Theme").select_option("dark")
    expect(page.frame_locator(".embed-preview").get_by_test_id("brier")).to_have_text("0.2500")
    snippet = page.get_by_label("Embed code").input_value()
    page.close()

    private_site.requests.clear()
    post = new_page(blog.post(snippet * 2), viewport={"width": 320, "height": 1400})
    first, second = post.frames[1:]
    expect(first.get_by_test_id("brier")).to_have_text("0.2500")
    assert not any("runtime" in path for path in private_site.requests)
    assert first.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    assert first.evaluate("document.documentElement.scrollWidth") == 320
    fixed_height = int(post.locator("iframe").first.get_attribute("height"))
    assert first.evaluate("document.body.scrollHeight") <= fixed_height
    first.wait_for_function("() => Math.abs(innerHeight - document.body.scrollHeight) <= 1")
    expect(first.get_by_test_id("saved")).to_have_text("Saved result")
    first.get_by_role("slider").fill("0.9")
    assert read_scores(first)[1] == pytest.approx(0.01)
    assert (read_state(second), read_rows(second)) == ("loading", [["0.5", "1"]])


@pytest.mark.parametrize("allows_any_origin", [True, False])
def test_a_sandboxed_frame_on_any_host(new_page, blog, allows_any_origin):
    with serve_directory(SITE, allows_any_origin=allows_any_origin) as host:
        frame = f'<iframe sandbox="allow-scripts" width="400" height="700" src="{host.url}?embed&lang=ko"></iframe>'
        embed = new_page(blog.post(frame)).frames[1]
        assert read_scores(fill_box(embed, "0.5, 1"))[1] == 0.25
        assert read_scores(choose_files(embed, create_xlsx())) == PAIRS_SCORES
        assert embed.locator("html").get_attribute("lang") == "ko"


def test_the_full_page_with_storage_and_clipboard_blocked(new_page, site, blog):
    frame = new_page(
        blog.post(f'<iframe sandbox="allow-scripts" width="1100" height="2500" src="{site.url}"></iframe>')
    ).frames[1]
    assert "#v2=" in create_link(fill_box(frame, "0.5, 1"))
    expect(frame.get_by_text("The clipboard is blocked")).to_be_visible()


def test_a_slider_moves_the_numbers_and_the_dot_and_the_old_result_stays_meanwhile(new_page, private_site):
    private_site.gate.clear()
    embed = new_page(f"{private_site.url}?embed", viewport={"width": 320, "height": 620})
    assert embed.evaluate("document.body.scrollHeight") <= 620
    dots = embed.locator(".curve circle")
    first_x = float(dots.first.get_attribute("cx"))
    embed.get_by_role("slider").first.fill("0.1")
    expect(embed.get_by_text("Not yet updated")).to_be_visible()
    expect(embed.get_by_test_id("log-loss")).to_have_text("0.2990")
    private_site.gate.set()
    assert read_scores(embed)[1] == pytest.approx(0.275)
    expect(embed.locator("output").first).to_have_text("2.3026")
    expect(embed.get_by_test_id("working")).to_contain_text("÷ 4 = 0.8483")
    assert float(dots.first.get_attribute("cx")) < first_x


def test_file_data_is_editable_and_its_edits_open_in_the_full_page(page, new_page, site):
    link = create_link(choose_files(page, create_xlsx()))
    embed = new_page(link.replace("#", "?embed&scores=brier#"))
    expect(embed.get_by_test_id("log-loss")).to_have_count(0)
    embed.get_by_label("p, line 2").fill("0.5")
    with embed.context.expect_page() as opened:
        embed.get_by_text("Open in scorelib").click()
    opened.value.wait_for_url("**#v2=*")
    assert read_scores(opened.value)[1] == pytest.approx(0.54 / 4)


def test_a_sandbox_that_blocks_new_tabs_gets_the_link(new_page, site, blog):
    frame = f'<iframe sandbox="allow-scripts" width="400" height="700" src="{site.url}?embed"></iframe>'
    embed = new_page(blog.post(frame)).frames[1]
    embed.get_by_text("Open in scorelib").click()
    assert "#v2=" in embed.get_by_label("Link", exact=True).input_value()


def test_larger_data_gets_its_whole_summary_without_python(page, new_page, private_site):
    page.get_by_label("Examples").select_option("rivals")
    embed = new_page(private_site.url + "?embed#" + create_link(page).partition("#")[2])
    expect(embed.get_by_test_id("leaderboard")).to_contain_text("careful is clearly the best")
    expect(embed.get_by_text("No sign of miscalibration")).to_be_visible()
    assert (read_rows(embed), [path for path in private_site.requests if "runtime" in path]) == ([], [])
