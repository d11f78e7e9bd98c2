"""Find the modules that scorelib really imports, and pack them precompiled. Runs inside Pyodide at build time.

Each stage exercises one ability, and its pack holds the modules that it newly imported.
"""

import codecs
import importlib.util
import json
import marshal
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

# The worker puts this directory on the path, in place of the standard library's zip file.
STDLIB = "/lib/stdlib"
SITE = "/lib/python{}.{}/site-packages".format(*sys.version_info)
_STDLIB_ZIP = "/lib/python{}{}.zip".format(*sys.version_info)
_HERE = Path(__file__).parent
# Pyodide and numpy import these at start-up, and nothing that the page does calls them.
STUBBED_MODULES = """
    ssl subprocess selectors asyncio.streams asyncio.subprocess asyncio.base_subprocess asyncio.sslproto
    asyncio.selector_events numpy.linalg numpy.matrixlib.defmatrix numpy._core._add_newdocs
    numpy._core._add_newdocs_scalars numpy._core.memmap numpy._core.records numpy.lib._arraypad_impl
    numpy.lib._arrayterator_impl numpy.lib._format_impl numpy.lib._histograms_impl numpy.lib._index_tricks_impl
    numpy.lib._npyio_impl numpy.lib._polynomial_impl numpy.lib._scimath_impl numpy.lib._twodim_base_impl
    numpy.lib._utils_impl numpy.lib.mixins numpy.lib.format numpy.lib.npyio
""".split()
# What the page can decode when the user names the encoding, beside those that are detected.
_OTHER_ENCODINGS = "latin_1 cp1253 cp1254 koi8_r cp866 mac_roman big5hkscs".split()
# These are imported only if they are there.
_OPTIONAL_MODULES = ("bz2", "lzma", "compression", "ctypes", "_ssl")


def _stub_numpy_modules(installed: str) -> None:
    """Before numpy is imported, so that what these modules would import is left out too."""
    for name in STUBBED_MODULES:
        if name.startswith("numpy."):
            path = Path(installed, *name.split("."))
            path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
            exports = re.search(r"^__all__ = \[[^]]*\]", path.read_text(), re.MULTILINE)
            path.write_text((_HERE / "module_stub.py").read_text() + (exports[0] if exports else ""))


def _check_numpy_calls(installed: str) -> None:
    """Fail the build, and not a user's session, if scorelib uses a part of numpy that is stubbed."""
    for path in Path(installed, "scorelib").rglob("*.py"):
        for name in set(re.findall(r"\bnp\.(\w+)", path.read_text())):
            if getattr(getattr(sys.modules["numpy"], name), "__name__", "") == "ModuleStub":
                raise RuntimeError(f"{path.name} uses np.{name}, whose module is in STUBBED_MODULES")


def _compile_source(source: bytes, path: str) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True, optimize=2)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _collect_modules(modules: Iterable[ModuleType], installed: str) -> dict[str, bytes]:
    files = {}
    with zipfile.ZipFile(_STDLIB_ZIP) as stdlib:
        for module in modules:
            origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
            if origin.startswith(_STDLIB_ZIP) and module.__name__.partition(".")[0] not in _OPTIONAL_MODULES:
                name = origin.removeprefix(f"{_STDLIB_ZIP}/")
                source = (
                    (_HERE / "module_stub.py").read_bytes() if module.__name__ in STUBBED_MODULES else stdlib.read(name)
                )
                files[f"{STDLIB}/{name}c"] = _compile_source(source, name)
            elif origin.startswith(installed):
                name, content = origin.removeprefix(f"{installed}/"), Path(origin).read_bytes()
                is_source = name.endswith(".py")
                files[f"{SITE}/{name}{'c' * is_source}"] = _compile_source(content, name) if is_source else content
    return files


def _collect_data(installed: str, pattern: str) -> dict[str, bytes]:
    return {f"{SITE}/{path.relative_to(installed)}": path.read_bytes() for path in Path(installed).glob(pattern)}


def _write_pack(path: Path, files: dict[str, bytes]) -> None:
    """One line of JSON with each file's path and size, then their contents: see unpack in worker.ts."""
    names = sorted(files)
    index = json.dumps([[name, len(files[name])] for name in names]).encode()
    path.write_bytes(b"".join([index, b"\n", *(files[name] for name in names)]))


def _send_request(session: Any, language: str = "en", **fields: object) -> Any:
    reply = session.answer(json.dumps({"options": {}, "language": language, "forecaster": None, **fields}))
    return json.loads(reply) if isinstance(reply, str) else {}


