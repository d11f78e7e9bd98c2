/** How the input was read, over the editor of its specification. */

import { translate } from "../i18n";
import { input } from "../state/input";
import { answer, failure, isCurrent, problem, result } from "../state/result";
import { Fold } from "./controls";
import { editedSource, SpecEditor } from "./spec-editor";

export function Notes() {
  const notes = result.value?.notes ?? [];
  return notes.length === 0 ? null : (
    <ul class="remarks" data-testid="notes">
      {notes.map((note, index) => (
        <li key={index}>{note}</li>
      ))}
    </ul>
  );
}

export function Reading() {
  // A question has the editor after its choices.
  if (
    answer.value.problem?.code === "which_reading" ||
    (failure.value && !isCurrent.value) ||
    !(answer.value.reading || result.value)
  )
    return null;
  const isDeadEnd =
    answer.value.problem !== undefined &&
    !result.value &&
    (answer.value.reading?.columns.length ?? 0) > 2 &&
    !problem.value?.choices.length;
  return (
    <section class="read-as" aria-label={translate("ui.reading")}>
      <Fold
        kind="minor"
        name="read-as"
        isOpenByDefault={isDeadEnd || editedSource.value === input.value.source}
        summary={result.value?.read_as ?? translate("ui.edit_reading")}
      >
        {() => <SpecEditor />}
      </Fold>
      <Notes />
    </section>
  );
}
