#!/usr/bin/env python3
"""Build, serve, test and benchmark scorelib. Needs only Python 3.11+ and Node 20+."""

import argparse
import contextlib
import functools
import hashlib
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WORK = ROOT / ".build"
SITE = ROOT / "_site"
WHEELS = WORK / "wheels"
PYTHON = WORK / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYODIDE_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary=:all:")


def run_command(*command: str | Path) -> None:
    program = shutil.which(command[0])
    if program is None:
        sys.exit(f"{command[0]} was not found. Install Node 20 or later, and try again.")
    if subprocess.run([program, *command[1:]], cwd=ROOT, check=False).returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")


def run_pip(*arguments: str | Path) -> None:
    run_command(PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)


def run_node_tool(*command: str) -> None:
    run_command("npm", "exec", "--no", "--", *command)


def check_lock(lock: str, output_directory: Path) -> Iterator[None]:
    """Yields once if `output_directory` was not made from this very lock file, and records it afterwards."""
    stamp = output_directory / f".{Path(lock).name}.sha256"
    digest = hashlib.sha256((ROOT / lock).read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing {lock}", flush=True)
        yield
        stamp.write_text(digest)


def install_python_packages(lock: str) -> None:
    # pip comes last, so without it an earlier attempt failed halfway.
    if not shutil.which("pip", path=PYTHON.parent):
        try:
            venv.create(WORK / "venv", with_pip=True, clear=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Cannot create {WORK / 'venv'}: {error}. On Debian and Ubuntu, install python3-venv.")
    for _ in check_lock(lock, WORK / "venv"):
        run_pip("install", "--require-hashes", "-r", lock)


def fetch_wheels() -> None:
    for _ in check_lock("requirements/pyodide.txt", WHEELS):
        for directory in (WHEELS, WORK / "licences"):
            shutil.rmtree(directory, ignore_errors=True)
        run_pip(
            "download",
            "--no-deps",
            "--require-hashes",
            *PYODIDE_PLATFORM,
            "-r",
            "requirements/pyodide.txt",
            "-d",
            WHEELS,
        )
        for wheel in WHEELS.glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(
                    WORK / "licences", [name for name in archive.namelist() if "-info/licenses/" in name]
                )


def check_versions() -> None:
    node = shutil.which("node")
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout if node else ""
    if int(version.lstrip("v").partition(".")[0] or 0) < 20:
        sys.exit(f"Node 20 or later is required, but the version found is {version.strip() or 'none'}.")
    if tuple(sys.version_info) < (3, 11):
        sys.exit(f"Python 3.11 or later is required, but this is {sys.version.split()[0]}.")


def build_site() -> None:
    install_python_packages("requirements/build.txt")
    for _ in check_lock("package-lock.json", ROOT / "node_modules"):
        run_command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
    fetch_wheels()
    print("Building _site/. Compressing the runtime takes over a minute the first time.", flush=True)
    for wheel in WHEELS.glob("scorelib-*"):
        wheel.unlink()
    run_pip("wheel", "--no-deps", "--no-build-isolation", "-w", WHEELS, ".")
    options = ("--bundle", "--platform=node", "--format=esm", "--packages=external")
    run_node_tool("esbuild", "web/build/site.tsx", *options, "--outfile=.build/site.mjs", "--log-level=warning")
    run_command("node", ".build/site.mjs")


class PagesHandler(SimpleHTTPRequestHandler):
    """Serves files to any origin, as GitHub Pages does."""

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "max-age=600" if "/runtime/" in self.path else "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_site(port: int) -> None:
    build_site()
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), functools.partial(PagesHandler, directory=str(SITE)))
    except OSError as error:
        sys.exit(f"Cannot serve on port {port}: {error.strerror}. Choose another with --port.")
    print(f"Serving http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def prepare_tests() -> None:
    install_python_packages("requirements/test.txt")
    if not shutil.which("chromium"):
        run_command(PYTHON, "-m", "playwright", "install", "chromium", *["--with-deps"] * (sys.platform == "linux"))
    build_site()


def run_tests(pytest_arguments: list[str]) -> None:
    prepare_tests()
    run_command(PYTHON, "-m", "ruff", "check", ".")
    run_command(PYTHON, "-m", "ruff", "format", "--check", ".")
    run_command(PYTHON, "-m", "mypy")
    run_command(PYTHON.with_name("lint-imports"), "--no-cache")
    run_node_tool("biome", "ci", ".")
    run_node_tool("tsc")
    run_command(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", *pytest_arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = ("build", "serve", "test", "unit", "engines", "bench")
    parser.add_argument("step", nargs="?", default="build", choices=steps, help="other arguments go to the step")
    parser.add_argument("--port", type=int, default=8000, help="for serve")
    args, rest = parser.parse_known_args()
    check_versions()
    if args.step == "test":
        run_tests(rest)
    elif args.step == "unit":
        install_python_packages("requirements/test.txt")
        run_command(PYTHON, "-m", "pytest", "--numprocesses=2", "--ignore=tests/browser", *rest)
    elif args.step == "engines":
        prepare_tests()
        run_command(PYTHON, "-m", "pytest", "tests/engines", *rest)
    elif args.step == "bench":
        prepare_tests()
        run_command(PYTHON, "-m", "tests.benchmarks", *rest)
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    elif args.step == "serve":
        serve_site(args.port)
    else:
        build_site()


if __name__ == "__main__":
    main()
