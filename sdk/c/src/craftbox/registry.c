// Registering.

static void describe(REGISTRY(own_entry_t) own, cb_entry_options options) {
    REGISTRY(borrow_entry_t) entry = REGISTRY(borrow_entry)(own);
    if (options.name) REGISTRY(method_entry_name)(entry, STRING(options.name));
    EACH_ID(id, options.renamed_from) REGISTRY(method_entry_renamed_from)(entry, STRING(*id));
    for (size_t i = 0; i < pair_count(options.properties); i++) {
        cb_pair property = options.properties.map[i];
        REGISTRY(method_entry_property)(entry, STRING(property.key), lower_value(property.value));
    }
    if (options.max_stack) REGISTRY(method_entry_max_stack)(entry, options.max_stack);
    if (options.max_damage) REGISTRY(method_entry_max_damage)(entry, options.max_damage);
    if (options.remainder) REGISTRY(method_entry_remainder)(entry, STRING(options.remainder));
    if (options.slots) REGISTRY(method_entry_slots)(entry, options.slots);
    describe_fuel(entry, options.fuel);
    describe_upgrade(entry, options.upgrade);
    EACH_PART(tank, options.tanks) REGISTRY(method_entry_tank)(entry, STRING(tank->name), lower_tank(tank));
    if (options.keeps_contents) REGISTRY(method_entry_keeps_contents)(entry);
    EACH_PART(mover, options.movers) REGISTRY(method_entry_mover)(entry, STRING(mover->name), lower_mover(mover));
    EACH_PART(part, options.faces) REGISTRY(method_entry_faces)(entry, STRING(part->name), STRINGS(part->faces));
    describe_conduit(entry, options.conduit);
    REGISTRY(entry_drop_own)(own);
}

void cb_add_item(const char *id, cb_entry_options options) { describe(REGISTRY(add_item)(STRING(id)), options); }
void cb_add_block(const char *id, cb_entry_options options) { describe(REGISTRY(add_block)(STRING(id)), options); }

void cb_add_entry(const char *kind, const char *id, cb_entry_options options) {
    describe(REGISTRY(add_entry)(STRING(kind), STRING(id)), options);
}

void cb_add_to_tag(const char *id, const char *const *members) {
    guest_list_string_t list = lower_ids(members);
    REGISTRY(add_to_tag)(STRING(id), &list);
}

void cb_add_to_tag_of_kind(const char *kind, const char *id, const char *const *members) {
    guest_list_string_t list = lower_ids(members);
    REGISTRY(add_to_tag_of_kind)(STRING(kind), STRING(id), &list);
}

void cb_category(const char *id, const char *name) { REGISTRY(add_category)(STRING(id), STRING(name)); }

void cb_add_machine(const char *id, cb_machine_options options) {
    REGISTRY(own_machine_t) own = REGISTRY(add_machine)(STRING(id));
    REGISTRY(borrow_machine_t) machine = REGISTRY(borrow_machine)(own);
    if (options.name) REGISTRY(method_machine_name)(machine, STRING(options.name));
    REGISTRY(method_machine_grid)(machine, options.width ? options.width : 1, options.height ? options.height : 1);
    if (options.output_slots) REGISTRY(method_machine_output_slots)(machine, options.output_slots);
    EACH_ID(category, options.categories) REGISTRY(method_machine_category)(machine, STRING(*category));
    if (options.processor) REGISTRY(method_machine_processor)(machine, STRING(options.processor));
    if (options.automatic) REGISTRY(method_machine_automatic)(machine);
    for (size_t i = 0; i < pair_count(options.parameters); i++) {
        cb_pair parameter = options.parameters.map[i];
        REGISTRY(method_machine_parameter)(machine, STRING(parameter.key), lower_value(parameter.value));
    }
    EACH_ID(old, options.renamed_from) REGISTRY(method_machine_renamed_from)(machine, STRING(*old));
    if (options.speed != 0) REGISTRY(method_machine_speed)(machine, options.speed);
    EACH_PART(tank, options.tanks) REGISTRY(method_machine_tank)(machine, STRING(tank->name), lower_tank(tank));
    if (options.keeps_contents) REGISTRY(method_machine_keeps_contents)(machine);
    EACH_PART(group, options.slot_groups) {
        REGISTRY(method_machine_slot_group)(machine, STRING(group->name), lower_slot_group(group));
    }
    EACH_ID(amount, options.draws) REGISTRY(method_machine_draws)(machine, STRING(*amount));
    if (options.handler) REGISTRY(method_machine_handler)(machine, STRING(options.handler));
    EACH_PART(mover, options.movers) REGISTRY(method_machine_mover)(machine, STRING(mover->name), lower_mover(mover));
    EACH_PART(part, options.faces) REGISTRY(method_machine_faces)(machine, STRING(part->name), STRINGS(part->faces));
    REGISTRY(machine_drop_own)(own);
}

cb_yield cb_pool(const cb_weighted *choices, size_t count) {
    cb_weighted *copy = copy_array(choices, count, sizeof *copy, count);
    for (size_t i = 0; i < count; i++) copy[i].stack.item = copy_text(copy[i].stack.item);
    return (cb_yield){copy, count, 1};
}

