// Reading and changing the blocks around the call.

#define SURROUNDINGS(name) craftbox_mods_surroundings_##name
#define REQUESTS(name) craftbox_mods_requests_##name
#define POSITION(at) (&(TYPE(position)){(at).x, (at).y, (at).z})
#define OPTIONAL(text) ((text) ? STRING(text) : NULL)

static bool has_requested;

static TYPE(face) lower_face(cb_face face) {
    if ((unsigned)face >= CB_NO_FACE) MISUSE("one of the six faces is needed here, not %d", (int)face);
    return face;
}

cb_face cb_opposite(cb_face face) { return lower_face(face) ^ 1; }

const char *cb_face_name(cb_face face) {
    static const char *const names[] = {"down", "up", "north", "south", "west", "east"};
    return face == CB_NO_FACE ? NULL : names[lower_face(face)];
}

cb_point cb_step(cb_point from, cb_face face) {
    static const cb_point steps[] = {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}};
    cb_point step = steps[lower_face(face)];
    // Unsigned, so that it wraps.
    return (cb_point){(uint32_t)from.x + step.x, (uint32_t)from.y + step.y, (uint32_t)from.z + step.z};
}

const cb_placed_block *cb_block_at(cb_point at) {
    SURROUNDINGS(placed_block_t) block;
    if (!SURROUNDINGS(block_at)(POSITION(at), &block)) return NULL;
    cb_placed_block lifted = {lift_string(block.id), block.facing, block.is_own};
    return copy_array(&lifted, 1, sizeof lifted, 1);
}

const cb_contents *cb_contents_at(cb_point position) {
    SURROUNDINGS(contents_t) held;
    if (!SURROUNDINGS(contents_at)(POSITION(position), &held)) return NULL;
    cb_named_slots *groups = cb_alloc(held.slot_groups.len, sizeof *groups);
    for (size_t group = 0; group < held.slot_groups.len; group++) {
        groups[group].name = lift_string(held.slot_groups.ptr[group].f0);
        groups[group].slots = LIFT_SLOTS(held.slot_groups.ptr[group].f1);
    }
    cb_named_level *tanks = cb_alloc(held.tanks.len, sizeof *tanks);
    for (size_t i = 0; i < held.tanks.len; i++) {
        tanks[i] = (cb_named_level){lift_string(held.tanks.ptr[i].f0), lift_level(held.tanks.ptr[i].f1)};
    }
    RELEASE(held.slot_groups);
    RELEASE(held.tanks);
    cb_contents lifted = {LIFT_SLOTS(held.inputs), LIFT_SLOTS(held.outputs), groups, held.slot_groups.len, tanks, held.tanks.len};
    return copy_array(&lifted, 1, sizeof lifted, 1);
}

const cb_slots *cb_inventory(void) {
    SURROUNDINGS(list_option_stack_t) slots;
    if (!SURROUNDINGS(inventory)(&slots)) return NULL;
    cb_slots lifted = LIFT_SLOTS(slots);
    return copy_array(&lifted, 1, sizeof lifted, 1);
}

cb_holder cb_in_inventory(void) { return (cb_holder){.kind = CB_IN_INVENTORY}; }
cb_holder cb_in_inventory_slot(int slot) { return (cb_holder){.kind = CB_IN_INVENTORY_SLOT, .slot = slot}; }
cb_holder cb_in_block(cb_point at) { return (cb_holder){.kind = CB_IN_BLOCK, .at = at}; }
cb_holder cb_in_slot(cb_point at, int slot) { return (cb_holder){CB_IN_SLOT, at, slot}; }

static REQUESTS(holder_t) *lower_holder(cb_holder holder) {
    if (holder.slot < 0) MISUSE("a holder has slot %d; cb_find gives -1 when it finds nothing", holder.slot);
    REQUESTS(holder_t) *lowered = cb_alloc(1, sizeof *lowered);
    lowered->tag = holder.kind;
    if (holder.kind == CB_IN_INVENTORY_SLOT) lowered->val.inventory_slot = holder.slot;
    if (holder.kind == CB_IN_BLOCK) lowered->val.block = *POSITION(holder.at);
    if (holder.kind == CB_IN_SLOT) {
        lowered->val.slot.f0 = *POSITION(holder.at);
        lowered->val.slot.f1 = holder.slot;
    }
    return lowered;
}

// Makes a request, and gives the reason if it is refused.
#define REQUEST(name, ...)                                               \
    ({                                                                   \
        guest_string_t error;                                            \
        has_requested = true;                                            \
        REQUESTS(name)(__VA_ARGS__, &error) ? NULL : lift_string(error); \
    })

cb_moved cb_move_items(cb_holder source, cb_holder target, uint32_t most, const char *only) {
    uint32_t count = 0;
    const char *reason = REQUEST(move_items, lower_holder(source), lower_holder(target), most, OPTIONAL(only), &count);
    return (cb_moved){reason, count};
}

cb_moved cb_move_amount(cb_point source, cb_point target, const char *id, uint64_t most) {
    uint64_t amount = 0;
    const char *reason = REQUEST(move_amount, POSITION(source), POSITION(target), STRING(id), most, &amount);
    return (cb_moved){reason, amount};
}

cb_taken cb_take_items(cb_holder source, uint32_t count, const char *only) {
    REQUESTS(list_stack_t) taken = {0};
    const char *reason = REQUEST(take_items, lower_holder(source), count, OPTIONAL(only), &taken);
    return (cb_taken){reason, {lift_stacks(taken.ptr, taken.len), taken.len}};
}

const char *cb_give(cb_holder target, cb_stack stack) {
    TYPE(stack) lowered = lower_stack(cb_alloc, stack);
    return REQUEST(give, lower_holder(target), &lowered);
}

const char *cb_place_block(cb_holder source, const char *block, cb_point at, cb_face facing) {
    return REQUEST(place_block, lower_holder(source), STRING(block), POSITION(at), lower_face(facing));
}

const char *cb_break_block(cb_point at, cb_holder target) { return REQUEST(break_block, POSITION(at), lower_holder(target)); }
const char *cb_turn_block(cb_point at, cb_face facing) { return REQUEST(turn_block, POSITION(at), lower_face(facing)); }

void cb_undo(void) {
    // Without the permission the host would fault, and there is nothing to take back.
    if (has_requested) REQUESTS(undo)();
    has_requested = false;
}
