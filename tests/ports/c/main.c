// The tour in C. It uses every function of the WIT, and must behave exactly like the Rust one.

#include <inttypes.h>

#include "craftbox.h"

static void define(void) {
    cb_item("saw", .name = "Saw", .max_damage = 9, .renamed_from = CB_IDS("old_saw"),
            .properties = cb_map({"sharp", cb_flag(true)}));
    cb_item("jar", .max_stack = 4, .remainder = "base:bowl");
    cb_block("crate", .name = "Crate", .slots = 3);
    cb_entry("creature", "elk", .properties = cb_map({"legs", cb_integer(4)}));
    cb_tag("tools", "saw", "jar", "#base:copper", "#base:logs");
    cb_category("sawing", "Sawing");
    cb_machine("desk", .name = "Desk", .width = 2, .height = 2, .output_slots = 3, .categories = CB_IDS("sawing"),
               .processor = "report", .parameters = cb_map({"tier", cb_integer(3)}), .renamed_from = CB_IDS("old_desk"));
    cb_machine("robot", .automatic = true, .processor = "report");

    cb_recipe_ref cut = cb_recipe("cut", "sawing", CB_SHAPED, .mirrored = true, .ticks = 3, .priority = -1);
    cb_row(cut, {"#base:logs"}, {"saw", .wear = 2});
    cb_row(cut, {""}, {"jar", .data = cb_map({"tour:lid", cb_flag(true)}), .keep = true});
    cb_output_yield(cut, cb_just((cb_stack){"base:stick", 2, cb_map({"tour:cut", cb_text("fine")})}));
    cb_yield scraps = cb_pool(CB_CHOICES({3, cb_stack_of("base:coal")}, {1, cb_stack_of("2 base:flint")}));
    cb_output_yield(cut, cb_chance(0.5, scraps));
    cb_data_from(cut, 0);

    cb_recipe_ref shown = cb_recipe("shown", "sawing", CB_IDENTICAL, .guide_only = true);
    cb_row(shown, {"jar"});
    cb_output(shown, "saw");

    cb_recipe_ref handled = cb_recipe("handled", "sawing", CB_SUBSET, .handler = "amend");
    cb_row(handled, {"base:sugar"});
    cb_output(handled, "base:cake");

    cb_remove_recipes(cb_edit_recipes(.ids = CB_IDS("base:torch", "base:hammer")));
    cb_edit_ref edit = cb_edit_recipes(.mods = CB_IDS("tour"), .categories = CB_IDS("sawing"),
                                       .inputs = CB_IDS("base:oak_log"), .outputs = CB_IDS("base:coal"));
    cb_replace_input(edit, "#base:logs", "base:oak_log | base:paper");
    cb_replace_output(edit, "base:stick", "3 base:string");
    cb_set_weight(edit, "base:coal", 7);
    cb_set_chance(edit, "base:flint", 0.25);
    cb_set_ticks(edit, 4);
    cb_remove_from_tag("tools", "jar", "#base:logs");
    cb_edit_item("base:string", .name = "Twine", .max_stack = 8);
    cb_add_to_machine("base:furnace", "sawing");
}

