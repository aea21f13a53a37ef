// Draws machines' tanks and slot groups, and what items and measured things have to do with them.
/* exported equipmentOf, useFacts, fuelsGiving, machinesDrawing, machinesHolding */
"use strict";

/** @param {number} item */
const nameLink = (item) => el("a", { href: itemLink(item), "data-item": itemId(item) }, el("bdi", "", itemName(item)));

/** @param {number[]} items */
const chipsOf = (items) => growing(el("ul", "chips"), items, 8, (item) => el("li", "", nameLink(item)));

/** @param {string} name @param {string} detail @param {Child} below */
const partRow = (name, detail, below) => el("li", "part", el("b", "", el("bdi", "", name)), " ", el("small", "", el("bdi", "", detail)), below);

/** @param {Machine} machine */
function equipmentOf({ tanks, slot_groups: groups, draws }) {
  /** @param {Tank} tank */
  const tankRow = ({ name, role, capacity, kind, filter }) => partRow(name, `${role}, holds ${numeral(capacity)} ${kind}`, filter && chipsOf(filter));
  /** @param {SlotGroup} group */
  function groupRow({ name, role, slots: size, wear, items }) {
    const notes = [counted(size, `${role} slot`), wear > 0 && `${numeral(wear)} damage a craft`, items?.length === 0 && "nothing fits"];
    return partRow(name, notes.filter(Boolean).join(", "), items && chipsOf(items));
  }
  const panels = [
    tanks.length > 0 && panel("tanks", "Tanks", tanks, tankRow),
    groups.length > 0 && panel("groups", "Slot groups", groups, groupRow),
    draws.length > 0 && panel("draws", "Draws while it works", draws, (demand) => demandRow(demand, "each tick")),
  ];
  return panels.some(Boolean) && el("div", "equipment", panels);
}

/** What an item does as fuel or as an upgrade. @param {number} item @returns {Child[]} */
function useFacts(item) {
  const { fuel, upgrade } = guide.items[item][7] ?? {};
  /** @param {Fuel} fuel */
  const burning = ({ category, gives: [thing, amount], leaves }) => [
    ["Fuel (", el("bdi", "", category), `): gives ${numeral(amount)} `, nameLink(thing)],
    leaves !== null && [", and leaves ", nameLink(leaves)],
  ];
  /** @param {Upgrade} upgrade */
  function upgrading({ category, speed, draw, extra_yield: extra, only_with: property }) {
    const shares = Object.entries({ speed, draw, yield: extra }).filter(([, share]) => share !== 0);
    const changes = shares.map(([name, share]) => `${name} ${share > 0 ? "+" : "−"}${Number(Math.abs(share * 100).toPrecision(6))}%`);
    return [
      ["Upgrade", category && [" (", el("bdi", "", category), ")"], `: ${changes.join(", ") || "no change"}`],
      property && [", only in recipes with ", el("bdi", "id", property)],
    ];
  }
  return [fuel && burning(fuel), upgrade && upgrading(upgrade)];
}

/** @param {number} thing */
function fuelsGiving(thing) {
  const fuels = guide.items.flatMap((row, item) => (row[7]?.fuel?.gives[0] === thing ? [{ item, amount: row[7].fuel.gives[1] }] : []));
  return fuels.length > 0 && panel("fuels", "Fuels that give it", fuels, ({ item, amount }) => tallyRow({ item }, `gives ${numeral(amount)}`));
}

/** @param {string} title @param {(machine: Machine) => string | undefined} noteOn Undefined for one that is left out. */
function machinePanel(title, noteOn) {
  const machines = guide.machines.filter((machine) => noteOn(machine) !== undefined);
  return machines.length > 0 && panel("users", title, machines, (each) => el("li", "row", machineLink(each), el("small", "", el("bdi", "", noteOn(each)))));
}

/** @param {number} thing */
const machinesDrawing = (thing) =>
  machinePanel("Machines that draw it", ({ draws }) => {
    const demand = draws.find((each) => accepts(each, thing));
    return demand && `${numeral(demand[1])} each tick`;
  });

/** @param {number} item */
const machinesHolding = (item) =>
  machinePanel("Machines with slots for it", (machine) => machine.slot_groups.find((group) => group.items?.includes(item))?.name);
