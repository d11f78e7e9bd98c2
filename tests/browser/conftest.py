import os
import re

import pytest

from build import SITE

from ..hosting import launch_chromium, serve_directory
from .driver import (
    wait_until_idle,
)

VIEWPORT = {"width": 1200, "height": 900}


@pytest.fixture(scope="session")
def browser():
    assert (SITE / "index.html").exists(), "Build the site first: python3 build.py"
    # Optimising WebAssembly costs more than it saves in so short a life.
    with launch_chromium("--js-flags=--liftoff-only --no-wasm-tier-up --no-wasm-dynamic-tiering") as browser:
        yield browser


@pytest.fixture(scope="session")
def site():
    with serve_directory(SITE) as server:
        yield server


@pytest.fixture
def private_site():
    """A server whose log and refusals no other test shares."""
    with serve_directory(SITE) as server:
        yield server


@pytest.fixture
def blog(tmp_path):
    """A second origin. `blog.post(html)` publishes a page and returns its address."""
    with serve_directory(tmp_path) as server:

        def publish_post(body):
            (tmp_path / "post.html").write_text(
                f"<!doctype html><meta charset=utf-8><body style='margin:0'>{body}", "utf-8"
            )
            return f"{server.url}post.html"

        server.post = publish_post
        yield server


def _create_page(browser, errors, **options):
    defaults = {"viewport": VIEWPORT, "locale": "en-GB", "service_workers": "block"}
    context = browser.new_context(**defaults | options)
    context.set_default_timeout(int(os.environ.get("BROWSER_TIMEOUT_MS", 60_000)))
    context.on("weberror", lambda error: errors.append(error.error))
    return context.new_page()


@pytest.fixture
def new_page(browser):
    """Opens tabs, each with storage of its item. Any uncaught error in one fails the test."""
    pages, errors = [], []

    def new_page(url=None, **options):
        pages.append(_create_page(browser, errors, **options))
        if url:
            pages[-1].goto(url)
        return pages[-1]

    yield new_page
    for page in pages:
        page.context.close()
    assert [error for error in errors if "on purpose" not in str(error)] == []


@pytest.fixture
def fresh_page(new_page, site):
    """A page with a Python of its own, for tests that break it or watch it load."""
    return wait_until_idle(new_page(site.url))


@pytest.fixture(scope="session")
def reset_page(browser, site):
    """Python takes seconds to start. So one tab keeps its worker, and its document is written anew for each test."""
    errors = []
    page = _create_page(browser, errors)
    page.goto(site.url)
    html = re.sub(
        r"<script>((?!</script>).)*globalThis.pythonClient=.*?</script>", "", (SITE / "index.html").read_text("utf-8")
    )

    def reset_page():
        page.set_viewport_size(VIEWPORT)
        page.emulate_media(media="null", color_scheme="null")
        wait_until_idle(page).evaluate(
            """([html, url]) => {
                document.open();
                history.replaceState(null, "", url);
                document.write(html);
                document.close();
            }""",
            [html, site.url],
        )
        errors.clear()
        return wait_until_idle(page), errors

    yield reset_page
    page.context.close()


@pytest.fixture
def page(reset_page):
    page, errors = reset_page()
    yield page
    assert errors == []


@pytest.fixture(scope="module")
def shared_page(reset_page):
    """For a module's many small cases, which need no reset between them."""
    return reset_page()[0]
