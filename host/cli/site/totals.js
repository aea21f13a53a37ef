// Totals a crafting tree as the library's `Guide::tree` does, from the routes that it chose.
/* exported totalsFor */
"use strict";

const MOST = 2n ** 64n - 1n;

/** @param {bigint} count */
function within64Bits(count) {
  if (count > MOST) throw new RangeError("too many to count");
  return count;
}

class Pile {
  /** @type {Map<string, Tally>} */
  tallies = new Map();

  /** @param {number} item @param {ItemData | undefined} data @param {bigint} count */
  add(item, data, count) {
    const key = stackKey(item, data);
    this.tallies.set(key, { item, data, count: within64Bits((this.tallies.get(key)?.count ?? 0n) + count) });
  }

  sorted() {
    return [...this.tallies.values()].filter((tally) => tally.count > 0n).sort((a, b) => a.item - b.item);
  }
}

class Ledger {
  /** By item and data, the last step first. @type {Map<string, Use[]>} */
  uses = new Map();
  /** For a filled container, how many empty ones of each kind later steps borrow. @type {Map<number, Map<string, bigint>>} */
  loans = new Map();
  leftovers = new Pile();
  draws = new Pile();
  routes = new Map(guide.routes.map((route) => [route[0], route]));

  /** @param {Flow} flow @param {bigint} times */
  addUse(flow, times) {
    const [key, use] = [stackKey(flow.item, flow.data), { ...flow, times, borrowed: 0n, spare: 0n, lent: 0n, waits: false }];
    if (!this.uses.get(key)?.push(use)) this.uses.set(key, [use]);
    return use;
  }

  /** Settles the uses so far, and puts the worn tools among the leftovers. @param {number} item @param {ItemData} [data] */
  close(item, data) {
    const account = settle(this.uses.get(stackKey(item, data))?.toReversed() ?? [], maxDamageOf(item));
    this.uses.delete(stackKey(item, data));
    for (const { count, damage } of account.worn) this.leftovers.add(item, withDamage(data, damage), count);
    return account;
  }

  /** How often the route has to be crafted. @param {Route} route */
  make(route) {
    const [{ needed, left }, { data, batch }] = [this.close(route[0]), productOf(route)];
    const times = batches(within64Bits(needed), batch);
    const made = within64Bits(batch * times);
    const spare = left + made - needed;
    this.leftovers.add(route[0], data, least(spare, made));
    this.leftovers.add(route[0], undefined, beyond(spare, made));
    return times;
  }

  /** @param {Route} route @param {bigint} times @returns {Step} */
  craft(route, times) {
    const [flows, inputs, loans] = [flowsOf(route), new Pile(), this.loans.get(route[0])];
    for (const [key, flow] of flows) {
      inputs.add(flow.item, flow.data, neededFor(flow, times));
      const use = Object.assign(this.addUse(flow, times), { lent: loans?.get(key) ?? 0n, waits: loans !== undefined });
      if (flow.returned === 0n) continue;
      // An output does not say which ingredient it came in, as a remainder does.
      const isOutput = route[0] === flow.item || productOf(route).others.some((made) => made.item === flow.item);
      flows.forEach((taken) => (isOutput || guide.items[taken.item][6] === flow.item) && this.borrow(use, key, taken));
    }
    for (const { item, count } of drawsOf(route, times)) this.draws.add(item, undefined, count);
    return { item: route[0], recipe: route[1], machine: route[3], times, inputs: inputs.sorted() };
  }

  /**
   * Lets a step that hands back `empty` borrow those that go into the ingredient `filled`, if any do.
   * @param {Use} use @param {string} empty @param {Flow} filled
   */
  borrow(use, empty, filled) {
    /** @param {Flow} flow */
    const isUsedUp = (flow) => flow.consumed > 0n && flow.returned === 0n;
    const filling = this.routes.get(filled.item);
    if (!filling || filled.data || !isUsedUp(filled)) return;
    const [flow, { batch }] = [flowsOf(filling).get(empty), productOf(filling)];
    if (!flow || !isUsedUp(flow) || flow.consumed % batch > 0n) return;
    const inEach = flow.consumed / batch;
    use.borrowed += filled.consumed * inEach;
    if (filled.consumed % batch > 0n) use.spare += flow.consumed - inEach;
    const loans = this.loans.get(filled.item) ?? new Map();
    this.loans.set(filled.item, loans.set(empty, (loans.get(empty) ?? 0n) + filled.consumed * inEach * use.times));
  }
}

/** Throws a `RangeError` if a total passes 64 bits. @param {number} item @param {bigint} count @returns {Totals} */
function totalsFor(item, count) {
  const [ledger, needed, steps, materials] = [new Ledger(), new Set([item]), /** @type {Step[]} */ ([]), new Pile()];
  ledger.addUse({ item, consumed: 1n, kept: 0n, returned: 0n, tools: [] }, within64Bits(count));
  // The last route first, so that all demand for an item is known before it is made.
  for (const route of guide.routes.toReversed()) {
    const times = needed.has(route[0]) ? ledger.make(route) : 0n;
    if (times > 0n) {
      [...route[2], ...route[4].map(([thing]) => thing)].forEach((pick) => needed.add(pick));
      steps.push(ledger.craft(route, times));
    }
  }
  for (const [{ item: each, data }] of [...ledger.uses.values()]) {
    const account = ledger.close(each, data);
    materials.add(each, data, account.needed);
    ledger.leftovers.add(each, data, account.left);
  }
  return { steps: steps.reverse(), materials: materials.sorted(), leftovers: ledger.leftovers.sorted(), draws: ledger.draws.sorted() };
}