// Tanks, slot groups, and the recipes and edits that use them.
static void define_works(void) {
    cb_entry("fluid", "steam");
    cb_tag_of_kind("fluid", "wet", "steam", "base:water");
    cb_item("peat", .fuel = {"solid", "40 base:power", "base:salt"});
    cb_item("cog", .upgrade = {.category = "cogs", .speed = 0.5, .draw = 0.25, .extra_yield = 0.125, .only_with = "hot"});
    cb_edit_item("base:paper", .fuel = {.category = "solid", .gives = "3 base:power"});
    cb_edit_item("base:quartz", .upgrade = {.speed = 1});
    cb_block("vat", .tanks = CB_TANKS({"held", "fluid", 5000000000, CB_TANK_STORE, CB_IDS("#wet")}), .keeps_contents = true);
    cb_block("duct", .conduit = {"fluid", 5000000000});
    cb_block("chute", .slots = 2, .faces = CB_PARTS({"slots", CB_FACES("up", "sides")}),
             .movers = CB_MOVERS({"drop", 3, CB_FACES("self", "back"), CB_FACES("down"), .every = 4,
                                  .filter = CB_IDS("base:stone"), .except = CB_IDS("base:coal")}));
    cb_machine("still", .categories = CB_IDS("boiling"), .processor = "pump", .handler = "gauge", .speed = 2,
               .movers = CB_MOVERS({"vent", 5000000000, .kind = "fluid", .to = CB_FACES("up")}),
               .faces = CB_PARTS({"cogs", CB_FACES("front")}),
               .tanks = CB_TANKS({"water", "fluid", 100, CB_TANK_STORE, CB_IDS("base:water")},
                                 {"steam", "fluid", 5000000000, CB_TANK_OUTPUT}),
               .slot_groups = CB_SLOT_GROUPS({"cogs", CB_SLOTS_UPGRADE, 2, .categories = CB_IDS("cogs")}),
               .keeps_contents = true);
    cb_machine("engine", .categories = CB_IDS("burning"),
               .tanks = CB_TANKS({"power", "energy", 50, CB_TANK_INPUT}, {"steam", "fluid", 50, CB_TANK_INPUT},
                                 {"water", "fluid", 50, CB_TANK_OUTPUT}),
               .slot_groups = CB_SLOT_GROUPS({"fuel", CB_SLOTS_FUEL, .categories = CB_IDS("solid")},
                                             {"blade", CB_SLOTS_TOOL, .filter = CB_IDS("saw"), .wear = 2}),
               .draws = CB_AMOUNTS("2 base:power"));

    cb_recipe_ref melt = cb_recipe("melt", "boiling", CB_SHAPELESS, .yields = CB_AMOUNTS("30 base:water"), .priority = 1);
    cb_row(melt, {"base:salt"});
    cb_recipe_ref boil = cb_recipe("boil", "boiling", CB_SHAPELESS, .needs = CB_AMOUNTS("10 base:water"),
                                   .yields = CB_AMOUNTS("20 steam"), .properties = cb_map({"hot", cb_flag(true)}));
    cb_row(boil, {"base:salt"});
    cb_recipe("condense", "burning", CB_SHAPELESS, .draws = CB_AMOUNTS("2 #wet"), .gives = CB_AMOUNTS("1 base:water"),
              .ticks = 4, .closed = true, .fixed_yield = true);
    cb_recipe_ref breed = cb_recipe("breed", "burning", CB_SHAPELESS, .catalysts = CB_AMOUNTS("peat"), .ticks = 6);
    cb_row(breed, {"peat"});
    cb_output(breed, "3 peat");
    cb_output(cb_recipe("drill", "burning", CB_SHAPELESS, .without_inputs = true, .ticks = 9), "base:gravel");
    cb_row(cb_recipe("burn", "burning", CB_SHAPELESS, .without_outputs = true, .ticks = 1), {"base:stick"});

    cb_edit_ref edit = cb_edit_recipes(.ids = CB_IDS("breed"));
    cb_add_need(edit, "3 steam");
    cb_add_draw(edit, "4 base:power");
    cb_add_yield(edit, "5 base:water");
    cb_set_closed(edit, true);
    cb_add_give(cb_edit_recipes(.ids = CB_IDS("drill")), "6 base:water");
    edit = cb_edit_recipes(.ids = CB_IDS("condense"));
    cb_remove_amount(edit, "base:water");
    cb_set_closed(edit, false);
    cb_replace_amount(cb_edit_recipes(.ids = CB_IDS("boil")), "steam", "25 steam");
    cb_add_machine_tank("engine", (cb_tank){"spare", "fluid", 7, CB_TANK_INPUT});
    cb_add_machine_draw("engine", "1 steam");
    cb_set_machine_speed("engine", 0.5);
    cb_set_machine_handler("engine", "amend");
}

// Turns wheat into all that its odds hold, each with its weight.
static bool sift(cb_slots slots, cb_craft *craft) {
    int slot = cb_find(slots, "base:wheat");
    if (slot < 0) return false;
    cb_yield finds = cb_odds("finds");
    assert(cb_odds("absent").count == 0);
    cb_consume(craft, slot, 1);
    for (size_t i = 0; i < finds.count; i++) {
        cb_stack stack = finds.choices[i].stack;
        stack.data = cb_with(stack.data, "tour:weight", cb_integer(finds.choices[i].weight));
        cb_produce_stack(craft, stack);
    }
    return true;
}

static cb_value migrate_item(const char *previous, const char *item, cb_value data) {
    if (cb_get(data, "tour:grit").kind == CB_NONE) return data;
    return cb_with(data, "tour:grit", cb_text(cb_format("%s from %s", item, previous)));
}

