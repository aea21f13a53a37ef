// Between what mods write and the WIT's types. The bindings trap on a value that does not fit, with
// no line of the mod's, and nothing else would notice a misspelt option, so both are checked here.
// The bindings give `null` for an absent value, where mods get `undefined`.

/** @import * as Api from "./index.js" */

import { modId } from "craftbox:mods/environment@1.1.0";

const MAX_DEPTH = 32;

/** @type {(id: string) => string} */
export const qualified = (id) => (id.includes(":") ? id : `${modId()}:${id}`);

export class Float extends Number {}

/** @param {unknown} value */
export function show(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return `an instance of ${value.constructor?.name ?? "Object"}`;
}

/** The first line of an exception's report. @param {unknown} thrown */
export const headline = (thrown) => (thrown instanceof Error ? String(thrown) : `it threw ${show(thrown)}`);

/** @type {(value: unknown, what: string, least?: number, most?: number) => number} */
export const whole = (value, what, least = 0, most = 2 ** 32 - 1) => {
  const number = value instanceof Float || typeof value === "bigint" ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= least && number <= most) return number;
  throw new RangeError(`${what} must be a whole number from ${least} to ${most}, not ${show(value)}`);
};

/** @type {(value: unknown, what: string) => number} */
export const real = (value, what) => {
  if (typeof value === "number" || value instanceof Float) return Number(value);
  throw new TypeError(`${what} must be a number, not ${show(value)}`);
};

/** An amount of a measured thing. @type {(value: unknown, what: string) => bigint} */
export const quantity = (value, what) => BigInt(whole(value, what, 0, Number.MAX_SAFE_INTEGER));

/** @type {(value: unknown, what: string) => string} */
export const text = (value, what) => {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string, not ${show(value)}`);
  if (!value.isWellFormed()) throw new TypeError(`${what} holds half of a surrogate pair: ${show(value)}`);
  return value;
};

/** @type {<T>(value: T[], what: string) => T[]} */
export const list = (value, what) => {
  if (!Array.isArray(value)) throw new TypeError(`${what} must be an array, not ${show(value)}`);
  return value;
};

/** @type {(value: string[] | undefined, what: string) => string[]} */
export const texts = (value = [], what) => list(value, what).map((each) => text(each, `each of ${what}`));

/** @type {(value: unknown) => value is Api.Data} */
const isPlain = (value) => {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
};

/** Checks that an object has no other keys. @type {<T>(value: T, what: string, known: string[]) => T} */
export const fields = (value, what, known) => {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new TypeError(`${what} must be an object, not ${show(value)}`);
  }
  for (const key of Object.keys(value)) {
    if (!known.includes(key)) throw new TypeError(`"${key}" is unknown in ${what}; there are ${known.join(", ")}`);
  }
  return value;
};

/** @type {(value: unknown) => Wit.Content} */
const scalar = (value) => {
  if (typeof value === "boolean") return { tag: "flag", val: value };
  if (typeof value === "string") return { tag: "text", val: text(value, "a value") };
  if (value instanceof Uint8Array) return { tag: "bytes", val: value };
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${value} does not fit in a signed 64-bit integer`);
    return { tag: "integer", val: value };
  }
  if (typeof value === "number" && Number.isSafeInteger(value)) return { tag: "integer", val: BigInt(value) };
  if (typeof value === "number" || value instanceof Float) {
    if (!Number.isFinite(Number(value))) throw new RangeError(`a number must be finite, not ${value}`);
    return { tag: "float", val: Number(value) };
  }
  throw new TypeError(`a value is a boolean, number, bigint, string, Uint8Array, array or plain object, not ${show(value)}`);
};

/** @param {Api.Data} data */
export function entries(data) {
  if (!isPlain(data)) throw new TypeError(`data must be a plain object, not ${show(data)}`);
  return Object.entries(data).filter((entry) => entry[1] !== undefined);
}

/** @type {(nodes: Wit.Nodes, key: string, value: unknown, depth: number) => void} */
const write = (nodes, key, value, depth) => {
  if (depth > MAX_DEPTH) throw new RangeError(`a value nests more than ${MAX_DEPTH} deep, or holds itself`);
  text(key, "a key");
  if (Array.isArray(value)) {
    nodes.push({ key, content: { tag: "list", val: value.length } });
    for (const element of value) write(nodes, "", element, depth + 1);
  } else if (isPlain(value)) {
    const members = entries(value);
    nodes.push({ key, content: { tag: "map", val: members.length } });
    for (const [name, member] of members) write(nodes, name, member, depth + 1);
  } else {
    nodes.push({ key, content: scalar(value) });
  }
};

/** @param {unknown} value */
export function lowerValue(value) {
  /** @type {Wit.Nodes} */
  const nodes = [];
  write(nodes, "", value, 0);
  return nodes;
}

/** @param {Api.Data} [data] */
export function lowerData(data) {
  /** @type {Wit.Nodes} */
  const nodes = [];
  if (data !== undefined) for (const [key, value] of entries(data)) write(nodes, key, value, 0);
  return nodes;
}

