// Draws one recipe, or one of a processor's examples, on its machine's grid.
/* exported card, outputSlot, machineLink, recipeLink, modLink, anyLink, listRow, itemAnchor, tallyRow, demandRow, skippedNote */
"use strict";

/** The cells of a 3 by 3 grid, clockwise from the top left. */
const RING = [0, 1, 2, 5, 8, 7, 6, 3];

const TICKS_A_SECOND = 20;

const STRUCTURES = {
  identical: ["Exact", "Every slot must be as shown."],
  rotating: ["Ring", "The ring may be turned, but not mirrored."],
  shaped: ["Shaped", "The pattern may stand anywhere in the grid."],
  shapeless: ["Shapeless", "In any slots, with nothing else."],
  subset: ["Subset", "In any slots. Other items are ignored."],
};

/** @param {Machine} machine */
const machineLink = (machine) =>
  el("a", { class: "machine", href: linkTo({ machine: machine.id }) }, machineIcon(machine), el("bdi", "", machineName(machine)));
/** @param {number} recipe */
const recipeLink = (recipe) => linkTo({ recipe: guide.recipes[recipe][0] });
/** @param {number} mod */
const modLink = (mod) => el("a", { href: linkTo({ mod: guide.mods[mod].id }) }, el("bdi", "", modName(mod)));
/** @param {string[]} names */
const anyLink = (names) => linkTo({ any: names.join(" ") });

const emptySlot = () => el("span", "slot");

/** One slot for all that these outputs may give. @param {Output[]} outputs */
function outputSlot(outputs) {
  const faces = outputs.flatMap(yieldsOf);
  if (faces.length === 0) return el("span", { class: "slot", role: "img", "aria-label": "The mod's code decides" }, "?");
  return slot(faces.length, (place) => faces[place]);
}

/** @param {Craft} craft @param {Machine | undefined} machine @param {number} [first] */
function inputGrid(craft, machine, first) {
  const [inputs, recipe] = [inputsOf(craft), typeof craft === "number" ? guide.recipes[craft] : null];
  const pattern = recipe && !isUnordered(recipe) ? { width: recipe[4], height: recipe[5] } : null;
  const { width, height } = machine ?? pattern ?? { width: Math.ceil(Math.sqrt(inputs.length)), height: 1 };
  const filled = new Map(inputs.map((each, place) => [pattern ? each[3] * width + each[2] : place, each]));
  /** @param {number} cell */
  const draw = (cell) => {
    const each = filled.get(cell);
    return each ? inputSlot(each, first) : emptySlot();
  };
  const about = { role: "group", "aria-label": "Ingredients" };
  if (recipe?.[3] === "rotating") {
    return el("div", { class: "ring", ...about }, draw(4), RING.map((cell, place) => styled(draw(cell), { place })));
  }
  const cells = Array.from({ length: width * Math.max(height, Math.ceil(inputs.length / width)) }, (_, cell) => draw(cell));
  return styled(el("div", { class: "grid inputs", ...about }, cells), { columns: width });
}

/** @param {HTMLElement} picture @param {Child} amount @param {Child} label @param {Child[]} notes */
function listRow(picture, amount, label, ...notes) {
  const small = notes.filter(Boolean).map((note) => el("small", "", note));
  return el("li", "row", picture, el("span", "label", amount, label, small));
}

/** @param {number | bigint} count */
const amountOf = (count) => [el("b", "amount", numeral(count)), " "];

/** @param {number} item */
const itemAnchor = (item, href = itemLink(item)) => el("a", { href, "data-item": itemId(item) }, el("bdi", "", itemName(item)));

/** @param {Face} face @param {Child} [note] @param {string} [href] */
function tallyRow({ item, count = 1, data }, note, href) {
  return listRow(icon(item), amountOf(count), itemAnchor(item, href), data && el("span", "data", dataText(data)), note);
}

/** The recipe files that seem to make an item, and were not loaded. @param {number} item */
function skippedNote(item) {
  const files = guide.skipped.filter((row) => row[0] === item);
  /** @param {GuideData["skipped"][number]} file */
  const row = ([, id, reason]) => el("li", "row", el("span", "label", el("bdi", "id", id), " ", el("small", "", reason.replaceAll("`", ""))));
  const title = `Made by ${counted(files.length, "skipped recipe")}, which this guide cannot show`;
  return files.length > 0 && el("section", "card panel skipped", el("h2", "", title), growing(el("ul", ""), files, 10, row));
}

