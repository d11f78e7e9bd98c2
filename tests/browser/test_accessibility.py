import pytest
from playwright.sync_api import expect

from ..support import ROOT
from .driver import (
    choose_files,
    click_button,
    fill_box,
    wait_for_sections,
    wait_until_idle,
)

AXE = (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8")
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def check_accessibility(page, state):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE)
    found = page.evaluate("runOnly => axe.run({ runOnly, iframes: false, resultTypes: ['violations'] })", RULES)[
        "violations"
    ]
    assert [(item["id"], item["nodes"][0]["html"]) for item in found] == [], state
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), state


def open_all_folds(page):
    closed = page.locator("details:not([open]) > summary")
    while closed.count():
        closed.evaluate_all("all => all.forEach(summary => summary.click())")
        page.wait_for_function("() => !document.querySelector('details[open]:not(:has(> .folded))')")


@pytest.mark.parametrize(("width", "scheme", "lang"), [(1200, "light", "ko"), (320, "dark", "ru")])
def test_no_violations_in_any_state(new_page, site, width, scheme, lang):
    page, routes = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme), []
    page.route("**/wasm.*", lambda route: routes.append(route))
    page.goto(f"{site.url}?lang={lang}")
    check_accessibility(page, "loading")
    check_accessibility(fill_box(page, "0, 1\n0.3,"), "stale")
    page.route("**/wasm.*", lambda route: route.abort())
    routes[0].abort()
    check_accessibility(wait_until_idle(page), "failed to load")
    page.unroute_all()
    page.locator(".problem button").click()
    check_accessibility(wait_until_idle(page), "clipped, with a row left out")
    check_accessibility(wait_until_idle(fill_box(page, "p,y\n0.9,1\n7,0\n0.1,0")), "problem")
    check_accessibility(wait_until_idle(fill_box(page, "")), "empty")
    check_accessibility(wait_until_idle(fill_box(page, "p,home,rain\n.9,1,0\n.2,0,0\n.4,1,1")), "question")
    wait_until_idle(choose_files(page, (ROOT / "web" / "examples" / "rivals.csv").read_bytes()))
    open_all_folds(wait_for_sections(page))
    page.locator('[data-testid="share"] .buttons button').nth(1).click()
    page.locator(".embed-preview").wait_for()
    check_accessibility(page, "everything unfolded")
    page.goto(f"{site.url}?embed&lang={lang}")
    check_accessibility(page, "embed")


def test_the_keyboard_reaches_every_control_and_results_are_announced(fresh_page):
    page = fresh_page
    controls = page.locator("a, button:enabled, input, select, textarea, summary, [tabindex]")
    controls.evaluate_all("all => all.forEach(item => item.addEventListener('focus', () => { item.reached = true; }))")
    for _ in range(controls.count()):
        page.keyboard.press("Tab")
    assert controls.evaluate_all("all => all.filter(item => !item.reached).map(item => item.outerHTML)") == []
    click_button(page, "Remove line 4")
    expect(page.get_by_label("Probability, line 3")).to_be_focused()
    expect(page.get_by_role("status").first).to_contain_text("Log loss 0.2284, Brier score 0.0467. Better than a coin")
