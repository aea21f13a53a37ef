import assert from "node:assert/strict";
import { before } from "node:test";
import { fileURLToPath } from "node:url";

import { craftbox, writeGuide, writePack, writeSkippingPack } from "./kit.mjs";
import { items, open, scenario, settled, texts } from "./scenario.mjs";

const MODS = fileURLToPath(new URL("mods", import.meta.url));
const KITCHEN = fileURLToPath(new URL("kitchen", import.meta.url));
const REFINERY = fileURLToPath(new URL("refinery", import.meta.url));
const TRAP = '<img src=x onerror="window.injected=true"></script><b>Trap</b> &amp;';
const CYCLE_MILLISECONDS = 1200;

let workshop, examples, large, refinery;

before(() => {
  workshop = writeGuide("workshop", MODS);
  examples = writeGuide("examples", "--examples");
  large = writeGuide("large", writePack(2000));
  refinery = writeGuide("refinery", REFINERY);
});

const shownRecipes = (page) => texts(page, ".recipe .credit .id");
const hash = (page) => page.evaluate(() => window.location.hash);
const arrivesAt = (page, title) => page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
const focused = (page) => page.evaluate(() => document.activeElement.dataset.item ?? document.activeElement.id);

async function search(page, query) {
  await page.fill("#search", query);
  return items(page, ".items a");
}

scenario("search finds by name, id, mod and tag, best first", async (page) => {
  await open(page, workshop);
  assert.deepEqual(await search(page, "COAL"), ["base:coal", "base:charcoal"]);
  assert.deepEqual(await search(page, "pa"), ["base:paper", "workshop:paint", "workshop:parts/gear"]);
  assert.deepEqual(await search(page, "mil"), ["workshop:mill", "base:milk_bucket"]);
  assert.deepEqual(await search(page, "armour"), ["base:armor_block"]);
  assert.deepEqual(await search(page, "armor_"), ["base:armor_block"]);
  assert.deepEqual(await search(page, "ingot gold"), ["base:gold_ingot"]);
  assert.deepEqual(await search(page, "dust @work"), ["workshop:dust"]);
  assert.deepEqual(await search(page, "#metals"), ["base:gold_ingot", "base:iron_ingot", "base:copper_ingot"]);
  assert.deepEqual(await search(page, ".* ("), []);
  assert.match(await page.textContent("main"), /No item matches/);
});

scenario("many results come in pages, and a new query starts at the first", async (page) => {
  await open(page, large);
  const found = await search(page, "gear @pack");
  await page.getByLabel("Next page").click();
  found.push(...(await items(page, ".items a")));
  assert.deepEqual(found.sort(), Array.from({ length: 72 }, (_, n) => `pack:part_${n * 7}`).sort());
  assert.equal((await search(page, "@pack")).length, 60);
  assert.equal(await page.inputValue("#page-number"), "1");
});

scenario("an item's recipes come one a page", async (page) => {
  await open(page, `${workshop}#item=workshop:dust`);
  const seen = [];
  for (let turns = 0; turns < 8; turns++) {
    seen.push(...(await shownRecipes(page)));
    await page.getByLabel("Next page").click();
  }
  const all = ["metal", "stone", "flint", "coal", "quartz", "clay", "diamond"].map((name) => `workshop:mill_${name}`);
  assert.deepEqual(seen, [...all, all[0]]);
  await page.getByLabel("Previous page").click({ clickCount: 2 });
  assert.deepEqual(await shownRecipes(page), [all[6]]);
  await page.getByLabel("Page 4: Coal").click();
  assert.deepEqual(await shownRecipes(page), [all[3]]);
  await page.fill("#page-number", "3");
  await page.keyboard.press("Enter");
  await page.clock.runFor(1);
  assert.deepEqual(await shownRecipes(page), [all[2]]);
});

scenario("Next and Previous go on from a page that was typed", async (page) => {
  for (const [label, expected] of [["Next page", "6"], ["Previous page", "4"]]) {
    await open(page, `${workshop}#item=workshop:dust`);
    await page.fill("#page-number", "5");
    // As slowly as a person clicks, so that timers run while the button is down.
    await page.getByLabel(label).hover();
    await page.mouse.down();
    await page.clock.runFor(100);
    await page.mouse.up();
    await page.clock.runFor(100);
    assert.equal(await hash(page), `#item=workshop:dust&page=${expected}`);
  }
});

