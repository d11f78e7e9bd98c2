/** Starts the page: its language and theme, any input to restore, and Python. */

import { effect } from "@preact/signals";
import { hydrate, render } from "preact";
import { buildData } from "./build-data";
import { App } from "./components/app";
import { adoptEarlyInput } from "./early-input";
import { findLanguage, language, translate } from "./i18n";
import { anchorEditedField } from "./scroll-anchor";
import { INITIAL_INPUT, input } from "./state/input";
import { isShareLink } from "./state/link";
import { persistInput, restoreEntry } from "./state/persistence";
import {
  answer,
  display,
  failure,
  phase,
  reportFailure,
  requestPython,
  result,
  warmUp,
  watchInput,
} from "./state/result";

declare const IS_ONE_FILE: boolean;

const query = new URLSearchParams(location.search);
const isEmbed = query.has("embed");
const html = document.documentElement;
const root = document.getElementById("app") as HTMLElement;

function startEmbed(): void {
  display.fields = { page_size: 200, score: query.get("scores") === "brier" ? "brier" : "log_loss" };
  display.sectionNames = ["intervals", "leaderboard", "calibration"];
  for (const type of ["pointerover", "pointerdown", "focusin", "dragenter"])
    addEventListener(type, () => failure.value || requestPython());
  const postHeight = () => parent.postMessage({ scorelibHeight: Math.ceil(root.getBoundingClientRect().height) }, "*");
  new ResizeObserver(postHeight).observe(root);
  addEventListener("message", ({ data }) => data === "scorelibHeight" && postHeight());
}

/** Only once Python runs, so that these downloads do not compete with that one. */
function prefetchAfterFirstResult(): void {
  const dispose = effect(() => {
    if (phase.value !== "ready") return;
    queueMicrotask(() => dispose());
    setTimeout(async () => {
      warmUp();
      try {
        if (!IS_ONE_FILE) await navigator.serviceWorker.register("service-worker.js");
      } catch {
        // Without one, as in a sandbox or over plain HTTP, only offline use is lost.
      }
    }, 500);
  });
}

async function start(): Promise<void> {
  language.value = findLanguage([query.get("lang"), ...navigator.languages]);
  answer.value = buildData.firstResults[language.value].answer;
  result.value = answer.value.result;
  html.dataset.theme = query.get("theme") ?? "";
  watchInput();
  if (isEmbed) startEmbed();
  else {
    addEventListener("popstate", restoreEntry);
    prefetchAfterFirstResult();
  }
  // An embed stores nothing. Without a link this finishes at once, so no keystroke can fall in between.
  if (!isEmbed || isShareLink(location.hash)) await restoreEntry();
  const restoreFocus = adoptEarlyInput(root);
  if (location.protocol === "file:" && !IS_ONE_FILE) reportFailure("from_disk");
  else if (!isEmbed && !failure.value) requestPython();
  if (!isEmbed) persistInput();

  // The HTML already shows the example in English. Anything else is drawn afresh.
  const isAsBuilt = input.value === INITIAL_INPUT && !failure.value && !isEmbed && language.value === "en";
  if (!isAsBuilt) root.replaceChildren();
  (isAsBuilt ? hydrate : render)(<App isEmbed={isEmbed} isOneFile={IS_ONE_FILE} />, root);
  restoreFocus();
  anchorEditedField(root);
  html.dataset.drawn = "";
  effect(() => {
    html.lang = language.value;
    document.title = translate("ui.page_title");
  });
}

if ("pythonClient" in globalThis && CSS.supports("color", "light-dark(red, red)")) {
  html.dataset.started = "";
  start();
}