cb_yield cb_just(cb_stack stack) { return cb_pool(&(cb_weighted){1, stack}, 1); }
cb_yield cb_chance(double chance, cb_yield yield) { return (cb_yield){yield.choices, yield.count, chance}; }

// The author never says when a recipe or processor is complete, so its handle is never dropped.
#define RECIPE(recipe) ((REGISTRY(borrow_recipe_t)){(recipe).handle})

cb_recipe_ref cb_add_recipe(const char *id, const char *category, cb_structure structure, cb_recipe_options options) {
    cb_recipe_ref recipe = {REGISTRY(add_recipe)(STRING(id), STRING(category), structure).__handle};
    if (options.ticks) REGISTRY(method_recipe_ticks)(RECIPE(recipe), options.ticks);
    if (options.priority) REGISTRY(method_recipe_priority)(RECIPE(recipe), options.priority);
    if (options.mirrored) REGISTRY(method_recipe_mirrored)(RECIPE(recipe));
    if (options.guide_only) REGISTRY(method_recipe_guide_only)(RECIPE(recipe));
    if (options.handler) REGISTRY(method_recipe_handler)(RECIPE(recipe), STRING(options.handler));
    EACH_ID(amount, options.needs) REGISTRY(method_recipe_needs)(RECIPE(recipe), STRING(*amount));
    EACH_ID(amount, options.draws) REGISTRY(method_recipe_draws)(RECIPE(recipe), STRING(*amount));
    EACH_ID(amount, options.yields) REGISTRY(method_recipe_yields)(RECIPE(recipe), STRING(*amount));
    EACH_ID(amount, options.gives) REGISTRY(method_recipe_gives)(RECIPE(recipe), STRING(*amount));
    EACH_ID(amount, options.catalysts) REGISTRY(method_recipe_catalyst)(RECIPE(recipe), STRING(*amount));
    if (options.fixed_yield) REGISTRY(method_recipe_fixed_yield)(RECIPE(recipe));
    if (options.closed) REGISTRY(method_recipe_closed)(RECIPE(recipe));
    if (options.without_inputs) REGISTRY(method_recipe_without_inputs)(RECIPE(recipe));
    if (options.without_outputs) REGISTRY(method_recipe_without_outputs)(RECIPE(recipe));
    for (size_t i = 0; i < pair_count(options.properties); i++) {
        cb_pair property = options.properties.map[i];
        REGISTRY(method_recipe_property)(RECIPE(recipe), STRING(property.key), lower_value(property.value));
    }
    if (options.for_each) REGISTRY(method_recipe_for_each)(RECIPE(recipe), STRING(options.for_each));
    EACH_ID(old, options.renamed_from) REGISTRY(method_recipe_renamed_from)(RECIPE(recipe), STRING(*old));
    return recipe;
}

void cb_add_row(cb_recipe_ref recipe, const cb_ingredient *cells, size_t count) {
    REGISTRY(list_ingredient_t) row = lower_ingredients(cells, count);
    REGISTRY(method_recipe_row)(RECIPE(recipe), &row);
}

void cb_output_yield(cb_recipe_ref recipe, cb_yield yield) {
    REGISTRY(output_t) output = lower_yield(yield);
    REGISTRY(method_recipe_output)(RECIPE(recipe), &output);
}

void cb_output(cb_recipe_ref recipe, const char *stack) { cb_output_yield(recipe, cb_just(cb_stack_of(stack))); }

void cb_data_from(cb_recipe_ref recipe, uint32_t ingredient) {
    REGISTRY(method_recipe_data_from)(RECIPE(recipe), ingredient);
}

#define EDIT(edit) ((REGISTRY(borrow_recipe_edit_t)){(edit).handle})

cb_edit_ref cb_add_recipe_edit(cb_selector selector) {
    cb_edit_ref edit = {REGISTRY(edit_recipes)().__handle};
    EACH_ID(id, selector.ids) REGISTRY(method_recipe_edit_with_id)(EDIT(edit), STRING(*id));
    EACH_ID(id, selector.mods) REGISTRY(method_recipe_edit_with_mod)(EDIT(edit), STRING(*id));
    EACH_ID(id, selector.categories) REGISTRY(method_recipe_edit_with_category)(EDIT(edit), STRING(*id));
    EACH_ID(id, selector.inputs) REGISTRY(method_recipe_edit_with_input)(EDIT(edit), STRING(*id));
    EACH_ID(id, selector.outputs) REGISTRY(method_recipe_edit_with_output)(EDIT(edit), STRING(*id));
    return edit;
}

void cb_remove_recipes(cb_edit_ref edit) { REGISTRY(method_recipe_edit_remove)(EDIT(edit)); }

void cb_replace_input(cb_edit_ref edit, const char *old, const char *replacement) {
    REGISTRY(method_recipe_edit_replace_input)(EDIT(edit), STRING(old), STRING(replacement));
}

void cb_replace_output(cb_edit_ref edit, const char *old, const char *replacement) {
    REGISTRY(method_recipe_edit_replace_output)(EDIT(edit), STRING(old), STRING(replacement));
}