scenario("machines that share a processor each show their own result", async (page) => {
  for (const [machine, damage] of [["auto_anvil", 75], ["auto_anvil_2", 38]]) {
    await open(page, `${examples}#machine=auto_anvil:${machine}`);
    assert.deepEqual(await texts(page, ".gives .data"), [`damage ${damage}`]);
  }
});

scenario("an item that only a skipped file makes says so", async (page) => {
  const chef = writeGuide("chef-guide", "--game", writeSkippingPack());
  for (const place of ["item=chef:slice", "item=chef:slice&tab=tree"]) {
    await open(page, `${chef}#${place}`);
    assert.deepEqual(await texts(page, ".skipped .id"), ["chef:slice"]);
    assert.match(await page.textContent(".skipped"), /<b>cutting<\/b>/);
    assert.doesNotMatch(await page.textContent("main"), /no recipe/i);
  }
  await open(page, `${chef}#item=chef:plate&tab=tree`);
  assert.deepEqual(await texts(page, ".materials small"), ["a skipped recipe makes it"]);
});

scenario("a recipe is drawn on its machine's grid", async (page) => {
  await open(page, `${workshop}#item=base:hammer`);
  const [iron, stick] = ["base:iron_ingot", "base:stick"];
  assert.deepEqual(await items(page, ".inputs .slot"), [iron, iron, "", "", stick, "", "", "", ""]);
  const boxes = await Promise.all([1, 4].map((cell) => page.locator(".inputs .slot").nth(cell).boundingBox()));
  assert.ok(boxes[0].x === boxes[1].x && boxes[0].y < boxes[1].y);
  assert.deepEqual(await items(page, ".outputs .slot"), ["base:hammer"]);
  await open(page, `${workshop}#recipe=workshop:mill_stone`);
  assert.deepEqual(await items(page, ".inputs .slot"), ["base:stone", ""]);
  await open(page, `${workshop}#recipe=workshop:mill_three`);
  assert.deepEqual(await texts(page, ".recipe header"), ["No machine can make this"]);
});

scenario("the altar is a ring, in the recipe's order", async (page) => {
  await open(page, `${examples}#item=ancient_altar:fire_rune`);
  const [centre, ...ring] = await page.locator(".ring .slot").evaluateAll((all) =>
    all.map((slot) => ({ item: slot.dataset.item, ...slot.getBoundingClientRect().toJSON() })),
  );
  assert.equal(centre.item, "ancient_altar:blank_rune");
  const radii = ring.map(({ x, y }) => Math.hypot(x - centre.x, y - centre.y));
  assert.ok(Math.min(...radii) > centre.width && Math.max(...radii) - Math.min(...radii) < 1, `${radii}`);
  const angle = ({ x, y }) => Math.atan2(Math.round(y - centre.y), x - centre.x);
  const half = ["base:blaze_powder", "base:coal", "base:flint", "base:quartz"];
  assert.deepEqual(ring.sort((a, b) => angle(a) - angle(b)).map((slot) => slot.item), [...half, ...half]);
});

/** What the first input shows now, and after each of so many cycles. */
async function watch(page, cycles) {
  const seen = await items(page, ".inputs .cycles");
  while (seen.length <= cycles) {
    await page.clock.runFor(CYCLE_MILLISECONDS);
    seen.push(...(await items(page, ".inputs .cycles")));
  }
  return seen.map((id) => id.replace(/base:|_ingot/g, "")).join(" ");
}

scenario("an ingredient cycles, and can be paused, held and stepped", async (page) => {
  await open(page, `${workshop}#recipe=workshop:mill_metal`);
  assert.equal(await watch(page, 3), "copper gold iron copper");
  await page.getByLabel("Pause cycling").click();
  assert.equal(await watch(page, 2), "copper copper copper");
  await page.getByLabel("Next alternative").click();
  assert.equal(await watch(page, 1), "gold gold");
  await page.getByLabel("Pause cycling").click();
  assert.equal(await watch(page, 1), "gold iron");
  await page.hover(".inputs .cycles");
  assert.equal(await watch(page, 2), "iron iron iron");
  assert.match(await page.innerText("#tip"), /^Iron Ingot/);
  await page.click(".inputs .cycles");
  await arrivesAt(page, "Iron Ingot");
});

