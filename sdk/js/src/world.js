// Reading and changing the blocks around the call. index.d.ts documents it.

/** @import * as Api from "./index.js" */

import * as requests from "craftbox:mods/requests@1.1.0";
import * as surroundings from "craftbox:mods/surroundings@1.1.0";
import { oneOf, optionalText } from "./equipment.js";
import { during } from "./state.js";
import { fields, liftLevel, liftSlots, liftStack, lowerStack, quantity, show, text, whole } from "./values.js";

const STEPS = [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0]];

let hasRequested = false;

export class Refused extends Error {
  name = "Refused";
}

/** @type {typeof Api.faces} */
export const faces = Object.freeze(["down", "up", "north", "south", "west", "east"]);

/** @param {Api.Face} face */
const lowerFace = (face) => oneOf(face, "a face", [...faces]);

/** @param {Api.Position} at */
function lowerPosition(at) {
  const { x, y, z } = fields(at, "a position", ["x", "y", "z"]);
  const coordinate = (/** @type {number} */ value) => whole(value, "a coordinate", -(2 ** 31), 2 ** 31 - 1);
  return { x: coordinate(x), y: coordinate(y), z: coordinate(z) };
}

/** @type {typeof Api.opposite} */
export const opposite = (face) => faces[faces.indexOf(lowerFace(face)) ^ 1];

/** @type {typeof Api.step} */
export const step = (from, face) => {
  const [{ x, y, z }, [east, up, south]] = [lowerPosition(from), STEPS[faces.indexOf(lowerFace(face))]];
  return { x: (x + east) | 0, y: (y + up) | 0, z: (z + south) | 0 };
};

/** @type {(holder: Api.Holder) => Wit.Holder} */
const lowerHolder = (holder) => {
  if (holder === "inventory") return { tag: "inventory" };
  if (typeof holder !== "object" || holder === null) {
    throw new TypeError(`a holder is "inventory", a position or { of, slot }, not ${show(holder)}`);
  }
  if (!("of" in holder)) return { tag: "block", val: lowerPosition(holder) };
  const slot = whole(fields(holder, "a holder", ["of", "slot"]).slot, "a slot");
  return holder.of === "inventory" ? { tag: "inventory-slot", val: slot } : { tag: "slot", val: [lowerPosition(holder.of), slot] };
};

/** @type {<P extends unknown[], R>(action: (...parameters: P) => R, ...parameters: P) => R} */
const request = (action, ...parameters) => {
  hasRequested = true;
  try {
    return action(...parameters);
  } catch (error) {
    // The host's reason is the payload of the bindings' error.
    throw new Refused(String(Object(error).payload ?? error), { cause: error });
  }
};

/** @type {typeof Api.world} */
export const world = during("play", {
  blockAt: (at) => surroundings.blockAt(lowerPosition(at)) ?? undefined,
  contentsAt(at) {
    const held = surroundings.contentsAt(lowerPosition(at));
    if (!held) return undefined;
    return {
      inputs: liftSlots(held.inputs),
      outputs: liftSlots(held.outputs),
      slotGroups: Object.fromEntries(held.slotGroups.map(([name, slots]) => [name, liftSlots(slots)])),
      tanks: Object.fromEntries(held.tanks.map(([name, level]) => [name, liftLevel(level)])),
    };
  },
  inventory() {
    const slots = surroundings.inventory();
    return slots ? liftSlots(slots) : undefined;
  },
  moveItems: (source, target, most, only) =>
    request(requests.moveItems, lowerHolder(source), lowerHolder(target), whole(most, "most"), optionalText(only, "only")),
  moveAmount: (source, target, id, most) =>
    Number(request(requests.moveAmount, lowerPosition(source), lowerPosition(target), text(id, "an id"), quantity(most, "most"))),
  give: (target, stack) => void request(requests.give, lowerHolder(target), lowerStack(stack)),
  takeItems: (source, count, only) =>
    request(requests.takeItems, lowerHolder(source), whole(count, "a count"), optionalText(only, "only")).map(liftStack),
  placeBlock: (source, block, at, facing) =>
    void request(requests.placeBlock, lowerHolder(source), text(block, "a block"), lowerPosition(at), lowerFace(facing)),
  breakBlock: (at, target) => void request(requests.breakBlock, lowerPosition(at), lowerHolder(target)),
  turnBlock: (at, facing) => void request(requests.turnBlock, lowerPosition(at), lowerFace(facing)),
  undo() {
    // Without the permission the host would fault, and there is nothing to take back.
    if (hasRequested) requests.undo();
    hasRequested = false;
  },
});
