// The module that mods import as "craftbox". index.d.ts documents it.

/** @import * as Api from "./index.js" */

import * as witCatalog from "craftbox:mods/catalog@1.1.0";
import * as witContext from "craftbox:mods/context@1.1.0";
import * as witEnvironment from "craftbox:mods/environment@1.1.0";
import * as witEvents from "craftbox:mods/events@1.1.0";
import * as registry from "craftbox:mods/registry@1.1.0";
import * as witStorage from "craftbox:mods/storage@1.1.0";
import * as witTanks from "craftbox:mods/tanks@1.1.0";
import * as witTimers from "craftbox:mods/timers@1.1.0";
import * as engine from "./engine.js";
import { lowerFuel, lowerMover, lowerSlotGroup, lowerTank, lowerUpgrade, named } from "./equipment.js";
import { callback, during, requirePhase, state } from "./state.js";
import { entries, fields, liftData, liftLevel, liftSlots, liftStack, liftValue, list, quantity, real, show, text, texts, toStack, whole } from "./values.js";
import { lowerData, lowerIngredient, lowerOutput, lowerValue, qualified } from "./values.js";

export { Float } from "./values.js";
export { Refused, faces, opposite, step, world } from "./world.js";

const DAMAGE_KEY = "craftbox:damage";
// Divides the parts of a phrase, as the WIT's `verdict` describes.
const SEPARATOR = "\x1f";
const ENTRY_OPTIONS = ["name", "renamedFrom", "properties"];
const ITEM_OPTIONS = [...ENTRY_OPTIONS, "maxStack", "maxDamage", "remainder", "fuel", "upgrade"];
const BLOCK_OPTIONS = [...ENTRY_OPTIONS, "slots", "tanks", "keepsContents", "movers", "faces", "conduit"];
const MACHINE_OPTIONS = [
  ...["name", "grid", "outputSlots", "categories", "processor", "automatic", "parameters", "renamedFrom"],
  ...["speed", "tanks", "slotGroups", "draws", "handler", "keepsContents", "movers", "faces"],
];
const AMOUNT_LISTS = /** @type {const} */ (["needs", "draws", "yields", "gives"]);
const RECIPE_FLAGS = /** @type {const} */ (["mirrored", "guideOnly", "fixedYield", "closed", "withoutInputs", "withoutOutputs"]);
const RECIPE_OPTIONS = [
  ...["category", "structure", "inputs", "outputs", "ticks", "priority", "dataFrom", "handler", "catalysts", "properties"],
  ...["forEach", "renamedFrom"],
  ...AMOUNT_LISTS,
  ...RECIPE_FLAGS,
];
const ITEM_CHANGES = ITEM_OPTIONS.filter((option) => option !== "renamedFrom");
const SELECTORS = /** @type {const} */ ([["id", "withId"], ["mod", "withMod"], ["category", "withCategory"], ["input", "withInput"], ["output", "withOutput"]]);
const ADDITIONS = /** @type {const} */ ([["addNeeds", "addNeed"], ["addDraws", "addDraw"], ["addYields", "addYield"], ["addGives", "addGive"]]);
const RECIPE_CHANGES = [
  ...["remove", "replaceInput", "replaceOutput", "setWeight", "setChance", "setTicks"],
  ...["removeAmounts", "replaceAmount", "setClosed", ...ADDITIONS.map(([key]) => key)],
];
const STRUCTURES = ["identical", "rotating", "shaped", "shapeless", "subset"];

/**
 * Drops the handle at once: the host limits how many are live.
 * @type {<H extends Disposable>(handle: H, describe: (handle: H) => void) => void}
 */
const withHandle = (handle, describe) => {
  try {
    describe(handle);
  } finally {
    handle[Symbol.dispose]();
  }
};

/** @param {Api.Scope} scope */
function toScope(scope) {
  if (scope !== "mod" && scope !== "machine") throw new TypeError(`a scope is "mod" or "machine", not ${show(scope)}`);
  return scope;
}

/** @type {typeof Api.init} */
export const init = (register) => {
  if (!state.isLoading) throw new Error("call init at the top level of a module");
  state.inits.push(callback(register));
};

/** @type {typeof Api.define} */
export const define = (content) => {
  requirePhase("init");
  engine.define(lowerValue(Object.fromEntries(entries(/** @type {Api.Data} */ (content)))));
};

/** @type {(handle: registry.Entry | registry.Machine, options: Api.TankOptions) => void} */
const addTanks = (handle, options) => {
  for (const { name, part } of named(options.tanks)) handle.tank(name, lowerTank(part));
  if (options.keepsContents) handle.keepsContents();
};

