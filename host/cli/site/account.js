// How many of one item a tree needs when steps hand it on to each other, as in the library's `account.rs`.
/* exported settle */
"use strict";

/**
 * Uses up worn tools first, and gives the number of new ones that the step starts on.
 * @param {Use} step @param {Worn[]} worn @param {number} maxDamage
 */
function wearTools(step, worn, maxDamage) {
  let newTools = 0n;
  const inUse = [];
  for (const { count, wear } of step.tools) {
    let crafts = step.times;
    const place = worn.findIndex((tool) => tool.count === count);
    if (place >= 0) {
      const [{ damage }] = worn.splice(place, 1);
      const stillLasts = craftsFrom(maxDamage - damage, wear);
      if (crafts < stillLasts) inUse.push({ count, damage: damage + Number(crafts) * wear });
      crafts = beyond(crafts, stillLasts);
    }
    const lasts = craftsFrom(maxDamage, wear);
    newTools += batches(crafts, lasts) * count;
    if (crafts % lasts > 0n) inUse.push({ count, damage: Number(crafts % lasts) * wear });
  }
  // A worn tool will do as a catalyst.
  if (step.kept === 1n && !step.waits && worn.length > 0) step.kept = 0n;
  worn.push(...inUse);
  return newTools;
}

/** The fewest to start with, so that no step runs short. @param {Use[]} uses @param {bigint[]} newTools @param {boolean} goRound */
function leastSupply(uses, newTools, goRound) {
  let [supply, stock, reserved] = [0n, 0n, 0n];
  uses.forEach((step, place) => {
    const { borrowed, spare, lent } = goRound ? step : { borrowed: 0n, spare: 0n, lent: 0n };
    const taken = step.consumed + borrowed;
    const lost = beyond(beyond(taken, step.returned) * step.times, lent) + newTools[place];
    const inHand = spare + step.kept + least(taken, step.returned);
    const held = inHand + beyond(reserved, inHand);
    const short = beyond(lost + held, stock);
    supply += short;
    stock += short - lost;
    if (step.waits) reserved = held;
    else stock += beyond(step.returned, taken) * step.times;
  });
  return supply;
}

/** @param {Use[]} uses In the order of the steps. @param {number} maxDamage */
function settle(uses, maxDamage) {
  /** @type {Worn[]} */
  const worn = [];
  const newTools = uses.map((step) => wearTools(step, worn, maxDamage));
  const needed = least(leastSupply(uses, newTools, true), leastSupply(uses, newTools, false));
  const left = uses.reduce((sum, step, place) => sum + (step.returned - step.consumed) * step.times - newTools[place], needed);
  return { needed, left, worn };
}
