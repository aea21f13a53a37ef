// Write a craftbox mod in C: include this, and define `cb_init`.
//
// Ids: a bare name such as "dust" takes the mod's own prefix. The host always gives full ids.
// Text is UTF-8.
//
// Lifetimes: free nothing that comes from here. What you get during `cb_init` lasts for good; what
// you get in any later call lasts until that call returns. The host may start a new instance at any
// time, so keep what must last in storage.

#ifndef CRAFTBOX_H
#define CRAFTBOX_H

// The compiler turns `assert` off when it optimises, and a mod is always optimised.
#undef NDEBUG
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/// The mod defines this. It registers what the mod adds, the same each time that it runs.
void cb_init(void);

// ---- Helpers ----

/// Ends the call with a fault that has this `printf` message, the file and the line.
#define CB_FAIL(...) cb_fail_at(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void cb_fail_at(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));

/// Zeroed memory for `count` things of `size` bytes, which the SDK frees. Never NULL.
void *cb_alloc(size_t count, size_t size);
/// Like `sprintf`, into memory that the SDK frees.
const char *cb_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/// Whether two strings are equal. NULL equals nothing.
bool cb_is(const char *a, const char *b);
/// The name of the processor, handler, timer, command or function, or the id of the event, that is
/// running; else NULL. With it, one function can serve several.
const char *cb_called(void);

/// Two arguments: an array of `type`, and its length. Fields that are left out are zero on purpose.
#define CB_ARRAY(type, ...)                                                                                  \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wmissing-field-initializers\"")    \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)                          \
    _Pragma("clang diagnostic pop")

/// Ids, ended by NULL.
#define CB_IDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/// Amounts of measured things, such as "100 base:water", ended by NULL.
#define CB_AMOUNTS(...) CB_IDS(__VA_ARGS__)

// ---- Values ----

typedef enum { CB_NONE, CB_FLAG, CB_INTEGER, CB_FLOAT, CB_TEXT, CB_BYTES, CB_LIST, CB_MAP } cb_kind;

typedef struct cb_pair cb_pair;

/// One value in item data, a parameter, a setting or storage. It never changes, so copy it freely.
/// A zeroed one is `CB_NONE`: an absent value, or an empty map where a map is wanted.
typedef struct cb_value {
    cb_kind kind;
    /// The bytes of text or bytes, or the elements of a list or map.
    size_t length;
    union {
        bool flag;
        int64_t integer;
        double real;
        const char *text;
        const uint8_t *bytes;
        const struct cb_value *list;
        /// The host gives these sorted by key.
        const cb_pair *map;
    };
} cb_value;

struct cb_pair {
    const char *key;
    cb_value value;
};

// All of these copy what they are given.
cb_value cb_none(void);
cb_value cb_flag(bool flag);
cb_value cb_integer(int64_t integer);
cb_value cb_float(double real);
/// `CB_NONE` for NULL.
cb_value cb_text(const char *text);
cb_value cb_bytes(const void *bytes, size_t length);
cb_value cb_list_of(const cb_value *values, size_t length);
cb_value cb_map_of(const cb_pair *pairs, size_t length);
/// `cb_list(cb_integer(1), cb_text("two"))`
#define cb_list(...) cb_list_of(CB_ARRAY(cb_value, __VA_ARGS__))
/// `cb_map({"tier", cb_integer(3)}, {"fast", cb_flag(true)})`
#define cb_map(...) cb_map_of(CB_ARRAY(cb_pair, __VA_ARGS__))

/// The value at `key`, or `CB_NONE`. The keys of a stack's data are full ids.
cb_value cb_get(cb_value map, const char *key);
/// A copy of `map` with `key` set, or removed if `value` is `CB_NONE`.
__attribute__((warn_unused_result)) cb_value cb_with(cb_value map, const char *key, cb_value value);

// What a value holds, or `otherwise` if it is of another kind.
bool cb_as_flag(cb_value value, bool otherwise);
int64_t cb_as_integer(cb_value value, int64_t otherwise);
double cb_as_float(cb_value value, double otherwise);
const char *cb_as_text(cb_value value, const char *otherwise);

// ---- Stacks, slots and crafts ----

/// Some of one item. In an empty slot, `item` is NULL and `count` is 0.
typedef struct {
    const char *item;
    uint32_t count;
    /// A map.
    cb_value data;
} cb_stack;

/// A stack from text, such as "stick" or "8 copper_wire".
cb_stack cb_stack_of(const char *text);
/// How worn it is; 0 if it is new.
uint32_t cb_damage(cb_stack stack);
/// The same, with this damage. At 0 it stacks with new ones again.
__attribute__((warn_unused_result)) cb_stack cb_with_damage(cb_stack stack, uint32_t damage);

/// A machine's input slots row by row, an inventory, or what a craft made.
typedef struct {
    const cb_stack *at;
    int count;
} cb_slots;

