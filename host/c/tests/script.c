// Runs a script of host/script through the C library.

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "craftbox_host.h"

enum { MOST_VARIABLES = 100, MOST_KEYS = 16, MOST_SLOTS = 18, LONGEST = 1 << 16 };

typedef struct {
    char name[32];
    // JSON, or bytes.
    char *value;
    size_t length;
    bool is_object;
} variable;

static variable variables[MOST_VARIABLES];
static size_t variable_count;
static craftbox_slot slots[MOST_KEYS][MOST_SLOTS];
static size_t slot_counts[MOST_KEYS];

// The command's result.
static char result[LONGEST];
static size_t result_length;
static const char *shown_as;

#define SAY(...) (result_length += (size_t)snprintf(result + result_length, LONGEST - result_length, __VA_ARGS__))

static bool is(const char *one, const char *other) { return strcmp(one, other) == 0; }

// The latest of that name.
static variable *find_variable(const char *name, size_t length) {
    for (size_t place = variable_count; place-- > 0;) {
        if (strlen(variables[place].name) == length && strncmp(variables[place].name, name, length) == 0) {
            return &variables[place];
        }
    }
    return NULL;
}

static void substitute(const char *from, char *to) {
    while (*from) {
        if (*from != '$') {
            *to++ = *from++;
            continue;
        }
        size_t length = strspn(++from, "abcdefghijklmnopqrstuvwxyz");
        const variable *found = find_variable(from, length);
        memcpy(to, found->value, found->length);
        to += found->length;
        from += length;
    }
    *to = 0;
}

static size_t read_integers(char *text, uint64_t *integers) {
    size_t count = 0;
    while (*text) {
        if (isdigit((unsigned char)*text)) {
            integers[count++] = strtoull(text, &text, 10);
        } else {
            text++;
        }
    }
    return count;
}

static size_t read_slots(const uint64_t *integers, size_t count, craftbox_slot *into) {
    for (size_t slot = 0; slot < count / 3; slot++, integers += 3) {
        into[slot] = (craftbox_slot){(uint32_t)integers[0], (uint32_t)integers[1], (uint32_t)integers[2]};
    }
    return count / 3;
}

static bool lend(void *user, uint64_t key, craftbox_slot **lent, size_t *count) {
    (void)user;
    *lent = slot_counts[key] ? slots[key] : NULL;
    *count = slot_counts[key];
    return true;
}

static bool answer_depth(void *user, const char *call) {
    (void)user, (void)call;
    return craftbox_reply("{\"base:depth\": 7}") == CRAFTBOX_CODE_OK;
}

static bool refuse(void *reason, const char *call) {
    (void)call;
    craftbox_reply(reason);
    return false;
}

static craftbox_code tick(craftbox_handle object, uint64_t ticks) {
    SAY("[");
    while (ticks-- > 0) {
        const craftbox_tick_event *events;
        size_t count;
        craftbox_code code = craftbox_tick(object, lend, NULL, &events, &count);
        if (code) return code;
        for (const craftbox_tick_event *event = events; event < events + count; event++) {
            SAY("%s[%" PRIu64 ",%u,%u,[%d,%d,%d]]", result_length > 1 ? "," : "", event->key, event->kind, event->code,
                event->position[0], event->position[1], event->position[2]);
        }
    }
    SAY("]");
    return CRAFTBOX_CODE_OK;
}

static craftbox_code run_own(craftbox_handle object, const char *operation, char *rest) {
    uint64_t n[3 * MOST_SLOTS + 1] = {0};
    size_t count = read_integers(rest, n);
    uint64_t key = n[0];
    craftbox_code code = CRAFTBOX_CODE_OK;
    if (is(operation, "!free")) return craftbox_free(object);
    if (is(operation, "!tick")) return tick(object, n[0]);
    if (is(operation, "!functions")) {
        code = craftbox_add_function(object, "depth", answer_depth, NULL, NULL);
        return code ? code : craftbox_add_function(object, "closed", refuse, "not today", NULL);
    }
    if (is(operation, "!put")) {
        slot_counts[key] = read_slots(n + 1, count - 1, slots[key]);
        return craftbox_wake(object, key);
    }
    if (is(operation, "!find")) {
        craftbox_slot grid[MOST_SLOTS];
        int32_t recipe = -1;
        code = craftbox_find(object, (uint32_t)n[0], grid, read_slots(n + 1, count - 1, grid), &recipe);
        if (recipe >= 0) SAY("%d", recipe);
    } else if (is(operation, "!slots")) {
        for (const craftbox_slot *slot = slots[key]; slot < slots[key] + slot_counts[key]; slot++) {
            SAY("%s[%u,%u,%u]", slot == slots[key] ? "[" : ",", slot->item, slot->count, slot->data);
        }
        SAY("]");
    } else if (is(operation, "!craft")) {
        uint32_t crafts = 0;
        code = craftbox_craft(object, key, slots[key], slot_counts[key], count > 2 ? &n[2] : NULL, (uint32_t)n[1], &crafts);
        SAY("%u", crafts);
    } else if (is(operation, "!progress")) {
        double progress = -1;
        code = craftbox_progress(object, key, &progress);
        if (progress >= 0) SAY("%d", (int)(progress * 1000));
    } else if (is(operation, "!level")) {
        craftbox_tank_level level = {0};
        code = craftbox_level(object, key, (uint32_t)n[1], &level);
        SAY("[%" PRIu64 ",%" PRIu64 ",%d]", level.amount, level.capacity, level.thing);
    } else {
        uint64_t moved = 0;
        code = (is(operation, "!fill") ? craftbox_fill : craftbox_drain)(object, key, (uint32_t)n[1], n[2], &moved);
        SAY("%" PRIu64, moved);
    }
    return code;
}

