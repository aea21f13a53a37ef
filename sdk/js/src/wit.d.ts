// The WIT as componentize-qjs presents it. Only the SDK uses this.

declare namespace Wit {
  type Scope = import("./index.js").Scope;
  type Identity = { id: bigint; name: string; faction: string | null };
  type Position = import("./index.js").Position;
  type Structure = import("./index.js").Structure;
  type Content =
    | { tag: "flag"; val: boolean }
    | { tag: "integer"; val: bigint }
    | { tag: "float"; val: number }
    | { tag: "text"; val: string }
    | { tag: "bytes"; val: Uint8Array }
    | { tag: "list" | "map"; val: number };
  type Nodes = { key: string; content: Content }[];
  type Stack = { item: string; count: number; data: Nodes };
  type Slots = (Stack | null)[];
  type Craft = { consume: { slot: number; count: number }[]; produce: Stack[]; ticks: number };
  type Pickup = { slots: Slots; incoming: Stack; capacity: number; needed: number };
  type Usage = { tag: "consume" | "keep" } | { tag: "wear"; val: number };
  type Ingredient = { anyOf: string[]; count: number; data: Nodes; usage: Usage };
  type Output = { choices: { weight: number; stack: Stack }[]; chance: number };
  type Tank = { kind: string; capacity: bigint; role: string; filter: string[] };
  type SlotGroup = { role: string; slots: number; categories: string[]; filter: string[]; wear: number };
  type Fuel = { category: string; gives: string; leaves: string | null };
  type Upgrade = { category: string | null; speed: number; draw: number; extraYield: number; onlyWith: string | null };
  type Mover = { kind: string; amount: bigint; every: number } & Record<"from" | "to" | "filter" | "except", string[]>;
  type Face = import("./index.js").Face;
  type Holder =
    | { tag: "inventory" }
    | { tag: "inventory-slot"; val: number }
    | { tag: "block"; val: Position }
    | { tag: "slot"; val: [Position, number] };
  type Contents = { inputs: Slots; outputs: Slots; slotGroups: [string, Slots][]; tanks: [string, Level][] };
  type Level = { kind: string; capacity: bigint; id: string | null; amount: bigint; room: bigint };
}

declare module "craftbox:mods/registry@1.1.0" {
  interface Entry extends Disposable {
    name(name: string): void;
    renamedFrom(id: string): void;
    property(name: string, value: Wit.Nodes): void;
    maxStack(count: number): void;
    maxDamage(damage: number): void;
    remainder(item: string): void;
    slots(count: number): void;
    conduit(kind: string, rate: bigint): void;
    fuel(fuel: Wit.Fuel): void;
    upgrade(upgrade: Wit.Upgrade): void;
    tank(name: string, tank: Wit.Tank): void;
    keepsContents(): void;
    mover(name: string, mover: Wit.Mover): void;
    faces(part: string, faces: string[]): void;
  }
  interface Machine extends Disposable {
    name(name: string): void;
    grid(width: number, height: number): void;
    outputSlots(count: number): void;
    category(id: string): void;
    processor(id: string): void;
    automatic(): void;
    speed(speed: number): void;
    slotGroup(name: string, group: Wit.SlotGroup): void;
    draws(amount: string): void;
    handler(id: string): void;
    tank(name: string, tank: Wit.Tank): void;
    keepsContents(): void;
    mover(name: string, mover: Wit.Mover): void;
    faces(part: string, faces: string[]): void;
    parameter(name: string, value: Wit.Nodes): void;
    renamedFrom(id: string): void;
  }
  interface Recipe extends Disposable {
    row(cells: Wit.Ingredient[]): void;
    output(output: Wit.Output): void;
    ticks(ticks: number): void;
    priority(priority: number): void;
    mirrored(): void;
    guideOnly(): void;
    dataFrom(ingredient: number): void;
    needs(amount: string): void;
    draws(amount: string): void;
    yields(amount: string): void;
    gives(amount: string): void;
    catalyst(amount: string): void;
    fixedYield(): void;
    closed(): void;
    property(name: string, value: Wit.Nodes): void;
    withoutInputs(): void;
    withoutOutputs(): void;
    forEach(pattern: string): void;
    renamedFrom(id: string): void;
    handler(id: string): void;
  }
  interface RecipeEdit extends Disposable {
    withId(id: string): void;
    withMod(id: string): void;
    withCategory(id: string): void;
    withInput(item: string): void;
    withOutput(item: string): void;
    remove(): void;
    replaceInput(old: string, replacement: string): void;
    replaceOutput(old: string, replacement: string): void;
    setWeight(item: string, weight: number): void;
    setChance(item: string, chance: number): void;
    setTicks(ticks: number): void;
    addNeed(amount: string): void;
    addDraw(amount: string): void;
    addYield(amount: string): void;
    addGive(amount: string): void;
    removeAmount(id: string): void;
    replaceAmount(old: string, replacement: string): void;
    setClosed(closed: boolean): void;
  }
  interface Processor extends Disposable {
    example(inputs: Wit.Ingredient[], outputs: Wit.Output[]): void;
    odds(id: string, inputs: Wit.Ingredient[], choices: Wit.Output["choices"]): void;
  }
  function addItem(id: string): Entry;
  function addBlock(id: string): Entry;
  function addEntry(kind: string, id: string): Entry;
  function addToTag(tag: string, members: string[]): void;
  function addToTagOfKind(kind: string, tag: string, members: string[]): void;
  function addCategory(id: string, name: string): void;
  function addMachine(id: string): Machine;
  function addRecipe(id: string, category: string, structure: Wit.Structure): Recipe;
  function editRecipes(): RecipeEdit;
  function editItem(id: string): Entry;
  function removeFromTag(tag: string, members: string[]): void;
  function addToMachine(machine: string, category: string): void;
  function addMachineTank(machine: string, name: string, tank: Wit.Tank): void;
  function addMachineDraw(machine: string, amount: string): void;
  function setMachineSpeed(machine: string, speed: number): void;
  function setMachineHandler(machine: string, handler: string): void;
  function setOdds(odds: string, item: string, weight: number): void;
  function renameCategory(former: string, present: string): void;
  function renameTag(former: string, present: string): void;
  function renameDataKey(former: string, present: string): void;
  function migrateItems(): void;
  function addProcessor(name: string): Processor;
  function addHandler(name: string): void;
  function subscribe(hook: string): void;
  function subscribeFor(hook: string, blocks: string[]): void;
  function subscribeUse(items: string[] | null, blocks: string[] | null): void;
  function subscribeNeighbours(blocks: string[]): void;
  function addCommand(name: string, help: string): void;
  function addFunction(name: string): void;
  function addEvent(id: string): void;
  function subscribeEvent(id: string): void;
  function every(ticks: number, name: string): void;
}