/** @type {(from: { nodes: Wit.Nodes, at: number }) => [string, Api.Value]} */
const read = (from) => {
  const { key, content } = from.nodes[from.at++];
  switch (content.tag) {
    case "integer":
      return [key, Number.isSafeInteger(Number(content.val)) ? Number(content.val) : content.val];
    case "float":
      return [key, Number.isSafeInteger(content.val) ? new Float(content.val) : content.val];
    case "list":
      return [key, Array.from({ length: content.val }, () => read(from)[1])];
    case "map":
      // Unlike assignment, this keeps a key named `__proto__`.
      return [key, Object.fromEntries(Array.from({ length: content.val }, () => read(from)))];
    default:
      return [key, content.val];
  }
};

/** @param {Wit.Nodes | null} nodes */
export const liftValue = (nodes) => (nodes ? read({ nodes, at: 0 })[1] : undefined);

/** @type {(nodes: Wit.Nodes) => Api.Data} */
export const liftData = (nodes) => {
  if (nodes.length === 0) return {};
  const from = { nodes, at: 0 };
  const members = [];
  while (from.at < nodes.length) members.push(read(from));
  return Object.fromEntries(members);
};

/** A count that is no number stays in the id, where the host reports it. @param {string} written */
function splitCount(written) {
  const item = text(written, "an item").trim();
  const match = item.includes(" ") && /^(\d+) +(.*)$/s.exec(item);
  return match ? { count: Number(match[1]), item: match[2] } : { count: 1, item };
}

/** @type {(stack: Api.StackLike) => Api.Stack} */
export const toStack = (stack) => {
  if (typeof stack === "string") return { ...splitCount(stack), data: {} };
  const { item, count, data = {} } = fields(stack, "a stack", ["item", "count", "data"]);
  const written = splitCount(item);
  return { item: written.item, count: count ?? written.count, data };
};

/** @type {(stack: Api.StackLike) => Wit.Stack} */
export const lowerStack = (stack) => {
  const { item, count, data } = toStack(stack);
  return { item, count: whole(count, "a stack's count"), data: lowerData(data) };
};

/** @type {(stack: Wit.Stack) => Api.Stack} */
export const liftStack = ({ item, count, data }) => ({ item, count, data: liftData(data) });

/** @type {(level: Wit.Level) => Api.Level} */
export const liftLevel = ({ kind, capacity, id, amount, room }) => ({
  kind,
  capacity: Number(capacity),
  id: id ?? undefined,
  amount: Number(amount),
  room: Number(room),
});

/** @extends {Array<Api.Stack | undefined>} */
class Slots extends Array {
  // What `filter` and `map` give is no longer numbered by slot.
  static get [Symbol.species]() {
    return Array;
  }

  /** @param {string} item */
  slotOf(item) {
    const id = typeof item === "string" ? qualified(item) : item;
    const slot = this.findIndex((stack) => stack?.item === id);
    return slot < 0 ? undefined : slot;
  }

  filled() {
    return this.flatMap((stack, slot) => (stack ? [{ slot, stack }] : []));
  }
}

/** @type {(stacks: Wit.Slots) => Api.Slots} */
export const liftSlots = (stacks) => {
  const slots = new Slots();
  for (const stack of stacks) slots.push(stack ? liftStack(stack) : undefined);
  return slots;
};

/** @type {(craft: Wit.Craft) => Api.Craft} */
export const liftCraft = ({ consume, produce, ticks }) => ({
  consume: consume.map((take) => ({ ...take })),
  produce: produce.map(liftStack),
  ticks,
});

/** @type {(craft: Api.CraftLike) => Wit.Craft} */
export const lowerCraft = (craft) => {
  const { consume = [], produce = [], ticks = 0 } = fields(craft, "a craft", ["consume", "produce", "ticks"]);
  return {
    consume: list(consume, "consume").map((take) => {
      const { slot, count = 1 } = fields(take, "an element of consume", ["slot", "count"]);
      return { slot: whole(slot, "a slot"), count: whole(count, "a count to consume") };
    }),
    produce: list(produce, "produce").map(lowerStack),
    ticks: whole(ticks, "ticks"),
  };
};

/** @type {(ingredient: Api.Ingredient) => Wit.Ingredient} */
export const lowerIngredient = (ingredient) => {
  if (typeof ingredient === "string") return lowerIngredient({ item: ingredient });
  const { item, count, data, keep, wear } = fields(ingredient, "an ingredient", ["item", "count", "data", "keep", "wear"]);
  if (keep && wear !== undefined) throw new TypeError("an ingredient may have keep or wear, but not both");
  const written = splitCount(item);
  return {
    anyOf: written.item === "" ? [] : written.item.split("|").map((choice) => choice.trim()),
    count: whole(count ?? written.count, "an ingredient's count"),
    data: lowerData(data),
    usage: wear === undefined ? { tag: keep ? "keep" : "consume" } : { tag: "wear", val: whole(wear, "wear") },
  };
};

/** @type {(output: Api.Output) => Wit.Output} */
export const lowerOutput = (output) => {
  if (typeof output === "string") return lowerOutput({ item: output });
  const { chance = 1, ...rest } = fields(output, "an output", ["item", "count", "data", "pool", "chance"]);
  /** @type {[number, Api.StackLike][]} */
  const pool = "pool" in rest ? list(fields(rest, "an output with a pool", ["pool", "chance"]).pool, "pool") : [[1, rest]];
  const choices = pool.map(([weight, stack]) => ({ weight: whole(weight, "a weight"), stack: lowerStack(stack) }));
  return { choices, chance: Number(chance) };
};
