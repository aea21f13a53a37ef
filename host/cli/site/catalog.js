// Questions about the data. Each is one pass over it: that takes milliseconds, whereas indexes
// of every recipe would have to be built while the reader waits for the first page.
/* exported guide, itemId, bareId, itemName, itemNamed, modName, machineName, categoryName, tagsOf, itemsAmong,
   inputsOf, outputsOf, yieldsOf, craftsFor, craftsUsing, craftsOf, machinesFor, isUnordered, placeOf, recipesMaking, recipeName */
"use strict";

const guide = window.CRAFTBOX_GUIDE;

/** `base:oak_log` becomes `Oak Log`. @param {string} id */
function nameFromId(id) {
  const words = id.slice(id.indexOf(":") + 1).replaceAll("_", " ").trim();
  return words.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()) || id;
}

/** @param {number} item */
const itemId = (item) => guide.items[item][0];
/** Without the kind of a measured thing. @param {number} item */
const bareId = (item) => itemId(item).slice(itemId(item).lastIndexOf(" ") + 1);
/** @param {number} item */
const itemName = (item) => guide.items[item][1]?.trim() || nameFromId(itemId(item));
/** -1 if there is none. An item comes before a measured thing of the same id. @param {string} id */
const itemNamed = (id) => guide.items.findIndex((row) => row[0] === id || row[0].endsWith(` ${id}`));
/** @param {number} mod */
const modName = (mod) => guide.mods[mod].name?.trim() || guide.mods[mod].id;
/** @param {Machine} machine */
const machineName = (machine) => machine.name?.trim() || nameFromId(machine.id);
/** @param {number} category */
const categoryName = (category) => guide.categories[category][1]?.trim() || nameFromId(guide.categories[category][0]);

/** @param {string} id */
const recipeName = (id) => nameFromId(id.replaceAll("-", " "));

/** @template T @param {() => T} make @returns {() => T} */
function once(make) {
  /** @type {T | undefined} */
  let made;
  return () => (made ??= make());
}

// Trees and rates name too many things for a pass each, so they have indexes, which are built on first use.
const PLACES = {
  item: once(() => new Map(guide.items.map((row, place) => [row[0], place]))),
  recipe: once(() => new Map(guide.recipes.map((row, place) => [row[0], place]))),
  machine: once(() => new Map(guide.machines.map((machine, place) => [machine.id, place]))),
};

/** -1 if there is none. @param {keyof typeof PLACES} list @param {string} id */
const placeOf = (list, id) => PLACES[list]().get(id) ?? -1;

const makersByItem = once(() => {
  /** @type {number[][]} */
  const makers = guide.items.map(() => []);
  guide.recipes.forEach((row, recipe) => {
    if (row[8]?.guide_only) return;
    const made = [...row[7].flatMap((output) => output[1].map((stack) => stack[1])), ...thingsMade(recipe).map(({ item }) => item)];
    new Set(made).forEach((item) => makers[item].push(recipe));
  });
  return makers;
});

/** @param {number} item */
const recipesMaking = (item) => makersByItem()[item];

/** @param {number} item */
const tagsOf = (item) => guide.tags.filter(([, items]) => items.includes(item)).map(([id]) => id);

/** The items that these ids and `#tags` stand for. @param {string[]} names */
function itemsAmong(names) {
  const wanted = new Set(names);
  const tagged = new Set(guide.tags.flatMap(([id, items]) => (wanted.has(`#${id}`) ? items : [])));
  return [...guide.items.keys()].filter((item) => tagged.has(item) || wanted.has(bareId(item)));
}

/** @param {Craft} craft */
const inputsOf = (craft) => (typeof craft === "number" ? guide.recipes[craft][6] : craft.inputs);
/** @param {Craft} craft */
const outputsOf = (craft) => (typeof craft === "number" ? guide.recipes[craft][7] : craft.outputs);

/** What an output may give, the likeliest first. @param {Output} output @returns {(Face & { odds: number })[]} */
function yieldsOf([chance, pool]) {
  const total = pool.reduce((sum, [weight]) => sum + weight, 0);
  const faces = pool.map(([weight, item, count, data]) => ({ item, count, data, odds: chance * (weight / total) }));
  return faces.sort((a, b) => b.odds - a.odds);
}

/** @param {Machine} machine @returns {Example[]} */
const examplesOf = (machine) => machine.examples.map((example) => ({ machine, ...example }));

/** @param {(craft: Craft) => boolean} isWanted */
function craftsWhere(isWanted) {
  /** @type {Craft[]} */
  const found = [];
  for (let recipe = 0; recipe < guide.recipes.length; recipe++) {
    if (isWanted(recipe)) found.push(recipe);
  }
  return found.concat(guide.machines.flatMap(examplesOf).filter(isWanted));
}

/**
 * Paging asks the same question again and again.
 * @template K, V @param {(key: K) => V} answer @returns {(key: K) => V}
 */
function keepingLast(answer) {
  /** @type {{ key: K, value: V } | undefined} */
  let last;
  return (key) => (last = last?.key === key ? last : { key, value: answer(key) }).value;
}

const craftsFor = keepingLast((/** @type {number} */ item) =>
  kindOf(item)
    ? craftsWhere((craft) => thingsMade(craft).some((made) => made.item === item))
    : craftsWhere((craft) => outputsOf(craft).some((output) => output[1].some((stack) => stack[1] === item))),
);

const craftsUsing = keepingLast((/** @type {number} */ item) => {
  const isAccepted = guide.choices.map((choice) => choice[1].includes(item));
  /** @param {Craft} craft @returns {(Ingredient | Demand)[]} */
  const taken = (craft) => (kindOf(item) ? [...amountsOf(craft).needs, ...amountsOf(craft).draws] : inputsOf(craft));
  return craftsWhere((craft) => taken(craft).some((each) => isAccepted[each[0]]));
});

/** Its examples, then the recipes that it can make. */
const craftsOf = keepingLast((/** @type {Machine} */ machine) => [
  ...examplesOf(machine),
  ...craftsWhere((craft) => typeof craft === "number" && canMake(machine, guide.recipes[craft])),
]);

/** @param {RecipeRow} recipe */
const isUnordered = (recipe) => recipe[3] === "shapeless" || recipe[3] === "subset";

/** @param {Machine} machine @param {RecipeRow} recipe */
function canMake(machine, recipe) {
  const { categories, width, height } = machine;
  if (!categories.includes(recipe[2]) || !hasTanksFor(machine, recipe)) return false;
  if (recipe[3] === "rotating") return width === 3 && height === 3;
  if (isUnordered(recipe)) return recipe[6].length <= width * height;
  return recipe[6].every((each) => each[2] < width && each[3] < height);
}

/** Sorted by id. @param {Craft} craft */
function machinesFor(craft) {
  if (typeof craft !== "number") return [craft.machine];
  return guide.machines.filter((machine) => canMake(machine, guide.recipes[craft])).sort((a, b) => (a.id < b.id ? -1 : 1));
}
