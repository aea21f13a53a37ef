-- The part of the tour that reads and changes the world, and that other mods and players call.

local common = require "common"
local context, hooks, storage, world = craftbox.context, craftbox.hooks, craftbox.storage, craftbox.world
local must = craftbox.must

craftbox.item("wand")
craftbox.block("bell")

local near = hooks.for_blocks { "bell", "#base:planks" }
near.before_place(function()
  local at = context.position()
  return common.refuse_if(at and at.y < 0, "too deep")
end)
near.on_neighbour(function(face)
  storage.set("mod", "neighbour", { face, common.situation() })
end)

-- Any item but the wand rings a bell. For the wand it passes, which takes its gift back.
hooks.for_blocks("bell").on_use({}, function(used)
  must(world.give("inventory", "base:gold_nugget"))
  if not craftbox.catalog.is_among(used.held.item, { "wand" }) then
    craftbox.events.emit("rung", { with = used.held.item })
    return true
  end
end)

hooks.on_use("wand", function(used)
  if not used.face then
    return false, "touch a face"
  end
  return ("%d %s from slot %d on %s"):format(used.held.count, used.held.item, used.slot - 1, used.face)
end)

craftbox.events.declare("rung")
hooks.on_event("rung", function(arguments)
  storage.set("mod", "rung", { arguments, common.situation() })
end)

local function items(slots)
  local stacks = {}
  for slot, stack in slots:filled() do
    table.insert(stacks, ("%d=%d %s"):format(slot - 1, stack.count, stack.item))
  end
  return ("%d[%s]"):format(#slots, table.concat(stacks, " "))
end

craftbox.command("survey", "Lists what is here", function(words)
  assert(not (#words == 1 and words[1] == "badly"), "it fails on purpose")
  local at = must(context.position(), "point at something")
  local parts = { table.concat(words, "+"), items(must(world.inventory(), "no inventory")) }
  local block, contents = world.block_at(at), world.contents_at(at)
  if block then
    table.insert(parts, ("%s %s %s"):format(block.id, block.facing, block.is_own))
  end
  if contents then
    table.insert(parts, items(contents.inputs))
    table.insert(parts, items(contents.outputs))
    for _, group in ipairs(contents.slot_groups) do
      table.insert(parts, group.name .. " " .. items(group.slots))
    end
    for _, tank in ipairs(contents.tanks) do
      table.insert(parts, ("%s %d/%d"):format(tank.name, tank.amount, tank.capacity))
    end
  end
  return table.concat(parts, "; ")
end)

-- For a still with water in it, a vat to its east, and a bell in the first slot of the inventory.
craftbox.command("shuffle", "Makes every kind of request", function()
  local still = must(context.position(), "point at a still")
  local vat, above, input = craftbox.step(still, "east"), craftbox.step(still, "up"), { of = still, slot = 1 }
  must(world.give("inventory", "base:cake"))
  world.undo()
  must(world.give("inventory", { item = "5 base:stick", data = { mark = true } }))
  local moved = must(world.move_items("inventory", input, 3, "base:stick"))
  local taken = must(world.take_items(input, 1))
  local poured = must(world.move_amount(still, vat, "base:water", 7))
  must(world.turn_block(still, craftbox.opposite("west")))
  must(world.place_block({ of = "inventory", slot = 1 }, "bell", above, "down"))
  must(world.break_block(vat, "inventory"))
  local _, refusal = world.give(vat, "base:stick")
  storage.set("mod", "shuffled", { taken[1].data, refusal or false })
  return ("moved %d, poured %d"):format(moved, poured)
end)

craftbox.offer("echo", function(caller, arguments)
  if next(arguments) == nil then
    return nil, "nothing to echo"
  end
  return { ["base:text"] = caller, echo = arguments }
end)
