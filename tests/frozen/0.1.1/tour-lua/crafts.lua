local situation = require("common").situation
local catalog, context, environment = craftbox.catalog, craftbox.context, craftbox.environment
local storage, tanks, timers = craftbox.storage, craftbox.tanks, craftbox.timers

-- Turns wheat into all that its odds hold, each with its weight.
craftbox.processor("sift", function(slots)
  local slot, produce = slots:find("base:wheat"), {}
  if not slot then
    return
  end
  for _, id in ipairs { "finds", "absent" } do
    for _, choice in ipairs(catalog.odds(id)) do
      choice.stack.data["tour:weight"] = choice.weight
      table.insert(produce, choice.stack)
    end
  end
  return { consume = { { slot = slot } }, produce = produce }
end, {
  odds = {
    finds = {
      inputs = { "base:wheat" },
      pool = { { item = "base:flint", weight = 3 }, { item = "2 base:coal", data = { grit = 2 } } },
    },
  },
})

local function count(scope)
  local counted = (storage.get(scope, "count") or 0) + 1
  storage.set(scope, "count", counted)
  return counted
end

local function asset(path)
  local bytes = environment.asset(path)
  return bytes and craftbox.bytes(bytes) or false
end

-- Turns stone into paper that holds all that it can find out.
craftbox.processor("report", function(slots)
  local slot, stone = slots:find("base:stone")
  if not (slot and stone) then
    return
  end
  print("reporting on slot " .. slot - 1)
  storage.set("mod", "scratch", 1)
  storage.remove("mod", "scratch")
  timers.start("machine", "ring", 5)
  timers.start("mod", "ring", 1)
  timers.cancel("mod", "ring")
  local roll = context.random(1000)
  local answer, problem = context.call("base:absent", { x = 1 })
  stone.data["tour:facts"] = {
    environment.mod_id(),
    environment.mod_version("base") or false,
    environment.mod_version("absent") or false,
    environment.setting("nested") or false,
    asset("greeting.txt"),
    asset("absent"),
    catalog.max_stack("jar") or false,
    catalog.max_damage("absent") or false,
    catalog.has_tag("saw", "#tools"),
    catalog.tag_items("tools"),
    catalog.property("creature", "elk", "legs") or false,
    context.parameter("tier") or false,
    roll,
    answer or problem,
    count("mod"),
    count("machine"),
    storage.keys("machine", "c"),
    situation(),
  }
  return { consume = { { slot = slot } }, produce = { { item = "base:paper", data = stone.data } }, ticks = 2 }
end, {
  examples = { { inputs = { "2 base:stone | #base:logs" }, outputs = { { item = "base:paper", chance = 0.5 } } } },
})

craftbox.handler("amend", function(recipe, slots, planned)
  local coal = slots:find("base:coal")
  if slots:find("base:salt") then
    return false, craftbox.phrase("no salt in " .. recipe, "no-salt", { recipe = recipe, most = 0 })
  elseif coal then
    table.insert(planned.consume, { slot = coal, count = 1 })
    table.insert(planned.produce, "base:torch")
    return planned
  end
end)

local function level(name)
  local tank = tanks.get(name)
  return tank and { tank.kind, tank.capacity, tank.id or false, tank.amount, tank.room } or false
end

local function group(name)
  local slots, items = context.slot_group(name), {}
  for slot, stack in ipairs(slots or {}) do
    items[slot] = stack and stack.item
  end
  return slots and items or false
end

-- Turns stone into paper that tells of the tanks and the cogs, and water into steam.
craftbox.processor("pump", function(slots)
  local slot = slots:find("base:stone")
  if not slot then
    return
  elseif tanks.drain("water", 15) < 15 then
    return context.wait("too dry")
  end
  local filled = tanks.fill("steam", "steam", 6000000000)
  local facts = { filled, tanks.names(), level("water"), level("steam"), level("absent"), group("cogs"), group("absent") }
  return { consume = { { slot = slot } }, produce = { { item = "base:paper", data = { facts = facts } } } }
end)

-- Lets salt melt only while there is little water.
craftbox.handler("gauge", function(recipe)
  local water = recipe == "tour:melt" and tanks.get("water")
  if water and water.amount >= 20 then
    context.pass()
  end
end)
