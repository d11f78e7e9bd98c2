/** Small controls that several parts of the page use. */

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { translate } from "../i18n";

const FLICKER_THRESHOLD_MS = 150;

/** A keystroke is answered within a frame or two. Showing so short a wait would only flicker, and repaint the page. */
export function useDelayedFlag(isWaiting: boolean): boolean {
  const [isOverdue, setOverdue] = useState(false);
  useLayoutEffect(() => {
    if (!isWaiting) return setOverdue(false);
    const timer = setTimeout(() => setOverdue(true), FLICKER_THRESHOLD_MS);
    return () => clearTimeout(timer);
  }, [isWaiting]);
  return isWaiting && isOverdue;
}

export function useIsPrinting(): boolean {
  const [isPrinting, setPrinting] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    addEventListener("beforeprint", () => setPrinting(true), controller);
    addEventListener("afterprint", () => setPrinting(false), controller);
    return () => controller.abort();
  }, []);
  return isPrinting;
}

type FoldProps = {
  kind: "major" | "minor";
  summary: ComponentChildren;
  /** Until the user toggles it. */
  isOpenByDefault?: boolean;
  isForcedOpen?: boolean;
  name?: string;
  children: () => ComponentChildren;
};

/** Its content is drawn only while it is open. */
export function Fold({ kind, summary, isOpenByDefault = false, isForcedOpen, name, children }: FoldProps) {
  const [userChoice, setUserChoice] = useState<boolean | null>(null);
  const isOpen = isForcedOpen || (userChoice ?? isOpenByDefault);
  return (
    <details
      class={kind}
      open={isOpen}
      data-testid={name}
      onToggle={({ currentTarget }) => currentTarget.open !== isOpen && setUserChoice(currentTarget.open)}
    >
      <summary>{summary}</summary>
      {isOpen && <div class="folded">{children()}</div>}
    </details>
  );
}

type FieldProps<Value> = { label: string; value: Value; onChange: (value: Value) => void };

export function Select({
  label,
  value,
  choices,
  onChange,
  hasHiddenLabel,
}: FieldProps<string> & { choices: (readonly [string, string])[]; hasHiddenLabel?: boolean }) {
  const select = (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {choices.map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
  return hasHiddenLabel ? (
    select
  ) : (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the variable
    <label class="field">
      <span>{label}</span>
      {select}
    </label>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

/** While it has the focus it shows the text as typed, whatever the value has been normalised to. */
export function TextField({
  label,
  value,
  placeholder = "",
  isNumeric,
  onChange,
}: FieldProps<string> & { placeholder?: string; isNumeric?: boolean }) {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        inputMode={isNumeric ? "decimal" : undefined}
        value={draft ?? value}
        placeholder={placeholder}
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          onChange(currentTarget.value);
        }}
        onBlur={() => setDraft(null)}
      />
    </label>
  );
}

type SliderProps = FieldProps<number> & { min: number; max: number; step: number; valueText?: string };

export function Slider({ label, value, min, max, step, valueText, onChange }: SliderProps) {
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={valueText}
      min={min}
      max={max}
      step={step}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
    />
  );
}

/** Where the clipboard is blocked, the text is selected for the user to copy. */
export function Copyable({
  label,
  text,
  rows,
  copiesAtOnce,
}: {
  label: string;
  text: string;
  rows: number;
  copiesAtOnce?: boolean;
}) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [status, setStatus] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setStatus("ui.copied");
    } catch {
      box.current?.focus();
      box.current?.select();
      setStatus("ui.copy_yourself");
    }
  };
  useEffect(() => {
    setStatus("");
    if (copiesAtOnce) copy();
  }, [text]);
  return (
    <div class="copyable">
      <textarea ref={box} aria-label={label} readOnly rows={rows} value={text} wrap="off" spellcheck={false} />
      <div class="buttons">
        <button type="button" onClick={copy}>
          {translate("ui.copy")}
        </button>
        <span class="hint" role="status">
          {status && translate(status)}
        </span>
      </div>
    </div>
  );
}

/** A wide table scrolls inside this, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: keyboard users need the focus to scroll
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div class="scroller" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

export function Bar({ share, kind }: { share: number; kind: "score" | "baseline" }) {
  return (
    <span class={`bar ${kind}`} aria-hidden="true">
      <span style={{ width: `${Math.min(Math.max(share || 0, 0), 1) * 100}%` }} />
    </span>
  );
}
