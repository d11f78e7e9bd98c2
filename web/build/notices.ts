/** The licences of everything that the site ships, gathered from the packages themselves. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_LICENCES = ["preact/LICENSE", "@preact/signals/LICENSE", "brotli-dec-wasm/LICENSE-MIT.txt"].map(
  (path) => `node_modules/${path}`,
);

export function gatherNotices(): string {
  const root = ".build/licences";
  const gathered = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  const projectLicences = readdirSync("licences").map((name) => join("licences", name));
  const texts = ["LICENSE", ...projectLicences, ...PACKAGE_LICENCES, ...gathered].map(
    (path) => `${"=".repeat(78)}\n${path.replace(root, "wheels")}\n\n${readFileSync(path, "utf8")}`,
  );
  return [readFileSync("NOTICES.md", "utf8"), ...texts].join("\n");
}
