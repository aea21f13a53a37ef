// The API of the module "craftbox". craftbox.js is checked against it.

import type { Content } from "./content.js";

export type { Content };

/**
 * One value in item data, a parameter, a setting or storage.
 *
 * A safe integer or a `bigint` is an integer, and any other number is a float. The host gives a
 * `bigint` only for an integer that is not safe, and a {@link Float} only for a float that would
 * pass for an integer, so every value goes back as it came.
 */
export type Value = boolean | number | bigint | Float | string | Uint8Array | Value[] | Data;

/** Values by name. A stack's keys are ids: write them in full, as the host gives them. `undefined` is left out. */
export type Data = { [key: string]: Value | undefined };

/** A float that stays one even if it is whole: `new Float(2)` is 2.0. `Number(float)` unwraps it. */
export class Float extends Number {
  constructor(value: number);
}

/** Some of one item. */
export interface Stack {
  item: string;
  count: number;
  /** What each of them carries. */
  data: Data;
}

/** A stack as a mod may write it: `"stick"`, `"8 copper_wire"` or an object. The count defaults to 1. */
export type StackLike = string | { item: string; count?: number; data?: Data };

/** A machine's input slots, row by row, or an inventory. An empty slot is `undefined`. */
export interface Slots extends Array<Stack | undefined> {
  /** The first slot that holds `item`, which without a prefix is the mod's own. Slots count from 0, so compare with `undefined`. */
  slotOf(item: string): number | undefined;
  /** The filled slots, each with its number. */
  filled(): { slot: number; stack: Stack }[];
}

/** What a craft does, as the host planned it. */
export interface Craft {
  consume: { slot: number; count: number }[];
  produce: Stack[];
  ticks: number;
}

/** A craft as a mod may write it. The host checks it, and carries it out whole or not at all. */
export interface CraftLike {
  /** What to take from the slots. A count defaults to 1. */
  consume?: { slot: number; count?: number }[];
  produce?: StackLike[];
  /** How long it takes. The default, 0, is at once. */
  ticks?: number;
}

/** What a recipe needs in one slot: `"stick"`, `"2 #base:planks"`, `"coal | charcoal"`, or `""` for an empty cell. */
export type Ingredient =
  | string
  | {
      /** Items and tags, written as above. */
      item: string;
      /** How many the one slot must hold. */
      count?: number;
      /** Keys that the stack must have, with equal values. */
      data?: Data;
      /** Leaves it as it is: a catalyst. */
      keep?: boolean;
      /** Adds this much damage to it, and destroys it at its maximum: a tool. */
      wear?: number;
    };

/** One thing that a recipe yields: a stack, or one of a pool's, drawn by weight. `chance` is from 0 to 1. */
export type Output =
  | string
  | { item: string; count?: number; data?: Data; chance?: number }
  | { pool: [weight: number, stack: StackLike][]; chance?: number };

/** Stops something, and tells the player why. */
export interface Refusal {
  refuse: string;
}

/** A veto hook's answer: a refusal, or nothing for no objection. */
export type Verdict = Refusal | undefined | void;
export type Carry = "default" | "can-carry-more" | "cannot-carry-more";
export type Action = "use" | "insert" | "take" | "break" | "transfer";
export type Structure = "identical" | "rotating" | "shaped" | "shapeless" | "subset";
/** The mod's own storage and timers, or its part of the machine that the call is about. */
export type Scope = "mod" | "machine";

/** A player or an agent. */
export interface Identity {
  /** Lasts for the life of the world. */
  id: bigint;
  name: string;
  faction?: string;
}

/** A place in the world, in blocks. */
export interface Position {
  x: number;
  y: number;
  z: number;
}

/** Somebody is about to pick up a stack. */
export interface Pickup {
  slots: Slots;
  incoming: Stack;
  /** How many filled slots the game allows by itself. */
  capacity: number;
  /** How many would be filled afterwards. */
  needed: number;
}