/// The first slot that holds `item`, or -1. An id without a prefix is the mod's own.
int cb_find(cb_slots slots, const char *item);

typedef struct {
    uint32_t slot, count;
} cb_take;

/// What a craft does. The host checks it, and carries it out whole or not at all.
typedef struct {
    cb_take *consume;
    size_t consume_count;
    cb_stack *produce;
    size_t produce_count;
    /// How long it takes; 0 is at once.
    uint32_t ticks;
    /// The SDK's own: how many each array has room for.
    size_t consume_room, produce_room;
} cb_craft;

/// Takes `count` out of `slot`.
void cb_consume(cb_craft *craft, int slot, uint32_t count);
/// Makes `count` of `item`, without data.
void cb_produce(cb_craft *craft, const char *item, uint32_t count);
void cb_produce_stack(cb_craft *craft, cb_stack stack);

// ---- Registering: only in `cb_init`. A field that is left out has its default. ----

/// Crafts take from an input, and fill an output. A store is both.
typedef enum { CB_TANK_INPUT, CB_TANK_OUTPUT, CB_TANK_STORE } cb_tank_role;

/// A part of a machine or a block that holds one measured thing at a time.
typedef struct {
    /// A plain word.
    const char *name;
    /// A measured kind, such as "fluid" or "energy".
    const char *kind;
    uint64_t capacity;
    cb_tank_role role;
    /// `CB_IDS` of the things and "#tags" that it may hold. With none, it holds anything of its kind.
    const char *const *filter;
} cb_tank;

typedef enum { CB_SLOTS_FUEL, CB_SLOTS_UPGRADE, CB_SLOTS_TOOL } cb_slot_role;

/// Slots of a machine whose items never meet a recipe's ingredients.
typedef struct {
    /// A plain word.
    const char *name;
    cb_slot_role role;
    /// From 1, the default, to 64.
    uint32_t slots;
    /// `CB_IDS` of the categories of fuels or upgrades that it holds. With none, it holds all.
    const char *const *categories;
    /// `CB_IDS` of the items and "#tags" that it may hold. With none, it holds whatever suits its role.
    const char *const *filter;
    /// Tools: the damage that each craft does.
    uint32_t wear;
} cb_slot_group;

/// An array of `type`, ended by a zeroed one.
#define CB_ENDED(type, ...)                                                                                  \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wmissing-field-initializers\"")    \
    (const type[]){__VA_ARGS__, {0}}                                                                         \
    _Pragma("clang diagnostic pop")
/// `CB_TANKS({"power", "energy", 1000, CB_TANK_INPUT}, {"steam", "fluid", 4000, CB_TANK_OUTPUT})`
#define CB_TANKS(...) CB_ENDED(cb_tank, __VA_ARGS__)
/// `CB_SLOT_GROUPS({"fuel", CB_SLOTS_FUEL}, {"upgrades", CB_SLOTS_UPGRADE, 2})`
#define CB_SLOT_GROUPS(...) CB_ENDED(cb_slot_group, __VA_ARGS__)

/// What a block moves by itself, as a hopper does.
///
/// A face is "up", "down", "north", "south", "east" or "west"; or "front", "back", "left" or "right",
/// which turn with the block. "sides" is the four that are not up or down, "all" is all six, and
/// "self" is the block itself.
typedef struct {
    /// A plain word.
    const char *name;
    /// The most that it moves at a time.
    uint64_t amount;
    /// `CB_FACES` that it takes from, and that it gives to. Either is its own block by default.
    const char *const *from, *const *to;
    /// "item", the default, or a measured kind.
    const char *kind;
    /// It moves once in so many ticks. The default is 1.
    uint32_t every;
    /// `CB_IDS` of the things and "#tags" that it may move, by default any; and that it never moves.
    const char *const *filter, *const *except;
} cb_mover;

/// The only faces through which movers and conduits reach a part.
typedef struct {
    /// A tank; a block's "slots"; or a machine's "inputs", "outputs" or slot group.
    const char *name;
    const char *const *faces;
} cb_part;

/// A pipe or a cable, whose network carries up to `rate` in a tick.
typedef struct {
    /// "item" or a measured kind.
    const char *kind;
    uint64_t rate;
} cb_conduit;

/// Names of faces, ended by NULL.
#define CB_FACES(...) CB_IDS(__VA_ARGS__)
/// `CB_MOVERS({"drop", 1, .from = CB_FACES("up"), .to = CB_FACES("down")})`
#define CB_MOVERS(...) CB_ENDED(cb_mover, __VA_ARGS__)
/// `CB_PARTS({"inputs", CB_FACES("up")}, {"fuel", CB_FACES("sides")})`
#define CB_PARTS(...) CB_ENDED(cb_part, __VA_ARGS__)

/// What an item gives when a machine burns it.
typedef struct {
    /// A plain word such as "chemical", by which slot groups can ask for it.
    const char *category;
    /// An amount, such as "4000 base:power".
    const char *gives;
    /// The item that each one leaves behind, such as ash.
    const char *leaves;
} cb_fuel;

