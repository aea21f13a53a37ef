// The WIT's exports, each passing on to what the mod registered.

/** @import * as Api from "./index.js" */
/** @import { Listener } from "./state.js" */

import { report } from "./engine.js";
import { state } from "./state.js";
import { fields, liftCraft, liftData, liftSlots, liftStack, lowerCraft, lowerData, show, text } from "./values.js";
import { Refused, world } from "./world.js";

// The SDK's own frames count towards the engine's limit.
Object.assign(Error, { stackTraceLimit: 24 });

/**
 * The engine traps on an uncaught exception, but its own report would bury the mod's line among
 * the frames of the SDK.
 * @template {unknown[]} P
 * @template R
 * @param {(...parameters: P) => R} action
 * @returns {(...parameters: P) => R}
 */
function reported(action) {
  return (...parameters) => {
    try {
      return action(...parameters);
    } catch (error) {
      report(error, state.site);
      throw "uncaught exception";
    }
  };
}

/** The functions that were registered under a name, in order. @type {(from: Listener[], wanted: string) => Function[]} */
const named = (from, wanted) => from.filter(({ name }) => name === wanted).map(({ run }) => run);

/**
 * Runs a hook's functions. Each gets arguments of its own from `lift`, as it may change them.
 * @type {(name: string, lift?: () => unknown[]) => void}
 */
const tell = (name, lift = () => []) => {
  for (const run of named(state.hooks, name)) run(...lift());
};

/** The same, until one refuses. @type {(name: string, lift?: () => unknown[]) => object} */
const firstRefusal = (name, lift = () => []) => {
  for (const run of named(state.hooks, name)) {
    const answer = verdict(run(...lift()));
    if (answer.tag === "refuse") return answer;
  }
  return verdict(undefined);
};

/** @param {unknown} answer */
function verdict(answer) {
  if (answer === undefined || answer === null) return { tag: "no-objection" };
  const { refuse } = /** @type {Api.Refusal} */ (answer);
  if (typeof refuse !== "string") throw new TypeError(`expected { refuse: "why" } or nothing, not ${show(answer)}`);
  fields(answer, "a refusal", ["refuse"]);
  return { tag: "refuse", val: text(refuse, "a refusal") };
}

/** Runs a function that also refuses by letting a refused request pass. @type {(run?: Function, ...parameters: unknown[]) => unknown} */
const attempt = (run, ...parameters) => {
  try {
    return run?.(...parameters);
  } catch (error) {
    if (error instanceof Refused) return { refuse: error.message };
    throw error;
  }
};

/**
 * An export whose WIT type is a `result`. The bindings take whatever it throws for the error, so a
 * fault has to be an answer that fits no type, on which they trap.
 * @template {unknown[]} P
 * @param {(...parameters: P) => unknown} action
 * @param {(answer: unknown) => unknown} lower
 * @returns {(...parameters: P) => unknown}
 */
function fallible(action, lower) {
  return (...parameters) => {
    let reason;
    try {
      const answer = action(...parameters) ?? undefined;
      if (typeof answer !== "object" || !("refuse" in answer)) return lower(answer);
      reason = verdict(answer).val;
    } catch (error) {
      report(error, state.site);
      return Symbol("fault");
    }
    throw reason;
  };
}

export const setup = {
  init: reported(() => {
    state.isLoading = false;
    state.phase = "init";
    for (const register of state.inits) register();
    state.phase = "play";
  }),
};

export const processors = {
  /** @type {(name: string, slots: Wit.Slots) => Wit.Craft | undefined} */
  process: reported((name, slots) => {
    const craft = state.processors.get(name)?.(liftSlots(slots));
    return craft ? lowerCraft(craft) : undefined;
  }),
};

export const recipeHandlers = {
  /** @type {(name: string, recipe: string, slots: Wit.Slots, planned: Wit.Craft) => object} */
  handle: reported((name, recipe, slots, planned) => {
    const answer = state.handlers.get(name)?.(recipe, liftSlots(slots), liftCraft(planned));
    if (answer === undefined || answer === null) return { tag: "keep" };
    if (typeof answer !== "object" || "refuse" in answer) return verdict(answer);
    return { tag: "replace", val: lowerCraft(answer) };
  }),
};

