/** The analysis: one sentence for each section, its tables and charts in a fold, and its caveats one fold deeper. */

import { useState } from "preact/hooks";
import { Figure } from "../charts/figure";
import { plotCalibration, plotNetBenefit, plotOverTime } from "../charts/plots";
import { formatNumber, translate } from "../i18n";
import type { SectionView } from "../python/generated";
import { conventions, input, setOptions } from "../state/input";
import { answer, currentSections, failure, problem, result, SCORES, sections } from "../state/result";
import { Copyable, Fold, Select, Slider, TextField, useDelayedFlag } from "./controls";
import { DataTable } from "./data-table";
import { ExportButton } from "./share";

const listSteps = (count: number, divisor: number, first = 1) =>
  Array.from({ length: count }, (_, index) => (first + index) / divisor);
/** Finer near both ends, where rare events need their thresholds. */
const THRESHOLD_STEPS = [
  0,
  ...listSteps(9, 10_000),
  ...listSteps(9, 1000),
  ...listSteps(99, 100),
  ...listSteps(10, 1000, 991),
];

function Lead({ name }: { name: string }) {
  const isCurrent = currentSections.value.has(name);
  // An outdated sentence keeps its place briefly, so that the page does not jump at each keystroke.
  const isOverdue = useDelayedFlag(!isCurrent);
  const lead = sections.value[name]?.lead;
  return (
    <span
      class={`lead ${isOverdue && lead ? "outdated-text" : ""}`}
      aria-busy={!isCurrent && !failure.value && !problem.value}
    >
      {lead ?? translate(failure.value ? "ui.not_computed" : "ui.computing")}
    </span>
  );
}

