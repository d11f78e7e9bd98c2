"""No keystroke is lost, whether or not Python has arrived."""

import json
import random

import pytest
from playwright.sync_api import expect

from .driver import (
    PAIRS_SCORES,
    choose_files,
    click_button,
    fill_box,
    open_fold,
    paste_text,
    read_problem,
    read_rows,
    read_scores,
    read_state,
    wait_for_sections,
    wait_until_idle,
)

PAIRS_ROWS = [["0.9", "1"], ["0.2", "0"], ["0.7", "1"], ["0.4", "0"]]


@pytest.fixture
def loading_page(new_page, private_site):
    """A page whose Python arrives only after `page.release_python()`."""
    private_site.gate.clear()
    page = new_page(private_site.url)
    page.release_python = private_site.gate.set
    return page


def get_cell(page, row, column):
    return page.locator(f'[data-cell="{row} {column}"]')


def test_the_form_and_the_box_show_the_same_data(page):
    page.get_by_label("Outcome, line 4").press("Enter")
    page.keyboard.type("0,5")
    page.keyboard.press("Enter")
    page.keyboard.type("yes")
    assert page.get_by_test_id("input").input_value().endswith("0.4; 0\n0,5; yes\n")
    assert read_scores(page)[1] == pytest.approx(0.55 / 5)
    click_button(page, "Remove line 5")
    assert read_scores(page) == PAIRS_SCORES
    wait_until_idle(fill_box(page, "(0.6, 1), (0.1, 0)"))
    assert [cell.input_value() for cell in page.locator(".form-rows input").all()] == ["0.6", "1", "0.1", "0"]


def test_input_survives_a_reload(page):
    open_fold(fill_box(page, "0.25, 1"), "conventions").get_by_label("Logarithm").select_option("2")
    page.reload()
    assert (read_scores(page)[0], page.get_by_test_id("input").input_value()) == (2, "0.25, 1")
    wait_until_idle(choose_files(page, b"0.125,1")).reload()
    assert read_scores(page)[0] == pytest.approx(3)
    assert read_scores(click_button(page, "Remove 1.csv"))[0] == 2


def test_a_very_large_paste_is_held_as_a_file(page):
    paste_text(page.get_by_test_id("input"), "0.5,1\n" * 100_000)
    assert read_scores(page)[1] == 0.25
    expect(page.locator(".files")).to_contain_text("Pasted text")


def test_typing_before_the_script_arrives_on_a_slow_link_is_kept(new_page, private_site):
    private_site.bits_per_second = 150e3
    page = new_page()
    page.goto(private_site.url, wait_until="commit")
    get_cell(page, 0, 0).fill("0.")
    assert page.locator("html").get_attribute("data-started") is None
    private_site.bits_per_second = 1e9
    page.locator("html[data-drawn]").wait_for()
    page.keyboard.type("5")
    assert read_scores(page)[1] == pytest.approx(0.54 / 4)


def test_the_form_works_while_python_loads(loading_page):
    page = click_button(loading_page, "Clear")
    get_cell(page, 0, 0).fill("0.3")
    page.get_by_label("Examples").select_option("miss")
    page.keyboard.press("Control+z")
    get_cell(page, 0, 1).fill("0")
    expect(page.get_by_text("Not scored yet")).to_be_visible()
    expect(page.get_by_test_id("brier")).to_have_css("text-decoration-line", "line-through")
    assert (read_state(page), page.get_by_test_id("brier").get_attribute("data-value")) == ("loading", None)
    page.release_python()
    assert read_scores(page)[1] == pytest.approx(0.09)


def test_a_paste_fills_from_the_cursor_and_keeps_the_header(page):
    page.get_by_label("Examples").select_option("weights")
    paste_text(get_cell(page, 0, 0), "0.8\t1\t2\n0.3\t0\t1\n0.6\t0\t5")
    assert read_scores(page)[0] == pytest.approx(0.6731, abs=5e-5)
    page.get_by_label("Examples").select_option("pairs")
    paste_text(get_cell(click_button(page, "+ Add row"), 4, 0), "0.1,0\n0.8,1")
    paste_text(get_cell(page, 0, 0), "0.5,1")
    assert read_rows(page) == [["0.5", "1"], *PAIRS_ROWS[1:], ["0.1", "0"], ["0.8", "1"]]


