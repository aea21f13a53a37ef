// Times the guide on a small pack and a large one. Each time runs until the next frame has been drawn.
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { env } from "node:process";

import { launch, writeGuide, writePack } from "./kit.mjs";

const RUNS = 7;

/** Runs in the page. With no action, it gives the time since navigation began. */
async function timeInPage({ query, hash }) {
  const start = (query ?? hash) ? performance.now() : 0;
  if (query) {
    const field = document.getElementById("search");
    field.value = query;
    field.dispatchEvent(new Event("input"));
  } else if (hash) {
    await new Promise((done) => {
      window.addEventListener("popstate", done, { once: true });
      window.location.hash = hash;
    });
  }
  while (document.querySelector("[aria-busy]")) await new Promise((done) => window.setTimeout(done, 2));
  await new Promise((done) => window.requestAnimationFrame(() => window.setTimeout(done)));
  if (!document.querySelector("main .items a, main .card")) throw new Error(`nothing is shown for ${query ?? hash}`);
  return performance.now() - start;
}

const ACTIONS = {
  "open": {},
  "first search: r": { query: "r" },
  "search: iron gear": { query: "iron gear" },
  "search: @pack #group_1": { query: "@pack #group_1" },
  "item's recipes": { hash: "item=pack:part_70" },
  "item's uses": { hash: "item=pack:part_3&tab=uses" },
  "first tree": { hash: "item=pack:part_99&tab=tree&count=64" },
  "another tree": { hash: "item=pack:part_98&tab=tree&count=64" },
  "machine": { hash: "machine=base:crafting_table" },
};

const browser = await launch();
const table = {};
for (const recipes of [400, 100_000]) {
  const address = writeGuide(`guide-${recipes}`, writePack(recipes));
  const note = (row, text) => ((table[row] ??= {})[`${recipes} recipes`] = text);
  const times = Object.fromEntries(Object.keys(ACTIONS).map((name) => [name, []]));
  for (let run = 0; run < RUNS; run++) {
    // Each in a context of its own, so that nothing is cached but by the system.
    const page = await browser.newPage();
    await page.goto(address);
    for (const [name, action] of Object.entries(ACTIONS)) times[name].push(await page.evaluate(timeInPage, action));
    await page.close();
  }
  for (const [name, all] of Object.entries(times)) {
    all.sort((a, b) => a - b);
    note(name, `${all[RUNS >> 1].toFixed(0)} ms (${all[0].toFixed(0)} to ${all.at(-1).toFixed(0)})`);
  }
  note("data.js", `${(statSync(new URL("data.js", address)).size / 1e6).toFixed(2)} MB`);
}
console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}; median and range of ${RUNS} runs`);
console.table(table);

/** Runs in a page that is loading. Gives the time until the plan is drawn, and the longest wait for a frame. */
async function timePlan() {
  let [last, longest] = [performance.now(), 0];
  const nextFrame = () => new Promise((done) => window.requestAnimationFrame(() => window.setTimeout(done)));
  while (!document.querySelector(".diagram")) {
    await nextFrame();
    [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
  }
  return [last, longest];
}

const science = (game, names) => names.map((name) => `60 ${game}:${name}-science-pack`).join(",");
for (const [game, want] of [
  ["factorio", science("factorio", ["automation", "logistic", "military", "chemical", "production", "utility", "space"])],
  ["pyanodon", science("pyanodon", ["automation", "logistic", "chemical", "production", "utility"])],
]) {
  const [address, runs] = [writeGuide(game, "--game", join(env.CRAFTBOX_CORPUS, `factories/${game}.json`)), []];
  while (runs.length < RUNS) {
    const page = await browser.newPage();
    await page.goto(`${address}#want=${want}`);
    runs.push(await page.evaluate(timePlan));
    await page.close();
  }
  const median = (place) => runs.map((run) => run[place]).sort((a, b) => a - b)[RUNS >> 1].toFixed(0);
  console.log(`${game}'s science packs: drawn ${median(0)} ms after opening the link; the longest frame takes ${median(1)} ms`);
}
await browser.close();
