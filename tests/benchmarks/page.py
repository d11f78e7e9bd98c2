"""The page, in Chromium. Times are taken inside the page, from the input event."""

import contextlib
import gzip
import shutil
import statistics
import time
from pathlib import Path

from build import ROOT, SITE, WHEELS, WORK

from ..hosting import SUB_PATH, launch_chromium, serve_directory
from .inputs import MAX_ROWS, SHAPES, create_input_file, create_input_files, draw_pairs
from .native import create_command_job, create_peer_job
from .timing import RATIO_HEADERS, format_ratio_row, format_time, measure_medians, print_table

HERE = Path(__file__).parent
SIZES = (4, 1_000, 1_000_000)


def _create_stock_site():
    directory = WORK / "bench" / "stock"
    shutil.copytree(ROOT / "node_modules" / "pyodide", directory, dirs_exist_ok=True)
    page = (HERE / "stock.html").read_text()
    for name in ("micropip", "numpy"):
        wheel = next(WHEELS.glob(f"{name}-*"))
        shutil.copy(wheel, directory)
        page = page.replace(f"{{{name}}}", wheel.name)
    (directory / "index.html").write_text(page)
    return directory


@contextlib.contextmanager
def _open_page(browser, url):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(90_000)
        context.add_init_script(path=HERE / "watch.js")
        page = context.new_page()
        # The browser is still starting this profile's processes, and ending those of the last.
        time.sleep(1)
        page.goto(url, wait_until="commit")
        _read_start_time(page)
        yield page


def _read_start_time(page):
    page.wait_for_function("() => globalThis.watch?.idleAt", polling=250)
    return page.evaluate("watch.idleAt") / 1000


def _score_file(page, path):
    page.set_input_files('[data-testid="file"]', path)
    page.evaluate("watch.waitUntil(watch.isIdle)")
    seconds = page.evaluate("(watch.idleAt - watch.inputAt) / 1000")
    if page.get_by_test_id("question").count():
        page.get_by_text("Yes, score it").click()
        page.evaluate("watch.waitUntil(watch.isIdle)")
        seconds += page.evaluate("(watch.idleAt - watch.inputAt) / 1000")
    assert page.evaluate("document.documentElement.dataset.state") == "ready", page.inner_text(".problem")
    return seconds


def _read_analysis_time(page):
    return page.evaluate("watch.waitUntil(watch.hasSections)")


def _wait_until_cached(page):
    """Let the offline copy finish downloading, as it would while the user looks at the page."""
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")


def _read_heap_megabytes(page):
    """The worker's WebAssembly memory, which never shrinks, and the page's usage JavaScript heap."""
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    usage = session.send("Runtime.getHeapUsage")
    return page.workers[0].evaluate("heapSize()") / 1e6, (usage["usedSize"] + usage["backingStorageSize"]) / 1e6


def measure_start():
    stock = _create_stock_site()
    with launch_chromium() as browser, serve_directory(SITE) as site, serve_directory(stock) as stock_site:

        def create_start_job(server):
            def measure_seconds():
                server.requests.clear()
                with _open_page(browser, server.url) as page:
                    server.requested_paths = set(server.requests)
                    return _read_start_time(page)

            return measure_seconds

        def count_gzipped_bytes(server, directory):
            paths = (
                directory / (path.removeprefix(SUB_PATH) or "index.html")
                for path in server.requested_paths
                if path.startswith(SUB_PATH)
            )
            return sum(len(gzip.compress(path.read_bytes())) for path in paths)

        rows = [
            format_ratio_row(
                "Cold start, loopback",
                "stock Pyodide",
                *measure_medians(7, create_start_job(site), create_start_job(stock_site)),
            )
        ]
        sizes = count_gzipped_bytes(site, SITE), count_gzipped_bytes(stock_site, stock)
        rows.append(
            [
                "Bytes for that, gzipped",
                "stock Pyodide",
                *(f"{n / 1e6:.2f} MB" for n in sizes),
                f"{sizes[0] / sizes[1]:.2f}",
            ]
        )
        site.bits_per_second = stock_site.bits_per_second = 10e6
        rows.append(
            format_ratio_row(
                "Cold start, 10 Mbit/s",
                "stock Pyodide",
                *measure_medians(3, create_start_job(site), create_start_job(stock_site)),
            )
        )
        with _open_page(browser, site.url) as page:
            _wait_until_cached(page)

            def measure_reload():
                page.reload(wait_until="commit")
                return _read_start_time(page)

            rows.append(["Repeat visit, 10 Mbit/s", "–", format_time(*measure_medians(5, measure_reload)), "–", "–"])
    print_table(RATIO_HEADERS, rows)


