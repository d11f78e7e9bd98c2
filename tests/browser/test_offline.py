import base64
import hashlib
import re
import shutil

from playwright.sync_api import expect

from build import SITE

from ..hosting import serve_directory
from ..workbooks import create_xlsx
from .driver import (
    PAIRS_SCORES,
    choose_files,
    click_button,
    create_link,
    paste_text,
    read_problem,
    read_scores,
    wait_for_sections,
    wait_until_idle,
)


def wait_until_cached(page):
    wait_until_idle(page).wait_for_function("() => navigator.serviceWorker.controller")
    return page


def test_a_repeat_visit_downloads_no_runtime_and_works_offline(new_page):
    with serve_directory(SITE, allows_any_origin=False) as host:
        page = wait_until_cached(new_page(host.url, service_workers="allow"))
        host.requests.clear()
        assert read_scores(page.reload() and page) == PAIRS_SCORES
        assert not any("runtime" in path for path in host.requests)
    page.goto(f"{host.url}?lang=en")
    assert read_scores(choose_files(page, create_xlsx())) == PAIRS_SCORES


def test_a_new_deployment_never_mixes_with_the_old(new_page, tmp_path):
    directory = shutil.copytree(SITE, tmp_path / "site", ignore=shutil.ignore_patterns("offline.html", "*.bin.js"))
    with serve_directory(directory) as host:
        old_tab = wait_until_cached(new_page(host.url, service_workers="allow"))
        for pack in list((directory / "runtime").iterdir()):
            renamed = pack.rename(pack.with_name(f"new-{pack.name}"))
            for name in ("index.html", "service-worker.js"):
                (directory / name).write_bytes(
                    (directory / name).read_bytes().replace(pack.name.encode(), renamed.name.encode())
                )
        # The page's policy names its script by hash.
        pages = [(item / "index.html").read_text("utf-8") for item in (SITE, directory)]
        scripts = [
            next(s for s in re.findall("<script>(.*?)</script>", html, re.DOTALL) if "wasm." in s and ".bin" in s)
            for html in pages
        ]
        hashes = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
        (directory / "index.html").write_text(pages[1].replace(*hashes), "utf-8")
        version = hashlib.sha256((SITE / "index.html").read_bytes()).hexdigest()[:12]
        worker = directory / "service-worker.js"
        worker.write_text(worker.read_text().replace(version, "next"))
        host.requests.clear()
        new_tab = old_tab.context.new_page()
        new_tab.goto(host.url)
        assert read_scores(new_tab) == PAIRS_SCORES
        assert read_scores(choose_files(old_tab, create_xlsx())) == PAIRS_SCORES
        assert {"runtime/new-" in path for path in host.requests if "runtime" in path} == {True}


def test_the_one_file_copy_runs_from_disk_without_a_network(new_page, tmp_path):
    page = new_page(
        shutil.copy(SITE / "offline.html", tmp_path).replace(str(tmp_path), tmp_path.as_uri()), offline=True
    )
    assert read_scores(choose_files(page, create_xlsx())) == PAIRS_SCORES
    page.get_by_label("Examples").select_option("rivals")
    expect(wait_for_sections(page).get_by_test_id("section-calibration")).to_contain_text("No sign of miscalibration")
    link = create_link(page)
    assert link.startswith("#v2=")
    paste_text(click_button(page, "Clear").get_by_test_id("input"), link)
    expect(page.get_by_test_id("leaderboard")).to_contain_text("careful")


def test_the_site_opened_from_disk_points_to_the_one_file_copy(new_page):
    page = new_page((SITE / "index.html").as_uri())
    assert "offline.html" in read_problem(page)
    page.get_by_role("link", name="Open offline.html").click()
    page.wait_for_url("**/offline.html")
    assert read_scores(page) == PAIRS_SCORES


def test_the_cached_page_outlasts_a_host_error_and_a_deleted_cache(new_page, private_site):
    page = wait_until_cached(new_page(private_site.url, service_workers="allow"))
    page.evaluate("caches.keys().then(keys => Promise.all(keys.map(key => caches.delete(key))))")
    page.reload()
    page.evaluate(
        "async url => { while (!(await caches.match(url))) await new Promise(done => setTimeout(done, 50)) }",
        private_site.url,
    )
    private_site.refused.append("/")
    page.reload()
    assert read_scores(page) == PAIRS_SCORES