def test_a_fault_marks_its_own_cell(page):
    for text, label in (
        ("o.8, l\n0.2, 0\n0.7, 1", "Outcome, line 1"),
        ("0.9, 1\n\n0.2, 0\nx, 1", "Probability, line 4"),
    ):
        read_problem(fill_box(page, text))
        expect(page.locator("[aria-invalid=true]")).to_have_accessible_name(label)
    page.get_by_label("Examples").select_option("pairs")
    get_cell(page, 2, 1).fill("2")
    assert "line 3, column “outcome”" in read_problem(page).lower()
    expect(get_cell(page, 2, 1)).to_have_attribute("aria-invalid", "true")
    expect(get_cell(page, 2, 0)).to_have_attribute("inputmode", "decimal")


def test_undo_takes_back_one_thing(page):
    click_button(page, "Remove line 1")
    open_fold(page, "conventions").get_by_label("Brier scale").select_option("sum")
    assert read_scores(click_button(page, "Undo"))[1] == pytest.approx(0.15)
    fill_box(click_button(page, "Two boxes"), "0.5").get_by_test_id("outcomes").fill("1")
    click_button(click_button(page, "Two boxes"), "Undo")
    assert (read_scores(page)[1], page.get_by_test_id("outcomes").input_value()) == (0.5, "1")


def test_a_class_can_be_renamed(page):
    page.get_by_label("Examples").select_option("classes")
    expected = read_scores(page)
    page.get_by_label("Name of class 1").fill("sunny")
    page.keyboard.press("Tab")
    expect(page.get_by_test_id("stated-conventions")).to_contain_text("sunny")
    assert read_scores(page) == expected


@pytest.mark.parametrize("width", [360, 1200])
def test_half_typed_values_move_nothing_under_the_cursor(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    for field, text in (
        (get_cell(page, 1, 0), ".85"),
        (open_fold(page, "conventions").get_by_label("Clipping"), "0.01"),
    ):
        field.click()
        top = field.bounding_box()["y"]
        for key in ("Control+a", "Backspace", *text):
            page.keyboard.press(key)
            wait_for_sections(page).evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            assert field.bounding_box()["y"] == pytest.approx(top, abs=1.5), key
            expect(page.get_by_test_id("rows")).to_be_visible()


def test_input_is_kept_where_sibling_sites_cannot_read_it(page):
    get_cell(page, 0, 0).fill("0.123456")
    page.wait_for_function("() => JSON.stringify(history.state).includes('0.123456')")
    assert page.evaluate("[sessionStorage.length, localStorage.length, document.cookie, location.hash]") == [
        0,
        0,
        "",
        "",
    ]


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_match_a_reference_model(loading_page, seed):
    page, rng = loading_page, random.Random(seed)
    # After this edit the rows are the user's own. Rows pasted at the top of an example would replace it.
    rows, undo_stack = [*PAIRS_ROWS, ["", ""]], [PAIRS_ROWS]
    click_button(page, "+ Add row")
    last_cell = None

    def draw_row():
        return [str(rng.randrange(1, 100) / 100), rng.choice("01")]

    for step in range(44):
        if step == 22:
            page.release_python()
        action = rng.choices(["edit", "paste", "add", "remove", "undo", "reload"], [5, 3, 1, 2, 3, 0.7])[0]
        row, column, before = rng.randrange(len(rows)), rng.randrange(2), json.loads(json.dumps(rows))
        rows = json.loads(json.dumps(rows))
        # Quick edits of one cell are undone as one, so the model edits each cell once in a row.
        if action == "edit" and (row, column) != last_cell:
            rows[row][column] = draw_row()[column]
            get_cell(page, row, column).fill(rows[row][column])
        elif action == "paste":
            pasted = [draw_row() for _ in range(rng.randint(1, 3))]
            rows[row : row + len(pasted)] = pasted
            paste_text(get_cell(page, row, 0), "\n".join(map(rng.choice(["\t", ",", "; "]).join, pasted)))
        elif action == "add":
            rows.append(["", ""])
            click_button(page, "+ Add row")
        elif action == "remove" and len(rows) > 1:
            del rows[row]
            click_button(page, f"Remove line {row + 1}")
        elif action == "undo" and len(undo_stack) > 1:
            rows, before = undo_stack.pop(), None
            page.keyboard.press("Control+z")
        elif action == "reload":
            undo_stack, before = [None], None
            page.reload()
            page.locator("html[data-drawn]").wait_for()
        else:
            continue
        undo_stack += [before] if before else []
        last_cell = (row, column) if action == "edit" else None
        assert read_rows(page) == rows, (step, action)
    errors = [(float(p) - int(y)) ** 2 for p, y in rows if p and y]
    assert read_scores(page)[1] == pytest.approx(sum(errors) / len(errors))
