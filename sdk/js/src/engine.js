// What the SDK needs of its engine, in a built mod. For scripts, craftbox has a module of its own in this one's place.

import { getStderr } from "wasi:cli/stderr@0.2.12";
import { getStdout } from "wasi:cli/stdout@0.2.12";
import { headline } from "./values.js";

// The most that WASI takes in one blocking write.
const MAX_WRITE = 4096;
const MAX_FRAMES = 12;

/** @type {(content: Wit.Nodes) => void} */
export const define = () => {
  throw new Error("only a script can call define; a built mod has content.toml for it");
};

/** Tells the host which line of the mod is registering something. A built mod has no source to show. */
export function noteSite() {}

/** @type {(isError: boolean, bytes: Uint8Array) => void} */
export const write = (isError, bytes) => {
  // Opened each time, since a handle from the build would mean nothing to the host.
  const stream = isError ? getStderr() : getStdout();
  try {
    for (let at = 0; at < bytes.length; at += MAX_WRITE) stream.blockingWriteAndFlush(bytes.slice(at, at + MAX_WRITE));
  } finally {
    stream[Symbol.dispose]();
  }
};

/** The mod's own stack frames. @param {unknown} error */
function frames(error) {
  return (error instanceof Error ? (error.stack ?? "") : "")
    .split("\n")
    .filter((frame) => frame && !/\.craftbox[/-]|\(native\)/.test(frame))
    .slice(0, MAX_FRAMES)
    .map((frame) => frame.replace(/^ *at /, "").replace(/(^|\()\//, "$1").replace(/^<anonymous> \((.*)\)$/, "$1"));
}

/**
 * Tells the host of an exception that ends the call.
 * @param {unknown} thrown
 * @param {Error} [site] Made where the function that ran last was registered.
 */
export function report(thrown, site) {
  const places = frames(thrown).map((frame) => `  at ${frame}`);
  if (places.length === 0) places.push(`  from the function registered at ${frames(site)[0]}`);
  console.error([headline(thrown), ...places].join("\n"));
}