static bool makes_object(const char *operation) {
    static const char *const makers[] = {"load_catalog", "load_runtime", "load_world", "open_world", "catalog", "guide",
                                         "accept",       "upload",       "join",       "finish",     "view"};
    for (size_t place = 0; place < sizeof makers / sizeof *makers; place++) {
        if (is(operation, makers[place])) return true;
    }
    return false;
}

static craftbox_code run(craftbox_handle object, const char *operation, const variable *bytes, char *rest) {
    if (is(operation, "!loader")) {
        craftbox_code code = craftbox_new_loader(NULL, &object);
        SAY("%" PRIu64, object);
        shown_as = "\"object\"";
        return code;
    }
    if (is(operation, "!write") || is(operation, "!read")) {
        FILE *file = fopen(rest, bytes ? "wb" : "rb");
        if (!file) abort();
        if (bytes) {
            fwrite(bytes->value, 1, bytes->length, file);
        } else {
            result_length = fread(result, 1, LONGEST, file);
            shown_as = "\"bytes\"";
        }
        fclose(file);
        return CRAFTBOX_CODE_OK;
    }
    if (operation[0] == '!') return run_own(object, operation, rest);

    craftbox_answer answer;
    craftbox_code code = bytes ? craftbox_call_with_bytes(object, operation, rest, bytes->value, bytes->length, &answer)
                               : craftbox_call(object, operation, rest, &answer);
    if (answer.length > 0) {
        memcpy(result, answer.bytes, result_length = answer.length);
        shown_as = "\"bytes\"";
    } else if (makes_object(operation)) {
        SAY("%" PRIu64, answer.integer);
        shown_as = "\"object\"";
    } else {
        SAY("%s", answer.json);
    }
    return code;
}

static void print_error(craftbox_code code) {
    printf("! [%u,\"", code);
    for (const char *at = craftbox_error_message(); *at; at++) {
        printf(*at == '\n' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    }
    printf("\",%s]\n", craftbox_error_diagnostics());
}

static char *next_word(char **line) {
    char *word = *line;
    *line += strcspn(word, " \n");
    if (**line) *(*line)++ = 0;
    return word;
}

static void run_line(char *line) {
    static char rest[LONGEST];
    const char *name = "", *first = next_word(&line);
    if (line[0] == '=') {
        name = first;
        next_word(&line);
        first = next_word(&line);
    }
    const variable *object = find_variable(first, strlen(first)), *bytes = NULL;
    const char *operation = next_word(&line);
    if (line[0] == '<') {
        const char *word = next_word(&line) + 1;
        bytes = find_variable(word, strlen(word));
    }
    line[strcspn(line, "\n")] = 0;
    substitute(line, rest);

    result_length = 0;
    shown_as = NULL;
    craftbox_code code = run(object ? strtoull(object->value, NULL, 10) : 0, operation, bytes, rest);
    if (code) {
        print_error(code);
        return;
    }
    if (result_length == 0) SAY("null");
    printf("= %s\n", shown_as ? shown_as : result);
    if (*name) {
        variable *added = &variables[variable_count++];
        snprintf(added->name, sizeof added->name, "%.31s", name);
        added->value = memcpy(calloc(result_length + 1, 1), result, result_length);
        added->length = result_length;
        added->is_object = shown_as && is(shown_as, "\"object\"");
    }
}

int main(int count, char **arguments) {
    static char line[LONGEST];
    FILE *script = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!script) return 2;
    while (fgets(line, sizeof line, script)) run_line(line);
    fclose(script);
    for (variable *each = variables; each < variables + variable_count; each++) {
        if (each->is_object) craftbox_free(strtoull(each->value, NULL, 10));
        free(each->value);
    }
    return 0;
}
