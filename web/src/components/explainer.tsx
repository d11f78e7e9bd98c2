/** How the scores work. Python supplies every number, under the chosen conventions. */

import { useEffect, useState } from "preact/hooks";
import { buildData } from "../build-data";
import { Figure } from "../charts/figure";
import { plotExpectedPenalty } from "../charts/plots";
import { formatNumber, language, translate } from "../i18n";
import { conventions } from "../state/input";
import { SCORES } from "../state/result";
import { Slider } from "./controls";

const MISTAKES = ["compare", "calibration", "classes", "certain", "event"];

export function Explainer() {
  const [probabilities, setProbabilities] = useState({ chance: 0.7, stated: 0.9 });
  const [view, setView] = useState(buildData.firstResults[language.value].explainer);
  useEffect(() => {
    let isNeeded = true;
    const request = {
      kind: "explainer",
      options: conventions.value,
      language: language.value,
      forecaster: null,
      ...probabilities,
    } as const;
    pythonClient
      .send(request, null, () => isNeeded)
      .then(
        (reply) => reply && "texts" in reply && setView(reply),
        () => {},
      );
    return () => {
      isNeeded = false;
    };
  }, [probabilities, conventions.value, language.value]);
  const renderTopic = (name: string) => (
    <>
      <h3>{translate(`ui.explain.${name}.title`)}</h3>
      <p>{view.texts[name] ?? translate(`ui.explain.${name}`)}</p>
    </>
  );
  const renderSlider = (name: keyof typeof probabilities) => (
    <div class="field">
      <span>{`${translate(`ui.${name}`)}: ${formatNumber(probabilities[name])}`}</span>
      <Slider
        label={translate(`ui.${name}`)}
        value={probabilities[name]}
        min={0.01}
        max={0.99}
        step={0.01}
        onChange={(value) => setProbabilities({ ...probabilities, [name]: value })}
      />
    </div>
  );
  return (
    <div class="prose">
      {renderTopic("formulas")}
      {SCORES.map((score) => (
        <p key={score} class="worked">
          {view.texts[score]}
        </p>
      ))}
      {["reading", "versus", "entropy", "clipping", "honesty"].map(renderTopic)}
      <div data-testid="honesty">
        <div class="side-by-side">
          {renderSlider("chance")}
          {renderSlider("stated")}
        </div>
        <div class="side-by-side">
          {SCORES.map((score) => (
            <Figure
              key={score}
              name={`expected-${score}`}
              caption={view.captions[score]}
              subject=""
              {...plotExpectedPenalty(score, view)}
            />
          ))}
        </div>
      </div>
      <h3>{translate("ui.explain.mistakes.title")}</h3>
      <ul>
        {[view.texts.grade, ...MISTAKES.map((name) => translate(`ui.explain.mistake.${name}`))].map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    </div>
  );
}