/** A part of a machine or a block that holds one measured thing at a time. */
export interface Tank {
  /** A measured kind, such as `fluid` or `energy`. */
  kind: string;
  capacity: number;
  /** Crafts take from an input, and fill an output. A store is both. */
  role: "input" | "output" | "store";
  /** The things and `#tags` that it may hold. With none, it holds anything of its kind. */
  filter?: string[];
}

/** One tank, with the changes that the craft has made so far. */
export interface Level {
  kind: string;
  capacity: number;
  /** What it holds, or will hold at the craft's end. */
  id?: string;
  /** How much is there to drain. */
  amount: number;
  /** How much more fits at the craft's end. */
  room: number;
}

/** Slots of a machine whose items never meet a recipe's ingredients. */
export interface SlotGroup {
  role: "fuel" | "upgrade" | "tool";
  /** From 1, the default, to 64. */
  slots?: number;
  /** The categories of fuels or upgrades that it holds. With none, it holds all. */
  categories?: string[];
  /** The items and `#tags` that it may hold. With none, it holds whatever suits its role. */
  filter?: string[];
  /** For a tool: the damage that each craft does to it. */
  wear?: number;
}

/** What an item gives when a machine burns it. */
export interface Fuel {
  /** A plain word such as `chemical`, by which slot groups can ask for it. */
  category: string;
  /** An amount, such as `"4000 base:power"`. */
  gives: string;
  /** The item that each one leaves behind, such as ash. */
  leaves?: string;
}

/** What an item does in an upgrade slot. Each figure is a share of the machine's own: 0.5 is half as much again. */
export interface Upgrade {
  /** A plain word, by which slot groups can ask for it. */
  category?: string;
  speed?: number;
  draw?: number;
  /** With 0.1, every tenth craft makes its products twice. */
  extraYield?: number;
  /** Makes it count only for the recipes that have a property of this name. */
  onlyWith?: string;
}

export interface TankOptions {
  /** By their names, which are plain words. */
  tanks?: Record<string, Tank>;
  /** Keeps its tanks, and what the mod stores on it, in the item that breaking it gives. */
  keepsContents?: boolean;
}

/** One of a block's six sides. Up is towards greater y, south towards greater z, and east towards greater x. */
export type Face = "down" | "up" | "north" | "south" | "west" | "east";

/** `front`, `back`, `left` and `right` turn with the block. `sides` is the four that are not up or down. */
export type FaceName = Face | "front" | "back" | "left" | "right" | "sides" | "all";

/** What a block moves by itself, as a hopper does. */
export interface Mover {
  /** `item`, the default, or a measured kind. */
  kind?: string;
  /** Where it takes from. With none, from its own block. */
  from?: (FaceName | "self")[];
  /** Where it gives to. With none, to its own block. */
  to?: (FaceName | "self")[];
  /** The most that it moves at a time. */
  amount: number;
  /** It moves once in so many ticks. The default is 1. */
  every?: number;
  /** The things and `#tags` that it may move. With none, it moves anything of its kind. */
  filter?: string[];
  /** The things and `#tags` that it never moves. */
  except?: string[];
}

export interface AutomationOptions {
  /** By their names, which are plain words. */
  movers?: Record<string, Mover>;
  /**
   * The only faces through which movers and conduits reach a part. A part is a tank; a block's `slots`;
   * or a machine's `inputs`, `outputs` or slot group.
   */
  faces?: Record<string, FaceName[]>;
}

export interface EntryOptions {
  /** What players call it. */
  name?: string;
  /** Ids that it used to have, so that saves and other mods follow the rename. */
  renamedFrom?: string[];
  /** Properties whose meaning is the game's. */
  properties?: Data;
}

export interface ItemOptions extends EntryOptions {
  /** How many fit in a slot. The default is 64, or 1 with a maximum damage. */
  maxStack?: number;
  /** The damage at which it breaks. */
  maxDamage?: number;
  /** What each one leaves when a recipe uses it up. */
  remainder?: string;
  fuel?: Fuel;
  upgrade?: Upgrade;
}

