---@meta _
-- Functions that the game calls. Register them while the script loads. A hook may have several, which run in order.

---Returns nothing, or `false` and a reason to refuse.
---@alias craftbox.Veto fun(): boolean?, string?

---What somebody wants to do with a block.
---@alias craftbox.Action "use"|"insert"|"take"|"break"|"transfer"

---@class (exact) craftbox.ItemUse
---@field slot integer Where the stack is in the actor's inventory, counted from 1.
---@field held craftbox.Stack
---@field face? craftbox.Face The face that they touch, if the game has said.

---@alias craftbox.Carry "can_carry_more"|"cannot_carry_more"

---@class (exact) craftbox.Pickup
---@field slots craftbox.Slots
---@field incoming craftbox.Stack
---@field capacity integer How many filled slots the game allows by itself.
---@field needed integer How many slots would be filled afterwards.

---The hooks that are about a block. Those that may refuse need the `veto` permission, and cannot write to storage.
---@class craftbox.BlockHooks
local BlockHooks = {}

---Called for each planned craft. There is no `recipe` if a processor planned it.
---@param run fun(recipe: string?, slots: craftbox.Slots, planned: craftbox.PlannedCraft): boolean?, string?
function BlockHooks.before_craft(run) end

---Called when a craft's time is up.
---@param run fun(recipe: string?, produced: craftbox.Stack[])
function BlockHooks.after_craft(run) end

---Called when the actor wants to place the block.
---@param run craftbox.Veto
function BlockHooks.before_place(run) end

---@param run fun()
function BlockHooks.after_place(run) end

---Called when the actor wants to break the block, and has access to it.
---@param run craftbox.Veto
function BlockHooks.before_break(run) end

---@param run fun()
function BlockHooks.after_break(run) end

---Called when the actor wants to do something with the block, and its owner allows that.
---@param run fun(action: craftbox.Action): boolean?, string?
function BlockHooks.access(run) end

---Called when the actor uses an item. It returns `true` or a text for the player if it has dealt with the use,
---`false` and a reason to refuse it, or nothing to leave it to others.
---@param items craftbox.Names Ids and `#tags`. With none, any item counts.
---@param run fun(use: craftbox.ItemUse): boolean|string?, string?
function BlockHooks.on_use(items, run) end

---@class craftbox.HooksForBlocks: craftbox.BlockHooks
local HooksForBlocks = {}

---Called in the tick after a block was placed, broken or turned at that face.
---@param run fun(face: craftbox.Face)
function HooksForBlocks.on_neighbour(run) end

---@class craftbox.Hooks: craftbox.BlockHooks
craftbox.hooks = {}

---Gives hooks that are called only for these blocks.
---@param blocks craftbox.Names Ids and `#tags`.
---@return craftbox.HooksForBlocks
function craftbox.hooks.for_blocks(blocks) end

---Called whenever the actor is about to pick something up. Without an answer, it is taken if it fits.
---@param run fun(pickup: craftbox.Pickup): craftbox.Carry?
function craftbox.hooks.check_inventory(run) end

---Called when a timer that `timers.start` began is due.
---@param name string
---@param run fun()
function craftbox.hooks.on_timer(name, run) end

---Called at every tick whose number is a multiple of `ticks`.
---@param ticks integer
---@param name string
---@param run fun()
function craftbox.hooks.every(ticks, name, run) end

---Called for an event of the game or of a mod. The game decides what it does with an answer.
---@param id string
---@param run fun(arguments: craftbox.Data): craftbox.Data?
function craftbox.hooks.on_event(id, run) end

---Called when a world holds another version's storage: for the mod's own, and then for each machine's.
---@param run fun(previous_version: string)
function craftbox.hooks.on_migrate(run) end

---Called for each saved stack of the mod's, when its version has changed. It changes `data`, or returns the new data.
---@param run fun(previous_version: string, item: string, data: craftbox.Data): craftbox.Data?
function craftbox.hooks.on_migrate_item(run) end

---Registers a command. Its function returns a text for the player, or `false` and a reason.
---@param name string
---@param help string One line for players.
---@param run fun(words: string[]): string|boolean?, string?
function craftbox.command(name, help, run) end

---Offers a function to the mods that depend on this one. It returns data, or `nil` and a reason.
---@param name string
---@param run fun(caller: string, arguments: craftbox.Data): craftbox.Data?, string?
function craftbox.offer(name, run) end

craftbox.events = {}

---Declares an event that this mod can send.
---@param id string
function craftbox.events.declare(id) end

---Sends one of this mod's events. Its subscribers hear of it in the next tick.
---@param id string
---@param arguments? craftbox.Data
function craftbox.events.emit(id, arguments) end
