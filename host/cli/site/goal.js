// What the rates page is asked: how its link spells that, and the controls that change it.
/* exported readGoal, changeGoal, withoutChoiceFor, wantsEditor, choicesList */
"use strict";

const SUGGESTIONS = 8;

/** Splits each entry of a list in the link at its first space. @param {string} key @returns {[string, string][]} */
function pairsInLink(key) {
  return entriesInLink(key).map((entry) => [entry.split(" ", 1)[0], entry.slice(entry.indexOf(" ") + 1)]);
}

/** @param {string} key */
const entriesInLink = (key) => here[key]?.split(",").filter(Boolean) ?? [];

/** @returns {Goal} */
function readGoal() {
  const wants = pairsInLink("want").map(([rate, id]) => /** @type {[string, number]} */ ([id, Number(rate) || 0]));
  return { wants, forced: pairsInLink("use"), forbidden: entriesInLink("forbid"), supplied: entriesInLink("supply") };
}

/** Puts the change in the link. @param {Partial<Goal>} changes */
function changeGoal(changes) {
  const { wants, forced, forbidden, supplied } = { ...readGoal(), ...changes };
  /** @param {string[]} entries */
  const listed = (entries) => [...new Set(entries)].join(",") || undefined;
  record({
    want: wants.map(([id, rate]) => `${rate} ${id}`).join(","),
    use: listed(forced.map((pair) => pair.join(" "))),
    forbid: listed(forbidden),
    supply: listed(supplied),
  });
}

/** @param {string} id */
function withoutChoiceFor(id) {
  const { forced, supplied } = readGoal();
  return { forced: forced.filter(([, product]) => product !== id), supplied: supplied.filter((other) => other !== id) };
}

/** A link from another pack may name what this one lacks. @param {string} id */
const nameOrId = (id) => (placeOf("item", id) < 0 ? id : itemName(placeOf("item", id)));

/** @param {[string, number]} want @param {number} place @param {() => void} solve @param {() => void} redraw */
function wantRow([id, rate], place, solve, redraw) {
  const label = nameOrId(id);
  const field = el("input", { id: `rate-${place}`, value: String(rate), inputmode: "decimal", autocomplete: "off", "aria-label": `${label} a minute` });
  field.addEventListener("input", () => {
    // A comma could mark thousands or decimals.
    const typed = /^\d*\.?\d+\.?$/.test(field.value.trim()) ? parseFloat(field.value) : 0;
    field.setAttribute("aria-invalid", String(typed === 0));
    changeGoal({ wants: readGoal().wants.with(place, [id, typed]) });
    solve();
  });
  const remove = () => {
    changeGoal({ wants: readGoal().wants.toSpliced(place, 1) });
    redraw();
  };
  const item = placeOf("item", id);
  const name = item < 0 ? el("bdi", "label", id) : [icon(item), el("span", "label", itemAnchor(item))];
  return el("li", "row", field, name, button({ class: "remove", "aria-label": `Remove ${label}` }, remove, "×"));
}

/** The wanted outputs, and a search for more. @param {() => void} solve */
function wantsEditor(solve) {
  const [rows, found] = [el("ul", "wants"), el("ul", "found")];
  const field = el("input", { id: "add", type: "search", placeholder: "Add an output", "aria-label": "Add an output", autocomplete: "off" });
  const redraw = () => {
    fill(rows, readGoal().wants.map((want, place) => wantRow(want, place, solve, redraw)));
    solve();
  };
  /** @param {number} item */
  const add = (item) => {
    const { wants } = readGoal();
    changeGoal({ wants: [...wants, [itemId(item), 60]] });
    field.value = "";
    fill(found);
    redraw();
    /** @type {HTMLInputElement} */ (byId(`rate-${wants.length}`)).select();
  };
  /** @param {number} item */
  const suggestion = (item) => el("li", "", button({ title: itemId(item) }, () => add(item), icon(item), el("bdi", "", itemName(item))));
  field.addEventListener("input", () => fill(found, field.value.trim() && searchItems(field.value).slice(0, SUGGESTIONS).map(suggestion)));
  field.addEventListener("keydown", ({ key }) => key === "Enter" && found.querySelector("button")?.click());
  redraw();
  return el("section", "card panel goal", el("h2", "", "Outputs in each minute"), rows, field, found);
}

/** What the reader has decided, each with a button that takes it back. @param {() => void} solve */
function choicesList(solve) {
  const { forced, forbidden, supplied } = readGoal();
  /** @param {string} text @param {() => Partial<Goal>} undone */
  const choice = (text, undone) => {
    const undo = () => {
      changeGoal(undone());
      solve();
    };
    return el("li", "", button({ "aria-label": `Take back: ${text}` }, undo, el("bdi", "", text), " ×"));
  };
  return [
    forced.map(([recipe, id]) => choice(`${nameOrId(id)} by ${recipeName(recipe)}`, () => withoutChoiceFor(id))),
    supplied.map((id) => choice(`${nameOrId(id)} from outside`, () => withoutChoiceFor(id))),
    forbidden.map((id) => choice(`No ${recipeName(id)}`, () => ({ forbidden: forbidden.filter((other) => other !== id) }))),
  ];
}
