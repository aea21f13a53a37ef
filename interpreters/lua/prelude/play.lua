-- What a script reads and changes while the game runs. Most of the WIT's functions serve as they are.

local wit, shared = ...
local _ENV = shared.globals
local api, context, requests = shared.api, wit.context, wit.requests

api.environment, api.catalog, api.context = wit.environment, wit.catalog, context
api.storage, api.timers, api.tanks = wit.storage, wit.timers, wit.tanks

local odds, keys, random_below = wit.catalog.odds, wit.storage.keys, context.random

function api.catalog.odds(id)
  local choices = odds(id)
  for place, choice in ipairs(choices) do
    choices[place] = { weight = choice[1], stack = choice[2] }
  end
  return choices
end

function api.storage.keys(scope, prefix)
  return keys(scope, prefix or "")
end

function context.draw(choices)
  local total = 0
  for place = 1, #choices do
    total = total + choices[place].weight
  end
  if total == 0 then
    return nil
  end
  local roll = random_below(total)
  for place = 1, #choices do
    roll = roll - choices[place].weight
    if roll < 0 then
      return choices[place].stack
    end
  end
end

-- Each call takes its seed from the host, so `math.random` is as fair and as repeatable as `context.random`.
local random, randomseed, take_seeding = math.random, math.randomseed, wit.take_seeding
randomseed(0)

function math.randomseed(...)
  take_seeding()
  if select("#", ...) > 0 then
    return randomseed(...)
  end
  return randomseed(shared.is_in_init and random(0) or random_below(0x7fffffffffffffff))
end

function math.random(...)
  if take_seeding() then
    randomseed(random_below(0x7fffffffffffffff))
  end
  return random(...)
end

---@type fun(written: string|table): table
local function holder(written)
  if written == "inventory" then
    return { "inventory" }
  elseif type(written) ~= "table" then
    error('a holder is "inventory", a position, or a table with `of` and `slot`, not ' .. tostring(written), 0)
  elseif written.of == nil then
    return { "block", written }
  end
  local slot = shared.expect(shared.expect_keys(written, "a holder", "of, slot").slot, "number", "`slot`")
  if slot < 1 then
    error("slots are counted from 1", 0)
  end
  return written.of == "inventory" and { "inventory_slot", slot - 1 } or { "slot", { written.of, slot - 1 } }
end

local has_requested = false
---@type fun(name: string, ...): any, string?
local function request(name, ...)
  has_requested = true
  return requests[name](...)
end

local world = { block_at = wit.surroundings.block_at, inventory = wit.surroundings.inventory }
api.world = world

function world.contents_at(at)
  local contents = wit.surroundings.contents_at(at)
  if not contents then
    return nil
  end
  for place, group in ipairs(contents.slot_groups) do
    contents.slot_groups[place] = { name = group[1], slots = group[2] }
  end
  for place, tank in ipairs(contents.tanks) do
    contents.tanks[place], tank[2].name = tank[2], tank[1]
  end
  return contents
end

function world.move_items(source, target, most, only)
  return request("move_items", holder(source), holder(target), most, only)
end

function world.move_amount(source, target, id, most)
  return request("move_amount", source, target, id, most)
end

function world.give(target, stack)
  return request("give", holder(target), stack)
end

function world.take_items(source, count, only)
  return request("take_items", holder(source), count, only)
end

function world.place_block(source, block, at, facing)
  return request("place_block", holder(source), block, at, facing)
end

function world.break_block(at, target)
  return request("break_block", at, holder(target))
end

function world.turn_block(at, facing)
  return request("turn_block", at, facing)
end

function world.undo()
  -- Without the permission the host would fault, and there is nothing to take back.
  if has_requested then
    requests.undo()
  end
  has_requested = false
end
