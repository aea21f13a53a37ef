// What the tests and the benchmark share. run.sh sets the variables.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { env } from "node:process";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(`${env.CRAFTBOX_TOOLS}/`)("playwright-core");

export const launch = () => chromium.launch({ executablePath: env.CRAFTBOX_CHROMIUM });

export function craftbox(...args) {
  const cache = join(env.CRAFTBOX_SCRATCH, "cache");
  return JSON.parse(execFileSync(env.CRAFTBOX_BINARY, [...args, "--json", "--cache", cache], { stdio: "pipe" }));
}

/** Gives the address of the guide's page. */
export function writeGuide(name, ...load) {
  const out = join(env.CRAFTBOX_SCRATCH, name);
  craftbox("guide", ...load, "--out", out);
  if (env.CRAFTBOX_SITE) cpSync(env.CRAFTBOX_SITE, out, { recursive: true });
  return pathToFileURL(join(out, "index.html")).href;
}

/** Writes a data pack in which slices come only from a recipe of an unknown type, and gives its folder. */
export function writeSkippingPack() {
  const [folder, type] = [join(env.CRAFTBOX_SCRATCH, "chef"), "minecraft:crafting_shapeless"];
  const files = {
    "pack.mcmeta": { pack: { pack_format: 61, description: "" } },
    "data/chef/recipe/slice.json": { type: "chef:<b>cutting</b>", ingredients: ["cake"], result: { id: "chef:slice" } },
    "data/chef/recipe/plate.json": { type, ingredients: ["chef:slice", "bowl"], result: { id: "chef:plate" } },
  };
  mkdirSync(join(folder, "data/chef/recipe"), { recursive: true });
  Object.entries(files).forEach(([name, json]) => writeFileSync(join(folder, name), JSON.stringify(json)));
  return folder;
}

const METALS = ["Iron", "Gold", "Copper", "Tin", "Steel", "Bronze", "Lead", "Silver", "Zinc", "Cobalt"];
const FORMS = ["Gear", "Plate", "Rod", "Wire", "Dust", "Coil", "Frame"];

/**
 * Writes a mod with an item for every four recipes, and gives its folder. A quarter of the recipes have one input;
 * the rest are shaped, with five, one of them a tag. Each item is made from earlier ones.
 */
export function writePack(recipes) {
  const [folder, items, tags] = [join(env.CRAFTBOX_SCRATCH, `pack-${recipes}`), recipes / 4, 20];
  const range = (length) => Array.from({ length }, (_, number) => number);
  const item = (n) => `part_${n} = { name = "${METALS[n % METALS.length]} ${FORMS[n % FORMS.length]} ${n}" }`;
  const tag = (n) => `group_${n} = ${JSON.stringify(range(items / tags).map((each) => `part_${each * tags + n}`))}`;
  const recipe = (n) => {
    const made = 1 + (n % (items - 1));
    const [a, b, c, d] = range(4).map((slot) => `"part_${((n + 1) * (7919 + slot * 104729) + slot) % 1000003 % made}"`);
    const inputs = n < items ? `[[${a}]]` : `[[${a}, "", ${b}], ["", "#group_${n % tags}", ""], [${c}, "", ${d}]]`;
    return `recipe_${n} = { category = "base:crafting", structure = "shaped", inputs = ${inputs}, outputs = ["part_${made}"] }`;
  };
  const lines = ["[items]", range(items).map(item), "[tags]", range(tags).map(tag), "[recipes]", range(recipes).map(recipe)];
  mkdirSync(folder);
  writeFileSync(join(folder, "mod.toml"), '[mod]\nid = "pack"\nversion = "1.0.0"\n[dependencies]\nbase = "*"\n');
  writeFileSync(join(folder, "content.toml"), lines.flat().join("\n"));
  return folder;
}
