// Added to the page before it loads: records when the last input came, and when the page became idle.
const isIdle = () => ["ready", "problem"].includes(document.documentElement.dataset.state);
globalThis.watch = { idleAt: 0, inputAt: 0, isIdle };
new MutationObserver(() => {
  if (isIdle()) watch.idleAt = performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] });
for (const type of ["input", "change", "click"]) {
  addEventListener(type, () => (watch.inputAt = performance.now()), true);
}

// Resolves, with the seconds since the last input, at the first change to the page that makes `isDone` true.
watch.waitUntil = (isDone) =>
  new Promise((resolve) => {
    const checkPage = () => {
      if (!isDone()) return;
      observer.disconnect();
      resolve((performance.now() - watch.inputAt) / 1000);
    };
    const observer = new MutationObserver(checkPage);
    observer.observe(document, { subtree: true, attributes: true, childList: true, characterData: true });
    checkPage();
  });
watch.hasSections = () => isIdle() && !document.querySelector('[aria-busy="true"]');

// Edits a field many times, and returns the seconds from each edit until its result is laid out.
watch.typeKeys = async (selector, count) => {
  const times = [];
  for (let edit = 0; edit < count; edit++) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const [field, score] = [selector, '[data-testid="brier"]'].map((name) => document.querySelector(name));
    const before = score.dataset.value;
    field.value = `0.${11 + (edit % 88)}`;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    await watch.waitUntil(() => score.dataset.value && score.dataset.value !== before);
    document.body.getBoundingClientRect();
    times.push((performance.now() - watch.inputAt) / 1000);
  }
  return times;
};
