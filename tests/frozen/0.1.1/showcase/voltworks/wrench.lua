-- A wrench turns a block towards the face that it touches. Touching the block's front picks it up.

local world = craftbox.world

craftbox.item("wrench", { name = "Wrench", max_stack = 1 })
craftbox.hooks.on_use("wrench", function(use)
  local at = craftbox.context.position()
  local block = at and world.block_at(at)
  if not (at and block and use.face) then
    return false, craftbox.phrase("point the wrench at a block", "no-block")
  elseif use.face == block.facing then
    return craftbox.must(world.break_block(at, "inventory"))
  end
  return craftbox.must(world.turn_block(at, use.face))
end)