/// What an item does in an upgrade slot. Each figure is a share of the machine's own: 0.5 is half
/// as much again.
typedef struct {
    /// A plain word, by which slot groups can ask for it.
    const char *category;
    double speed, draw;
    /// With 0.1, every tenth craft makes its products twice.
    double extra_yield;
    /// Makes it count only for the recipes that have a property of this name.
    const char *only_with;
} cb_upgrade;

typedef struct {
    /// What players call it.
    const char *name;
    /// `CB_IDS` that it used to have, so that saves and other mods follow the rename.
    const char *const *renamed_from;
    /// A map, whose meaning is the game's.
    cb_value properties;
    /// Items: how many fit in a slot. The default is 64, or 1 with a maximum damage.
    uint32_t max_stack;
    /// Items: the damage at which it breaks.
    uint32_t max_damage;
    /// Items: what each one leaves when a recipe uses it up.
    const char *remainder;
    /// Blocks: makes it a container with this many slots.
    uint32_t slots;
    /// Items: each counts if any of its fields is set.
    cb_fuel fuel;
    cb_upgrade upgrade;
    /// Blocks: its `CB_TANKS`.
    const cb_tank *tanks;
    /// Blocks: keeps its tanks, and what the mod stores on it, in the item that breaking it gives.
    bool keeps_contents;
    /// Blocks: its `CB_MOVERS`, and the `CB_PARTS` that only some faces reach.
    const cb_mover *movers;
    const cb_part *faces;
    /// Blocks: it counts if either field is set.
    cb_conduit conduit;
} cb_entry_options;

/// `cb_item("dust", .name = "Stone Dust")`
#define cb_item(id, ...) cb_add_item(id, (cb_entry_options){__VA_ARGS__})
/// A block, and the item of the same id that places it.
#define cb_block(id, ...) cb_add_block(id, (cb_entry_options){__VA_ARGS__})
/// An entry of one of the game's kinds, such as "creature".
#define cb_entry(kind, id, ...) cb_add_entry(kind, id, (cb_entry_options){__VA_ARGS__})
void cb_add_item(const char *id, cb_entry_options options);
void cb_add_block(const char *id, cb_entry_options options);
void cb_add_entry(const char *kind, const char *id, cb_entry_options options);

/// Adds items and tags to any mod's tag: `cb_tag("tools", "saw", "#base:axes")`.
#define cb_tag(id, ...) cb_add_to_tag(id, CB_IDS(__VA_ARGS__))
void cb_add_to_tag(const char *id, const char *const *members);
/// The same for things of one measured kind: `cb_tag_of_kind("fluid", "coolants", "base:water")`.
#define cb_tag_of_kind(kind, id, ...) cb_add_to_tag_of_kind(kind, id, CB_IDS(__VA_ARGS__))
void cb_add_to_tag_of_kind(const char *kind, const char *id, const char *const *members);

/// A category of recipes, with a name for players.
void cb_category(const char *id, const char *name);

typedef struct {
    const char *name;
    /// The input grid. Each is 1 by default.
    uint32_t width, height;
    /// The default is 9.
    uint32_t output_slots;
    /// `CB_IDS` of the recipes that it makes. Naming one of the mod's own registers it.
    const char *const *categories;
    /// The processor to ask when no recipe matches.
    const char *processor;
    /// It starts by itself when its slots allow.
    bool automatic;
    /// A map, to be read with `cb_parameter`.
    cb_value parameters;
    /// `CB_IDS` that it, its block and its item used to have.
    const char *const *renamed_from;
    /// How many ticks of a craft's work it does in one tick. The default is 1.
    double speed;
    /// Its `CB_TANKS`.
    const cb_tank *tanks;
    /// It keeps its tanks, and what the mod stores on it, in the item that breaking it gives.
    bool keeps_contents;
    /// Its `CB_SLOT_GROUPS`.
    const cb_slot_group *slot_groups;
    /// `CB_AMOUNTS` that it takes from its tanks in each tick in which it works.
    const char *const *draws;
    /// The handler that may amend or refuse each craft of a recipe, after the recipe's own.
    const char *handler;
    /// Its `CB_MOVERS`, and the `CB_PARTS` that only some faces reach.
    const cb_mover *movers;
    const cb_part *faces;
} cb_machine_options;

/// A machine, with its block and item: `cb_machine("mill", .processor = "grind")`.
#define cb_machine(id, ...) cb_add_machine(id, (cb_machine_options){__VA_ARGS__})
void cb_add_machine(const char *id, cb_machine_options options);

/// How a recipe's inputs must lie in the grid.
typedef enum {
    /// Every slot is as defined, counting from the top left.
    CB_IDENTICAL,
    /// On a 3 by 3 grid, the centre matches and the ring matches at any of its 8 turns.
    CB_ROTATING,
    /// The pattern stands anywhere in the grid, and the rest is empty.
    CB_SHAPED,
    /// Ingredients and filled slots pair off one to one.
    CB_SHAPELESS,
    /// Each ingredient has a slot of its own, and other slots are ignored.
    CB_SUBSET,
} cb_structure;

