// The page that plans factories, and picking recipes in a tree.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { before } from "node:test";
import { fileURLToPath } from "node:url";

import { craftbox, writeGuide } from "./kit.mjs";
import { items, open, scenario, settled, texts } from "./scenario.mjs";

const MODS = fileURLToPath(new URL("mods", import.meta.url));
const REFINERY = fileURLToPath(new URL("refinery", import.meta.url));
const FACTORIO = join(env.CRAFTBOX_CORPUS, "factories/factorio.json");
const SCIENCE = ["automation", "logistic", "military", "chemical", "production", "utility"].map((name) => `60 factorio:${name}-science-pack`);

let workshop, refinery, factorio;

before(() => {
  workshop = writeGuide("rates-workshop", MODS);
  refinery = writeGuide("rates-refinery", REFINERY);
  factorio = writeGuide("factorio", "--game", FACTORIO);
});

const rows = (page) => page.locator("[data-recipe]").evaluateAll((all) => all.map((row) => [row.dataset.recipe, row.querySelector(".crafts").textContent]));

/** Checks the table on show against the command's answer. */
async function assertEqualsRates(page, ...args) {
  await settled(page);
  while (await page.locator(".table .more").count()) await page.click(".table .more button");
  const [shown, { recipes }] = [await rows(page), craftbox("rates", ...args)];
  assert.deepEqual(shown.map(([id]) => id), recipes.map(({ id }) => id));
  shown.forEach(([id, text], place) => assert.ok(Math.abs(text.replaceAll(",", "") / recipes[place].per_minute - 1) < 1e-3, id));
}

scenario("outputs are picked, and the plan equals that of `craftbox rates`", async (page) => {
  await open(page, refinery);
  await page.getByText("Plan a factory").click();
  await page.fill("#add", "plas");
  await page.keyboard.press("Enter");
  await assertEqualsRates(page, REFINERY, "--want", "60 refinery:plastic");
  await page.keyboard.type("7.5");
  await page.fill("#add", "tar");
  await page.click(".found button");
  await assertEqualsRates(page, REFINERY, "--want", "7.5 refinery:plastic", "--want", "60 refinery:tar");
  assert.ok((await items(page, ".draws a")).includes("energy base:power"));
  assert.equal(await page.locator("bdi *").count(), 0);
  await page.getByLabel("Remove Plastic").click();
  await assertEqualsRates(page, REFINERY, "--want", "60 refinery:tar");
  for (const typed of ["1,5", "-1", "", "1.2.3"]) {
    await page.fill("#rate-0", typed);
    assert.match(await page.textContent(".plan"), /a number above 0/, typed);
  }
});

scenario("a recipe can be switched, ruled out or replaced by an input, and the link keeps that", async (page) => {
  const oil = ["--game", FACTORIO, "--want", "6000 petroleum-gas"];
  await open(page, `${factorio}#want=6000 fluid factorio:petroleum-gas`);
  await assertEqualsRates(page, ...oil);
  await page.selectOption('[data-recipe="factorio:light-oil-cracking"] select', "factorio:basic-oil-processing");
  await assertEqualsRates(page, ...oil, "--force", "basic-oil-processing for petroleum-gas");
  await page.selectOption('[data-recipe="factorio:crude-oil"] select', "supply");
  await open(page, page.url());
  await assertEqualsRates(page, ...oil, "--force", "basic-oil-processing for petroleum-gas", "--price", "0 crude-oil");
  assert.deepEqual(await texts(page, ".box.input a"), ["Crude oil"]);
  await page.selectOption('[data-recipe="factorio:basic-oil-processing"] select', "forbid");
  await page.getByLabel("Take back: Crude oil from outside").click();
  await assertEqualsRates(page, ...oil, "--forbid", "basic-oil-processing");
});

scenario("where there is no plan, the page says why", async (page) => {
  await open(page, `${factorio}#want=60 factorio:electronic-circuit&forbid=factorio:copper-cable`);
  assert.match(await page.textContent("[role=alert]"), /factorio:copper-cable cannot be had/);
  await page.click(".choices button");
  await page.waitForSelector(".diagram");
  for (const place of ["want=5 <b>gone</b>", "want=5 factorio:coal&use=x", "want=1e99 factorio:coal", "item=factorio:pipe&tab=tree&recipes=__proto__"]) {
    await open(page, `${factorio}#${place}`);
    assert.equal(await page.locator("[role=alert]").count(), 1, place);
  }
});

for (const width of [360, 1280]) {
  scenario(
    `each lane of the diagram meets its boxes, at ${width} pixels`,
    async (page) => {
      await open(page, `${factorio}#want=${SCIENCE}`);
      await assertEqualsRates(page, "--game", FACTORIO, ...SCIENCE.flatMap((want) => ["--want", want]));
      assert.equal(await page.locator(".box.step").count(), (await rows(page)).length);
      const loose = await page.locator(".tap:not(.spare)").evaluateAll((taps) => {
        const lanes = document.querySelector(".diagram svg");
        const isMet = (tap) => {
          const [box, path] = [tap.getBoundingClientRect(), lanes.querySelector(`[data-good="${tap.dataset.good}"]`)];
          return path.isPointInStroke({ x: lanes.viewBox.baseVal.width - 1, y: box.y + box.height / 2 - lanes.getBoundingClientRect().y });
        };
        return [taps.length > 100, taps.filter((tap) => !isMet(tap)).length];
      });
      assert.deepEqual(loose, [true, 0]);
      assert.equal(await page.locator("html").evaluate((each) => Math.max(0, each.scrollWidth - each.clientWidth)), 0);
    },
    { viewport: { width, height: 740 } },
  );
}

scenario("a tree takes another recipe for a part", async (page) => {
  await open(page, `${workshop}#item=workshop:dust&tab=tree&count=8`);
  const cheapest = await items(page, ".materials a");
  await page.getByLabel("Recipe for Dust").selectOption("workshop:mill_quartz");
  await open(page, page.url());
  const { materials } = craftbox("plan", "workshop:dust", "8", MODS, "--recipe", "workshop:mill_quartz");
  assert.deepEqual(await items(page, ".materials a"), materials.map(({ item }) => item));
  assert.notDeepEqual(await items(page, ".materials a"), cheapest);
  await page.getByText("Use the cheapest recipes").click();
  await settled(page);
  assert.deepEqual(await items(page, ".materials a"), cheapest);
});

scenario("a recipe says how long it takes, and what unlocks it", async (page) => {
  await open(page, `${factorio}#recipe=factorio:advanced-oil-processing`);
  assert.match(await page.textContent(".remarks"), /takes 5 s at a speed of 1\. It is unlocked by Advanced oil processing\./);
});

scenario("a guide that has lost its planner says so", async (page, faults) => {
  const broken = writeGuide("broken", REFINERY);
  rmSync(new URL("planner.js", broken));
  await open(page, `${broken}#want=1 refinery:plastic`);
  assert.match(await page.textContent("[role=alert]"), /planner.js is missing/);
  faults.length = 0;
});
