/** Keeps the field that is being edited where it is on the screen, whatever grows or shrinks above it. */

let anchor: { field: Element; top: number } | null = null;

const listHeldElements = () => document.querySelectorAll<HTMLElement>("[data-hold-height]");

function releaseHeights(): void {
  anchor = null;
  for (const element of listHeldElements()) element.style.minHeight = "";
}

export function anchorEditedField(root: Element): void {
  addEventListener(
    "input",
    ({ target }) => {
      if (!(target instanceof Element && target.matches("textarea, input[type=text], input[type=range]")))
        return releaseHeights();
      anchor = { field: target, top: target.getBoundingClientRect().top };
      // At the top of the page, scrolling cannot make up for lost height.
      const heights = Array.from(
        listHeldElements(),
        (element) => [element, element.getBoundingClientRect().height] as const,
      );
      for (const [element, height] of heights) element.style.minHeight = `${height}px`;
    },
    { capture: true },
  );
  addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && releaseHeights());
  addEventListener("scroll", () => {
    if (anchor) anchor.top = anchor.field.getBoundingClientRect().top;
  });
  new ResizeObserver(() => {
    if (anchor?.field === document.activeElement) scrollBy(0, anchor.field.getBoundingClientRect().top - anchor.top);
  }).observe(root);
}
