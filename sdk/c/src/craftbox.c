// The SDK, over the bindings that are generated from the WIT. Its enums are in the WIT's order.
//
// What the host gives is from `malloc`: `lift_*` moves it to the arena and frees it. What the host
// is given, `lower_*` builds in the arena, or with `malloc` for an export's answer, which the
// bindings free once the host has read it.

#include "craftbox.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "guest.h"

#define TYPE(name) craftbox_mods_types_##name##_t
#define REGISTRY(name) craftbox_mods_registry_##name
#define EXPORT(name) exports_craftbox_mods_##name
#define CONTENT(name) CRAFTBOX_MODS_TYPES_CONTENT_##name
#define DAMAGE_KEY "craftbox:damage"

// ---- Failure ----

void cb_fail_at(const char *file, int line, const char *format, ...) {
    fflush(stdout);
    if (file) fprintf(stderr, "%s:%d: ", strncmp(file, "./", 2) ? file : file + 2, line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fflush(stderr);
    __builtin_trap();
}

// A line in here would tell the author nothing; the fault's backtrace has their function.
#define MISUSE(...) cb_fail_at(NULL, 0, __VA_ARGS__)

// In place of libc's, which would lose a line that `printf` has begun.
_Noreturn void __assert_fail(const char *condition, const char *file, int line, const char *function) {
    cb_fail_at(file, line, "assertion failed in %s: %s", function, condition);
}

// ---- The arena ----

typedef struct chunk {
    struct chunk *previous;
    size_t size, used;
    _Alignas(max_align_t) char bytes[];
} chunk;

enum { CHUNK_SIZE = 16 * 1024, ALIGNMENT = _Alignof(max_align_t) };

static chunk *arena;

typedef void *allocator(size_t count, size_t size);

// The bindings do not free an empty list, so none is allocated.
static void *heap_alloc(size_t count, size_t size) {
    if (count == 0) return NULL;
    void *memory = calloc(count, size);
    if (!memory) MISUSE("out of memory");
    return memory;
}

void *cb_alloc(size_t count, size_t size) {
    uint64_t wanted = (uint64_t)count * size;
    if (wanted > SIZE_MAX / 2) MISUSE("out of memory: %zu times %zu bytes", count, size);
    size_t bytes = (wanted + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena || arena->size - arena->used < bytes) {
        size_t room = bytes > CHUNK_SIZE ? bytes : CHUNK_SIZE;
        chunk *added = malloc(sizeof(chunk) + room);
        if (!added) MISUSE("out of memory");
        *added = (chunk){arena, room, 0};
        arena = added;
    }
    arena->used += bytes;
    return memset(arena->bytes + arena->used - bytes, 0, bytes);
}

static const char *called;

// Ends every export. One chunk stays, as most calls need no more.
static void finish(void) {
    fflush(stdout);
    fflush(stderr);
    called = NULL;
    while (arena && (arena->previous || arena->size > CHUNK_SIZE)) {
        chunk *previous = arena->previous;
        free(arena);
        arena = previous;
    }
    if (arena) arena->used = 0;
}

static void *copy_array(const void *source, size_t count, size_t size, size_t room) {
    void *copy = cb_alloc(room, size);
    return count ? memcpy(copy, source, count * size) : copy;
}

static char *copy_bytes(const void *bytes, size_t length) { return copy_array(bytes, length, 1, length + 1); }

// ---- Text ----

static size_t length_of(const char *text) {
    // Address 0 can be read in WebAssembly, so this would pass for "".
    if (!text) MISUSE("a string that was given to craftbox is NULL");
    return strlen(text);
}

static char *copy_text(const char *text) { return copy_bytes(text, length_of(text)); }

static guest_string_t view(const char *text) { return (guest_string_t){(uint8_t *)text, length_of(text)}; }

// A string as an import's argument.
#define STRING(text) ((guest_string_t[]){view(text)})

const char *cb_format(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length < 0) MISUSE("cannot format \"%s\"", format);
    char *text = cb_alloc((size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

bool cb_is(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }
const char *cb_called(void) { return called; }

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]);) text[--end] = 0;
    return text;
}

// Gives a copy of what follows the count. One that is no number stays in the id, where the host
// reports it.
static char *split_count(const char *text, uint32_t *count) {
    char *start = trim(copy_text(text)), *end = start;
    uint64_t number = 0;
    while (isdigit((unsigned char)*end) && number <= UINT32_MAX) number = number * 10 + (*end++ - '0');
    bool counted = *end == ' ' && number <= UINT32_MAX;
    *count = counted ? number : 1;
    return counted ? trim(end) : start;
}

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

