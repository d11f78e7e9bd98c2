import pytest
from playwright.sync_api import expect

from ..benchmarks.inputs import SHAPES, draw_pairs
from ..support import ROOT, get_shared_file
from ..workbooks import ROWS, create_xlsx
from .driver import (
    PAIRS_SCORES,
    choose_files,
    click_button,
    download_file,
    drop_file,
    fill_box,
    open_fold,
    read_problem,
    read_scores,
    read_state,
    wait_for_sections,
    wait_until_idle,
)


def test_the_example_is_readable_without_any_script(new_page, site):
    page = new_page(site.url, java_script_enabled=False)
    assert page.get_by_test_id("log-loss").inner_text() == "0.2990"
    assert "−ln 0.9 = 0.1054" in page.get_by_test_id("working").inner_text()
    assert "1.1960 ÷ 4 = 0.2990" in page.get_by_test_id("working").inner_text()


def test_bad_input_is_named_and_kept_until_the_user_decides(page):
    text = "p,y\n0.9,1\n<img src=x>,0\n0.7,1"
    assert "line 3, column “p”: “<img src=x>” is not a number" in read_problem(fill_box(page, text)).lower()
    assert page.locator('[data-testid="log-loss"][data-value]').count() == 0
    assert page.get_by_test_id("input").input_value() == text
    assert read_scores(click_button(page, "Skip invalid rows"))[1] == pytest.approx(0.05)
    expect(page.get_by_test_id("notes")).to_contain_text("1 row left out, invalid: line 3")
    # The answer was about that data, and must not silently apply to the next.
    assert "not a number" in read_problem(fill_box(page, "prob;outcome\nhigh;1\n0,25;0\n0,35;0"))


def test_every_example_is_scored_and_says_that_it_is_made_up(page):
    for name in (path.stem for path in (ROOT / "web" / "examples").iterdir()):
        page.get_by_label("Examples").select_option(name)
        assert read_state(wait_for_sections(page)) == "ready"
        expect(page.get_by_text("made-up data")).to_be_visible()


def test_conventions_change_the_result_and_are_stated(page):
    panel = open_fold(page, "conventions")
    panel.get_by_label("Logarithm").select_option("2")
    panel.get_by_label("Brier scale").select_option("sum")
    panel.get_by_label("Clipping").fill("none")
    assert read_scores(fill_box(page, "0.5,1\n0.25,1")) == pytest.approx((1.5, 0.8125))
    expect(page.get_by_test_id("stated-conventions")).to_contain_text("log base 2 · no clipping · Brier from 0 to 2")
    assert read_scores(fill_box(page, "0,1"))[0] == float("inf")
    panel.get_by_label("Clipping").fill("")
    expect(page.get_by_text("1 row was clipped. Without clipping, log loss is ∞.")).to_be_visible()


def test_two_boxes_two_files_and_two_sheets(page):
    fill_box(click_button(page, "Two boxes"), "90, 20, 70, 40").get_by_test_id("outcomes").fill("yes\nno\nyes\nno")
    assert read_scores(page) == PAIRS_SCORES
    wait_until_idle(choose_files(page, b"id,p\na,.9\nb,.2\nc,.5"))
    page.get_by_test_id("second-file").set_input_files(
        {"name": "truth.csv", "mimeType": "", "buffer": b"id,y\nb,0\na,1"}
    )
    assert read_scores(page)[1] == pytest.approx(0.025)
    expect(page.get_by_test_id("notes")).to_contain_text("no matching id in the other input: line 4")
    wait_until_idle(choose_files(page, create_xlsx(old=ROWS[:2], new=ROWS)))
    assert read_scores(click_button(page, "Yes, score it"))[1] == pytest.approx(0.01)
    open_fold(wait_until_idle(page), "read-as").get_by_label("Sheet", exact=True).select_option("new")
    assert read_scores(page) == PAIRS_SCORES


def test_a_million_rows_can_be_cancelled_scored_sorted_and_paged(fresh_page):
    page = fresh_page
    p, y = draw_pairs(1_000_000)
    page.set_viewport_size({"width": 400, "height": 600})
    page.locator("footer").scroll_into_view_if_needed()
    choose_files(page, SHAPES["clean"](p, y).encode())
    expect(page.get_by_role("progressbar")).to_be_in_viewport()
    click_button(page, "Cancel")
    assert "Cancelled" in read_problem(page)
    assert read_scores(click_button(page, "Try again"))[1] == pytest.approx(((p - y) ** 2).mean(), rel=1e-12)
    open_fold(page, "section-rows").get_by_label("Worst first").check()
    expect(page.get_by_test_id("rows").locator("td").first).to_have_text(str(abs(p - y).argmax() + 2))
    expect(click_button(page, "Next rows").get_by_text("11–20 of 1,000,000")).to_be_visible()
    assert wait_for_sections(page).workers[0].evaluate("heapSize()") < 400e6
    page.reload()
    expect(page.get_by_text("1.csv was too large to keep")).to_be_visible()


