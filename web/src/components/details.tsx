/** Everything under the headline. A few rows show their penalties; larger data leads with its diagnosis. */

import type { ComponentChildren } from "preact";
import { translate } from "../i18n";
import { failure, isCurrent, result } from "../state/result";
import { Fold, useIsPrinting } from "./controls";
import { useStaleClass } from "./headline";
import { PenaltyCurves, Rows, WorstFirst } from "./rows";
import { Diagnosis, SectionFold } from "./sections";

const FOLDED_SECTIONS = ["recalibration", "comparison", "thresholds", "breakdowns"];

export function Details() {
  const view = failure.value && !isCurrent.value ? undefined : result.value;
  const staleClass = useStaleClass();
  const isPrinting = useIsPrinting();
  if (!view) return null;
  const renderSections = (names: string[]) =>
    names
      .filter((name) => view.sections.includes(name))
      .map((name) => <SectionFold key={name} name={name} isPrinting={isPrinting} />);
  const renderFold = (name: string, content: () => ComponentChildren) => (
    <Fold
      kind="major"
      name={`section-${name}`}
      isForcedOpen={isPrinting}
      summary={<h2>{translate(`ui.section.${name}`)}</h2>}
    >
      {content}
    </Fold>
  );
  return (
    <div class={`stack ${staleClass}`} aria-busy={!isCurrent.value} data-hold-height>
      {view.is_large ? (
        <Diagnosis />
      ) : (
        <>
          <section class="card penalties" aria-labelledby="penalties">
            <div class="card-head">
              <h2 id="penalties">{translate("ui.section.rows")}</h2>
              <WorstFirst />
            </div>
            <Rows result={view} />
          </section>
          <section class="card" aria-labelledby="curves">
            <h2 id="curves">{translate("ui.section.curves")}</h2>
            <PenaltyCurves result={view} />
          </section>
        </>
      )}
      <div class="card list">
        {renderSections(FOLDED_SECTIONS)}
        {view.is_large &&
          renderFold("rows", () => (
            <div class="penalties">
              <WorstFirst />
              <Rows result={view} />
            </div>
          ))}
        {view.is_large && renderFold("curves", () => <PenaltyCurves result={view} />)}
        {renderSections(["libraries"])}
      </div>
    </div>
  );
}
