/** Runs from the head, so that Python downloads and starts while the rest of the page is still arriving. */

import { PythonClient } from "./python/client";
import { type Manifest, Packs } from "./python/packs";

declare const MANIFEST: Manifest | null;

const isEmbed = new URLSearchParams(location.search).has("embed");
document.documentElement.classList.toggle("embed", isEmbed);

if (typeof DecompressionStream === "function" && typeof WebAssembly === "object" && "Tag" in WebAssembly) {
  globalThis.pythonClient = new PythonClient(new Packs(MANIFEST));
  // The first request reports a failure.
  if (!isEmbed && (location.protocol !== "file:" || !MANIFEST)) pythonClient.start().catch(() => {});
}