/// What a recipe needs in one slot.
typedef struct {
    /// "stick", "2 #base:planks", a choice such as "coal | charcoal", or "" for an empty cell.
    const char *items;
    /// A map of keys that the stack must have, with equal values.
    cb_value data;
    /// Leaves it as it is: a catalyst.
    bool keep;
    /// Adds this much damage to it, and destroys it at its maximum: a tool.
    uint32_t wear;
} cb_ingredient;

typedef struct {
    uint32_t weight;
    cb_stack stack;
} cb_weighted;

/// One thing that a recipe yields. Make it with the three functions below.
typedef struct {
    const cb_weighted *choices;
    size_t count;
    double chance;
} cb_yield;

/// Just this stack.
cb_yield cb_just(cb_stack stack);
/// Exactly one of these, drawn by weight.
cb_yield cb_pool(const cb_weighted *choices, size_t count);
/// The same, but only with this probability, from 0 to 1.
cb_yield cb_chance(double chance, cb_yield yield);

// Each stands for two arguments: an array and its length.
#define CB_INPUTS(...) CB_ARRAY(cb_ingredient, __VA_ARGS__)
#define CB_CHOICES(...) CB_ARRAY(cb_weighted, __VA_ARGS__)
#define CB_YIELDS(...) CB_ARRAY(cb_yield, __VA_ARGS__)

typedef struct {
    /// How long it takes; 0 is at once.
    uint32_t ticks;
    /// Of several recipes that match, the highest wins.
    int32_t priority;
    /// A shaped recipe matches with left and right swapped, too.
    bool mirrored;
    /// It is listed for players, but never matches.
    bool guide_only;
    /// The handler that may amend or refuse each craft.
    const char *handler;
    /// `CB_AMOUNTS` that it takes from tanks at its start, and puts in them at its end. A recipe that
    /// has any amount may do without rows and outputs.
    const char *const *needs, *const *yields;
    /// `CB_AMOUNTS` that it takes, and puts in, for each of its ticks.
    const char *const *draws, *const *gives;
    /// `CB_AMOUNTS` of its outputs and yields that only come back, so that upgrades do not add to them.
    const char *const *catalysts;
    /// Upgrades add to nothing that it makes.
    bool fixed_yield;
    /// Only those make it for whom the game has unlocked it.
    bool closed;
    /// It is meant to make its outputs from nothing, as a drill does, or to make nothing.
    bool without_inputs, without_outputs;
    /// A map, whose meaning is the game's.
    cb_value properties;
    /// Makes it stand for one recipe for each tag that fits a pattern with a `*`. What the `*` matches
    /// replaces each `*` in the recipe, and is added to its id after a slash.
    const char *for_each;
    /// `CB_IDS` that it used to have, so that saves and edits follow the rename.
    const char *const *renamed_from;
} cb_recipe_options;

typedef struct {
    int32_t handle;
} cb_recipe_ref;

/// A recipe. Every machine that lists `category` makes it.
#define cb_recipe(id, category, structure, ...) cb_add_recipe(id, category, structure, (cb_recipe_options){__VA_ARGS__})
cb_recipe_ref cb_add_recipe(const char *id, const char *category, cb_structure structure, cb_recipe_options options);

/// Adds a row of inputs: `cb_row(recipe, {"2 #base:logs"}, {""}, {"saw", .wear = 1})`.
#define cb_row(recipe, ...) cb_add_row(recipe, CB_INPUTS(__VA_ARGS__))
void cb_add_row(cb_recipe_ref recipe, const cb_ingredient *cells, size_t count);
/// Adds an output such as "8 copper_wire".
void cb_output(cb_recipe_ref recipe, const char *stack);
/// Adds an output with data, a pool or a chance.
void cb_output_yield(cb_recipe_ref recipe, cb_yield yield);
/// Gives the first output the data of the stack that met this ingredient, counted from 0.
void cb_data_from(cb_recipe_ref recipe, uint32_t ingredient);

/// A recipe must meet one of each list that is given. Inputs and outputs may be "#tags".
typedef struct {
    const char *const *ids, *const *mods, *const *categories, *const *inputs, *const *outputs;
} cb_selector;

typedef struct {
    int32_t handle;
} cb_edit_ref;

