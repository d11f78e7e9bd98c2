/** A control for every field of the table specification. Changing one field changes no other. */

import { signal } from "@preact/signals";
import { buildData } from "../build-data";
import { translate } from "../i18n";
import { input, resetOptions, type Source, setOptions, source } from "../state/input";
import { answer } from "../state/result";
import type { Options } from "../state/table";
import { Checkbox, Fold, Select, TextField } from "./controls";
import { DataTable } from "./data-table";

/** The source whose specification is being edited, so that the editor stays open as the result comes and goes. */
export const editedSource = signal<Source | null>(null);

const toChoices = (names: string[]) => names.map((name) => [name, name] as const);

/** A select for each listed column, and one more to add another. */
function ColumnList({
  label,
  names,
  columns,
  onChange,
}: {
  label: string;
  names: string[];
  columns: string[];
  onChange: (names: string[]) => void;
}) {
  return (
    <div class="field">
      <span>{label}</span>
      <div class="column-list">
        {[...names, ""].map((name, index) => (
          <Select
            key={index}
            hasHiddenLabel
            label={index ? `${label} ${index + 1}` : label}
            value={name}
            choices={[["", name || !index ? "–" : "+"], ...toChoices([...new Set([...columns, name])].filter(Boolean))]}
            onChange={(next) => onChange(names.toSpliced(index, 1, next).filter(Boolean))}
          />
        ))}
      </div>
    </div>
  );
}

