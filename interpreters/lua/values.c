// Between Lua's values and the WIT's.
//
// A record is a table, an absent option is nil, and an enum's case is a string. A variant or a result is a list of the
// case's name and its payload. Text is not copied, so what was read must stay on Lua's stack until the host has it.

#include <stdlib.h>

#include "bridge.h"
#include "lobject.h"
#include "lstate.h"
#include "ltable.h"

static void push_list(lua_State *L, const Type *type, Span list) {
    const Type *element = type->parts[0].type;
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, (int)list.length, 0);
    for (uint32_t i = 0; i < list.length; i++) {
        const char *memory = (const char *)list.start + i * element->size;
        // A nil would end the list.
        if (type->kind == SLOTS && !*memory) lua_pushboolean(L, false);
        else push_value(L, element, memory);
        lua_rawseti(L, -2, i + 1);
    }
    if (type->kind == SLOTS) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, SLOTS_METATABLE);
        lua_setmetatable(L, -2);
    }
}

static void push_parts(lua_State *L, const Type *type, const char *memory) {
    bool is_tuple = type->kind == TUPLE;
    lua_createtable(L, is_tuple ? (int)type->count : 0, is_tuple ? 0 : (int)type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        push_value(L, type->parts[i].type, memory + type->parts[i].offset);
        if (is_tuple) lua_rawseti(L, -2, i + 1);
        else lua_setfield(L, -2, type->parts[i].name);
    }
}

void push_value(lua_State *L, const Type *type, const char *memory) {
    const Span *span = (const Span *)memory;
    switch (type->kind) {
    case BOOL: lua_pushboolean(L, *memory); return;
    case U32: lua_pushinteger(L, *(uint32_t *)memory); return;
    case SLOT_NUMBER: lua_pushinteger(L, *(uint32_t *)memory + 1LL); return;
    case S32: lua_pushinteger(L, *(int32_t *)memory); return;
    case U64: lua_pushinteger(L, *(int64_t *)memory); return;
    case F64: lua_pushnumber(L, *(double *)memory); return;
    case STRING: case BYTES: lua_pushlstring(L, span->start, span->length); return;
    case LIST: case SLOTS: push_list(L, type, *span); return;
    case DATA: case VALUE: push_nodes(L, *span, type->kind == DATA); return;
    case RECORD: case STACK: case TUPLE: push_parts(L, type, memory); return;
    case ENUM: lua_pushstring(L, type->parts[(uint8_t)*memory].name); return;
    case OPTION: case VARIANT: case RESULT: break;
    case S64: case HANDLE: abort();
    }
    const Part *chosen = &type->parts[(uint8_t)*memory];
    if (type->kind != OPTION) {
        lua_createtable(L, 2, 0);
        lua_pushstring(L, chosen->name);
        lua_rawseti(L, -2, 1);
    }
    if (chosen->type) push_value(L, chosen->type, memory + chosen->offset);
    else lua_pushnil(L);
    if (type->kind != OPTION) lua_rawseti(L, -2, 2);
}

int mismatch(lua_State *L, int index, const char *what, const char *expected) {
    int type = lua_type(L, index);
    const char *form = type == LUA_TSTRING ? "\"%s\"" : type <= LUA_TNUMBER ? "%s" : "a %s";
    const char *found = type == LUA_TNONE ? "nil" : type <= LUA_TSTRING ? luaL_tolstring(L, index, NULL) : lua_typename(L, type);
    return luaL_error(L, "`%s` must be %s, not %s", what, expected, lua_pushfstring(L, form, found));
}

static bool is_utf8(const uint8_t *text, const uint8_t *end) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    while (text < end) {
        uint32_t code = *text++;
        if (code < 0x80) continue;
        int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
        if (code < 0xc0 || code >= 0xf8 || end - text < more) return false;
        code &= 0x3fu >> more;
        for (int i = 0; i < more; i++, text++) {
            if ((*text & 0xc0) != 0x80) return false;
            code = code << 6 | (*text & 0x3f);
        }
        if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
    }
    return true;
}

