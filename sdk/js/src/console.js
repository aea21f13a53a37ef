// The engine has no `console`. The host logs what a mod writes to its standard streams.

import { write } from "./engine.js";

const MAX_DEPTH = 4;

/** @type {(value: unknown, depth: number) => string} */
const format = (value, depth) => {
  if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if ([Error, Number, Date, RegExp].some((type) => value instanceof type)) return String(value);
  if (depth >= MAX_DEPTH) return "...";
  if (Symbol.iterator in value) {
    return `[${Array.from(/** @type {Iterable<unknown>} */ (value), (element) => format(element, depth + 1)).join(", ")}]`;
  }
  const members = Object.entries(value).map(([key, member]) => `${key}: ${format(member, depth + 1)}`);
  return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
};

/** There is no `TextEncoder` either. @param {string} text */
function utf8(text) {
  const binary = unescape(encodeURIComponent(text.toWellFormed()));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @type {(isError: boolean) => (...values: unknown[]) => void} */
const printer = (isError) => (...values) => write(isError, utf8(`${values.map((value) => format(value, 0)).join(" ")}\n`));

const out = printer(false);
const error = printer(true);
Object.assign(globalThis, { console: { log: out, info: out, debug: out, warn: error, error } });
