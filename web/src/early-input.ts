/** On a slow link the form is on show before the page's script runs. What was typed meanwhile becomes the input. */

import { editForm, typeText } from "./state/input";
import { fillCells } from "./state/table";

type Field = HTMLInputElement | HTMLTextAreaElement;

/** Returns a function that puts the focus back, once the page has been drawn again. */
export function adoptEarlyInput(root: Element): () => void {
  const isEdited = (field: Field) => field.value !== field.defaultValue;
  for (const field of Array.from(root.querySelectorAll<Field>("[data-cell]")).filter(isEdited)) {
    const [row = 0, column = 0] = (field.dataset.cell ?? "").split(" ").map(Number);
    editForm((table) => fillCells(table, row, column, [[field.value]]));
  }
  const box = root.querySelector<Field>("textarea");
  if (box && isEdited(box)) typeText("text", box.value);

  const focused = document.activeElement as Field | null;
  const { selectionStart = null, selectionEnd = null } = focused ?? {};
  const selector = focused === box ? "textarea" : `[data-cell="${focused?.dataset.cell}"]`;
  return () => {
    const field = root.querySelector<Field>(selector);
    field?.focus();
    field?.setSelectionRange(selectionStart, selectionEnd);
  };
}
