// What one craft of a route takes and hands back, as in the library's `flows.rs`.
/* exported stackKey, batches, least, beyond, maxDamageOf, withDamage, craftsFrom, productOf, flowsOf, neededFor */
"use strict";

const DAMAGE = "craftbox:damage";

/** @param {number} item @param {ItemData} [data] */
function stackKey(item, data = {}) {
  return `${item} ${JSON.stringify(Object.entries(data).sort(([a], [b]) => (a < b ? -1 : 1)))}`;
}

/** @param {bigint} count @param {bigint} size */
const batches = (count, size) => (count + size - 1n) / size;
/** @param {bigint} a @param {bigint} b */
const least = (a, b) => (a < b ? a : b);
/** By how much `a` is more than `b`, if it is. @param {bigint} a @param {bigint} b */
const beyond = (a, b) => a - least(a, b);

/** @param {number} item */
const maxDamageOf = (item) => guide.items[item][5];
/** @param {ItemData | undefined} data @param {number} damage */
const withDamage = (data, damage) => ({ ...data, [DAMAGE]: damage });
/** How many crafts a tool lasts that can take this much more damage. @param {number} durability @param {number} wear */
const craftsFrom = (durability, wear) => BigInt(Math.max(1, Math.ceil(durability / wear)));

/** How many of its item one craft gives and with what data, and what else it is sure to give. @param {Route} route */
function productOf([item, recipe]) {
  const stacks = outputsOf(recipe).flatMap(([chance, pool]) => (chance === 1 && pool.length === 1 ? pool : []));
  /** @type {Tally[]} */
  const certain = [...stacks.map((stack) => ({ item: stack[1], count: BigInt(stack[2]), data: stack[3] })), ...thingsMade(recipe)];
  const data = certain.find((made) => made.item === item)?.data;
  /** @param {Tally} made */
  const isProduct = (made) => stackKey(made.item, made.data) === stackKey(item, data);
  const batch = certain.filter(isProduct).reduce((sum, made) => sum + made.count, 0n);
  return { data, batch, others: certain.filter((stack) => !isProduct(stack)) };
}

/** By item and data. @param {Route} route */
function flowsOf(route) {
  /** @type {Map<string, Flow>} */
  const flows = new Map();
  /** @param {number} item @param {ItemData} [data] */
  const flowOf = (item, data) => {
    const flow = flows.get(stackKey(item, data)) ?? { item, data, consumed: 0n, kept: 0n, returned: 0n, tools: [] };
    flows.set(stackKey(item, data), flow);
    return flow;
  };
  for (const { item, count, data } of productOf(route).others) flowOf(item, data).returned += count;
  for (const [item, amount] of route[4]) flowOf(item).consumed += BigInt(amount);
  inputsOf(route[1]).forEach(([, amount, , , { keep, wear, data } = {}], place) => {
    const [pick, count] = [route[2][place], BigInt(amount)];
    const [flow, maxDamage, remainder] = [flowOf(pick, data), maxDamageOf(pick), guide.items[pick][6]];
    const damage = Number.isInteger(data?.[DAMAGE]) ? Number(data?.[DAMAGE]) : 0;
    if (!keep && wear === undefined) {
      flow.consumed += count;
      if (remainder !== null) flowOf(remainder).returned += count;
    } else if (wear === undefined || maxDamage === 0) {
      flow.kept += count;
    } else if (damage > 0) {
      // A tool that must have just this damage is good for one craft.
      flow.consumed += count;
      if (damage + wear < maxDamage) flowOf(pick, withDamage(data, damage + wear)).returned += count;
    } else {
      flow.tools.push({ count, wear });
    }
  });
  return flows;
}

/** How many it takes to craft so many times in a row. @param {Flow} flow @param {bigint} times */
function neededFor({ item, consumed, kept, returned, tools }, times) {
  const start = beyond(consumed, returned) * times + kept + least(consumed, returned);
  return tools.reduce((total, { count, wear }) => total + count * batches(times, craftsFrom(maxDamageOf(item), wear)), start);
}