/** @type {(handle: registry.Entry | registry.Machine, options: Api.AutomationOptions) => void} */
const addAutomation = (handle, options) => {
  for (const { name, part } of named(options.movers)) handle.mover(name, lowerMover(part));
  for (const { name, part } of named(options.faces)) handle.faces(name, texts(part, "a part's faces"));
};

/** @type {(add: () => registry.Entry, options: Api.ItemOptions & Api.BlockOptions) => void} */
const addEntry = (add, { name, renamedFrom = [], properties = {}, maxStack, maxDamage, remainder, slots, ...rest }) => {
  requirePhase("init");
  withHandle(add(), (handle) => {
    if (name !== undefined) handle.name(text(name, "a name"));
    for (const id of list(renamedFrom, "renamedFrom")) handle.renamedFrom(text(id, "an id"));
    for (const [key, value] of entries(properties)) handle.property(text(key, "a key"), lowerValue(value));
    if (maxStack !== undefined) handle.maxStack(whole(maxStack, "maxStack"));
    if (maxDamage !== undefined) handle.maxDamage(whole(maxDamage, "maxDamage"));
    if (remainder !== undefined) handle.remainder(text(remainder, "remainder"));
    if (slots !== undefined) handle.slots(whole(slots, "slots"));
    if (rest.fuel !== undefined) handle.fuel(lowerFuel(rest.fuel));
    if (rest.upgrade !== undefined) handle.upgrade(lowerUpgrade(rest.upgrade));
    addTanks(handle, rest);
    addAutomation(handle, rest);
    if (rest.conduit !== undefined) {
      const { kind, rate } = fields(rest.conduit, "a conduit", ["kind", "rate"]);
      handle.conduit(text(kind, "a conduit's kind"), quantity(rate, "a conduit's rate"));
    }
  });
};

/** @type {typeof Api.item} */
export const item = (id, options = {}) =>
  addEntry(() => registry.addItem(text(id, "an id")), fields(options, "an item's options", ITEM_OPTIONS));

/** @type {typeof Api.block} */
export const block = (id, options = {}) =>
  addEntry(() => registry.addBlock(text(id, "an id")), fields(options, "a block's options", BLOCK_OPTIONS));

/** @type {typeof Api.entry} */
export const entry = (kind, id, options = {}) =>
  addEntry(() => registry.addEntry(text(kind, "a kind"), text(id, "an id")), fields(options, "an entry's options", ENTRY_OPTIONS));

/** @type {typeof Api.tag} */
export const tag = (id, members) => {
  requirePhase("init");
  registry.addToTag(text(id, "an id"), list(members, "a tag's members").map((member) => text(member, "a tag's member")));
};

/** @type {typeof Api.tagOfKind} */
export const tagOfKind = (kind, id, members) => {
  requirePhase("init");
  registry.addToTagOfKind(text(kind, "a kind"), text(id, "an id"), texts(list(members, "a tag's members"), "a tag's members"));
};

/** @type {typeof Api.category} */
export const category = (id, name) => {
  requirePhase("init");
  registry.addCategory(text(id, "an id"), text(name, "a name"));
};

/** @type {typeof Api.machine} */
export const machine = (id, options = {}) => {
  requirePhase("init");
  fields(options, "a machine's options", MACHINE_OPTIONS);
  const { name, grid, outputSlots, categories = [], parameters = {}, renamedFrom = [] } = options;
  withHandle(registry.addMachine(text(id, "an id")), (handle) => {
    if (name !== undefined) handle.name(text(name, "a name"));
    if (grid !== undefined) handle.grid(whole(list(grid, "grid")[0], "a grid's width"), whole(grid[1], "a grid's height"));
    if (outputSlots !== undefined) handle.outputSlots(whole(outputSlots, "outputSlots"));
    for (const made of list(categories, "categories")) handle.category(text(made, "a category"));
    if (options.processor !== undefined) handle.processor(text(options.processor, "processor"));
    if (options.automatic) handle.automatic();
    for (const [key, value] of entries(parameters)) handle.parameter(text(key, "a key"), lowerValue(value));
    for (const old of list(renamedFrom, "renamedFrom")) handle.renamedFrom(text(old, "an id"));
    if (options.speed !== undefined) handle.speed(real(options.speed, "speed"));
    addTanks(handle, options);
    for (const group of named(options.slotGroups)) handle.slotGroup(group.name, lowerSlotGroup(group.part));
    addAutomation(handle, options);
    for (const amount of texts(options.draws, "draws")) handle.draws(amount);
    if (options.handler !== undefined) handle.handler(text(options.handler, "handler"));
  });
};