def measure_drop():
    path = create_input_file("clean", 1_000_000)
    with launch_chromium() as browser, serve_directory(SITE) as server:

        def measure_seconds():
            with _open_page(browser, server.url) as page:
                _wait_until_cached(page)
                return _score_file(page, path)

        times = measure_medians(5, measure_seconds, create_peer_job("pandas + scikit-learn", path))
    print_table(
        RATIO_HEADERS,
        [format_ratio_row("1,000,000 rows on a fresh, ready page, to the headline", "pandas + scikit-learn", *times)],
    )


def measure_typing():
    def list_rows(page, name, selector):
        for count in (4, 100 if selector == "[data-cell]" else 20):
            text = "".join(f"{p:.2f}, {y}\n" for p, y in zip(*draw_pairs(count), strict=True))
            page.get_by_test_id("input").fill(text)
            _read_analysis_time(page)
            times = sorted(page.evaluate("selector => watch.typeKeys(selector, 120)", selector)[20:])
            yield [f"{name}, {count} rows", format_time(statistics.median(times)), format_time(times[94])]

    with launch_chromium() as browser, serve_directory(SITE) as server, _open_page(browser, server.url) as page:
        _wait_until_cached(page)
        rows = list(list_rows(page, "Keystroke in a cell", "[data-cell]"))
        page.goto(f"{server.url}?embed")
        page.hover("main")
        rows += list_rows(page, "Slider in the embed", "[type=range]")
    print_table(["Input to laid-out result", "Median", "95th percentile"], rows)


def measure_shapes():
    def measure_shape(browser, server, shape):
        cells = [shape + "*" * (shape in MAX_ROWS)]
        with _open_page(browser, server.url) as page:
            _score_file(page, create_input_files(shape, 1_000))
            _read_analysis_time(page)
            for count in SIZES:
                cells.append(format_time(_score_file(page, paths := create_input_files(shape, count))))
                analysis_seconds = _read_analysis_time(page)
            cells += [format_time(analysis_seconds), f"{sum(_read_heap_megabytes(page)):,.0f} MB"]
        return [*cells, format_time(create_command_job(*paths, *["--by", "g"] * (shape == "many groups"))())]

    headers = ["Shape", *(f"{count:,} rows" for count in SIZES), "All sections", "Heap", "Command"]
    with launch_chromium() as browser, serve_directory(SITE) as server:
        print_table(headers, (measure_shape(browser, server, shape) for shape in SHAPES))


def measure_exports():
    def measure_export(page, label):
        start = time.perf_counter()
        with page.expect_download():
            page.get_by_role("button", name=label).click()
        return [label, format_time(time.perf_counter() - start)]

    with launch_chromium() as browser, serve_directory(SITE) as server, _open_page(browser, server.url) as page:
        page.locator('details[data-testid="share"] > summary').click()
        _score_file(page, create_input_file("clean", 1_000_000))
        _read_analysis_time(page)
        print_table(
            ["Export of 1,000,000 rows", "Time"],
            (measure_export(page, label) for label in ("Rows as CSV", "Report as JSON")),
        )