static Span read_bytes(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING) mismatch(L, index, what, "a string");
    size_t length;
    const char *start = lua_tolstring(L, index, &length);
    return (Span){start, length};
}

Span read_text(lua_State *L, int index, const char *what) {
    Span text = read_bytes(L, index, what);
    if (!is_utf8(text.start, (const uint8_t *)text.start + text.length)) {
        luaL_error(L, "`%s` is not UTF-8 text; save the script as UTF-8, or use craftbox.bytes for data", what);
    }
    return text;
}

static lua_Integer read_integer(lua_State *L, int index, const char *what, lua_Integer least, lua_Integer most) {
    int is_whole = 0;
    lua_Integer number = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_whole) : 0;
    if (!is_whole || number < least || number > most) {
        if (lua_isnone(L, index)) lua_settop(L, index);
        mismatch(L, index, what, lua_pushfstring(L, "a whole number from %I to %I", least, most));
    }
    return number;
}

// Far quicker than a loop over `lua_next`.
static uint32_t count_keys(lua_State *L, int index) {
    Table *table = hvalue(s2v(L->ci->func.p + index));
    uint32_t count = 0;
    for (int i = 0; i < allocsizenode(table); i++) count += !isempty(gval(gnode(table, i)));
    for (unsigned i = table->alimit ? luaH_realasize(table) : 0; i > 0; i--) count += !isempty(&table->array[i - 1]);
    return count;
}

static const char *push_names(lua_State *L, const Type *type) {
    luaL_checkstack(L, 2 * (int)type->count + 4, NULL);
    for (uint32_t i = 0; i < type->count; i++) lua_pushfstring(L, "%s%s", i ? ", " : "", type->parts[i].name);
    lua_concat(L, (int)type->count);
    return lua_tostring(L, -1);
}

static int find_part(lua_State *L, const Type *type, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return -1;
    for (uint32_t i = 0; i < type->count; i++) {
        if (strcmp(type->parts[i].name, lua_tostring(L, index)) == 0) return (int)i;
    }
    return -1;
}

static void refuse_unknown_key(lua_State *L, const Type *type, int index, const char *what) {
    int count = push_sorted_keys(L, index);
    for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i);
        if (find_part(L, type, -1) >= 0) continue;
        const char *key = luaL_tolstring(L, -1, NULL);
        luaL_error(L, "unknown key `%s` in `%s`; the keys here are %s", key, what, push_names(L, type));
    }
    lua_pop(L, 1);
}

// A list that is left out is empty, a count is 1, and ticks are 0.
static bool read_default(const Part *field, char *memory) {
    if (field->type->kind == LIST || field->type->kind == DATA) *(Span *)memory = (Span){0};
    else if (strcmp(field->name, "count") == 0) *(uint32_t *)memory = 1;
    else if (strcmp(field->name, "ticks") == 0) *(uint32_t *)memory = 0;
    else return false;
    return true;
}

static void read_record(lua_State *L, const Type *type, char *memory, int index, const char *what) {
    if (!lua_istable(L, index)) mismatch(L, index, what, type->kind == STACK ? "a string or a table" : "a table");
    int first = lua_gettop(L) + 1;
    uint32_t found = 0;
    luaL_checkstack(L, (int)type->count + 8, NULL);
    for (uint32_t i = 0; i < type->count; i++) found += lua_getfield(L, index, type->parts[i].name) != LUA_TNIL;
    if (found != count_keys(L, index)) refuse_unknown_key(L, type, index, what);
    for (int i = 0; i < (int)type->count; i++) {
        const Part *field = &type->parts[i];
        if (lua_isnil(L, first + i) && read_default(field, memory + field->offset)) continue;
        read_value(L, field->type, memory + field->offset, first + i, field->name);
    }
    lua_settop(L, first - 1);
}

