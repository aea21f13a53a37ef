// Uses every function of the WIT, and must behave exactly like tests/guests/tour.

/** @import { Amend, Identity, ItemUse, Plan, Scope, Slots } from "craftbox" */

import { addMachineDraw, addMachineTank, addToMachine, editItem, editRecipes, removeFromTag, setMachineHandler, setMachineSpeed } from "craftbox";
import { block, catalog, category, context, entry, environment, handler, hooks, init, item } from "craftbox";
import { machine, processor, recipe, storage, tag, tagOfKind, tanks, timers } from "craftbox";
import { phrase, renameCategory, renameDataKey, renameTag, setOdds } from "craftbox";
import { Refused, command, events, offer, opposite, step, world } from "craftbox";

init(() => {
  define();
  defineWorks();
  defineSieve();
  subscribe();
  subscribeAgain();
  processor("report", report, {
    examples: [{ inputs: ["2 base:stone | #base:logs"], outputs: [{ item: "base:paper", chance: 0.5 }] }],
  });
  handler("amend", amend);
  processor("pump", pump);
  handler("gauge", gauge);
  subscribeToActs();
});

function define() {
  item("saw", { name: "Saw", maxDamage: 9, renamedFrom: ["old_saw"], properties: { sharp: true } });
  item("jar", { maxStack: 4, remainder: "base:bowl" });
  block("crate", { name: "Crate", slots: 3 });
  entry("creature", "elk", { properties: { legs: 4 } });
  tag("tools", ["saw", "jar", "#base:copper", "#base:logs"]);
  category("sawing", "Sawing");
  machine("desk", {
    name: "Desk",
    grid: [2, 2],
    outputSlots: 3,
    categories: ["sawing"],
    processor: "report",
    parameters: { tier: 3 },
    renamedFrom: ["old_desk"],
  });
  machine("robot", { automatic: true, processor: "report" });

  recipe("cut", {
    category: "sawing",
    structure: "shaped",
    inputs: [
      ["#base:logs", { item: "saw", wear: 2 }],
      ["", { item: "jar", data: { "tour:lid": true }, keep: true }],
    ],
    outputs: [
      { item: "base:stick", count: 2, data: { "tour:cut": "fine" } },
      { pool: [[3, "base:coal"], [1, "2 base:flint"]], chance: 0.5 },
    ],
    mirrored: true,
    ticks: 3,
    priority: -1,
    dataFrom: 0,
  });
  recipe("shown", { category: "sawing", structure: "identical", inputs: ["jar"], outputs: ["saw"], guideOnly: true });
  recipe("handled", {
    category: "sawing",
    structure: "subset",
    inputs: ["base:sugar"],
    outputs: ["base:cake"],
    handler: "amend",
  });

  editRecipes({ id: ["base:torch", "base:hammer"] }, { remove: true });
  editRecipes(
    { mod: "tour", category: "sawing", input: "base:oak_log", output: "base:coal" },
    {
      replaceInput: { "#base:logs": "base:oak_log | base:paper" },
      replaceOutput: { "base:stick": "3 base:string" },
      setWeight: { "base:coal": 7 },
      setChance: { "base:flint": 0.25 },
      setTicks: 4,
    },
  );
  removeFromTag("tools", ["jar", "#base:logs"]);
  editItem("base:string", { name: "Twine", maxStack: 8 });
  addToMachine("base:furnace", "sawing");
}

