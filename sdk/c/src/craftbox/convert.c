// Between the SDK's types and the bindings'.

// ---- From the host ----

// Frees a string's or list's own memory. An empty one has none.
#define RELEASE(list) ((list).len ? free((list).ptr) : (void)0)

static const char *lift_string(guest_string_t string) {
    const char *text = copy_bytes(string.ptr, string.len);
    RELEASE(string);
    return text;
}

static cb_strings lift_strings(guest_list_string_t strings) {
    const char **at = cb_alloc(strings.len + 1, sizeof *at);
    for (size_t i = 0; i < strings.len; i++) at[i] = lift_string(strings.ptr[i]);
    RELEASE(strings);
    return (cb_strings){at, strings.len};
}

static cb_value lift_bytes(guest_list_u8_t bytes) {
    cb_value value = cb_bytes(bytes.ptr, bytes.len);
    RELEASE(bytes);
    return value;
}

// Reads one node and all that it holds.
static cb_pair read_node(TYPE(node) **next) {
    TYPE(node) *node = (*next)++;
    TYPE(content) content = node->content;
    const char *key = lift_string(node->key);
    switch (content.tag) {
    case CONTENT(FLAG): return (cb_pair){key, cb_flag(content.val.flag)};
    case CONTENT(INTEGER): return (cb_pair){key, cb_integer(content.val.integer)};
    case CONTENT(FLOAT): return (cb_pair){key, cb_float(content.val.float_)};
    case CONTENT(TEXT): return (cb_pair){key, {CB_TEXT, content.val.text.len, .text = lift_string(content.val.text)}};
    case CONTENT(BYTES): return (cb_pair){key, lift_bytes(content.val.bytes)};
    case CONTENT(LIST): {
        cb_value *list = cb_alloc(content.val.list, sizeof *list);
        for (size_t i = 0; i < content.val.list; i++) list[i] = read_node(next).value;
        return (cb_pair){key, {CB_LIST, content.val.list, .list = list}};
    }
    default: {
        cb_pair *map = cb_alloc(content.val.map, sizeof *map);
        for (size_t i = 0; i < content.val.map; i++) map[i] = read_node(next);
        return (cb_pair){key, {CB_MAP, content.val.map, .map = map}};
    }
    }
}

static cb_value lift_value(TYPE(value) nodes) {
    TYPE(node) *next = nodes.ptr;
    cb_value value = read_node(&next).value;
    RELEASE(nodes);
    return value;
}

static cb_value lift_data(TYPE(data) nodes) {
    cb_pair *map = cb_alloc(nodes.len, sizeof *map);
    size_t length = 0;
    for (TYPE(node) *next = nodes.ptr; next < nodes.ptr + nodes.len;) map[length++] = read_node(&next);
    RELEASE(nodes);
    return (cb_value){CB_MAP, length, .map = map};
}

static cb_stack lift_stack(TYPE(stack) stack) {
    return (cb_stack){lift_string(stack.item), stack.count, lift_data(stack.data)};
}

static cb_stack *lift_stacks(TYPE(stack) *stacks, size_t count) {
    cb_stack *lifted = cb_alloc(count, sizeof *lifted);
    for (size_t i = 0; i < count; i++) lifted[i] = lift_stack(stacks[i]);
    if (count) free(stacks);
    return lifted;
}

// The bindings declare this list's type anew for each interface, hence the macro.
#define LIFT_SLOTS(list)                                                    \
    ({                                                                      \
        cb_stack *at = cb_alloc((list).len, sizeof *at);                    \
        for (size_t i = 0; i < (list).len; i++) {                           \
            if ((list).ptr[i].is_some) at[i] = lift_stack((list).ptr[i].val); \
        }                                                                   \
        RELEASE(list);                                                      \
        (cb_slots){at, (list).len};                                         \
    })

static cb_craft lift_craft(TYPE(craft) craft) {
    cb_craft lifted = {.produce_count = craft.produce.len, .ticks = craft.ticks};
    lifted.produce = lift_stacks(craft.produce.ptr, craft.produce.len);
    lifted.consume = cb_alloc(craft.consume.len, sizeof(cb_take));
    for (size_t i = 0; i < craft.consume.len; i++) {
        lifted.consume[lifted.consume_count++] = (cb_take){craft.consume.ptr[i].slot, craft.consume.ptr[i].count};
    }
    RELEASE(craft.consume);
    return lifted;
}

static cb_level lift_level(craftbox_mods_tanks_level_t level) {
    const char *id = level.id.is_some ? lift_string(level.id.val) : NULL;
    return (cb_level){lift_string(level.kind), level.capacity, id, level.amount, level.room};
}

static const cb_identity *lift_identity(bool (*ask)(TYPE(identity) *)) {
    TYPE(identity) who;
    if (!ask(&who)) return NULL;
    cb_identity *identity = cb_alloc(1, sizeof *identity);
    *identity = (cb_identity){who.id, lift_string(who.name), who.faction.is_some ? lift_string(who.faction.val) : NULL};
    return identity;
}

// ---- To the host ----

static uint8_t *lower_bytes(allocator *allocate, const void *bytes, size_t length) {
    return length ? memcpy(allocate(length, 1), bytes, length) : NULL;
}

static guest_string_t lower_string(allocator *allocate, const char *text) {
    size_t length = length_of(text);
    return (guest_string_t){lower_bytes(allocate, text, length), length};
}

static size_t count_nodes(cb_value value) {
    size_t count = 1;
    for (size_t i = 0; value.kind == CB_LIST && i < value.length; i++) count += count_nodes(value.list[i]);
    for (size_t i = 0; value.kind == CB_MAP && i < value.length; i++) count += count_nodes(value.map[i].value);
    return count;
}

