/** Python's answer about the input, and the requests that keep it current. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { buildData } from "../build-data";
import { getFailureKind } from "../failure";
import { language, translate } from "../i18n";
import type { ClientInput } from "../python/client";
import type { Answer, HeadlineView, Request, ResultView, SectionView } from "../python/generated";
import type { Replies } from "../python/protocol";
import {
  addFiles,
  conventions,
  input,
  lastChange,
  requestOptions,
  type Source,
  setConvertedForm,
  source,
} from "./input";

export type Score = "log_loss" | "brier";
export const SCORES: Score[] = ["log_loss", "brier"];
export type Sections = Record<string, SectionView | null>;
/** What a link shows until Python has its own result. */
export type SavedResult = { result?: ResultView; sections?: Sections; headline?: HeadlineView; logLoss?: number };

/** Sections wait for a pause in typing. */
const SECTION_DELAY_MS = 200;

export const answer = signal<Answer>(buildData.firstResults.en.answer);
/** The last result, which may be outdated. */
export const result = signal(answer.value.result);
export const sections = signal<Sections>({});
export const currentSections = signal<ReadonlySet<string>>(new Set());
/** Whether `answer` belongs to the present input. */
export const isCurrent = signal(true);
export const savedResult = signal<SavedResult | null>(null);
export const failure = signal<string | null>(null);
export const isPythonRequested = signal(false);
export const isPythonStarted = signal(false);
export const isWorstFirst = signal(false);
export const isExporting = signal(false);
export const progress = signal(0);
/** Fields that every request carries, and the sections to ask for. An embed changes them. */
export const display: { fields: Partial<Request>; sectionNames?: string[] } = { fields: {} };

export const problem = computed(() => (isCurrent.value ? answer.value.problem : undefined));
export const headline = computed(() => result.value?.headline ?? savedResult.value?.headline);
export const phase = computed(() => {
  if (failure.value || problem.value) return "problem";
  return !isPythonStarted.value ? "loading" : isCurrent.value ? "ready" : "busy";
});

/** The threshold changes one section alone, so that its slider need not wait for the others. */
const thresholdKey = computed(() => `${conventions.value.threshold} ${conventions.value.cost_ratio}`);
const conventionsKey = computed(() =>
  JSON.stringify({ ...conventions.value, threshold: undefined, cost_ratio: undefined }),
);

const clientInput = computed((): ClientInput => convertSource(source.value));
let revision = 0;
let scoring: Promise<unknown> = Promise.resolve();

function convertSource(current: Source): ClientInput {
  if (current.kind === "table") return { form: current.table };
  if (current.kind === "files") return { sources: current.files.map((file) => ({ name: file.name, content: file })) };
  const boxes = {
    "ui.box_forecasts": current.text,
    ...(current.second?.trim() && { "ui.box_outcomes": current.second }),
  };
  return { sources: Object.entries(boxes).map(([code, content]) => ({ name: translate(code), content })) };
}

/** A request about the present input. Resolves to null if it fails, or if the input changes meanwhile. */
export async function sendRequest<Kind extends Request["kind"]>(
  kind: Kind,
  fields: Partial<Request> = {},
  isNeeded = () => true,
): Promise<Replies[Kind] | null> {
  const startRevision = revision;
  const isSameInput = () => startRevision === revision;
  const request = {
    options: requestOptions.value,
    language: language.value,
    forecaster: input.value.forecaster,
    ...display.fields,
    ...fields,
    kind,
  };
  try {
    const reply = await pythonClient.send(request, clientInput.value, () => isSameInput() && isNeeded());
    return isSameInput() ? reply : null;
  } catch (error) {
    if (getFailureKind(error, "") === "") console.error(error);
    if (isSameInput()) failure.value = getFailureKind(error);
    return null;
  } finally {
    progress.value = 0;
  }
}

async function loadSection(name: string, isNeeded?: () => boolean): Promise<void> {
  const reply = await sendRequest("section", { name }, isNeeded);
  if (!reply) return;
  const earlier = sections.value[name];
  batch(() => {
    const section = "problem" in reply ? earlier && { ...earlier, lead: reply.problem.message } : reply.section;
    sections.value = { ...sections.value, [name]: section ?? null };
    currentSections.value = new Set([...currentSections.value, name]);
  });
}

function setAnswer(next: Answer): void {
  batch(() => {
    answer.value = next;
    const isOtherData = lastChange.value === "replacement" || next.problem?.code === "which_reading";
    if (next.result || isOtherData) result.value = next.result;
    if (!next.result && isOtherData) sections.value = {};
    isCurrent.value = true;
    savedResult.value = null;
  });
}