scenario(
  "cycling starts paused for those who want less motion, and their choice is kept",
  async (page) => {
    await open(page, `${workshop}#recipe=workshop:mill_metal`);
    assert.equal(await watch(page, 2), "copper copper copper");
    await page.keyboard.press("p");
    await page.reload();
    assert.equal(await watch(page, 1), "copper gold");
  },
  { reducedMotion: "reduce" },
);

scenario("a machine's two bottom rows list only its one-input recipes, in pages", async (page) => {
  await open(page, `${workshop}#machine=workshop:mill`);
  const rows = async () => {
    const [inputs, outputs] = await Promise.all(["first", "last"].map((end) => items(page, `.one-input li > a.slot:${end}-child`)));
    return inputs.map((input, column) => `${input} ${outputs[column]}`.replace(/\w+:/g, ""));
  };
  const dusts = ["copper_ingot", "stone", "flint", "coal", "quartz", "clay_ball", "diamond"].map((name) => `${name} dust`);
  assert.deepEqual(await rows(), [...dusts, "leather string", "paper string"]);
  const tops = await page.locator(".one-input .slot").evaluateAll((all) => all.map((slot) => slot.getBoundingClientRect().y));
  const recipe = await page.locator(".recipe").boundingBox();
  assert.equal(new Set(tops).size, 2);
  assert.ok(Math.min(...tops) > recipe.y + recipe.height);

  await page.click("#rows-next");
  assert.deepEqual(await rows(), ["bale wheat", "gravel iron_nugget"]);
  assert.deepEqual(await shownRecipes(page), ["workshop:mill_metal"]);
  await page.click("#page-next");
  assert.deepEqual(await shownRecipes(page), ["workshop:mill_pair"]);
  assert.deepEqual(await texts(page, ".pager span"), ["of 12", "of 2"]);
  await page.getByLabel("Recipe workshop:mill_bale").click();
  await arrivesAt(page, "workshop:mill_bale");
});

scenario("processors show their examples, and outputs their odds", async (page) => {
  await open(page, `${examples}#machine=gold_pan:gold_pan`);
  assert.deepEqual(await items(page, ".inputs .slot"), ["base:gravel"]);
  assert.deepEqual(await texts(page, ".gives a"), ["Flint", "Sifted Ore", "Clay Ball", "Iron Nugget"]);
  assert.deepEqual(await texts(page, ".odds"), ["40%", "35%", "20%", "5%"]);
  await open(page, `${examples}#item=base:ghast_tear`);
  assert.deepEqual(await texts(page, ".makers a"), ["Nether Gold Pan"]);
  await open(page, `${workshop}#recipe=workshop:mill_gravel`);
  assert.deepEqual(await texts(page, ".odds"), ["37.5%", "12.5%"]);
});

scenario("uses count tags and examples, and start at the item", async (page) => {
  await open(page, `${workshop}#item=base:gold_ingot`);
  await page.getByText("See its 1 use.").click();
  await page.waitForSelector(".recipe");
  assert.deepEqual(await shownRecipes(page), ["workshop:mill_metal"]);
  assert.equal(await watch(page, 1), "gold iron");
  await page.getByText("#workshop:metals").last().click();
  await arrivesAt(page, "Any of #workshop:metals");
  assert.deepEqual(await items(page, ".items a"), ["base:copper_ingot", "base:gold_ingot", "base:iron_ingot"]);
  await open(page, `${examples}#item=base:soul_soil&tab=uses`);
  assert.deepEqual(await texts(page, ".makers a"), ["Nether Gold Pan"]);
});

scenario("a recipe says who made it and who edited it", async (page) => {
  await open(page, `${workshop}#item=workshop:trap`);
  assert.deepEqual(await texts(page, ".credit"), ["Weaving recipe workshop:trap by Workshop, edited by <i>Tweaks</i>"]);
  assert.deepEqual(await items(page, ".inputs a.slot"), ["base:string", "base:paper", "workshop:dust"]);
});

