// Builds a mod's component: node build.mjs TOOLS MOD OUT.wasm
//
// TOOLS holds the packages of tools.json. That pins some of ComponentizeJS's own dependencies too:
// its ranges admit a preview2-shim with which it cannot read the WIT.

import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

const SDK = path.dirname(fileURLToPath(import.meta.url));
const SDK_MODULES = ["craftbox.js", "entry.js", "state.js", "values.js"];
const ROOT_MODULE = `
import { requireInit } from "./.craftbox/state.js";
import "./main.js";
export * from "./.craftbox/entry.js";
requireInit();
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
    stageModules(createRequire(path.join(tools, "package.json"))("acorn"), mod, stage);
    fs.mkdirSync(path.join(stage, ".craftbox"));
    for (const name of SDK_MODULES) fs.copyFileSync(path.join(SDK, name), path.join(stage, ".craftbox", name));
    const sourcePath = path.join(stage, ".craftbox-root.js");
    fs.writeFileSync(sourcePath, ROOT_MODULE);

    // File names in stack traces are relative to the working directory.
    process.chdir(stage);
    const toolchain = path.join(tools, "node_modules/@bytecodealliance/componentize-js/src/componentize.js");
    const { componentize } = await import(pathToFileURL(toolchain).href);
    const { component } = await componentize({
      sourcePath,
      witPath: path.join(SDK, "wit"),
      worldName: "guest",
      disableFeatures: ["http", "fetch-event"],
    });
    fs.writeFileSync(out, component);
  } finally {
    process.chdir(SDK);
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/**
 * A failure's message, without the toolchain's own paths and stack frames.
 * @param {unknown} error
 */
function explain(error) {
  const lines = (error instanceof Error ? error.message : String(error)).split("\n");
  if (!lines[0].startsWith("Failed to initialize component")) return lines.join("\n");
  const noise = /@.*(\.craftbox[/-]|initializer\.js)|^(Exception while evaluating|Additionally, some promises|Stack:|\s*$)/;
  const said = lines
    .slice(1)
    .filter((line) => !noise.test(line))
    .map((line) => line.replace("Promise rejected but never handled: ", "").replace(/^ +@/, "  at "));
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