/** The first option that a recipe lacks. One with amounts may do without items. @param {Api.RecipeOptions} options */
function missingOption(options) {
  const hasAmounts = AMOUNT_LISTS.some((key) => options[key]?.length);
  const takesItems = options.inputs !== undefined || !(hasAmounts || options.withoutInputs);
  if (options.category === undefined) return "category";
  if (takesItems && options.structure === undefined) return "structure";
  if (takesItems && options.inputs === undefined) return "inputs";
  return options.outputs === undefined && !hasAmounts && !options.withoutOutputs ? "outputs" : undefined;
}

/** @type {typeof Api.recipe} */
export const recipe = (id, options) => {
  requirePhase("init");
  fields(options, "a recipe's options", RECIPE_OPTIONS);
  const { structure = "shapeless", inputs = [], outputs = [], ticks, priority, dataFrom, properties = {} } = options;
  const missing = missingOption(options);
  if (missing) throw new TypeError(`the recipe "${id}" needs the option ${missing}`);
  if (!STRUCTURES.includes(structure)) throw new TypeError(`"${structure}" is no structure; there are ${STRUCTURES.join(", ")}`);
  list(/** @type {unknown[]} */ (inputs), "inputs");
  const rows = /** @type {Api.Ingredient[][]} */ (Array.isArray(inputs[0]) ? inputs : [inputs]);
  withHandle(registry.addRecipe(text(id, "an id"), text(options.category, "category"), structure), (handle) => {
    for (const row of options.inputs ? rows : []) handle.row(list(row, "a row of inputs").map(lowerIngredient));
    for (const output of list(outputs, "outputs")) handle.output(lowerOutput(output));
    if (ticks !== undefined) handle.ticks(whole(ticks, "ticks"));
    if (priority !== undefined) handle.priority(whole(priority, "priority", -(2 ** 31), 2 ** 31 - 1));
    for (const flag of RECIPE_FLAGS) if (options[flag]) handle[flag]();
    for (const key of AMOUNT_LISTS) for (const amount of texts(options[key], key)) handle[key](amount);
    for (const amount of texts(options.catalysts, "catalysts")) handle.catalyst(amount);
    for (const [key, value] of entries(properties)) handle.property(text(key, "a key"), lowerValue(value));
    if (options.forEach !== undefined) handle.forEach(text(options.forEach, "forEach"));
    for (const old of texts(options.renamedFrom, "renamedFrom")) handle.renamedFrom(old);
    if (dataFrom !== undefined) handle.dataFrom(whole(dataFrom, "dataFrom"));
    if (options.handler !== undefined) handle.handler(text(options.handler, "handler"));
  });
};

/** @type {typeof Api.editRecipes} */
export const editRecipes = (selector, changes) => {
  requirePhase("init");
  fields(selector, "a selector", SELECTORS.map(([key]) => key));
  fields(changes, "an edit", RECIPE_CHANGES);
  const { remove, replaceInput = {}, replaceOutput = {}, setWeight = {}, setChance = {}, setTicks } = changes;
  withHandle(registry.editRecipes(), (edit) => {
    for (const [key, method] of SELECTORS.filter(([name]) => name in selector)) {
      const names = [selector[key]].flat();
      if (names.length === 0) throw new TypeError(`${key} is an empty list, which would select nothing`);
      for (const name of names) edit[method](text(name, key));
    }
    if (remove) edit.remove();
    for (const [old, put] of entries(replaceInput)) edit.replaceInput(text(old, "an item"), text(put, "a replacement"));
    for (const [old, put] of entries(replaceOutput)) edit.replaceOutput(text(old, "an item"), text(put, "a replacement"));
    for (const [id, weight] of entries(setWeight)) edit.setWeight(text(id, "an item"), whole(weight, "a weight"));
    for (const [id, chance] of entries(setChance)) {
      if (typeof chance !== "number") throw new TypeError(`a chance must be a number, not ${show(chance)}`);
      edit.setChance(text(id, "an item"), chance);
    }
    if (setTicks !== undefined) edit.setTicks(whole(setTicks, "setTicks"));
    const { removeAmounts, replaceAmount = {}, setClosed } = changes;
    for (const id of texts(removeAmounts, "removeAmounts")) edit.removeAmount(id);
    for (const [old, put] of entries(replaceAmount)) edit.replaceAmount(text(old, "an id"), text(put, "a replacement"));
    for (const [key, method] of ADDITIONS) for (const amount of texts(changes[key], key)) edit[method](amount);
    if (setClosed !== undefined) edit.setClosed(Boolean(setClosed));
  });
};