/** Checks what the tree on show says against the command's answer. */
async function assertEqualsPlan(page, item, count, ...load) {
  const plan = craftbox("plan", item, count, ...load);
  const read = (selector) =>
    page.locator(`${selector} .row`).evaluateAll((rows) =>
      rows.map((row) => {
        const [amount, data, how] = [".amount", ".data", ".how"].map((part) => row.querySelector(part));
        const recipe = how && [how.textContent.split(" ")[0], how.hash.replace("#recipe=", "")];
        const parts = [row.querySelector("[data-item]").dataset.item, amount?.textContent, data?.textContent, recipe];
        return parts.flat().filter(Boolean).join(" ").replaceAll(",", "");
      }),
    );
  const data = (entries = {}) => Object.entries(entries).map(([key, value]) => `${key.replace("craftbox:", "")} ${JSON.stringify(value)}`);
  const tally = (each) => [each.item, each.count, ...data(each.data)].join(" ");
  assert.ok(plan.steps.length > 0);
  assert.deepEqual((await read(".materials")).sort(), plan.materials.map(tally).sort());
  assert.deepEqual((await read(".leftovers")).sort(), plan.leftovers.map(tally).sort());
  assert.deepEqual(await read(".steps"), plan.steps.map((step) => `${step.item} ${step.times} ${step.recipe}`));
  const branches = (await read(".branches")).map((row) => row.split(" ", 2).join(" "));
  const inputs = plan.steps.flatMap((step) => step.inputs).map((each) => `${each.item} ${each.count}`);
  assert.deepEqual(branches.sort(), [`${item} ${count}`, ...inputs].sort());
}

scenario("the tree's totals equal those of `craftbox plan`", async (page) => {
  await open(page, `${workshop}#item=workshop:engine&tab=tree`);
  for (const count of ["1", "2", "5", "8", "1000003"]) {
    await page.fill("#count", count);
    await settled(page);
    await assertEqualsPlan(page, "workshop:engine", count, MODS);
  }
  await page.reload();
  assert.equal(await page.inputValue("#count"), "1000003");
  for (const item of ["workshop:bale", "workshop:trap", "base:gravel", "base:torch"]) {
    await open(page, `${workshop}#item=${item}&tab=tree&count=61`);
    await assertEqualsPlan(page, item, "61", MODS);
  }
  await open(page, `${examples}#item=ancient_altar:spawner&tab=tree&count=3`);
  await assertEqualsPlan(page, "ancient_altar:spawner", "3", "--examples");
});

scenario("the tree uses tools and containers again, as `craftbox plan` does", async (page) => {
  const kitchen = writeGuide("kitchen", KITCHEN);
  for (const [item, count] of [["roll", "3"], ["cheese", "1000"], ["soup", "101"], ["well", "5"], ["feast", "1"], ["feast", "7"]]) {
    await open(page, `${kitchen}#item=kitchen:${item}&tab=tree&count=${count}`);
    await assertEqualsPlan(page, `kitchen:${item}`, count, KITCHEN);
  }
});

scenario("a count may have separators only between thousands", async (page) => {
  await open(page, `${workshop}#item=workshop:bale&tab=tree`);
  for (const count of ["1,5", "1 5", "1,50", "0,500", "1234,567", ",5"]) {
    await page.fill("#count", count);
    await settled(page);
    assert.match(await page.textContent(".totals"), /whole number/, count);
  }
  for (const count of ["1,500", " 1 500 "]) {
    await page.fill("#count", count);
    await settled(page);
    assert.deepEqual(await texts(page, ".materials .amount"), ["13,500"]);
  }
});

scenario("the tree is exact up to 64 bits, and says what it cannot count", async (page) => {
  await open(page, `${workshop}#item=workshop:bale&tab=tree&count=2049638230412172401`);
  assert.deepEqual(await texts(page, ".materials .amount"), ["18,446,744,073,709,551,609"]);
  for (const [count, message] of [["2049638230412172402", /takes more than/], ["0", /whole number/], ["1.5", /whole number/]]) {
    await page.fill("#count", count);
    await settled(page);
    assert.match(await page.textContent(".totals"), message);
  }
  await open(page, `${workshop}#item=base:wheat&tab=tree`);
  assert.match(await page.textContent(".totals"), /raw material/);
});

scenario("links can be shared, and Back retraces the pages", async (page) => {
  await open(page, workshop);
  await page.locator("#search").pressSequentially("dust @w");
  await page.click(".items a");
  await arrivesAt(page, "Dust");
  await page.getByLabel("Next page").click({ clickCount: 2 });
  const link = page.url();
  assert.equal(await hash(page), "#item=workshop:dust&page=3");
  await page.click(".inputs a");
  await arrivesAt(page, "Flint");

  await page.goBack();
  await arrivesAt(page, "Dust");
  assert.deepEqual(await shownRecipes(page), ["workshop:mill_flint"]);
  assert.equal(await focused(page), "base:flint");
  await page.goBack();
  await arrivesAt(page, "Results for “dust @w”");
  assert.equal(await page.inputValue("#search"), "dust @w");
  await page.goBack();
  await page.waitForSelector(".mods");
  await page.goForward();
  await arrivesAt(page, "Results for “dust @w”");

  await open(page, link);
  assert.deepEqual(await shownRecipes(page), ["workshop:mill_flint"]);
  await search(page, "#metals gold");
  await page.reload();
  assert.deepEqual(await items(page, ".items a"), ["base:gold_ingot"]);
});

