// Wires up the top bar, and shows the page that the address names.
"use strict";

const searchField = /** @type {HTMLInputElement} */ (byId("search"));

function showPage() {
  forgetSlots();
  const { title, content } = pageAt(here);
  document.title = title ? `${title} · Recipe guide` : "Recipe guide";
  fill(byId("page"), content);
  if (searchField.value !== (here.q ?? "")) searchField.value = here.q ?? "";
}

/** @param {boolean} paused */
function choosePaused(paused) {
  setPaused(paused);
  settings.set("paused", String(paused));
}

function showResults() {
  if (here.q === undefined) visit({ q: searchField.value });
  else amend({ q: searchField.value, page: undefined });
  scrollTo(0, 0);
  byId("status").textContent = document.querySelector("main section h2, main .empty")?.textContent ?? "";
}

function startGuide() {
  searchField.addEventListener("input", showResults);
  searchField.addEventListener("focus", () => {
    searchField.select();
    setTimeout(prepareSearch);
  });
  byId("theme").addEventListener("click", switchTheme);
  byId("pause").addEventListener("click", () => choosePaused(!isPaused));
  byId("step").addEventListener("click", () => {
    setPaused(true);
    stepSlots();
  });

  // A large pack's data may arrive after the reader has started to type.
  const [typed, isTyping] = [searchField.value, document.activeElement === searchField];
  startSlots();
  startKeys();
  startRouter(showPage);
  if (isTyping) {
    searchField.focus();
    searchField.value = typed;
    if (typed) showResults();
  }
}

if (guide) startGuide();
else fill(byId("page"), el("p", "empty", "The file data.js is missing or cut short. Run `craftbox guide` again."));
