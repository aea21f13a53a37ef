// Totals a crafting tree as the library's `Guide::tree` does, from the routes that it chose.
/* exported totalsFor */
"use strict";

const MOST = 2n ** 64n - 1n;
const DAMAGE = "craftbox:damage";

/** @param {number} item @param {ItemData} [data] */
function stackKey(item, data = {}) {
  return `${item} ${JSON.stringify(Object.entries(data).sort(([a], [b]) => (a < b ? -1 : 1)))}`;
}

/** @param {bigint} count */
function within64Bits(count) {
  if (count > MOST) throw new RangeError("too many to count");
  return count;
}

/** @param {bigint} count @param {bigint} size */
const batches = (count, size) => (count + size - 1n) / size;

class Pile {
  /** @type {Map<string, Tally>} */
  tallies = new Map();

  /** @param {number} item @param {ItemData} [data] */
  count(item, data) {
    return this.tallies.get(stackKey(item, data))?.count ?? 0n;
  }

  /** @param {number} item @param {ItemData | undefined} data @param {bigint} count */
  add(item, data, count) {
    const key = stackKey(item, data);
    this.tallies.set(key, { item, data, count: within64Bits((this.tallies.get(key)?.count ?? 0n) + count) });
  }

  /** Takes all that have no data. @param {number} item */
  take(item) {
    const count = this.count(item);
    this.tallies.delete(stackKey(item));
    return count;
  }

  sorted() {
    return [...this.tallies.values()].filter((tally) => tally.count > 0n).sort((a, b) => a.item - b.item);
  }
}

class Ledger {
  consumed = new Pile();
  /** Catalysts, which one step hands on to the next. */
  lent = new Pile();
  leftovers = new Pile();

  /** @param {GuideData["routes"][number]} route @returns {Step} */
  craft([item, recipe, picks]) {
    const certain = outputsOf(recipe).flatMap(([chance, pool]) => (chance === 1 && pool.length === 1 ? pool : []));
    const productData = certain.find((stack) => stack[1] === item)?.[3];
    /** @param {Output[1][number]} stack */
    const isProduct = (stack) => stack[1] === item && stackKey(item, stack[3]) === stackKey(item, productData);
    const batch = certain.filter(isProduct).reduce((sum, stack) => sum + BigInt(stack[2]), 0n);

    const consumed = this.consumed.take(item);
    const times = batches(within64Bits(consumed + this.lent.take(item)), batch);
    if (times === 0n) return { item, recipe, times, inputs: [] };
    this.leftovers.add(item, productData, within64Bits(batch * times) - consumed);
    for (const [, other, count, data] of certain.filter((stack) => !isProduct(stack))) {
      this.leftovers.add(other, data, BigInt(count) * times);
    }

    const [inputs, kept] = [new Pile(), new Pile()];
    inputsOf(recipe).forEach((each, place) => {
      const [pick, count, data] = [picks[place], BigInt(each[1]), each[4]?.data];
      const rounds = this.useUp(each, pick, times);
      (rounds === null ? kept : this.consumed).add(pick, data, count * (rounds ?? 1n));
      inputs.add(pick, data, count * (rounds ?? 1n));
    });
    for (const catalyst of kept.sorted()) {
      const lacking = catalyst.count - this.lent.count(catalyst.item, catalyst.data);
      if (lacking > 0n) this.lent.add(catalyst.item, catalyst.data, lacking);
    }
    return { item, recipe, times, inputs: inputs.sorted() };
  }

  /**
   * Notes what an ingredient leaves, and says how often its slot is filled: null if it lasts for ever.
   * @param {Ingredient} each @param {number} pick @param {bigint} times
   */
  useUp([, count, , , { keep, wear, data } = {}], pick, times) {
    const [, , , , , maxDamage, remainder] = guide.items[pick];
    if (!keep && wear === undefined) {
      if (remainder !== null) this.leftovers.add(remainder, undefined, BigInt(count) * times);
      return times;
    }
    if (wear === undefined || maxDamage === 0) return null;
    const damage = Number.isInteger(data?.[DAMAGE]) ? Math.max(0, Number(data?.[DAMAGE])) : 0;
    const uses = BigInt(Math.max(1, Math.ceil((maxDamage - damage) / wear)));
    if (times % uses > 0n) {
      this.leftovers.add(pick, { ...data, [DAMAGE]: damage + Number(times % uses) * wear }, BigInt(count));
    }
    return batches(times, uses);
  }
}

/** Throws a `RangeError` if a total passes 64 bits. @param {number} item @param {bigint} count @returns {Totals} */
function totalsFor(item, count) {
  const [ledger, needed, steps] = [new Ledger(), new Set([item]), /** @type {Step[]} */ ([])];
  ledger.consumed.add(item, undefined, count);
  // The last route first, so that all demand for an item is known before it is made.
  for (const route of guide.routes.toReversed()) {
    const step = needed.has(route[0]) && ledger.craft(route);
    if (step && step.times > 0n) {
      route[2].forEach((pick) => needed.add(pick));
      steps.push(step);
    }
  }
  for (const catalyst of ledger.lent.sorted()) {
    ledger.consumed.add(catalyst.item, catalyst.data, catalyst.count);
    ledger.leftovers.add(catalyst.item, catalyst.data, catalyst.count);
  }
  return { steps: steps.reverse(), materials: ledger.consumed.sorted(), leftovers: ledger.leftovers.sorted() };
}
