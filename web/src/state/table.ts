/** The form's table: cells as typed, in columns with known roles. Every function returns a new table. */

import { buildData } from "../build-data";
import type { FormTable } from "../python/generated";

export type Options = FormTable["options"];

const NUMBER = /^[-+−]?[\d.,]*\d(e[-+]?\d+)?\s?%?$/i;
const DECIMAL_COMMA_LINE = /^(0,\d+|1,0+|\d+,\d+%)(\s+[^\s,]+|\s+0,\d+)*$/;

export const createBlankRow = (table: FormTable) => table.headers.map(() => "");

export const createPairsTable = (rows: string[][] = [["", ""]]): FormTable => withRows(buildData.examples.pairs, rows);

/** The lines of typed text no longer apply once the rows change. */
export function withRows({ lines: _, ...table }: FormTable, rows: string[][]): FormTable {
  return { ...table, rows: rows.length ? rows : [createBlankRow(table)] };
}

export const getLine = (table: FormTable, row: number) =>
  table.lines?.[row] ?? row + (table.headers.some(Boolean) ? 2 : 1);

export const isBlank = (table: FormTable) => table.rows.every((cells) => !cells.some(Boolean));

/** The table with cells laid over it from one position, as in a spreadsheet. */
export function fillCells(table: FormTable, top: number, left: number, cells: string[][]): FormTable {
  const rows = Array.from({ length: Math.max(table.rows.length, top + cells.length) }, (_, row) => {
    const [existing = createBlankRow(table), pasted] = [table.rows[row], cells[row - top]];
    return pasted ? existing.map((cell, column) => pasted[column - left] ?? cell) : existing;
  });
  return withRows(table, rows);
}

export function formatTable({ headers, rows }: FormTable): string {
  const lines = headers.some(Boolean) ? [headers, ...rows] : rows;
  const delimiter = lines.some((cells) => cells.some((cell) => cell.includes(","))) ? "; " : ", ";
  const quote = (cell: string) => (/[";|\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const text = lines.map((cells) => (cells.some(Boolean) ? `${cells.map(quote).join(delimiter)}\n` : "\n")).join("");
  return text.trim() ? text : "";
}

/** Plain rows as cells. Null for quotes, brackets or a header, which only Python reads. */
export function splitCells(text: string): string[][] | null {
  const lines = text.replace(/[\r\n]+$/, "").split(/\r\n?|\n/);
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  const hasDecimalCommas = filled.every((line) => DECIMAL_COMMA_LINE.test(line));
  const delimiter = ["\t", ";", hasDecimalCommas ? "\t" : ","].find((candidate) => text.includes(candidate));
  const isSpaced = filled.every((line) => line.split(/\s+/).some((word) => NUMBER.test(word)) && !/\d\s%$/.test(line));
  const rows = lines.map((line) =>
    (delimiter ? line.split(delimiter) : isSpaced ? line.trim().split(/\s+/) : [line]).map((cell) => cell.trim()),
  );
  const hasDigits = rows.map((cells) => cells.some((cell) => NUMBER.test(cell) || /[.,]\d/.test(cell)));
  const hasHeader = !hasDigits[0] && rows[0]?.every(Boolean) && hasDigits.includes(true);
  return hasHeader || /["|[\](){}]/.test(text) ? null : rows;
}

/** Text that holds nothing but probabilities and 0 or 1 needs no Python to become a form. */
export function parsePairs(text: string): FormTable | null {
  const rows = text.trim() && text.length < 4000 ? splitCells(text) : null;
  const isPair = (cells: string[]) =>
    cells.length === 2 && /^(0?[.,]\d+|[01])$/.test(cells[0] ?? "") && /^[01]$/.test(cells[1] ?? "");
  if (rows?.every((cells) => isPair(cells) || cells.join("") === ""))
    return createPairsTable(rows.map(([p = "", y = ""]) => [p, y]));
  return text.trim() ? null : createPairsTable();
}

/** The class of each column of a single forecaster's classes, by the column's index. */
export function getClassNames({ headers, options }: FormTable): Map<number, string> {
  const [forecast, labels] = [options.forecast, options.labels] as string[][][];
  const names = forecast?.length === 1 && labels?.length === 1 && !options.outcome_rule ? (forecast[0] ?? []) : [];
  const indexes = names.map((name) =>
    headers.includes(name) ? headers.indexOf(name) : Number(name.split("#").at(-1)) - 1,
  );
  return new Map(names.length > 1 ? indexes.map((index, position) => [index, labels?.[0]?.[position] ?? ""]) : []);
}

/** Rename a class in its header, in the specification and in the outcomes. Null if the name is empty or taken. */
export function renameClass(table: FormTable, column: number, name: string): FormTable | null {
  const classes = getClassNames(table);
  const fold = (text: string) => text.trim().toLowerCase();
  const taken = [
    ...table.headers.filter((_, index) => index !== column),
    ...[...classes].filter(([index]) => index !== column).map(([, label]) => label),
  ];
  if (!name || taken.map(fold).includes(fold(name))) return null;
  const oldName = fold(classes.get(column) ?? "");
  // An outcome may give the class by its initial.
  const isInitialUnique = [...classes.values()].filter((label) => fold(label)[0] === oldName[0]).length === 1;
  const rename = (cell: string) =>
    fold(cell) === oldName || (isInitialUnique && fold(cell) === oldName[0]) ? name : cell;
  const rows = table.rows.map((cells) =>
    cells.map((cell, index) => (table.roles[index] === "outcome" ? rename(cell) : cell)),
  );
  const options = {
    ...table.options,
    forecast: [[...classes.keys()].map((index) => `#${index + 1}`)],
    labels: [[...classes].map(([index, label]) => (index === column ? name : label))],
    positive: rename(String(table.options.positive ?? "")),
  };
  return { ...withRows(table, rows), headers: table.headers.with(column, name), options };
}