scenario("a stale or mangled link is harmless", async (page) => {
  for (const place of ["item=gone:thing", "machine=__proto__", "recipe=%E0%A4%A", "mod="]) {
    await open(page, `${workshop}#${place}`);
    assert.equal(await page.textContent("h1"), "Not found");
  }
  for (const [number, recipe] of [["99", "diamond"], ["-1", "metal"], ["x", "metal"]]) {
    await open(page, `${workshop}#item=workshop:dust&page=${number}`);
    assert.deepEqual(await shownRecipes(page), [`workshop:mill_${recipe}`]);
  }
});

scenario("the keyboard is enough", async (page) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await open(page, workshop);
  await press("/", ..."dust", "ArrowDown", "ArrowRight");
  assert.equal(await focused(page), "base:glowstone_dust");
  await press("ArrowUp", "Enter");
  await arrivesAt(page, "Dust");
  await press("ArrowRight", "ArrowRight", "ArrowLeft");
  assert.deepEqual(await shownRecipes(page), ["workshop:mill_stone"]);
  for (let tabs = 0; tabs < 20 && (await focused(page)) !== "base:stone"; tabs++) await press("Tab");
  assert.match(await page.innerText("#tip"), /^Stone/);
  await press("u");
  await arrivesAt(page, "Stone");
  assert.equal(await hash(page), "#item=base:stone&tab=uses");
  await press("t");
  await page.waitForSelector("#count");

  await open(page, `${workshop}#machine=workshop:mill`);
  await page.focus(".one-input a.slot");
  await press("ArrowRight");
  assert.equal(await hash(page), "#machine=workshop:mill&rows=2");
  await press("ArrowRight");
  assert.equal(await hash(page), "#machine=workshop:mill");
});

scenario(
  "nothing scrolls sideways at 360 pixels",
  async (page) => {
    const long = ["item=workshop:long", "item=workshop:trap", "item=workshop:trap&tab=uses", `q=${"w".repeat(90)}`];
    const places = ["", "machine=workshop:mill", "machine=workshop:loom", "item=workshop:engine&tab=tree&count=99999999999999", ...long];
    const fitting = [`${examples}#item=ancient_altar:fire_rune`, `${workshop}#item=workshop:plate`, `${large}#machine=base:crafting_table`];
    const overflow = (selector) => page.locator(selector).evaluate((each) => Math.max(0, each.scrollWidth - each.clientWidth));
    for (const address of [...places.map((place) => `${workshop}#${place}`), ...fitting]) {
      await open(page, address);
      assert.equal(await overflow("html"), 0, address);
      if (fitting.includes(address)) assert.deepEqual([await overflow(".stage"), await overflow(".tabs")], [0, 0], address);
    }
  },
  { viewport: { width: 360, height: 740 } },
);

scenario("the theme follows the system, or the reader's choice", async (page) => {
  const isDark = () => page.evaluate(() => window.getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
  await open(page, workshop);
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true);
  await page.getByLabel("Switch between light and dark").click();
  await page.reload();
  assert.equal(await isDark(), false);
});

scenario("an item has its icon, or a tile if that is missing or broken", async (page) => {
  await open(page, `${examples}#item=base:stick`);
  assert.equal(await page.locator(".title img").evaluate((image) => image.naturalWidth), 16);
  for (const [item, letters] of [["parts/gear", "PG"], ["trap", "IA"]]) {
    await open(page, `${workshop}#item=workshop:${item}`);
    assert.equal(await page.getAttribute(".title .tile", "data-letters"), letters);
  }
});

