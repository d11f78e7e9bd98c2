/** What the user gave: a table, text or files, and the options for it. No edit here waits for Python. */

import { batch, computed, signal } from "@preact/signals";
import { buildData } from "../build-data";
import { translate } from "../i18n";
import type { FormTable } from "../python/generated";
import { History } from "./history";
import {
  createPairsTable,
  fillCells,
  formatTable,
  isBlank,
  type Options,
  parsePairs,
  splitCells,
  withRows,
} from "./table";

export type Source =
  | { kind: "table"; table: FormTable }
  | { kind: "text"; text: string; second: string | null }
  /** `previous` returns when the last file is removed. */
  | { kind: "files"; files: File[]; previous?: Source };

/** `options` are about this data, such as which label is the event. A null forecaster selects the best. */
export type Input = { source: Source; options: Options; forecaster: number | null };

export const EXAMPLE_NAMES = ["pairs", "miss", "classes", "rare", "weights", "rivals"];
/** A longer paste is held as a file. */
export const MAX_TYPED_LENGTH = 200_000;
const MAX_FORM_ROWS = 200;

const EXAMPLE_SOURCES = new Map(
  Object.entries(buildData.examples).map(([name, data]): [string, Source] => [
    name,
    typeof data === "string" ? { kind: "text", text: data, second: null } : { kind: "table", table: data },
  ]),
);

export const createInput = (source: Source): Input => ({ source, options: {}, forecaster: null });
export const INITIAL_INPUT = createInput(EXAMPLE_SOURCES.get("pairs") as Source);

export const input = signal(INITIAL_INPUT);
/** Conventions outlive the data, and undo leaves them alone. */
export const conventions = signal<Options>({});
/** After an edit, unlike a replacement, the last result stays on show while the input has a problem. */
export const lastChange = signal<"edit" | "replacement">("replacement");
export const notice = signal("");
export const history = new History<Input>();

/** The forms that Python made of text and files. */
const convertedForms = new WeakMap<Source, FormTable | null>();
const conversionCount = signal(0);

export const source = computed(() => input.value.source);
export const exampleName = computed(() => EXAMPLE_NAMES.find((name) => EXAMPLE_SOURCES.get(name) === source.value));

/** Null where the data has no form, and undefined until Python has said. */
export const form = computed((): FormTable | null | undefined => {
  const current = source.value;
  conversionCount.value;
  if (current.kind === "table") return current.table.rows.length <= MAX_FORM_ROWS ? current.table : null;
  if (current.kind === "text" && current.second !== null) return null;
  const isPlain = current.kind === "text" && !Object.keys(input.value.options).length;
  return convertedForms.get(current) ?? (isPlain ? parsePairs(current.text) : null) ?? convertedForms.get(current);
});

export const boxText = computed(() => {
  const current = source.value;
  return current.kind === "table" ? formatTable(current.table) : current.kind === "text" ? current.text : "";
});

export const requestOptions = computed((): Options => {
  const { source, options } = input.value;
  return { ...(source.kind === "table" && source.table.options), ...options, ...conventions.value };
});

export function setConvertedForm(converted: Source, table: FormTable | null): void {
  if (converted.kind === "table") return;
  convertedForms.set(converted, table);
  conversionCount.value++;
}

export function setInput(next: Input, change: "edit" | "replacement"): void {
  batch(() => {
    input.value = next;
    lastChange.value = change;
    notice.value = "";
  });
}

function editInput(changes: Partial<Input>, field = ""): void {
  batch(() => {
    history.record(input.value, field);
    setInput({ ...input.value, ...changes }, "edit");
  });
}

export function replaceSource(next: Source): void {
  const hadOwnData = !exampleName.value && (source.value.kind === "files" || boxText.value.trim().length > 3);
  const isAddition = next.kind === "files" && source.value.kind === "files" && next.files[0] === source.value.files[0];
  batch(() => {
    history.record(input.value);
    setInput(createInput(next), "replacement");
    if (hadOwnData && !isAddition) notice.value = translate("ui.replaced");
  });
}

export function stepHistory(direction: "undo" | "redo"): void {
  const state = history.step(direction, input.value);
  if (state) setInput(state, "replacement");
}

/** The form's own specification takes in the options that the user has chosen. */
export function editForm(edit: (table: FormTable) => FormTable, field = ""): void {
  const { source, options } = input.value;
  const { baseline, no_inference: _, ...chosen } = options;
  if (!form.value) return;
  const table = source.kind === "table" ? { ...form.value, options: { ...form.value.options, ...chosen } } : form.value;
  editInput({ source: { kind: "table", table: edit(table) }, options: baseline ? { baseline } : {} }, field);
}

/** Whether an edit kept most of the text, or put other data in its place. */
function isSmallEdit(before: string, after: string): boolean {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  let end = 0;
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return 2 * (start + end) > before.length || Math.abs(before.length - after.length) + shorter - start - end < 2;
}

