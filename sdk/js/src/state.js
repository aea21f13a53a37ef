// What the mod registered, and what it may do at the moment.

/** @import * as Api from "./index.js" */

import { noteSite } from "./engine.js";
import { show } from "./values.js";

/** @typedef {{ name: string, run: Function }} Listener */

export const state = {
  /** @type {"build" | "init" | "play"} */
  phase: "build",
  /** Whether the top level is running. That of a script runs during `init`. */
  isLoading: true,
  /** @type {(() => void)[]} */
  inits: [],
  /** @type {Map<string, Api.Plan>} */
  processors: new Map(),
  /** @type {Map<string, Api.Amend>} */
  handlers: new Map(),
  /** @type {Map<string, Function>} */
  commands: new Map(),
  /** @type {Map<string, Function>} */
  functions: new Map(),
  /** @type {Listener[]} */
  timers: [],
  /** The first period that each repeating timer's name was given. @type {Map<string, number>} */
  periods: new Map(),
  /** @type {Listener[]} */
  events: [],
  /** By their names in the WIT. @type {Listener[]} */
  hooks: [],
  /** Made where the function that ran last was registered. @type {Error | undefined} */
  site: undefined,
};

/**
 * Wraps a function of the mod's. A bad answer is found only once the function has returned, and is
 * no longer on the stack, so this notes where it came from.
 * @template {Function} F
 * @param {F} action
 */
export function callback(action) {
  if (typeof action !== "function") throw new TypeError(`expected a function, not ${show(action)}`);
  const site = new Error();
  /** @type {Function} */
  const wrapped = (/** @type {unknown[]} */ ...parameters) => {
    state.site = site;
    const answer = action(...parameters);
    // It would pass for an empty answer, and hide its exception.
    if (answer instanceof Promise) throw new TypeError("a function that the host calls cannot be async");
    return answer;
  };
  return /** @type {F} */ (wrapped);
}

/** Fails the build of a mod that would load and do nothing. */
export function requireInit() {
  if (state.inits.length === 0) throw new Error("main.js never calls init(() => { ... }), so it registers nothing");
}

/**
 * The host would fault too, but without saying which line of the mod it was.
 * @param {"init" | "play"} [phase] Absent if either will do.
 */
export function requirePhase(phase) {
  if (state.phase === "build") {
    const place = phase === "play" ? "a processor, handler or hook" : "init(() => { ... })";
    throw new Error(`the top level runs while the mod is built, when there is no host: move this call into ${place}`);
  }
  if (phase === "init" && state.phase === "init") noteSite();
  if (phase === undefined || phase === state.phase) return;
  throw new Error(
    phase === "init"
      ? "things can be registered only during init"
      : "there is no world or catalog during init: move this call into a processor, handler or hook",
  );
}

/**
 * The same functions, each of which first checks the phase.
 * @template {Record<string, Function>} T
 * @param {"init" | "play" | undefined} phase
 * @param {T} functions
 */
export function during(phase, functions) {
  const guarded = Object.entries(functions).map(([name, action]) => [
    name,
    (/** @type {unknown[]} */ ...parameters) => {
      requirePhase(phase);
      return action(...parameters);
    },
  ]);
  return /** @type {T} */ (Object.fromEntries(guarded));
}