export interface BlockOptions extends EntryOptions, TankOptions, AutomationOptions {
  /** Makes it a pipe or a cable, whose network carries up to `rate` in a tick. `kind` is `item` or a measured kind. */
  conduit?: { kind: string; rate: number };
  /** Makes it a container with this many slots. */
  slots?: number;
}

export interface MachineOptions extends TankOptions, AutomationOptions {
  /** What players call it. */
  name?: string;
  /** The input grid. The default is 1 by 1. */
  grid?: [width: number, height: number];
  /** The default is 9. */
  outputSlots?: number;
  /** The categories of recipes that it makes. Naming one of the mod's own registers it. */
  categories?: string[];
  /** The processor to ask when no recipe matches. */
  processor?: string;
  /** Makes it start by itself when its slots allow. */
  automatic?: boolean;
  /** How many ticks of a craft's work it does in one tick. The default is 1. */
  speed?: number;
  /** By their names, which are plain words. */
  slotGroups?: Record<string, SlotGroup>;
  /** Amounts, such as `"5 base:power"`, that it takes from its tanks in each tick in which it works. */
  draws?: string[];
  /** The handler that may amend or refuse each craft of a recipe, after the recipe's own. */
  handler?: string;
  /** To be read with `context.parameter`. */
  parameters?: Data;
  /** Ids that it, its block and its item used to have. */
  renamedFrom?: string[];
}

export interface RecipeOptions {
  /** Every machine that lists this makes it. */
  category: string;
  /** Needed if there are inputs. */
  structure?: Structure;
  /** Rows of ingredients, or just one row. Needed unless the recipe has amounts, or is `withoutInputs`. */
  inputs?: Ingredient[] | Ingredient[][];
  /** Needed unless the recipe has amounts, or is `withoutOutputs`. */
  outputs?: Output[];
  /** Amounts, such as `"100 base:water"`, that it takes from tanks at its start. */
  needs?: string[];
  /** Amounts that it takes for each of its ticks. */
  draws?: string[];
  /** Amounts that it puts in tanks at its end. */
  yields?: string[];
  /** Amounts that it puts in tanks for each of its ticks. */
  gives?: string[];
  /** How much of its outputs and yields only comes back, so that upgrades do not add to it. */
  catalysts?: string[];
  /** Keeps upgrades from adding to anything that it makes. */
  fixedYield?: boolean;
  /** Lets only those make it for whom the game has unlocked it. */
  closed?: boolean;
  /** It is meant to make its outputs from nothing, as a drill does. */
  withoutInputs?: boolean;
  /** It is meant to make nothing, as an incinerator does. */
  withoutOutputs?: boolean;
  /**
   * Makes it stand for one recipe for each tag that fits a pattern such as `c:ores/*`. What the `*`
   * matches replaces each `*` in the recipe, and is added to its id after a slash.
   */
  forEach?: string;
  /** Ids that it used to have, so that saves and edits follow the rename. */
  renamedFrom?: string[];
  /** Properties whose meaning is the game's. */
  properties?: Data;
  /** How long it takes. The default, 0, is at once. */
  ticks?: number;
  /** Of several recipes that match, the highest priority wins. The default is 0. */
  priority?: number;
  /** Lets a shaped recipe match with left and right swapped, too. */
  mirrored?: boolean;
  /** Lists it for players, but never matches it. */
  guideOnly?: boolean;
  /** Gives the first output the data of the stack that met this ingredient, counted from 0. */
  dataFrom?: number;
  /** The handler that may amend or refuse each craft. */
  handler?: string;
}

/** A recipe must meet every key that is given, and one name of a list. Inputs and outputs may be `#tags`. */
export type RecipeSelector = { [key in "id" | "mod" | "category" | "input" | "output"]?: string | string[] };