/** @param {number} choice @param {number} count @param {Child[]} notes */
function choiceRow(choice, count, ...notes) {
  const [names, items] = guide.choices[choice];
  const isListed = names.length === items.length && items.every((item) => names.includes(bareId(item)));
  const words = isListed ? items.slice(0, 3).map(itemName) : names.slice(0, 3);
  const label = el("a", { href: anyLink(names) }, el("bdi", "", words.join(" or "), names.length > 3 && " or …"));
  const size = items.length > 0 ? `any of ${numeral(items.length)}` : "matches nothing";
  return listRow(items.length > 0 ? icon(items[0]) : el("span", "icon unmet", "∅"), amountOf(count), label, size, ...notes);
}

/** @param {Demand} demand @param {string} [note] */
function demandRow([choice, count], note) {
  const items = guide.choices[choice][1];
  return items.length === 1 ? tallyRow({ item: items[0], count }, note) : choiceRow(choice, count, note);
}

/** A whole craft's amounts, as slots for the stage and rows for the legend. @param {Craft} craft @param {Machine} [machine] @param {number} [first] */
function amountViews(craft, machine, first) {
  const { needs: atStart, draws, yields, gives: perTick } = amountsOf(craft);
  const ticks = typeof craft === "number" ? ticksOfWork(craft) : 1n;
  /** @param {number} amount */
  const inAll = (amount) => `each tick, ${numeral(BigInt(amount) * ticks)} in all`;
  /** @param {Demand} demand @param {bigint} times */
  const demandSlot = ([choice, amount], times) => {
    const items = guide.choices[choice][1];
    const start = Math.max(0, items.indexOf(first ?? -1));
    /** @param {number} place */
    const faceAt = (place) => ({ item: items[(start + place) % items.length], count: BigInt(amount) * times });
    return items.length > 0 ? slot(items.length, faceAt, { kind: "measured" }) : inputSlot([choice, amount, 0, 0]);
  };
  /** @param {string} label @param {HTMLElement[]} all */
  const group = (label, all) =>
    all.length > 0 && styled(el("div", { class: "grid amounts", role: "group", "aria-label": label }, all), { columns: Math.ceil(all.length / 3) });
  /** @param {string} kind @param {HTMLElement[]} rows */
  const list = (kind, rows) => rows.length > 0 && el("ul", kind, rows);
  return {
    taken: group("Amounts taken", [...atStart.map((each) => demandSlot(each, 1n)), ...draws.map((each) => demandSlot(each, ticks))]),
    made: group("Amounts made", thingsMade(craft).map((face) => slot(1, () => face, { kind: "measured" }))),
    takenRows: list("taken", [
      ...atStart.map((each) => demandRow(each)),
      ...draws.map((each) => demandRow(each, inAll(each[1]))),
      ...(machine?.draws ?? []).map((each) => demandRow(each, "each tick, for the machine")),
    ]),
    madeRows: list("made", [
      ...yields.map(([item, count]) => tallyRow({ item, count })),
      ...perTick.map(([item, count]) => tallyRow({ item, count }, inAll(count))),
    ]),
  };
}

/** Like ingredients are added up. @param {Ingredient[]} inputs */
function needs(inputs) {
  /** @type {Map<string, { each: Ingredient, count: number }>} */
  const totals = new Map();
  for (const each of inputs) {
    const key = JSON.stringify([each[0], each[4]]);
    totals.set(key, { each, count: each[1] + (totals.get(key)?.count ?? 0) });
  }
  return growing(el("ul", "needs"), [...totals.values()], 24, ({ each, count }) => {
    const [items, data] = [guide.choices[each[0]][1], each[4]?.data];
    if (items.length === 1) {
      const remainder = guide.items[items[0]][6];
      return tallyRow({ item: items[0], count, data }, usageText(each) || (remainder !== null && `leaves ${itemName(remainder)}`));
    }
    return choiceRow(each[0], count, dataText(data), usageText(each));
  });
}

