-- A battery carries power in its item data. A charger fills it, and a dock empties it into a network.

local CHARGE, CAPACITY, RATE = "voltworks:percent", 5000, 25

craftbox.item("battery", { name = "Battery", max_stack = 1 })
local full_battery = { item = "battery", data = { [CHARGE] = 100 } }

craftbox.machine("charger", {
  name = "Charger",
  automatic = true,
  processor = "charge",
  output_slots = 1,
  draws = RATE .. " base:power",
  tanks = { power = { kind = "energy", capacity = 500, role = "input" } },
})
craftbox.processor("charge", function(slots)
  local slot, battery = slots:find("battery")
  if not battery then
    return
  end
  local missing = math.max(100 - (battery.data[CHARGE] or 0), 0) * CAPACITY // 100
  battery.data[CHARGE] = 100
  -- The machine draws in each tick, so the time is what the charge costs.
  return { consume = { { slot = slot } }, produce = { battery }, ticks = math.ceil(missing / RATE) }
end, { examples = { { inputs = { "battery" }, outputs = { full_battery } } } })

craftbox.machine("dock", {
  name = "Battery Dock",
  automatic = true,
  processor = "discharge",
  output_slots = 1,
  tanks = { power = { kind = "energy", capacity = CAPACITY, role = "output" } },
})
craftbox.processor("discharge", function(slots)
  local slot, battery = slots:find("battery")
  if not battery then
    return
  end
  local charge = (battery.data[CHARGE] or 0) * CAPACITY // 100
  if craftbox.tanks.fill("power", "base:power", charge) < charge then
    -- The host asks again when the tank changes.
    return craftbox.context.wait(craftbox.phrase("its buffer must drain first", "buffer-full"))
  end
  battery.data[CHARGE] = nil
  return { consume = { { slot = slot } }, produce = { battery } }
end, { examples = { { inputs = { full_battery }, outputs = { "battery" } } } })