export const inventoryHook = {
  /** @type {(pickup: Wit.Pickup) => unknown} */
  checkInventory: reported((pickup) => {
    let carry = "default";
    for (const run of named(state.hooks, "check-inventory")) {
      const answer = run({ ...pickup, slots: liftSlots(pickup.slots), incoming: liftStack(pickup.incoming) }) ?? "default";
      if (answer === "cannot-carry-more") return answer;
      if (answer === "can-carry-more") carry = answer;
      else if (answer !== "default") {
        throw new TypeError(`expected "can-carry-more", "cannot-carry-more", "default" or nothing, not ${show(answer)}`);
      }
    }
    return carry;
  }),
};

export const beforeCraftHook = {
  /** @type {(recipe: string | null, slots: Wit.Slots, planned: Wit.Craft) => object} */
  beforeCraft: reported((recipe, slots, planned) =>
    firstRefusal("before-craft", () => [recipe ?? undefined, liftSlots(slots), liftCraft(planned)]),
  ),
};

export const afterCraftHook = {
  /** @type {(recipe: string | null, produced: Wit.Stack[]) => void} */
  afterCraft: reported((recipe, produced) => tell("after-craft", () => [recipe ?? undefined, produced.map(liftStack)])),
};

export const beforePlaceHook = { beforePlace: reported(() => firstRefusal("before-place")) };
export const afterPlaceHook = { afterPlace: reported(() => tell("after-place")) };
export const beforeBreakHook = { beforeBreak: reported(() => firstRefusal("before-break")) };
export const afterBreakHook = { afterBreak: reported(() => tell("after-break")) };
export const accessHook = { access: reported((action) => firstRefusal("access", () => [action])) };
export const migration = { migrate: reported((previousVersion) => tell("migrate", () => [previousVersion])) };

export const itemMigration = {
  /** @type {(previousVersion: string, item: string, nodes: Wit.Nodes) => Wit.Nodes} */
  migrateItem: reported((previousVersion, item, nodes) => {
    let data = liftData(nodes);
    for (const run of named(state.hooks, "migrate-item")) data = run(previousVersion, item, data) ?? data;
    return lowerData(data);
  }),
};

export const useHook = {
  /** @type {(slot: number, held: Wit.Stack, face: Api.Face | null) => object} */
  onUse: reported((slot, held, face) => {
    for (const run of named(state.hooks, "use")) {
      const answer = attempt(run, { slot, held: liftStack(held), face: face ?? undefined });
      if (typeof answer === "string") return { tag: "done", val: text(answer, "an answer") };
      if (answer !== undefined && answer !== null) return verdict(answer);
      world.undo();
    }
    return { tag: "pass" };
  }),
};

export const neighbourHook = { onNeighbour: reported((face) => tell("neighbour", () => [face])) };

export const commands = {
  /** @type {(name: string, words: string[]) => unknown} */
  runCommand: fallible(
    (name, words) => attempt(state.commands.get(name), words),
    (answer = "") => text(answer, "a command's answer"),
  ),
};

export const functions = {
  /** @type {(name: string, caller: string, data: Wit.Nodes) => unknown} */
  answer: fallible(
    (name, caller, data) => state.functions.get(name)?.(caller, liftData(data)),
    (answer) => lowerData(/** @type {Api.Data | undefined} */ (answer)),
  ),
};

export const timerHook = {
  /** @type {(name: string) => void} */
  onTimer: reported((name) => {
    const due = named(state.timers, name);
    for (const run of due) run();
    // A saved timer may outlive the version of the mod that knew it.
    if (due.length === 0) console.warn(`the timer \`${name}\` is due, and there is no \`hooks.onTimer\` for it`);
  }),
};

export const eventHook = {
  /** @type {(id: string, data: Wit.Nodes) => Wit.Nodes} */
  onEvent: reported((id, data) => {
    const answers = named(state.events, id).map((run) => lowerData(run(liftData(data)) ?? undefined));
    return answers.length === 1 ? answers[0] : lowerData(liftData(answers.flat()));
  }),
};
