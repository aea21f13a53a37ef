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
  const stepFor = new Map(steps.map((step) => [step.item, step]));
  const drawn = new Set();
  const rows = [];
  // For each level down to the row's own: whether its line runs on past the row.
  const stack = [{ tally: target, lines: /** @type {boolean[]} */ ([]) }];
  for (let row; (row = stack.pop()); ) {
    const step = row.tally.data ? undefined : stepFor.get(row.tally.item);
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

const pickedRecipes = () => here.recipes?.split(",").filter(Boolean) ?? [];

/** A tree counts only on what is certain. @param {number} item */
function sureRecipes(item) {
  /** @param {Output} output */
  const isSure = ([chance, pool]) => chance === 1 && pool.length === 1 && pool[0][1] === item;
  return recipesMaking(item).filter((recipe) => kindOf(item) || outputsOf(recipe).some(isSure)).map((recipe) => guide.recipes[recipe][0]);
}

/** Lets the reader pick another recipe for a part. @param {Step} step @param {() => void} update */
function recipePicker({ item, recipe }, update) {
  const [ids, used] = [sureRecipes(item), guide.recipes[recipe][0]];
  if (ids.length < 2) return [];
  /** @param {string} id */
  const pick = (id) => {
    record({ recipes: [...pickedRecipes().filter((other) => !ids.includes(other)), id].join(",") });
    update();
  };
  const picked = pickedRecipes().filter((id) => ids.includes(id));
  const attributes = { id: `pick-${item}`, class: "pick", "aria-label": `Recipe for ${itemName(item)}` };
  const refusal = picked.length > 0 && !picked.includes(used) && `A tree cannot use ${recipeName(picked[0])} here.`;
  return [menu(attributes, ids.map((id) => [id, recipeName(id)]), used, pick), refusal && el("small", "warning", refusal)];
}

/** @param {ReturnType<typeof branchesOf>[number]} branch @param {() => void} update */
function branchRow({ tally, lines, step, isRepeat }, update) {
  const row = tallyRow(tally, step && (isRepeat ? "made above" : howMade(step)));
  if (step && !isRepeat) row.querySelector(".label")?.append(el("span", "", recipePicker(step, update)));
  row.prepend(...lines.map((runsOn, level) => el("span", `line ${runsOn ? "on" : ""} ${level === lines.length - 1 ? "twig" : ""}`)));
  return row;
}

/** @param {Tally} tally */
function stacksText({ item, count }) {
  const size = BigInt(guide.items[item][4]);
  return size > 1n && count > size && `${counted(count / size, "stack")}${count % size ? ` + ${count % size}` : ""}`;
}

/** @template T @param {string} kind @param {string} title @param {T[]} list @param {(each: T) => HTMLElement} draw */
function panel(kind, title, list, draw, atFirst = 100) {
  const rows = list.length > 0 ? growing(el(kind === "steps" ? "ol" : "ul", ""), list, atFirst, draw) : el("p", "pool", "None");
  return el("section", `card panel ${kind}`, el("h2", "", title), rows);
}

/** @param {TallyAnswer[]} tallies @returns {Tally[]} */
const talliesOf = (tallies) => tallies.map(({ item, count, data }) => ({ item: placeOf("item", item), count: BigInt(count), data: data ?? undefined }));

/** @param {StepAnswer} step @returns {Step} */
function stepOf({ item, recipe, machine, times, inputs }) {
  const places = { item: placeOf("item", item), recipe: placeOf("recipe", recipe), machine: placeOf("machine", machine) };
  return { ...places, times: BigInt(times), inputs: talliesOf(inputs) };
}

/** @param {number} item @param {bigint} count @param {TreeAnswer} tree @param {() => void} update */
function totalsView(item, count, tree, update) {
  const [materials, leftovers, draws] = [tree.materials, tree.leftovers, tree.draws].map(talliesOf);
  const steps = tree.steps.map(stepOf);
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
  const stepRow = (step) => listRow(icon(step.item), null, itemAnchor(step.item), howMade(step));
  return [
    el(
      "div",
      "column",
      panel("materials", "Raw materials", materials, materialRow),
      draws.length > 0 && panel("draws", "Drawn while the machines run", draws, (tally) => tallyRow(tally)),
      panel("leftovers", "Left over", leftovers, (tally) => tallyRow(tally)),
    ),
    el(
      "div",
      "column",
      panel("branches", "Tree", branchesOf({ item, count }, steps), (branch) => branchRow(branch, update)),
      panel("steps", "Steps, in order", steps, stepRow),
    ),
  ];
}

/** @param {number} item */
function treeView(item) {
  const field = el("input", { id: "count", value: here.count ?? "1", inputmode: "numeric", maxlength: "26", autocomplete: "off" });
  // Separators count only between groups of three digits, since `1,5` is one and a half to many readers.
  const digits = () => field.value.trim().replace(/^[1-9]\d{0,2}([\s,]\d{3})+$/, (grouped) => grouped.replace(/\D/g, ""));
  const result = el("div", "totals");
  const forgetPicks = button({}, () => amend({ recipes: undefined }), "Use the cheapest recipes");
  const solve = () => {
    const count = /^\d+$/.test(digits()) ? BigInt(digits()) : 0n;
    forgetPicks.hidden = pickedRecipes().length === 0;
    if (count === 0n) return showAtOnce(result, el("p", "empty", "Give a whole number from 1 up."));
    const question = { tree: { item: itemId(item), count: String(count), recipes: pickedRecipes() } };
    showAnswer(result, question, (/** @type {TreeAnswer} */ tree) => totalsView(item, count, tree, solve));
  };
  const update = () => {
    record({ count: digits() });
    solve();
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
  solve();
  const presets = [...new Set(kindOf(item) ? [1, 100, 1000] : [1, 8, guide.items[item][4]])].map(preset);
  return [el("div", "chooser", el("label", "", "Make ", field), presets, forgetPicks), result];
}
