/** The calculator in a blog column: editable rows for a few pairs, and a summary for more data. */

import { useState } from "preact/hooks";
import { Chart } from "../charts/chart";
import { plotPenalties } from "../charts/plots";
import { getFailureKind } from "../failure";
import { language, translate } from "../i18n";
import { conventions, exampleName, form, history, INITIAL_INPUT, input, notice, source } from "../state/input";
import { createInputHash } from "../state/link";
import { isCurrent, result, SCORES, savedResult, sections } from "../state/result";
import { Copyable } from "./controls";
import { HeadlineCard, useStaleClass } from "./headline";
import { FileButton, FileList, TextBox } from "./input-card";
import { Notes } from "./reading";
import { RowForm } from "./row-form";
import { WorkedMean } from "./rows";

const MAX_INITIAL_ROWS = 20;

export function Embed() {
  const query = new URLSearchParams(location.search);
  const selected = SCORES.filter((score) => score === query.get("scores"));
  const scores = selected.length ? selected : SCORES;
  const [score = "log_loss"] = scores;
  // Rows that the reader adds never hide the form.
  const rowCount = source.value.kind === "table" && history.past.value.length ? 0 : (form.value?.rows.length ?? 0);
  const hasRows = query.get("view") !== "summary" && form.value !== null && rowCount <= MAX_INITIAL_ROWS;
  const staleClass = useStaleClass();
  const isSingle = result.value?.forecasters.length === 1;
  return (
    <main class={hasRows ? "with-rows" : ""}>
      <h1 class="visually-hidden">{translate("ui.embed_title")}</h1>
      {hasRows && (
        <div class="calculator">
          <RowForm penaltyScore={score} />
          {result.value?.worked_mean && <WorkedMean view={{ ...result.value.worked_mean, terms: [] }} />}
        </div>
      )}
      <div data-hold-height>
        <HeadlineCard scores={scores} isCompact={hasRows} />
      </div>
      {hasRows && result.value && isSingle && (
        <div class={`curve ${score} ${staleClass}`}>
          <Chart {...plotPenalties(score, result.value.curves)} height={innerWidth < 600 ? 138 : 200} />
        </div>
      )}
      {!hasRows && result.value?.is_large && <p class={staleClass}>{sections.value.calibration?.lead}</p>}
      {!hasRows && <p class="hint">{result.value?.read_as}</p>}
      <Notes />
      {notice.value && <p class="hint">{notice.value}</p>}
      <FileList />
      {query.get("view") !== "summary" && (
        <div class="own-data">
          <TextBox box="text" label={translate("ui.box_compact")} isCompact={Boolean(form.value) || !hasRows} />
          <FileButton label={translate("ui.open_file")} testId="file" />
        </div>
      )}
      <Credit />
    </main>
  );
}

function Credit() {
  const [blocked, setBlocked] = useState<{ address?: string; failure?: string }>({});
  const baseAddress = `${location.href.replace(/[?#].*/, "")}?lang=${language.value}`;
  const openFullPage = async (event: MouseEvent) => {
    event.preventDefault();
    try {
      const isUnedited = input.value === INITIAL_INPUT || !history.past.value.length;
      const hash =
        isUnedited && input.value !== INITIAL_INPUT
          ? location.hash
          : await createInputHash(input.value, conventions.value);
      // With the noopener feature, a blocked window could not be told from an opened one.
      const opened = open(baseAddress + hash, "_blank");
      if (opened) opened.opener = null;
      setBlocked(opened ? {} : { address: baseAddress + hash });
    } catch (error) {
      setBlocked({ failure: getFailureKind(error) });
    }
  };
  const isSaved = savedResult.value && !isCurrent.value && !history.past.value.length;
  return (
    <div class="credit-area">
      <p class="hint credit">
        <span data-testid={isSaved ? "saved" : undefined}>
          {translate(isSaved ? "ui.saved_result" : exampleName.value ? "ui.made_up_short" : "ui.private_short")}
        </span>
        <a href={baseAddress + location.hash} target="_blank" rel="noreferrer" onClick={openFullPage}>
          {translate("ui.open_full")}
        </a>
      </p>
      {blocked.address && <Copyable label={translate("ui.link")} text={blocked.address} rows={1} copiesAtOnce />}
      {blocked.failure && <p class="notice">{translate(`failure.${blocked.failure}`)}</p>}
    </div>
  );
}
