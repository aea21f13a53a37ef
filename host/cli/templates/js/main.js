import { context, init, item, machine, processor, recipe } from "craftbox";

// The game runs this function when it loads the mod. Register everything inside it.
init(() => {
  // A name without a prefix is this mod's own, so this item's full id is "MOD_ID:dust".
  item("dust", { name: "Stone Dust" });

  // Four dust, in any one slot of a crafting table, make a stone.
  recipe("brick", {
    category: "base:crafting",
    structure: "shapeless",
    inputs: ["4 dust"],
    outputs: ["base:stone"],
  });

  // A machine with one input slot. It asks the processor "grind" what to make.
  machine("mill", { name: "Mill", processor: "grind" });

  // A processor is for crafts that no recipe can describe. It looks at the machine's slots, and
  // returns what to take and what to give, or nothing if there is no craft.
  processor("grind", (slots) => {
    // Slots hold full ids, and count from 0.
    const slot = slots.slotOf("base:stone");
    if (slot === undefined) return;

    // This is 1, 2 or 3. Unlike with Math.random, a player cannot try again for a better number.
    const count = 1 + context.random(3);
    return { consume: [{ slot, count: 1 }], produce: [{ item: "dust", count }] };
  });
});
