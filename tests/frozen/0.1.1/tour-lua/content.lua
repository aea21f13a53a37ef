local edit, recipe, tag = craftbox.edit, craftbox.recipe, craftbox.tag

craftbox.item("saw", { name = "Saw", max_damage = 9, renamed_from = "old_saw", properties = { sharp = true } })
craftbox.define {
  items = { jar = { max_stack = 4, remainder = "base:bowl" } },
  blocks = { crate = { name = "Crate", slots = 3 } },
}
craftbox.entry("creature", "elk", { properties = { legs = 4 } })
tag("tools", { "saw", "jar", "#base:copper", "#base:logs" })
craftbox.category("sawing", { name = "Sawing" })
craftbox.machine("desk", {
  name = "Desk",
  grid = { 2, 2 },
  output_slots = 3,
  categories = { "sawing" },
  processor = "report",
  parameters = { tier = 3 },
  renamed_from = { "old_desk" },
})
craftbox.machine("robot", { automatic = true, processor = "report" })

recipe("cut", {
  category = "sawing",
  structure = "shaped",
  inputs = {
    { "#base:logs", { item = "saw", wear = 2 } },
    { "", { item = "jar", data = { lid = true }, keep = true } },
  },
  outputs = {
    { item = "base:stick", count = 2, data = { cut = "fine" } },
    { pool = { { item = "base:coal", weight = 3 }, "2 base:flint" }, chance = 0.5 },
  },
  mirrored = true,
  ticks = 3,
  priority = -1,
  data_from = 0,
})
recipe("shown", {
  category = "sawing",
  structure = "identical",
  inputs = { { "jar" } },
  outputs = { "saw" },
  guide_only = true,
})
recipe("handled", {
  category = "sawing",
  structure = "subset",
  inputs = { "base:sugar" },
  outputs = { "base:cake" },
  handler = "amend",
})

edit { recipes = { id = { "base:torch", "base:hammer" } }, remove = true }
edit {
  recipes = { mod = "tour", category = "sawing", input = "base:oak_log", output = "base:coal" },
  replace_input = { ["#base:logs"] = "base:oak_log | base:paper" },
  replace_output = { ["base:stick"] = "3 base:string" },
  set_weight = { ["base:coal"] = 7 },
  set_chance = { ["base:flint"] = 0.25 },
  set_ticks = 4,
}
edit { tag = "tools", remove_members = { "jar", "#base:logs" } }
edit { item = "base:string", name = "Twine", max_stack = 8 }
edit { machine = "base:furnace", add_categories = { "sawing" } }

-- Tanks, slot groups, and the recipes and edits that use them.
craftbox.entry("fluid", "steam")
tag("wet", { kind = "fluid", members = { "steam", "base:water" } })
craftbox.item("peat", { fuel = { category = "solid", gives = "40 base:power", leaves = "base:salt" } })
craftbox.item("cog", {
  upgrade = { category = "cogs", speed = 0.5, draw = 0.25, extra_yield = 0.125, only_with = "hot" },
})
edit { item = "base:paper", fuel = { category = "solid", gives = "3 base:power" } }
edit { item = "base:quartz", upgrade = { speed = 1 } }
craftbox.block("vat", {
  tanks = { held = { role = "store", kind = "fluid", capacity = 5000000000, filter = { "#wet" } } },
  keeps_contents = true,
})
craftbox.block("duct", { conduit = { kind = "fluid", rate = 5000000000 } })
craftbox.block("chute", {
  slots = 2,
  movers = {
    drop = { amount = 3, from = { "self", "back" }, to = "down", every = 4, filter = "base:stone", except = "base:coal" },
  },
  faces = { slots = { "up", "sides" } },
})
craftbox.machine("still", {
  movers = { vent = { amount = 5000000000, kind = "fluid", to = "up" } },
  faces = { cogs = "front" },
  categories = "boiling",
  processor = "pump",
  handler = "gauge",
  speed = 2,
  tanks = {
    { water = { role = "store", kind = "fluid", capacity = 100, filter = "base:water" } },
    { steam = { role = "output", kind = "fluid", capacity = 5000000000 } },
  },
  slot_groups = { cogs = { role = "upgrade", slots = 2, categories = "cogs" } },
  keeps_contents = true,
})
craftbox.machine("engine", {
  categories = "burning",
  tanks = {
    power = { role = "input", kind = "energy", capacity = 50 },
    steam = { role = "input", kind = "fluid", capacity = 50 },
    water = { role = "output", kind = "fluid", capacity = 50 },
  },
  slot_groups = {
    { fuel = { role = "fuel", categories = "solid" } },
    { blade = { role = "tool", filter = "saw", wear = 2 } },
  },
  draws = "2 base:power",
})

local function shapeless(id, category, fields)
  fields.category, fields.structure = category, "shapeless"
  recipe(id, fields)
end
shapeless("melt", "boiling", { inputs = { "base:salt" }, yields = "30 base:water", priority = 1 })
shapeless("boil", "boiling", {
  inputs = { "base:salt" },
  needs = "10 base:water",
  yields = "20 steam",
  properties = { hot = true },
})
shapeless("condense", "burning", { draws = "2 #wet", gives = "1 base:water", ticks = 4, closed = true, fixed_yield = true })
shapeless("breed", "burning", { inputs = { "peat" }, outputs = { "3 peat" }, catalysts = "peat", ticks = 6 })
shapeless("drill", "burning", { inputs = {}, outputs = { "base:gravel" }, ticks = 9 })
shapeless("burn", "burning", { inputs = { "base:stick" }, outputs = {}, ticks = 1 })

edit {
  recipes = { id = "breed" },
  add_needs = "3 steam",
  add_draws = "4 base:power",
  add_yields = "5 base:water",
  set_closed = true,
}
edit { recipes = { id = "drill" }, add_gives = "6 base:water" }
edit { recipes = { id = "condense" }, remove_amounts = "base:water", set_closed = false }
edit { recipes = { id = "boil" }, replace_amount = { steam = "25 steam" } }
edit {
  machine = "engine",
  add_tanks = { spare = { role = "input", kind = "fluid", capacity = 7 } },
  add_draws = "1 steam",
  set_speed = 0.5,
  set_handler = "amend",
}

-- A pattern, renames and odds.
tag("ores/iron", { "base:iron_ore" })
tag("ores/stone", { "base:stone" })
tag("old_bits", { "base:iron_nugget", "base:gold_nugget" })
craftbox.rename_tag("old_bits", "bits/iron")
craftbox.rename_category("old_sifting", "sifting")
craftbox.rename_data_key("old_grit", "grit")
craftbox.machine("sieve", { categories = "sifting", processor = "sift" })
shapeless("sift", "old_sifting", {
  for_each = "ores/*",
  inputs = { "#ores/*" },
  outputs = { { item = "2 #bits/*", data = { old_grit = 1 } } },
  renamed_from = "old_sift",
})
edit { odds = "finds", set_weight = { ["base:flint"] = 5, ["3 base:string"] = 2 } }
