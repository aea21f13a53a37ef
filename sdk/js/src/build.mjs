// Builds a mod's component: node build.mjs TOOLS MOD OUT.wasm
//
// TOOLS holds the packages of tools.json. Before 0.5.0, componentize-qjs rounds 64-bit integers.

import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

const SDK = path.dirname(fileURLToPath(import.meta.url));
const SDK_MODULES = ["console.js", "craftbox.js", "engine.js", "entry.js", "equipment.js", "state.js", "values.js", "world.js"];
const ROOT_MODULE = `
import "./.craftbox/console.js";
import { requireInit } from "./.craftbox/state.js";
import "./main.js";
export * from "./.craftbox/entry.js";
requireInit();
`;
// The contract, and as much of WASI as engine.js uses.
const WORLD = `
package craftbox:javascript;

world javascript {
  include craftbox:mods/guest@1.1.0;
  import wasi:cli/stdout@0.2.12;
  import wasi:cli/stderr@0.2.12;
}

package wasi:io@0.2.12 {
  interface error { resource error; }
  interface streams {
    use error.{error};
    variant stream-error { last-operation-failed(error), closed }
    resource output-stream { blocking-write-and-flush: func(contents: list<u8>) -> result<_, stream-error>; }
  }
}

package wasi:cli@0.2.12 {
  interface stdout { use wasi:io/streams@0.2.12.{output-stream}; get-stdout: func() -> output-stream; }
  interface stderr { use wasi:io/streams@0.2.12.{output-stream}; get-stderr: func() -> output-stream; }
}
`;

/** @typedef {{ value: string, start: number, end: number, loc: { start: { line: number } } }} Specifier */
/** @typedef {{ parse(text: string, options: object): { body: { source?: Specifier }[] } }} Parser */

/**
 * The specifiers of a module's imports and re-exports.
 * @param {Parser} parser
 * @param {string} name
 * @param {string} text
 */
function specifiers(parser, name, text) {
  try {
    const { body } = parser.parse(text, { ecmaVersion: "latest", sourceType: "module", locations: true });
    return body.flatMap((statement) => statement.source ?? []);
  } catch (error) {
    const { loc, message } = /** @type {Error & { loc?: { line: number, column: number } }} */ (error);
    if (!loc) throw error;
    const excerpt = `  ${text.split(/\r\n?|\n/)[loc.line - 1] ?? ""}\n  ${" ".repeat(loc.column)}^`;
    const reason = message.replace(/ \(\d+:\d+\)$/, "");
    throw new Error(`${name}:${loc.line}:${loc.column + 1}: SyntaxError: ${reason}\n${excerpt}`, { cause: error });
  }
}

/**
 * Copies main.js and all that it imports. The engine knows only paths, so "craftbox" becomes one.
 * Unlike bundling, this leaves every file's name and lines as the author knows them.
 * @param {Parser} parser
 * @param {string} mod
 * @param {string} stage
 */
function stageModules(parser, mod, stage) {
  const isFile = (/** @type {string} */ name) => fs.statSync(path.join(mod, name), { throwIfNoEntry: false })?.isFile();
  if (!isFile("main.js")) throw new Error(`there is no main.js in ${mod}`);
  const names = new Set(["main.js"]);
  for (const name of names) {
    let text = fs.readFileSync(path.join(mod, name), "utf8");
    // From the end, so that a replacement does not move those still to come.
    for (const { value, start, end, loc } of specifiers(parser, name, text).reverse()) {
      if (value === "craftbox") {
        const toRoot = "../".repeat(name.split("/").length - 1) || "./";
        text = `${text.slice(0, start)}"${toRoot}.craftbox/craftbox.js"${text.slice(end)}`;
        continue;
      }
      const problem = `${name}:${loc.start.line}: cannot import "${value}"`;
      const target = path.posix.join(path.posix.dirname(name), value);
      if (!/^\.\.?\//.test(value)) throw new Error(`${problem}: a mod imports "craftbox", and its own files as "./name.js"`);
      if (target.startsWith("../")) throw new Error(`${problem}: it is outside the mod's folder`);
      if (!isFile(target)) throw new Error(`${problem}: there is no file ${target}`);
      if (!target.startsWith(".craftbox/")) names.add(target);
    }
    fs.mkdirSync(path.dirname(path.join(stage, name)), { recursive: true });
    fs.writeFileSync(path.join(stage, name), text);
  }
}

/**
 * @param {string} tools
 * @param {string} mod
 * @param {string} out
 */
async function build(tools, mod, out) {
  const stage = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "craftbox-")));
  try {
    const require = createRequire(path.join(tools, "package.json"));
    stageModules(require("acorn"), mod, stage);
    fs.mkdirSync(path.join(stage, ".craftbox"));
    for (const name of SDK_MODULES) fs.copyFileSync(path.join(SDK, name), path.join(stage, ".craftbox", name));
    const jsPath = path.join(stage, ".craftbox-root.js");
    fs.writeFileSync(jsPath, ROOT_MODULE);
    const witPath = path.join(stage, ".craftbox", "wit");
    fs.cpSync(path.join(SDK, "wit"), path.join(witPath, "deps", "mods"), { recursive: true });
    fs.writeFileSync(path.join(witPath, "world.wit"), WORLD);

    const { componentize } = await import(pathToFileURL(require.resolve("componentize-qjs")).href);
    const { component } = await componentize({
      jsSource: ROOT_MODULE,
      jsPath,
      // File names in stack traces are relative to this.
      moduleRoot: stage,
      witPath,
      world: "javascript",
      // The host does not have the component model's async ABI.
      sync: true,
    });
    fs.writeFileSync(out, component);
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/**
 * A failure's message, without the toolchain's own paths and stack frames.
 * @param {unknown} error
 */
function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  const wrapping = /(: )?Failed to evaluate user JavaScript module: (Failed to [^:]*: )?/;
  if (!wrapping.test(message)) return message;
  const said = message
    .replace(wrapping, "")
    .replace("module '/.craftbox/craftbox.js'", "module 'craftbox'")
    .split("\n")
    .filter((line) => line.trim() && !/^ +at .*(\.craftbox[/-]|\(native\))/.test(line))
    .map((line) => line.replace(/^ +at <anonymous> \(\/(.*)\)$/, "  at $1").replace(/^ +at (.*) \(\//, "  at $1 ("));
  return ["the mod failed to start:", ...said].join("\n");
}

const paths = process.argv.slice(2).map((argument) => path.resolve(argument));
if (paths.length === 3) {
  await build(paths[0], paths[1], paths[2]).catch((error) => {
    console.error(`error: ${explain(error)}`);
    process.exitCode = 1;
  });
} else {
  console.error("usage: node build.mjs TOOLS MOD OUT.wasm");
  process.exitCode = 2;
}
