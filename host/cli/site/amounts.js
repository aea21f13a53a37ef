// Measured things, such as fluids and energy: what recipes do with them, and which tanks can hold them.
/* exported kindOf, amountsOf, ticksOfWork, thingsMade, accepts, hasTanksFor */
"use strict";

/** Undefined for an item. @param {number} item */
const kindOf = (item) => guide.items[item][7]?.kind;

/** @param {Craft} craft @returns {Amounts} */
function amountsOf(craft) {
  const { needs = [], draws = [], yields = [], gives = [] } = (typeof craft === "number" && guide.recipes[craft][8]) || {};
  return { needs, draws, yields, gives };
}

/** An instant craft that draws or gives gets one tick to do it in. @param {number} recipe */
const ticksOfWork = (recipe) => BigInt(guide.recipes[recipe][8]?.ticks || 1);

/** A whole craft's yields and gives. @param {Craft} craft @returns {Tally[]} */
function thingsMade(craft) {
  if (typeof craft !== "number") return [];
  const { yields, gives } = amountsOf(craft);
  return [
    ...yields.map(([item, amount]) => ({ item, count: BigInt(amount) })),
    ...gives.map(([item, amount]) => ({ item, count: BigInt(amount) * ticksOfWork(craft) })),
  ];
}

/** @param {Demand} demand @param {number} item */
const accepts = ([choice], item) => guide.choices[choice][1].includes(item);

/** @param {Machine} machine @param {RecipeRow} recipe */
function hasTanksFor({ tanks }, [, , , , , , , , { needs = [], draws = [], yields = [], gives = [] } = {}]) {
  /** @param {number} item @param {string} otherRole */
  const hasTank = (item, otherRole) =>
    tanks.some(({ role, kind, filter }) => role !== otherRole && kind === kindOf(item) && (filter?.includes(item) ?? true));
  return (
    [...needs, ...draws].every(([choice]) => guide.choices[choice][1].some((item) => hasTank(item, "output"))) &&
    [...yields, ...gives].every(([item]) => hasTank(item, "input"))
  );
}