/// Selects recipes to edit: `cb_edit_recipes(.outputs = CB_IDS("base:stick"))`. Here and below, what
/// others defined needs the `edit` permission.
#define cb_edit_recipes(...) cb_add_recipe_edit((cb_selector){__VA_ARGS__})
cb_edit_ref cb_add_recipe_edit(cb_selector selector);
void cb_remove_recipes(cb_edit_ref edit);
/// Wherever an ingredient names `old`. Counts stay, and so do tags that hold it.
void cb_replace_input(cb_edit_ref edit, const char *old, const char *replacement);
/// The count stays, unless one is written: "8 stick".
void cb_replace_output(cb_edit_ref edit, const char *old, const char *replacement);
/// In the pools that have the item. 0 takes it out.
void cb_set_weight(cb_edit_ref edit, const char *item, uint32_t weight);
/// Of the outputs that may yield the item; from 0 to 1.
void cb_set_chance(cb_edit_ref edit, const char *item, double chance);
/// How many ticks they take; 0 is at once.
void cb_set_ticks(cb_edit_ref edit, uint32_t ticks);
// Each adds an amount, such as "100 base:water".
void cb_add_need(cb_edit_ref edit, const char *amount);
void cb_add_draw(cb_edit_ref edit, const char *amount);
void cb_add_yield(cb_edit_ref edit, const char *amount);
void cb_add_give(cb_edit_ref edit, const char *amount);
/// Whatever they need, draw, yield or give of this measured thing or "#tag".
void cb_remove_amount(cb_edit_ref edit, const char *id);
/// The amount stays, unless one is written: "200 steam".
void cb_replace_amount(cb_edit_ref edit, const char *old, const char *replacement);
/// Whether the game has to unlock them.
void cb_set_closed(cb_edit_ref edit, bool closed);

/// Changes what is given of an item: `cb_edit_item("base:stick", .max_stack = 16)`.
#define cb_edit_item(id, ...) cb_add_item_edit(id, (cb_entry_options){__VA_ARGS__})
void cb_add_item_edit(const char *id, cb_entry_options options);
/// Takes items out of a tag: `cb_remove_from_tag("base:logs", "base:oak_log")`. A member written
/// "#like:this" takes out every item of that tag.
#define cb_remove_from_tag(id, ...) cb_add_tag_edit(id, CB_IDS(__VA_ARGS__))
void cb_add_tag_edit(const char *id, const char *const *removed);
/// Lets a machine make the recipes of one more category.
void cb_add_to_machine(const char *machine, const char *category);
/// Gives a machine one more tank.
void cb_add_machine_tank(const char *machine, cb_tank tank);
/// Adds an amount that a machine takes from its tanks in each tick in which it works.
void cb_add_machine_draw(const char *machine, const char *amount);
void cb_set_machine_speed(const char *machine, double speed);
/// Sets the handler that has a say in every recipe that a machine makes.
void cb_set_machine_handler(const char *machine, const char *handler);
/// Sets an item's weight in a processor's odds, adding the item if it is not there. 0 takes it out.
/// With a count, as in "2 base:flint", it means only that choice.
void cb_set_odds(const char *odds, const char *item, uint32_t weight);

/// Gives the category `present` to whatever still names `former`.
void cb_rename_category(const char *former, const char *present);
/// Makes whatever uses the tag `former`, or adds to it, use or add to `present`.
void cb_rename_tag(const char *former, const char *present);
/// Renames a key of item data. For all the keys of a mod that was called "old", rename "old:*" to "*".
void cb_rename_data_key(const char *former, const char *present);

typedef struct {
    int32_t handle;
} cb_processor_ref;

/// `plan` fills in an empty craft and returns true, or returns false if the slots give none. The
/// plan may never be carried out, so change nothing but storage, timers and tanks in it.
cb_processor_ref cb_processor(const char *name, bool (*plan)(cb_slots slots, cb_craft *craft));
/// Describes a typical craft, for players: `cb_example(processor, CB_INPUTS(...), CB_YIELDS(...))`.
/// List all that a random processor can draw.
void cb_example(cb_processor_ref processor, const cb_ingredient *inputs, size_t input_count, const cb_yield *yields,
                size_t yield_count);
/// Declares a pool from which it draws one stack: `cb_add_odds(processor, "drops", CB_INPUTS(...),
/// CB_CHOICES(...))`. Other mods can edit it by `id`, so draw from `cb_odds`. It counts as an example too.
void cb_add_odds(cb_processor_ref processor, const char *id, const cb_ingredient *inputs, size_t input_count,
                 const cb_weighted *choices, size_t choice_count);

/// A reason to refuse or to wait, which a player reads in their own language. It is the message `key`
/// of the mod's Fluent files, with a map of texts and numbers as arguments; or `text`, where there is
/// no translation.
const char *cb_phrase(const char *text, const char *key, cb_value arguments);

/// A recipe handler's answer. Make it with the three functions below.
typedef struct {
    enum { CB_KEEP, CB_REPLACE, CB_REFUSE } kind;
    cb_craft craft;
    const char *reason;
} cb_amendment;

/// Craft as the recipe says.
cb_amendment cb_keep(void);
/// Do this in its place.
cb_amendment cb_replace(cb_craft craft);
/// Do not craft, and tell the player why.
cb_amendment cb_refuse(const char *reason);

