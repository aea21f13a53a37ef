-- Two pans, each a processor that turns one block into one drop, drawn by weight.

local catalog, context = craftbox.catalog, craftbox.context

---`drops` names both the setting with the first weights, and the odds that other mods can edit.
---@param id string
---@param name string
---@param inputs string[]
---@param drops string
local function pan(id, name, inputs, drops)
  local pool = {}
  for item, weight in pairs(craftbox.environment.setting(drops)) do
    assert(math.type(weight) == "integer" and weight >= 0, "the weight of " .. item .. " is not a whole number from 0 up")
    pool[#pool + 1] = { item = item, weight = weight }
  end
  -- As in the other languages, so that the same roll gives the same drop.
  table.sort(pool, function(a, b) return a.item < b.item end)

  local edited
  craftbox.machine(id, { name = name, processor = id })
  craftbox.processor(id, function(slots)
    for _, input in ipairs(inputs) do
      local slot = slots:find(input)
      if slot then
        edited = edited or catalog.odds(drops)
        local drop = context.draw(edited)
        return drop and { consume = { { slot = slot, count = 1 } }, produce = { drop } }
      end
    end
  end, { odds = { [drops] = { inputs = { table.concat(inputs, "|") }, pool = pool } } })
end

craftbox.item("sifted_ore", { name = "Sifted Ore" })
pan("gold_pan", "Gold Pan", { "base:gravel" }, "gravel_drops")
pan("nether_gold_pan", "Nether Gold Pan", { "base:soul_sand", "base:soul_soil" }, "nether_drops")

craftbox.recipe("gold_pan", {
  category = "base:crafting",
  structure = "shaped",
  inputs = { { "base:stone", "base:bowl", "base:stone" }, { "base:stone", "base:stone", "base:stone" } },
  outputs = { "gold_pan" },
})
craftbox.recipe("nether_gold_pan", {
  category = "base:crafting",
  structure = "shapeless",
  inputs = { "gold_pan", "4 base:quartz" },
  outputs = { "nether_gold_pan" },
})

-- For add-ons: the weight of each item that gravel can give.
craftbox.offer("gravel_odds", function()
  local weights = {}
  for _, choice in ipairs(catalog.odds("gravel_drops")) do
    weights[choice.stack.item] = (weights[choice.stack.item] or 0) + choice.weight
  end
  return weights
end)
