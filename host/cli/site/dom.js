// Builds elements. A string only ever becomes a text node or an attribute's value, never markup.
/* exported el, fill, styled, byId, button, menu, numeral, figure, counted, percent, dataText */
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Record<string, string | false | undefined>} attributes A string is the class.
 * @param {Child[]} children
 */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(key, value);
  }
  fill(element, children);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
function fill(parent, ...children) {
  /** @param {Child} child */
  const add = (child) => (Array.isArray(child) ? child.forEach(add) : child && parent.append(child));
  parent.replaceChildren();
  add(children);
}

/**
 * Sets the style sheet's variables, since the content security policy forbids `style` attributes.
 * @template {HTMLElement} T @param {T} element @param {Record<string, number>} variables
 */
function styled(element, variables) {
  Object.entries(variables).forEach(([key, value]) => element.style.setProperty(`--${key}`, String(value)));
  return element;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Record<string, string | false>} attributes @param {() => void} act @param {Child[]} children */
function button(attributes, act, ...children) {
  const element = el("button", { type: "button", ...attributes }, children);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {Record<string, string>} attributes @param {[value: string, label: string][]} options
 * @param {string} chosen @param {(value: string) => void} act
 */
function menu(attributes, options, chosen, act) {
  const element = el("select", attributes, options.map(([value, label]) => el("option", { value }, label)));
  element.value = chosen;
  element.addEventListener("change", () => act(element.value));
  return element;
}

// By hand, since the first use of `Intl` takes longer than drawing a page.
/** @param {number | bigint} count */
const numeral = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** With four significant digits, or all before the point. @param {number} number */
function figure(number) {
  if (number >= 999.95) return numeral(BigInt(Math.round(number)));
  return number > 0 && number < 0.001 ? number.toExponential(1) : String(Number(number.toPrecision(4)));
}

/** @param {number | bigint} count @param {string} noun */
const counted = (count, noun) => `${numeral(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** Never rounds a doubt to 100%. @param {number} odds */
function percent(odds) {
  const rounded = Number((odds * 100).toPrecision(3));
  return rounded === 100 && odds < 1 ? ">99.9%" : `${rounded}%`;
}

/** @param {ItemData} [data] */
function dataText(data = {}) {
  const entries = Object.entries(data).map(([key, value]) => `${key.replace(/^craftbox:/, "")} ${JSON.stringify(value)}`);
  const text = entries.join(", ");
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
