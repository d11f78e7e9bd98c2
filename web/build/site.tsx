/** Writes _site/: the page with its first view already drawn, the runtime's packs, and the one-file copy. */

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzipSync } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { renderToString } from "preact-render-to-string";
import type { BuildData } from "../src/build-data";
import type { Manifest, PackName } from "../src/python/packs";
import { gatherNotices } from "./notices";
import { packRuntime } from "./runtime";

const SITE = "_site";
const BROTLI_CACHE = ".build/brotli";
/** The texts that the page shows itself. Python formats all the others. */
const PAGE_MESSAGE = /^(ui|failure|option|example|scale)\.|^(log_loss|brier)$/;

const computeHash = (content: string | Uint8Array) => createHash("sha256").update(content).digest();
const computeFingerprint = (content: string | Uint8Array) => computeHash(content).toString("hex").slice(0, 12);

const pageMessages: Plugin = {
  name: "page-messages",
  setup({ onLoad }) {
    onLoad({ filter: /locales.\w+\.json$/ }, ({ path }) => {
      const entries = Object.entries(JSON.parse(readFileSync(path, "utf8")));
      return {
        loader: "json",
        contents: JSON.stringify(Object.fromEntries(entries.filter(([code]) => PAGE_MESSAGE.test(code)))),
      };
    });
  },
};

async function bundle(
  entry: string,
  constants: Record<string, unknown> = {},
  options: BuildOptions = {},
): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`web/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    charset: "utf8",
    target: "es2022",
    plugins: [pageMessages],
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    ...options,
  });
  return outputFiles?.[0]?.text ?? "";
}

/** The best compression takes many seconds, so its results are kept by content. */
async function compressBrotli(bytes: Buffer): Promise<Buffer> {
  const path = join(BROTLI_CACHE, computeFingerprint(bytes));
  if (!existsSync(path)) {
    const compressed = await promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } });
    mkdirSync(BROTLI_CACHE, { recursive: true });
    writeFileSync(path, compressed);
  }
  return readFileSync(path);
}

/** Compressed here, because static hosts do not compress every type. */
async function createPacks(): Promise<[Record<PackName, Buffer | Promise<Buffer>>, BuildData]> {
  // First, so that it overlaps with packing Python.
  const wasm = compressBrotli(readFileSync("node_modules/pyodide/pyodide.asm.wasm"));
  const directory = await packRuntime();
  const options = { globalName: "pyodideScripts", target: "esnext", external: ["node:*", "ws"] };
  const pyodide = await bundle("src/python/pyodide.ts", { "import.meta.url": "" }, options);
  const readPack = (name: PackName) => compressBrotli(readFileSync(join(directory, name)));
  const packs = {
    brotli: gzipSync(readFileSync("node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm"), { level: 9 }),
    pyodide: compressBrotli(Buffer.from(pyodide)),
    wasm,
    core: readPack("core"),
    python: readPack("python"),
    analysis: readPack("analysis"),
    simulation: readPack("simulation"),
    text: readPack("text"),
    workbook: readPack("workbook"),
  };
  return [packs, JSON.parse(readFileSync(join(directory, "build-data.json"), "utf8"))];
}

async function renderPage(manifest: Manifest | null, buildData: BuildData, inlinePacks: string): Promise<string> {
  // The page's modules read this global as they load.
  Object.assign(globalThis, { BUILD_DATA: buildData });
  const [{ App }, { translate }] = await Promise.all([import("../src/components/app"), import("../src/i18n")]);
  const { info } = JSON.parse(readFileSync("node_modules/pyodide/pyodide-lock.json", "utf8"));
  const worker = await bundle("src/python/worker.ts", { LOCK_FILE: { info, packages: {} }, "import.meta.url": "" });
  const WORKER_URL = `data:text/javascript;base64,${Buffer.from(worker).toString("base64")}`;
  const boot = await bundle("src/boot.ts", { MANIFEST: manifest, WORKER_URL });
  const script = await bundle("src/main.tsx", { BUILD_DATA: buildData, IS_ONE_FILE: !manifest });
  const check = await bundle("src/too-old.ts", {}, { target: "es5", bundle: false, tsconfigRaw: {} });
  const hashes = [boot, script, check].map((code) => `'sha256-${computeHash(code).toString("base64")}'`).join(" ");
  const self = manifest ? "'self' " : "";
  const policy = [
    "default-src 'none'",
    `script-src ${self}${hashes} data: 'wasm-unsafe-eval'`,
    `worker-src ${self}data:`,
    `connect-src ${self}data:`,
    `frame-src ${self || "'none'"}`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const values: Record<string, string> = {
    policy,
    sandboxPolicy: await bundle("src/sandbox-policy.ts", { POLICY: policy }),
    title: translate("ui.page_title"),
    description: translate("ui.description"),
    tooOld: translate("failure.too_old"),
    noScript: translate("ui.no_script"),
    styles: await bundle("styles/index.css"),
    app: renderToString(<App isEmbed={false} isOneFile={!manifest} />),
    packs: inlinePacks,
    // The one-file copy can start Python only once its packs have been parsed.
    earlyBoot: manifest ? `<script>${boot}</script>` : "",
    lateBoot: manifest ? "" : `<script>${boot}</script>`,
    script,
    check,
  };
  return readFileSync("web/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => values[name] as string);
}

const [packs, buildData] = await createPacks();
const files = new Map<string, string | Buffer>();
const manifest = {} as Manifest;
let inlinePacks = "";
for (const name of Object.keys(packs) as PackName[]) {
  const bytes = await packs[name];
  const url = `runtime/${name}.${computeFingerprint(bytes)}.bin`;
  const base64 = bytes.toString("base64");
  manifest[name] = { url, size: bytes.length };
  files.set(url, bytes);
  files.set(`${url}.js`, `document.currentScript.pack=${JSON.stringify(base64)}`);
  inlinePacks += `<script type="application/octet-stream" id="pack-${name}">${base64}</script>\n`;
}
const index = await renderPage(manifest, buildData, "");
const deployment = { VERSION: computeFingerprint(index), PACK_URLS: Object.values(manifest).map((pack) => pack.url) };
files.set("index.html", index);
files.set("offline.html", await renderPage(null, buildData, inlinePacks));
files.set("service-worker.js", await bundle("src/service-worker.ts", deployment));
files.set("embed.js", await bundle("src/embed.ts"));
files.set("notices.txt", gatherNotices());
files.set(".nojekyll", "");

rmSync(SITE, { recursive: true, force: true });
mkdirSync(join(SITE, "runtime"), { recursive: true });
for (const [name, content] of files) writeFileSync(join(SITE, name), content);
