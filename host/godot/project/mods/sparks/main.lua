-- A dynamo that burns coal, and a grinder that runs on its power.

craftbox.item("iron_dust", { name = "Iron Dust" })

craftbox.machine("dynamo", {
  name = "Dynamo",
  automatic = true,
  grid = { 1, 1 },
  output_slots = 1,
  categories = { "burning" },
  tanks = { power = { kind = "energy", capacity = 1000, role = "output" } },
})
craftbox.recipe("power", {
  category = "burning",
  structure = "shapeless",
  inputs = { "base:coal" },
  gives = { "10 base:power" },
  ticks = 80,
})

craftbox.machine("grinder", {
  name = "Grinder",
  automatic = true,
  grid = { 1, 1 },
  output_slots = 2,
  processor = "grind",
  draws = { "5 base:power" },
  tanks = { power = { kind = "energy", capacity = 500, role = "input" } },
})
craftbox.processor("grind", function(slots)
  local slot = slots:find("base:iron_ore")
  if slot then
    return { consume = { { slot = slot } }, produce = { { item = "iron_dust", count = math.random(2, 3) } }, ticks = 60 }
  end
end)

craftbox.recipe("iron_ingot", {
  category = "base:crafting",
  structure = "shapeless",
  inputs = { "iron_dust", "base:coal" },
  outputs = { "base:iron_ingot" },
})
