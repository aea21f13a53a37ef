-- How the mod's things are made at a crafting table.

local function craft(id, count, inputs)
  craftbox.recipe(id, {
    category = "base:crafting",
    structure = "shapeless",
    inputs = inputs,
    outputs = { { item = id, count = count } },
  })
end

craft("generator", 1, { "base:furnace", "2 base:copper_ingot", "base:cable" })
craft("pump", 1, { "base:bucket", "2 fluid_pipe" })
craft("boiler", 1, { "base:furnace", "barrel" })
craft("turbine", 1, { "generator", "4 base:iron_ingot" })
craft("fluid_pipe", 8, { "2 base:copper_ingot", "base:clay_ball" })
craft("item_pipe", 8, { "2 base:iron_ingot", "base:clay_ball" })
craft("barrel", 1, { "base:bucket", "4 base:copper_ingot" })
craft("battery", 1, { "base:copper_ingot", "base:quartz", "base:salt" })
craft("charger", 1, { "battery", "2 base:cable", "base:gold_ingot" })
craft("dock", 1, { "battery", "2 base:cable", "base:iron_ingot" })
craft("speed_upgrade", 1, { "base:quartz", "base:sugar" })
craft("efficiency_upgrade", 1, { "base:quartz", "base:leather" })
craft("wrench", 1, { "2 base:iron_ingot", "base:copper_ingot", "base:stick" })
