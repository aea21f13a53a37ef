local context = craftbox.context
local common = {}

-- Lua's integers have a sign, and an identity's id has none.
---@param id integer
local function unsigned(id)
  local tens = (id >> 1) // 5
  return id >= 0 and tostring(id) or tens .. id - 10 * tens
end

local function names(identity)
  return identity and { unsigned(identity.id), identity.name, identity.faction or false } or false
end

-- The tick, block, position, actor, owner and builder; `false` for what is absent.
function common.situation()
  local at = context.position()
  return {
    context.tick(),
    context.block() or false,
    at and { at.x, at.y, at.z } or false,
    names(context.actor()),
    names(context.owner()),
    names(context.builder()),
  }
end

function common.refuse_if(condition, reason)
  return not condition, reason
end

return common
