-- Slots, stacks, faces and phrases: helpers for the values that pass to and from the host.

local wit, shared = ...
local _ENV = shared.globals
local api, expect = shared.api, shared.expect
local gsub, match, concat, math_type, min, max = string.gsub, string.match, table.concat, math.type, math.min, math.max
local find, move, sort = string.find, table.move, table.sort

local DAMAGE_KEY = "craftbox:damage"
-- Divides the parts of a phrase, as the WIT's `verdict` describes.
local SEPARATOR = "\31"

local Slots = {}
shared.slots_metatable = { __index = Slots }
shared.map_metatable = {}

---@type fun(id: string): string
local function qualified(id)
  return find(id, ":", 1, true) and id or wit.environment.mod_id() .. ":" .. id
end
shared.qualified = qualified

function Slots:find(item)
  if type(item) ~= "string" then
    error('`find` needs an item, and a colon, as in slots:find("base:stone")', 0)
  end
  item = qualified(item)
  for slot = 1, #self do
    local stack = self[slot]
    if stack and stack.item == item then
      return slot, stack
    end
  end
  return nil
end

---@type fun(slots: table, previous: integer): integer?, table?
local function next_filled(slots, previous)
  for slot = previous + 1, #slots do
    if slots[slot] then
      return slot, slots[slot]
    end
  end
end

function Slots:filled()
  return next_filled, expect(self, "table", "what comes before `:filled()`"), 0
end

function api.map(entries)
  return setmetatable(expect(entries or {}, "table", "a map"), shared.map_metatable)
end

function api.bytes(text)
  return { ["$bytes"] = expect(text, "string", "bytes") }
end

---@type fun(value: any): any
function shared.copy(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, member in next, value do
    copy[key] = shared.copy(member)
  end
  return setmetatable(copy, getmetatable(value))
end

---@type fun(text: string): string, number?
function shared.split_count(text)
  local count, item = match(expect(text, "string", "an item"), "^%s*(%d+) +(.-)%s*$")
  return item or match(text, "^%s*(.-)%s*$"), tonumber(count)
end

function api.damage(stack)
  local damage = (expect(stack, "table", "a stack").data or {})[DAMAGE_KEY]
  return math_type(damage) == "integer" and min(max(damage, 0), 0xffffffff) or 0
end

function api.with_damage(stack, damage)
  stack = type(stack) == "string" and { item = stack } or expect(stack, "table", "a stack")
  local item, count = shared.split_count(stack.item)
  local data = shared.copy(stack.data or {})
  local whole = math.tointeger(expect(damage, "number", "damage"))
  if not whole or whole < 0 then
    error("damage must be a whole number from 0 up, not " .. damage, 0)
  end
  data[DAMAGE_KEY] = whole > 0 and whole or nil
  return { item = item, count = count or stack.count or 1, data = data }
end

function api.phrase(text, key, values)
  local parts = { expect(text, "string", "a phrase's text"), expect(key, "string", "a phrase's key") }
  local arguments = {}
  for name, value in pairs(values or {}) do
    arguments[#arguments + 1] = name .. "=" .. tostring(value)
  end
  sort(arguments)
  move(arguments, 1, #arguments, 3, parts)
  for place, part in ipairs(parts) do
    parts[place] = gsub(part, SEPARATOR, " ")
  end
  return concat(parts, SEPARATOR)
end

local SIDES = {
  down = { 0, -1, 0, "up" },
  up = { 0, 1, 0, "down" },
  north = { 0, 0, -1, "south" },
  south = { 0, 0, 1, "north" },
  west = { -1, 0, 0, "east" },
  east = { 1, 0, 0, "west" },
}
api.faces = { "down", "up", "north", "south", "west", "east" }

---@type fun(face: string): table
local function side_of(face)
  return SIDES[face] or error(tostring(face) .. " is no face; there are down, up, north, south, west and east", 0)
end

function api.opposite(face)
  return side_of(face)[4]
end

-- The edge of the world wraps, as in the other languages.
---@type fun(coordinate: integer): integer
local function wrapped(coordinate)
  return (coordinate + 0x80000000) % 0x100000000 - 0x80000000
end

function api.step(from, face)
  local side = side_of(face)
  expect(from, "table", "a position")
  return { x = wrapped(from.x + side[1]), y = wrapped(from.y + side[2]), z = wrapped(from.z + side[3]) }
end