/** @type {typeof Api.editItem} */
export const editItem = (id, changes) =>
  addEntry(() => registry.editItem(text(id, "an id")), fields(changes, "an item's changes", ITEM_CHANGES));

/** @type {typeof Api.removeFromTag} */
export const removeFromTag = (id, members) => {
  requirePhase("init");
  registry.removeFromTag(text(id, "an id"), list(members, "a tag's members").map((member) => text(member, "a tag's member")));
};

/** @type {typeof Api.addToMachine} */
export const addToMachine = (id, added) => {
  requirePhase("init");
  registry.addToMachine(text(id, "a machine"), text(added, "a category"));
};

/** @type {typeof Api.addMachineTank} */
export const addMachineTank = (id, name, tank) => {
  requirePhase("init");
  registry.addMachineTank(text(id, "a machine"), text(name, "a name"), lowerTank(tank));
};

/** @type {typeof Api.addMachineDraw} */
export const addMachineDraw = (id, amount) => {
  requirePhase("init");
  registry.addMachineDraw(text(id, "a machine"), text(amount, "an amount"));
};

/** @type {typeof Api.setMachineSpeed} */
export const setMachineSpeed = (id, speed) => {
  requirePhase("init");
  registry.setMachineSpeed(text(id, "a machine"), real(speed, "a speed"));
};

/** @type {typeof Api.setMachineHandler} */
export const setMachineHandler = (id, name) => {
  requirePhase("init");
  registry.setMachineHandler(text(id, "a machine"), text(name, "a handler"));
};

/** @type {typeof Api.setOdds} */
export const setOdds = (odds, stack, weight) => {
  requirePhase("init");
  registry.setOdds(text(odds, "an id"), text(stack, "an item"), whole(weight, "a weight"));
};

/** @type {(name: "renameCategory" | "renameTag" | "renameDataKey") => (former: string, present: string) => void} */
const renamer = (name) => (former, present) => {
  requirePhase("init");
  registry[name](text(former, "an id"), text(present, "an id"));
};

export const renameCategory = renamer("renameCategory");
export const renameTag = renamer("renameTag");
export const renameDataKey = renamer("renameDataKey");

/** @type {typeof Api.processor} */
export const processor = (name, plan, options = {}) => {
  requirePhase("init");
  const { examples = [], odds } = fields(options, "a processor's options", ["examples", "odds"]);
  state.processors.set(name, callback(plan));
  withHandle(registry.addProcessor(text(name, "a name")), (handle) => {
    for (const example of list(examples, "examples")) {
      const { inputs, outputs } = fields(example, "an example", ["inputs", "outputs"]);
      handle.example(list(inputs, "inputs").map(lowerIngredient), list(outputs, "outputs").map(lowerOutput));
    }
    for (const each of named(odds)) {
      const { inputs, pool } = fields(each.part, "odds", ["inputs", "pool"]);
      handle.odds(each.name, list(inputs, "inputs").map(lowerIngredient), lowerOutput({ pool }).choices);
    }
  });
};

/** @type {typeof Api.handler} */
export const handler = (name, amend) => {
  requirePhase("init");
  state.handlers.set(name, callback(amend));
  registry.addHandler(text(name, "a name"));
};

/** @type {typeof Api.command} */
export const command = (name, help, run) => {
  requirePhase("init");
  state.commands.set(name, callback(run));
  registry.addCommand(text(name, "a name"), text(help, "a command's help"));
};

/** @type {typeof Api.offer} */
export const offer = (name, answer) => {
  requirePhase("init");
  state.functions.set(name, callback(answer));
  registry.addFunction(text(name, "a name"));
};

/** @type {typeof Api.events} */
export const events = {
  ...during("init", { declare: (/** @type {string} */ id) => registry.addEvent(text(id, "an id")) }),
  emit(id, data) {
    requirePhase("play");
    witEvents.emit(text(id, "an id"), lowerData(data));
  },
};

/** @type {typeof Api.phrase} */
export const phrase = (fallback, key, values = {}) => {
  const pairs = entries(values).map(([name, value]) => `${name}=${value}`);
  const parts = [text(fallback, "a phrase's text"), text(key, "a key"), ...pairs];
  return parts.map((part) => part.replaceAll(SEPARATOR, " ")).join(SEPARATOR);
};