export interface RecipeChanges {
  remove?: boolean;
  /** From the item or tag that an ingredient names to its replacement. Counts stay. */
  replaceInput?: Record<string, string>;
  /** From an item to its replacement. The count stays, unless one is written: `"8 stick"`. */
  replaceOutput?: Record<string, string>;
  /** Items' weights in the pools that have them. 0 takes one out. */
  setWeight?: Record<string, number>;
  /** The chances, from 0 to 1, of the outputs that may yield these items. */
  setChance?: Record<string, number>;
  /** How many ticks they take. With 0 they finish at once. */
  setTicks?: number;
  /** Measured things or `#tags` that they no longer need, draw, yield or give. */
  removeAmounts?: string[];
  /** From a measured thing or `#tag` to its replacement. The amount stays, unless one is written: `"200 steam"`. */
  replaceAmount?: Record<string, string>;
  /** This and the next three are amounts, such as `"100 base:water"`. */
  addNeeds?: string[];
  addDraws?: string[];
  addYields?: string[];
  addGives?: string[];
  /** Whether the game has to unlock them. */
  setClosed?: boolean;
}

export interface ProcessorOptions {
  /** Typical crafts, for players. List all that a random processor can draw. */
  examples?: { inputs: Ingredient[]; outputs: Output[] }[];
  /**
   * By their ids, the pools from which it draws one stack for `inputs`. Other mods can edit them, so draw
   * from `catalog.odds`. They count as examples too.
   */
  odds?: Record<string, { inputs: Ingredient[]; pool: [weight: number, stack: StackLike][] }>;
}

export type Plan = (slots: Slots) => CraftLike | undefined | null | void;
export type Amend = (recipe: string, slots: Slots, planned: Craft) => CraftLike | Verdict;

/**
 * Names a function that registers what the mod adds. Call it at the top level. The host may start
 * a new instance at any time, and the function must then register the same things. A script may
 * also register at its top level.
 */
export function init(register: () => void): void;

/**
 * Registers what a `content.toml` could, in the same shape: `define({ items: { dust: { max_stack: 16 } } })`.
 * Only a script can call it. A built mod has the file itself.
 */
export function define(content: Content): void;

/** Registers an item. A bare name, here and everywhere, takes the mod's own prefix. */
export function item(id: string, options?: ItemOptions): void;
/** Registers a block, and the item of the same id that places it. */
export function block(id: string, options?: BlockOptions): void;
/** Registers an entry of one of the game's kinds, such as `creature`. */
export function entry(kind: string, id: string, options?: EntryOptions): void;
/** Adds items, and tags written `#like:this`, to any mod's tag. */
export function tag(id: string, members: string[]): void;
/** The same for things of one measured kind, whose ids an item or another kind may have too. */
export function tagOfKind(kind: string, id: string, members: string[]): void;
/** Registers a category of recipes, with a name for players. */
export function category(id: string, name: string): void;
/** Registers a machine, with its block and item. */
export function machine(id: string, options?: MachineOptions): void;
/** Registers a recipe. */
export function recipe(id: string, options: RecipeOptions): void;
/** Edits recipes. Here and in the next eight, what others defined needs the `edit` permission. */
export function editRecipes(selector: RecipeSelector, changes: RecipeChanges): void;
/** Changes what is given of an item, and keeps the rest. */
export function editItem(id: string, changes: Omit<ItemOptions, "renamedFrom">): void;
/** Takes items out of a tag. A member written `#like:this` takes out every item of that tag. */
export function removeFromTag(id: string, members: string[]): void;
/** Lets a machine make the recipes of one more category. */
export function addToMachine(machine: string, category: string): void;
/** Gives a machine one more tank. */
export function addMachineTank(machine: string, name: string, tank: Tank): void;
/** Adds an amount that a machine takes from its tanks in each tick in which it works. */
export function addMachineDraw(machine: string, amount: string): void;
/** Sets a machine's speed. */
export function setMachineSpeed(machine: string, speed: number): void;
/** Sets the handler that has a say in every recipe that a machine makes. */
export function setMachineHandler(machine: string, handler: string): void;
/** Sets an item's weight in a processor's odds, adding the item if it is not there. 0 takes it out. */
export function setOdds(odds: string, item: string, weight: number): void;
/** Gives the category `present` to whatever still names `former`. Renaming another mod's id needs `edit`. */
export function renameCategory(former: string, present: string): void;
/** Makes whatever uses the tag `former`, or adds to it, use or add to `present`. */
export function renameTag(former: string, present: string): void;
/** Renames a key of item data. For all the keys of a mod that used to be called `old`, rename `"old:*"` to `"*"`. */
export function renameDataKey(former: string, present: string): void;
/**
 * Registers a function that plans a craft from a machine's slots, or returns nothing. The plan may
 * never be carried out, so change nothing but storage, timers and tanks in it.
 */
