---@meta _
-- Registering content, which is possible only while the script loads. The tables have the keys of content.toml.

---Where a list of names can stand, so can one name.
---@alias craftbox.Names string|string[]

---`front`, `back`, `left` and `right` turn with the block. `sides` is the four that are not up or down.
---@alias craftbox.FaceName craftbox.Face|"front"|"back"|"left"|"right"|"sides"|"all"|"self"
---@alias craftbox.FaceNames craftbox.FaceName|craftbox.FaceName[]

---@class (exact) craftbox.Conditional
---@field if_mod? craftbox.Names It applies only if all of these mods are loaded.
---@field unless_mod? craftbox.Names It applies only if none of these mods is loaded.

---@class (exact) craftbox.Renamable: craftbox.Conditional
---@field renamed_from? craftbox.Names Ids that it used to have, so that saves and other mods follow.

---@class (exact) craftbox.Entry: craftbox.Renamable
---@field name? string What players call it.
---@field properties? table<string, craftbox.Value> The game decides what they mean.
---@field pin? integer The number that it always has in the id tables.

---@class (exact) craftbox.Fuel
---@field category string A plain word, by which slot groups can ask for it.
---@field gives string An amount, such as `4000 base:power`.
---@field leaves? string The item that each one leaves behind.

---Each figure is a share of the machine's own: 0.5 is half as much again.
---@class (exact) craftbox.Upgrade
---@field category? string
---@field speed? number
---@field draw? number
---@field extra_yield? number
---@field only_with? string It counts only for the recipes that have a property of this name.

---@class (exact) craftbox.ItemTraits
---@field max_stack? integer The default is 64, or 1 with a maximum damage.
---@field max_damage? integer The damage at which it breaks.
---@field remainder? string What each one leaves when a recipe uses it up.
---@field fuel? craftbox.Fuel
---@field upgrade? craftbox.Upgrade

---@class (exact) craftbox.Item: craftbox.Entry, craftbox.ItemTraits

---@class (exact) craftbox.Tank
---@field kind string A measured kind, such as `fluid` or `energy`.
---@field capacity integer
---@field role "input"|"output"|"store"
---@field filter? craftbox.Names The things and `#tags` that it may hold.

---@class (exact) craftbox.Mover
---@field kind? string `item`, which is the default, or a measured kind.
---@field from? craftbox.FaceNames By default it takes from its own block.
---@field to? craftbox.FaceNames By default it gives to its own block.
---@field amount integer The most that it moves at a time.
---@field every? integer It moves once in so many ticks.
---@field filter? craftbox.Names
---@field except? craftbox.Names

---@class (exact) craftbox.SlotGroup
---@field role "fuel"|"upgrade"|"tool"
---@field slots? integer
---@field categories? craftbox.Names
---@field filter? craftbox.Names
---@field wear? integer The damage that each craft does to a tool.

-- Parts go by name. A table's keys have no order, so where the order matters, write a list of such tables.
---@alias craftbox.Tanks table<string, craftbox.Tank>|table<string, craftbox.Tank>[]
---@alias craftbox.Movers table<string, craftbox.Mover>|table<string, craftbox.Mover>[]
---@alias craftbox.SlotGroups table<string, craftbox.SlotGroup>|table<string, craftbox.SlotGroup>[]

---@class (exact) craftbox.Placed
---@field tanks? craftbox.Tanks
---@field keeps_contents? boolean Breaking it keeps its tanks and storage in the item.
---@field movers? craftbox.Movers
---@field faces? table<string, craftbox.FaceNames> For each part, the faces through which automation reaches it.

---@class (exact) craftbox.Block: craftbox.Entry, craftbox.Placed
---@field slots? integer Makes it a container.
---@field conduit? { kind: string, rate: integer } Makes it a pipe or a cable.

