// Asking the host.

const char *cb_mod_id(void) {
    guest_string_t id;
    craftbox_mods_environment_mod_id(&id);
    return lift_string(id);
}

const char *cb_mod_version(const char *id) {
    guest_string_t version;
    return craftbox_mods_environment_mod_version(STRING(id), &version) ? lift_string(version) : NULL;
}

cb_value cb_setting(const char *name) {
    TYPE(value) value;
    return craftbox_mods_environment_setting(STRING(name), &value) ? lift_value(value) : cb_none();
}

cb_value cb_asset(const char *path) {
    guest_list_u8_t bytes;
    return craftbox_mods_environment_asset(STRING(path), &bytes) ? lift_bytes(bytes) : cb_none();
}

int64_t cb_max_stack(const char *item) {
    uint32_t count;
    return craftbox_mods_catalog_max_stack(STRING(item), &count) ? (int64_t)count : -1;
}

int64_t cb_max_damage(const char *item) {
    uint32_t damage;
    return craftbox_mods_catalog_max_damage(STRING(item), &damage) ? (int64_t)damage : -1;
}

bool cb_has_tag(const char *item, const char *tag) {
    // An empty slot's item is in no tag.
    return item && craftbox_mods_catalog_has_tag(STRING(item), STRING(tag));
}

bool cb_is_among(const char *id, const char *const *names) {
    return id && craftbox_mods_catalog_is_among(STRING(id), STRINGS(names));
}

cb_strings cb_tag_items(const char *tag) {
    guest_list_string_t items;
    craftbox_mods_catalog_tag_items(STRING(tag), &items);
    return lift_strings(items);
}

cb_value cb_property(const char *kind, const char *id, const char *name) {
    TYPE(value) value;
    return craftbox_mods_catalog_property(STRING(kind), STRING(id), STRING(name), &value) ? lift_value(value) : cb_none();
}

cb_yield cb_odds(const char *id) {
    craftbox_mods_catalog_list_tuple2_u32_stack_t odds;
    craftbox_mods_catalog_odds(STRING(id), &odds);
    cb_weighted *choices = cb_alloc(odds.len, sizeof *choices);
    for (size_t i = 0; i < odds.len; i++) choices[i] = (cb_weighted){odds.ptr[i].f0, lift_stack(odds.ptr[i].f1)};
    RELEASE(odds);
    return (cb_yield){choices, odds.len, 1};
}

uint64_t cb_tick(void) { return craftbox_mods_context_tick(); }

const char *cb_this_block(void) {
    guest_string_t id;
    return craftbox_mods_context_block(&id) ? lift_string(id) : NULL;
}

const cb_point *cb_position(void) {
    TYPE(position) at;
    if (!craftbox_mods_context_position(&at)) return NULL;
    return copy_array(&(cb_point){at.x, at.y, at.z}, 1, sizeof(cb_point), 1);
}

cb_value cb_parameter(const char *name) {
    TYPE(value) value;
    return craftbox_mods_context_parameter(STRING(name), &value) ? lift_value(value) : cb_none();
}

const cb_identity *cb_actor(void) { return lift_identity(craftbox_mods_context_actor); }
const cb_identity *cb_owner(void) { return lift_identity(craftbox_mods_context_owner); }
const cb_identity *cb_builder(void) { return lift_identity(craftbox_mods_context_builder); }
uint64_t cb_random(uint64_t below) { return craftbox_mods_context_random(below); }

const cb_stack *cb_draw(const cb_weighted *choices, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) total += choices[i].weight;
    if (total == 0) return NULL;
    for (uint64_t roll = cb_random(total); roll >= choices->weight; choices++) roll -= choices->weight;
    return &choices->stack;
}

cb_result cb_call(const char *function, cb_value arguments) {
    TYPE(data) lowered = lower_data(cb_alloc, arguments), answer;
    guest_string_t error;
    if (craftbox_mods_context_call(STRING(function), &lowered, &answer, &error)) {
        return (cb_result){.answer = lift_data(answer)};
    }
    return (cb_result){.error = lift_string(error)};
}

cb_slots cb_slots_of_group(const char *name) {
    craftbox_mods_context_list_option_stack_t slots;
    return craftbox_mods_context_slot_group(STRING(name), &slots) ? LIFT_SLOTS(slots) : (cb_slots){0};
}

void cb_wait(const char *reason) { craftbox_mods_context_wait(STRING(reason)); }
void cb_pass(void) { craftbox_mods_context_pass(); }

cb_strings cb_tank_names(void) {
    guest_list_string_t names;
    craftbox_mods_tanks_names(&names);
    return lift_strings(names);
}

const cb_level *cb_tank_get(const char *name) {
    craftbox_mods_tanks_level_t level;
    if (!craftbox_mods_tanks_get(STRING(name), &level)) return NULL;
    cb_level lifted = lift_level(level);
    return copy_array(&lifted, 1, sizeof lifted, 1);
}

uint64_t cb_tank_drain(const char *name, uint64_t most) { return craftbox_mods_tanks_drain(STRING(name), most); }

uint64_t cb_tank_fill(const char *name, const char *id, uint64_t most) {
    return craftbox_mods_tanks_fill(STRING(name), STRING(id), most);
}

cb_value cb_storage_get(cb_scope scope, const char *key) {
    TYPE(value) value;
    return craftbox_mods_storage_get(scope, STRING(key), &value) ? lift_value(value) : cb_none();
}

void cb_storage_set(cb_scope scope, const char *key, cb_value value) {
    if (value.kind == CB_NONE) cb_storage_remove(scope, key);
    else craftbox_mods_storage_set(scope, STRING(key), lower_value(value));
}

void cb_storage_remove(cb_scope scope, const char *key) { craftbox_mods_storage_remove(scope, STRING(key)); }

cb_strings cb_storage_keys(cb_scope scope, const char *prefix) {
    guest_list_string_t keys;
    craftbox_mods_storage_keys(scope, STRING(prefix), &keys);
    return lift_strings(keys);
}

void cb_timer_start(cb_scope scope, const char *name, uint32_t ticks) {
    craftbox_mods_timers_start(scope, STRING(name), ticks);
}

void cb_timer_cancel(cb_scope scope, const char *name) { craftbox_mods_timers_cancel(scope, STRING(name)); }
