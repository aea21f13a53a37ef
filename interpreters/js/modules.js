// What `import` finds: "craftbox", and the mod's own files.

import { mainFile, source } from "craftbox:script/host";
import { decode } from "craftbox:script/natives";

const API = "/.craftbox/craftbox.js";

/** The files that have been imported, in order. @type {Set<string>} */
const imported = new Set();

/** @param {string} path */
export function read(path) {
  try {
    return source(path.toWellFormed());
  } catch (error) {
    throw new Error(Object(error).payload, { cause: error });
  }
}

/**
 * QuickJS keeps no line for an import, so this gives `error` the first line of code that passes `isMeant`.
 * @type {(error: Error, paths: string[], isMeant: (line: string) => boolean) => Error}
 */
const placed = (error, paths, isMeant) => {
  for (const path of paths) {
    const at = decode(read(path)).split("\n").findIndex((line) => !/^\s*(\/\/|\/?\*)/.test(line) && isMeant(line));
    if (at >= 0) return Object.defineProperty(error, "stack", { value: `    at ${path}:${at + 1}:1\n`, configurable: true });
  }
  return error;
};

/** @type {(importer: string, specifier: string) => string} */
const pathOf = (importer, specifier) => {
  if (!/^\.\.?\//.test(specifier)) throw new Error(`a mod imports "craftbox", and its own files as "./name.js"`);
  if (!/\.m?js$/i.test(specifier)) throw new Error(`a path names its file in full, and ends in ".js" or ".mjs"`);
  const parts = importer.split("/").slice(0, -1);
  for (const part of specifier.split("/")) {
    if (part === ".." && parts.pop() === undefined) throw new Error("it is outside the mod's folder");
    if (!["..", ".", ""].includes(part)) parts.push(part);
  }
  return parts.join("/");
};

/** @type {(importer: string, specifier: string) => string} */
export const resolve = (importer, specifier) => {
  if (specifier === "craftbox") return API;
  try {
    // The SDK's one import after its start is that of the main file.
    const path = importer.startsWith("/") ? mainFile() : pathOf(importer, specifier);
    if (!imported.has(path)) read(path);
    imported.add(path);
    return path;
  } catch (cause) {
    const error = new Error(`cannot import ${JSON.stringify(specifier)}: ${Object(cause).message}`);
    const paths = imported.has(importer) ? [importer] : [];
    const isQuoted = (/** @type {string} */ line) => [..."\"'`"].some((quote) => line.includes(quote + specifier + quote));
    // A computed name is not in the text.
    throw placed(placed(error, paths, (line) => /\bimport *\(/.test(line) || isQuoted(line)), paths, isQuoted);
  }
};

/** Says where a module imports a name that another does not export. @param {unknown} thrown */
export function explainLinking(thrown) {
  const found = thrown instanceof SyntaxError && /^Could not find export '(.*)' in module '(.*)'$/.exec(thrown.message);
  if (!found) return thrown;
  const [, name, from] = found;
  const error = new SyntaxError(`"${from === API ? "craftbox" : from}" has no export named "${name}"`);
  const [paths, file] = [[...imported].filter((path) => path !== from), from === API ? "craftbox" : from.replace(/.*\//, "")];
  // A default import is not written with its name, and a long list of names may take several lines.
  const hasName = (/** @type {string} */ line) => name === "default" || line.split(/[^\w$]+/).includes(name);
  const isListed = (/** @type {string} */ line) => name !== "default" && /^[\w$\s,]+$/.test(line);
  return placed(error, paths, (line) => hasName(line) && (line.includes(file) || isListed(line)));
}