def test_a_file_past_the_limit_is_refused_unread(page, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(200_000_001)
    page.get_by_test_id("file").set_input_files(tmp_path / "huge.csv")
    assert "limit of 200 MB. The scorelib command" in read_problem(page)


@pytest.mark.parametrize("crash", ["throw new Error('on purpose')", "close()"])
def test_a_crashed_worker_is_replaced(fresh_page, crash):
    page = fresh_page
    with wait_for_sections(page).workers[0].expect_event("close"):
        page.workers[0].evaluate(f"() => {{ setTimeout(() => {{ {crash} }}) }}")
    assert read_scores(fill_box(page, "0.5, 1"))[1] == 0.25


@pytest.mark.parametrize("pack", ["wasm", "core"])
def test_a_failed_load_says_so_and_can_be_retried(new_page, private_site, pack):
    private_site.refused.append(f"runtime/{pack}")
    page = new_page(private_site.url)
    assert "could not be loaded" in read_problem(page)
    assert "could not be loaded" in read_problem(fill_box(page, "0.5, 1"))
    private_site.refused.clear()
    assert read_scores(click_button(page, "Try again"))[1] == 0.25


def test_an_old_browser_gets_a_plain_message(new_page, site):
    page = new_page()
    page.add_init_script("delete window.DecompressionStream")
    page.goto(site.url)
    expect(page.get_by_role("alert")).to_contain_text("This browser is too old")


def test_languages_are_picked_from_the_browser_and_can_be_switched(new_page, site):
    page = wait_until_idle(new_page(site.url, locale="ru-RU"))
    assert (page.get_by_test_id("log-loss").inner_text(), page.locator("html").get_attribute("lang")) == (
        "0,2990",
        "ru",
    )
    assert "не" in read_problem(fill_box(page, "0.9,1\nhigh,0\n0.3,0"))
    page.locator("header select").select_option("ko")
    assert "숫자" in read_problem(page)
    assert page.url.endswith("?lang=ko")


def test_several_forecasters_get_a_leaderboard_with_the_best_selected(page):
    wait_for_sections(drop_file(page, get_shared_file("niamey_precip_2016.csv").read_bytes()))
    assert page.get_by_test_id("leaderboard").get_by_role("button").all_inner_texts() == [
        "Logistic",
        "EMOS",
        "EPC",
        "ENS",
    ]
    assert read_scores(page) == pytest.approx((0.5983, 0.2057), abs=5e-5)
    assert read_scores(click_button(page, "EMOS")) == pytest.approx((0.6537, 0.2320), abs=5e-5)


def test_bookmakers_odds_and_goals_are_scored_in_one_click(page):
    choose_files(page, get_shared_file("bundesliga_odds.csv").read_bytes())
    assert read_scores(click_button(page, "Yes, score it")) == pytest.approx((0.9967223659, 0.5951922094), abs=1e-9)


def test_a_question_has_a_preview_and_the_editor_changes_one_field(page):
    assert "Which reading" in read_problem(choose_files(page, b"p,home,rain,w\n.9,1,0,3\n.2,0,0,1\n.4,1,1,1"))
    expect(page.get_by_test_id("table-preview")).to_contain_text("0.1054")
    page.get_by_role("button", name="“rain” is “1” (3 rows)").first.click()
    assert read_scores(page)[1] == pytest.approx(1.21 / 3)
    editor = open_fold(page, "read-as")
    open_fold(page, "more-fields").get_by_label("Weight", exact=True).select_option("w")
    assert read_scores(page)[1] == pytest.approx(2.83 / 5)
    editor.get_by_label("Outcome", exact=True).select_option("home")
    assert read_scores(page)[1] == pytest.approx(0.43 / 5)
    editor.get_by_label("Only rows where").press_sequentially("rain == 0")
    assert read_scores(page)[1] == pytest.approx(0.07 / 4)


def test_sections_follow_the_headline_and_answer_their_controls(page):
    assert wait_for_sections(page).locator('[data-testid^="section-"]').count() == 0
    page.get_by_label("Examples").select_option("rivals")
    expect(wait_for_sections(page).get_by_test_id("leaderboard")).to_contain_text("careful is clearly the best")
    expect(click_button(page, "bold").get_by_test_id("section-calibration")).to_contain_text("Overconfident: says")
    expect(click_button(page, "Compare curves").get_by_test_id("chart-reliability")).to_contain_text("careful")
    fix = open_fold(wait_for_sections(page), "section-recalibration")
    expect(fix).to_contain_text("Logistic recalibration helps")
    assert b"recalibrated_1" in download_file(page, fix.get_by_text("Corrected probabilities"))
    open_fold(page, "section-comparison").get_by_label("Baseline forecaster").select_option("careful")
    expect(page.get_by_test_id("chart-advantage-log_loss")).to_contain_text("2025-12-31")
    open_fold(page, "section-breakdowns").get_by_label("Group by").select_option("season")
    expect(page.get_by_test_id("table-groups")).to_contain_text("winter")
    thresholds = open_fold(wait_for_sections(page), "section-thresholds")
    thresholds.get_by_role("slider").fill("6")
    expect(thresholds).to_contain_text("Saying yes at 0.06%")
    thresholds.get_by_label("a miss costs").fill("4")
    expect(thresholds).to_contain_text("Saying yes at 20%")


def test_the_explainer_follows_its_sliders_and_the_conventions(page):
    explainer = open_fold(page, "explainer")
    expect(explainer).to_contain_text("true 0.7 costs 0.2100. ● Stating 0.9 costs 0.2500")
    explainer.get_by_role("slider", name="Stated probability").fill("0.2")
    expect(explainer).to_contain_text("Stating 0.2 costs 0.4600")
    open_fold(page, "conventions").get_by_label("Logarithm").select_option("2")
    page.get_by_label("Brier scale").select_option("sum")
    expect(explainer).to_contain_text("Always saying 0.5 scores 1.0000 and 0.5000")


def test_obsolete_work_that_hangs_is_cancelled(fresh_page):
    page = fresh_page
    worker = wait_for_sections(fill_box(page, "0.9, 1")).workers[0]
    worker.evaluate(
        "() => { const post = postMessage.bind(self); self.postMessage = reply => reply.json || post(reply) }"
    )
    page.get_by_label("Outcome, line 1").fill("0")
    assert read_scores(fill_box(page, "0.5, 1"))[1] == 0.25
    assert worker not in page.workers
