/** Where the data comes in: examples, the form, the paste boxes and files. */

import { useRef } from "preact/hooks";
import { translate } from "../i18n";
import {
  addFiles,
  boxText,
  clearInput,
  EXAMPLE_NAMES,
  exampleName,
  form,
  loadExample,
  MAX_TYPED_LENGTH,
  notice,
  pasteCells,
  pasteText,
  removeFile,
  source,
  toggleTwoBoxes,
  typeText,
} from "../state/input";
import { isPastedLink } from "../state/link";
import { openFiles, warmUp } from "../state/result";
import { Select } from "./controls";
import { RowForm, UndoButton } from "./row-form";

export function InputCard() {
  const formArea = useRef<HTMLDivElement>(null);
  const current = source.value;
  const hasTwoBoxes = current.kind === "text" && current.second !== null;
  // The form follows the box, and must not push it around meanwhile.
  const freezeForm = () => formArea.current?.style.setProperty("height", `${formArea.current.offsetHeight}px`);
  const releaseForm = () => {
    const release = () =>
      document.activeElement?.matches(".boxes textarea") || formArea.current?.style.removeProperty("height");
    // A click elsewhere must land before the layout moves.
    if (document.querySelector("body :active"))
      addEventListener("pointerup", () => setTimeout(release, 50), { once: true });
    else setTimeout(release);
  };
  return (
    <section class="card input" aria-label={translate("ui.your_data")}>
      <div class="card-head">
        <h2>{translate("ui.your_data")}</h2>
        <UndoButton />
        <Select
          hasHiddenLabel
          label={translate("ui.examples")}
          value=""
          choices={[
            ["", translate("ui.examples")],
            ...EXAMPLE_NAMES.map((name) => [name, translate(`example.${name}`)] as const),
          ]}
          onChange={(name) => name && loadExample(name)}
        />
      </div>
      <FileList />
      <div ref={formArea} class="form-area">
        <RowForm />
      </div>
      <div class={hasTwoBoxes ? "boxes two" : "boxes"} onFocusIn={freezeForm} onFocusOut={releaseForm}>
        <TextBox box="text" label={translate(hasTwoBoxes ? "ui.box_forecasts" : "ui.box")} />
        {hasTwoBoxes && <TextBox box="second" label={translate("ui.box_outcomes")} />}
      </div>
      <div class="buttons">
        <FileButton label={translate("ui.open_file")} testId="file" />
        {current.kind === "files" ? (
          <FileButton label={translate("ui.second_file")} testId="second-file" isJoined />
        ) : (
          <>
            <button type="button" aria-pressed={hasTwoBoxes} onClick={toggleTwoBoxes}>
              {translate("ui.two_boxes")}
            </button>
            <button type="button" onClick={clearInput}>
              {translate("ui.clear")}
            </button>
          </>
        )}
      </div>
      <p class={notice.value ? "notice" : "hint"} role="status">
        {notice.value ||
          (exampleName.value
            ? translate("ui.made_up", { name: translate(`example.${exampleName.value}`) })
            : translate("ui.formats"))}
      </p>
    </section>
  );
}

/** A compact box stays empty until the user types or pastes into it. */
export function TextBox({ box, label, isCompact }: { box: "text" | "second"; label: string; isCompact?: boolean }) {
  const current = source.value;
  const second = current.kind === "text" ? current.second : null;
  const handlePaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const field = event.currentTarget as HTMLTextAreaElement;
    const isOverExample = exampleName.value && text.trim().includes("\n");
    if (isPastedLink(text)) location.hash = text.trim().replace(/^[^#]*/, "");
    // A table pasted over an example must not mix with it. Bare rows keep its header, unless that was selected too.
    else if (
      isOverExample &&
      field.selectionStart > 0 &&
      form.value?.headers.some(Boolean) &&
      text.split("\n")[0]?.split(/[\t,; ]+/).length === form.value.headers.length
    )
      pasteCells(text, 0, 0);
    else if (isOverExample || text.length > MAX_TYPED_LENGTH) pasteText(text, box);
    else return;
    event.preventDefault();
  };
  return (
    <label class="field">
      <span class={isCompact ? "visually-hidden" : undefined}>{label}</span>
      <textarea
        data-testid={box === "text" ? "input" : "outcomes"}
        rows={isCompact ? 1 : current.kind === "files" ? 2 : 5}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        placeholder={
          isCompact
            ? label
            : current.kind === "files"
              ? ""
              : second === null
                ? "0.9, 1\n0.2, 0"
                : box === "text"
                  ? "0.9\n0.2"
                  : "1\n0"
        }
        value={box === "second" ? (second ?? "") : isCompact && current.kind === "table" ? "" : boxText.value}
        onInput={({ currentTarget }) => typeText(box, currentTarget.value)}
        onPaste={handlePaste}
      />
    </label>
  );
}

export function FileList() {
  const current = source.value;
  return current.kind !== "files" ? null : (
    <ul class="files">
      {current.files.map((file, index) => (
        <li key={index}>
          <span>{file.name}</span>
          <span class="hint">{translate("ui.file_size", { n: Math.ceil(file.size / 1000) })}</span>
          <button
            type="button"
            class="icon"
            aria-label={translate("ui.remove_file", { name: file.name })}
            onClick={() => removeFile(index)}
          >
            ×
          </button>
        </li>
      ))}
    </ul>
  );
}

export function FileButton({ label, testId, isJoined }: { label: string; testId: string; isJoined?: boolean }) {
  return (
    <label class="button">
      {label}
      <input
        type="file"
        class="visually-hidden"
        multiple
        data-testid={testId}
        onClick={warmUp}
        onChange={({ currentTarget }) => {
          const files = Array.from(currentTarget.files ?? []);
          if (isJoined) addFiles(files, true);
          else openFiles(files);
          // So that the same file can be chosen again after it was corrected.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
