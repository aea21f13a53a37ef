// Wrong use of the C library gives errors, and never a crash. It is run from the top of the checkout.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "craftbox_host.h"

static int passed, failed;

static void check(bool holds, const char *what, int line) {
    if (!holds) printf("line %d: %s; the latest error is: %s\n", line, what, craftbox_error_message());
    *(holds ? &passed : &failed) += 1;
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == CRAFTBOX_CODE_OK)
#define FAILS(code, words, call) CHECK((call) == CRAFTBOX_CODE_##code && strstr(craftbox_error_message(), words))

static craftbox_answer answer;

static uint64_t integer(craftbox_handle object, const char *operation, const char *arguments) {
    OK(craftbox_call(object, operation, arguments, &answer));
    return answer.integer;
}

static craftbox_handle new_loader(void) {
    craftbox_handle loader;
    OK(craftbox_new_loader(NULL, &loader));
    return loader;
}

static bool lend_nothing(void *user, uint64_t key, craftbox_slot **slots, size_t *count) {
    (void)user, (void)key, (void)slots, (void)count;
    return true;
}

static bool answer_nothing(void *user, const char *call) {
    (void)user, (void)call;
    return true;
}

static void fails_everywhere(craftbox_handle object, craftbox_code code) {
    craftbox_slot slots[9] = {0};
    CHECK(craftbox_call(object, "current_tick", NULL, &answer) == code);
    CHECK(craftbox_add_function(object, "f", answer_nothing, NULL, NULL) == code);
    CHECK(craftbox_find(object, 0, slots, 9, NULL) == code);
    CHECK(craftbox_craft(object, 0, slots, 9, NULL, 1, NULL) == code);
    CHECK(craftbox_wake(object, 0) == code);
    CHECK(craftbox_tick(object, lend_nothing, NULL, NULL, NULL) == code);
    CHECK(craftbox_progress(object, 0, NULL) == code);
    CHECK(craftbox_level(object, 0, 0, NULL) == code);
    CHECK(craftbox_fill(object, 0, 0, 1, NULL) == code);
    CHECK(craftbox_drain(object, 0, 0, 1, NULL) == code);
}

static void handles(void) {
    craftbox_handle loader = new_loader(), catalog = integer(loader, "load_catalog", NULL);
    craftbox_handle guide = integer(catalog, "guide", NULL);
    fails_everywhere(guide, CRAFTBOX_CODE_WRONG_HANDLE);
    FAILS(WRONG_HANDLE, "needs a Catalog, and the handle is a Loader", craftbox_find(loader, 0, NULL, 0, NULL));

    OK(craftbox_free(catalog));
    // This takes the freed one's place in the table.
    craftbox_handle second = integer(loader, "load_catalog", NULL);
    const craftbox_handle bad[] = {0, 1, catalog, second + 1, second << 1, UINT64_MAX, (craftbox_handle)(uintptr_t)&answer};
    for (size_t place = 0; place < sizeof bad / sizeof *bad; place++) {
        fails_everywhere(bad[place], CRAFTBOX_CODE_BAD_HANDLE);
        FAILS(BAD_HANDLE, "the handle", craftbox_free(bad[place]));
    }
    // It outlives what it was made from.
    OK(craftbox_free(loader));
    OK(craftbox_call(guide, "recipes_for", "{\"item\": \"torch\"}", &answer));
    CHECK(strcmp(answer.json, "[\"base:torch\"]") == 0);
    OK(craftbox_free(guide));
    OK(craftbox_free(second));
}

