// The keyboard's shortcuts. All else is links and buttons, which Tab reaches.
/* exported startKeys */
"use strict";

/** @type {Record<string, string | undefined>} */
const TAB_KEYS = { r: undefined, u: "uses", t: "tree" };

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement | null} */
const firstOf = (selector, within = document) => within.querySelector(selector);

/** @param {string} key */
function keyInSearch(key) {
  const best = here.q?.trim() ? firstOf(".items a") : null;
  if (key === "Enter") best?.click();
  else if (key === "ArrowDown") (firstOf(".listing a") ?? firstOf("h1"))?.focus();
  else if (key === "Escape") firstOf("h1")?.focus();
  else return false;
  return true;
}

/** Moves about a list as it is laid out, and on to the next page at its ends. @param {string} key @param {HTMLElement} link */
function keyInListing(key, link) {
  const links = [...(link.closest(".listing")?.querySelectorAll("a") ?? [])];
  const columns = links.filter((each) => each.offsetTop === links[0].offsetTop).length;
  const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (move === undefined) return false;
  const next = links[links.findIndex((each) => each === link) + move];
  if (next) next.focus();
  else if (key === "ArrowUp") byId("search").focus();
  else if (key !== "ArrowDown" && link.closest(".items") && turnPage(key, link)) {
    firstOf(move > 0 ? ".items a" : ".items li:last-child a")?.focus();
  }
  return true;
}

/** The pager nearest to the focus, else the page's first. @param {string} key @param {HTMLElement} target */
function turnPage(key, target) {
  const selector = key === "ArrowLeft" ? ".pager .previous" : ".pager .next";
  const section = target.closest("section");
  const control = (section && firstOf(selector, section)) ?? firstOf(selector);
  const isOnThumbnail = target.closest(".thumbnails");
  control?.click();
  // The focus stays in the section, so that the next key turns the same pager.
  if (control && section) (isOnThumbnail ? firstOf(".thumbnails [aria-current]") : byId(control.id))?.focus();
  return control !== null;
}

/** For the item that is pointed at, else the focused one, else the page's own. @param {string} key @param {HTMLElement} target */
function openTab(key, target) {
  const owner = pointedAt ?? target.closest("[data-item]") ?? firstOf(".title[data-item]");
  const item = owner?.getAttribute("data-item");
  if (item) location.hash = linkTo({ item, tab: TAB_KEYS[key] });
}

/** Whether the key meant something. @param {string} key @param {HTMLElement} target */
function pressed(key, target) {
  if (target.id === "search") return keyInSearch(key);
  if (target.matches("input, select") && key !== "/") return false;
  if (target.matches(".listing a") && keyInListing(key, target)) return true;
  if (key === "ArrowLeft" || key === "ArrowRight") return turnPage(key, target);
  const letter = key.toLowerCase();
  if (key === "/") byId("search").focus();
  else if (key === "Escape") pointAt(null);
  else if (letter === "p") byId("pause").click();
  else if (letter === "n") byId("step").click();
  else if (Object.hasOwn(TAB_KEYS, letter)) openTab(letter, target);
  else return false;
  return true;
}

function startKeys() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target instanceof HTMLElement && pressed(event.key, event.target)) event.preventDefault();
  });
}
