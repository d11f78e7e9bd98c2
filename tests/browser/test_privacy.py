"""Nothing is sent: the page asks only its own site for files, and the policy stops anything else."""

import re

from build import SITE

from ..hosting import serve_directory
from ..workbooks import create_xlsx
from .driver import (
    choose_files,
    fill_box,
    read_scores,
    wait_for_sections,
    wait_until_idle,
)

ATTEMPTS = """async url => {
    const attempts = [
        () => new Promise(done => {
            const request = new XMLHttpRequest();
            request.onloadend = done;
            request.open("GET", `${url}request`);
            request.send();
        }),
        // The worker has replaced its own fetch, so the browser's is taken from the prototype.
        () => (self.WorkerGlobalScope?.prototype ?? self).fetch.call(self, `${url}fetch`, { mode: "no-cors" }),
        () => import(`${url}module.js`),
        () => new Promise(done => { new WebSocket(`${url.replace("http", "ws")}socket`).onerror = done; }),
    ];
    for (const attempt of attempts) {
        try { await attempt(); } catch {}
    }
}"""


def list_received_paths(page, blog):
    """What reaches the other server from the page, and from its worker."""
    received = []
    for scope in (page, page.workers[0]):
        blog.requests.clear()
        scope.evaluate(ATTEMPTS, blog.url)
        received.append({path.rpartition("/")[2] for path in blog.requests})
    return received


def test_the_policy_stops_requests_to_another_server(page, new_page, blog, tmp_path_factory):
    assert list_received_paths(page, blog) == [set(), set()]
    one_file = wait_until_idle(new_page((SITE / "offline.html").as_uri()))
    assert list_received_paths(one_file, blog) == [set(), set()]

    # The same attempts do arrive without the policy, so it is the policy that stops them.
    directory = tmp_path_factory.mktemp("unguarded")
    html = (SITE / "offline.html").read_text("utf-8")
    (directory / "index.html").write_text(re.sub('\n<meta http-equiv="Content-Security[^>]*>', "", html), "utf-8")
    with serve_directory(directory) as server:
        for paths in list_received_paths(wait_until_idle(new_page(server.url)), blog):
            assert paths >= {"request", "fetch", "module.js", "socket"}


def test_the_policy_also_holds_in_a_sandboxed_frame(new_page, site, blog):
    page = new_page(blog.post(f'<iframe sandbox="allow-scripts" src="{site.url}"></iframe>'))
    frame = wait_until_idle(page.frames[1])
    blog.requests.clear()
    frame.evaluate(ATTEMPTS, blog.url)
    page.workers[0].evaluate(ATTEMPTS, blog.url)
    assert blog.requests == []


def test_only_the_sites_own_files_are_requested(new_page, private_site):
    page, requests = new_page(service_workers="allow"), []
    page.context.on("request", lambda request: requests.append(request))
    page.goto(private_site.url)
    read_scores(fill_box(page, "0.123456,1\n0.2,0\n" * 20))
    read_scores(choose_files(wait_for_sections(page), create_xlsx()))
    sent = {(request.method, request.url) for request in requests if not request.url.startswith(("data:", "blob:"))}
    files = {"", *(path.relative_to(SITE).as_posix() for path in SITE.rglob("*"))}
    assert len(sent) > 5
    assert sent <= {("GET", private_site.url + name) for name in files}
    assert page.url == private_site.url