static void arguments(void) {
    craftbox_handle loader = new_loader(), catalog = integer(loader, "load_catalog", NULL), none = 1;
    FAILS(BAD_ARGUMENT, "`loader` is null", craftbox_new_loader(NULL, NULL));
    FAILS(BAD_ARGUMENT, "`game` is not UTF-8", craftbox_new_loader("caf\xe9", &none));
    CHECK(none == 0);
    FAILS(BAD_ARGUMENT, "`operation` is null", craftbox_call(catalog, NULL, NULL, &answer));
    FAILS(BAD_ARGUMENT, "`operation` is not UTF-8", craftbox_call(catalog, "\xff", NULL, &answer));
    FAILS(BAD_ARGUMENT, "`arguments` is not UTF-8", craftbox_call(catalog, "slot", "{\"item\": \"\xc3\x28\"}", &answer));
    CHECK(strcmp(answer.json, "null") == 0 && answer.integer == 0);
    FAILS(BAD_ARGUMENT, "not a JSON object", craftbox_call(catalog, "slot", "[", NULL));
    FAILS(BAD_ARGUMENT, "needs the argument `item`", craftbox_call(catalog, "slot", NULL, NULL));
    FAILS(BAD_ARGUMENT, "no argument `itme`", craftbox_call(catalog, "slot", "{\"itme\": \"coal\"}", NULL));
    FAILS(BAD_ARGUMENT, "argument `count`", craftbox_call(catalog, "slot", "{\"item\": \"coal\", \"count\": -1}", NULL));
    FAILS(BAD_ARGUMENT, "takes no bytes", craftbox_call_with_bytes(catalog, "mods", NULL, "x", 1, NULL));
    FAILS(BAD_ARGUMENT, "`bytes` is null", craftbox_call_with_bytes(loader, "add_zip", NULL, NULL, 5, NULL));
    FAILS(UNKNOWN_OPERATION, "no operation", craftbox_call(catalog, "\x1b[2J", NULL, NULL));
    CHECK(!strchr(craftbox_error_message(), '\x1b'));
    FAILS(BAD_ARGUMENT, "`function` is null", craftbox_add_function(loader, "f", NULL, NULL, NULL));
    FAILS(BAD_ARGUMENT, "`id` is not UTF-8", craftbox_add_function(loader, "\x80", answer_nothing, NULL, NULL));
    FAILS(NOT_POSSIBLE, "no function of the game is running", craftbox_reply("{}"));

    uint32_t table = (uint32_t)integer(catalog, "machine_number", "{\"id\": \"crafting_table\"}");
    craftbox_slot grid[9] = {{.item = 99999, .count = 1}};
    FAILS(BAD_ARGUMENT, "`inputs` is null", craftbox_find(catalog, table, NULL, 9, NULL));
    FAILS(BAD_ARGUMENT, "absurdly long", craftbox_find(catalog, table, grid, (size_t)-1, NULL));
    FAILS(BAD_ARGUMENT, "no item with the number 99999", craftbox_find(catalog, table, grid, 9, NULL));
    grid[0] = (craftbox_slot){.item = 1, .count = 1, .data = 5};
    FAILS(BAD_ARGUMENT, "no item data with the number 5", craftbox_find(catalog, table, grid, 9, NULL));
    FAILS(BAD_ARGUMENT, "no machine with the number 77", craftbox_find(catalog, 77, grid + 1, 8, NULL));
    FAILS(BAD_ARGUMENT, "8 slots do not make a grid", craftbox_find(catalog, table, grid + 1, 8, NULL));
    OK(craftbox_free(catalog));
    OK(craftbox_free(loader));
}

typedef struct {
    craftbox_handle runtime, catalog;
    const char *reply;
    bool has_answered;
    int releases;
} game;

static void call_back_in(const game *own) {
    FAILS(IN_USE, "in the middle of a call", craftbox_call(own->runtime, "current_tick", NULL, NULL));
    FAILS(IN_USE, "in the middle of a call", craftbox_tick(own->runtime, lend_nothing, NULL, NULL, NULL));
    FAILS(IN_USE, "in the middle of a call", craftbox_free(own->runtime));
    OK(craftbox_call(own->catalog, "mods", NULL, NULL));
}

static bool function(void *user, const char *call) {
    const game *own = user;
    call_back_in(own);
    CHECK(strstr(call, "\"mod_id\":\"surveyor\""));
    craftbox_reply(own->reply);
    return own->has_answered;
}

static void release(void *user) { ((game *)user)->releases++; }

static void log_line(void *last, craftbox_log_level level, const char *line) {
    snprintf(last, 200, "%u %s", level, line);
}

static bool mod_is_told(game *own, const char *reply, bool has_answered, const char *words) {
    own->reply = reply;
    own->has_answered = has_answered;
    OK(craftbox_call(own->runtime, "emit", "{\"event_id\": \"player_joined\", \"data\": {\"base:ask\": \"base:f\"}}", &answer));
    return strstr(answer.json, words);
}

