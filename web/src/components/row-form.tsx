/** The table as a form. Enter and the arrow keys move between rows. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { translate } from "../i18n";
import type { FormTable } from "../python/generated";
import { editForm, form, history, notice, pasteCells, requestOptions, stepHistory } from "../state/input";
import { answer, problem, result, type Score } from "../state/result";
import { createBlankRow, fillCells, getClassNames, getLine, renameClass, withRows } from "../state/table";
import { Slider, useDelayedFlag } from "./controls";
import { useStaleClass } from "./headline";

const NUMERIC_ROLES = ["forecast", "weight", "count", "event_count"];

let pendingFocus: [row: number, column: number] | null = null;

function focusCell(row: number, column: number): void {
  const cell = document.querySelector<HTMLInputElement>(`[data-cell="${row} ${column}"]`);
  cell?.focus();
  cell?.select();
}

const countRows = () => form.value?.rows.length ?? 0;

function addRow(): void {
  pendingFocus = [countRows(), 0];
  editForm((table) => withRows(table, [...table.rows, createBlankRow(table)]));
}

function removeRow(row: number): void {
  pendingFocus = [Math.max(Math.min(row, countRows() - 2), 0), 0];
  editForm((table) => withRows(table, table.rows.toSpliced(row, 1)));
}

const setCell = (row: number, column: number, text: string) =>
  editForm((table) => fillCells(table, row, column, [[text]]), `${row} ${column}`);

function handleKey(event: KeyboardEvent, row: number, column: number): void {
  const cells = form.value?.rows[row] ?? [];
  const isLastColumn = column === cells.length - 1;
  if (event.isComposing) return;
  if (event.key === "Enter" && isLastColumn && row === countRows() - 1) addRow();
  else if (event.key === "Enter") focusCell(isLastColumn ? row + 1 : row, isLastColumn ? 0 : column + 1);
  else if (event.key === "ArrowDown" || event.key === "ArrowUp")
    focusCell(row + (event.key === "ArrowDown" ? 1 : -1), column);
  else if (event.key === "Backspace" && !event.repeat && !cells.some(Boolean)) removeRow(row);
  else return;
  event.preventDefault();
}

export function UndoButton() {
  return (
    <button type="button" class="link undo" disabled={!history.past.value.length} onClick={() => stepHistory("undo")}>
      {translate("ui.undo")}
    </button>
  );
}

/** With `penaltyScore`, each row also has its penalty and, for a single probability, a slider. */
export function RowForm({ penaltyScore }: { penaltyScore?: Score }) {
  const lastTable = useRef<FormTable | null>(null);
  // While Python reads new text, the last form keeps its space but takes no input.
  const isPending = form.value === undefined;
  if (!isPending) lastTable.current = form.value ?? null;
  const table = lastTable.current;
  const isDisabled = useDelayedFlag(isPending);
  useLayoutEffect(() => {
    if (pendingFocus) focusCell(...pendingFocus);
    pendingFocus = null;
  });
  if (!table) return null;

  const roles = (
    answer.value.form?.headers.length === table.headers.length &&
    Object.keys(requestOptions.value).includes("no_inference")
      ? answer.value.form
      : table
  ).roles;
  const classNames = getClassNames(table);
  const labels = table.headers.map(
    (header, column) =>
      header ||
      classNames.get(column) ||
      translate(roles[column] === "outcome" ? "ui.form.outcome" : "ui.form.forecast"),
  );
  // Text keyboards are for columns that hold words.
  const isNumeric = roles.map(
    (role, column) =>
      NUMERIC_ROLES.includes(role) ||
      (role === "outcome" && table.rows.every((cells) => /^[\d.,]*$/.test(cells[column] ?? ""))),
  );
  const scale = String(table.options.scale ?? "");
  const hasSlider =
    penaltyScore &&
    roles.filter((role) => role === "forecast").length === 1 &&
    ["", "percent"].includes(scale) &&
    roles.length <= 3;
  const sliderColumn = hasSlider ? roles.indexOf("forecast") : -1;
  const layout = JSON.stringify({
    labels,
    isNumeric,
    sliderColumn,
    isPercent: scale === "percent",
  } satisfies RowLayout);
  const widths = labels.map((_, column) => (column === sliderColumn ? "minmax(0, 3fr)" : "minmax(0, 1fr)"));
  const commitClassName = (field: HTMLInputElement, column: number) => {
    if (renameClass(table, column, field.value.trim()))
      editForm((current) => renameClass(current, column, field.value.trim()) ?? current);
    else {
      field.value = classNames.get(column) ?? "";
      notice.value = translate("ui.class_name_taken");
    }
  };
  return (
    <fieldset
      class={`row-form ${penaltyScore ? "with-penalties" : ""}`}
      disabled={isDisabled}
      style={{ "--columns": widths.join(" ") }}
      onBeforeInput={(event) => form.value || event.preventDefault()}
    >
      <legend class="visually-hidden">{translate("ui.rows")}</legend>
      <div class="form-row heads">
        <span />
        {labels.map((label, column) =>
          classNames.has(column) ? (
            <input
              key={`${column} ${classNames.get(column)}`}
              type="text"
              aria-label={translate("ui.class_name", { n: column + 1 })}
              defaultValue={classNames.get(column)}
              spellcheck={false}
              onChange={({ currentTarget }) => commitClassName(currentTarget, column)}
            />
          ) : (
            <span key={column} aria-hidden="true">
              {label}
            </span>
          ),
        )}
        {penaltyScore && <span class="penalty">{translate(penaltyScore)}</span>}
      </div>
      <div class="form-rows">
        {table.rows.map((cells, row) => {
          const line = getLine(table, row);
          const invalidColumn = problem.value?.cell?.[0] === line ? problem.value.cell[1] : -1;
          return (
            <FormRow
              key={row}
              cellsJson={JSON.stringify(cells)}
              layoutJson={layout}
              row={row}
              line={line}
              invalidColumn={invalidColumn}
              penaltyScore={penaltyScore}
            />
          );
        })}
      </div>
      <div class="form-actions">
        <button type="button" class="link" onClick={addRow}>
          {translate("ui.add_row")}
        </button>
        {penaltyScore && <UndoButton />}
      </div>
    </fieldset>
  );
}