/** Tanks, slot groups, and the recipes and edits that use them. */
function defineWorks() {
  entry("fluid", "steam");
  tagOfKind("fluid", "wet", ["steam", "base:water"]);
  item("peat", { fuel: { category: "solid", gives: "40 base:power", leaves: "base:salt" } });
  item("cog", { upgrade: { category: "cogs", speed: 0.5, draw: 0.25, extraYield: 0.125, onlyWith: "hot" } });
  editItem("base:paper", { fuel: { category: "solid", gives: "3 base:power" } });
  editItem("base:quartz", { upgrade: { speed: 1 } });
  block("vat", { tanks: { held: { kind: "fluid", capacity: 5e9, role: "store", filter: ["#wet"] } }, keepsContents: true });
  block("duct", { conduit: { kind: "fluid", rate: 5e9 } });
  block("chute", {
    slots: 2,
    movers: { drop: { amount: 3, from: ["self", "back"], to: ["down"], every: 4, filter: ["base:stone"], except: ["base:coal"] } },
    faces: { slots: ["up", "sides"] },
  });
  machine("still", {
    movers: { vent: { amount: 5e9, kind: "fluid", to: ["up"] } },
    faces: { cogs: ["front"] },
    categories: ["boiling"],
    processor: "pump",
    handler: "gauge",
    speed: 2,
    tanks: {
      water: { kind: "fluid", capacity: 100, role: "store", filter: ["base:water"] },
      steam: { kind: "fluid", capacity: 5e9, role: "output" },
    },
    slotGroups: { cogs: { role: "upgrade", slots: 2, categories: ["cogs"] } },
    keepsContents: true,
  });
  machine("engine", {
    categories: ["burning"],
    tanks: {
      power: { kind: "energy", capacity: 50, role: "input" },
      steam: { kind: "fluid", capacity: 50, role: "input" },
      water: { kind: "fluid", capacity: 50, role: "output" },
    },
    slotGroups: { fuel: { role: "fuel", categories: ["solid"] }, blade: { role: "tool", filter: ["saw"], wear: 2 } },
    draws: ["2 base:power"],
  });

  const structure = "shapeless";
  recipe("melt", { category: "boiling", structure, inputs: ["base:salt"], yields: ["30 base:water"], priority: 1 });
  recipe("boil", {
    category: "boiling",
    structure,
    inputs: ["base:salt"],
    needs: ["10 base:water"],
    yields: ["20 steam"],
    properties: { hot: true },
  });
  recipe("condense", { category: "burning", draws: ["2 #wet"], gives: ["1 base:water"], ticks: 4, closed: true, fixedYield: true });
  recipe("breed", { category: "burning", structure, inputs: ["peat"], outputs: ["3 peat"], catalysts: ["peat"], ticks: 6 });
  recipe("drill", { category: "burning", outputs: ["base:gravel"], withoutInputs: true, ticks: 9 });
  recipe("burn", { category: "burning", structure, inputs: ["base:stick"], withoutOutputs: true, ticks: 1 });

  editRecipes({ id: "breed" }, { addNeeds: ["3 steam"], addDraws: ["4 base:power"], addYields: ["5 base:water"], setClosed: true });
  editRecipes({ id: "drill" }, { addGives: ["6 base:water"] });
  editRecipes({ id: "condense" }, { removeAmounts: ["base:water"], setClosed: false });
  editRecipes({ id: "boil" }, { replaceAmount: { steam: "25 steam" } });
  addMachineTank("engine", "spare", { kind: "fluid", capacity: 7, role: "input" });
  addMachineDraw("engine", "1 steam");
  setMachineSpeed("engine", 0.5);
  setMachineHandler("engine", "amend");
}

/** A pattern, renames, odds and the migration of items. */
function defineSieve() {
  tag("ores/iron", ["base:iron_ore"]);
  tag("ores/stone", ["base:stone"]);
  tag("old_bits", ["base:iron_nugget", "base:gold_nugget"]);
  renameTag("old_bits", "bits/iron");
  renameCategory("old_sifting", "sifting");
  renameDataKey("old_grit", "grit");
  machine("sieve", { categories: ["sifting"], processor: "sift" });
  recipe("sift", {
    category: "old_sifting",
    structure: "shapeless",
    forEach: "ores/*",
    inputs: ["#ores/*"],
    outputs: [{ item: "#bits/*", count: 2, data: { "tour:old_grit": 1 } }],
    renamedFrom: ["old_sift"],
  });

  const coal = { item: "base:coal", count: 2, data: { "tour:grit": 2 } };
  processor("sift", sift, { odds: { finds: { inputs: ["base:wheat"], pool: [[3, "base:flint"], [1, coal]] } } });
  setOdds("finds", "base:flint", 5);
  setOdds("finds", "3 base:string", 2);
  hooks.onMigrateItem((previous, id, data) => {
    if ("tour:grit" in data) data["tour:grit"] = `${id} from ${previous}`;
  });
}

/** Turns wheat into all that its odds hold, each with its weight. @type {Plan} */
const sift = (slots) => {
  const slot = slots.slotOf("base:wheat");
  if (slot === undefined) return;
  const finds = [...catalog.odds("finds"), ...catalog.odds("absent")];
  const produce = finds.map(([weight, stack]) => ({ ...stack, data: { ...stack.data, "tour:weight": weight } }));
  return { consume: [{ slot }], produce };
};

/** @param {string} name */
function level(name) {
  const tank = tanks.get(name);
  return tank ? [tank.kind, tank.capacity, tank.id ?? false, tank.amount, tank.room] : false;
}

/** @param {string} name */
function group(name) {
  return context.slotGroup(name)?.map((stack) => stack?.item ?? false) ?? false;
}

