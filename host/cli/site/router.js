// All that a page shows follows from the address's fragment, so any page can be shared.
/* exported here, linkTo, itemLink, visit, amend, record, startRouter */
"use strict";

/** @type {Place} */
let here = {};
/** @type {() => void} */
let drawPage;
/** The history entry on show, and how the reader left each earlier one. */
let entry = 0;
/** @type {Map<number, { scroll: number, focus: number }>} */
const departures = new Map();

/** @param {Place} place */
function linkTo(place) {
  const pairs = Object.entries(place).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]));
  return `#${new URLSearchParams(pairs).toString().replace(/%(3A|2F|2C|40)/g, decodeURIComponent)}`;
}

/** @param {number} item @param {string} [tab] */
const itemLink = (item, tab) => linkTo({ item: itemId(item), tab });

const controls = () => [...byId("page").querySelectorAll(/** @type {"a"} */ ("a, button, input, select"))];

function depart() {
  const focus = controls().findIndex((control) => control === document.activeElement);
  departures.set(entry, { scroll: scrollY, focus });
}

/** @param {"pushState" | "replaceState"} how */
function writeAddress(how) {
  try {
    history[how](entry, "", linkTo(here));
  } catch {
    // Safari refuses more than 100 in a short while, as when a key is held. The next one catches up.
  }
}

/** Goes to a new page, from which Back returns. @param {Place} place */
function visit(place) {
  depart();
  [here, entry] = [place, Math.random()];
  writeAddress("pushState");
  drawPage();
  scrollTo(0, 0);
}

/** Changes the address alone. @param {Place} changes */
function record(changes) {
  here = { ...here, ...changes };
  writeAddress("replaceState");
}

/** Changes this page, so that Back need not wade through every page number and keystroke. @param {Place} changes */
function amend(changes) {
  const [{ id }, scroll] = [document.activeElement ?? document.body, scrollY];
  const hadFocus = byId("page").contains(document.activeElement);
  record(changes);
  drawPage();
  if (hadFocus) (document.getElementById(id) ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

function arrive() {
  here = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  entry = history.state ?? Math.random();
  if (history.state === null) writeAddress("replaceState");
  drawPage();
  const { scroll, focus } = departures.get(entry) ?? { scroll: 0, focus: -1 };
  (controls()[focus] ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

/** @param {() => void} draw Shows `here`. */
function startRouter(draw) {
  drawPage = draw;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => {
    depart();
    arrive();
  });
  arrive();
}