// A pattern, renames, odds and the migration of items.
static void define_sieve(void) {
    cb_tag("ores/iron", "base:iron_ore");
    cb_tag("ores/stone", "base:stone");
    cb_tag("old_bits", "base:iron_nugget", "base:gold_nugget");
    cb_rename_tag("old_bits", "bits/iron");
    cb_rename_category("old_sifting", "sifting");
    cb_rename_data_key("old_grit", "grit");
    cb_machine("sieve", .categories = CB_IDS("sifting"), .processor = "sift");
    cb_recipe_ref pattern =
        cb_recipe("sift", "old_sifting", CB_SHAPELESS, .for_each = "ores/*", .renamed_from = CB_IDS("old_sift"));
    cb_row(pattern, {"#ores/*"});
    cb_output_yield(pattern, cb_just((cb_stack){"#bits/*", 2, cb_map({"tour:old_grit", cb_integer(1)})}));

    cb_stack coal = {"base:coal", 2, cb_map({"tour:grit", cb_integer(2)})};
    cb_add_odds(cb_processor("sift", sift), "finds", CB_INPUTS({"base:wheat"}),
                CB_CHOICES({3, cb_stack_of("base:flint")}, {1, coal}));
    cb_set_odds("finds", "base:flint", 5);
    cb_set_odds("finds", "3 base:string", 2);
    cb_on_migrate_item(migrate_item);
}

static cb_value or_false(cb_value value) { return value.kind == CB_NONE ? cb_flag(false) : value; }
static cb_value number_or_false(int64_t number) { return number < 0 ? cb_flag(false) : cb_integer(number); }

static cb_value names(const cb_identity *who) {
    if (!who) return cb_flag(false);
    return cb_list(cb_text(cb_format("%" PRIu64, who->id)), cb_text(who->name), or_false(cb_text(who->faction)));
}

static cb_value texts(cb_strings strings) {
    cb_value *values = cb_alloc(strings.count, sizeof *values);
    for (size_t i = 0; i < strings.count; i++) values[i] = cb_text(strings.at[i]);
    return cb_list_of(values, strings.count);
}

// The tick, block, position, actor, owner and builder; `false` for what is absent.
static cb_value situation(void) {
    const cb_point *at = cb_position();
    cb_value position = at ? cb_list(cb_integer(at->x), cb_integer(at->y), cb_integer(at->z)) : cb_flag(false);
    return cb_list(cb_integer(cb_tick()), or_false(cb_text(cb_this_block())), position, names(cb_actor()),
                   names(cb_owner()), names(cb_builder()));
}

static cb_value count(cb_scope scope) {
    cb_value next = cb_integer(cb_as_integer(cb_storage_get(scope, "count"), 0) + 1);
    cb_storage_set(scope, "count", next);
    return next;
}

// Turns stone into paper that holds all that it can find out.
static bool report(cb_slots slots, cb_craft *craft) {
    int slot = cb_find(slots, "base:stone");
    if (slot < 0) return false;
    printf("reporting on slot %d\n", slot);
    cb_storage_set(CB_MOD, "scratch", cb_integer(1));
    cb_storage_remove(CB_MOD, "scratch");
    cb_timer_start(CB_MACHINE, "ring", 5);
    cb_timer_start(CB_MOD, "ring", 1);
    cb_timer_cancel(CB_MOD, "ring");

    cb_result call = cb_call("base:absent", cb_map({"tour:x", cb_integer(1)}));
    // Before the keys are listed: C leaves the order within an initialiser open.
    cb_value mod_count = count(CB_MOD), machine_count = count(CB_MACHINE);
    cb_value facts = cb_list(
        cb_text(cb_mod_id()),
        or_false(cb_text(cb_mod_version("base"))),
        or_false(cb_text(cb_mod_version("absent"))),
        or_false(cb_setting("nested")),
        or_false(cb_asset("greeting.txt")),
        or_false(cb_asset("absent")),
        number_or_false(cb_max_stack("jar")),
        number_or_false(cb_max_damage("absent")),
        cb_flag(cb_has_tag("saw", "#tools")),
        texts(cb_tag_items("tools")),
        or_false(cb_property("creature", "elk", "legs")),
        or_false(cb_parameter("tier")),
        cb_integer(cb_random(1000)),
        call.error ? cb_text(call.error) : call.answer,
        mod_count,
        machine_count,
        texts(cb_storage_keys(CB_MACHINE, "c")),
        situation());
    cb_consume(craft, slot, 1);
    cb_produce_stack(craft, (cb_stack){"base:paper", 1, cb_with(slots.at[slot].data, "tour:facts", facts)});
    craft->ticks = 2;
    return true;
}

