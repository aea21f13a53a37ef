local context = craftbox.context
local common = {}

local function names(identity)
  return identity and { tostring(identity.id), identity.name, identity.faction or false } or false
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
