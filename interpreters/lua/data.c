// Between Lua's values and the flat nodes of the WIT's `data` and `value`.

#include <math.h>

#include "bridge.h"

// The host has a lower limit for data. This one is for content, and for tables that hold themselves.
enum { MAX_DEPTH = 48 };
#define BYTES_KEY "$bytes"

typedef struct {
    Span key;
    enum : uint8_t { FLAG, INTEGER, FLOAT, TEXT, BYTE_LIST, LIST_START, MAP_START } tag;
    union {
        bool flag;
        int64_t integer;
        double number;
        Span text;
        uint32_t length;
    };
} Node;

// So that it is still a map when it is empty.
static void mark_as_map(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, MAP_METATABLE);
    lua_setmetatable(L, -2);
}

// Pushes the value that starts at `node`, and gives the node after it.
static const Node *push_node(lua_State *L, const Node *node) {
    luaL_checkstack(L, 4, NULL);
    const Node *next = node + 1;
    switch (node->tag) {
    case FLAG: lua_pushboolean(L, node->flag); break;
    case INTEGER: lua_pushinteger(L, node->integer); break;
    case FLOAT: lua_pushnumber(L, node->number); break;
    case TEXT: lua_pushlstring(L, node->text.start, node->text.length); break;
    case BYTE_LIST:
        lua_createtable(L, 0, 1);
        lua_pushlstring(L, node->text.start, node->text.length);
        lua_setfield(L, -2, BYTES_KEY);
        break;
    case LIST_START:
        lua_createtable(L, (int)node->length, 0);
        for (uint32_t i = 1; i <= node->length; i++) {
            next = push_node(L, next);
            lua_rawseti(L, -2, i);
        }
        break;
    case MAP_START:
        lua_createtable(L, 0, (int)node->length);
        for (uint32_t i = 0; i < node->length; i++) {
            lua_pushlstring(L, next->key.start, next->key.length);
            next = push_node(L, next);
            lua_rawset(L, -3);
        }
        mark_as_map(L);
        break;
    }
    return next;
}

void push_nodes(lua_State *L, Span nodes, bool is_data) {
    const Node *next = nodes.start, *end = next + nodes.length;
    if (!is_data) {
        push_node(L, next);
        return;
    }
    lua_newtable(L);
    mark_as_map(L);
    while (next < end) {
        lua_pushlstring(L, next->key.start, next->key.length);
        next = push_node(L, next);
        lua_rawset(L, -3);
    }
}

typedef struct {
    Node *start;
    uint32_t length, room;
} Nodes;

static void add(Nodes *nodes, Node node) {
    if (nodes->length == nodes->room) {
        nodes->room = 2 * nodes->room + 8;
        Node *larger = scratch(nodes->room * sizeof(Node));
        nodes->start = nodes->length ? memcpy(larger, nodes->start, nodes->length * sizeof(Node)) : larger;
    }
    nodes->start[nodes->length++] = node;
}

static void read_node(lua_State *L, Nodes *nodes, Span key, const char *what, int depth);

// The table and the list of its keys are on top of the stack.
static void read_members(lua_State *L, Nodes *nodes, int count, bool is_map, const char *what, int depth) {
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        bool fits = is_map ? lua_type(L, -1) == LUA_TSTRING : lua_isinteger(L, -1) && lua_tointeger(L, -1) == i;
        if (!fits && is_map) luaL_error(L, "the keys of `%s` must all be strings, and one is %s", what, luaL_tolstring(L, -1, NULL));
        if (!fits) luaL_error(L, "`%s` is a list with a gap, or has both numbers and names as keys", what);
        Span key = is_map ? read_text(L, -1, "a key") : (Span){0};
        lua_rawget(L, -3);
        read_node(L, nodes, key, is_map ? key.start : what, depth + 1);
        lua_pop(L, 1);
    }
}

// A string, or a list of numbers as in TOML.
static Span read_byte_list(lua_State *L) {
    size_t length = lua_rawlen(L, -1);
    if (lua_type(L, -1) == LUA_TSTRING) return (Span){lua_tostring(L, -1), length};
    if (!lua_istable(L, -1)) mismatch(L, lua_gettop(L), BYTES_KEY, "a string");
    uint8_t *bytes = scratch(length);
    for (size_t i = 0; i < length; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        lua_Integer byte = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : -1;
        if (byte < 0 || byte > 255) mismatch(L, lua_gettop(L), BYTES_KEY, "a list of numbers from 0 to 255");
        bytes[i] = (uint8_t)byte;
    }
    return (Span){bytes, length};
}

static bool is_marked_as_map(lua_State *L, int index) {
    if (!lua_getmetatable(L, index)) return false;
    lua_rawgeti(L, LUA_REGISTRYINDEX, MAP_METATABLE);
    bool is_marked = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_marked;
}

static void read_table(lua_State *L, Nodes *nodes, Span key, const char *what, int depth) {
    if (depth > MAX_DEPTH) luaL_error(L, "`%s` nests too deeply, or holds itself", what);
    luaL_checkstack(L, 8, NULL);
    int table = lua_gettop(L), count = push_sorted_keys(L, table);
    bool is_map = lua_rawgeti(L, -1, 1) == LUA_TSTRING;
    if (count == 1 && is_map && strcmp(lua_tostring(L, -1), BYTES_KEY) == 0) {
        lua_rawget(L, table);
        add(nodes, (Node){key, BYTE_LIST, .text = read_byte_list(L)});
    } else {
        lua_pop(L, 1);
        is_map = is_map || (count == 0 && is_marked_as_map(L, table));
        add(nodes, (Node){key, is_map ? MAP_START : LIST_START, .length = (uint32_t)count});
        read_members(L, nodes, count, is_map, what, depth);
    }
    lua_settop(L, table);
}

// Reads the value on top of the stack.
static void read_node(lua_State *L, Nodes *nodes, Span key, const char *what, int depth) {
    switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN: add(nodes, (Node){key, FLAG, .flag = lua_toboolean(L, -1)}); break;
    case LUA_TSTRING: add(nodes, (Node){key, TEXT, .text = read_text(L, -1, what)}); break;
    case LUA_TTABLE: read_table(L, nodes, key, what, depth); break;
    case LUA_TNUMBER:
        if (lua_isinteger(L, -1)) add(nodes, (Node){key, INTEGER, .integer = lua_tointeger(L, -1)});
        else if (isfinite(lua_tonumber(L, -1))) add(nodes, (Node){key, FLOAT, .number = lua_tonumber(L, -1)});
        else mismatch(L, lua_gettop(L), what, "a finite number");
        break;
    default: mismatch(L, lua_gettop(L), what, "a boolean, a number, a string or a table");
    }
}

static bool is_empty(lua_State *L, int index) {
    lua_pushnil(L);
    if (!lua_next(L, index)) return true;
    lua_pop(L, 2);
    return false;
}

Span read_nodes(lua_State *L, int index, bool is_data, const char *what) {
    if (is_data && (lua_isnoneornil(L, index) || (lua_istable(L, index) && is_empty(L, index)))) return (Span){0};
    if (is_data && !lua_istable(L, index)) mismatch(L, index, what, "a table");
    Nodes nodes = {0};
    int top = lua_gettop(L);
    luaL_checkstack(L, 8, NULL);
    lua_pushvalue(L, index);
    if (is_data) read_members(L, &nodes, push_sorted_keys(L, top + 1), true, what, 0);
    else read_node(L, &nodes, (Span){0}, what, 0);
    lua_settop(L, top);
    return (Span){nodes.start, nodes.length};
}
