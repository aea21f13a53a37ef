local common = require "common"
local refuse_if, situation = common.refuse_if, common.situation
local context, hooks, storage = craftbox.context, craftbox.hooks, craftbox.storage

hooks.on_migrate_item(function(previous, item, data)
  if data["tour:grit"] ~= nil then
    data["tour:grit"] = item .. " from " .. previous
  end
end)

hooks.check_inventory(function(pickup)
  local item = pickup.incoming.item
  if item == "base:diamond" then
    return "cannot_carry_more"
  elseif item == "base:cake" and pickup.needed <= pickup.capacity + 1 and pickup.slots:find("saw") then
    return "can_carry_more"
  end
end)
hooks.before_craft(function(recipe, slots, planned)
  local filled = 0
  for _ in slots:filled() do
    filled = filled + 1
  end
  return refuse_if(recipe == "base:bowl" and filled == 3 and planned.produce[1].count == 4, "no bowls")
end)
hooks.before_place(function()
  return refuse_if(context.block() == "base:gravel", "no gravel")
end)
hooks.before_break(function()
  return refuse_if(context.block() == "base:armor_block", "too hard")
end)
hooks.access(function(action)
  return refuse_if(action == "take" and context.block() == "tour:crate", "sealed")
end)
hooks.after_craft(function(recipe, produced)
  storage.set("mod", "crafted", { recipe or false, produced[1] and produced[1].item or false })
end)
hooks.after_place(function()
  storage.set("mod", "placed", situation())
end)
hooks.after_break(function()
  storage.set("mod", "broken", situation())
end)
hooks.on_timer("ring", function()
  storage.set("machine", "rang", situation())
end)
hooks.every(10, "ten", function()
  storage.set("mod", "ten", context.tick())
end)
hooks.on_event("base:player_joined", function(arguments)
  return { echo = arguments }
end)
hooks.on_migrate(function(previous)
  storage.set(context.block() and "machine" or "mod", "from", previous)
end)

-- Second functions for hooks, timers and an event. They run after the first ones.
hooks.check_inventory(function(pickup)
  return ({ ["base:diamond"] = "can_carry_more", ["base:quartz"] = "cannot_carry_more" })[pickup.incoming.item]
end)
hooks.before_place(function()
  return refuse_if(context.block() == "base:gravel" or context.block() == "base:chest", "second thoughts")
end)
hooks.after_break(function()
  storage.set("mod", "second", storage.get("mod", "broken") ~= nil)
end)
hooks.on_timer("ring", function()
  storage.set("mod", "rang", storage.get("machine", "rang") ~= nil)
end)
hooks.every(4, "ten", function()
  storage.set("mod", "four", context.tick())
end)
hooks.on_event("base:player_joined", function()
  return { ["tour:second"] = true }
end)
