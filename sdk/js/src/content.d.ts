// The shape of content.toml, which `define` takes. Its keys are spelled as in that file.

import type { Data, FaceName, Structure } from "./index.js";

/** Where the file takes a list of names, it also takes one name. */
type Names<Name = string> = Name | Name[];

interface Conditional {
  /** It applies only if all of these mods are loaded. */
  if_mod?: Names;
  /** It applies only if none of these mods is loaded. */
  unless_mod?: Names;
}

interface Renamable extends Conditional {
  /** Ids that it used to have, so that saves and other mods follow the rename. */
  renamed_from?: Names;
}

interface Described {
  /** What players call it. */
  name?: string;
  /** Properties whose meaning is the game's. */
  properties?: Data;
}

interface Entry extends Renamable, Described {
  /** The number that it always has in the id tables. */
  pin?: number;
}

interface ItemTraits {
  max_stack?: number;
  max_damage?: number;
  /** What each one leaves when a recipe uses it up. */
  remainder?: string;
  fuel?: { category: string; gives: string; leaves?: string };
  upgrade?: { category?: string; speed?: number; draw?: number; extra_yield?: number; only_with?: string };
}

type Tanks = Record<string, { kind: string; capacity: number; role: "input" | "output" | "store"; filter?: Names }>;

interface Mover {
  kind?: string;
  from?: Names<FaceName | "self">;
  to?: Names<FaceName | "self">;
  amount: number;
  every?: number;
  filter?: Names;
  except?: Names;
}

interface Placed {
  tanks?: Tanks;
  keeps_contents?: boolean;
  movers?: Record<string, Mover>;
  faces?: Record<string, Names<FaceName>>;
}

interface Machine extends Renamable, Placed {
  name?: string;
  grid?: [width: number, height: number];
  output_slots?: number;
  categories?: Names;
  processor?: string;
  handler?: string;
  automatic?: boolean;
  parameters?: Data;
  speed?: number;
  draws?: Names;
  slot_groups?: Record<string, { role: "fuel" | "upgrade" | "tool"; slots?: number; categories?: Names; filter?: Names; wear?: number }>;
}

type Ingredient =
  | string
  | (({ item: string } | { tag: string } | { any_of: Names }) & { count?: number; data?: Data; keep?: boolean; wear?: number });

type Stack = { item: string; count?: number; data?: Data };
type Output = string | ((Stack | { pool: (string | (Stack & { weight?: number }))[] }) & { chance?: number });

interface Recipe extends Renamable {
  category: string;
  structure?: Structure;
  /** Rows, if the structure has places; otherwise a flat list. */
  inputs?: Ingredient[] | Ingredient[][];
  outputs?: Output[];
  ticks?: number;
  priority?: number;
  mirrored?: boolean;
  guide_only?: boolean;
  data_from?: number;
  handler?: string;
  needs?: Names;
  draws?: Names;
  yields?: Names;
  gives?: Names;
  catalysts?: Names;
  fixed_yield?: boolean;
  closed?: boolean;
  properties?: Data;
  for_each?: string;
}

interface RecipeEdit {
  recipes: { id?: Names; mod?: Names; category?: Names; input?: Names; output?: Names };
  remove?: boolean;
  replace_input?: Record<string, string>;
  replace_output?: Record<string, string>;
  set_weight?: Record<string, number>;
  set_chance?: Record<string, number>;
  set_ticks?: number;
  add_needs?: Names;
  add_draws?: Names;
  add_yields?: Names;
  add_gives?: Names;
  remove_amounts?: Names;
  replace_amount?: Record<string, string>;
  set_closed?: boolean;
}

type Edit =
  | RecipeEdit
  | { machine: string; add_categories?: Names; add_tanks?: Tanks; add_draws?: Names; set_speed?: number; set_handler?: string }
  | ({ item: string } & Described & ItemTraits)
  | { tag: string; remove_members: Names }
  | { odds: string; set_weight: Record<string, number> };

/** All that a `content.toml` can say. */
export interface Content {
  kinds?: Record<string, Conditional & { max?: number; padding?: number; measured?: boolean }>;
  items?: Record<string, Entry & ItemTraits>;
  blocks?: Record<string, Entry & Placed & { slots?: number; conduit?: { kind: string; rate: number } }>;
  /** By kind, and then by id. */
  entries?: Record<string, Record<string, Entry>>;
  tags?: Record<string, Names | (Renamable & { kind?: string; members?: Names })>;
  categories?: Record<string, Renamable & { name?: string; menu?: boolean }>;
  data_keys?: Record<string, Renamable>;
  machines?: Record<string, Machine>;
  recipes?: Record<string, Recipe>;
  /** Mappings of Minecraft mods' recipe types. */
  recipe_types?: Record<string, Data | Data[]>;
  events?: Record<string, Conditional>;
  edits?: (Conditional & Edit)[];
}

export {};
