-- Grinders and furnaces, each in three tiers. A higher tier is faster, and takes more power for each item.

local TIERS = {
  { id = "basic", name = "Basic", speed = 1, draw = 4, upgrades = 1, metal = "base:iron_ingot" },
  { id = "advanced", name = "Advanced", speed = 2, draw = 10, upgrades = 2, metal = "base:gold_ingot" },
  { id = "elite", name = "Elite", speed = 4, draw = 24, upgrades = 4, metal = "base:diamond" },
}
local KINDS = {
  { id = "grinder", name = "Grinder", category = "grinding", core = "base:flint" },
  { id = "furnace", name = "Furnace", category = "base:smelting", core = "base:furnace" },
}

for _, kind in ipairs(KINDS) do
  local built_from = kind.core
  for _, tier in ipairs(TIERS) do
    local id = tier.id .. "_" .. kind.id
    craftbox.machine(id, {
      name = tier.name .. " " .. kind.name,
      automatic = true,
      categories = kind.category,
      output_slots = 1,
      speed = tier.speed,
      draws = tier.draw .. " base:power",
      tanks = { power = { kind = "energy", capacity = 100 * tier.draw, role = "input" } },
      slot_groups = { upgrades = { role = "upgrade", slots = tier.upgrades } },
      movers = { eject = { to = "front", amount = 8, every = 10 } },
      faces = { outputs = "front" },
    })
    craftbox.recipe(id, {
      category = "base:crafting",
      structure = "shapeless",
      inputs = { built_from, "4 " .. tier.metal, "base:cable" },
      outputs = { id },
    })
    built_from = id
  end
end