/// `amend` has a say in the crafts of the recipes and machines that name this handler.
void cb_handler(const char *name, cb_amendment (*amend)(const char *recipe, cb_slots slots, cb_craft planned));

// ---- Hooks: subscribe in `cb_init`. Several functions for one hook, timer or event run in the
// order in which they were registered. The first refusal ends the call, and the answers to an event
// are merged key by key. ----

/// The reason to refuse, or `CB_NO_OBJECTION`. Hooks that answer one need `permissions = ["veto"]`
/// in mod.toml. They and the inventory check may read storage, but not write it.
typedef const char *cb_verdict;
#define CB_NO_OBJECTION NULL

typedef enum { CB_CARRY_DEFAULT, CB_CAN_CARRY_MORE, CB_CANNOT_CARRY_MORE } cb_carry;
typedef enum { CB_USE, CB_INSERT, CB_TAKE, CB_BREAK, CB_TRANSFER } cb_action;

/// Somebody is about to pick up a stack.
typedef struct {
    cb_slots slots;
    cb_stack incoming;
    /// How many filled slots the game allows by itself, and how many would be filled afterwards.
    uint32_t capacity, needed;
} cb_pickup;

/// The inventory-full check, asked whether or not the stack fits.
void cb_check_inventory(cb_carry (*hook)(cb_pickup pickup));
/// Asked of each planned craft. `recipe` is NULL for a processor's.
void cb_before_craft(cb_verdict (*hook)(const char *recipe, cb_slots slots, cb_craft planned));
/// Told what a craft made, once its time is up.
void cb_after_craft(void (*hook)(const char *recipe, cb_slots produced));
void cb_before_place(cb_verdict (*hook)(void));
void cb_after_place(void (*hook)(void));
void cb_before_break(cb_verdict (*hook)(void));
void cb_after_break(void (*hook)(void));
/// Asked before anybody does something with a block that its owner allows.
void cb_access(cb_verdict (*hook)(cb_action action));
// The same for only these `CB_IDS` of blocks and "#tags". For any other block the mod is not called.
void cb_before_craft_for(const char *const *blocks, cb_verdict (*hook)(const char *recipe, cb_slots slots, cb_craft planned));
void cb_after_craft_for(const char *const *blocks, void (*hook)(const char *recipe, cb_slots produced));
void cb_before_place_for(const char *const *blocks, cb_verdict (*hook)(void));
void cb_after_place_for(const char *const *blocks, void (*hook)(void));
void cb_before_break_for(const char *const *blocks, cb_verdict (*hook)(void));
void cb_after_break_for(const char *const *blocks, void (*hook)(void));
void cb_access_for(const char *const *blocks, cb_verdict (*hook)(cb_action action));
/// Runs when a timer that was started under `name` is due.
void cb_on_timer(const char *name, void (*hook)(void));
/// Runs at every tick that `ticks` divides. `name` is a timer's name, and is not shared with one.
void cb_every(uint32_t ticks, const char *name, void (*hook)(void));
/// Runs for an event of the game or a mod. It gets a map, and answers a map or `cb_none()`.
void cb_on_event(const char *id, cb_value (*hook)(cb_value arguments));
/// Runs when the world was saved with another version of the mod: once for the mod's own storage,
/// and then for each machine on which it has any, with `cb_this_block` set.
void cb_on_migrate(void (*hook)(const char *previous_version));
/// The same for each saved stack that is one of the mod's items or has one of its keys. It answers the
/// stack's new data, in which only the mod's own keys may differ, and the damage of its own items.
void cb_on_migrate_item(cb_value (*hook)(const char *previous_version, const char *item, cb_value data));

// ---- The environment: the same in every call, `cb_init` included ----

const char *cb_mod_id(void);
/// The version of a loaded mod or the game, or NULL.
const char *cb_mod_version(const char *id);
/// A setting from `[settings]` in mod.toml, or the game's override of it, or `CB_NONE`.
cb_value cb_setting(const char *name);
/// A file from the `assets` folder as `CB_BYTES`, or `CB_NONE`. A NUL follows the last byte.
cb_value cb_asset(const char *path);

// ---- The catalog. From here on, nothing is for `cb_init`. ----

typedef struct {
    const char *const *at;
    size_t count;
} cb_strings;

/// How many of an item fit in a slot, or -1 if there is no such item.
int64_t cb_max_stack(const char *item);
/// The damage at which an item breaks, 0 if it takes none, or -1 if there is no such item.
int64_t cb_max_damage(const char *item);
bool cb_has_tag(const char *item, const char *tag);
/// Whether an item or a block is one of these `CB_IDS` and "#tags". Former ids count.
bool cb_is_among(const char *id, const char *const *names);
/// A tag's items, sorted by id.
cb_strings cb_tag_items(const char *tag);
/// A property of an entry of the registry `kind` ("item", "block" or the game's), or `CB_NONE`.
cb_value cb_property(const char *kind, const char *id, const char *name);
/// A processor's odds with every mod's edits, for `cb_draw(odds.choices, odds.count)`.
cb_yield cb_odds(const char *id);

