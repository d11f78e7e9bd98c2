/** Runs Python. It has no use for the network: the page sends every byte. */

import { decompress, initSync } from "brotli-dec-wasm/web";
import type { Lockfile, PyodideAPI } from "pyodide";
import type { PackName } from "./packs";
import type { FromWorker, ToWorker, WorkerInput } from "./protocol";

declare const LOCK_FILE: Lockfile;
declare const pyodideScripts: typeof import("./pyodide");
declare function importScripts(url: string): void;

const MODULE_PACKS: [module: string, pack: PackName][] = [
  ["", "analysis"],
  ["numpy.random", "simulation"],
  ["charset_normalizer", "text"],
  ["scorelib.reader.formats.workbook", "workbook"],
];
const EMPTY_ZIP = Uint8Array.of(80, 75, 5, 6, ...new Array(18).fill(0));

const sendMessage = (message: FromWorker, transfer: Transferable[] = []) => postMessage(message, { transfer });
const packResolvers = new Map<PackName, (bytes: ArrayBuffer) => void>();

const requestPack = (name: PackName) =>
  new Promise<ArrayBuffer>((resolve) => {
    packResolvers.set(name, resolve);
    sendMessage({ type: "need_pack", name });
  });

// Browsers decompress only gzip for a script, so the Brotli decoder itself comes gzipped.
const decoder = requestPack("brotli").then(async (bytes) => {
  const stream = (new Response(bytes).body as ReadableStream).pipeThrough(new DecompressionStream("gzip"));
  initSync({ module: await new Response(stream).arrayBuffer() });
});

async function loadPack(name: PackName): Promise<Uint8Array<ArrayBuffer>> {
  const [bytes] = await Promise.all([requestPack(name), decoder]);
  return decompress(new Uint8Array(bytes)) as Uint8Array<ArrayBuffer>;
}

/** A pack is one line of JSON with each file's path and size, then their contents. */
function unpack(fs: PyodideAPI["FS"], pack: Uint8Array): void {
  let offset = pack.indexOf(10) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(pack.subarray(0, offset)));
  for (const [path, size] of index) {
    fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fs.writeFile(path, pack.subarray(offset, offset + size), { canOwn: true } as object);
    offset += size;
  }
}

/** By importScripts and from a data: URL, because WebKit denies this worker both modules and blobs. */
function runScripts(code: Uint8Array<ArrayBuffer>): typeof import("./pyodide") {
  const load = importScripts.bind(globalThis);
  // Pyodide refuses a worker that has this function, since it normally imports modules. Here it need not.
  Object.assign(globalThis, { importScripts: undefined });
  load(
    `data:text/javascript;charset=utf-8,${new TextDecoder().decode(code).replace(/[%#\t\r\n]/g, encodeURIComponent)}`,
  );
  return pyodideScripts;
}

function reportStartFailure(error: unknown): void {
  console.error(error);
  sendMessage({ type: "failure", kind: error instanceof WebAssembly.CompileError ? "too_old" : "load" });
}

async function startPython() {
  const scripts = loadPack("pyodide").then(runScripts);
  const wasm = loadPack("wasm").then((bytes) => WebAssembly.compile(bytes));
  const python = loadPack("python");
  const core = wasm.then(() => loadPack("core"));
  const { loadPyodide, createPyodideModule } = await scripts;
  // Pyodide fetches its binary and its library. It gets the module compiled above, and files from packs.
  Object.assign(globalThis, { fetch: async () => new Response(EMPTY_ZIP) });
  WebAssembly.instantiateStreaming = async (_, imports) => {
    try {
      const module = await wasm;
      return { module, instance: await WebAssembly.instantiate(module, imports) };
    } catch (error) {
      // Pyodide would only log this, and then wait for ever.
      reportStartFailure(error);
      throw error;
    }
  };
  const pyodide = await loadPyodide({
    indexURL: "https://runtime.invalid/",
    lockFileContents: LOCK_FILE,
    createPyodideModule,
    env: { PYTHONOPTIMIZE: "2", PYTHONPATH: "/lib/stdlib" },
    fsInit: async (fs) => unpack(fs, await python),
  });
  unpack(pyodide.FS, await core);
  // For the memory benchmark: browsers do not report a worker's WebAssembly memory.
  Object.assign(globalThis, {
    heapSize: () => (pyodide as unknown as { _module: { HEAP8: Int8Array } })._module.HEAP8.length,
  });
  const bridge = pyodide.pyimport("bridge");
  return { pyodide, bridge, session: bridge.Bridge((fraction: number) => sendMessage({ type: "progress", fraction })) };
}

const runtime = startPython();
runtime.then(() => sendMessage({ type: "started" }), reportStartFailure);

function concatenate(chunks: ArrayBuffer[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.byteLength, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(new Uint8Array(chunk), offset);
    offset += chunk.byteLength;
  }
  return whole;
}

async function handleRequest(request: string, input: WorkerInput | null): Promise<void> {
  const { pyodide, bridge, session } = await runtime;
  if (input && "form" in input) session.load_form(input.form);
  else if (input) {
    const contents = input.contents.map((content) => (typeof content === "string" ? content : concatenate(content)));
    session.load(input.names, contents);
  }
  const reply = session.handle_request(request);
  if (typeof reply !== "string") {
    const chunks: Uint8Array<ArrayBuffer>[] = reply.toJs();
    reply.destroy();
    const buffers = chunks.map((chunk) => chunk.buffer);
    return sendMessage({ type: "file", chunks }, buffers);
  }
  if (!/^\{"(missing|failure)"/.test(reply)) return sendMessage({ type: "json", json: reply });
  const { missing, failure } = JSON.parse(reply);
  // Any missing module may be in the analysis pack, which the other optional packs also need.
  const index = failure ? -1 : MODULE_PACKS.findIndex(([module]) => module === "" || module === missing);
  const [, pack] = (index < 0 ? undefined : MODULE_PACKS.splice(index, 1)[0]) ?? [];
  if (!pack) {
    console.error(reply);
    return sendMessage({ type: "failure", kind: failure ?? "bug" });
  }
  unpack(pyodide.FS, await loadPack(pack));
  await bridge.activate();
  return handleRequest(request, null);
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "pack") return packResolvers.get(data.name)?.(data.bytes);
  sendMessage({ type: "progress", fraction: 0 });
  handleRequest(data.request, data.input).catch((error) => {
    console.error(error);
    sendMessage({ type: "failure", kind: "crash" });
  });
});
