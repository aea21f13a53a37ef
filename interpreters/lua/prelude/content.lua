-- Registering content, in the shape of content.toml, and the functions that crafts call.

local wit, shared = ...
local _ENV = shared.globals
local api, exports, expect, expect_keys = shared.api, shared.exports, shared.expect, shared.expect_keys
local registry, gmatch, gsub, match = wit.registry, string.gmatch, string.gsub, string.match

-- Wraps a function that registers something, so that the host can point at the line that called it.
---@type fun(register: function): function
function shared.registering(register)
  return function(...)
    if not shared.is_in_init then
      error("things can be registered only while the script loads, and not in a function that runs later", 0)
    end
    local file, line = wit.caller()
    wit.host.at(file or "", line or 0)
    register(...)
  end
end
local registering, define = shared.registering, wit.host.define

api.define = registering(function(content)
  define(expect(content, "table", "content"))
end)

---@type fun(id: string, fields: table?): table
local function by_id(id, fields)
  if type(id) == "table" then
    error('the id comes first, as in craftbox.item("dust", { name = "Dust" })', 0)
  end
  return { [expect(id, "string", "an id")] = fields or {} }
end

local SECTIONS =
  { item = "items", block = "blocks", tag = "tags", category = "categories", machine = "machines", recipe = "recipes" }
for name, section in next, SECTIONS do
  api[name] = registering(function(id, fields)
    define { [section] = by_id(id, fields) }
  end)
end

api.entry = registering(function(kind, id, fields)
  define { entries = by_id(kind, by_id(id, fields)) }
end)

api.edit = registering(function(edit)
  define { edits = { expect(edit, "table", "an edit") } }
end)

api.rename_category = registering(registry.rename_category)
api.rename_tag = registering(registry.rename_tag)
api.rename_data_key = registering(registry.rename_data_key)

-- A processor's examples and odds are not in content.toml, so these three read its shapes for the WIT.

---@type fun(list: table, what: string, convert: function): table
local function each(list, what, convert)
  local converted = {}
  for place, element in pairs(expect(list, "table", what)) do
    converted[place] = convert(element)
  end
  return converted
end

---@type fun(written: any): table
local function ingredient(written)
  written = type(written) == "string" and { item = written } or written
  expect_keys(written, "an ingredient", "item, tag, any_of, count, data, keep, wear")
  local any_of, count = written.any_of, nil
  if written.tag then
    any_of = { (gsub(written.tag, "^#*", "#", 1)) }
  elseif not any_of then
    local choices
    choices, count = shared.split_count(written.item)
    any_of = {}
    for choice in gmatch(choices, "[^|]+") do
      any_of[#any_of + 1] = match(choice, "^%s*(.-)%s*$")
    end
  end
  local usage = written.wear and { "wear", written.wear } or { written.keep and "keep" or "consume" }
  return { any_of = any_of, count = written.count or count, data = written.data, usage = usage }
end

---@type fun(written: any): table
local function choice(written)
  written = type(written) == "string" and { item = written } or written
  expect_keys(written, "a pool's choice", "item, count, data, weight")
  return { weight = written.weight or 1, stack = { item = written.item, count = written.count, data = written.data } }
end

---@type fun(written: any): table
local function output(written)
  written = type(written) == "string" and { item = written } or written
  expect_keys(written, "an output", "item, count, data, pool, chance")
  local pool = written.pool or { { item = written.item, count = written.count, data = written.data } }
  return { choices = each(pool, "`pool`", choice), chance = written.chance or 1 }
end

local processors, handlers = {}, {}

api.processor = registering(function(name, plan, options)
  local handle = registry.add_processor(name)
  processors[name] = expect(plan, "function", "a processor")
  options = expect_keys(options or {}, "a processor's options", "examples, odds")
  each(options.examples or {}, "`examples`", function(example)
    expect_keys(example, "an example", "inputs, outputs")
    registry.example(handle, each(example.inputs, "`inputs`", ingredient), each(example.outputs, "`outputs`", output))
  end)
  for id, odds in pairs(expect(options.odds or {}, "table", "`odds`")) do
    expect_keys(odds, "odds", "inputs, pool")
    registry.odds(handle, id, each(odds.inputs, "`inputs`", ingredient), each(odds.pool, "`pool`", choice))
  end
end)

api.handler = registering(function(name, amend)
  registry.add_handler(name)
  handlers[name] = expect(amend, "function", "a handler")
end)

function exports.process(name, slots)
  local plan = processors[name]
  shared.answering = plan
  return plan(slots) or nil
end

-- The reason, if a function's two results are a refusal.
---@type fun(answer: any, reason: any): string?
function shared.refusal(answer, reason)
  if not answer and reason ~= nil then
    return expect(reason, "string", "the reason for a refusal")
  elseif answer == false then
    error('a refusal needs a reason, as in `return false, "it is locked"`', 0)
  end
end

function exports.handle(name, recipe, slots, planned)
  shared.answering = handlers[name]
  local craft, reason = handlers[name](recipe, slots, planned)
  reason = shared.refusal(craft, reason)
  return reason and { "refuse", reason } or craft and craft ~= true and { "replace", craft } or { "keep" }
end