int cb_find(cb_slots slots, const char *item) {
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

// ---- Registering ----

#define EACH_ID(id, ids) for (const char *const *id = (ids); id && *id; id++)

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
    REGISTRY(entry_drop_own)(own);
}

void cb_add_item(const char *id, cb_entry_options options) { describe(REGISTRY(add_item)(STRING(id)), options); }
void cb_add_block(const char *id, cb_entry_options options) { describe(REGISTRY(add_block)(STRING(id)), options); }

void cb_add_entry(const char *kind, const char *id, cb_entry_options options) {
    describe(REGISTRY(add_entry)(STRING(kind), STRING(id)), options);
}

void cb_add_to_tag(const char *id, const char *const *members) {
    guest_list_string_t list = {0};
    EACH_ID(member, members) list.len++;
    list.ptr = cb_alloc(list.len, sizeof *list.ptr);
    for (size_t i = 0; i < list.len; i++) list.ptr[i] = view(members[i]);
    REGISTRY(add_to_tag)(STRING(id), &list);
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

typedef struct callback {
    struct callback *previous;
    const char *name;
    union {
        bool (*plan)(cb_slots, cb_craft *);
        cb_amendment (*amend)(const char *, cb_slots, cb_craft);
        void (*timer)(void);
        cb_value (*event)(cb_value);
    };
} callback;

static callback *processors, *handlers, *timers, *events;
static void (*migrate)(const char *);

// Not in the arena: `cb_on_timer` asks nothing of the host, which cannot refuse it in a later call.
static callback *add_callback(callback **list, const char *name) {
    callback *added = heap_alloc(1, sizeof *added);
    added->previous = *list;
    added->name = (char *)lower_bytes(heap_alloc, name, length_of(name) + 1);
    return *list = added;
}

static const callback *find_callback(const callback *list, const char *name) {
    while (list && !cb_is(list->name, name)) list = list->previous;
    return list;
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

void cb_handler(const char *name, cb_amendment (*amend)(const char *, cb_slots, cb_craft)) {
    add_callback(&handlers, name)->amend = amend;
    REGISTRY(add_handler)(STRING(name));
}

// The host calls a hook only if the mod subscribed, which also set it.
#define HOOK(name, NAME, answer, ...)                            \
    static answer (*name##_hook)(__VA_ARGS__);                   \
    void cb_##name(answer (*hook)(__VA_ARGS__)) {                \
        name##_hook = hook;                                      \
        REGISTRY(subscribe)(CRAFTBOX_MODS_REGISTRY_HOOK_##NAME); \
    }

HOOK(check_inventory, CHECK_INVENTORY, cb_carry, cb_pickup)
HOOK(before_craft, BEFORE_CRAFT, cb_verdict, const char *, cb_slots, cb_craft)
HOOK(after_craft, AFTER_CRAFT, void, const char *, cb_slots)
HOOK(before_place, BEFORE_PLACE, cb_verdict, void)
HOOK(after_place, AFTER_PLACE, void, void)
HOOK(before_break, BEFORE_BREAK, cb_verdict, void)
HOOK(after_break, AFTER_BREAK, void, void)
HOOK(access, ACCESS, cb_verdict, cb_action)

void cb_on_timer(const char *name, void (*hook)(void)) { add_callback(&timers, name)->timer = hook; }
void cb_on_migrate(void (*hook)(const char *)) { migrate = hook; }

void cb_every(uint32_t ticks, const char *name, void (*hook)(void)) {
    cb_on_timer(name, hook);
    REGISTRY(every)(ticks, STRING(name));
}

void cb_on_event(const char *id, cb_value (*hook)(cb_value)) {
    add_callback(&events, id)->event = hook;
    REGISTRY(subscribe_event)(STRING(id));
}

// ---- Asking the host ----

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

cb_strings cb_tag_items(const char *tag) {
    guest_list_string_t items;
    craftbox_mods_catalog_tag_items(STRING(tag), &items);
    return lift_strings(items);
}

cb_value cb_property(const char *kind, const char *id, const char *name) {
    TYPE(value) value;
    return craftbox_mods_catalog_property(STRING(kind), STRING(id), STRING(name), &value) ? lift_value(value) : cb_none();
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

// ---- The WIT's exports, each passing on to what the mod registered ----

void EXPORT(setup_init)(void) {
    // By line, so that what was printed before a trap is not lost with it.
    setvbuf(stdout, NULL, _IOLBF, 0);
    cb_init();
    // Letting go of the arena is what makes init's values last.
    arena = NULL;
    finish();
}

bool EXPORT(processors_process)(guest_string_t *name, EXPORT(processors_list_option_stack_t) *slots, TYPE(craft) *answer) {
    const callback *processor = find_callback(processors, called = lift_string(*name));
    cb_slots lifted = LIFT_SLOTS(*slots);
    cb_craft craft = {0};
    bool planned = processor && processor->plan(lifted, &craft);
    if (planned) *answer = lower_craft(craft);
    finish();
    return planned;
}

void EXPORT(recipe_handlers_handle)(guest_string_t *name, guest_string_t *recipe,
                                    EXPORT(recipe_handlers_list_option_stack_t) *slots, TYPE(craft) *planned,
                                    TYPE(amendment) *answer) {
    const callback *handler = find_callback(handlers, called = lift_string(*name));
    const char *id = lift_string(*recipe);
    cb_slots lifted = LIFT_SLOTS(*slots);
    cb_craft craft = lift_craft(*planned);
    cb_amendment amendment = handler ? handler->amend(id, lifted, craft) : cb_keep();
    answer->tag = amendment.kind;
    if (amendment.kind == CB_REPLACE) answer->val.replace = lower_craft(amendment.craft);
    if (amendment.kind == CB_REFUSE) answer->val.refuse = lower_string(heap_alloc, amendment.reason);
    finish();
}

TYPE(carry) EXPORT(inventory_hook_check_inventory)(TYPE(pickup) *pickup) {
    cb_pickup lifted = {LIFT_SLOTS(pickup->slots), lift_stack(pickup->incoming), pickup->capacity, pickup->needed};
    cb_carry carry = check_inventory_hook(lifted);
    finish();
    return carry;
}

static void finish_with(cb_verdict reason, TYPE(verdict) *answer) {
    answer->tag = reason ? CRAFTBOX_MODS_TYPES_VERDICT_REFUSE : CRAFTBOX_MODS_TYPES_VERDICT_NO_OBJECTION;
    if (reason) answer->val.refuse = lower_string(heap_alloc, reason);
    finish();
}

void EXPORT(before_craft_hook_before_craft)(guest_string_t *recipe, EXPORT(before_craft_hook_list_option_stack_t) *slots,
                                            TYPE(craft) *planned, TYPE(verdict) *answer) {
    finish_with(before_craft_hook(recipe ? lift_string(*recipe) : NULL, LIFT_SLOTS(*slots), lift_craft(*planned)), answer);
}

void EXPORT(after_craft_hook_after_craft)(guest_string_t *recipe, EXPORT(after_craft_hook_list_stack_t) *produced) {
    cb_slots stacks = {lift_stacks(produced->ptr, produced->len), produced->len};
    after_craft_hook(recipe ? lift_string(*recipe) : NULL, stacks);
    finish();
}

void EXPORT(before_place_hook_before_place)(TYPE(verdict) *answer) { finish_with(before_place_hook(), answer); }
void EXPORT(before_break_hook_before_break)(TYPE(verdict) *answer) { finish_with(before_break_hook(), answer); }
void EXPORT(access_hook_access)(TYPE(action) action, TYPE(verdict) *answer) { finish_with(access_hook(action), answer); }

void EXPORT(after_place_hook_after_place)(void) {
    after_place_hook();
    finish();
}

void EXPORT(after_break_hook_after_break)(void) {
    after_break_hook();
    finish();
}

void EXPORT(timer_hook_on_timer)(guest_string_t *name) {
    const callback *hook = find_callback(timers, called = lift_string(*name));
    // A saved timer may outlive the version of the mod that knew it.
    if (hook) hook->timer();
    else fprintf(stderr, "the timer `%s` is due, and there is no `cb_on_timer` for it\n", called);
    finish();
}

void EXPORT(event_hook_on_event)(guest_string_t *id, TYPE(data) *arguments, TYPE(data) *answer) {
    const callback *hook = find_callback(events, called = lift_string(*id));
    // The game's own guest may have named it without the prefix.
    const char *colon = strchr(called, ':');
    if (!hook && colon) hook = find_callback(events, colon + 1);
    cb_value lifted = lift_data(*arguments);
    *answer = lower_data(heap_alloc, hook ? hook->event(lifted) : cb_none());
    finish();
}

void EXPORT(migration_migrate)(guest_string_t *previous_version) {
    const char *version = lift_string(*previous_version);
    if (migrate) migrate(version);
    finish();
}