def _exercise(*contents: str | bytes) -> Any:
    """Make every request that the page would make about one input, and return the first answer."""
    from scorelib.worker.session import Session

    session = Session()
    session.load(["input"] * len(contents), contents)
    answer = _send_request(session, kind="score")
    for name in answer.get("result", {}).get("sections", ()):
        _send_request(session, kind="section", name=name)
    for name in ("csv", "json", "markdown"):
        _send_request(session, kind="export", name=name)
    return answer


def _compute_first_results() -> dict[str, object]:
    """The opening example, which needs no parser, inference or analysis."""
    from scorelib.i18n import LANGUAGES
    from scorelib.reader.spec import TableSpec
    from scorelib.worker.session import Session

    rows = [line.split(", ") for line in Path(_HERE.parent, "examples", "pairs.csv").read_text().splitlines()]
    options, session = TableSpec(forecast=(("#1",),), outcome=(("#2",),)).to_options(), Session()
    session.load_form(json.dumps({"headers": ["", ""], "rows": rows}))
    return {
        language: {
            "answer": _send_request(session, language, kind="score", options=options),
            "explainer": _send_request(session, language, kind="explainer", chance=0.7, stated=0.9),
        }
        for language in LANGUAGES
    }


def _describe_page(first_results: dict[str, object]) -> dict[str, object]:
    """What the page knows before Python starts: see BuildData in web/src/build-data.ts."""
    from scorelib.core.conventions import CONVENTION_CHOICES, Conventions
    from scorelib.reader.spec import COLUMN_FIELDS, SCALES, SPEC_CHOICES
    from scorelib.reader.table import PAGE_LIMITS

    texts = {path.stem: path.read_text() for path in Path(_HERE.parent, "examples").iterdir()}
    is_small = {name: text.count("\n") <= 10 for name, text in texts.items()}
    return {
        "firstResults": first_results,
        "examples": {name: _exercise(text)["form"] if is_small[name] else text for name, text in texts.items()},
        "choices": CONVENTION_CHOICES | SPEC_CHOICES | {"scale": SCALES},
        "conventionNames": [name for name in (*Conventions._fields, "cost_ratio") if name != "baseline"],
        "columnFields": COLUMN_FIELDS,
        "maxBytes": PAGE_LIMITS.bytes,
    }


async def prune(installed: str, wheels: str, output_directory: str) -> None:
    def pack(name: str, extra: dict[str, bytes], *, is_optional: bool = False) -> None:
        new = {key: module for key, module in sys.modules.items() if key not in packed}
        _write_pack(Path(output_directory, name), _collect_modules(new.values(), installed) | extra)
        if is_optional:
            # Forgotten again, so that no optional pack comes to depend on another.
            for key in new:
                del sys.modules[key]
        else:
            packed.update(new)

    packed: set[str] = set()
    sys.dont_write_bytecode = True
    sys.path.append(installed)
    start_up = _compile_source((_HERE / "sitecustomize.py").read_bytes(), "sitecustomize.py")
    pack("python", {f"{STDLIB}/sitecustomize.pyc": start_up})

    _stub_numpy_modules(installed)

    import bridge

    first_results = _compute_first_results()
    pack("core", _collect_data(installed, "scorelib/locales/*.json"))

    for path in Path(installed, "scorelib").rglob("*.py"):
        if path.stem not in ("__init__", "__main__", "api", "cli", "workbook"):
            importlib.import_module(".".join(path.relative_to(installed).with_suffix("").parts))
    _exercise("p = [0.9, 0.2]", "[1, 0]")
    _exercise("p,y,weight\n.9,1,2\n.2,0,1")
    pack("analysis", {})

    _exercise(Path(_HERE.parent, "examples", "rivals.csv").read_text())
    _check_numpy_calls(installed)
    pack("simulation", {}, is_optional=True)

    from scorelib.reader.formats.text import ENCODINGS

    for encoding in (*ENCODINGS, *_OTHER_ENCODINGS):
        _exercise("p,y\n0.9,да\n0.2,아니요\n".encode(encoding, "replace"))
    pack("text", {}, is_optional=True)

    wheel = next(Path(wheels).glob("python_calamine*"))
    bridge.WHEELS.mkdir()
    shutil.copyfile(wheel, bridge.WHEELS / wheel.name)
    await bridge.activate()
    importlib.import_module("scorelib.reader.formats.workbook")
    # zipfile reads names in this encoding.
    codecs.lookup("cp437")
    pack("workbook", {f"{bridge.WHEELS}/{wheel.name}": wheel.read_bytes()}, is_optional=True)

    Path(output_directory, "build-data.json").write_text(json.dumps(_describe_page(first_results)))
    sys.path.append(str(_HERE))
    from generate_types import generate_types

    Path(_HERE.parent, "src", "python", "generated.ts").write_text(generate_types())
