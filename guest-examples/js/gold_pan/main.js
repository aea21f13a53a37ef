// Two pans, each a processor that turns one block into one drop, drawn by weight.

import { catalog, context, environment, init, item, machine, offer, processor, recipe } from "craftbox";

init(() => {
  item("sifted_ore", { name: "Sifted Ore" });
  pan("gold_pan", "Gold Pan", ["base:gravel"], "gravel_drops");
  pan("nether_gold_pan", "Nether Gold Pan", ["base:soul_sand", "base:soul_soil"], "nether_drops");

  recipe("gold_pan", {
    category: "base:crafting",
    structure: "shaped",
    inputs: [
      ["base:stone", "base:bowl", "base:stone"],
      ["base:stone", "base:stone", "base:stone"],
    ],
    outputs: ["gold_pan"],
  });
  recipe("nether_gold_pan", {
    category: "base:crafting",
    structure: "shapeless",
    inputs: ["gold_pan", "4 base:quartz"],
    outputs: ["nether_gold_pan"],
  });

  // For add-ons: the weight of each item that gravel can give.
  offer("gravel_odds", () => {
    /** @type {Record<string, number>} */
    const odds = {};
    for (const [weight, stack] of catalog.odds("gravel_drops")) odds[stack.item] = (odds[stack.item] ?? 0) + weight;
    return odds;
  });
});

/**
 * @param {string} id
 * @param {string} name
 * @param {string[]} inputs
 * @param {string} drops Names both the setting with the first weights, and the odds that other mods can edit.
 */
function pan(id, name, inputs, drops) {
  /** @type {ReturnType<typeof catalog.odds> | undefined} */
  let edited;
  machine(id, { name, processor: id });
  processor(
    id,
    (slots) => {
      const slot = inputs.map((input) => slots.slotOf(input)).find((found) => found !== undefined);
      if (slot === undefined) return;
      const drop = context.draw((edited ??= catalog.odds(drops)));
      if (drop === undefined) return;
      return { consume: [{ slot }], produce: [drop] };
    },
    { odds: { [drops]: { inputs: [inputs.join("|")], pool: weights(drops) } } },
  );
}

/**
 * Weights and items, sorted by item.
 * @param {string} setting
 * @returns {[number, string][]}
 */
function weights(setting) {
  const table = environment.setting(setting);
  if (typeof table !== "object") throw new Error(`mod.toml has no table \`${setting}\``);
  return Object.entries(table)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([drop, weight]) => {
      if (!Number.isInteger(weight) || weight < 0) {
        throw new Error(`the weight of ${drop} in \`${setting}\` is not a whole number from 0 up`);
      }
      return [weight, drop];
    });
}
