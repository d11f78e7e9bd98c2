"""Loopback servers and a browser, for the browser tests and the benchmarks."""

import contextlib
import functools
import gzip
import io
import shutil
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from build import PagesHandler

SUB_PATH = "/some/where/"


@functools.cache
def _compress_file(path):
    return gzip.compress(path.read_bytes())


class Handler(PagesHandler):
    """Serves a directory under a sub-path, as a project site on GitHub Pages is, and keeps a log."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if "runtime/wasm" in self.path:
            self.server.gate.wait()
        if not self.path.startswith(SUB_PATH):
            self.send_error(404)
        elif any(part in self.path for part in self.server.refused):
            self.send_error(503)
        else:
            with contextlib.suppress(ConnectionError):
                super().do_GET()

    do_POST = do_GET

    def send_head(self):
        """On a throttled link, compress text and WebAssembly as a real host would."""
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if not self.server.bits_per_second or path.suffix in (".bin", ".zip", ".whl") or not path.is_file():
            return super().send_head()
        body = _compress_file(path)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def copyfile(self, source, outputfile):
        server = self.server
        while chunk := source.read(int(min((server.bits_per_second or 1e9) / 600, 1 << 20))):
            if server.bits_per_second:
                # All connections share one link.
                with server.link_lock:
                    server.idle_time = (
                        max(server.idle_time, time.monotonic() - 0.005) + len(chunk) * 8 / server.bits_per_second
                    )
                time.sleep(max(server.idle_time - time.monotonic(), 0))
            outputfile.write(chunk)

    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(SUB_PATH))

    def end_headers(self):
        (PagesHandler if self.server.allows_any_origin else SimpleHTTPRequestHandler).end_headers(self)


@contextlib.contextmanager
def serve_directory(directory, *, allows_any_origin=True):
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=str(directory)))
    server.requests, server.refused, server.allows_any_origin = [], [], allows_any_origin
    server.bits_per_second, server.link_lock, server.idle_time = None, threading.Lock(), 0
    # While this is clear, Python's binary is withheld.
    server.gate = threading.Event()
    server.gate.set()
    server.url = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.gate.set()
        server.shutdown()
        server.server_close()


@contextlib.contextmanager
def launch_chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser
        browser.close()
