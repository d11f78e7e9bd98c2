// Runs after the page's script, in syntax that any browser knows.
if (!document.documentElement.hasAttribute("data-started")) {
  document.documentElement.setAttribute("data-state", "problem");
  (document.getElementById("too-old") as HTMLElement).hidden = false;
}