/** Turns stone into paper that tells of the tanks and the cogs, and water into steam. @type {Plan} */
const pump = (slots) => {
  const slot = slots.slotOf("base:stone");
  if (slot === undefined) return;
  if (tanks.drain("water", 15) < 15) return context.wait("too dry");
  const filled = tanks.fill("steam", "steam", 6e9);
  const facts = [filled, tanks.names(), level("water"), level("steam"), level("absent"), group("cogs"), group("absent")];
  return { consume: [{ slot }], produce: [{ item: "base:paper", data: { "tour:facts": facts } }] };
};

/** Lets salt melt only while there is little water. @type {Amend} */
const gauge = (id) => {
  if (id === "tour:melt" && (tanks.get("water")?.amount ?? 0) >= 20) context.pass();
};

/** @param {Identity | undefined} identity */
function names(identity) {
  return identity ? [String(identity.id), identity.name, identity.faction ?? false] : false;
}

/** The tick, block, position, actor, owner and builder; `false` for what is absent. */
function situation() {
  const at = context.position();
  const people = [context.actor(), context.owner(), context.builder()].map(names);
  return [context.tick(), context.block() ?? false, at ? [at.x, at.y, at.z] : false, ...people];
}

/** @param {Scope} scope */
function count(scope) {
  const next = Number(storage.get(scope, "count") ?? 0) + 1;
  storage.set(scope, "count", next);
  return next;
}

