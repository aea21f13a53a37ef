// The WIT's exports, each passing on to what the mod registered.

void EXPORT(setup_init)(void) {
    // By line, so that what was printed before a trap is not lost with it.
    setvbuf(stdout, NULL, _IOLBF, 0);
    cb_init();
    is_init_over = true;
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
    cb_carry carry = CB_CARRY_DEFAULT;
    EACH_HOOK(each, "check_inventory") {
        cb_carry answer = (*each)->check_inventory(lifted);
        if (answer != CB_CARRY_DEFAULT) carry = answer;
        if (answer == CB_CANNOT_CARRY_MORE) break;
    }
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
    const char *id = recipe ? lift_string(*recipe) : NULL;
    cb_slots lifted = LIFT_SLOTS(*slots);
    cb_craft craft = lift_craft(*planned);
    cb_verdict reason = CB_NO_OBJECTION;
    EACH_HOOK(each, "before_craft") if (!reason) reason = (*each)->before_craft(id, lifted, craft);
    finish_with(reason, answer);
}

void EXPORT(after_craft_hook_after_craft)(guest_string_t *recipe, EXPORT(after_craft_hook_list_stack_t) *produced) {
    const char *id = recipe ? lift_string(*recipe) : NULL;
    cb_slots stacks = {lift_stacks(produced->ptr, produced->len), produced->len};
    EACH_HOOK(each, "after_craft") (*each)->after_craft(id, stacks);
    finish();
}

static void ask_vetoes(const char *hook, TYPE(verdict) *answer) {
    cb_verdict reason = CB_NO_OBJECTION;
    EACH_HOOK(each, hook) if (!reason) reason = (*each)->veto();
    finish_with(reason, answer);
}

static void tell_hooks(const char *hook) {
    EACH_HOOK(each, hook) (*each)->notice();
    finish();
}

void EXPORT(before_place_hook_before_place)(TYPE(verdict) *answer) { ask_vetoes("before_place", answer); }
void EXPORT(before_break_hook_before_break)(TYPE(verdict) *answer) { ask_vetoes("before_break", answer); }
void EXPORT(after_place_hook_after_place)(void) { tell_hooks("after_place"); }
void EXPORT(after_break_hook_after_break)(void) { tell_hooks("after_break"); }

void EXPORT(access_hook_access)(TYPE(action) action, TYPE(verdict) *answer) {
    cb_verdict reason = CB_NO_OBJECTION;
    EACH_HOOK(each, "access") if (!reason) reason = (*each)->access(action);
    finish_with(reason, answer);
}

void EXPORT(timer_hook_on_timer)(guest_string_t *name) {
    const char *due = lift_string(*name);
    const callback **each = all_callbacks(timers, due);
    // A saved timer may outlive the version of the mod that knew it.
    if (!*each) fprintf(stderr, "the timer `%s` is due, and there is no `cb_on_timer` for it\n", due);
    for (; *each; each++) {
        called = (*each)->own_name;
        (*each)->notice();
    }
    finish();
}

static cb_value merge_answers(cb_value earlier, cb_value later) {
    if (pair_count(earlier) == 0) return later;
    for (size_t i = 0; i < pair_count(later); i++) earlier = cb_with(earlier, later.map[i].key, later.map[i].value);
    return earlier;
}

void EXPORT(event_hook_on_event)(guest_string_t *id, TYPE(data) *arguments, TYPE(data) *answer) {
    called = lift_string(*id);
    cb_value lifted = lift_data(*arguments), merged = cb_none();
    for (const callback **each = all_callbacks(events, called); *each; each++) {
        merged = merge_answers(merged, (*each)->event(lifted));
    }
    *answer = lower_data(heap_alloc, merged);
    finish();
}

void EXPORT(migration_migrate)(guest_string_t *previous_version) {
    const char *version = lift_string(*previous_version);
    EACH_HOOK(each, "migrate") (*each)->migrate(version);
    finish();
}

void EXPORT(item_migration_migrate_item)(guest_string_t *previous_version, guest_string_t *item, TYPE(data) *data,
                                         TYPE(data) *answer) {
    const char *version = lift_string(*previous_version), *id = lift_string(*item);
    cb_value lifted = lift_data(*data);
    EACH_HOOK(each, "migrate_item") lifted = (*each)->migrate_item(version, id, lifted);
    *answer = lower_data(heap_alloc, lifted);
    finish();
}
