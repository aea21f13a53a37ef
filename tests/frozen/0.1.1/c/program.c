// A game in C, written against release 0.1.1. Run in the folder above, it restores `runtime.bin` and `chunk.bin`.
// With any argument it first makes those two files.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "craftbox_host.h"

#define EXPECT(holds) ((holds) ? (void)0 : fail(__LINE__))
#define CHECK(call) EXPECT((call) == CRAFTBOX_CODE_OK)

static craftbox_slot charger[2];
static int logged;

static void fail(int line) {
    fprintf(stderr, "line %d failed; the latest error: %s\n", line, craftbox_error_message());
    exit(1);
}

static craftbox_answer call(craftbox_handle object, const char *operation, const char *arguments) {
    craftbox_answer answer;
    CHECK(craftbox_call(object, operation, arguments, &answer));
    return answer;
}

static void write_file(const char *name, craftbox_answer answer) {
    FILE *file = fopen(name, "wb");
    EXPECT(file && fwrite(answer.bytes, 1, answer.length, file) == answer.length && fclose(file) == 0);
}

static craftbox_answer call_with_file(craftbox_handle object, const char *operation, const char *name) {
    static char bytes[1 << 16];
    FILE *file = fopen(name, "rb");
    EXPECT(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    craftbox_answer answer;
    CHECK(craftbox_call_with_bytes(object, operation, NULL, bytes, length, &answer));
    return answer;
}

static bool lend(void *user, uint64_t key, craftbox_slot **slots, size_t *count) {
    *slots = user, *count = 2;
    return key == 1;
}

static bool echo(void *user, const char *asked) { return !user && asked && craftbox_reply("{}") == CRAFTBOX_CODE_OK; }

static void note(void *user, craftbox_log_level level, const char *line) {
    *(int *)user += level >= CRAFTBOX_LOG_LEVEL_INFO && line;
}

/// Says how many crafts were delivered.
static int tick(craftbox_handle runtime, int times) {
    int delivered = 0;
    while (times--) {
        const craftbox_tick_event *events;
        size_t count;
        CHECK(craftbox_tick(runtime, lend, charger, &events, &count));
        while (count--) delivered += events[count].kind == CRAFTBOX_EVENT_KIND_DELIVERED && events[count].key == 1;
    }
    return delivered;
}

static void make_files(craftbox_handle loader) {
    craftbox_handle runtime = call(loader, "load_runtime", "{\"seed\": 7}").integer, catalog = call(runtime, "catalog", NULL).integer;
    call(runtime, "add_machine", "{\"key\": 1, \"machine\": \"voltworks:charger\", \"position\": [1, 2, 3]}");
    call(runtime, "fill_tank", "{\"key\": 1, \"id\": \"power\", \"amount\": 500}");
    charger[0] = (craftbox_slot){call(catalog, "item_number", "{\"id\": \"voltworks:battery\"}").integer, 1, 0};
    CHECK(craftbox_wake(runtime, 1));
    tick(runtime, 11);
    call(runtime, "add_machine", "{\"key\": 2, \"machine\": \"voltworks:barrel\"}");
    call(runtime, "fill_tank", "{\"key\": 2, \"id\": \"water\", \"amount\": 70, \"tank\": \"fluid\"}");
    write_file("c/chunk.bin", call(runtime, "detach", "{\"machines\": {\"2\": []}}"));
    write_file("c/runtime.bin", call(runtime, "save", "{\"machines\": {\"1\": [[0, 0, 0], [0, 0, 0]]}}"));
    CHECK(craftbox_free(catalog) || craftbox_free(runtime));
}

int main(int count, char **arguments) {
    craftbox_handle loader;
    EXPECT(arguments && strlen(craftbox_version()) >= 5);
    craftbox_set_log(note, &logged, NULL);
    CHECK(craftbox_new_loader("game", &loader));
    CHECK(craftbox_add_function(loader, "echo", echo, NULL, NULL));
    call(loader, "add_mods", "{\"path\": \"showcase/voltworks\"}");
    call(loader, "permit", "{\"permission\": \"act\", \"is_granted\": true}");
    if (count > 1) make_files(loader);

    craftbox_handle runtime = call(loader, "load_runtime", NULL).integer, catalog = call(runtime, "catalog", NULL).integer;
    call_with_file(runtime, "restore", "c/runtime.bin");
    call_with_file(runtime, "attach", "c/chunk.bin");
    uint32_t water = call(catalog, "thing_number", "{\"id\": \"water\"}").integer;
    uint32_t power = call(catalog, "thing_number", "{\"id\": \"power\"}").integer;
    craftbox_tank_level level;
    uint64_t moved;
    double progress;
    CHECK(craftbox_level(runtime, 2, 0, &level));
    EXPECT(level.amount == 70 && level.capacity == 16000 && level.thing == (int32_t)water);
    CHECK(craftbox_drain(runtime, 2, water, 99, &moved));
    EXPECT(moved == 70);
    CHECK(craftbox_progress(runtime, 1, &progress));
    EXPECT(progress == 0.05);

    int delivered = 0;
    for (int refill = 0; refill < 20; refill++) {
        CHECK(craftbox_fill(runtime, 1, power, 500, &moved));
        delivered += tick(runtime, 10);
    }
    EXPECT(delivered == 1 && charger[1].count == 1 && charger[1].data != 0);

    int32_t recipe;
    uint32_t crafts, table = call(catalog, "machine_number", "{\"id\": \"crafting_table\"}").integer;
    craftbox_slot slots[18] = {{call(catalog, "item_number", "{\"id\": \"oak_log\"}").integer, 2, 0}};
    CHECK(craftbox_find(catalog, table, slots, 9, &recipe));
    call(runtime, "add_machine", "{\"key\": 3, \"machine\": \"crafting_table\"}");
    CHECK(craftbox_craft(runtime, 3, slots, 18, NULL, 5, &crafts));
    EXPECT(recipe >= 0 && crafts == 2 && slots[9].count == 8);

    CHECK(craftbox_free(catalog) || craftbox_free(runtime));
    call(loader, "add_mods", "{\"path\": \"nowhere\"}");
    craftbox_answer answer;
    EXPECT(craftbox_call(loader, "load_catalog", NULL, &answer) == CRAFTBOX_CODE_LOAD_FAILED);
    EXPECT(strstr(craftbox_error_diagnostics(), "nowhere"));
    CHECK(craftbox_free(loader));
    EXPECT(craftbox_free(loader) == CRAFTBOX_CODE_BAD_HANDLE);
    return 0;
}
