// One processor behind two machines, which differ only in a parameter.

import { catalog, context, damage, init, item, machine, processor, recipe, withDamage } from "craftbox";

const TAPE = "auto_anvil:duct_tape";
const TICKS = 60;
const TIERS = [
  { id: "auto_anvil", name: "Auto Anvil", factor: 10 },
  { id: "auto_anvil_2", name: "Auto Anvil II", factor: 25 },
];

init(() => {
  item(TAPE, { name: "Duct Tape" });
  recipe("duct_tape", {
    category: "base:crafting",
    structure: "shapeless",
    inputs: ["base:paper", "base:clay_ball"],
    outputs: ["2 duct_tape"],
  });

  const pickaxe = "base:iron_pickaxe";
  processor("repair", repair, {
    examples: [{ inputs: [withDamage(pickaxe, 100), TAPE], outputs: [withDamage(pickaxe, 75)] }],
  });
  for (const { id, name, factor } of TIERS) {
    machine(id, {
      name,
      grid: [2, 1],
      outputSlots: 2,
      automatic: true,
      processor: "repair",
      parameters: { repair_factor: factor },
    });
  }
});

/** @param {import("craftbox").Slots} slots */
function repair(slots) {
  const tapeSlot = slots.slotOf(TAPE);
  const tool = slots.filled().find(({ stack }) => damage(stack) > 0);
  if (tapeSlot === undefined || !tool) return;
  const maxDamage = catalog.maxDamage(tool.stack.item);
  const parameter = context.parameter("repair_factor");
  if (!maxDamage || !Number.isInteger(parameter)) return;
  const factor = Math.min(Math.max(Number(parameter), 1), 100);

  // Both divisions round down, so a factor of 30 mends a third.
  const left = Math.max(damage(tool.stack) - Math.floor(maxDamage / Math.floor(100 / factor)), 0);
  const mended = withDamage({ ...tool.stack, count: 1 }, left);
  return { consume: [{ slot: tapeSlot }, { slot: tool.slot }], produce: [mended], ticks: TICKS };
}
