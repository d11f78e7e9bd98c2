/** The frame around both views: dropping files, undo keys and progress. */

import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { translate } from "../i18n";
import { stepHistory } from "../state/input";
import {
  cancelRequest,
  isCurrent,
  isExporting,
  isPythonRequested,
  openFiles,
  phase,
  progress,
  savedResult,
  showSavedResult,
  warmUp,
} from "../state/result";
import { useDelayedFlag } from "./controls";
import { Embed } from "./embed";
import { FullPage } from "./full-page";

/** Fields outside the data, such as the clipping, keep the browser's own undo. */
const hasOwnUndo = ({ target }: Event) => target instanceof Element && target.matches(".field > input[type=text]");

function handleUndoKeys(event: KeyboardEvent): void {
  // On a layout without Latin letters, shortcuts go by the key's position.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code?.replace("Key", "").toLowerCase();
  if (
    !(event.ctrlKey || event.metaKey) ||
    event.altKey ||
    hasOwnUndo(event) ||
    !(key === "z" || (key === "y" && event.ctrlKey))
  )
    return;
  event.preventDefault();
  stepHistory(key === "y" || event.shiftKey ? "redo" : "undo");
}

function handleUndoInput(event: InputEvent): void {
  if (!event.inputType.startsWith("history") || hasOwnUndo(event)) return;
  event.preventDefault();
  stepHistory(event.inputType === "historyUndo" ? "undo" : "redo");
}

export function App({ isEmbed, isOneFile }: { isEmbed: boolean; isOneFile: boolean }) {
  const [isDragging, setDragging] = useState(false);
  useErrorBoundary((error) => {
    // A link's result is only a preview. One that cannot be drawn is computed again.
    if (savedResult.value?.result || savedResult.value?.headline) showSavedResult({});
    else reportError(error);
  });
  useLayoutEffect(() => {
    addEventListener("keydown", handleUndoKeys);
    addEventListener("beforeinput", handleUndoInput);
  }, []);
  const handleDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") openFiles(Array.from(event.dataTransfer.files));
    else if (!isDragging) warmUp();
    setDragging(event.type !== "drop");
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the file button does the same by keyboard
    <div
      class="page"
      onDragOver={handleDrag}
      onDrop={handleDrag}
      onDragLeave={({ relatedTarget }) => relatedTarget || setDragging(false)}
    >
      {isEmbed ? <Embed /> : <FullPage isOneFile={isOneFile} />}
      <Progress />
      {isDragging && <p class="drop">{translate("ui.drop")}</p>}
    </div>
  );
}

/** Fixed to the window, so that it is in view wherever a file was dropped. */
function Progress() {
  const currentPhase = phase.value;
  const isLoading = currentPhase === "loading";
  const isVisible = useDelayedFlag(
    currentPhase === "busy" || isExporting.value || (isLoading && isPythonRequested.value),
  );
  // After the render, so that whoever waits for this attribute finds the page complete.
  useLayoutEffect(() => {
    document.documentElement.dataset.state = currentPhase;
  }, [currentPhase]);
  if (!isVisible) return null;
  const label = translate(
    isLoading
      ? isCurrent.value
        ? "ui.loading"
        : "ui.loading_then_scoring"
      : isExporting.value
        ? "ui.exporting"
        : "ui.scoring",
  );
  return (
    <aside class="progress" aria-label={label}>
      <progress aria-label={label} value={0.05 + 0.9 * progress.value} />
      <span>{label}</span>
      {!isLoading && (
        <button type="button" class="link" onClick={cancelRequest}>
          {translate("ui.cancel")}
        </button>
      )}
    </aside>
  );
}
