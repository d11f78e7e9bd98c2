/** Installs, prunes and precompiles the Python side, using Pyodide itself under Node. */

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const WHEELS = ".build/wheels";
const INSTALLED = ".build/installed";
const PACKS = ".build/packs";

// Node would print the whole of Pyodide's one-line source above a Python traceback.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

async function startPython() {
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/project", process.cwd());
  const sys = pyodide.pyimport("sys");
  sys.dont_write_bytecode = true;
  sys.path.append("/project/web/runtime");
  return pyodide;
}

/** Returns the directory with the packs and the build data. */
export async function packRuntime(): Promise<string> {
  for (const directory of [INSTALLED, PACKS]) {
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(directory);
  }
  const installer = await startPython();
  const micropip = readdirSync(WHEELS).find((name) => name.startsWith("micropip")) as string;
  const extractDir = installer.pyimport("site").getsitepackages().get(0);
  installer.unpackArchive(new Uint8Array(readFileSync(join(WHEELS, micropip))), "zip", { extractDir });
  await installer.pyimport("install").install(`/project/${WHEELS}`, `/project/${INSTALLED}`);
  copyFileSync("web/runtime/bridge.py", join(INSTALLED, "bridge.py"));

  // A second Python, which has not imported everything that micropip needs.
  const pruner = await startPython();
  const { prune } = pruner.pyimport("prune");
  pruner.pyimport("sys").path.remove("/project/web/runtime");
  await prune(`/project/${INSTALLED}`, `/project/${WHEELS}`, `/project/${PACKS}`);
  return PACKS;
}
