---@meta _
-- What a script reads and changes while the game runs. Only `environment` works while the script loads.

---Facts about the mod and its package.
craftbox.environment = {}

---@return string
function craftbox.environment.mod_id() end

---The version of a mod or of the game, if it is loaded.
---@param id string
---@return string?
function craftbox.environment.mod_version(id) end

---A value from `[settings]` in mod.toml, which the game may override.
---@param name string
---@return any
function craftbox.environment.setting(name) end

---The bytes of a file in the mod's `assets` folder.
---@param path string
---@return string?
function craftbox.environment.asset(path) end

---Questions about what all mods registered. An unknown name gets an empty answer, and a warning in the log.
craftbox.catalog = {}

---@param item string
---@return integer?
function craftbox.catalog.max_stack(item) end

---The damage at which an item breaks, or 0 if it takes none.
---@param item string
---@return integer?
function craftbox.catalog.max_damage(item) end

---@param item string
---@param tag string
---@return boolean
function craftbox.catalog.has_tag(item, tag) end

---Whether an item or a block is one of `names`, each an id or a `#tag`.
---@param id string
---@param names string[]
---@return boolean
function craftbox.catalog.is_among(id, names) end

---A tag's items, sorted by id.
---@param tag string
---@return string[]
function craftbox.catalog.tag_items(tag) end

---@param kind string `item`, `block`, or a kind that the game declared.
---@param id string
---@param name string
---@return any
function craftbox.catalog.property(kind, id, name) end

---The odds that a processor declared, with every mod's edits. They never change, so a script may keep them.
---@param id string
---@return { weight: integer, stack: craftbox.Stack }[]
function craftbox.catalog.odds(id) end

---What the present call is about.
craftbox.context = {}

---The world's age in ticks.
---@return integer
function craftbox.context.tick() end

---The id of the machine or block.
---@return string?
function craftbox.context.block() end

---@return craftbox.Position?
function craftbox.context.position() end

---One of the machine's `parameters`.
---@param name string
---@return any
function craftbox.context.parameter(name) end

---Who is acting. An automatic machine acts as its owner.
---@return craftbox.Identity?
function craftbox.context.actor() end

---@return craftbox.Identity?
function craftbox.context.owner() end

---@return craftbox.Identity?
function craftbox.context.builder() end

---A whole number from 0 to `below - 1`. Planning the same craft again draws the same numbers.
---@param below integer
---@return integer
function craftbox.context.random(below) end

---Draws one stack by weight. Gives nothing if no choice has any weight.
---@generic T
---@param choices { weight: integer, stack: T }[]
---@return T?
function craftbox.context.draw(choices) end

---Calls a function of the game, or one that a dependency offers.
---@param name string
---@param arguments? craftbox.Data
---@return craftbox.Data? answer
---@return string? problem
function craftbox.context.call(name, arguments) end

---The slots of one of the machine's slot groups.
---@param name string
---@return craftbox.Slots?
function craftbox.context.slot_group(name) end

---Has the machine make nothing for now, and show why. Only for processors and handlers.
---@param reason string
---@return nil
function craftbox.context.wait(reason) end

---Has the machine go on to the next recipe that matches. Only for processors and handlers.
---@return nil
function craftbox.context.pass() end

---Whose storage or timer is meant: the mod's own, or its part of the machine that the call is about.
---@alias craftbox.Scope "mod"|"machine"

---Values that are saved with the world. A processor's writes count only if its craft is carried out.
craftbox.storage = {}

---@param scope craftbox.Scope
---@param key string
---@return any
function craftbox.storage.get(scope, key) end

---@param scope craftbox.Scope
---@param key string
---@param value craftbox.Value
function craftbox.storage.set(scope, key, value) end

---@param scope craftbox.Scope
---@param key string
function craftbox.storage.remove(scope, key) end

---The keys that start with `prefix`, sorted.
---@param scope craftbox.Scope
---@param prefix? string
---@return string[]
function craftbox.storage.keys(scope, prefix) end

---Timers that fire once, through `hooks.on_timer`. They are saved with the world.
craftbox.timers = {}