type RowLayout = { labels: string[]; isNumeric: boolean[]; sliderColumn: number; isPercent: boolean };
/** Only primitive values, so that a row whose values have not changed is not drawn again. */
type RowProps = {
  cellsJson: string;
  layoutJson: string;
  row: number;
  line: number;
  invalidColumn: number;
  penaltyScore?: Score;
};

function FormRow({ cellsJson, layoutJson, row, line, invalidColumn, penaltyScore }: RowProps) {
  const cells: string[] = JSON.parse(cellsJson);
  const { labels, isNumeric, sliderColumn, isPercent }: RowLayout = JSON.parse(layoutJson);
  const renderCell = (cell: string, column: number) => {
    const label = translate("ui.cell", { column: labels[column] ?? "", line: String(line) });
    const field = (
      <input
        key={column}
        type="text"
        inputMode={isNumeric[column] ? "decimal" : undefined}
        value={cell}
        data-cell={`${row} ${column}`}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        aria-label={label}
        aria-invalid={column === invalidColumn}
        onInput={({ currentTarget }) => setCell(row, column, currentTarget.value)}
        onKeyDown={(event) => handleKey(event, row, column)}
        onPaste={(event) =>
          pasteCells(event.clipboardData?.getData("text") ?? "", row, column) && event.preventDefault()
        }
      />
    );
    if (column !== sliderColumn) return field;
    // The slider writes its value as the cell was written.
    const [unit, max] = cell.endsWith("%") ? ["%", 100] : ["", isPercent ? 100 : 1];
    const value = Number.parseFloat(cell.replace(",", "."));
    return (
      <div key={column} class="with-slider">
        {field}
        <Slider
          label={translate("ui.slider", { line: String(line) })}
          value={Number.isNaN(value) ? max / 2 : value}
          min={0}
          max={max}
          step={max / 100}
          onChange={(next) => setCell(row, column, next + unit)}
        />
      </div>
    );
  };
  return (
    <div class="form-row">
      <span aria-hidden="true">{line}</span>
      {cells.map(renderCell)}
      {penaltyScore && <RowPenalty line={line} row={row} score={penaltyScore} />}
      <button
        type="button"
        class="icon"
        aria-label={translate("ui.remove_row", { line: String(line) })}
        onClick={() => removeRow(row)}
      >
        ×
      </button>
    </div>
  );
}

function RowPenalty({ line, row, score }: { line: number; row: number; score: Score }) {
  const page = result.value?.rows;
  // The rows of a file have its line numbers, and the form's are only their positions.
  const isComplete = page?.total === form.value?.rows.length;
  const cells = isComplete ? page?.table.rows[row] : page?.table.rows.find(([text]) => text === String(line));
  return (
    <output class={`penalty ${score} ${useStaleClass()}`} aria-live="off">
      {cells?.[page?.columns.indexOf(score) ?? 0]}
    </output>
  );
}