/** @type {typeof Api.damage} */
export const damage = ({ data }) => {
  const value = data[DAMAGE_KEY];
  const isInteger = typeof value === "bigint" || Number.isSafeInteger(value);
  return isInteger ? Math.min(Math.max(Number(value), 0), 2 ** 32 - 1) : 0;
};

/** @type {typeof Api.withDamage} */
export const withDamage = (stack, amount) => {
  const original = toStack(stack);
  /** @type {Api.Data} */
  const data = { ...original.data, [DAMAGE_KEY]: whole(amount, "damage") };
  if (data[DAMAGE_KEY] === 0) delete data[DAMAGE_KEY];
  return { ...original, data };
};

/** @type {(name: string) => (hook: Function) => void} */
const subscriber = (name) => (hook) => {
  state.hooks.push({ name, run: callback(hook) });
  registry.subscribe(name);
};

/**
 * The host calls the mod once for all of a hook's functions, and those may have different filters.
 * @type {(name: string, hook: Function, blocks: string[] | null, items?: string[] | null) => void}
 */
const listenFor = (name, hook, blocks, items = null) => {
  const run = callback(hook);
  const isAbout = (/** @type {string | null} */ id, /** @type {string[] | null} */ names) =>
    names === null || (id !== null && witCatalog.isAmong(id, names));
  /** @param {unknown[]} parameters */
  const filtered = (...parameters) => {
    const held = items && /** @type {Api.ItemUse} */ (parameters[0]).held.item;
    return isAbout(held, items) && isAbout(witContext.block(), blocks) ? run(...parameters) : undefined;
  };
  state.hooks.push({ name, run: filtered });
};

/** @type {(blocks: string[] | null) => Api.BlockHooks["onUse"]} */
const useSubscriber = (blocks) => (items, hook) => {
  const names = list(items, "items").length > 0 ? texts(items, "items") : null;
  listenFor("use", hook, blocks, names);
  registry.subscribeUse(names, blocks);
};

/** @type {typeof Api.hooks.forBlocks} */
const forBlocks = (names) => {
  const blocks = texts(list(names, "blocks"), "blocks");
  /** @type {(name: string) => (hook: Function) => void} */
  const narrowed = (name) => (hook) => {
    listenFor(name, hook, blocks);
    registry.subscribeFor(name, blocks);
  };
  return during("init", {
    beforeCraft: narrowed("before-craft"),
    afterCraft: narrowed("after-craft"),
    beforePlace: narrowed("before-place"),
    afterPlace: narrowed("after-place"),
    beforeBreak: narrowed("before-break"),
    afterBreak: narrowed("after-break"),
    access: narrowed("access"),
    onUse: useSubscriber(blocks),
    onNeighbour(/** @type {Function} */ hook) {
      listenFor("neighbour", hook, blocks);
      registry.subscribeNeighbours(blocks);
    },
  });
};

/** @type {typeof Api.hooks} */
export const hooks = during("init", {
  checkInventory: subscriber("check-inventory"),
  beforeCraft: subscriber("before-craft"),
  afterCraft: subscriber("after-craft"),
  beforePlace: subscriber("before-place"),
  afterPlace: subscriber("after-place"),
  beforeBreak: subscriber("before-break"),
  afterBreak: subscriber("after-break"),
  access: subscriber("access"),
  onUse: useSubscriber(null),
  forBlocks,
  onTimer(name, hook) {
    state.timers.push({ name, run: callback(hook) });
  },
  every(ticks, name, hook) {
    const period = whole(ticks, "ticks", 1);
    if (!state.periods.has(text(name, "a name"))) state.periods.set(name, period);
    // The host keeps one period for each name, so another period needs a name of its own.
    const own = state.periods.get(name) === period ? name : `${name} (every ${period})`;
    state.timers.push({ name: own, run: callback(hook) });
    registry.every(period, own);
  },
  onEvent(id, hook) {
    const name = qualified(text(id, "an id"));
    state.events.push({ name, run: callback(hook) });
    registry.subscribeEvent(id);
  },
  onMigrate(hook) {
    state.hooks.push({ name: "migrate", run: callback(hook) });
  },
  onMigrateItem(hook) {
    state.hooks.push({ name: "migrate-item", run: callback(hook) });
    registry.migrateItems();
  },
});

