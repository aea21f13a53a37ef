-- One processor behind two machines, which differ only in a parameter.

local TAPE, TICKS = "auto_anvil:duct_tape", 60

---@param slots craftbox.Slots
local function find_damaged(slots)
  for slot, stack in slots:filled() do
    if craftbox.damage(stack) > 0 then
      return slot, stack
    end
  end
end

---@type craftbox.Processor
local function repair(slots)
  local tape_slot = slots:find(TAPE)
  local tool_slot, tool = find_damaged(slots)
  if not (tape_slot and tool_slot and tool) then
    return
  end
  local max_damage = craftbox.catalog.max_damage(tool.item) or 0
  local factor = craftbox.context.parameter("repair_factor")
  if max_damage == 0 or math.type(factor) ~= "integer" then
    return
  end

  -- Both divisions round down, so a factor of 30 mends a third.
  local mending = max_damage // (100 // math.max(1, math.min(factor, 100)))
  local mended = craftbox.with_damage(tool, math.max(0, craftbox.damage(tool) - mending))
  mended.count = 1
  return { consume = { { slot = tape_slot }, { slot = tool_slot } }, produce = { mended }, ticks = TICKS }
end

craftbox.item(TAPE, { name = "Duct Tape" })
craftbox.recipe("duct_tape", {
  category = "base:crafting",
  structure = "shapeless",
  inputs = { "base:paper", "base:clay_ball" },
  outputs = { "2 duct_tape" },
})

local function pickaxe(damage)
  return craftbox.with_damage("base:iron_pickaxe", damage)
end
craftbox.processor("repair", repair, { examples = { { inputs = { pickaxe(100), TAPE }, outputs = { pickaxe(75) } } } })

local function anvil(id, name, factor)
  craftbox.machine(id, {
    name = name,
    grid = { 2, 1 },
    output_slots = 2,
    automatic = true,
    processor = "repair",
    parameters = { repair_factor = factor },
  })
end
anvil("auto_anvil", "Auto Anvil", 10)
anvil("auto_anvil_2", "Auto Anvil II", 25)