declare module "craftbox:mods/environment@1.1.0" {
  function modId(): string;
  function modVersion(id: string): string | null;
  function setting(name: string): Wit.Nodes | null;
  function asset(path: string): Uint8Array | null;
}

declare module "craftbox:mods/catalog@1.1.0" {
  function maxStack(item: string): number | null;
  function maxDamage(item: string): number | null;
  function hasTag(item: string, tag: string): boolean;
  function odds(id: string): [number, Wit.Stack][];
  function isAmong(id: string, names: string[]): boolean;
  function tagItems(tag: string): string[];
  function property(kind: string, id: string, name: string): Wit.Nodes | null;
}

declare module "craftbox:mods/context@1.1.0" {
  function tick(): bigint;
  function block(): string | null;
  function position(): Wit.Position | null;
  function parameter(name: string): Wit.Nodes | null;
  function actor(): Wit.Identity | null;
  function owner(): Wit.Identity | null;
  function builder(): Wit.Identity | null;
  function random(below: bigint): bigint;
  function call(name: string, data: Wit.Nodes): Wit.Nodes;
  function slotGroup(name: string): Wit.Slots | null;
  function wait(reason: string): void;
  function pass(): void;
}

declare module "craftbox:mods/storage@1.1.0" {
  function get(scope: Wit.Scope, key: string): Wit.Nodes | null;
  function set(scope: Wit.Scope, key: string, value: Wit.Nodes): void;
  function remove(scope: Wit.Scope, key: string): void;
  function keys(scope: Wit.Scope, prefix: string): string[];
}

declare module "craftbox:mods/timers@1.1.0" {
  function start(scope: Wit.Scope, name: string, ticks: number): void;
  function cancel(scope: Wit.Scope, name: string): void;
}

declare module "craftbox:mods/tanks@1.1.0" {
  function names(): string[];
  function get(name: string): Wit.Level | null;
  function drain(name: string, most: bigint): bigint;
  function fill(name: string, id: string, most: bigint): bigint;
}

declare module "craftbox:mods/surroundings@1.1.0" {
  function blockAt(at: Wit.Position): import("./index.js").PlacedBlock | null;
  function contentsAt(at: Wit.Position): Wit.Contents | null;
  function inventory(): Wit.Slots | null;
}

declare module "craftbox:mods/requests@1.1.0" {
  function moveItems(source: Wit.Holder, target: Wit.Holder, most: number, only: string | null): number;
  function moveAmount(source: Wit.Position, target: Wit.Position, id: string, most: bigint): bigint;
  function give(target: Wit.Holder, stack: Wit.Stack): void;
  function takeItems(source: Wit.Holder, count: number, only: string | null): Wit.Stack[];
  function placeBlock(source: Wit.Holder, block: string, at: Wit.Position, facing: Wit.Face): void;
  function breakBlock(at: Wit.Position, target: Wit.Holder): void;
  function turnBlock(at: Wit.Position, facing: Wit.Face): void;
  function undo(): void;
}

declare module "craftbox:mods/events@1.1.0" {
  function emit(id: string, data: Wit.Nodes): void;
}

declare module "wasi:cli/stdout@0.2.12" {
  export function getStdout(): Disposable & { blockingWriteAndFlush(contents: Uint8Array): void };
}

declare module "wasi:cli/stderr@0.2.12" {
  export function getStderr(): Disposable & { blockingWriteAndFlush(contents: Uint8Array): void };
}
