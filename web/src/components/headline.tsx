/** The two scores against their baselines, under a leaderboard where there are several forecasters. */

import { translate } from "../i18n";
import type { HeadlineView, ResultView } from "../python/generated";
import { exampleName, history, lastChange, selectForecaster } from "../state/input";
import {
  currentSections,
  failure,
  headline,
  isCurrent,
  phase,
  problem,
  result,
  SCORES,
  type Score,
  savedResult,
  sections,
} from "../state/result";
import { Bar, Select, useDelayedFlag } from "./controls";
import { DataTable } from "./data-table";
import { Problem } from "./problem";

const TEST_IDS = { log_loss: "log-loss", brier: "brier" };

/** A link's own result belongs to its input until that, or a convention, is edited. */
const isSavedResultShown = () =>
  savedResult.value !== null && !history.past.value.length && lastChange.value !== "edit";

/** The class for a result that no longer belongs to the input. */
export function useStaleClass(): string {
  const isOverdue = useDelayedFlag(!isCurrent.value && !isSavedResultShown());
  return isOverdue || problem.value ? "stale" : "";
}

const getSection = (name: string) =>
  currentSections.value.has(name) || problem.value || isSavedResultShown() ? sections.value[name] : undefined;

export function HeadlineCard({ scores = SCORES, isCompact }: { scores?: Score[]; isCompact?: boolean }) {
  const staleClass = useStaleClass();
  const hasProblem = phase.value === "problem";
  const view = failure.value && !isCurrent.value && !savedResult.value ? undefined : headline.value;
  const intervals = result.value?.is_large ? getSection("intervals") : null;
  return (
    <section class="card headline" aria-label={translate("ui.scores")}>
      {view && result.value?.ranking && <Leaderboard result={result.value} scores={scores} staleClass={staleClass} />}
      {(view || !hasProblem) && (
        <div class={`tiles ${staleClass}`}>
          {scores.map((score) => (
            <Tile
              key={score}
              score={score}
              view={view}
              interval={intervals === null ? null : (intervals?.intervals?.[score] ?? "")}
              isCompact={isCompact}
            />
          ))}
        </div>
      )}
      {hasProblem && <Problem isBesideResult={Boolean(view)} />}
      {view && !problem.value && (
        <div class={`summary ${staleClass}`}>
          {!isCompact && <p class="verdict">{view.verdict}</p>}
          {view.clipping && <p class="notice">{view.clipping}</p>}
          <p class="hint" data-testid="stated-conventions">
            {view.conventions.split(/(?<=·) /).map((part) => [<span key={part}>{part}</span>, " "])}
          </p>
          {intervals?.lead && <p class="hint">{intervals.lead}</p>}
        </div>
      )}
      {staleClass && view && !hasProblem && <p class="outdated">{translate("ui.outdated")}</p>}
      <p class="visually-hidden" role="status">
        {phase.value === "ready" &&
          view &&
          translate("ui.announcement", {
            log_loss: view.log_loss.score.text,
            brier: view.brier.score.text,
            verdict: view.verdict,
          })}
      </p>
    </section>
  );
}

function Leaderboard({ result, scores, staleClass }: { result: ResultView; scores: Score[]; staleClass: string }) {
  const section = getSection("leaderboard");
  const table = section?.tables[0] ?? result.ranking;
  const renderName = (text: string, row: number, column: number) => {
    const index = result.order[row] ?? 0;
    return column || !table?.rows[row]?.[1] ? undefined : (
      <button
        type="button"
        class="link"
        aria-pressed={index === result.forecaster}
        onClick={() => selectForecaster(index)}
      >
        {text}
      </button>
    );
  };
  const scoreClasses = SCORES.map((score) => (scores.includes(score) ? "" : "omitted"));
  return (
    <div
      class={`leaderboard ${staleClass}`}
      data-testid="leaderboard"
      aria-busy={!section && phase.value !== "problem"}
    >
      <p class="verdict">
        {section?.lead ?? translate(phase.value === "problem" ? "ui.not_computed" : "ui.computing")}
      </p>
      {table && (
        <DataTable table={table} hasCaption={false} columnClasses={["", ...scoreClasses]} renderCell={renderName} />
      )}
      <Select
        label={translate("ui.forecaster")}
        value={String(result.forecaster)}
        choices={result.order.map((index) => [String(index), result.forecasters[index] ?? ""])}
        onChange={(index) => selectForecaster(Number(index))}
      />
    </div>
  );
}

type TileProps = { score: Score; view: HeadlineView | undefined; interval: string | null; isCompact?: boolean };

function Tile({ score, view, interval, isCompact }: TileProps) {
  const tile = view?.[score];
  const label = result.value?.ranking ? view?.name : translate(exampleName.value ? "ui.example" : "ui.yours");
  const marks = !tile ? [] : isCompact ? tile.baselines.slice(0, 1) : [{ ...tile.score, label }, ...tile.baselines];
  const maxValue = Math.max(...marks.map((mark) => Number(mark.value)).filter(Number.isFinite));
  const text = tile?.score.text ?? "–";
  return (
    <div class={`tile ${score}`}>
      <h2>
        {translate(score)} {!isCompact && <span>{translate("ui.lower_is_better")}</span>}
      </h2>
      <div>
        <p
          class="figure"
          style={{ "--length": Math.max(text.length, 6) }}
          data-testid={TEST_IDS[score]}
          data-value={isCurrent.value && !problem.value ? tile?.score.value : undefined}
        >
          {text}
        </p>
        {interval !== null && <p class="hint interval">{interval && `95%: ${interval}`}</p>}
      </div>
      <dl>
        {marks.map((mark, index) => {
          const kind = index || isCompact ? "baseline" : "score";
          return (
            <div key={index} class={kind}>
              <dt>{mark.label}</dt>
              <dd>
                <span>{mark.text}</span>
                {!isCompact && <Bar share={Number(mark.value) / maxValue} kind={kind} />}
              </dd>
            </div>
          );
        })}
      </dl>
      {tile?.skill && <p class="hint skill">{tile.skill}</p>}
    </div>
  );
}