async function score(): Promise<void> {
  const [startRevision, scored] = [revision, source.value];
  const reply = await sendRequest("score", {
    worst_first: isWorstFirst.value,
    stored_log_loss: savedResult.value?.logLoss,
  });
  if (!reply) return;
  batch(() => {
    isPythonStarted.value = true;
    setConvertedForm(scored, reply.form ?? null);
    setAnswer(reply);
    if (reply.accepted) input.value = { ...input.value, options: { ...input.value.options, ...reply.accepted } };
  });
  const names = (reply.result?.sections ?? []).filter((name) => display.sectionNames?.includes(name) ?? true);
  setTimeout(
    async () => {
      for (const name of names) if (startRevision === revision && !failure.value) await loadSection(name);
    },
    lastChange.value === "edit" || !reply.result?.is_large ? SECTION_DELAY_MS : 0,
  );
}

export function refresh(): void {
  revision++;
  const current = source.value;
  batch(() => {
    failure.value = null;
    currentSections.value = new Set();
    // Python would refuse it too, but only after the file had been loaded into memory.
    if (current.kind === "files" && current.files.reduce((sum, file) => sum + file.size, 0) > buildData.maxBytes) {
      const message = translate("ui.too_large", { n: buildData.maxBytes / 1e6 });
      setAnswer({ problem: { code: "limit_page", message, choices: [], is_partial: false } });
    } else if (isPythonRequested.value) {
      pythonClient.abandonRequest();
      scoring = score();
    }
  });
}

export function requestPython(): void {
  if (isPythonRequested.value) return;
  isPythonRequested.value = true;
  refresh();
}

/** Follow the input from now on. The state at this moment counts as shown already. */
export function watchInput(): void {
  pythonClient.onProgress = (fraction) => (progress.value = fraction);
  pythonClient.packs.onProgress = (fraction) => {
    if (!isPythonStarted.value) progress.value = Math.round(fraction * 50) / 50;
  };
  watch(
    () => [input.value, conventionsKey.value, language.value],
    () => {
      isCurrent.value = false;
      if (lastChange.value === "edit") savedResult.value &&= { headline: savedResult.value.headline };
      isPythonRequested.value ||= lastChange.value === "edit" || !savedResult.value;
      refresh();
    },
  );
  watch(
    () => thresholdKey.value,
    () => {
      const key = thresholdKey.value;
      if (problem.value) refresh();
      else if (result.value?.is_large) loadSection("thresholds", () => key === thresholdKey.value);
    },
  );
}

function watch(read: () => unknown, onChange: () => void): void {
  let isFirstRun = true;
  effect(() => {
    read();
    if (!isFirstRun) untracked(onChange);
    isFirstRun = false;
  });
}

/** Show what a link holds, or nothing, until Python has answered. */
export function showSavedResult(saved: SavedResult): void {
  batch(() => {
    savedResult.value = saved;
    answer.value = {};
    result.value = saved.result;
    sections.value = saved.sections ?? {};
    isCurrent.value = false;
  });
}

/** Show that there is no result, for a reason that lies outside Python. */
export function reportFailure(kind: string): void {
  revision++;
  failure.value = kind;
}

export function cancelRequest(): void {
  reportFailure("cancelled");
  pythonClient.stop("cancelled");
}

/** Get ready to read a file while the user is still choosing it. */
export function warmUp(): void {
  requestPython();
  pythonClient.send({ kind: "warm_up", options: {}, language: "en", forecaster: null }, null).catch(() => {});
}

/** A file that is dropped on files that lack outcomes, or forecasts, joins them. */
export async function openFiles(files: File[]): Promise<void> {
  const hasFiles = source.value.kind === "files";
  if (
    hasFiles &&
    !isCurrent.value &&
    (source.value as Source & { kind: "files" }).files.every((file) => file.size < 2e7)
  )
    await scoring;
  addFiles(files, hasFiles && Boolean(problem.value?.is_partial));
}

export async function showRows(start: number): Promise<void> {
  const rows = await sendRequest("rows", { start, worst_first: isWorstFirst.value });
  if (rows && "table" in rows && result.value) result.value = { ...result.value, rows };
}

/** The file, or the reason why there is none. */
export async function exportFile(name: string): Promise<Blob | string> {
  isExporting.value = true;
  const reply = await sendRequest("export", { name });
  isExporting.value = false;
  return reply instanceof Blob ? reply : (reply?.problem.message ?? "");
}
