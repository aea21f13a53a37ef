// The form of `data.js`, which `src/guide/data.rs` writes, and the types that the scripts share.
// A number that stands for a mod, item, category, choice or recipe is its place in that list.

interface Window {
  CRAFTBOX_GUIDE: GuideData;
  CRAFTBOX_PLANNER?: PlannerFile;
  /** What it makes is used as a string is. */
  trustedTypes?: { createPolicy(name: string, rules: ScriptAddresses): ScriptAddresses };
}

interface ScriptAddresses {
  createScriptURL(address: string): string;
}

interface GuideData {
  /** In load order. */
  mods: { id: string; name: string | null; version: string; description?: string }[];
  /** Sorted by id. The measured things follow, and the scripts call them items too. */
  items: ItemRow[];
  tags: [id: string, sortedItems: number[]][];
  categories: [id: string, name: string | null][];
  /** What ingredients accept: the ids and `#tags` as written, and the items that those come to. */
  choices: [names: string[], sortedItems: number[]][];
  machines: Machine[];
  recipes: RecipeRow[];
  /** The recipe files that gave no recipe, once for each item that they seem to make; and how many there are in all. */
  skipped: [item: number, recipe: string, reason: string][];
  skippedFiles: number;
}

type ItemData = Record<string, unknown>;

/** The icon is the file `icons/N.png`. A measured thing's id has its kind in front, as in `fluid base:water`. */
type ItemRow = [
  id: string,
  name: string | null,
  mod: number,
  icon: number | null,
  maxStack: number,
  maxDamage: number,
  remainder: number | null,
  extras?: { kind?: string; fuel?: Fuel; upgrade?: Upgrade; description?: string },
];

type Quantity = [item: number, amount: number];
type Demand = [choice: number, amount: number];

/** Draws and gives are for each tick. */
interface Amounts {
  needs: Demand[];
  draws: Demand[];
  yields: Quantity[];
  gives: Quantity[];
}

interface Fuel {
  category: string;
  gives: Quantity;
  leaves: number | null;
}

interface Upgrade {
  category: string | null;
  speed: number;
  draw: number;
  extra_yield: number;
  only_with: string | null;
}

interface Tank {
  name: string;
  kind: string;
  capacity: number;
  role: "input" | "output" | "store";
  filter: number[] | null;
}

interface SlotGroup {
  name: string;
  role: string;
  slots: number;
  wear: number;
  /** Null if it takes any item. */
  items: number[] | null;
}

type Ingredient = [
  choice: number,
  count: number,
  x: number,
  y: number,
  extras?: { keep?: true; wear?: number; data?: ItemData },
];

/** With this chance, one stack of the pool, drawn by weight. */
type Output = [chance: number, pool: [weight: number, item: number, count: number, data?: ItemData][]];

type RecipeRow = [
  id: string,
  mod: number,
  category: number,
  structure: "identical" | "rotating" | "shaped" | "shapeless" | "subset",
  width: number,
  height: number,
  ingredients: Ingredient[],
  outputs: Output[],
  /** The other keys that `craftbox list recipes --json` gives, without those that are null, false, 0 or empty. */
  extras?: Partial<RecipeExtras & Amounts>,
];

interface RecipeExtras {
  ticks: number;
  mirrored: true;
  guide_only: true;
  handler: string;
  edited_by: string[];
  closed: true;
  properties: Record<string, unknown>;
}

interface Machine {
  id: string;
  name: string | null;
  item: number | null;
  width: number;
  height: number;
  automatic: boolean;
  categories: number[];
  speed: number;
  tanks: Tank[];
  slot_groups: SlotGroup[];
  draws: Demand[];
  examples: { inputs: Ingredient[]; outputs: Output[]; unsure: boolean }[];
}

interface Example {
  machine: Machine;
  inputs: Ingredient[];
  outputs: Output[];
  /** It was written for a processor that machines with other parameters share, and may not hold for this one. */
  unsure: boolean;
}

/** What one card shows: a recipe or a processor's example. */
type Craft = number | Example;

/** One thing that a slot can show. `odds` is a probability. */
interface Face {
  item: number;
  count?: number | bigint;
  data?: ItemData;
  odds?: number;
}

interface Tally {
  item: number;
  count: bigint;
  data?: ItemData;
}

interface Step {
  item: number;
  recipe: number;
  machine: number;
  times: bigint;
  inputs: Tally[];
}

// What `host/planner` is asked and answers. It names things by their ids, and spells large counts as text.

/** Both are in base 64. */
interface PlannerFile {
  code: string;
  catalog: string;
}

type PlannerExports = { memory: WebAssembly.Memory; buffer(length: number): number; load(): void; ask(): number };

interface Asked {
  target: HTMLElement;
  question: object;
  draw: (answer: never) => Child;
}

interface TallyAnswer {
  item: string;
  count: string;
  data?: ItemData | null;
}

interface StepAnswer {
  item: string;
  recipe: string;
  machine: string;
  times: string;
  inputs: TallyAnswer[];
}

type TreeAnswer = { steps: StepAnswer[] } & Record<"materials" | "leftovers" | "draws", TallyAnswer[]>;

type Rate = [item: string, perMinute: number];

interface Goal {
  wants: Rate[];
  forced: [recipe: string, product: string][];
  forbidden: string[];
  supplied: string[];
}

interface RateStep {
  recipe: string;
  perMinute: number;
  product: string | null;
  machine: string | null;
  machines: number;
  takes: Rate[];
  makes: Rate[];
}

type RatePlan = { steps: RateStep[] } & Record<"outputs" | "inputs" | "extracted" | "surplus" | "draws" | "fuel", Rate[]>;

/** One of the diagram's. Only a step has a title. */
interface Box {
  kind: "step" | "input" | "elsewhere" | "output";
  title?: string;
  detail?: string;
  takes: Rate[];
  makes: Rate[];
}

/** Where a lane meets a box. */
interface Tap {
  y: number;
  isTaken: boolean;
}

/** What the address's fragment says. */
type Place = Record<string, string | undefined>;

interface Page {
  title: string;
  content: Child;
}

/** Strings become text; what is false or absent is left out. */
type Child = Node | string | false | null | undefined | Child[];
