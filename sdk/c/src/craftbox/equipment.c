// Tanks, slot groups and movers, and the items that go in slot groups, as the bindings take them.

#define EACH_PART(part, parts) for (__typeof__(parts) part = (parts); part && part->name; part++)

static guest_option_string_t lower_optional(const char *text) {
    return text ? (guest_option_string_t){true, view(text)} : (guest_option_string_t){0};
}

static REGISTRY(tank_t) *lower_tank(const cb_tank *tank) {
    REGISTRY(tank_t) lowered = {view(tank->kind), tank->capacity, tank->role, lower_ids(tank->filter)};
    return copy_array(&lowered, 1, sizeof lowered, 1);
}

static REGISTRY(slot_group_t) *lower_slot_group(const cb_slot_group *group) {
    REGISTRY(slot_group_t) lowered = {group->role, group->slots ? group->slots : 1, lower_ids(group->categories),
                                      lower_ids(group->filter), group->wear};
    return copy_array(&lowered, 1, sizeof lowered, 1);
}

static REGISTRY(mover_t) *lower_mover(const cb_mover *mover) {
    REGISTRY(mover_t) lowered = {view(mover->kind ? mover->kind : "item"), lower_ids(mover->from), lower_ids(mover->to),
                                 mover->amount, mover->every ? mover->every : 1, lower_ids(mover->filter),
                                 lower_ids(mover->except)};
    return copy_array(&lowered, 1, sizeof lowered, 1);
}

static void describe_conduit(REGISTRY(borrow_entry_t) entry, cb_conduit conduit) {
    if (!conduit.kind && !conduit.rate) return;
    if (!conduit.kind) MISUSE("a conduit needs a .kind");
    REGISTRY(method_entry_conduit)(entry, STRING(conduit.kind), conduit.rate);
}

static void describe_fuel(REGISTRY(borrow_entry_t) entry, cb_fuel fuel) {
    if (!fuel.category && !fuel.gives && !fuel.leaves) return;
    if (!fuel.category || !fuel.gives) MISUSE("a fuel needs both .category and .gives");
    REGISTRY(fuel_t) lowered = {view(fuel.category), view(fuel.gives), lower_optional(fuel.leaves)};
    REGISTRY(method_entry_fuel)(entry, &lowered);
}

static void describe_upgrade(REGISTRY(borrow_entry_t) entry, cb_upgrade upgrade) {
    bool has_effect = upgrade.speed != 0 || upgrade.draw != 0 || upgrade.extra_yield != 0;
    if (!has_effect && !upgrade.category && !upgrade.only_with) return;
    REGISTRY(upgrade_t) lowered = {lower_optional(upgrade.category), upgrade.speed, upgrade.draw, upgrade.extra_yield,
                                   lower_optional(upgrade.only_with)};
    REGISTRY(method_entry_upgrade)(entry, &lowered);
}
