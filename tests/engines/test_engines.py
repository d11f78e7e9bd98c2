"""The main flow, the embed and the one-file copy in each engine, through WebDriver. See docs/development.md."""

import base64
import glob
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from build import SITE

from ..browser.driver import PAIRS_SCORES
from ..browser.test_sharing import STORED_LINKS
from ..hosting import serve_directory
from ..support import ROOT
from ..workbooks import create_xlsx

# Selenium's WebKitGTK class calls its own deprecated interface.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH. docs/development.md says what to install."
    return found


def start_chromium(_):
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    flags = ["--headless", "--disable-background-networking", "--disable-component-update"]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(find_program("chromedriver")))


def start_firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(find_program("geckodriver")))


def start_webkit(request):
    screen = subprocess.Popen(
        [find_program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    request.addfinalizer(lambda: (screen.terminate(), screen.communicate()))
    options = webdriver.WebKitGTKOptions()
    options.binary_location = find_program("MiniBrowser", *glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"))  # noqa: PTH207
    options.add_argument("--automation")
    environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(find_program("WebKitWebDriver"), env=environment))


@pytest.fixture(scope="module", params=[start_chromium, start_firefox, start_webkit])
def driver(request):
    with request.param(request) as driver:
        driver.set_window_size(1200, 900)
        yield driver


def wait_until(driver, expression):
    return WebDriverWait(driver, 60, 0.05).until(lambda _: driver.execute_script(f"return {expression}"))


def find_element(driver, test_id):
    return driver.find_element("css selector", f'[data-testid="{test_id}"]')


def read_scores(driver):
    wait_until(driver, "['ready', 'problem'].includes(document.documentElement.dataset.state)")
    assert wait_until(driver, "document.documentElement.dataset.state") == "ready", find_element(driver, "problem").text
    return tuple(float(find_element(driver, name).get_attribute("data-value")) for name in ("log-loss", "brier"))


def drop_file(driver, content):
    driver.execute_script(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(arguments[0]), item => item.charCodeAt(0))], "data"));
        arguments[1].dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));""",
        base64.b64encode(content).decode(),
        find_element(driver, "input"),
    )
    return driver


def check_typing_and_dropping(driver):
    for cell, keys in (("3 1", Keys.ENTER), ("4 0", "0.5"), ("4 1", "1")):
        field = driver.find_element("css selector", f'[data-cell="{cell}"]')
        field.click()
        field.send_keys(keys)
    assert read_scores(driver)[1] == pytest.approx(0.55 / 5)
    assert read_scores(drop_file(driver, create_xlsx())) == PAIRS_SCORES
    assert read_scores(drop_file(driver, "Вероятность;Исход\n0,5;да\n".encode("cp1251")))[1] == 0.25


def check_analysis(driver):
    read_scores(drop_file(driver, (ROOT / "web" / "examples" / "rivals.csv").read_bytes()))
    wait_until(driver, "document.querySelector('[data-testid=section-calibration]').textContent.includes('No sign of')")


def test_main_flow(driver):
    with serve_directory(SITE) as site:
        driver.get(site.url + "?lang=en")
        assert read_scores(driver) == PAIRS_SCORES
        check_typing_and_dropping(driver)
        check_analysis(driver)
        before = read_scores(driver)
        driver.refresh()
        assert read_scores(driver) == before
        for link in STORED_LINKS[:3]:
            driver.get("about:blank")
            driver.get(site.url + link["hash"])
            assert read_scores(driver) == pytest.approx(link["scores"])


@pytest.mark.parametrize(
    ("sandbox", "allows_any_origin"), [("", True), ("allow-scripts", True), ("allow-scripts", False)]
)
def test_embed(driver, tmp_path, sandbox, allows_any_origin):
    with serve_directory(SITE, allows_any_origin=allows_any_origin) as site, serve_directory(tmp_path) as blog:
        attributes = f'sandbox="{sandbox}"' if sandbox else ""
        (tmp_path / "index.html").write_text(
            f'<!doctype html><iframe data-scorelib {attributes} width="400" height="200" '
            f'src="{site.url}?embed"></iframe>'
            f'<script async src="{site.url}embed.js"></script>'
        )
        driver.get(blog.url)
        wait_until(driver, "document.querySelector('iframe').clientHeight > 300")
        driver.switch_to.frame(0)
        check_typing_and_dropping(driver)
        driver.execute_async_script("fetch(arguments[0]).catch(() => {}).then(() => arguments[1]())", blog.url + "leak")
        assert not [path for path in blog.requests if "leak" in path]


def test_one_file_copy(driver):
    driver.get((SITE / "offline.html").as_uri() + "?lang=en")
    assert read_scores(driver) == PAIRS_SCORES
    check_typing_and_dropping(driver)
    check_analysis(driver)
