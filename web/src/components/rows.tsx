/** Each row's penalty, the worked mean of a few rows, and the penalty curves. */

import { Figure } from "../charts/figure";
import { plotPenalties } from "../charts/plots";
import { translate } from "../i18n";
import type { ResultView, WorkedMean as WorkedMeanView } from "../python/generated";
import { isWorstFirst, SCORES, showRows } from "../state/result";
import { Bar, Checkbox } from "./controls";
import { DataTable } from "./data-table";

const PAGE_SIZE = 10;

export function WorstFirst() {
  const setOrder = (value: boolean) => {
    isWorstFirst.value = value;
    showRows(0);
  };
  return <Checkbox label={translate("ui.worst_first")} value={isWorstFirst.value} onChange={setOrder} />;
}

export function Rows({ result: { rows: page, worked_mean } }: { result: ResultView }) {
  const { start, total, columns, table, bars, is_clipped } = page;
  const renderPenalty = (text: string, row: number, column: number) => {
    const score = SCORES.find((name) => name === columns[column]);
    return (
      score && (
        <div>
          <span>{text}</span>
          <Bar share={bars[score][row] ?? 0} kind="score" />
          {score === "log_loss" && is_clipped[row] && <span class="hint">{translate("ui.clipped")}</span>}
        </div>
      )
    );
  };
  const renderPageButton = (step: number, label: string, symbol: string, isDisabled: boolean) => (
    <button
      type="button"
      class="icon"
      aria-label={label}
      aria-disabled={isDisabled}
      onClick={() => isDisabled || showRows(start + step)}
    >
      {symbol}
    </button>
  );
  return (
    <>
      <DataTable
        table={{ ...table, rows: table.rows.slice(0, PAGE_SIZE) }}
        hasCaption={false}
        columnClasses={columns.map((name) => `column-${name}`)}
        renderCell={renderPenalty}
      />
      {total > PAGE_SIZE && (
        <div class="buttons pager">
          <span class="hint" role="status">
            {translate("ui.row_range", { first: start + 1, last: Math.min(start + PAGE_SIZE, total), n: total })}
          </span>
          {renderPageButton(-PAGE_SIZE, translate("ui.previous"), "‹", start === 0)}
          {renderPageButton(PAGE_SIZE, translate("ui.next"), "›", start + PAGE_SIZE >= total)}
        </div>
      )}
      {worked_mean && <WorkedMean view={worked_mean} />}
    </>
  );
}

export function WorkedMean({ view: { terms, total, mean } }: { view: WorkedMeanView }) {
  return (
    <div class="worked" data-testid="working">
      {terms.length > 0 && (
        <p>
          {terms.map((term, index) => (
            <span key={index}>{`${term} `}</span>
          ))}
        </p>
      )}
      <p>
        <span>{`${total} `}</span>
        <strong>{mean}</strong>
      </p>
    </div>
  );
}

export function PenaltyCurves({ result: { curves, classes } }: { result: ResultView }) {
  return (
    <>
      <p class="hint">{translate(classes.length > 2 ? "ui.about_curves_classes" : "ui.about_curves")}</p>
      <div class="side-by-side">
        {SCORES.map((score) => {
          const chart = plotPenalties(score, curves);
          const isBeyondAxis = curves.dots[score].some(([, penalty]) => Number(penalty) > chart.y.to);
          return (
            <Figure
              key={score}
              name={score}
              caption={isBeyondAxis ? translate("ui.beyond_axis") : undefined}
              {...chart}
            />
          );
        })}
      </div>
    </>
  );
}