// ---- What the present call is about. What is absent is NULL or `CB_NONE`. ----

typedef struct {
    int32_t x, y, z;
} cb_point;

/// A player or an agent.
typedef struct {
    uint64_t id;
    const char *name;
    /// May be NULL.
    const char *faction;
} cb_identity;

/// The world's age in ticks.
uint64_t cb_tick(void);
/// The id of the machine or block, and where it is.
const char *cb_this_block(void);
const cb_point *cb_position(void);
/// One of that machine's parameters.
cb_value cb_parameter(const char *name);
/// Who is acting. An automatic machine acts as its owner.
const cb_identity *cb_actor(void);
const cb_identity *cb_owner(void);
const cb_identity *cb_builder(void);
/// A whole number from 0 to `below - 1`. Draw drops from here and not from `rand`: the host then
/// sees to it that no player can fish for a better roll.
uint64_t cb_random(uint64_t below);
/// One of `choices`, drawn by weight with one `cb_random`. NULL if no weight is above 0.
const cb_stack *cb_draw(const cb_weighted *choices, size_t count);

typedef struct {
    /// NULL if the call succeeded.
    const char *error;
    cb_value answer;
} cb_result;

/// Calls a function of the game or of a mod that this one depends on, with a map of arguments.
cb_result cb_call(const char *function, cb_value arguments);

/// One of the machine's slot groups. Its `count` is 0 if there is no such group.
cb_slots cb_slots_of_group(const char *name);
/// In a processor or handler: makes nothing until something that this call read has changed. Players
/// see the reason. Whatever the call then answers is ignored, and its changes are dropped.
void cb_wait(const char *reason);
/// In a handler: has the machine try the next recipe that matches. The call's answer and changes are dropped.
void cb_pass(void);

// ---- The tanks of the machine or block that the call is about. Only a processor or a handler may
// drain and fill them, and that takes effect only if its craft does. ----

/// One tank, with the changes that the craft has made so far.
typedef struct {
    const char *kind;
    uint64_t capacity;
    /// What it holds, or will hold at the craft's end. NULL if it is empty.
    const char *id;
    /// How much is there to drain, and how much more fits at the craft's end.
    uint64_t amount, room;
} cb_level;

/// In the order of their definition.
cb_strings cb_tank_names(void);
/// NULL if there is no such tank.
const cb_level *cb_tank_get(const char *name);
/// Takes up to `most` out of an input or a store at the craft's start, and says how much.
uint64_t cb_tank_drain(const char *name, uint64_t most);
/// Puts up to `most` of the thing `id` in an output or a store at the craft's end, and says how much.
uint64_t cb_tank_fill(const char *name, const char *id, uint64_t most);

// ---- Storage and timers: saved with the world. A processor's or handler's changes take effect
// only if its craft does. ----

/// The mod's own, or its part of the machine that the call is about.
typedef enum { CB_MOD, CB_MACHINE } cb_scope;

/// The value at `key`, or `CB_NONE`.
cb_value cb_storage_get(cb_scope scope, const char *key);
/// Setting `CB_NONE` removes the key.
void cb_storage_set(cb_scope scope, const char *key, cb_value value);
void cb_storage_remove(cb_scope scope, const char *key);
/// The keys that start with `prefix`, sorted.
cb_strings cb_storage_keys(cb_scope scope, const char *prefix);

/// Runs the `cb_on_timer` of `name` in `ticks` ticks, in place of any timer of that name.
void cb_timer_start(cb_scope scope, const char *name, uint32_t ticks);
void cb_timer_cancel(cb_scope scope, const char *name);

// ---- Uses of items, neighbours, commands, functions and events. Register them in `cb_init`. ----

/// One of a block's six sides. Up is towards greater y, south towards greater z, and east towards
/// greater x. `CB_NO_FACE` is also their number.
typedef enum { CB_DOWN, CB_UP, CB_NORTH, CB_SOUTH, CB_WEST, CB_EAST, CB_NO_FACE } cb_face;

cb_face cb_opposite(cb_face face);
/// Such as "north"; NULL for `CB_NO_FACE`.
const char *cb_face_name(cb_face face);
/// The position that touches `from` at that face. Past the end of the world it wraps, and is out of reach.
cb_point cb_step(cb_point from, cb_face face);

/// Somebody is using an item. If they use it on a block, that is `cb_this_block`.
typedef struct {
    /// Where it is in their inventory.
    int slot;
    cb_stack held;
    /// The face of the block that they touch, or `CB_NO_FACE` if the game has not said.
    cb_face face;
} cb_item_use;

/// What has come of a use or a command. Make it with the three functions below.
typedef struct {
    enum { CB_PASSED, CB_DONE, CB_REFUSED } kind;
    const char *text;
} cb_outcome;

