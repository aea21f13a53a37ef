// Tanks, slot groups and movers, and the items that go in slot groups, as the bindings take them.

/** @import * as Api from "./index.js" */

import { entries, fields, quantity, real, show, text, texts, whole } from "./values.js";

/** @type {<T extends string>(value: T, what: string, choices: string[]) => T} */
export const oneOf = (value, what, choices) => {
  if (!choices.includes(value)) throw new TypeError(`${what} must be one of ${choices.join(", ")}, not ${show(value)}`);
  return value;
};

/** @type {(value: unknown, what: string) => string | null} */
export const optionalText = (value, what) => (value === undefined ? null : text(value, what));

/**
 * Tanks, slot groups or the like, each with its name.
 * @template T
 * @param {Record<string, T>} [parts]
 */
export function named(parts = {}) {
  return entries(/** @type {Api.Data} */ (parts)).map(([name]) => ({ name: text(name, "a name"), part: parts[name] }));
}

/** @type {(tank: Api.Tank) => Wit.Tank} */
export const lowerTank = (tank) => {
  const { kind, capacity, role, filter } = fields(tank, "a tank", ["kind", "capacity", "role", "filter"]);
  return {
    kind: text(kind, "a tank's kind"),
    capacity: quantity(capacity, "a tank's capacity"),
    role: oneOf(role, "a tank's role", ["input", "output", "store"]),
    filter: texts(filter, "a tank's filter"),
  };
};

/** @type {(group: Api.SlotGroup) => Wit.SlotGroup} */
export const lowerSlotGroup = (group) => {
  fields(group, "a slot group", ["role", "slots", "categories", "filter", "wear"]);
  const { role, slots = 1, categories, filter, wear = 0 } = group;
  return {
    role: oneOf(role, "a slot group's role", ["fuel", "upgrade", "tool"]),
    slots: whole(slots, "a slot group's slots"),
    categories: texts(categories, "a slot group's categories"),
    filter: texts(filter, "a slot group's filter"),
    wear: whole(wear, "wear"),
  };
};

/** @type {(fuel: Api.Fuel) => Wit.Fuel} */
export const lowerFuel = (fuel) => {
  const { category, gives, leaves } = fields(fuel, "a fuel", ["category", "gives", "leaves"]);
  return {
    category: text(category, "a fuel's category"),
    gives: text(gives, "what a fuel gives"),
    leaves: optionalText(leaves, "what a fuel leaves"),
  };
};

/** @type {(upgrade: Api.Upgrade) => Wit.Upgrade} */
export const lowerUpgrade = (upgrade) => {
  fields(upgrade, "an upgrade", ["category", "speed", "draw", "extraYield", "onlyWith"]);
  const { category, speed = 0, draw = 0, extraYield = 0, onlyWith } = upgrade;
  return {
    category: optionalText(category, "an upgrade's category"),
    speed: real(speed, "an upgrade's speed"),
    draw: real(draw, "an upgrade's draw"),
    extraYield: real(extraYield, "extraYield"),
    onlyWith: optionalText(onlyWith, "onlyWith"),
  };
};

/** @type {(mover: Api.Mover) => Wit.Mover} */
export const lowerMover = (mover) => {
  fields(mover, "a mover", ["kind", "from", "to", "amount", "every", "filter", "except"]);
  const { kind = "item", from, to, amount, every = 1, filter, except } = mover;
  return {
    kind: text(kind, "a mover's kind"),
    from: texts(from, "a mover's from"),
    to: texts(to, "a mover's to"),
    amount: quantity(amount, "a mover's amount"),
    every: whole(every, "every"),
    filter: texts(filter, "a mover's filter"),
    except: texts(except, "except"),
  };
};
