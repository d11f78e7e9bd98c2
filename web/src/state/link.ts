/** Share links: #v2= and then JSON, gzipped, in URL-safe base64. docs/sharing.md gives both versions' formats. */

import { buildData } from "../build-data";
import { compressGzip, decompressGzip, fromBase64, toBase64 } from "../bytes";
import { Failure } from "../failure";
import { language, translate } from "../i18n";
import type { FormTable, HeadlineView, PerScore } from "../python/generated";
import type { Input } from "./input";
import type { SavedResult, Score } from "./result";
import type { Options } from "./table";

/** Browsers take more, but much longer links rarely survive being posted anywhere. */
const MAX_LINK_LENGTH = 100_000;
/** Raise this when the shape of a result changes. A link's result of another version is simply computed again. */
const RESULT_VERSION = 1;
/** Whatever follows the payload is punctuation from the sentence around the link. */
const LINK = /#v(\d+)(?:=|%3D)?([\w-]*)/;

export type OpenedLink = { input: Input; conventions: Options; saved: SavedResult };
type Version1Headline = PerScore<unknown> & { name: unknown; baselines: { uniform: PerScore<unknown> } };

export const isShareLink = (hash: string) => /^#v\d/.test(hash);
/** Whether pasted text is one whole link. */
export const isPastedLink = (text: string) => /^\S*#v\d=[\w-]{20,}\S*$/.test(text.trim());

async function encodeHash(version: number, content: object): Promise<string> {
  const base64 = await toBase64(await compressGzip(new Blob([JSON.stringify(content)])));
  if (base64.length > MAX_LINK_LENGTH) throw new Failure("link_too_long");
  return `#v${version}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export function createHash(
  table: FormTable,
  options: Options,
  forecaster: number | null,
  saved?: SavedResult,
): Promise<string> {
  return encodeHash(2, { table, options, forecaster, saved: saved && { ...saved, version: RESULT_VERSION } });
}

/** The whole input as it stands, for moving it from an embed to the full page without Python. */
export async function createInputHash({ source, options, forecaster }: Input, conventions: Options): Promise<string> {
  if (source.kind === "table") return createHash(source.table, { ...options, ...conventions }, forecaster);
  const files = source.kind === "files" ? source.files : [];
  if (files.some((file) => file.size > 100 * MAX_LINK_LENGTH)) throw new Failure("link_too_long");
  return encodeHash(1, {
    text: source.kind === "text" ? source.text : "",
    second: source.kind === "text" ? source.second : null,
    files: await Promise.all(files.map(async (file) => ({ name: file.name, base64: await toBase64(file) }))),
    options: { ...options, ...conventions },
    forecaster,
  });
}

export async function parseHash(hash: string): Promise<OpenedLink> {
  const [, version, payload = ""] = LINK.exec(hash) ?? [];
  if (version !== "1" && version !== "2") throw new Failure("link_newer");
  let size = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > buildData.maxBytes) stream.error(new Failure("link_too_large"));
      else stream.enqueue(chunk);
    },
  });
  try {
    const compressed = fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/"));
    // gzip ends with a checksum, so a cut or altered link fails here.
    return parseContent(
      version,
      await new Response(decompressGzip(new Blob([compressed])).pipeThrough(limiter)).json(),
    );
  } catch {
    throw new Failure(size > buildData.maxBytes ? "link_too_large" : "link_damaged");
  }
}

const isText = (value: unknown) => typeof value === "string";
const areOptions = (options: Options) =>
  Object.values(options).every((value) => typeof value === "boolean" || [value].flat(2).every(isText));

// biome-ignore lint/suspicious/noExplicitAny: the content is checked here
function parseContent(version: string, content: any): OpenedLink {
  const { table, text, second, files, options, forecaster, headline, saved } = content;
  const isValidSource =
    version === "1"
      ? isText(text) && (second === null || isText(second))
      : areOptions(table.options) &&
        [table.headers, table.roles, ...table.rows].every(
          (cells) => cells.length === table.headers.length && cells.every(isText),
        );
  if (
    !(
      isValidSource &&
      areOptions(options) &&
      (forecaster === null || (Number.isInteger(forecaster) && forecaster >= 0))
    )
  )
    throw new Failure("link_damaged");
  const openedFiles = (files ?? []).map(
    ({ name, base64 }: Record<string, string>) => new File([fromBase64(base64 ?? "")], name ?? ""),
  );
  const source =
    version === "2"
      ? ({ kind: "table", table } as const)
      : openedFiles.length
        ? ({ kind: "files", files: openedFiles } as const)
        : ({ kind: "text", text, second } as const);
  const select = (isConvention: boolean) =>
    Object.fromEntries(
      Object.entries(options as Options).filter(([name]) => buildData.conventionNames.includes(name) === isConvention),
    );
  return {
    input: { source, options: select(false), forecaster },
    conventions: select(true),
    saved: saved?.version === RESULT_VERSION ? saved : headline?.baselines?.uniform ? migrateHeadline(headline) : {},
  };
}

/** A version 1 link holds its scores as numbers. */
function migrateHeadline(stored: Version1Headline): SavedResult {
  const format = new Intl.NumberFormat(language.value, { minimumFractionDigits: 4, maximumFractionDigits: 4 });
  const present = (label: string, value: unknown) => ({
    label,
    value: Number(value),
    text: format.format(Number(value)),
  });
  const presentTile = (score: Score) => ({
    score: present(translate(score), stored[score]),
    baselines: [present(translate("ui.even_guess"), stored.baselines.uniform[score])],
    skill: "",
  });
  const headline: HeadlineView = {
    name: String(stored.name),
    log_loss: presentTile("log_loss"),
    brier: presentTile("brier"),
    verdict: "",
    clipping: "",
    conventions: "",
  };
  return { headline, logLoss: typeof stored.log_loss === "number" ? stored.log_loss : undefined };
}