/** @type {typeof Api.environment} */
export const environment = during(undefined, {
  modId: witEnvironment.modId,
  modVersion: (id) => witEnvironment.modVersion(text(id, "an id")) ?? undefined,
  setting: (name) => liftValue(witEnvironment.setting(text(name, "a name"))),
  asset: (path) => witEnvironment.asset(text(path, "a path")) ?? undefined,
});

/** @type {typeof Api.catalog} */
export const catalog = during("play", {
  maxStack: (id) => witCatalog.maxStack(text(id, "an id")) ?? undefined,
  maxDamage: (id) => witCatalog.maxDamage(text(id, "an id")) ?? undefined,
  hasTag: (id, tagId) => witCatalog.hasTag(text(id, "an id"), text(tagId, "a tag")),
  isAmong: (id, names) => witCatalog.isAmong(text(id, "an id"), texts(list(names, "names"), "names")),
  tagItems: (id) => witCatalog.tagItems(text(id, "a tag")),
  odds: (id) => witCatalog.odds(text(id, "an id")).map(([weight, stack]) => [weight, liftStack(stack)]),
  property: (kind, id, name) => liftValue(witCatalog.property(text(kind, "a kind"), text(id, "an id"), text(name, "a name"))),
});

/** @param {number | bigint} below */
function random(below) {
  if (typeof below !== "bigint") {
    return Number(witContext.random(BigInt(whole(below, "random's bound", 1, Number.MAX_SAFE_INTEGER))));
  }
  if (below < 1n || below >= 2n ** 64n) throw new RangeError(`random's bound must be from 1 to 2 ** 64 - 1, not ${below}`);
  return witContext.random(below);
}

/** @type {typeof Api.context.draw} */
const draw = (choices) => {
  const weights = list(choices, "choices").map((choice) => whole(choice[0], "a weight"));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (total === 0) return undefined;
  let roll = Number(random(total));
  return choices[weights.findIndex((weight) => (roll -= weight) < 0)][1];
};

/** @type {(identity: Wit.Identity | null) => Api.Identity | undefined} */
const liftIdentity = (identity) => (identity ? { ...identity, faction: identity.faction ?? undefined } : undefined);

/** @type {typeof Api.context} */
export const context = during("play", {
  tick: () => Number(witContext.tick()),
  block: () => witContext.block() ?? undefined,
  position: () => witContext.position() ?? undefined,
  parameter: (name) => liftValue(witContext.parameter(text(name, "a name"))),
  actor: () => liftIdentity(witContext.actor()),
  owner: () => liftIdentity(witContext.owner()),
  builder: () => liftIdentity(witContext.builder()),
  random: /** @type {typeof Api.context.random} */ (random),
  draw,
  slotGroup(name) {
    const slots = witContext.slotGroup(text(name, "a name"));
    return slots ? liftSlots(slots) : undefined;
  },
  wait: (reason) => void witContext.wait(text(reason, "a reason")),
  pass: () => void witContext.pass(),
  call(name, data) {
    text(name, "a name");
    const nodes = lowerData(data);
    try {
      return liftData(witContext.call(name, nodes));
    } catch (error) {
      // The host's reason is the payload of the bindings' error.
      throw new Error(String(Object(error).payload ?? error), { cause: error });
    }
  },
});

/** @type {typeof Api.storage} */
export const storage = during("play", {
  get: (scope, key) => liftValue(witStorage.get(toScope(scope), text(key, "a key"))),
  set: (scope, key, value) => witStorage.set(toScope(scope), text(key, "a key"), lowerValue(value)),
  remove: (scope, key) => witStorage.remove(toScope(scope), text(key, "a key")),
  keys: (scope, prefix = "") => witStorage.keys(toScope(scope), text(prefix, "a prefix")),
});

/** @type {typeof Api.timers} */
export const timers = during("play", {
  start: (scope, name, ticks) => witTimers.start(toScope(scope), text(name, "a name"), whole(ticks, "ticks", 1)),
  cancel: (scope, name) => witTimers.cancel(toScope(scope), text(name, "a name")),
});

/** @type {typeof Api.tanks} */
export const tanks = during("play", {
  names: () => witTanks.names(),
  get(name) {
    const level = witTanks.get(text(name, "a name"));
    return level ? liftLevel(level) : undefined;
  },
  drain: (name, most) => Number(witTanks.drain(text(name, "a name"), quantity(most, "an amount"))),
  fill: (name, id, most) => Number(witTanks.fill(text(name, "a name"), text(id, "an id"), quantity(most, "an amount"))),
});