export function processor(name: string, plan: Plan, options?: ProcessorOptions): void;
/**
 * Registers a function with a say in the crafts of the recipes and machines that name it. It returns
 * nothing to craft as planned, a craft to do in its place, or a refusal.
 */
export function handler(name: string, amend: Amend): void;

/**
 * Registers a command, with one line of help. `run` gets the words that follow its name, and returns text for
 * the player. After a refusal, nothing that it did takes effect.
 */
export function command(name: string, help: string, run: (words: string[]) => string | Verdict): void;
/**
 * Offers a function to the mods that depend on this one, which reach it with `context.call`. `answer` gets the
 * calling mod's id and its arguments. It may read storage, but not write it. An answer with the key `refuse` is
 * a refusal.
 */
export function offer(name: string, answer: (caller: string, data: Data) => Data | Verdict): void;

/**
 * A reason to refuse or to wait, which a player reads in their own language. It is the message `key` of the
 * mod's Fluent files, with these arguments; or `text`, where there is no translation.
 */
export function phrase(text: string, key: string, values?: Record<string, string | number | bigint>): string;

/** How worn a stack is; 0 if it is new. */
export function damage(stack: Stack): number;
/** A copy with this damage. At 0 it stacks with new ones again. */
export function withDamage(stack: StackLike, damage: number): Stack;

/** Somebody is using an item. If they use it on a block, that is `context.block()`. */
export interface ItemUse {
  /** Where it is in their inventory. */
  slot: number;
  held: Stack;
  /** The face of the block that they touch, if the game has said. */
  face?: Face;
}

/** The hooks that can be narrowed to certain blocks. */
export type BlockHooks = {
  /** Asked of each planned craft, with its recipe if it has one. */
  beforeCraft(hook: (recipe: string | undefined, slots: Slots, planned: Craft) => Verdict): void;
  /** Told what a craft made, once its time is up. */
  afterCraft(hook: (recipe: string | undefined, produced: Stack[]) => void): void;
  /** Asked before a block is placed. */
  beforePlace(hook: () => Verdict): void;
  /** Told after a block is placed. */
  afterPlace(hook: () => void): void;
  /** Asked before a block is broken. */
  beforeBreak(hook: () => Verdict): void;
  /** Told after a block is broken. */
  afterBreak(hook: () => void): void;
  /** Asked before anybody does something with a block that its owner allows. */
  access(hook: (action: Action) => Verdict): void;
  /**
   * Runs when somebody uses one of these items and `#tags`; with none, any item. It returns text for the player,
   * which may be empty, if it has dealt with the use. After a refusal, nothing that it did takes effect. Returning
   * nothing leaves the use to the next function or mod, and takes back its requests.
   */
  onUse(items: string[], hook: (use: ItemUse) => string | Verdict): void;
};

/**
 * Being called when something happens. Subscribe in `init`; `context` says who and where.
 *
 * Hooks that answer a verdict need `permissions = ["veto"]` in `mod.toml`. They and `checkInventory`
 * may read storage, but not write it.
 *
 * Several functions for one hook, timer or event run in the order in which they were registered.
 * The first refusal ends the call, and the answers to an event are merged key by key.
 */