void cb_set_weight(cb_edit_ref edit, const char *item, uint32_t weight) {
    REGISTRY(method_recipe_edit_set_weight)(EDIT(edit), STRING(item), weight);
}

void cb_set_chance(cb_edit_ref edit, const char *item, double chance) {
    REGISTRY(method_recipe_edit_set_chance)(EDIT(edit), STRING(item), chance);
}

void cb_set_ticks(cb_edit_ref edit, uint32_t ticks) { REGISTRY(method_recipe_edit_set_ticks)(EDIT(edit), ticks); }

void cb_add_need(cb_edit_ref edit, const char *amount) {
    REGISTRY(method_recipe_edit_add_need)(EDIT(edit), STRING(amount));
}

void cb_add_draw(cb_edit_ref edit, const char *amount) {
    REGISTRY(method_recipe_edit_add_draw)(EDIT(edit), STRING(amount));
}

void cb_add_yield(cb_edit_ref edit, const char *amount) {
    REGISTRY(method_recipe_edit_add_yield)(EDIT(edit), STRING(amount));
}

void cb_add_give(cb_edit_ref edit, const char *amount) {
    REGISTRY(method_recipe_edit_add_give)(EDIT(edit), STRING(amount));
}

void cb_remove_amount(cb_edit_ref edit, const char *id) {
    REGISTRY(method_recipe_edit_remove_amount)(EDIT(edit), STRING(id));
}

void cb_replace_amount(cb_edit_ref edit, const char *old, const char *replacement) {
    REGISTRY(method_recipe_edit_replace_amount)(EDIT(edit), STRING(old), STRING(replacement));
}

void cb_set_closed(cb_edit_ref edit, bool closed) { REGISTRY(method_recipe_edit_set_closed)(EDIT(edit), closed); }

void cb_add_item_edit(const char *id, cb_entry_options options) { describe(REGISTRY(edit_item)(STRING(id)), options); }

void cb_add_tag_edit(const char *id, const char *const *removed) {
    guest_list_string_t list = lower_ids(removed);
    REGISTRY(remove_from_tag)(STRING(id), &list);
}

void cb_add_to_machine(const char *machine, const char *category) {
    REGISTRY(add_to_machine)(STRING(machine), STRING(category));
}

void cb_add_machine_tank(const char *machine, cb_tank tank) {
    REGISTRY(add_machine_tank)(STRING(machine), STRING(tank.name), lower_tank(&tank));
}

void cb_add_machine_draw(const char *machine, const char *amount) { REGISTRY(add_machine_draw)(STRING(machine), STRING(amount)); }
void cb_set_machine_speed(const char *machine, double speed) { REGISTRY(set_machine_speed)(STRING(machine), speed); }

void cb_set_machine_handler(const char *machine, const char *handler) {
    REGISTRY(set_machine_handler)(STRING(machine), STRING(handler));
}

void cb_set_odds(const char *odds, const char *item, uint32_t weight) {
    REGISTRY(set_odds)(STRING(odds), STRING(item), weight);
}

void cb_rename_category(const char *former, const char *present) {
    REGISTRY(rename_category)(STRING(former), STRING(present));
}

void cb_rename_tag(const char *former, const char *present) { REGISTRY(rename_tag)(STRING(former), STRING(present)); }

void cb_rename_data_key(const char *former, const char *present) {
    REGISTRY(rename_data_key)(STRING(former), STRING(present));
}

cb_processor_ref cb_processor(const char *name, bool (*plan)(cb_slots, cb_craft *)) {
    add_callback(&processors, name)->plan = plan;
    return (cb_processor_ref){REGISTRY(add_processor)(STRING(name)).__handle};
}

void cb_example(cb_processor_ref processor, const cb_ingredient *inputs, size_t input_count, const cb_yield *yields,
                size_t yield_count) {
    REGISTRY(list_ingredient_t) ingredients = lower_ingredients(inputs, input_count);
    REGISTRY(list_output_t) outputs = {cb_alloc(yield_count, sizeof *outputs.ptr), yield_count};
    for (size_t i = 0; i < yield_count; i++) outputs.ptr[i] = lower_yield(yields[i]);
    REGISTRY(method_processor_example)((REGISTRY(borrow_processor_t)){processor.handle}, &ingredients, &outputs);
}

void cb_add_odds(cb_processor_ref processor, const char *id, const cb_ingredient *inputs, size_t input_count,
                 const cb_weighted *choices, size_t choice_count) {
    REGISTRY(list_ingredient_t) ingredients = lower_ingredients(inputs, input_count);
    REGISTRY(output_t) pool = lower_yield((cb_yield){choices, choice_count, 1});
    REGISTRY(method_processor_odds)((REGISTRY(borrow_processor_t)){processor.handle}, STRING(id), &ingredients, &pool.choices);
}

void cb_handler(const char *name, cb_amendment (*amend)(const char *, cb_slots, cb_craft)) {
    add_callback(&handlers, name)->amend = amend;
    REGISTRY(add_handler)(STRING(name));
}