---Replaces any timer of that name.
---@param scope craftbox.Scope
---@param name string
---@param ticks integer At least 1.
function craftbox.timers.start(scope, name, ticks) end

---@param scope craftbox.Scope
---@param name string
function craftbox.timers.cancel(scope, name) end

---@class (exact) craftbox.Level
---@field kind string
---@field capacity integer
---@field id? string What it holds, unless it is empty.
---@field amount integer How much is there to drain.
---@field room integer How much more fits.

---The tanks of the machine or block. Only a processor or a handler may change them.
craftbox.tanks = {}

---@return string[]
function craftbox.tanks.names() end

---@param name string
---@return craftbox.Level?
function craftbox.tanks.get(name) end

---Takes up to `most` at the craft's start, and says how much.
---@param name string
---@param most integer
---@return integer
function craftbox.tanks.drain(name, most) end

---Adds up to `most` of `id` at the craft's end, and says how much.
---@param name string
---@param id string
---@param most integer
---@return integer
function craftbox.tanks.fill(name, id, most) end

---@class (exact) craftbox.PlacedBlock
---@field id string
---@field facing craftbox.Face
---@field is_own boolean Whether it belongs to the one whose rights the call has.

---@class (exact) craftbox.NamedLevel: craftbox.Level
---@field name string

---What is in a block. As holders, its slots are counted from 1: the inputs, then the outputs, and then each group.
---@class (exact) craftbox.Contents
---@field inputs craftbox.Slots
---@field outputs craftbox.Slots
---@field slot_groups { name: string, slots: craftbox.Slots }[]
---@field tanks craftbox.NamedLevel[]

---Where items come from or go to: the actor's inventory, a block, or one slot of either.
---@alias craftbox.Holder "inventory"|craftbox.Position|{ of: "inventory"|craftbox.Position, slot: integer }

---The blocks nearby, for uses, commands, `on_neighbour`, machines' timers and mods' events.
---
---Changing them needs the `act` permission. A request that is refused returns `nil` and the reason.
craftbox.world = {}

---@param at craftbox.Position
---@return craftbox.PlacedBlock?
function craftbox.world.block_at(at) end

---What a block holds, if the call could take from it.
---@param at craftbox.Position
---@return craftbox.Contents?
function craftbox.world.contents_at(at) end

---The inventory of the person for whom the call acts.
---@return craftbox.Slots?
function craftbox.world.inventory() end

---Moves up to `most` items, as far as there is room.
---@param source craftbox.Holder
---@param target craftbox.Holder
---@param most integer
---@param only? string An item or a `#tag`.
---@return integer? moved
---@return string? reason
function craftbox.world.move_items(source, target, most, only) end

---Moves up to `most` of a measured thing between two blocks' tanks.
---@param source craftbox.Position
---@param target craftbox.Position
---@param id string
---@param most integer
---@return integer? moved
---@return string? reason
function craftbox.world.move_amount(source, target, id, most) end

---Makes a stack out of nothing. All of it must fit.
---@param target craftbox.Holder
---@param stack craftbox.NewStack
---@return true? done
---@return string? reason
function craftbox.world.give(target, stack) end

---Uses up exactly `count` items.
---@param source craftbox.Holder
---@param count integer
---@param only? string An item or a `#tag`.
---@return craftbox.Stack[]? taken
---@return string? reason
function craftbox.world.take_items(source, count, only) end

---Places a block, whose item it takes from `source`.
---@param source craftbox.Holder
---@param block string
---@param at craftbox.Position
---@param facing craftbox.Face
---@return true? done
---@return string? reason
function craftbox.world.place_block(source, block, at, facing) end

---Breaks a block. Its item and all that it holds go to `target`.
---@param at craftbox.Position
---@param target craftbox.Holder
---@return true? done
---@return string? reason
function craftbox.world.break_block(at, target) end

---@param at craftbox.Position
---@param facing craftbox.Face
---@return true? done
---@return string? reason
function craftbox.world.turn_block(at, facing) end

---Takes back every request that the call has made so far.
function craftbox.world.undo() end
