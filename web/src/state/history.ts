/** Undo and redo. The browser's own history splices old text into a field that a script has rewritten. */

import { signal } from "@preact/signals";

const MAX_STEPS = 100;
/** Keystrokes in one field that are closer together than this are undone as one. */
const MERGE_INTERVAL_MS = 700;

export class History<State> {
  readonly past = signal<State[]>([]);
  private future: State[] = [];
  private lastEdit = { field: "", time: 0 };

  /** Call with the state that is about to change, and the field if the change is a keystroke. */
  record(state: State, field = ""): void {
    const time = performance.now();
    const isMerged = field && field === this.lastEdit.field && time - this.lastEdit.time < MERGE_INTERVAL_MS;
    if (!isMerged) this.past.value = [...this.past.value.slice(1 - MAX_STEPS), state];
    this.lastEdit = { field, time };
    this.future = [];
  }

  step(direction: "undo" | "redo", present: State): State | undefined {
    const past = [...this.past.value];
    const [from, to] = direction === "undo" ? [past, this.future] : [this.future, past];
    const state = from.pop();
    if (state) to.push(present);
    this.past.value = past;
    this.lastEdit.field = "";
    return state;
  }
}
