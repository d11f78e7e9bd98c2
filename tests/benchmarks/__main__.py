"""`python3 build.py bench [PART...]`: prints the tables in docs/speed.md and docs/methods.md."""

import argparse
import os
import platform

from . import native, page, simulations

PARTS = {
    "library": native.measure_library,
    "command": native.measure_command,
    "start": page.measure_start,
    "drop": page.measure_drop,
    "typing": page.measure_typing,
    "shapes": page.measure_shapes,
    "exports": page.measure_exports,
    "coverage": simulations.measure_coverage,
}

parser = argparse.ArgumentParser(prog="build.py bench")
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
selected = parser.parse_args().parts or list(PARTS)
if unknown := set(selected) - PARTS.keys():
    parser.error(f"no such part: {', '.join(unknown)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
for name in selected:
    PARTS[name]()
