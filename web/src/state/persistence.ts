/** Keeps the input through a reload, in the page's own history entry. Session storage is shared with sibling sites. */

import { batch, effect } from "@preact/signals";
import { getFailureKind } from "../failure";
import { translate } from "../i18n";
import { conventions, createInput, INITIAL_INPUT, type Input, input, notice, type Source, setInput } from "./input";
import { isShareLink, parseHash } from "./link";
import { reportFailure, showSavedResult } from "./result";
import { createPairsTable, type Options } from "./table";

const MAX_STORED_BYTES = 3_000_000;
/** Safari throws after 100 history updates in 30 seconds. */
const WRITE_BUDGET = { count: 80, intervalMs: 30_000 };

type StoredFile = { name: string; bytes?: ArrayBuffer };
type StoredState = { input: Input; conventions: Options; files?: StoredFile[] };

const fileContents = new WeakMap<File, ArrayBuffer>();
let writeTimes: number[] = [];
let writeTimer = 0;
/** The state that the address or the history entry already stands for. */
let restored = { input: INITIAL_INPUT, conventions: conventions.value };

function writeState(): void {
  clearTimeout(writeTimer);
  const { source } = input.value;
  if (input.value === restored.input && conventions.value === restored.conventions) return;
  const state: StoredState = { input: input.value, conventions: conventions.value };
  if (source.kind === "files") {
    state.files = source.files.map((file) => ({ name: file.name, bytes: fileContents.get(file) }));
    state.input = { ...state.input, source: { ...source, files: [] } };
  }
  try {
    // Without the hash: the link's data is no longer what is on show.
    history.replaceState(state, "", location.pathname + location.search);
    restored = { input: input.value, conventions: conventions.value };
  } catch {
    // A sandbox may forbid it, or the state may be too large. Only a reload would lose anything.
  }
}

function scheduleWrite(): void {
  const now = performance.now();
  writeTimes = writeTimes.filter((time) => now - time < WRITE_BUDGET.intervalMs);
  clearTimeout(writeTimer);
  const write = () => {
    writeTimes.push(performance.now());
    writeState();
  };
  // Past half of the budget, wait for a pause in typing.
  writeTimer = window.setTimeout(write, writeTimes.length < WRITE_BUDGET.count / 2 ? 0 : 750);
}

async function readFiles(source: Source): Promise<void> {
  if (source.kind !== "files" || source.files.reduce((sum, file) => sum + file.size, 0) > MAX_STORED_BYTES) return;
  const unread = source.files.filter((file) => !fileContents.has(file));
  for (const file of unread) fileContents.set(file, await file.arrayBuffer());
  if (unread.length && source === input.value.source) {
    restored = { ...restored, input: INITIAL_INPUT };
    writeState();
  }
}

export function persistInput(): void {
  effect(() => {
    if (input.value === restored.input && conventions.value === restored.conventions) return;
    scheduleWrite();
    readFiles(input.value.source).catch(() => {});
  });
  for (const type of ["beforeunload", "pagehide", "visibilitychange"]) addEventListener(type, writeState);
}

function restore(state: StoredState, saved = {}): void {
  clearTimeout(writeTimer);
  restored = state;
  batch(() => {
    showSavedResult(saved);
    conventions.value = state.conventions;
    setInput(state.input, "replacement");
  });
}

export async function openLink(hash: string): Promise<void> {
  const blank = createInput({ kind: "table", table: createPairsTable() });
  try {
    const link = await parseHash(hash);
    restore(link, link.saved);
  } catch (error) {
    restore({ input: blank, conventions: {} });
    reportFailure(getFailureKind(error));
  }
}

/** Show the input of the current history entry: its link, what was stored, or else the opening example. */
export async function restoreEntry(): Promise<void> {
  const state: StoredState | null = history.state;
  if (isShareLink(location.hash)) return openLink(location.hash);
  if (!state?.input)
    return input.value === INITIAL_INPUT ? undefined : restore({ input: INITIAL_INPUT, conventions: {} });
  const { source } = state.input;
  if (source.kind !== "files" || !state.files) return restore(state);
  if (state.files.every((file) => file.bytes)) {
    const files = state.files.map(({ name, bytes }) => new File([bytes as ArrayBuffer], name));
    return restore({ ...state, input: { ...state.input, source: { ...source, files } } });
  }
  restore({ ...state, input: createInput(source.previous ?? { kind: "table", table: createPairsTable() }) });
  notice.value = translate("ui.choose_again", { names: state.files.map((file) => file.name).join(", ") });
}
