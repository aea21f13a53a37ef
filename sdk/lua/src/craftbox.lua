---@meta craftbox
-- The API of a Lua mod, for editors. It holds no code: the interpreter provides all of it.
-- This file has the values that pass to and from the game. The others have content, hooks, and play.

---An id without a prefix, such as `dust`, is the mod's own. The game always gives full ids.
---@class craftbox
craftbox = {}

---What item data, settings and storage can hold. A table is either a list or a map with strings as keys.
---@alias craftbox.Value boolean|integer|number|string|table

---A map whose keys are ids, such as an item's data.
---@alias craftbox.Data table<string, any>

---Some items of one kind, as the game shows them.
---@class (exact) craftbox.Stack
---@field item string
---@field count integer
---@field data craftbox.Data

---@class (exact) craftbox.StackFields
---@field item string An id, which may have a count before it.
---@field count? integer The default is 1.
---@field data? craftbox.Data

---A stack as a mod writes it: `"dust"`, `"2 base:flint"`, or a table.
---@alias craftbox.NewStack string|craftbox.StackFields|craftbox.Stack

---A row of slots, counted from 1. An empty slot is `false`.
---@class craftbox.Slots
---@field [integer] craftbox.Stack|false
local Slots = {}

---Finds the first slot that holds an item.
---@param item string Without a prefix, it is the mod's own.
---@return integer? slot
---@return craftbox.Stack? stack
function Slots:find(item) end

---Goes through the slots that are not empty, as in `for slot, stack in slots:filled() do`.
---@return fun(): integer, craftbox.Stack
function Slots:filled() end

---@class (exact) craftbox.Take
---@field slot integer Counted from 1, row by row.
---@field count? integer The default is 1.

---What a craft does. The game carries out all of it or none of it.
---@class (exact) craftbox.Craft
---@field consume? craftbox.Take[]
---@field produce? craftbox.NewStack[]
---@field ticks? integer With the default, 0, it finishes at once.

---A craft as the game shows it. It may be changed, and returned as a handler's answer.
---@class (exact) craftbox.PlannedCraft: craftbox.Craft
---@field consume craftbox.Take[]
---@field produce craftbox.Stack[]
---@field ticks integer

---A place in the world, in blocks.
---@class (exact) craftbox.Position
---@field x integer
---@field y integer
---@field z integer

---Up is towards greater y, south towards greater z, and east towards greater x.
---@alias craftbox.Face "down"|"up"|"north"|"south"|"west"|"east"

---A player or an agent.
---@class (exact) craftbox.Identity
---@field id integer Stays the same for the life of the world. Ids from 2^63 up show as negative numbers.
---@field name string
---@field faction? string

---The six faces.
---@type craftbox.Face[]
craftbox.faces = {}

---@param face craftbox.Face
---@return craftbox.Face
function craftbox.opposite(face) end

---The position next to `from`, at that face.
---@param from craftbox.Position
---@param face craftbox.Face
---@return craftbox.Position
function craftbox.step(from, face) end

---A stack's damage, which is 0 if it has none.
---@param stack craftbox.Stack|craftbox.StackFields
---@return integer
function craftbox.damage(stack) end

---A copy of a stack, with that damage.
---@param stack craftbox.NewStack
---@param damage integer
---@return craftbox.Stack
function craftbox.with_damage(stack, damage) end

---Marks a table as a map. Without this, an empty table is stored as an empty list.
---@param entries? table<string, any>
---@return table<string, any>
function craftbox.map(entries) end

---Wraps a string that is not text, so that it can be stored. It is read back as `{ ["$bytes"] = string }`.
---@param text string
---@return { ["$bytes"]: string }
function craftbox.bytes(text) end

---A reason that can be translated.
---@param text string Shown if no language has the message.
---@param key string A message in the mod's Fluent files.
---@param values? table<string, string|number> The message's arguments.
---@return string
function craftbox.phrase(text, key, values) end

---Gives a request's answer. If there is none, it ends the use, command or offered function with the refusal.
---@generic T
---@param answer? T
---@param reason? string
---@return T
function craftbox.must(answer, reason) end

return craftbox
