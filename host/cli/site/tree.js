// The crafting tree and its totals.
/* exported treeView, panel */
"use strict";

/** Deeper branches are drawn at this depth, which still fits a phone. */
const DEEPEST = 9;

/**
 * Each item's branch is drawn once, with the crafts for all of its uses. There is no recursion, since a chain of
 * recipes can be deeper than the stack.
 * @param {Tally} target @param {Step[]} steps
 */
function branchesOf(target, steps) {
  const stepOf = new Map(steps.map((step) => [step.item, step]));
  const drawn = new Set();
  const rows = [];
  // For each level down to the row's own: whether its line runs on past the row.
  const stack = [{ tally: target, lines: /** @type {boolean[]} */ ([]) }];
  for (let row; (row = stack.pop()); ) {
    const step = row.tally.data ? undefined : stepOf.get(row.tally.item);
    const isRepeat = drawn.has(step);
    rows.push({ ...row, step, isRepeat });
    if (!step || isRepeat) continue;
    drawn.add(step);
    const above = row.lines.slice(0, DEEPEST - 1);
    stack.push(...step.inputs.toReversed().map((tally, place) => ({ tally, lines: [...above, place > 0] })));
  }
  return rows;
}

/** @param {Step} step */
function howMade({ recipe, machine, times }) {
  return el("a", { class: "how", href: recipeLink(recipe) }, `${counted(times, "craft")} in `, el("bdi", "", machineName(guide.machines[machine])));
}

/** @param {ReturnType<typeof branchesOf>[number]} branch */
function branchRow({ tally, lines, step, isRepeat }) {
  const row = tallyRow(tally, step && (isRepeat ? "made above" : howMade(step)));
  row.prepend(...lines.map((runsOn, level) => el("span", `line ${runsOn ? "on" : ""} ${level === lines.length - 1 ? "twig" : ""}`)));
  return row;
}

/** @param {Tally} tally */
function stacksText({ item, count }) {
  const size = BigInt(guide.items[item][4]);
  return size > 1n && count > size && `${counted(count / size, "stack")}${count % size ? ` + ${count % size}` : ""}`;
}

/** @template T @param {string} kind @param {string} title @param {T[]} list @param {(each: T) => HTMLElement} draw */
function panel(kind, title, list, draw) {
  const rows = list.length > 0 ? growing(el(kind === "steps" ? "ol" : "ul", ""), list, 100, draw) : el("p", "pool", "None");
  return el("section", `card panel ${kind}`, el("h2", "", title), rows);
}

/** @param {number} item @param {string} text */
function totalsView(item, text) {
  const count = /^\d+$/.test(text) ? BigInt(text) : 0n;
  if (count === 0n) return el("p", "empty", "Give a whole number from 1 up.");
  let totals;
  try {
    totals = totalsFor(item, count);
  } catch (error) {
    if (error instanceof RangeError) return el("p", "empty", `That takes more than ${numeral(MOST)} of some item.`);
    throw error;
  }
  const { steps, materials, leftovers, draws } = totals;
  if (steps.length === 0) {
    const recipe = guide.skippedFiles > 0 ? "loaded recipe" : "recipe";
    return [el("p", "empty", `This counts as a raw material: no ${recipe} is sure to make it from anything simpler.`), skippedNote(item)];
  }
  const madeBySkipped = new Set(guide.skipped.map((row) => row[0]));
  /** @param {Tally} tally */
  const materialRow = (tally) => {
    const notes = [stacksText(tally), madeBySkipped.has(tally.item) && "a skipped recipe makes it"];
    return tallyRow(tally, notes.filter(Boolean).join("; "));
  };
  /** @param {Step} step */
  const stepRow = (step) => listRow(icon(step.item), null, el("a", { href: itemLink(step.item), "data-item": itemId(step.item) }, el("bdi", "", itemName(step.item))), howMade(step));
  return [
    el(
      "div",
      "column",
      panel("materials", "Raw materials", materials, materialRow),
      draws.length > 0 && panel("draws", "Drawn while the machines run", draws, (tally) => tallyRow(tally)),
      panel("leftovers", "Left over", leftovers, (tally) => tallyRow(tally)),
    ),
    el("div", "column", panel("branches", "Tree", branchesOf({ item, count }, steps), branchRow), panel("steps", "Steps, in order", steps, stepRow)),
  ];
}

/** @param {number} item */
function treeView(item) {
  const field = el("input", { id: "count", value: here.count ?? "1", inputmode: "numeric", maxlength: "26", autocomplete: "off" });
  // Separators count only between groups of three digits, since `1,5` is one and a half to many readers.
  const digits = () => field.value.trim().replace(/^[1-9]\d{0,2}([\s,]\d{3})+$/, (grouped) => grouped.replace(/\D/g, ""));
  const result = el("div", "totals", totalsView(item, digits()));
  const update = () => {
    record({ count: digits() });
    fill(result, totalsView(item, digits()));
  };
  /** @param {number} count */
  const preset = (count) => {
    const choose = () => {
      field.value = String(count);
      update();
    };
    return button({}, choose, numeral(count));
  };
  field.addEventListener("input", update);
  return [el("div", "chooser", el("label", "", "Make ", field), [...new Set(kindOf(item) ? [1, 100, 1000] : [1, 8, guide.items[item][4]])].map(preset)), result];
}
