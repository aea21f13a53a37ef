// The module that main.c calls: the SDK's exports, and an `init` that first loads the mod.

import "./console.js";
import "./craftbox.js";
import { mainFile } from "craftbox:script/host";
import { random, runJobs } from "craftbox:script/natives";
import { report } from "./engine.js";
import { explainLinking } from "./modules.js";
import { state } from "./state.js";

export * from "./entry.js";
export { read, resolve } from "./modules.js";

Math.random = random;

/** Rejected promises that nothing has handled yet, with their reasons. @type {Map<Promise<unknown>, unknown>} */
const rejections = new Map();

/** @type {(promise: Promise<unknown>, reason: unknown, isHandled: boolean) => void} */
export const trackRejection = (promise, reason, isHandled) => {
  if (isHandled) rejections.delete(promise);
  else rejections.set(promise, reason);
};

/** Runs the callbacks of promises until there are no more. A rejection that is left is a fault. */
export function settle() {
  try {
    runJobs();
  } catch (error) {
    report(error, state.site);
  }
  for (const reason of rejections.values()) report(explainLinking(reason), state.site);
}

function loadMain() {
  let isLoaded = false;
  import(mainFile()).then(() => (isLoaded = true));
  settle();
  if (!isLoaded) throw new Error(`${mainFile()} awaits a promise that nothing settles`);
}

export const setup = {
  init() {
    try {
      state.phase = "init";
      loadMain();
      state.isLoading = false;
      for (const register of state.inits) register();
      settle();
      state.phase = "play";
    } catch (error) {
      report(error, state.site);
    }
  },
};