export const hooks: BlockHooks & {
  /** The inventory-full check, asked whether or not the stack fits. Nothing means `"default"`. */
  checkInventory(hook: (pickup: Pickup) => Carry | undefined | void): void;
  /** The same hooks, and one more, for these blocks and `#tags` alone. For any other block the mod is not called. */
  forBlocks(blocks: string[]): BlockHooks & {
    /** Runs in the tick after a block was placed, broken or turned at that face of one of these. */
    onNeighbour(hook: (face: Face) => void): void;
  };
  /** Runs when a timer that was started under `name` is due. */
  onTimer(name: string, hook: () => void): void;
  /** Runs at every tick that `ticks` divides. `name` is a timer's name, and is not shared with one. */
  every(ticks: number, name: string, hook: () => void): void;
  /** Runs for an event that the game or a mod declared. Only the game makes anything of the answer. */
  onEvent(id: string, hook: (data: Data) => Data | undefined | void): void;
  /**
   * Runs when the world was saved with another version of the mod: once for the mod's own storage,
   * then for each machine on which it has any, with `context.block()` set.
   */
  onMigrate(hook: (previousVersion: string) => void): void;
  /**
   * The same for each saved stack that is one of the mod's items or has one of its keys. It changes the data,
   * or returns new data. Only the mod's own keys may differ, and the damage of its own items.
   */
  onMigrateItem(hook: (previousVersion: string, item: string, data: Data) => Data | undefined | void): void;
};

/** What is the same in every call, `init` included. */
export const environment: {
  modId(): string;
  /** The version of a loaded mod or the game. */
  modVersion(id: string): string | undefined;
  /** A setting from `[settings]` in `mod.toml`, or the game's override of it. */
  setting(name: string): Value | undefined;
  /** A file from the package's `assets` folder. */
  asset(path: string): Uint8Array | undefined;
};

/** Questions about what the mods registered. Not for `init`. */
export const catalog: {
  /** How many of an item fit in a slot; nothing if there is no such item. */
  maxStack(item: string): number | undefined;
  /** The damage at which an item breaks, 0 if it takes none; nothing if there is no such item. */
  maxDamage(item: string): number | undefined;
  hasTag(item: string, tag: string): boolean;
  /** Whether an item or a block is one of `names`, each an id or a `#tag`. Former ids count. */
  isAmong(id: string, names: string[]): boolean;
  /** A tag's items, sorted by id. */
  tagItems(tag: string): string[];
  /** A processor's odds with every mod's edits, ready for `context.draw`. They never change, so they may be kept. */
  odds(id: string): [weight: number, stack: Stack][];
  /** A property of an entry of the registry `kind`: `item`, `block` or one of the game's. */
  property(kind: string, id: string, name: string): Value | undefined;
};

/** What the present call is about. Not for `init`. */
export const context: {
  /** The world's age in ticks. */
  tick(): number;
  /** The id of the machine or block that the call is about. */
  block(): string | undefined;
  position(): Position | undefined;
  /** One of the machine's parameters. */
  parameter(name: string): Value | undefined;
  /** Who is acting. An automatic machine acts as its owner. */
  actor(): Identity | undefined;
  owner(): Identity | undefined;
  builder(): Identity | undefined;
  /** A whole number from 0 to `below - 1`. Unlike `Math.random`, no player can fish for a better one. */
  random<N extends number | bigint>(below: N): N extends bigint ? bigint : number;
  /** One of `choices`, drawn by weight with one call of `random`; nothing if no weight is above 0. */
  draw<T>(choices: [weight: number, choice: T][]): T | undefined;
  /** Calls a function of the game, or of a mod that this one depends on. Throws its error. */
  call(name: string, data?: Data): Data;
  /** One of the machine's slot groups. */
  slotGroup(name: string): Slots | undefined;
  /**
   * In a processor or handler: makes nothing until something that this call read has changed. Players
   * see the reason. Whatever the call then returns is ignored, and its changes are dropped.
   */
  wait(reason: string): undefined;
  /** In a handler: has the machine try the next recipe that matches. The call's answer and changes are dropped. */
  pass(): undefined;
};

/** Values that are saved with the world. Not for `init`. A processor's writes take effect only if its craft does. */
export const storage: {
  get(scope: Scope, key: string): Value | undefined;
  set(scope: Scope, key: string, value: Value): void;
  remove(scope: Scope, key: string): void;
  /** The keys that start with `prefix`, sorted. */
  keys(scope: Scope, prefix?: string): string[];
};

