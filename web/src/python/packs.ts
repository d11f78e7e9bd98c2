/** Gets the runtime's compressed parts: from this site or, in the one-file copy, from the page itself. */

import { fromBase64 } from "../bytes";
import { Failure } from "../failure";

export type PackName =
  "brotli" | "pyodide" | "wasm" | "python" | "core" | "analysis" | "simulation" | "text" | "workbook";
export type Manifest = Record<PackName, { url: string; size: number }>;

type Bytes = Uint8Array<ArrayBuffer>;

const START_UP_PACKS: PackName[] = ["brotli", "pyodide", "wasm", "python", "core"];

export class Packs {
  private readonly fetched = new Map<PackName, Promise<Bytes>>();
  private readonly received = new Map<PackName, number>();
  /** The browser may have cached a failure. */
  private hasFailed = false;
  onProgress = (_fraction: number) => {};

  constructor(private readonly manifest: Manifest | null) {}

  /** numpy and scorelib come last, so that on a slow link Python starts while they are still arriving. */
  prefetch(): void {
    Promise.all([this.get("brotli"), this.get("pyodide"), this.get("wasm"), this.get("python")])
      .then(() => this.get("core"))
      // Whoever needs a pack asks again, and reports the failure.
      .catch(() => {});
  }

  get(name: PackName): Promise<Bytes> {
    let pack = this.fetched.get(name);
    if (!pack) {
      pack = this.load(name).catch((error) => {
        this.fetched.delete(name);
        this.hasFailed = true;
        throw error instanceof Failure ? error : new Failure("load");
      });
      this.fetched.set(name, pack);
    }
    return pack;
  }

  private async load(name: PackName): Promise<Bytes> {
    if (!this.manifest) return fromBase64(document.getElementById(`pack-${name}`)?.textContent ?? "");
    const { url, size } = this.manifest[name];
    // A sandboxed frame has no origin, so it may fetch only from hosts that allow every origin.
    const bytes = await this.download(name, url, size).catch((error) =>
      origin === "null" && !(error instanceof Failure) ? loadAsScript(`${url}.js`) : Promise.reject(error),
    );
    if (bytes.length !== size) throw new Failure("load");
    return bytes;
  }

  private async download(name: PackName, url: string, size: number): Promise<Bytes> {
    const response = await fetch(url, { cache: this.hasFailed ? "reload" : "default" });
    if (!response.ok || !response.body) throw new Failure(response.status === 404 ? "replaced" : "load");
    const bytes = new Uint8Array(size);
    const reader = response.body.getReader();
    let count = 0;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      if (count + read.value.length > size) throw new Failure("load");
      bytes.set(read.value, count);
      count += read.value.length;
      this.received.set(name, count);
      const sumSizes = (size: (name: PackName) => number) => START_UP_PACKS.reduce((sum, pack) => sum + size(pack), 0);
      this.onProgress(
        sumSizes((pack) => this.received.get(pack) ?? 0) / sumSizes((pack) => this.manifest?.[pack].size ?? 1),
      );
    }
    return bytes.subarray(0, count);
  }
}

function loadAsScript(url: string): Promise<Bytes> {
  return new Promise((resolve, reject) => {
    const script: HTMLScriptElement & { pack?: string } = document.createElement("script");
    script.src = url;
    script.onload = () => resolve(fromBase64(script.pack ?? ""));
    script.onerror = reject;
    document.head.append(script);
    script.addEventListener("load", () => script.remove());
  });
}
