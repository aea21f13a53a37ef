// The pages, and which of them an address means.
/* exported pageAt, heading */
"use strict";

const ITEMS_A_PAGE = 60;
const THUMBNAILS = 36;
const ROW_LENGTH = 9;

/** @param {Child[]} text */
const heading = (...text) => el("h1", { tabindex: "-1" }, el("bdi", "", text));

/** @param {string | undefined} text */
const description = (text) => text !== undefined && el("p", { class: "description", dir: "auto" }, text);

/** @param {string} href @param {HTMLElement} picture @param {string} label @param {string} detail @param {string} [id] */
function listing(href, picture, label, detail, id) {
  const text = el("span", "", el("bdi", "", label), el("small", "", detail));
  return el("li", "", el("a", { href, title: label, "data-item": id }, picture, text));
}

/** @param {number[]} items */
function itemList(items) {
  if (items.length === 0) return el("p", "empty", "No item matches. Try part of a name or id, @mod or #tag.");
  const { shown, pager } = paged(items, ITEMS_A_PAGE, "page", "Items");
  const entries = shown.map((item) => listing(itemLink(item), icon(item), itemName(item), itemId(item), itemId(item)));
  return el("section", "", el("header", "", el("h2", "", counted(items.length, "item")), pager), el("ul", "listing items", entries));
}

/** @returns {Page} */
function homePage() {
  const { items, recipes, machines, mods } = guide;
  /** @param {Machine} machine */
  const machineEntry = (machine) => {
    const detail = machine.categories.map(categoryName).join(", ") || "Processor";
    return listing(linkTo({ machine: machine.id }), machineIcon(machine), machineName(machine), detail);
  };
  const things = [...items.keys()].filter(kindOf);
  const content = [
    el("div", "title", heading(`${counted(recipes.length, "recipe")} from ${counted(mods.length, "mod")}`), el("a", { class: "action", href: linkTo({ want: "" }) }, "Plan a factory")),
    growing(el("ul", "chips mods"), [...mods.keys()], 16, (mod) => el("li", "", modLink(mod))),
    machines.length > 0 && [
      el("header", "", el("h2", "", counted(machines.length, "machine"))),
      growing(el("ul", "listing"), machines, 12, machineEntry),
    ],
    things.length > 0 && [
      el("header", "", el("h2", "", [...new Set(things.map(kindOf))].join(", "))),
      growing(el("ul", "listing things"), things, 12, (thing) => listing(itemLink(thing), icon(thing), itemName(thing), itemId(thing), itemId(thing))),
    ],
    itemList([...items.keys()].filter((item) => !kindOf(item))),
  ];
  return { title: "", content };
}

/** @param {string} title @param {number[]} items @param {Child} [detail] @returns {Page} */
function listPage(title, items, detail) {
  return { title, content: [el("div", "title", el("div", "", heading(title), detail)), itemList(items)] };
}

/** @param {string} kind @param {string} id @returns {Page} */
function missingPage(kind, id) {
  const text = [`This guide has no ${kind} `, el("bdi", "id", id), ". ", el("a", { href: "#" }, "See what it has.")];
  return { title: "Not found", content: [el("div", "title", heading("Not found")), el("p", "empty", text)] };
}

/** The top of an item's pages, and of its machine's. @param {number} item @param {string} current */
function itemHeader(item, current) {
  const [id, , mod, , maxStack, maxDamage, remainder, extras] = guide.items[item];
  const machine = guide.machines.find((each) => each.item === item);
  const facts = [
    el("span", "id", id),
    modLink(mod),
    kindOf(item) ? "Held in tanks" : maxStack > 1 ? `Stacks to ${numeral(maxStack)}` : "Does not stack",
    maxDamage > 0 && `Durability ${numeral(maxDamage)}`,
    remainder !== null && ["Leaves ", el("a", { href: itemLink(remainder) }, el("bdi", "", itemName(remainder)))],
    ...useFacts(item),
  ];
  /** @param {string} label @param {string} href @param {number} [count] */
  const tab = (label, href, count) =>
    el("a", { href, "aria-current": label === current && "page" }, label, count !== undefined && [" ", el("small", "", numeral(count))]);
  const tags = growing(el("ul", "chips"), tagsOf(item), 6, (tag) => el("li", "", el("a", { href: anyLink([`#${tag}`]) }, `#${tag}`)));
  return [
    el(
      "div",
      { class: "title", "data-item": id },
      icon(item),
      el("div", "", heading(itemName(item)), el("ul", "facts", facts.map((fact) => fact && el("li", "", fact)))),
    ),
    description(extras?.description),
    tags.hasChildNodes() && tags,
    el(
      "nav",
      { class: "tabs", "aria-label": "Views" },
      tab("Recipes", itemLink(item), craftsFor(item).length),
      tab("Uses", itemLink(item, "uses"), craftsUsing(item).length),
      tab("Tree", itemLink(item, "tree")),
      tab("Rates", linkTo({ want: `60 ${id}` })),
      machine && tab("Machine", linkTo({ machine: machine.id })),
    ),
  ];
}

/**
 * One craft a page, and under it the results of those nearby, to jump by.
 * @param {Craft[]} crafts @param {{ machine?: Machine, first?: number, byInput?: boolean }} options
 */