---@class (exact) craftbox.Machine: craftbox.Renamable, craftbox.Placed
---@field name? string What players call it.
---@field grid? [integer, integer] The width and height of its input slots. The default is 1 by 1, and 0 by 0 is none.
---@field output_slots? integer The default is 9.
---@field categories? craftbox.Names It makes the recipes of these.
---@field processor? string Asked when no recipe matches.
---@field handler? string May change or refuse each craft of a recipe.
---@field automatic? boolean It starts by itself.
---@field parameters? table<string, craftbox.Value> For `context.parameter`.
---@field speed? number The default is 1.
---@field draws? craftbox.Names Amounts that it takes in each tick in which it works.
---@field slot_groups? craftbox.SlotGroups

---It has one of `item`, `tag` and `any_of`.
---@class (exact) craftbox.IngredientFields
---@field item? string
---@field tag? string
---@field any_of? craftbox.Names
---@field count? integer
---@field data? craftbox.Data Keys that the stack's data must have, with equal values.
---@field keep? boolean The craft leaves it as it is.
---@field wear? integer The craft adds this much damage to it.

---Such as `"stick"`, `"2 #base:planks"`, `"coal | charcoal"`, or `""` for an empty cell.
---@alias craftbox.Ingredient string|craftbox.IngredientFields|craftbox.Stack

---@class (exact) craftbox.ChoiceFields: craftbox.StackFields
---@field weight? integer The default is 1.

---@alias craftbox.Choice string|craftbox.ChoiceFields

---It has either `item` or `pool`.
---@class (exact) craftbox.OutputFields
---@field item? string
---@field count? integer
---@field data? craftbox.Data
---@field pool? craftbox.Choice[] One of these is drawn, by weight.
---@field chance? number From 0 to 1.

---@alias craftbox.Output string|craftbox.OutputFields|craftbox.Stack

---@class (exact) craftbox.Recipe: craftbox.Renamable
---@field category string
---@field structure? "identical"|"rotating"|"shaped"|"shapeless"|"subset"
---@field inputs? craftbox.Ingredient[]|craftbox.Ingredient[][] Rows, if the structure has places.
---@field outputs? craftbox.Output[]
---@field ticks? integer
---@field priority? integer
---@field mirrored? boolean
---@field guide_only? boolean It is listed for players, but never matches.
---@field data_from? integer The ingredient whose data the first output gets. As in content.toml, the first is 0.
---@field handler? string
---@field needs? craftbox.Names Amounts that it takes at its start.
---@field draws? craftbox.Names Amounts that it takes in each tick.
---@field yields? craftbox.Names Amounts that it makes at its end.
---@field gives? craftbox.Names Amounts that it makes in each tick.
---@field catalysts? craftbox.Names What only comes back, so that upgrades do not add to it.
---@field fixed_yield? boolean
---@field closed? boolean The game has to unlock it.
---@field properties? table<string, craftbox.Value>
---@field for_each? string It stands for one recipe for each tag that fits, such as `c:ores/*`.

---@class (exact) craftbox.Selection
---@field id? craftbox.Names
---@field mod? craftbox.Names
---@field category? craftbox.Names
---@field input? craftbox.Names
---@field output? craftbox.Names

---@class (exact) craftbox.RecipeEdit: craftbox.Conditional
---@field recipes craftbox.Selection
---@field remove? boolean
---@field replace_input? table<string, string>
---@field replace_output? table<string, string>
---@field set_weight? table<string, integer>
---@field set_chance? table<string, number>
---@field set_ticks? integer
---@field add_needs? craftbox.Names
---@field add_draws? craftbox.Names
---@field add_yields? craftbox.Names
---@field add_gives? craftbox.Names
---@field remove_amounts? craftbox.Names
---@field replace_amount? table<string, string>
---@field set_closed? boolean

---@class (exact) craftbox.MachineEdit: craftbox.Conditional
---@field machine string
---@field add_categories? craftbox.Names
---@field add_tanks? craftbox.Tanks
---@field add_draws? craftbox.Names
---@field set_speed? number
---@field set_handler? string

---@class (exact) craftbox.ItemEdit: craftbox.Conditional, craftbox.ItemTraits
---@field item string
---@field name? string
---@field properties? table<string, craftbox.Value>

---@class (exact) craftbox.TagEdit: craftbox.Conditional
---@field tag string
---@field remove_members craftbox.Names

