-- Hooks, timers, events, commands and functions. The host calls the mod once for all the functions of one hook.

local wit, shared = ...
local _ENV = shared.globals
local api, exports, expect, registering = shared.api, shared.exports, shared.expect, shared.registering
local registry, refusal, copy, unpack = wit.registry, shared.refusal, shared.copy, table.unpack

---@alias Listener { run: function, blocks: string[]?, items: string[]? }

local NONE = {}
-- Lists of listeners, by the name of a hook, a timer or an event.
local hooks, timers, events = {}, {}, {}
local periods, commands, functions = {}, {}, {}

---@type fun(lists: table<string, Listener[]>, name: string, run: function, blocks: string[]?, items: any)
local function listen(lists, name, run, blocks, items)
  local list = lists[name] or {}
  lists[name] = list
  list[#list + 1] = { run = expect(run, "function", "a hook"), blocks = copy(blocks), items = copy(items) }
end

---@type fun(id: string?, names: string[]?): boolean
local function is_among(id, names)
  return not names or id ~= nil and wit.catalog.is_among(id, names)
end

---@type fun(listener: Listener): boolean
local function is_about(listener)
  return not listener.blocks or is_among(wit.context.block(), listener.blocks)
end

-- Each function gets arguments of its own, as it may change them. The last one can have the originals.
---@type fun(list: Listener[], place: integer, ...): ...
local function ask(list, place, ...)
  shared.answering = list[place].run
  if place == #list then
    return list[place].run(...)
  end
  return list[place].run(unpack(copy({ ... }), 1, select("#", ...)))
end

---@type fun(list: Listener[]?, ...)
local function tell(list, ...)
  for place, listener in ipairs(list or NONE) do
    if is_about(listener) then
      ask(list, place, ...)
    end
  end
end

---@type fun(list: Listener[]?, ...): string[]
local function first_refusal(list, ...)
  for place, listener in ipairs(list or NONE) do
    if is_about(listener) then
      local answer, reason = ask(list, place, ...)
      if answer and answer ~= true then
        error('this hook answers nothing, or refuses as in `return false, "it is locked"`', 0)
      elseif refusal(answer, reason) then
        return { "refuse", reason }
      end
    end
  end
  return { "no_objection" }
end

local BLOCK_HOOKS = {
  before_craft = first_refusal,
  before_place = first_refusal,
  before_break = first_refusal,
  access = first_refusal,
  after_craft = tell,
  after_place = tell,
  after_break = tell,
}

---@type fun(written: string|string[], what: string): string[]
local function names(written, what)
  return type(written) == "string" and { written } or expect(written, "table", what)
end

---@type fun(blocks: string[]?): table<string, function>
local function hooks_for(blocks)
  local subscribers = {}
  for name in next, BLOCK_HOOKS do
    subscribers[name] = registering(function(run)
      listen(hooks, name, run, blocks)
      if blocks then
        registry.subscribe_for(name, blocks)
      else
        registry.subscribe(name)
      end
    end)
  end
  subscribers.on_use = registering(function(items, run)
    items = names(items or NONE, "the items")
    items = next(items) and items
    listen(hooks, "on_use", run, blocks, items)
    registry.subscribe_use(items, blocks)
  end)
  subscribers.on_neighbour = blocks and registering(function(run)
    listen(hooks, "on_neighbour", run, blocks)
    registry.subscribe_neighbours(blocks)
  end)
  return subscribers
end

api.hooks = hooks_for(nil)

function api.hooks.for_blocks(blocks)
  return hooks_for(names(blocks, "the blocks"))
end

for name, call in next, BLOCK_HOOKS do
  exports[name] = function(...)
    return call(hooks[name], ...)
  end
end

function exports.on_neighbour(face)
  tell(hooks.on_neighbour, face)
end

api.hooks.check_inventory = registering(function(run)
  listen(hooks, "check_inventory", run)
  registry.subscribe("check_inventory")
end)

function exports.check_inventory(pickup)
  local carry = "default"
  for place in ipairs(hooks.check_inventory) do
    local answer = ask(hooks.check_inventory, place, pickup) or "default"
    if answer == "can_carry_more" then
      carry = answer
    elseif answer ~= "default" then
      return answer
    end
  end
  return carry
end

api.hooks.on_timer = registering(function(name, run)
  listen(timers, expect(name, "string", "a timer's name"), run)
end)

api.hooks.every = registering(function(ticks, name, run)
  periods[expect(name, "string", "a timer's name")] = periods[name] or ticks
  -- The host keeps one period for each name, so another period needs a name of its own.
  name = periods[name] == ticks and name or name .. " (every " .. tostring(ticks) .. ")"
  listen(timers, name, run)
  registry.every(ticks, name)
end)

function exports.on_timer(name)
  tell(timers[name])
  -- A saved timer may outlive the version of the mod that knew it.
  if not timers[name] then
    warn("the timer `", name, "` is due, and there is no `hooks.on_timer` for it")
  end
end

api.hooks.on_event = registering(function(id, run)
  registry.subscribe_event(id)
  listen(events, shared.qualified(id), run)
end)

function exports.on_event(id, arguments)
  local merged = {}
  for place in ipairs(events[id] or NONE) do
    for key, value in pairs(expect(ask(events[id], place, arguments) or NONE, "table", "the answer to an event")) do
      merged[shared.qualified(key)] = value
    end
  end
  return merged
end

api.hooks.on_migrate = registering(function(run)
  listen(hooks, "migrate", run)
end)

function exports.migrate(previous_version)
  tell(hooks.migrate, previous_version)
end

api.hooks.on_migrate_item = registering(function(run)
  listen(hooks, "migrate_item", run)
  registry.migrate_items()
end)

function exports.migrate_item(previous_version, item, data)
  for _, listener in ipairs(hooks.migrate_item) do
    shared.answering = listener.run
    data = listener.run(previous_version, item, data) or data
  end
  return data
end

local Refused = { __tostring = function(refused) return "a request was refused: " .. refused.reason end }

function api.must(answer, reason)
  if not answer then
    error(setmetatable({ reason = expect(reason, "string", "the reason for a refusal") }, Refused))
  end
  return answer
end

---@type fun(thrown: any): string?
local function fail_unless_refused(thrown)
  return getmetatable(thrown) == Refused and thrown.reason or shared.fail(thrown)
end

-- Runs a function that may also refuse through `must`.
---@type fun(run: function, ...): any, string?
local function attempt(run, ...)
  shared.answering = run
  local has_returned, answer, reason = xpcall(run, fail_unless_refused, ...)
  if not has_returned then
    return nil, answer
  end
  return answer, refusal(answer, reason)
end

function exports.on_use(slot, held, face)
  for _, listener in ipairs(hooks.on_use) do
    if is_among(held.item, listener.items) and is_about(listener) then
      local answer, reason = attempt(listener.run, { slot = slot, held = copy(held), face = face })
      if answer or reason then
        return reason and { "refuse", reason } or { "done", answer == true and "" or answer }
      end
      api.world.undo()
    end
  end
  return { "pass" }
end

api.command = registering(function(name, help, run)
  registry.add_command(name, help)
  commands[name] = expect(run, "function", "a command")
end)

function exports.run_command(name, words)
  local answer, reason = attempt(commands[name], words)
  return reason and { "error", reason } or { "ok", answer ~= true and answer or "" }
end

api.offer = registering(function(name, run)
  registry.add_function(name)
  functions[name] = expect(run, "function", "what is offered")
end)

function exports.answer(name, caller, arguments)
  local answer, reason = attempt(functions[name], caller, arguments)
  return reason and { "error", reason } or { "ok", answer }
end

api.events = { declare = registering(registry.add_event), emit = wit.events.emit }