static void write_node(allocator *allocate, TYPE(node) **next, const char *key, cb_value value) {
    TYPE(node) *node = (*next)++;
    node->key = lower_string(allocate, key);
    TYPE(content) *content = &node->content;
    size_t length = value.length;
    switch (value.kind) {
    case CB_FLAG: *content = (TYPE(content)){CONTENT(FLAG), {.flag = value.flag}}; break;
    case CB_INTEGER: *content = (TYPE(content)){CONTENT(INTEGER), {.integer = value.integer}}; break;
    case CB_FLOAT: *content = (TYPE(content)){CONTENT(FLOAT), {.float_ = value.real}}; break;
    case CB_TEXT:
        *content = (TYPE(content)){CONTENT(TEXT), {.text = {lower_bytes(allocate, value.text, length), length}}};
        break;
    case CB_BYTES:
        *content = (TYPE(content)){CONTENT(BYTES), {.bytes = {lower_bytes(allocate, value.bytes, length), length}}};
        break;
    case CB_LIST:
        *content = (TYPE(content)){CONTENT(LIST), {.list = length}};
        for (size_t i = 0; i < length; i++) write_node(allocate, next, "", value.list[i]);
        break;
    case CB_MAP:
        *content = (TYPE(content)){CONTENT(MAP), {.map = length}};
        for (size_t i = 0; i < length; i++) write_node(allocate, next, value.map[i].key, value.map[i].value);
        break;
    default: MISUSE("a list or map cannot hold CB_NONE%s", *key ? cb_format(", as at `%s`", key) : "");
    }
}

static TYPE(value) *lower_value(cb_value value) {
    TYPE(value) *nodes = cb_alloc(1, sizeof *nodes);
    nodes->len = count_nodes(value);
    TYPE(node) *next = nodes->ptr = cb_alloc(nodes->len, sizeof *next);
    write_node(cb_alloc, &next, "", value);
    return nodes;
}

static TYPE(data) lower_data(allocator *allocate, cb_value map) {
    size_t pairs = pair_count(map), length = count_nodes(map) - 1;
    TYPE(node) *nodes = allocate(length, sizeof *nodes), *next = nodes;
    for (size_t i = 0; i < pairs; i++) write_node(allocate, &next, map.map[i].key, map.map[i].value);
    return (TYPE(data)){nodes, length};
}

static TYPE(stack) lower_stack(allocator *allocate, cb_stack stack) {
    return (TYPE(stack)){lower_string(allocate, stack.item), stack.count, lower_data(allocate, stack.data)};
}

static TYPE(craft) lower_craft(cb_craft craft) {
    TYPE(take) *takes = heap_alloc(craft.consume_count, sizeof *takes);
    TYPE(stack) *stacks = heap_alloc(craft.produce_count, sizeof *stacks);
    for (size_t i = 0; i < craft.consume_count; i++) takes[i] = (TYPE(take)){craft.consume[i].slot, craft.consume[i].count};
    for (size_t i = 0; i < craft.produce_count; i++) stacks[i] = lower_stack(heap_alloc, craft.produce[i]);
    return (TYPE(craft)){{takes, craft.consume_count}, {stacks, craft.produce_count}, craft.ticks};
}

static REGISTRY(ingredient_t) lower_ingredient(cb_ingredient ingredient) {
    REGISTRY(ingredient_t) lowered = {.data = lower_data(cb_alloc, ingredient.data)};
    if (ingredient.keep && ingredient.wear) MISUSE("the ingredient `%s` has both .keep and .wear", ingredient.items);
    if (ingredient.keep) lowered.usage.tag = CRAFTBOX_MODS_REGISTRY_USAGE_KEEP;
    if (ingredient.wear) lowered.usage = (REGISTRY(usage_t)){CRAFTBOX_MODS_REGISTRY_USAGE_WEAR, {ingredient.wear}};

    char *rest = split_count(ingredient.items ? ingredient.items : "", &lowered.count);
    size_t most = 1;
    for (const char *letter = rest; *letter; letter++) most += *letter == '|';
    lowered.any_of.ptr = cb_alloc(most, sizeof(guest_string_t));
    while (*rest) {
        char *choice = rest;
        rest += strcspn(rest, "|");
        if (*rest) *rest++ = 0;
        lowered.any_of.ptr[lowered.any_of.len++] = view(trim(choice));
    }
    return lowered;
}

static REGISTRY(list_ingredient_t) lower_ingredients(const cb_ingredient *ingredients, size_t count) {
    REGISTRY(ingredient_t) *lowered = cb_alloc(count, sizeof *lowered);
    for (size_t i = 0; i < count; i++) lowered[i] = lower_ingredient(ingredients[i]);
    return (REGISTRY(list_ingredient_t)){lowered, count};
}

static REGISTRY(output_t) lower_yield(cb_yield yield) {
    REGISTRY(weighted_t) *choices = cb_alloc(yield.count, sizeof *choices);
    for (size_t i = 0; i < yield.count; i++) {
        choices[i] = (REGISTRY(weighted_t)){yield.choices[i].weight, lower_stack(cb_alloc, yield.choices[i].stack)};
    }
    return (REGISTRY(output_t)){{choices, yield.count}, yield.chance};
}

#define EACH_ID(id, ids) for (const char *const *id = (ids); id && *id; id++)

static guest_list_string_t lower_ids(const char *const *members) {
    guest_list_string_t list = {0};
    EACH_ID(member, members) list.len++;
    list.ptr = cb_alloc(list.len, sizeof *list.ptr);
    for (size_t i = 0; i < list.len; i++) list.ptr[i] = view(members[i]);
    return list;
}

// A list of strings as an import's argument.
#define STRINGS(ids) ((guest_list_string_t[]){lower_ids(ids)})