static cb_amendment amend(const char *recipe, cb_slots slots, cb_craft planned) {
    if (cb_find(slots, "base:salt") >= 0) {
        cb_value arguments = cb_map({"recipe", cb_text(recipe)}, {"most", cb_integer(0)});
        return cb_refuse(cb_phrase(cb_format("no salt in %s", recipe), "no-salt", arguments));
    }
    int coal = cb_find(slots, "base:coal");
    if (coal < 0) return cb_keep();
    cb_consume(&planned, coal, 1);
    cb_produce(&planned, "base:torch", 1);
    return cb_replace(planned);
}

static cb_value level(const char *name) {
    const cb_level *tank = cb_tank_get(name);
    if (!tank) return cb_flag(false);
    return cb_list(cb_text(tank->kind), cb_integer(tank->capacity), or_false(cb_text(tank->id)), cb_integer(tank->amount),
                   cb_integer(tank->room));
}

static cb_value group(const char *name) {
    cb_slots slots = cb_slots_of_group(name);
    cb_value *items = cb_alloc(slots.count, sizeof *items);
    for (int slot = 0; slot < slots.count; slot++) items[slot] = or_false(cb_text(slots.at[slot].item));
    return slots.count ? cb_list_of(items, slots.count) : cb_flag(false);
}

// Turns stone into paper that tells of the tanks and the cogs, and water into steam.
static bool pump(cb_slots slots, cb_craft *craft) {
    int slot = cb_find(slots, "base:stone");
    if (slot < 0) return false;
    if (cb_tank_drain("water", 15) < 15) {
        cb_wait("too dry");
        return false;
    }
    uint64_t filled = cb_tank_fill("steam", "steam", 6000000000);
    cb_value facts = cb_list(cb_integer(filled), texts(cb_tank_names()), level("water"), level("steam"), level("absent"),
                             group("cogs"), group("absent"));
    cb_consume(craft, slot, 1);
    cb_produce_stack(craft, (cb_stack){"base:paper", 1, cb_map({"tour:facts", facts})});
    return true;
}

// Lets salt melt only while there is little water.
static cb_amendment gauge(const char *recipe, cb_slots slots, cb_craft planned) {
    (void)slots, (void)planned;
    const cb_level *water = cb_tank_get("water");
    if (cb_is(recipe, "tour:melt") && water && water->amount >= 20) cb_pass();
    return cb_keep();
}

static cb_carry check_inventory(cb_pickup pickup) {
    if (cb_is(pickup.incoming.item, "base:diamond")) return CB_CANNOT_CARRY_MORE;
    bool has_room = pickup.needed <= pickup.capacity + 1 && cb_find(pickup.slots, "saw") >= 0;
    return cb_is(pickup.incoming.item, "base:cake") && has_room ? CB_CAN_CARRY_MORE : CB_CARRY_DEFAULT;
}

static cb_verdict before_craft(const char *recipe, cb_slots slots, cb_craft planned) {
    int filled = 0;
    for (int slot = 0; slot < slots.count; slot++) filled += slots.at[slot].item != NULL;
    return cb_is(recipe, "base:bowl") && filled == 3 && planned.produce[0].count == 4 ? "no bowls" : CB_NO_OBJECTION;
}

static bool is_about(const char *block) { return cb_is(cb_this_block(), block); }
static cb_verdict before_place(void) { return is_about("base:gravel") ? "no gravel" : CB_NO_OBJECTION; }
static cb_verdict before_break(void) { return is_about("base:armor_block") ? "too hard" : CB_NO_OBJECTION; }

static cb_verdict guard(cb_action action) {
    return action == CB_TAKE && is_about("tour:crate") ? "sealed" : CB_NO_OBJECTION;
}

static void after_craft(const char *recipe, cb_slots produced) {
    cb_value first = produced.count > 0 ? cb_text(produced.at[0].item) : cb_flag(false);
    cb_storage_set(CB_MOD, "crafted", cb_list(or_false(cb_text(recipe)), first));
}