static void functions(void) {
    craftbox_handle loader = new_loader();
    game own = {0};
    char text[1000], last[200] = "";
    craftbox_set_log(log_line, last, NULL);
    if (getenv("CRAFTBOX_CACHE")) {
        snprintf(text, sizeof text, "{\"folder\": \"%s\"}", getenv("CRAFTBOX_CACHE"));
        OK(craftbox_call(loader, "set_cache", text, NULL));
    }
    OK(craftbox_call(loader, "add_mods", "{\"path\": \"host/script/surveyor\"}", NULL));
    OK(craftbox_add_function(loader, "f", function, &own, release));
    FAILS(BAD_HANDLE, "null", craftbox_add_function(0, "f", function, &own, release));
    CHECK(own.releases == 1);
    own.runtime = integer(loader, "load_runtime", NULL);
    own.catalog = integer(own.runtime, "catalog", NULL);
    OK(craftbox_free(loader));

    CHECK(mod_is_told(&own, "{\"base:depth\": 7}", true, "\"base:depth\":7"));
    CHECK(mod_is_told(&own, "not today", false, "not today"));
    CHECK(mod_is_told(&own, NULL, false, "the game's function failed"));
    CHECK(mod_is_told(&own, "\xff", false, "the game's function failed"));
    CHECK(mod_is_told(&own, "{\"base:depth\": ", true, "did not answer with data"));
    CHECK(strstr(last, "3 the game's function `f` did not answer with data") == last);
    OK(craftbox_call(own.runtime, "emit", "{\"event_id\": \"player_joined\", \"data\": {\"base:print\": \"%s\\u001b\"}}", NULL));
    CHECK(strstr(last, "1 %s") == last && strstr(last, "surveyor") && !strchr(last, '\x1b'));

    CHECK(own.releases == 1);
    OK(craftbox_free(own.runtime));
    CHECK(own.releases == 2);
    OK(craftbox_free(own.catalog));
    craftbox_set_log(NULL, NULL, NULL);
}

static craftbox_slot furnaces[2][2];
static enum { FAIL, GIVE_TOO_FEW, BEHAVE } second_furnace;

static bool lend(void *user, uint64_t key, craftbox_slot **slots, size_t *count) {
    call_back_in(user);
    *slots = furnaces[key];
    *count = key == 1 && second_furnace == GIVE_TOO_FEW ? 1 : 2;
    return key == 0 || second_furnace != FAIL;
}

static void lending(void) {
    craftbox_handle loader = new_loader();
    game own = {.runtime = integer(loader, "load_runtime", NULL)};
    own.catalog = integer(own.runtime, "catalog", NULL);
    uint32_t ore = (uint32_t)integer(own.catalog, "item_number", "{\"id\": \"iron_ore\"}");
    OK(craftbox_call(own.runtime, "add_machine", "{\"key\": 0, \"machine\": \"furnace\"}", NULL));
    OK(craftbox_call(own.runtime, "add_machine", "{\"key\": 1, \"machine\": \"furnace\"}", NULL));
    for (uint64_t key = 0; key < 2; key++) {
        furnaces[key][0] = (craftbox_slot){.item = ore, .count = 2};
        OK(craftbox_wake(own.runtime, key));
    }
    const craftbox_tick_event *events;
    size_t count = 1;
    FAILS(BAD_ARGUMENT, "needs a callback", craftbox_tick(own.runtime, NULL, NULL, &events, &count));
    FAILS(CALLBACK_FAILED, "machine 1", craftbox_tick(own.runtime, lend, &own, &events, &count));
    CHECK(count == 0 && furnaces[0][0].count == 1 && furnaces[1][0].count == 2);

    second_furnace = GIVE_TOO_FEW;
    OK(craftbox_wake(own.runtime, 1));
    FAILS(BAD_ARGUMENT, "machine 1 needs 2 slots", craftbox_tick(own.runtime, lend, &own, &events, &count));

    // No event has been lost.
    second_furnace = BEHAVE;
    OK(craftbox_wake(own.runtime, 1));
    OK(craftbox_tick(own.runtime, lend, &own, &events, &count));
    CHECK(count == 2 && events[0].key == 0 && events[1].key == 1 && events[1].kind == CRAFTBOX_EVENT_KIND_STARTED);
    CHECK(furnaces[1][0].count == 1);
    FAILS(NOT_FOUND, "no machine with the key 9", craftbox_wake(own.runtime, 9));

    // An answer may be the next call's argument.
    OK(craftbox_call(own.runtime, "save", NULL, &answer));
    FAILS(SAVE_FAILED, "cut short", craftbox_call_with_bytes(own.runtime, "restore", NULL, answer.bytes, answer.length - 1, NULL));
    OK(craftbox_call(own.runtime, "save", NULL, &answer));
    OK(craftbox_call_with_bytes(own.runtime, "restore", NULL, answer.bytes, answer.length, &answer));
    OK(craftbox_free(own.runtime));
    OK(craftbox_free(own.catalog));
    OK(craftbox_free(loader));
}

int main(void) {
    CHECK(strcmp(craftbox_error_message(), "") == 0);
    handles();
    arguments();
    functions();
    lending();
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}
