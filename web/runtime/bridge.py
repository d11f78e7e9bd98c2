"""The functions that the worker calls. Runs inside Pyodide."""

import gc
import json
import sys
import traceback
from pathlib import Path

from scorelib.worker.session import Session

WHEELS = Path("/wheels")

gc.freeze()
gc.enable()


class Bridge(Session):
    def handle_request(self, request_json: str) -> str | list[bytes]:
        """An answer, the name of a module that must be fetched first, or a failure."""
        # Parsing JSON makes millions of objects and no cycles, and would set off many futile collections.
        gc.disable()
        try:
            return self.answer(request_json)
        except ImportError as error:
            return json.dumps({"missing": error.name})
        except MemoryError:
            return json.dumps({"failure": "memory"})
        except Exception:
            traceback.print_exc()
            return json.dumps({"failure": "bug"})
        finally:
            gc.enable()


async def activate() -> None:
    """Make newly unpacked files importable, and install any wheels among them."""
    sys.path_importer_cache.clear()
    for wheel in sorted(WHEELS.glob("*.whl")):
        import micropip

        await micropip.install(f"emfs:{wheel}", deps=False)
        wheel.unlink()
