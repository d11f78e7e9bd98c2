"""Install the wheels with micropip, and copy the result out. Runs inside Pyodide at build time."""

import shutil
import site
from pathlib import Path

import micropip


async def install(wheels: str, destination: str) -> None:
    # The workbook reader stays a wheel: the page installs it when a workbook arrives.
    chosen = [path for path in Path(wheels).glob("*.whl") if not path.name.startswith(("python_calamine", "micropip"))]
    await micropip.install([f"emfs:{path}" for path in chosen], deps=False)
    shutil.copytree(site.getsitepackages()[0], destination, copy_function=shutil.copyfile, dirs_exist_ok=True)