function book(crafts, { machine, first, byInput }) {
  const { shown, start, pager, turnTo } = paged(crafts, 1, "page", "Recipes");
  const from = start - (start % THUMBNAILS);
  const thumbnails = crafts.slice(from, from + THUMBNAILS).map((craft, offset) => {
    const [input] = [...inputsOf(craft), ...amountsOf(craft).needs, ...amountsOf(craft).draws];
    const item = byInput ? guide.choices[input?.[0]]?.[1][0] : [...outputsOf(craft).flatMap(yieldsOf), ...thingsMade(craft)][0]?.item;
    const number = from + offset + 1;
    const label = `Page ${number}${item === undefined ? "" : `: ${itemName(item)}`}`;
    const attributes = { id: `thumbnail-${number}`, title: label, "aria-label": label, "aria-current": number === start + 1 && "true" };
    // One stop for Tab, as the arrow keys reach the others.
    return button({ ...attributes, tabindex: number !== start + 1 && "-1" }, () => turnTo(number), item === undefined ? "?" : icon(item));
  });
  return el("section", "book", card(shown[0], { machine, first, pager }), crafts.length > 1 && el("div", "thumbnails", thumbnails));
}

/** @param {number} item @returns {Page} */
function itemPage(item) {
  const title = itemName(item);
  if (here.tab === "tree") return { title: `${title}: tree`, content: [itemHeader(item, "Tree"), treeView(item)] };
  const [makers, uses] = [craftsFor(item), craftsUsing(item)];
  const noRecipe = guide.skippedFiles > 0 ? "No loaded recipe" : "No recipe";
  if (here.tab === "uses") {
    const view = uses.length > 0 ? book(uses, { first: item }) : el("p", "empty", `${noRecipe} uses this.`);
    return { title: `${title}: uses`, content: [itemHeader(item, "Uses"), view, kindOf(item) ? machinesDrawing(item) : machinesHolding(item)] };
  }
  const instead = uses.length > 0 && el("a", { href: itemLink(item, "uses") }, `See its ${counted(uses.length, "use")}.`);
  const skipped = skippedNote(item);
  const none = skipped ? "Only a skipped recipe makes this. " : `${noRecipe} makes this. `;
  const view = makers.length > 0 ? book(makers, { byInput: true }) : el("p", "empty", none, instead);
  return { title, content: [itemHeader(item, "Recipes"), view, skipped, fuelsGiving(item)] };
}

/** Inputs in one row, over their results in another. @param {number[]} recipes */
function oneInputRows(recipes) {
  const { shown, pager } = paged(recipes, ROW_LENGTH, "rows", "One-input recipes");
  const columns = Array.from({ length: ROW_LENGTH }, (_, place) => {
    const recipe = shown.at(place);
    if (recipe === undefined) return el("li", { "aria-hidden": "true" }, emptySlot(), el("span", "down"), emptySlot());
    const label = `Recipe ${guide.recipes[recipe][0]}`;
    const link = el("a", { class: "down", href: recipeLink(recipe), title: label, "aria-label": label });
    return el("li", "", inputSlot(inputsOf(recipe)[0]), link, outputSlot(outputsOf(recipe)));
  });
  const top = el("header", "", el("h2", "", counted(recipes.length, "one-input recipe")), pager);
  return el("section", "card one-input", top, el("ul", "", columns));
}

/** @param {Machine} machine @returns {Page} */
function machinePage(machine) {
  const [title, crafts] = [machineName(machine), craftsOf(machine)];
  const recipes = crafts.filter((craft) => typeof craft === "number");
  const simple = recipes.filter((recipe) => inputsOf(recipe).length === 1 && amountsOf(recipe).needs.length + thingsMade(recipe).length === 0);
  const facts = [
    `${machine.width} × ${machine.height} grid`,
    machine.speed !== 1 && `Speed ${machine.speed}`,
    machine.automatic && "Starts by itself",
    machine.categories.length > 0 && `${counted(recipes.length, "recipe")}: ${machine.categories.map(categoryName).join(", ")}`,
    machine.examples.length > 0 && counted(machine.examples.length, "example"),
  ];
  const content = [
    machine.item === null ? el("div", "title", machineIcon(machine), heading(title)) : itemHeader(machine.item, "Machine"),
    el("ul", "facts about", facts.map((fact) => fact && el("li", "", fact))),
    equipmentOf(machine),
    crafts.length > 0 ? book(crafts, { machine }) : el("p", "empty", "This machine lists no recipes and no examples."),
    simple.length > 0 && oneInputRows(simple),
  ];
  return { title: `${title}: machine`, content };
}

/** @param {Place} place @returns {Page} */
function pageAt({ item, machine, recipe, mod, any, q, want }) {
  if (want !== undefined) return ratesPage();
  if (item !== undefined) {
    const found = itemNamed(item);
    return found < 0 ? missingPage("item", item) : itemPage(found);
  }
  if (machine !== undefined) {
    const found = guide.machines.find((each) => each.id === machine);
    return found ? machinePage(found) : missingPage("machine", machine);
  }
  if (recipe !== undefined) {
    const found = guide.recipes.findIndex((row) => row[0] === recipe);
    if (found < 0) return missingPage("recipe", recipe);
    return { title: recipe, content: [el("div", "title", heading(recipe)), card(found)] };
  }
  if (mod !== undefined) {
    const found = guide.mods.findIndex((each) => each.id === mod);
    if (found < 0) return missingPage("mod", mod);
    const own = [...guide.items.keys()].filter((each) => guide.items[each][2] === found);
    const version = el("p", "facts id", `${mod} ${guide.mods[found].version}`);
    return listPage(modName(found), own, [version, description(guide.mods[found].description)]);
  }
  if (any !== undefined) return listPage(`Any of ${any.replaceAll(" ", ", ")}`, itemsAmong(any.split(" ")));
  return q?.trim() ? listPage(`Results for “${q.trim()}”`, searchItems(q)) : homePage();
}