---@class (exact) craftbox.OddsEdit: craftbox.Conditional
---@field odds string
---@field set_weight table<string, integer>

---@alias craftbox.Edit craftbox.RecipeEdit|craftbox.MachineEdit|craftbox.ItemEdit|craftbox.TagEdit|craftbox.OddsEdit

---@class (exact) craftbox.TagFields: craftbox.Renamable
---@field kind? string For a tag of a measured kind, such as `fluid`.
---@field members? craftbox.Names

---@alias craftbox.Tag craftbox.Names|craftbox.TagFields

---@class (exact) craftbox.Category: craftbox.Renamable
---@field name? string
---@field menu? boolean

---@class (exact) craftbox.Kind: craftbox.Conditional
---@field max? integer
---@field padding? integer
---@field measured? boolean

---All that a content.toml can say.
---@class (exact) craftbox.Content
---@field kinds? table<string, craftbox.Kind>
---@field items? table<string, craftbox.Item>
---@field blocks? table<string, craftbox.Block>
---@field entries? table<string, table<string, craftbox.Entry>> By kind, and then by id.
---@field tags? table<string, craftbox.Tag>
---@field categories? table<string, craftbox.Category>
---@field data_keys? table<string, craftbox.Renamable>
---@field machines? table<string, craftbox.Machine>
---@field recipes? table<string, craftbox.Recipe>
---@field recipe_types? table<string, table> Mappings of Minecraft mods' recipe types.
---@field events? table<string, craftbox.Conditional>
---@field edits? craftbox.Edit[]

---Registers anything that a content.toml can say.
---@param content craftbox.Content
function craftbox.define(content) end

---@param id string
---@param fields? craftbox.Item
function craftbox.item(id, fields) end

---Registers a block, and the item that places it.
---@param id string
---@param fields? craftbox.Block
function craftbox.block(id, fields) end

---Registers a thing of one of the game's kinds, such as a `fluid`.
---@param kind string
---@param id string
---@param fields? craftbox.Entry
function craftbox.entry(kind, id, fields) end

---Adds members to a tag. A member is an id, or another tag written `#like:this`.
---@param id string
---@param members craftbox.Tag
function craftbox.tag(id, members) end

---Registers a group of recipes that machines can list.
---@param id string
---@param fields? craftbox.Category
function craftbox.category(id, fields) end

---Registers a machine, with its block and item.
---@param id string
---@param fields? craftbox.Machine
function craftbox.machine(id, fields) end

---@param id string
---@param fields craftbox.Recipe
function craftbox.recipe(id, fields) end

---Changes recipes, a machine, an item, a tag or odds. Changing those of others needs the `edit` permission.
---@param edit craftbox.Edit
function craftbox.edit(edit) end

---@param former string
---@param present string
function craftbox.rename_category(former, present) end

---@param former string
---@param present string
function craftbox.rename_tag(former, present) end

---Renames a key of item data, in saves too.
---@param former string
---@param present string
function craftbox.rename_data_key(former, present) end

---Plans a craft from a machine's input slots, or returns nothing. The game may never carry the plan out.
---@alias craftbox.Processor fun(slots: craftbox.Slots): craftbox.Craft?

---@class (exact) craftbox.ProcessorOptions
---@field examples? { inputs: craftbox.Ingredient[], outputs: craftbox.Output[] }[] Typical crafts, for players.
---@field odds? table<string, { inputs: craftbox.Ingredient[], pool: craftbox.Choice[] }> Pools that others can edit.

---Registers a function that plans the crafts which no recipe can describe.
---@param name string
---@param plan craftbox.Processor
---@param options? craftbox.ProcessorOptions
function craftbox.processor(name, plan, options) end

---Returns nothing to keep the planned craft, a craft to replace it, or `false` and a reason to refuse it.
---@alias craftbox.Handler
---| fun(recipe: string, slots: craftbox.Slots, planned: craftbox.PlannedCraft): craftbox.Craft|boolean?, string?

---Registers a function that may change or refuse the crafts of the recipes and machines that name it.
---@param name string
---@param amend craftbox.Handler
function craftbox.handler(name, amend) end