/** One-off timers, which run `hooks.onTimer`. Not for `init`. */
export const timers: {
  /** Replaces any timer of that name. */
  start(scope: Scope, name: string, ticks: number): void;
  cancel(scope: Scope, name: string): void;
};

/**
 * The tanks of the machine or block that the call is about. Not for `init`. Only a processor or a
 * handler may drain and fill them, and that takes effect only if its craft does.
 */
export const tanks: {
  /** In the order of their definition. */
  names(): string[];
  get(name: string): Level | undefined;
  /** Takes up to `most` out of an input or a store at the craft's start, and says how much. */
  drain(name: string, most: number): number;
  /** Puts up to `most` of the thing `id` in an output or a store at the craft's end, and says how much. */
  fill(name: string, id: string, most: number): number;
};

/** The mod's own events, to which any mod can subscribe with `hooks.onEvent`. */
export const events: {
  /** Declares one, in `init`. */
  declare(id: string): void;
  /** Sends one, if the call's writes take effect. Its subscribers hear of it in the next tick. */
  emit(id: string, data?: Data): void;
};

/** All six. */
export const faces: readonly Face[];
/** The face on the other side. */
export function opposite(face: Face): Face;
/** The position that touches `from` at that face. Past the end of the world it wraps, and is out of reach. */
export function step(from: Position, face: Face): Position;

/** What anybody can see of a block. */
export interface PlacedBlock {
  id: string;
  facing: Face;
  /** Whether it belongs to the one whose rights the call has. */
  isOwn: boolean;
}

/** What is in a block. Its slots are numbered from 0: first the inputs, then the outputs, and then each group. */
export interface Contents {
  /** A container's slots, or a machine's grid. */
  inputs: Slots;
  outputs: Slots;
  slotGroups: Record<string, Slots>;
  tanks: Record<string, Level>;
}

/**
 * Where items come from or go to: the inventory of the person for whom the call acts, a block, or one slot of
 * either. A machine gives from its outputs, and takes into its inputs and slot groups.
 */
export type Holder = "inventory" | Position | { of: "inventory" | Position; slot: number };

/** A request is refused, and has changed nothing. If a use or a command lets it pass, the player is told why. */
export class Refused extends Error {}

/**
 * Reading and changing the blocks around the call. This is for a use of an item or a command, which act for a
 * person; and for a change of a neighbour, a machine's timer or a mod's event, which act for the block and have its
 * owner's rights. In any other call it is a fault.
 *
 * The functions that change something need `permissions = ["act"]` in `mod.toml`. Each is checked at once, and throws
 * {@link Refused} if it is not allowed. Those that were granted take effect together when the call returns.
 */
export const world: {
  /** The block at a position, unless that is empty, not loaded or out of reach. */
  blockAt(at: Position): PlacedBlock | undefined;
  /** What the block at a position holds, if the call would be allowed to take from it. */
  contentsAt(at: Position): Contents | undefined;
  /** The inventory of the person for whom the call acts. A block has none. */
  inventory(): Slots | undefined;
  /** Moves up to `most` items as far as there is room, and says how many. `only` is an item or a `#tag`. */
  moveItems(source: Holder, target: Holder, most: number, only?: string): number;
  /** Moves up to `most` of a measured thing from one block's tanks to another's, and says how much. */
  moveAmount(source: Position, target: Position, id: string, most: number): number;
  /** Makes a stack out of nothing, if all of it fits. */
  give(target: Holder, stack: StackLike): void;
  /** Uses up exactly `count` items, and says what they were. `only` is an item or a `#tag`. */
  takeItems(source: Holder, count: number, only?: string): Stack[];
  /** Places a block, whose item it takes from `source`. */
  placeBlock(source: Holder, block: string, at: Position, facing: Face): void;
  /** Breaks a block. Its item and all that it holds go to `target`, which must have room. */
  breakBlock(at: Position, target: Holder): void;
  /** Turns a block, which needs the right to break it. */
  turnBlock(at: Position, facing: Face): void;
  /** Takes back every request that the call has made so far. Its writes to storage stay. */
  undo(): void;
};