function callAbsent() {
  try {
    return context.call("base:absent", { "tour:x": 1 });
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}

/** Turns stone into paper that holds all that it can find out. @type {Plan} */
const report = (slots) => {
  const slot = slots.slotOf("base:stone");
  if (slot === undefined) return;
  console.log(`reporting on slot ${slot}`);
  storage.set("mod", "scratch", 1);
  storage.remove("mod", "scratch");
  timers.start("machine", "ring", 5);
  timers.start("mod", "ring", 1);
  timers.cancel("mod", "ring");
  const facts = [
    environment.modId(),
    environment.modVersion("base") ?? false,
    environment.modVersion("absent") ?? false,
    environment.setting("nested") ?? false,
    environment.asset("greeting.txt") ?? false,
    environment.asset("absent") ?? false,
    catalog.maxStack("jar") ?? false,
    catalog.maxDamage("absent") ?? false,
    catalog.hasTag("saw", "#tools"),
    catalog.tagItems("tools"),
    catalog.property("creature", "elk", "legs") ?? false,
    context.parameter("tier") ?? false,
    context.random(1000),
    callAbsent(),
    count("mod"),
    count("machine"),
    storage.keys("machine", "c"),
    situation(),
  ];
  const paper = { item: "base:paper", data: { ...slots[slot]?.data, "tour:facts": facts } };
  return { consume: [{ slot }], produce: [paper], ticks: 2 };
};

/** @type {Amend} */
const amend = (id, slots, planned) => {
  if (slots.slotOf("base:salt") !== undefined) return { refuse: phrase(`no salt in ${id}`, "no-salt", { recipe: id, most: 0 }) };
  const slot = slots.slotOf("base:coal");
  if (slot === undefined) return;
  return { ...planned, consume: [...planned.consume, { slot }], produce: [...planned.produce, "base:torch"] };
};

/**
 * @param {boolean} condition
 * @param {string} reason
 */
function refuseIf(condition, reason) {
  return condition ? { refuse: reason } : undefined;
}

function subscribe() {
  hooks.checkInventory(({ slots, incoming, capacity, needed }) => {
    if (incoming.item === "base:diamond") return "cannot-carry-more";
    const hasSaw = slots.slotOf("saw") !== undefined;
    return incoming.item === "base:cake" && needed <= capacity + 1 && hasSaw ? "can-carry-more" : "default";
  });
  hooks.beforeCraft((id, slots, planned) =>
    refuseIf(id === "base:bowl" && slots.filled().length === 3 && planned.produce[0].count === 4, "no bowls"),
  );
  hooks.beforePlace(() => refuseIf(context.block() === "base:gravel", "no gravel"));
  hooks.beforeBreak(() => refuseIf(context.block() === "base:armor_block", "too hard"));
  hooks.access((action) => refuseIf(action === "take" && context.block() === "tour:crate", "sealed"));
  hooks.afterCraft((id, produced) => storage.set("mod", "crafted", [id ?? false, produced[0]?.item ?? false]));
  hooks.afterPlace(() => storage.set("mod", "placed", situation()));
  hooks.afterBreak(() => storage.set("mod", "broken", situation()));
  hooks.onTimer("ring", () => storage.set("machine", "rang", situation()));
  hooks.every(10, "ten", () => storage.set("mod", "ten", context.tick()));
  hooks.onEvent("base:player_joined", (data) => ({ "tour:echo": data }));
  hooks.onMigrate((previous) => storage.set(context.block() ? "machine" : "mod", "from", previous));
}

/** Second functions for hooks, timers and an event. They run after the first ones. */
function subscribeAgain() {
  hooks.checkInventory(({ incoming }) => {
    if (incoming.item === "base:diamond") return "can-carry-more";
    return incoming.item === "base:quartz" ? "cannot-carry-more" : "default";
  });
  hooks.beforePlace(() => refuseIf(["base:gravel", "base:chest"].includes(context.block() ?? ""), "second thoughts"));
  hooks.afterBreak(() => storage.set("mod", "second", storage.get("mod", "broken") !== undefined));
  hooks.onTimer("ring", () => storage.set("mod", "rang", storage.get("machine", "rang") !== undefined));
  hooks.every(4, "ten", () => storage.set("mod", "four", context.tick()));
  hooks.onEvent("base:player_joined", () => ({ "tour:second": true }));
}

/** The part that reads and changes the world, and that other mods and players call. */
function subscribeToActs() {
  item("wand");
  block("bell");
  const bellOrPlanks = hooks.forBlocks(["bell", "#base:planks"]);
  bellOrPlanks.beforePlace(() => refuseIf((context.position()?.y ?? 0) < 0, "too deep"));
  bellOrPlanks.onNeighbour((face) => storage.set("mod", "neighbour", [face, situation()]));
  hooks.forBlocks(["bell"]).onUse([], ring);
  hooks.onUse(["wand"], ({ held, slot, face }) =>
    face ? `${held.count} ${held.item} from slot ${slot} on ${face}` : { refuse: "touch a face" },
  );
  events.declare("rung");
  hooks.onEvent("rung", (data) => storage.set("mod", "rung", [data, situation()]));
  command("survey", "Lists what is here", survey);
  command("shuffle", "Makes every kind of request", shuffle);
  offer("echo", (caller, echo) => (Object.keys(echo).length > 0 ? { "base:text": caller, echo } : { refuse: "nothing to echo" }));
}

/** Any item but the wand rings a bell. For the wand it passes, which takes its gift back. @param {ItemUse} use */
function ring({ held }) {
  world.give("inventory", "base:gold_nugget");
  if (catalog.isAmong(held.item, ["wand"])) return;
  events.emit("rung", { with: held.item });
  return "";
}

/** @param {Slots} slots */
function items(slots) {
  const stacks = slots.filled().map(({ slot, stack }) => `${slot}=${stack.count} ${stack.item}`);
  return `${slots.length}[${stacks.join(" ")}]`;
}

/** @param {string[]} words */
function survey(words) {
  if (words.length === 1 && words[0] === "badly") throw new Error("it fails on purpose");
  const at = context.position();
  if (!at) return { refuse: "point at something" };
  const inventory = world.inventory();
  if (!inventory) return { refuse: "no inventory" };
  const parts = [words.join("+"), items(inventory)];
  const [placed, contents] = [world.blockAt(at), world.contentsAt(at)];
  if (placed) parts.push(`${placed.id} ${placed.facing} ${placed.isOwn}`);
  if (contents) {
    parts.push(items(contents.inputs), items(contents.outputs));
    for (const [name, slots] of Object.entries(contents.slotGroups)) parts.push(`${name} ${items(slots)}`);
    for (const [name, tank] of Object.entries(contents.tanks)) parts.push(`${name} ${tank.amount}/${tank.capacity}`);
  }
  return parts.join("; ");
}

/** For a still with water in it, a vat to its east, and a bell in the first slot of the inventory. */
function shuffle() {
  const still = context.position();
  if (!still) return { refuse: "point at a still" };
  const [vat, above] = [step(still, "east"), step(still, "up")];
  world.give("inventory", "base:cake");
  world.undo();
  world.give("inventory", { item: "base:stick", count: 5, data: { mark: true } });
  const moved = world.moveItems("inventory", { of: still, slot: 0 }, 3, "base:stick");
  const taken = world.takeItems({ of: still, slot: 0 }, 1);
  const poured = world.moveAmount(still, vat, "base:water", 7);
  world.turnBlock(still, opposite("west"));
  world.placeBlock({ of: "inventory", slot: 0 }, "bell", above, "down");
  world.breakBlock(vat, "inventory");
  let refusal;
  try {
    world.give(vat, "base:stick");
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    refusal = error.message;
  }
  storage.set("mod", "shuffled", [taken[0].data, refusal ?? false]);
  return `moved ${moved}, poured ${poured}`;
}