scenario("a fluid has a page, and recipes show their amounts", async (page) => {
  await open(page, refinery);
  await page.click('.things [data-item="fluid refinery:gas"]');
  await arrivesAt(page, "Gas");
  assert.deepEqual(await shownRecipes(page), ["refinery:gas"]);
  assert.deepEqual(await texts(page, ".taken .label"), ["100 Oil", "50 #refinery:coolantsany of 2", "3 Powereach tick, for the machine"]);
  assert.deepEqual(await texts(page, ".made .label"), ["60 Gas", "30 <b>Tar</b>"]);
  await page.getByRole("link", { name: /^Uses/ }).click();
  await page.locator(".credit", { hasText: "refinery:plastic" }).waitFor();
  assert.deepEqual(await texts(page, ".taken .label"), ["40 Gas", "5 Powereach tick, 100 in all"]);

  await open(page, `${refinery}#item=refinery:brine&tab=uses`);
  assert.deepEqual(await shownRecipes(page), ["refinery:gas"]);
  await open(page, `${refinery}#item=base:power`);
  assert.ok((await texts(page, ".fuels .label")).includes("1 Cokegives 500"));
  await open(page, `${refinery}#item=base:power&tab=uses`);
  assert.deepEqual(await texts(page, ".users .row"), ["Cracker3 each tick"]);
});

scenario(
  "machines show their equipment, and items their use in it, all as text",
  async (page) => {
    await open(page, `${refinery}#machine=refinery:cracker`);
    assert.ok((await texts(page, ".about li")).includes("Speed 2"));
    assert.ok((await texts(page, ".tanks .part")).includes("tar output, holds 100 fluid<b>Tar</b>"));
    assert.deepEqual(await texts(page, ".groups .part"), ["fuel 1 fuel slotCoke", "upgrades 2 upgrade slotsTurbo"]);
    assert.equal(await page.locator("bdi *").count(), 0);
    await open(page, `${refinery}#item=refinery:coke`);
    assert.ok((await texts(page, ".facts li")).includes("Fuel (solid): gives 500 Power, and leaves Ash"));
    assert.match(await page.textContent(".remarks"), /must be unlocked/);
    await open(page, `${refinery}#item=refinery:turbo`);
    assert.ok((await texts(page, ".facts li")).includes("Upgrade: speed +50%, draw −25%"));
  },
  { bypassCSP: true },
);

scenario("trees total fluids and energy as the command does", async (page) => {
  for (const [goal, count] of [["refinery:plastic", 8], ["refinery:coke", 1000], ["refinery:gas", 61], ["base:water", 500]]) {
    const plan = craftbox("plan", goal, String(count), REFINERY);
    await open(page, `${refinery}#item=${goal}&tab=tree&count=${count}`);
    const shown = (panel) =>
      page.locator(`.${panel} .label`).evaluateAll((all) => all.map((each) => `${each.firstChild.textContent.replaceAll(",", "")} ${each.querySelector("a").dataset.item}`));
    const listed = (stacks, things) => [...stacks.map((each) => `${each.count} ${each.item}`), ...things.map((each) => `${each.amount} ${each.kind} ${each.id}`)];
    assert.deepEqual(await shown("materials"), listed(plan.materials, plan.measured_materials), goal);
    assert.deepEqual(await shown("leftovers"), listed(plan.leftovers, plan.measured_leftovers), goal);
    assert.deepEqual(await shown("draws"), listed([], plan.draws), goal);
    assert.equal(await page.locator(".steps li").count(), plan.steps.length, goal);
  }
});

// Without the policy, which would hide a lapse in the scripts.
scenario(
  "names with HTML stay text",
  async (page) => {
    const places = ["item=workshop:trap", "item=workshop:trap&tab=tree", "item=workshop:dust&tab=uses", "machine=workshop:loom"];
    for (const place of ["page=99", "q=trap", ...places, `item=${encodeURIComponent(TRAP)}`, `any=${encodeURIComponent("<b>Trap</b>")}`]) {
      await open(page, `${workshop}#${place}`);
      if (place === places[0]) await page.hover(".outputs .slot");
      assert.ok((await page.textContent("main")).includes("<b>Trap</b>"), place);
      assert.equal(await page.locator("main svg, body script, body i, [onerror], [onload], bdi *, #tip div *").count(), 0, place);
      assert.equal(await page.evaluate(() => window.injected), undefined, place);
    }
    await open(page, `${workshop}#item=workshop:trap`);
    assert.equal(await page.textContent("h1"), TRAP);
  },
  { bypassCSP: true },
);

scenario("the page's policy refuses markup from strings", async (page, faults) => {
  await open(page, workshop);
  await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>bold</b>")), /TrustedHTML/);
  faults.length = 0;
});