export function SpecEditor() {
  const reading = answer.value.reading;
  if (!reading) return null;
  const { columns, tables, sheets } = reading;
  const { baseline: _, ...chosen } = input.value.options;
  // Once every field is set, the user's own values are the specification, also while Python is still answering.
  const spec: Options = chosen.no_inference ? { ...reading.spec, ...chosen } : reading.spec;
  const setField = (name: string, value: Options[string], isTyped = false) => {
    editedSource.value = source.value;
    setOptions({ ...spec, [name]: value, no_inference: true }, isTyped ? name : "");
  };
  const getGroups = (name: string) => (spec[name] ?? []) as string[][];
  const getList = (name: string) => (spec[name] ?? []) as string[];
  const forecasts = getGroups("forecast");

  const renderColumn = (name: string) => (
    <Select
      key={name}
      label={translate(`option.${name}`)}
      value={String(spec[name] ?? "")}
      choices={[["", "–"], ...toChoices(columns)]}
      onChange={(value) => setField(name, value)}
    />
  );
  const renderChoice = (name: string) => (
    <Select
      key={name}
      label={translate(`option.${name}`)}
      value={String(spec[name] ?? "")}
      choices={["", ...(buildData.choices[name] ?? [])].map((value) => [
        value,
        translate(value ? `option.${name}.${value}` : "option.ask"),
      ])}
      onChange={(value) => setField(name, value)}
    />
  );
  const renderText = (name: string, placeholder = "") => (
    <TextField
      key={name}
      label={translate(`option.${name}`)}
      value={String(spec[name] ?? "")}
      placeholder={placeholder}
      onChange={(value) => setField(name, value, true)}
    />
  );
  /** Several entries are separated by semicolons. */
  const renderEntries = (
    name: string,
    placeholder: string,
    entries = getList(name),
    parse = (entry: string): string | string[] => entry,
  ) => (
    <TextField
      key={name}
      label={translate(`option.${name}`)}
      value={entries.join("; ")}
      placeholder={placeholder}
      onChange={(text) =>
        setField(
          name,
          text
            .split(";")
            .map((entry) => entry.trim())
            .filter(Boolean)
            .map(parse) as string[],
          true,
        )
      }
    />
  );
  const renderList = (name: string, choices = columns) => (
    <ColumnList
      label={translate(`option.${name}`)}
      names={getList(name)}
      columns={choices}
      onChange={(names) => setField(name, names)}
    />
  );
  const renderGroup = (name: string, index: number, label: string, choices = columns, groups = getGroups(name)) => (
    <ColumnList
      key={label}
      label={label}
      names={groups[index] ?? []}
      columns={choices}
      onChange={(names) =>
        setField(
          name,
          groups.toSpliced(index, 1, names).filter((group) => group.length),
        )
      }
    />
  );
  const renderScale = ([first = ""]: string[], index: number) => {
    const scales = new Map(
      getList("scale").map((entry) => [entry.slice(0, Math.max(entry.lastIndexOf("="), 0)), entry.split("=").at(-1)]),
    );
    const setScale = (scale: string) =>
      setField("scale", [...getList("scale").filter((entry) => !entry.startsWith(`${first}=`)), `${first}=${scale}`]);
    return (
      <Select
        label={getNumberedLabel("option.scale", index)}
        value={scales.get(first) ?? scales.get("") ?? "probability"}
        choices={(buildData.choices.scale ?? []).map((scale) => [scale, translate(`scale.${scale}`)])}
        onChange={setScale}
      />
    );
  };
  const getNumberedLabel = (code: string, index: number) => translate(code) + (index ? ` (${index + 1})` : "");
  const isUsed = (name: string) =>
    Object.values(spec).flat(2).includes(name) || String(spec.outcome_rule).includes(name);
  const previewed = columns.slice(0, reading.rows[0]?.length ?? 0);
  const outcomes = getGroups("outcome");
  return (
    <div class="editor" data-testid="editor">
      <DataTable
        table={{
          name: "columns",
          title: translate("ui.table_size", { n: reading.row_count, columns: columns.length }),
          headers: previewed,
          is_numeric: [],
          rows: reading.rows,
        }}
        columnClasses={previewed.map((name) => (isUsed(name) ? "used" : "unused"))}
      />
      {[...forecasts, []].map((names, index) => (
        <div key={index} class="options">
          {renderGroup(
            "forecast",
            index,
            index && !names.length ? translate("ui.add_forecaster") : getNumberedLabel("option.forecast", index),
          )}
          {names.length > 0 && renderScale(names, index)}
        </div>
      ))}
      <div class="options">
        {(outcomes.length ? outcomes : [[]]).map((_, index) =>
          renderGroup("outcome", index, getNumberedLabel("option.outcome", index)),
        )}
        {renderText("outcome_rule", "rain >= 0.2")}
        {renderText("positive", "1")}
        {renderEntries(
          "labels",
          "home, draw, away",
          getGroups("labels").map((labels) => labels.join(", ")),
          (entry) => entry.split(",").map((label) => label.trim()),
        )}
        {sheets.length > 0 && renderList("sheet", sheets)}
        {tables.map(([name, names], index) =>
          renderGroup(
            "join",
            index,
            translate("option.join", { name }),
            names,
            tables.map((_, other) => getGroups("join")[Math.min(other, getGroups("join").length - 1)] ?? []),
          ),
        )}
      </div>
      <Fold kind="minor" name="more-fields" summary={translate("ui.more_fields")}>
        {() => (
          <div class="options">
            {buildData.columnFields.map(renderColumn)}
            {renderList("id")}
            {renderList("predicted_label")}
            {forecasts.length > 1 &&
              outcomes.length > 0 &&
              renderGroup("outcome", outcomes.length, translate("ui.add_outcome"))}
            {renderEntries("where", "split == test")}
            {renderEntries("missing", "-1; 9")}
            {spec.forecaster && renderEntries("scale", "ann=percent")}
            {["ties", "quotes"].map(renderChoice)}
            {renderText("delimiter", ";")}
            {renderText("encoding", "cp949")}
            {["rest", "rescale", "skip_invalid"].map((name) => (
              <Checkbox
                key={name}
                label={translate(`option.${name}`)}
                value={spec[name] === true}
                onChange={(value) => setField(name, value)}
              />
            ))}
          </div>
        )}
      </Fold>
      {Object.keys(chosen).length > 0 && !answer.value.problem && (
        <button type="button" class="link" onClick={resetOptions}>
          {translate("ui.reset_reading")}
        </button>
      )}
    </div>
  );
}
