/** What stands in the way of a result: a question, an error in the data, or a failure. */

import { translate } from "../i18n";
import type { ChoiceView, ProblemView } from "../python/generated";
import { form, input, resetOptions, setOptions } from "../state/input";
import { failure, problem, refresh } from "../state/result";
import { Fold } from "./controls";
import { DataTable } from "./data-table";
import { SpecEditor } from "./spec-editor";

const RETRYABLE_FAILURES = ["load", "replaced", "crash", "cancelled", "memory", "bug"];
const VISIBLE_ALTERNATIVE_COUNT = 3;

function ChoiceButton({ choice }: { choice: ChoiceView }) {
  return (
    <button type="button" onClick={() => setOptions(choice.options)}>
      {choice.label}
    </button>
  );
}

export function Problem({ isBesideResult }: { isBesideResult: boolean }) {
  const [kind, view] = [failure.value, problem.value];
  if (!kind && view?.code === "which_reading") return <Question view={view} />;
  // Half of a first row is not a mistake yet.
  const isMild = view?.code === "empty" || (view?.code === "nothing_to_score" && form.value?.rows.length === 1);
  return (
    <div class={`problem ${isMild ? "mild" : ""} ${isBesideResult ? "compact" : ""}`}>
      <p role="alert" data-testid="problem">
        {kind ? translate(`failure.${kind}`) : view?.message}
      </p>
      <div class="buttons">
        {kind === "from_disk" && <a href="offline.html">{translate("ui.open_one_file")}</a>}
        {kind && RETRYABLE_FAILURES.includes(kind) && (
          <button type="button" onClick={() => (kind === "replaced" ? location.reload() : refresh())}>
            {translate("ui.retry")}
          </button>
        )}
        {!kind && view?.choices.map((choice) => <ChoiceButton key={choice.label} choice={choice} />)}
        {!kind && Object.keys(input.value.options).length > 0 && (
          <button type="button" onClick={resetOptions}>
            {translate("ui.reset_reading")}
          </button>
        )}
      </div>
    </div>
  );
}

function Question({ view: { message, choices, preview } }: { view: ProblemView }) {
  const [best, ...others] = choices;
  const renderChoices = (listed: ChoiceView[]) => (
    <div class="alternatives">
      {listed.map((choice) => (
        <ChoiceButton key={JSON.stringify(choice.options)} choice={choice} />
      ))}
    </div>
  );
  return (
    <div class="question" data-testid="question">
      <p class="hint" role="alert" data-testid="problem">
        {message}
      </p>
      <p class="verdict">{best?.label}</p>
      {preview && <DataTable table={{ ...preview, name: "preview" }} hasCaption={false} />}
      <div class="buttons">
        <button type="button" class="primary" onClick={() => best && setOptions(best.options)}>
          {translate("ui.accept")}
        </button>
      </div>
      {others.length > 0 && <h2>{translate("ui.other_readings")}</h2>}
      {renderChoices(others.slice(0, VISIBLE_ALTERNATIVE_COUNT))}
      {others.length > VISIBLE_ALTERNATIVE_COUNT && (
        <Fold kind="minor" summary={translate("ui.more_readings")}>
          {() => renderChoices(others.slice(VISIBLE_ALTERNATIVE_COUNT))}
        </Fold>
      )}
      <Fold kind="minor" name="edit-reading" summary={translate("ui.edit_reading")}>
        {() => <SpecEditor />}
      </Fold>
    </div>
  );
}
