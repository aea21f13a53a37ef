// Uses of items, neighbours, commands, functions and events: registering them, and their exports.

cb_outcome cb_outcome_pass(void) { return (cb_outcome){.kind = CB_PASSED}; }
cb_outcome cb_outcome_done(const char *text) { return (cb_outcome){CB_DONE, copy_text(text)}; }
cb_outcome cb_outcome_refuse(const char *reason) { return (cb_outcome){CB_REFUSED, copy_text(reason)}; }

void cb_on_use(const char *const *items, const char *const *blocks, cb_outcome (*hook)(cb_item_use)) {
    callback *added = add_hook_for("use", blocks);
    added->items = copy_ids(items);
    added->use = hook;
    REGISTRY(subscribe_use)(items ? STRINGS(items) : NULL, blocks ? STRINGS(blocks) : NULL);
}

void cb_on_neighbour(const char *const *blocks, void (*hook)(cb_face)) {
    if (!blocks) MISUSE("cb_on_neighbour needs CB_IDS of blocks");
    add_hook_for("neighbour", blocks)->neighbour = hook;
    REGISTRY(subscribe_neighbours)(STRINGS(blocks));
}

void cb_command(const char *name, const char *help, cb_outcome (*run)(cb_strings)) {
    add_callback(&commands, name)->command = run;
    REGISTRY(add_command)(STRING(name), STRING(help));
}

void cb_offer(const char *name, cb_result (*answer)(const char *, cb_value)) {
    add_callback(&functions, name)->function = answer;
    REGISTRY(add_function)(STRING(name));
}

void cb_declare_event(const char *id) { REGISTRY(add_event)(STRING(id)); }

void cb_emit(const char *id, cb_value arguments) {
    TYPE(data) lowered = lower_data(cb_alloc, arguments);
    craftbox_mods_events_emit(STRING(id), &lowered);
}

void EXPORT(use_hook_on_use)(uint32_t slot, TYPE(stack) *held, TYPE(face) *face, EXPORT(use_hook_use_outcome_t) *answer) {
    cb_item_use use = {slot, lift_stack(*held), face ? *face : CB_NO_FACE};
    cb_outcome outcome = cb_outcome_pass();
    EACH_HOOK(each, "use") {
        if ((*each)->items && !cb_is_among(use.held.item, (*each)->items)) continue;
        outcome = (*each)->use(use);
        if (outcome.kind != CB_PASSED) break;
        cb_undo();
    }
    answer->tag = outcome.kind;
    if (outcome.kind == CB_DONE) answer->val.done = lower_string(heap_alloc, outcome.text);
    if (outcome.kind == CB_REFUSED) answer->val.refuse = lower_string(heap_alloc, outcome.text);
    finish();
}

void EXPORT(neighbour_hook_on_neighbour)(TYPE(face) face) {
    EACH_HOOK(each, "neighbour") (*each)->neighbour(face);
    finish();
}

bool EXPORT(commands_run_command)(guest_string_t *name, guest_list_string_t *words, guest_string_t *text, guest_string_t *error) {
    cb_outcome outcome = find_callback(commands, called = lift_string(*name))->command(lift_strings(*words));
    if (outcome.kind == CB_PASSED) MISUSE("the command `%s` must answer cb_outcome_done or cb_outcome_refuse", called);
    *(outcome.kind == CB_DONE ? text : error) = lower_string(heap_alloc, outcome.text);
    finish();
    return outcome.kind == CB_DONE;
}

bool EXPORT(functions_answer)(guest_string_t *name, guest_string_t *caller, TYPE(data) *arguments, TYPE(data) *answer,
                              guest_string_t *error) {
    const callback *offered = find_callback(functions, called = lift_string(*name));
    cb_result result = offered->function(lift_string(*caller), lift_data(*arguments));
    if (result.error) *error = lower_string(heap_alloc, result.error);
    else *answer = lower_data(heap_alloc, result.answer);
    finish();
    return !result.error;
}
