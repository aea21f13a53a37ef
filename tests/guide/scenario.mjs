// Runs tests on pages of one browser.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch } from "./kit.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

/** A test on a page whose clock moves only when told. Any error, refused load or request beyond the folder fails it. */
export function scenario(name, run, options = {}) {
  test(name, async () => {
    const [page, faults] = [await browser.newPage({ offline: true, ...options }), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()));
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    try {
      await run(page, faults);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

/** Waits for the answer to a tree or a plan. */
export const settled = (page) => page.locator("[aria-busy]").waitFor({ state: "detached" });

/** Loads afresh, as for someone who was sent the link. */
export async function open(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
  await settled(page);
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const items = (page, selector) => page.locator(selector).evaluateAll((all) => all.map((each) => each.dataset.item ?? ""));