static void after_place(void) { cb_storage_set(CB_MOD, "placed", situation()); }
static void after_break(void) { cb_storage_set(CB_MOD, "broken", situation()); }
static void ring(void) { cb_storage_set(CB_MACHINE, "rang", situation()); }
static void ten(void) { cb_storage_set(CB_MOD, "ten", cb_integer(cb_tick())); }
static cb_value echo(cb_value arguments) { return cb_map({"tour:echo", arguments}); }

static void migrate(const char *previous) {
    cb_storage_set(cb_this_block() ? CB_MACHINE : CB_MOD, "from", cb_text(previous));
}

static cb_carry check_inventory_again(cb_pickup pickup) {
    if (cb_is(pickup.incoming.item, "base:diamond")) return CB_CAN_CARRY_MORE;
    return cb_is(pickup.incoming.item, "base:quartz") ? CB_CANNOT_CARRY_MORE : CB_CARRY_DEFAULT;
}

static cb_verdict before_place_again(void) {
    return is_about("base:gravel") || is_about("base:chest") ? "second thoughts" : CB_NO_OBJECTION;
}

static cb_value is_stored(cb_scope scope, const char *key) { return cb_flag(cb_storage_get(scope, key).kind != CB_NONE); }
static void after_break_again(void) { cb_storage_set(CB_MOD, "second", is_stored(CB_MOD, "broken")); }
static void ring_again(void) { cb_storage_set(CB_MOD, "rang", is_stored(CB_MACHINE, "rang")); }

static void four(void) {
    assert(cb_is(cb_called(), "ten"));
    cb_storage_set(CB_MOD, "four", cb_integer(cb_tick()));
}

static cb_value echo_again(cb_value arguments) {
    (void)arguments;
    return cb_map({"tour:second", cb_flag(true)});
}

// Second functions for hooks, timers and an event. They run after the first ones.
static void subscribe_again(void) {
    cb_check_inventory(check_inventory_again);
    cb_before_place(before_place_again);
    cb_after_break(after_break_again);
    cb_on_timer("ring", ring_again);
    cb_every(4, "ten", four);
    cb_on_event("base:player_joined", echo_again);
}

static cb_verdict not_too_deep(void) { return cb_position() && cb_position()->y < 0 ? "too deep" : CB_NO_OBJECTION; }
static void neighbour(cb_face face) { cb_storage_set(CB_MOD, "neighbour", cb_list(cb_text(cb_face_name(face)), situation())); }

// Any item but the wand rings a bell. For the wand it passes, which takes its gift back.
static cb_outcome ring_bell(cb_item_use use) {
    const char *error = cb_give(cb_in_inventory(), cb_stack_of("base:gold_nugget"));
    if (error) return cb_outcome_refuse(error);
    if (cb_is_among(use.held.item, CB_IDS("wand"))) return cb_outcome_pass();
    cb_emit("rung", cb_map({"with", cb_text(use.held.item)}));
    return cb_outcome_done("");
}

static cb_outcome wave(cb_item_use use) {
    if (use.face == CB_NO_FACE) return cb_outcome_refuse("touch a face");
    return cb_outcome_done(cb_format("%u %s from slot %d on %s", use.held.count, use.held.item, use.slot, cb_face_name(use.face)));
}

static cb_value rung(cb_value arguments) {
    cb_storage_set(CB_MOD, "rung", cb_list(arguments, situation()));
    return cb_none();
}

static const char *items(cb_slots slots) {
    const char *stacks = "";
    for (int slot = 0; slot < slots.count; slot++) {
        cb_stack stack = slots.at[slot];
        if (stack.item) stacks = cb_format("%s%s%d=%u %s", stacks, *stacks ? " " : "", slot, stack.count, stack.item);
    }
    return cb_format("%d[%s]", slots.count, stacks);
}

