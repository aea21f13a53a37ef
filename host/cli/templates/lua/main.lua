-- The game runs this file when it loads the mod.

-- A name without a prefix is this mod's own, so this item's full id is "MOD_ID:dust".
craftbox.item("dust", { name = "Stone Dust" })

-- Four dust, in any one slot of a crafting table, make a stone.
craftbox.recipe("brick", {
  category = "base:crafting",
  structure = "shapeless",
  inputs = { "4 dust" },
  outputs = { "base:stone" },
})

-- A machine with one input slot. It asks the processor "grind" what to make.
craftbox.machine("mill", { name = "Mill", processor = "grind" })

-- A processor is for crafts that no recipe can describe. It looks at the machine's slots, and
-- returns what to take and what to give, or nothing if there is no craft.
craftbox.processor("grind", function(slots)
  -- Slots hold full ids, and count from 1.
  local slot = slots:find("base:stone")
  if not slot then
    return
  end

  -- This is 1, 2 or 3. The game deals the numbers, so a player cannot try again for a better one.
  local count = math.random(3)
  return { consume = { { slot = slot, count = 1 } }, produce = { { item = "dust", count = count } } }
end)
