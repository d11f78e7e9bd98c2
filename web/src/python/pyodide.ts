/** Pyodide's two scripts as one, which the worker gets as a pack. */

export { loadPyodide } from "pyodide";
export { default as createPyodideModule } from "pyodide/pyodide.asm.mjs";
