/** The page's side of the worker: one request at a time, and a fresh worker whenever one is lost. */

import { Failure, getFailureKind } from "../failure";
import type { FormTable, Request } from "./generated";
import type { PackName, Packs } from "./packs";
import type { FromWorker, Replies, ToWorker, WorkerInput } from "./protocol";

declare const WORKER_URL: string;

declare global {
  /** Set by the boot script, where the browser can run Python. */
  var pythonClient: PythonClient;
}

export type ClientInput = { form: FormTable } | { sources: { name: string; content: string | Blob }[] };
type PendingRequest = { resolve: (reply: unknown) => void; reject: (failure: Failure) => void };

/** An idle worker acknowledges a request at once. One that does not has crashed without an error event. */
const ACKNOWLEDGE_TIMEOUT_MS = 4000;
/** About what a restart costs. */
const CANCEL_TIMEOUT_MS = 1500;
const CHUNK_BYTES = 8 << 20;

export class PythonClient {
  private worker: Worker | null = null;
  private startPromise: Promise<unknown> | null = null;
  private pending: PendingRequest | null = null;
  private loadedInput: ClientInput | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private acknowledgeTimer = 0;
  isStarted = false;
  onProgress = (_fraction: number) => {};

  constructor(readonly packs: Packs) {}

  /** Resolves to null if `isNeeded` turns false before the request's turn comes. */
  send<Kind extends Request["kind"]>(
    request: Request & { kind: Kind },
    input: ClientInput | null,
    isNeeded = () => true,
  ): Promise<Replies[Kind] | null> {
    const attempt = async () => {
      await this.start();
      return this.post(request, input, isNeeded) as Promise<Replies[Kind] | null>;
    };
    const retryAfterCrash = (error: unknown) => (getFailureKind(error) === "crash" ? attempt() : Promise.reject(error));
    const reply = this.queue.then(() => (isNeeded() ? attempt().catch(retryAfterCrash) : null));
    this.queue = reply.catch(() => {});
    return reply;
  }

  /** Without shared memory, terminating the worker is the only way to interrupt Python. */
  stop(failureKind: string): void {
    clearTimeout(this.acknowledgeTimer);
    this.worker?.terminate();
    this.pending?.reject(new Failure(failureKind));
    this.worker = this.startPromise = this.pending = this.loadedInput = null;
    this.isStarted = false;
  }

  /** The running request is obsolete, so it is cancelled unless it finishes soon. */
  abandonRequest(): void {
    const obsolete = this.isStarted && this.pending;
    if (obsolete) setTimeout(() => obsolete === this.pending && this.stop("cancelled"), CANCEL_TIMEOUT_MS);
  }

  /** Resolves once Python is ready for requests. */
  start(): Promise<unknown> {
    this.startPromise ??= new Promise((resolve, reject) => {
      this.pending = { resolve, reject };
      this.packs.prefetch();
      // Unlike a worker from the site, a data: one is bound by the page's Content-Security-Policy.
      const worker = new Worker(WORKER_URL);
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => worker === this.worker && this.handleMessage(data);
      worker.onerror = () => worker === this.worker && this.stop(this.isStarted ? "crash" : "load");
      this.worker = worker;
    });
    return this.startPromise;
  }

  private handleMessage(message: FromWorker): void {
    clearTimeout(this.acknowledgeTimer);
    if (message.type === "need_pack") this.sendPack(message.name);
    else if (message.type === "progress") this.onProgress(message.fraction);
    else if (message.type === "failure") this.stop(message.kind);
    else {
      const pending = this.pending;
      this.pending = null;
      this.isStarted = true;
      pending?.resolve(
        message.type === "json" ? JSON.parse(message.json) : message.type === "file" && new Blob(message.chunks),
      );
    }
  }

  private async sendPack(name: PackName): Promise<void> {
    const worker = this.worker;
    try {
      const bytes = (await this.packs.get(name)).slice().buffer;
      worker?.postMessage({ type: "pack", name, bytes } satisfies ToWorker, [bytes]);
    } catch (error) {
      if (worker === this.worker) this.stop(getFailureKind(error, "load"));
    }
  }

  private async post(request: Request, clientInput: ClientInput | null, isNeeded: () => boolean): Promise<unknown> {
    const worker = this.worker;
    const input = clientInput && clientInput !== this.loadedInput && isNeeded() ? await readInput(clientInput) : null;
    if (!isNeeded()) return null;
    if (!worker || worker !== this.worker) throw new Failure("crash");
    this.loadedInput = clientInput ?? this.loadedInput;
    return new Promise((resolve, reject) => {
      this.pending = { resolve, reject };
      this.acknowledgeTimer = window.setTimeout(() => this.stop("crash"), ACKNOWLEDGE_TIMEOUT_MS);
      const buffers =
        input && "contents" in input ? input.contents.flat().filter((content) => typeof content !== "string") : [];
      worker.postMessage({ type: "request", request: JSON.stringify(request), input } satisfies ToWorker, buffers);
    });
  }
}

/** Reading a large file whole would block the page, and in WebKit the worker may not read it itself. */
async function readChunks(file: Blob): Promise<ArrayBuffer[]> {
  const chunks = [];
  for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
    chunks.push(await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
  }
  return chunks;
}

async function readInput(input: ClientInput): Promise<WorkerInput> {
  if ("form" in input) return { form: JSON.stringify(input.form) };
  const contents = input.sources.map(({ content }) => (typeof content === "string" ? content : readChunks(content)));
  return {
    names: input.sources.map(({ name }) => name),
    contents: await Promise.all(contents).catch(() => Promise.reject(new Failure("file"))),
  };
}