/** @param {Output} output */
function gives(output) {
  const list = growing(el("ul", "gives"), yieldsOf(output), 24, (face) => {
    const row = tallyRow(face);
    if (face.odds < 1) row.append(styled(el("span", "odds", percent(face.odds)), { odds: face.odds }));
    return row;
  });
  return [output[1].length > 1 && el("p", "pool", output[0] < 1 ? "At most one of" : "One of"), list];
}

/** @param {Craft} craft */
function remarks(craft) {
  if (typeof craft !== "number") {
    const doubt = craft.unsure && " Machines with other settings share this example, so the result here may differ.";
    return el("p", "", el("b", "", "Example. "), "This machine's code works out each result.", doubt);
  }
  const [id, mod, category, structure, , , , , extras = {}] = guide.recipes[craft];
  const { mirrored, closed, guide_only: guideOnly, handler, edited_by: editorIds = [], ticks, properties = {} } = extras;
  const unlockers = [properties.unlocked_by].flat().filter((name) => typeof name === "string");
  const editedBy = editorIds.map((editor) => guide.mods.findIndex((each) => each.id === editor));
  const editors = editedBy.map((editor, place) => [place === 0 ? ", edited by " : ", then ", modLink(editor)]);
  return [
    el(
      "p",
      "",
      inputsOf(craft).length > 0 ? [el("b", "", `${STRUCTURES[structure][0]}. `), STRUCTURES[structure][1]] : "It takes no item.",
      ticks !== undefined && ` It takes ${figure(ticks / TICKS_A_SECOND)} s at a speed of 1.`,
      unlockers.length > 0 ? [" It is unlocked by ", el("bdi", "unlock", unlockers.join(" or ")), "."] : closed && " It must be unlocked first.",
      mirrored && " It may be mirrored.",
      handler && " The mod's code may change or refuse the result.",
      guideOnly && " For the guide only: no machine matches it.",
    ),
    el("p", "credit", el("bdi", "", categoryName(category)), " recipe ", el("a", { class: "id", href: recipeLink(craft) }, id), " by ", modLink(mod), editors),
  ];
}

/**
 * @param {Craft} craft
 * @param {{ machine?: Machine, first?: number, pager?: Child }} [options] The machine to draw it on, and the item
 *   that ingredients show first.
 */
function card(craft, { machine, first, pager } = {}) {
  const [machines, outputs] = [machine ? [machine] : machinesFor(craft), outputsOf(craft)];
  const ticks = typeof craft === "number" && guide.recipes[craft][8]?.ticks;
  const { taken, made, takenRows, madeRows } = amountViews(craft, machines.length === 1 ? machines[0] : undefined, first);
  const isUpToCode = outputs.length === 0 && (typeof craft !== "number" || guide.recipes[craft][8]?.handler !== undefined);
  const results = outputs.length > 0 ? outputs.map((output) => outputSlot([output])) : outputSlot([]);
  const columns = Math.max(1, Math.ceil(Math.sqrt(outputs.length)));
  const makers = growing(el("ul", "makers"), machines, 4, (each) => el("li", "", machineLink(each)));
  return el(
    "article",
    "card recipe",
    el("header", "", machines.length > 0 ? makers : el("span", "warning", "No machine can make this"), pager),
    el(
      "div",
      "stage",
      taken,
      inputsOf(craft).length > 0 && inputGrid(craft, machines[0], first),
      el("div", "arrow", ticks ? el("small", "", counted(ticks, "tick")) : null),
      (outputs.length > 0 || isUpToCode) && styled(el("div", { class: "grid outputs", role: "group", "aria-label": "Results" }, results), { columns }),
      made,
    ),
    el(
      "div",
      "legend",
      el("h2", "", "Takes"),
      needs(inputsOf(craft)),
      takenRows || (inputsOf(craft).length === 0 && el("p", "pool", "Nothing")),
      el("h2", "", "Gives"),
      isUpToCode ? el("p", "pool", "What the mod's code decides") : outputs.map(gives),
      madeRows || (outputs.length === 0 && !isUpToCode && el("p", "pool", "Nothing")),
    ),
    el("div", "remarks", remarks(craft)),
  );
}
