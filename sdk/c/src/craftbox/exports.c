// The WIT's exports, each passing on to what the mod registered.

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
