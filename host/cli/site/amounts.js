// Measured things, such as fluids and energy: what recipes do with them, and which tanks can hold them.
/* exported kindOf, amountsOf, ticksOfWork, thingsMade, accepts, hasTanksFor, drawsOf */
"use strict";

/** Machines count their speed in millionths. */
const MILLION = 1_000_000n;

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

/** What so many crafts in a row draw, as in the library's `draws.rs`. @param {Route} route @param {bigint} times @returns {Tally[]} */
function drawsOf([, recipe, , machine, , draws], times) {
  const work = ticksOfWork(recipe) * times;
  const atSpeed = batches(work * MILLION, BigInt(Math.max(1, Math.round(guide.machines[machine].speed * 1e6))));
  const [running, own] = [atSpeed > times ? atSpeed : times, amountsOf(recipe).draws.length];
  return draws.map(([item, amount], place) => ({ item, count: BigInt(amount) * (place < own ? work : running) }));
}