export function typeText(box: "text" | "second", text: string): void {
  const current = source.value;
  const before = { text: boxText.value, second: current.kind === "text" ? current.second : null };
  const next: Source = { kind: "text", ...before, [box]: text };
  if (current.kind === "files" || !isSmallEdit(before[box] ?? "", text)) replaceSource(next);
  // Editing a table's text keeps its roles while the header stays, and otherwise infers them again.
  else editInput({ source: next, options: { ...getKeptSpec(current, text), ...input.value.options } }, box);
}

function getKeptSpec(current: Source, text: string): Options {
  if (current.kind !== "table" || exampleName.value || !current.table.headers.some(Boolean)) return {};
  return text.split("\n")[0] === boxText.value.split("\n")[0] ? current.table.options : {};
}

/** Take a whole table as the input. A long one would take seconds to lay out, so it becomes a file. */
export function pasteText(text: string, box: "text" | "second" = "text"): void {
  const current = source.value;
  if (text.length <= MAX_TYPED_LENGTH) replaceSource({ kind: "text", text, second: null });
  else if (current.kind !== "text" || current.second === null)
    addFiles([new File([text], translate("ui.pasted"))], false);
  else {
    const texts = { ...current, [box]: text };
    const files = [
      new File([texts.text], translate("ui.box_forecasts")),
      new File([texts.second ?? ""], translate("ui.box_outcomes")),
    ];
    addFiles(
      files.filter((file) => file.size),
      false,
    );
  }
}

/** Fill the form from a cell. Returns false for a single value, which the field takes itself. */
export function pasteCells(text: string, row: number, column: number): boolean {
  const table = form.value;
  const cells = text.length <= MAX_TYPED_LENGTH ? splitCells(text) : null;
  const width = cells?.reduce((max, pasted) => Math.max(max, pasted.length), 0) ?? 0;
  if (!table || (cells ? cells.length === 1 && width === 1 : !/[\n\t,;]/.test(text.trim()))) return false;
  if (cells && column + width <= table.headers.length) {
    // Whole rows pasted at the top of an example replace its made-up rows, under its header.
    const replacesRows = exampleName.value && row === 0 && cells.length > 1 && width === table.headers.length;
    editForm((current) => fillCells(replacesRows ? withRows(current, []) : current, row, column, cells));
  } else if (exampleName.value || isBlank(table)) pasteText(text);
  else notice.value = translate("ui.paste_does_not_fit");
  return true;
}

export function addFiles(files: File[], isJoined: boolean): void {
  const current = source.value;
  const [earlier, previous] = current.kind === "files" ? [current.files, current.previous] : [[], current];
  if (files.length) replaceSource({ kind: "files", files: isJoined ? [...earlier, ...files] : files, previous });
}

export function removeFile(index: number): void {
  const current = source.value;
  if (current.kind !== "files") return;
  const files = current.files.toSpliced(index, 1);
  replaceSource(
    files.length ? { ...current, files } : (current.previous ?? { kind: "table", table: createPairsTable() }),
  );
}

export const loadExample = (name: string) => replaceSource(EXAMPLE_SOURCES.get(name) as Source);

export function clearInput(): void {
  const hasTwoBoxes = source.value.kind === "text" && source.value.second !== null;
  replaceSource(hasTwoBoxes ? { kind: "text", text: "", second: "" } : { kind: "table", table: createPairsTable() });
}

let hiddenSecondText = "";

/** An example makes way, since it has its outcomes already. The user's own text stays. */
export function toggleTwoBoxes(): void {
  const second = source.value.kind === "text" ? source.value.second : null;
  const text = exampleName.value ? "" : boxText.value;
  editInput(createInput({ kind: "text", text, second: second === null ? hiddenSecondText : null }));
  lastChange.value = "replacement";
  hiddenSecondText = second ?? "";
}

/** An undefined value restores the default. */
export function setOptions(changes: Record<string, Options[string] | undefined>, field = ""): void {
  const merge = (options: Options, isConvention: boolean) => {
    const entries = Object.entries(changes).filter(
      ([name]) => buildData.conventionNames.includes(name) === isConvention,
    );
    const merged = Object.entries({ ...options, ...Object.fromEntries(entries) }).filter(
      ([, value]) => value !== undefined,
    );
    return entries.length ? (Object.fromEntries(merged) as Options) : options;
  };
  batch(() => {
    const options = merge(input.value.options, false);
    if (options !== input.value.options) editInput({ options }, field);
    conventions.value = merge(conventions.value, true);
    lastChange.value = "edit";
  });
}

export const resetOptions = () => editInput({ options: {}, forecaster: null });
export const selectForecaster = (forecaster: number) => setInput({ ...input.value, forecaster }, "edit");
