// Items as pictures: icons, slots, their tooltips, and the cycling of those that hold several items.
/* exported icon, hueOf, machineIcon, slot, inputSlot, usageText, setPaused, isPaused, stepSlots, forgetSlots, startSlots */
"use strict";

const CYCLE_MILLISECONDS = 1200;

/** @type {Map<Element, { show: () => void, cycles: boolean, lines: () => string[] }>} */
const slots = new Map();
let turn = 0;
let isPaused = false;
/** The slot under the pointer or the keyboard's focus. @type {Element | null} */
let pointedAt = null;

/** @param {string} id */
function hueOf(id) {
  const hash = [...id].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261);
  return (hash >>> 8) % 360;
}

/** Initials on a colour that the id fixes. @param {string} id @param {string} label */
function tile(id, label) {
  const words = label.match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  const [first, last] = [[...words[0]], [...words[words.length - 1]]];
  const letters = first[0].toUpperCase() + (words.length > 1 ? last[0].toUpperCase() : (first[1] ?? ""));
  return styled(el("span", { class: "icon tile", "data-letters": letters, "aria-hidden": "true" }), { hue: hueOf(id) });
}

/** @param {number} item @returns {HTMLElement} */
function icon(item) {
  const number = guide.items[item][3];
  if (number === null) return tile(itemId(item), itemName(item));
  const image = el("img", { class: "icon", src: `icons/${number}.png`, alt: "", decoding: "sync" });
  image.addEventListener("load", () => image.classList.toggle("smooth", image.naturalWidth > 64));
  image.addEventListener("error", () => image.replaceWith(tile(itemId(item), itemName(item))));
  return image;
}

/** @param {Machine} machine */
const machineIcon = (machine) => (machine.item === null ? tile(machine.id, machineName(machine)) : icon(machine.item));

/** @param {number | bigint} count */
function shortCount(count) {
  const steps = Math.min(6, Math.max(0, Math.floor((String(count).length - 2) / 3)));
  return String(count).slice(0, String(count).length - 3 * steps) + ["", "k", "M", "G", "T", "P", "E"][steps];
}

/**
 * @param {number} size How many items it cycles through.
 * @param {(place: number) => Face} faceAt
 * @param {{ notes?: string[], href?: string, kind?: string }} [options]
 */
function slot(size, faceAt, { notes = [], href, kind = "" } = {}) {
  const element = el("a", `slot ${kind} ${size > 1 ? "cycles" : ""}`);
  const lines = () => {
    const { item, count = 1, data, odds = 1 } = faceAt(turn % size);
    const title = count > 1 ? `${numeral(count)} × ${itemName(item)}` : itemName(item);
    return [title, itemId(item), odds < 1 ? `${percent(odds)} chance` : "", dataText(data), ...notes].filter(Boolean);
  };
  const show = () => {
    const { item, count = 1, odds = 1 } = faceAt(turn % size);
    element.href = href ?? itemLink(item);
    element.dataset.item = itemId(item);
    element.setAttribute("aria-label", lines().toSpliced(1, 1).join(", "));
    fill(element, icon(item), count > 1 && el("span", "count", shortCount(count)), odds < 1 && el("span", "chance", percent(odds)));
  };
  show();
  slots.set(element, { show, cycles: size > 1, lines });
  return element;
}

/** @param {Ingredient} each */
function usageText([, , , , { keep, wear } = {}]) {
  return keep ? "not used up" : wear ? `takes ${numeral(wear)} damage` : "";
}

/** @param {Ingredient} each @param {number} [first] The item to start with, if it accepts that. */
function inputSlot(each, first = -1) {
  const [[names, items], count] = [guide.choices[each[0]], each[1]];
  if (items.length === 0) {
    const label = `Nothing matches ${names.join(" or ")}`;
    return el("span", { class: "slot unmet", role: "img", "aria-label": label, title: label }, "∅");
  }
  const start = Math.max(0, items.indexOf(first));
  const notes = [items.length > 1 ? `any of ${counted(items.length, "item")}` : "", usageText(each)];
  /** @param {number} place */
  const faceAt = (place) => ({ item: items[(start + place) % items.length], count, data: each[4]?.data });
  return slot(items.length, faceAt, { notes, kind: usageText(each) && "kept" });
}

/** @param {Element | null} element */
function pointAt(element) {
  const [tip, lines] = [byId("tip"), element && slots.get(element)?.lines()];
  pointedAt = lines ? element : null;
  tip.hidden = !lines;
  if (!element || !lines) return;
  fill(tip, lines.map((line) => el("div", "", line)));
  const box = element.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const y = box.bottom + tip.offsetHeight + 14 < innerHeight ? box.bottom + 6 : box.top - tip.offsetHeight - 6;
  styled(tip, { x: Math.max(8, Math.min(room, box.left + (box.width - tip.offsetWidth) / 2)), y });
}

function stepSlots() {
  turn++;
  slots.forEach(({ show, cycles }) => cycles && show());
  pointAt(pointedAt);
}

/** @param {boolean} paused */
function setPaused(paused) {
  isPaused = paused;
  byId("pause").setAttribute("aria-pressed", String(paused));
}

function forgetSlots() {
  slots.clear();
  turn = 0;
  pointAt(null);
}

function startSlots() {
  const chosen = settings.get("paused");
  setPaused(chosen === null ? matchMedia("(prefers-reduced-motion: reduce)").matches : chosen === "true");
  // A link must not change under someone who is about to follow it.
  const isHeld = () => pointedAt !== null && slots.get(pointedAt)?.cycles;
  setInterval(() => isPaused || isHeld() || document.hidden || stepSlots(), CYCLE_MILLISECONDS);

  /** @param {Event} event @param {string} selector */
  const slotOf = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);
  addEventListener("pointerover", (event) => event.pointerType === "touch" || pointAt(slotOf(event, ".slot")));
  addEventListener("pointerout", (event) => event.relatedTarget || pointAt(null));
  addEventListener("focusin", (event) => pointAt(slotOf(event, ".slot:focus-visible, .slot:hover")));
  addEventListener("focusout", () => pointAt(null));
  addEventListener("scroll", () => pointAt(pointedAt), { passive: true });
}