/// Leaves a use to the next function or mod, and takes back the requests that were made for it.
cb_outcome cb_outcome_pass(void);
/// It is dealt with. The text is for the player, and may be empty.
cb_outcome cb_outcome_done(const char *text);
/// Nothing that the call did takes effect, and the player is told why.
cb_outcome cb_outcome_refuse(const char *reason);

/// Runs when somebody uses one of `items` on one of `blocks`, both `CB_IDS` that may have "#tags". With
/// NULL for `items`, any item counts. With NULL for `blocks`, any block does, and so does using it alone.
void cb_on_use(const char *const *items, const char *const *blocks, cb_outcome (*hook)(cb_item_use use));
/// Runs in the tick after a block was placed, broken or turned at that face of one of `blocks`.
void cb_on_neighbour(const char *const *blocks, void (*hook)(cb_face face));
/// A command, with one line of help. `run` gets the words that follow its name, and answers `cb_outcome_done`
/// or `cb_outcome_refuse`.
void cb_command(const char *name, const char *help, cb_outcome (*run)(cb_strings words));
/// Offers a function to the mods that depend on this one, which reach it with `cb_call`. `answer` gets
/// the calling mod's id and a map. It may read storage, but not write it.
void cb_offer(const char *name, cb_result (*answer)(const char *caller, cb_value arguments));
/// Declares an event of the mod's own, to which any mod can subscribe.
void cb_declare_event(const char *id);
/// Not for `cb_init`: sends one with a map, if the call's writes take effect. It is heard in the next tick.
void cb_emit(const char *id, cb_value arguments);

// ---- The blocks around the call. This is for a use of an item or a command, which act for a person;
// and for a change of a neighbour, a machine's timer or a mod's event, which act for the block and
// have its owner's rights. In any other call it is a fault. ----

/// What anybody can see of a block.
typedef struct {
    const char *id;
    cb_face facing;
    /// Whether it belongs to the one whose rights the call has.
    bool is_own;
} cb_placed_block;

typedef struct {
    const char *name;
    cb_slots slots;
} cb_named_slots;

typedef struct {
    const char *name;
    cb_level level;
} cb_named_level;

/// What is in a block. Its slots are numbered from 0: first the inputs, then the outputs, and then each group.
typedef struct {
    /// A container's slots count as inputs.
    cb_slots inputs, outputs;
    const cb_named_slots *slot_groups;
    size_t slot_group_count;
    const cb_named_level *tanks;
    size_t tank_count;
} cb_contents;

/// NULL if the position is empty, not loaded or out of reach.
const cb_placed_block *cb_block_at(cb_point at);
/// NULL too if the call would not be allowed to take from the block.
const cb_contents *cb_contents_at(cb_point at);
/// The inventory of the person for whom the call acts. NULL if it acts for a block.
const cb_slots *cb_inventory(void);

/// Where items come from or go to. Make it with the four functions below.
typedef struct {
    enum { CB_IN_INVENTORY, CB_IN_INVENTORY_SLOT, CB_IN_BLOCK, CB_IN_SLOT } kind;
    cb_point at;
    int slot;
} cb_holder;

cb_holder cb_in_inventory(void);
cb_holder cb_in_inventory_slot(int slot);
/// A machine gives from its outputs, and takes into its inputs and slot groups.
cb_holder cb_in_block(cb_point at);
cb_holder cb_in_slot(cb_point at, int slot);

// Requests need `permissions = ["act"]` in mod.toml. Each is checked at once. One that is refused has
// changed nothing, and gives the reason. Those that were granted take effect together when the call
// returns, unless it fails. `only` is an item, a "#tag", or NULL for any.

typedef struct {
    /// NULL if the request was granted.
    const char *error;
    uint64_t amount;
} cb_moved;

typedef struct {
    /// NULL if the request was granted.
    const char *error;
    cb_slots stacks;
} cb_taken;

/// Moves up to `most` items, as far as there is room.
cb_moved cb_move_items(cb_holder source, cb_holder target, uint32_t most, const char *only);
/// Moves up to `most` of a measured thing from one block's tanks to another's.
cb_moved cb_move_amount(cb_point source, cb_point target, const char *id, uint64_t most);
/// Uses up exactly `count` items.
cb_taken cb_take_items(cb_holder source, uint32_t count, const char *only);
/// Makes a stack out of nothing, if all of it fits. This and the next three give NULL if they are granted.
const char *cb_give(cb_holder target, cb_stack stack);
/// Places a block, whose item it takes from `source`.
const char *cb_place_block(cb_holder source, const char *block, cb_point at, cb_face facing);
/// Breaks a block. Its item and all that it holds go to `target`, which must have room.
const char *cb_break_block(cb_point at, cb_holder target);
/// Turns a block, which needs the right to break it.
const char *cb_turn_block(cb_point at, cb_face facing);
/// Takes back every request that the call has made so far. Its writes to storage stay.
void cb_undo(void);

#endif