export function Diagnosis() {
  const [showsAll, setShowsAll] = useState(false);
  const [view, section] = [result.value, sections.value.calibration];
  const overlay = view?.ranking ? sections.value.overlay : null;
  const calibrations = (showsAll && overlay ? overlay : section)?.calibrations ?? [];
  return (
    <section class="card diagnosis" data-testid="section-calibration" aria-labelledby="diagnosis">
      <div class="card-head">
        <h2 id="diagnosis">
          {view?.ranking
            ? translate("ui.diagnosis_of", { name: view.headline.name })
            : translate("ui.section.calibration")}
        </h2>
        {view?.ranking && (
          <button type="button" aria-pressed={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {translate("ui.overlay")}
          </button>
        )}
      </div>
      <Lead name="calibration" />
      {view && view.classes.length > 2 && (
        <Select
          label={translate("ui.calibration_target")}
          value={view.event === null ? "" : (view.classes[view.event] ?? "")}
          choices={[["", translate("ui.top_label")], ...view.classes.map((name) => [name, name] as const)]}
          onChange={(positive) => setOptions({ positive })}
        />
      )}
      <div class={`reliability-area ${currentSections.value.has("calibration") ? "" : "stale"}`}>
        {calibrations.length > 0 && (
          <Figure
            name="reliability"
            subject={calibrations.length > 1 ? "" : undefined}
            {...plotCalibration(calibrations)}
          />
        )}
      </div>
      {section && <SectionDetails section={section} summary={translate("ui.calibration_details")} />}
    </section>
  );
}

export function SectionFold({ name, isPrinting }: { name: string; isPrinting: boolean }) {
  const section = sections.value[name];
  // Whether other libraries differ is known only once the section has arrived.
  if (section === null || (name === "libraries" && !section)) return null;
  const summary = (
    <>
      <h2>{translate(`ui.section.${name}`)}</h2>
      <Lead name={name} />
    </>
  );
  return (
    <Fold kind="major" name={`section-${name}`} summary={summary} isForcedOpen={isPrinting && name !== "libraries"}>
      {() => (
        <>
          <SectionControls name={name} />
          {section && <SectionBody name={name} section={section} />}
        </>
      )}
    </Fold>
  );
}

function SectionControls({ name }: { name: string }) {
  const view = result.value;
  const renderSelect = (option: string, value: unknown, names: string[] = []) => (
    <Select
      label={translate(`option.${option}`)}
      value={String(value ?? "")}
      choices={[["", "–"], ...names.map((choice) => [choice, choice] as const)]}
      onChange={(choice) => setOptions({ [option]: choice })}
    />
  );
  const groupSelect = renderSelect(
    "by",
    input.value.options.by ?? answer.value.reading?.spec.by,
    answer.value.reading?.columns,
  );
  if (name === "breakdowns") return <div class="options">{groupSelect}</div>;
  if (name === "comparison") {
    return (
      <div class="options">
        {renderSelect("baseline", input.value.options.baseline, view?.forecasters)}
        {input.value.options.baseline && groupSelect}
      </div>
    );
  }
  if (name !== "thresholds" || view?.classes.length !== 2) return null;
  const threshold = sections.value.thresholds?.threshold ?? 0.5;
  const { threshold: typed, cost_ratio } = conventions.value;
  const position = cost_ratio ? threshold : Number(String(typed ?? 0.5).replace(",", "."));
  const setThreshold = (text: string) => setOptions({ threshold: text || undefined, cost_ratio: undefined });
  return (
    <div class="options">
      <div class="field wide">
        <Slider
          label={translate("ui.threshold_slider")}
          valueText={formatNumber(position)}
          value={Math.max(
            THRESHOLD_STEPS.findIndex((step) => step >= position),
            0,
          )}
          min={0}
          max={THRESHOLD_STEPS.length - 1}
          step={1}
          onChange={(index) => setThreshold(String(THRESHOLD_STEPS[index]))}
        />
      </div>
      <TextField
        isNumeric
        label={translate("option.threshold")}
        value={String(typed ?? "")}
        placeholder={formatNumber(Number(threshold.toPrecision(3)))}
        onChange={setThreshold}
      />
      <TextField
        isNumeric
        label={translate("option.cost_ratio")}
        value={String(cost_ratio ?? "")}
        onChange={(text) => setOptions({ cost_ratio: text || undefined, threshold: undefined })}
      />
    </div>
  );
}

function SectionBody({ name, section }: { name: string; section: SectionView }) {
  const { tables, code, benefit_curve, running, advantage } = section;
  return (
    <div class={currentSections.value.has(name) ? "" : "stale"}>
      {tables.map((table) => (
        <DataTable key={table.name} table={table} hasCaption={tables.length > 1} />
      ))}
      {code && <Copyable label={translate("ui.recalibration_code")} text={code} rows={code.split("\n").length} />}
      {code && (
        <div class="buttons">
          <ExportButton name="recalibrated" fileName="scorelib-recalibrated.csv" />
        </div>
      )}
      {benefit_curve.length > 0 && (
        <Figure name="net-benefit" {...plotNetBenefit(benefit_curve, section.threshold ?? 0.5)} />
      )}
      {(running || Boolean(advantage?.by_date.length)) && (
        <div class="side-by-side">
          {SCORES.map((score) => {
            const label = translate(running ? "ui.so_far" : "ui.advantage", { score: translate(score) });
            const subject = advantage
              ? translate("ui.against", { name: result.value?.headline.name ?? "", baseline: advantage.baseline })
              : undefined;
            return (
              <Figure
                key={score}
                name={`${running ? "running" : "advantage"}-${score}`}
                subject={subject}
                {...plotOverTime(label, score, running?.points ?? advantage?.by_date ?? [])}
              />
            );
          })}
        </div>
      )}
      <SectionDetails section={section} summary={translate("ui.details")} />
    </div>
  );
}

function SectionDetails({ section: { details, caveats }, summary }: { section: SectionView; summary: string }) {
  return details.length + caveats.length === 0 ? null : (
    <Fold kind="minor" summary={summary}>
      {() => (
        <>
          {details.map((table) => (
            <DataTable key={table.name} table={table} />
          ))}
          {caveats.map((caveat) => (
            <p key={caveat} class="hint">
              {caveat}
            </p>
          ))}
        </>
      )}
    </Fold>
  );
}
