// The mod's functions that the host can call, and subscribing to hooks, timers and events.

typedef struct callback {
    struct callback *previous;
    // What the host calls it, and what the mod does. They differ only for a timer's second period.
    const char *name, *own_name;
    // Of a repeating timer; else 0.
    uint32_t period;
    bool is_after_init;
    // What it is narrowed to, or NULL.
    const char *const *blocks, *const *items;
    union {
        bool (*plan)(cb_slots, cb_craft *);
        cb_amendment (*amend)(const char *, cb_slots, cb_craft);
        cb_carry (*check_inventory)(cb_pickup);
        cb_verdict (*before_craft)(const char *, cb_slots, cb_craft);
        void (*after_craft)(const char *, cb_slots);
        cb_verdict (*veto)(void);
        cb_verdict (*access)(cb_action);
        void (*notice)(void);
        cb_value (*event)(cb_value);
        void (*migrate)(const char *);
        cb_outcome (*use)(cb_item_use);
        void (*neighbour)(cb_face);
        cb_outcome (*command)(cb_strings);
        cb_result (*function)(const char *, cb_value);
        cb_value (*migrate_item)(const char *, const char *, cb_value);
    };
} callback;

// Each list has the newest first.
static callback *processors, *handlers, *hooks, *timers, *events, *commands, *functions;
static bool is_init_over;

// Not in the arena: `cb_on_timer` asks nothing of the host, which cannot refuse it in a later call.
static callback *add_callback(callback **list, const char *name) {
    callback *added = heap_alloc(1, sizeof *added);
    added->previous = *list;
    added->name = added->own_name = (char *)lower_bytes(heap_alloc, name, length_of(name) + 1);
    added->is_after_init = is_init_over;
    return *list = added;
}

static const callback *find_callback(const callback *list, const char *name) {
    while (list && !cb_is(list->name, name)) list = list->previous;
    return list;
}

// Those that have this name and are meant for this block, oldest first and ended by NULL. The host calls
// the mod once for all of a hook's functions, and those may have different filters.
static const callback **all_callbacks(const callback *list, const char *name) {
    size_t most = 0;
    for (const callback *each = list; each; each = each->previous) most++;
    const callback **room = cb_alloc(most + 1, sizeof *room), **found = room + most;
    for (; list; list = list->previous) {
        if (!cb_is(list->name, name) || (list->blocks && !cb_is_among(cb_this_block(), list->blocks))) continue;
        *--found = list;
        // Or a mod that sets a timer's function each time that it starts it would pile them up.
        if (list->is_after_init) break;
    }
    return found;
}

#define EACH_HOOK(each, name) for (const callback **each = all_callbacks(hooks, name); *each; each++)

#define HOOK(name, NAME, member, answer, ...)                    \
    void cb_##name(answer (*hook)(__VA_ARGS__)) {                \
        add_callback(&hooks, #name)->member = hook;              \
        REGISTRY(subscribe)(CRAFTBOX_MODS_REGISTRY_HOOK_##NAME); \
    }

// For `cb_init`, whose arena lasts.
static const char *const *copy_ids(const char *const *ids) {
    if (!ids) return NULL;
    size_t count = lower_ids(ids).len;
    const char **copy = cb_alloc(count + 1, sizeof *copy);
    for (size_t i = 0; i < count; i++) copy[i] = copy_text(ids[i]);
    return copy;
}

static callback *add_hook_for(const char *name, const char *const *blocks) {
    callback *added = add_callback(&hooks, name);
    added->blocks = copy_ids(blocks);
    return added;
}

#define BLOCK_HOOK(name, NAME, member, answer, ...)                                   \
    HOOK(name, NAME, member, answer, __VA_ARGS__)                                     \
    void cb_##name##_for(const char *const *blocks, answer (*hook)(__VA_ARGS__)) {    \
        if (!blocks) MISUSE("cb_" #name "_for needs CB_IDS of blocks");               \
        add_hook_for(#name, blocks)->member = hook;                                   \
        REGISTRY(subscribe_for)(CRAFTBOX_MODS_REGISTRY_HOOK_##NAME, STRINGS(blocks)); \
    }

HOOK(check_inventory, CHECK_INVENTORY, check_inventory, cb_carry, cb_pickup)
BLOCK_HOOK(before_craft, BEFORE_CRAFT, before_craft, cb_verdict, const char *, cb_slots, cb_craft)
BLOCK_HOOK(after_craft, AFTER_CRAFT, after_craft, void, const char *, cb_slots)
BLOCK_HOOK(before_place, BEFORE_PLACE, veto, cb_verdict, void)
BLOCK_HOOK(after_place, AFTER_PLACE, notice, void, void)
BLOCK_HOOK(before_break, BEFORE_BREAK, veto, cb_verdict, void)
BLOCK_HOOK(after_break, AFTER_BREAK, notice, void, void)
BLOCK_HOOK(access, ACCESS, access, cb_verdict, cb_action)

void cb_on_timer(const char *name, void (*hook)(void)) { add_callback(&timers, name)->notice = hook; }
void cb_on_migrate(void (*hook)(const char *)) { add_callback(&hooks, "migrate")->migrate = hook; }

void cb_on_migrate_item(cb_value (*hook)(const char *, const char *, cb_value)) {
    add_callback(&hooks, "migrate_item")->migrate_item = hook;
    REGISTRY(migrate_items)();
}

void cb_every(uint32_t ticks, const char *name, void (*hook)(void)) {
    callback *added = add_callback(&timers, name);
    added->notice = hook;
    added->period = ticks;
    // The host keeps one period for each name, so another period needs a name of its own.
    for (const callback *each = added->previous; each; each = each->previous) {
        if (each->period && each->period != ticks && cb_is(each->name, name)) {
            added->name = cb_format("%s (every %u)", name, (unsigned)ticks);
        }
    }
    REGISTRY(every)(ticks, STRING(added->name));
}

void cb_on_event(const char *id, cb_value (*hook)(cb_value)) {
    add_callback(&events, qualified(id))->event = hook;
    REGISTRY(subscribe_event)(STRING(id));
}
