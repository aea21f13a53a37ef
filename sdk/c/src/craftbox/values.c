// Values, stacks and crafts, as a mod makes and reads them.

// ---- Values ----

cb_value cb_none(void) { return (cb_value){.kind = CB_NONE}; }
cb_value cb_flag(bool flag) { return (cb_value){.kind = CB_FLAG, .flag = flag}; }
cb_value cb_integer(int64_t integer) { return (cb_value){.kind = CB_INTEGER, .integer = integer}; }
cb_value cb_float(double real) { return (cb_value){.kind = CB_FLOAT, .real = real}; }

cb_value cb_text(const char *text) {
    return text ? (cb_value){CB_TEXT, strlen(text), .text = copy_text(text)} : cb_none();
}

cb_value cb_bytes(const void *bytes, size_t length) {
    return (cb_value){CB_BYTES, length, .bytes = (uint8_t *)copy_bytes(bytes, length)};
}

cb_value cb_list_of(const cb_value *values, size_t length) {
    return (cb_value){CB_LIST, length, .list = copy_array(values, length, sizeof *values, length)};
}

cb_value cb_map_of(const cb_pair *pairs, size_t length) {
    cb_pair *copy = cb_alloc(length, sizeof *copy);
    for (size_t i = 0; i < length; i++) copy[i] = (cb_pair){copy_text(pairs[i].key), pairs[i].value};
    return (cb_value){CB_MAP, length, .map = copy};
}

static size_t pair_count(cb_value map) {
    if (map.kind != CB_MAP && map.kind != CB_NONE) MISUSE("a map is needed here: make one with cb_map or cb_with");
    return map.kind == CB_MAP ? map.length : 0;
}

cb_value cb_get(cb_value map, const char *key) {
    for (size_t i = 0; map.kind == CB_MAP && i < map.length; i++) {
        if (cb_is(map.map[i].key, key)) return map.map[i].value;
    }
    return cb_none();
}

cb_value cb_with(cb_value map, const char *key, cb_value value) {
    size_t count = pair_count(map), length = 0;
    cb_pair *pairs = cb_alloc(count + 1, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        if (!cb_is(map.map[i].key, key)) pairs[length++] = map.map[i];
    }
    if (value.kind != CB_NONE) pairs[length++] = (cb_pair){copy_text(key), value};
    return (cb_value){CB_MAP, length, .map = pairs};
}

bool cb_as_flag(cb_value value, bool otherwise) { return value.kind == CB_FLAG ? value.flag : otherwise; }
int64_t cb_as_integer(cb_value value, int64_t otherwise) { return value.kind == CB_INTEGER ? value.integer : otherwise; }
double cb_as_float(cb_value value, double otherwise) { return value.kind == CB_FLOAT ? value.real : otherwise; }
const char *cb_as_text(cb_value value, const char *otherwise) { return value.kind == CB_TEXT ? value.text : otherwise; }

// ---- Stacks and crafts ----

cb_stack cb_stack_of(const char *text) {
    cb_stack stack = {0};
    stack.item = split_count(text, &stack.count);
    return stack;
}

uint32_t cb_damage(cb_stack stack) {
    int64_t damage = cb_as_integer(cb_get(stack.data, DAMAGE_KEY), 0);
    return damage < 0 ? 0 : damage > UINT32_MAX ? UINT32_MAX : damage;
}

cb_stack cb_with_damage(cb_stack stack, uint32_t damage) {
    stack.data = cb_with(stack.data, DAMAGE_KEY, damage ? cb_integer(damage) : cb_none());
    return stack;
}

static const char *qualified(const char *id) {
    return !id || strchr(id, ':') ? id : cb_format("%s:%s", cb_mod_id(), id);
}

int cb_find(cb_slots slots, const char *item) {
    item = qualified(item);
    for (int slot = 0; slot < slots.count; slot++) {
        if (cb_is(slots.at[slot].item, item)) return slot;
    }
    return -1;
}

static void *with_room_for_one(void *array, size_t count, size_t size, size_t *room) {
    if (count < *room) return array;
    *room = count * 2 + 2;
    return copy_array(array, count, size, *room);
}

void cb_consume(cb_craft *craft, int slot, uint32_t count) {
    if (slot < 0) MISUSE("cb_consume was given slot %d; cb_find gives -1 when it finds nothing", slot);
    craft->consume = with_room_for_one(craft->consume, craft->consume_count, sizeof(cb_take), &craft->consume_room);
    craft->consume[craft->consume_count++] = (cb_take){slot, count};
}

void cb_produce_stack(cb_craft *craft, cb_stack stack) {
    stack.item = copy_text(stack.item);
    craft->produce = with_room_for_one(craft->produce, craft->produce_count, sizeof stack, &craft->produce_room);
    craft->produce[craft->produce_count++] = stack;
}

void cb_produce(cb_craft *craft, const char *item, uint32_t count) {
    cb_produce_stack(craft, (cb_stack){.item = item, .count = count});
}

cb_amendment cb_keep(void) { return (cb_amendment){.kind = CB_KEEP}; }
cb_amendment cb_replace(cb_craft craft) { return (cb_amendment){.kind = CB_REPLACE, .craft = craft}; }
cb_amendment cb_refuse(const char *reason) { return (cb_amendment){.kind = CB_REFUSE, .reason = copy_text(reason)}; }

// ---- Phrases ----

// Divides the parts, as the WIT's `verdict` describes.
enum { SEPARATOR = 0x1f };

static const char *without_separators(const char *text) {
    char *copy = copy_text(text);
    for (char *found = copy; (found = strchr(found, SEPARATOR));) *found = ' ';
    return copy;
}

static const char *as_argument(cb_pair pair) {
    switch (pair.value.kind) {
    case CB_TEXT: return cb_format("%s=%s", pair.key, pair.value.text);
    case CB_INTEGER: return cb_format("%s=%lld", pair.key, (long long)pair.value.integer);
    case CB_FLOAT: return cb_format("%s=%.15g", pair.key, pair.value.real);
    default: MISUSE("the argument `%s` of a phrase must be a text or a number", pair.key);
    }
}

const char *cb_phrase(const char *text, const char *key, cb_value arguments) {
    const char *phrase = cb_format("%s%c%s", without_separators(text), SEPARATOR, without_separators(key));
    for (size_t i = 0; i < pair_count(arguments); i++) {
        phrase = cb_format("%s%c%s", phrase, SEPARATOR, without_separators(as_argument(arguments.map[i])));
    }
    return phrase;
}