// "2 base:flint", or a table. A count that is no number stays in the id, where the host reports it.
static void read_stack(lua_State *L, const Type *type, char *memory, int index, const char *what) {
    struct { Span item; uint32_t count; Span data; } *stack = (void *)memory;
    if (lua_type(L, index) == LUA_TSTRING) stack->item = read_text(L, index, what), stack->count = 1, stack->data = (Span){0};
    else read_record(L, type, memory, index, what);

    const char *start = stack->item.start, *at = start;
    uint32_t count = 0;
    for (; *at >= '0' && *at <= '9' && at < start + 9; at++) count = 10 * count + (uint32_t)(*at - '0');
    if (at == start || *at != ' ') return;
    if (stack->count != 1) luaL_error(L, "the count of \"%s\" is given twice", start);
    while (*at == ' ') at++;
    stack->item = (Span){at, stack->item.length - (uint32_t)(at - start)};
    stack->count = count;
}

static Span read_list(lua_State *L, const Type *element, int index, const char *what) {
    if (!lua_istable(L, index)) mismatch(L, index, what, "a list");
    uint32_t length = count_keys(L, index);
    char *memory = scratch(length * element->size);
    for (uint32_t i = 0; i < length; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, index, i + 1) == LUA_TNIL) {
            luaL_error(L, "`%s` must be a list without gaps or named keys; a single element needs braces too", what);
        }
        read_value(L, element, memory + i * element->size, lua_gettop(L), what);
    }
    return (Span){memory, length};
}

static const Part *read_case(lua_State *L, const Type *type, char *memory, int index, const char *what) {
    int chosen = find_part(L, type, index);
    if (chosen < 0) mismatch(L, index, what, lua_pushfstring(L, "one of %s", push_names(L, type)));
    *memory = (char)chosen;
    return &type->parts[chosen];
}

// Tuples and variants are only ever made by our own Lua code.
static void read_element(lua_State *L, const Part *part, char *memory, int index, int place, const char *what) {
    lua_geti(L, index, place);
    if (part->type) read_value(L, part->type, memory + part->offset, lua_gettop(L), what);
    lua_pop(L, 1);
}

void read_value(lua_State *L, const Type *type, char *memory, int index, const char *what) {
    switch (type->kind) {
    case BOOL: *memory = (char)lua_toboolean(L, index); return;
    case U32: *(uint32_t *)memory = (uint32_t)read_integer(L, index, what, 0, UINT32_MAX); return;
    case SLOT_NUMBER: *(uint32_t *)memory = (uint32_t)(read_integer(L, index, what, 1, UINT32_MAX) - 1); return;
    case S32: *(int32_t *)memory = (int32_t)read_integer(L, index, what, INT32_MIN, INT32_MAX); return;
    case U64: *(int64_t *)memory = read_integer(L, index, what, 0, INT64_MAX); return;
    case F64:
        if (lua_type(L, index) != LUA_TNUMBER) mismatch(L, index, what, "a number");
        *(double *)memory = lua_tonumber(L, index);
        return;
    case S64: case HANDLE: abort();
    case STRING: *(Span *)memory = read_text(L, index, what); return;
    case BYTES: *(Span *)memory = read_bytes(L, index, what); return;
    case LIST: case SLOTS: *(Span *)memory = read_list(L, type->parts[0].type, index, what); return;
    case DATA: case VALUE: *(Span *)memory = read_nodes(L, index, type->kind == DATA, what); return;
    case RECORD: read_record(L, type, memory, index, what); return;
    case STACK: read_stack(L, type, memory, index, what); return;
    case ENUM: read_case(L, type, memory, index, what); return;
    case OPTION:
        *memory = !lua_isnoneornil(L, index);
        if (*memory) read_value(L, type->parts[1].type, memory + type->parts[1].offset, index, what);
        return;
    case TUPLE:
        for (int i = 0; i < (int)type->count; i++) read_element(L, &type->parts[i], memory, index, i + 1, what);
        return;
    case VARIANT: case RESULT:
        lua_geti(L, index, 1);
        read_element(L, read_case(L, type, memory, lua_gettop(L), what), memory, index, 2, what);
        lua_pop(L, 1);
        return;
    }
}