static cb_outcome survey(cb_strings words) {
    if (words.count == 1 && cb_is(words.at[0], "badly")) CB_FAIL("it fails on purpose");
    const cb_point *at = cb_position();
    if (!at) return cb_outcome_refuse("point at something");
    const cb_slots *inventory = cb_inventory();
    if (!inventory) return cb_outcome_refuse("no inventory");
    const char *text = "";
    for (size_t i = 0; i < words.count; i++) text = cb_format("%s%s%s", text, i ? "+" : "", words.at[i]);
    text = cb_format("%s; %s", text, items(*inventory));
    const cb_placed_block *block = cb_block_at(*at);
    if (block) text = cb_format("%s; %s %s %s", text, block->id, cb_face_name(block->facing), block->is_own ? "true" : "false");
    const cb_contents *contents = cb_contents_at(*at);
    if (!contents) return cb_outcome_done(text);
    text = cb_format("%s; %s; %s", text, items(contents->inputs), items(contents->outputs));
    for (size_t i = 0; i < contents->slot_group_count; i++) {
        text = cb_format("%s; %s %s", text, contents->slot_groups[i].name, items(contents->slot_groups[i].slots));
    }
    for (size_t i = 0; i < contents->tank_count; i++) {
        cb_named_level tank = contents->tanks[i];
        text = cb_format("%s; %s %" PRIu64 "/%" PRIu64, text, tank.name, tank.level.amount, tank.level.capacity);
    }
    return cb_outcome_done(text);
}

// For a still with water in it, a vat to its east, and a bell in the first slot of the inventory.
static cb_outcome shuffle(cb_strings words) {
    (void)words;
    if (!cb_position()) return cb_outcome_refuse("point at a still");
    cb_point still = *cb_position(), vat = cb_step(still, CB_EAST), above = cb_step(still, CB_UP);
    const char *error = cb_give(cb_in_inventory(), cb_stack_of("base:cake"));
    cb_undo();
    if (!error) error = cb_give(cb_in_inventory(), (cb_stack){"base:stick", 5, cb_map({"mark", cb_flag(true)})});
    if (error) return cb_outcome_refuse(error);
    cb_moved moved = cb_move_items(cb_in_inventory(), cb_in_slot(still, 0), 3, "base:stick");
    if (moved.error) return cb_outcome_refuse(moved.error);
    cb_taken taken = cb_take_items(cb_in_slot(still, 0), 1, NULL);
    if (taken.error) return cb_outcome_refuse(taken.error);
    cb_moved poured = cb_move_amount(still, vat, "base:water", 7);
    error = poured.error;
    if (!error) error = cb_turn_block(still, cb_opposite(CB_WEST));
    if (!error) error = cb_place_block(cb_in_inventory_slot(0), "bell", above, CB_DOWN);
    if (!error) error = cb_break_block(vat, cb_in_inventory());
    if (error) return cb_outcome_refuse(error);
    const char *refusal = cb_give(cb_in_block(vat), cb_stack_of("base:stick"));
    cb_storage_set(CB_MOD, "shuffled", cb_list(taken.stacks.at[0].data, or_false(cb_text(refusal))));
    return cb_outcome_done(cb_format("moved %" PRIu64 ", poured %" PRIu64, moved.amount, poured.amount));
}

static cb_result answer(const char *caller, cb_value arguments) {
    if (arguments.length == 0) return (cb_result){.error = "nothing to echo"};
    return (cb_result){.answer = cb_map({"base:text", cb_text(caller)}, {"echo", arguments})};
}

// The part that reads and changes the world, and that other mods and players call.
static void subscribe_to_acts(void) {
    cb_item("wand");
    cb_block("bell");
    cb_before_place_for(CB_IDS("bell", "#base:planks"), not_too_deep);
    cb_on_neighbour(CB_IDS("bell", "#base:planks"), neighbour);
    cb_on_use(NULL, CB_IDS("bell"), ring_bell);
    cb_on_use(CB_IDS("wand"), NULL, wave);
    cb_declare_event("rung");
    cb_on_event("rung", rung);
    cb_command("survey", "Lists what is here", survey);
    cb_command("shuffle", "Makes every kind of request", shuffle);
    cb_offer("echo", answer);
}

void cb_init(void) {
    define();
    define_works();
    define_sieve();
    cb_check_inventory(check_inventory);
    cb_before_craft(before_craft);
    cb_before_place(before_place);
    cb_before_break(before_break);
    cb_access(guard);
    cb_after_craft(after_craft);
    cb_after_place(after_place);
    cb_after_break(after_break);
    cb_on_timer("ring", ring);
    cb_every(10, "ten", ten);
    cb_on_event("base:player_joined", echo);
    cb_on_migrate(migrate);
    subscribe_again();
    cb_example(cb_processor("report", report), CB_INPUTS({"2 base:stone | #base:logs"}),
               CB_YIELDS(cb_chance(0.5, cb_just(cb_stack_of("base:paper")))));
    cb_handler("amend", amend);
    cb_processor("pump", pump);
    cb_handler("gauge", gauge);
    subscribe_to_acts();
}
