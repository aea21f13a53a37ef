// Starts Lua, and carries calls between it and the host. The API that scripts see is in `prelude`.

#include <stdlib.h>

#include "bridge.h"
#include "ldo.h"
#include "lualib.h"
#include "lundump.h"

#define HOST(name) __attribute__((import_module("craftbox:script/host"), import_name(name)))
HOST("write") void host_write(int is_error, const char *text, size_t length);
HOST("fail") void host_fail(int is_syntax_error, const char *message, size_t length, const char *frames, size_t size);

// clang turns `longjmp` into a wasm exception with this tag, and leaves it to us to define.
__asm__(".globl __c_longjmp\n.tagtype __c_longjmp i32\n__c_longjmp:\n");

static const char prelude[] = {
#embed "prelude.txt"
};

lua_State *main_thread;
static bool is_after_init, is_seeded;

void craftbox_write(int is_error, const char *text, size_t length) {
    host_write(is_error, text, length);
}

// Lua does not check bytecode, so its reader is left out.
LClosure *luaU_undump(lua_State *L, ZIO *input, const char *name) {
    (void)input, (void)name;
    lua_pushliteral(L, "attempt to load a binary chunk; mods can load only text");
    luaD_throw(L, LUA_ERRSYNTAX);
}

static void warn(void *unused, const char *piece, int is_continued) {
    static bool is_off, is_mid_line;
    (void)unused;
    if (!is_mid_line && !is_continued && piece[0] == '@') {
        is_off = strcmp(piece, "@off") == 0 || (is_off && strcmp(piece, "@on") != 0);
        return;
    }
    is_mid_line = is_continued;
    if (!is_off) host_write(true, piece, strlen(piece));
    if (!is_off && !is_continued) host_write(true, "\n", 1);
}

// Says whether `math.random` still needs its seed for this call.
static int take_seeding(lua_State *L) {
    lua_pushboolean(L, is_after_init && !is_seeded);
    is_seeded = true;
    return 1;
}

// Gives a result as Lua's own functions do: its value or true, or else nil and the error.
static int push_result(lua_State *L, const Type *type, const char *memory) {
    const Part *chosen = &type->parts[(uint8_t)*memory];
    if (*memory) lua_pushnil(L);
    if (chosen->type) push_value(L, chosen->type, memory + chosen->offset);
    else lua_pushboolean(L, true);
    return 1 + *memory;
}

static int call_import(lua_State *L) {
    const Function *function = lua_touserdata(L, lua_upvalueindex(1));
    const Type *parameters = function->parameters, *result = function->result;
    _Alignas(8) char memory[128];
    Flat flats[MAX_FLATS] = {0};
    ScratchMark mark = scratch_mark();
    lua_settop(L, (int)parameters->count);
    for (int i = 0; i < (int)parameters->count; i++) {
        const Part *parameter = &parameters->parts[i];
        read_value(L, parameter->type, memory + parameter->offset, i + 1, parameter->name);
    }
    flatten(parameters, memory, flats);
    flats[parameters->flats] = (uintptr_t)memory;
    function->call(flats);

    int count = result != NULL;
    if (result && result->flats == 1) unflatten(result, memory, flats);
    if (result && result->kind == RESULT) count = push_result(L, result, memory);
    else if (result) push_value(L, result, memory);
    scratch_release(mark);
    return count;
}

// Pushes a table with the host's functions by interface, and with those of this program.
static void push_host(lua_State *L) {
    static const luaL_Reg own[] = {{"frames", list_frames}, {"caller", find_caller}, {"take_seeding", take_seeding}, {0}};
    luaL_newlib(L, own);
    for (const Function *function = imports; function->name; function++) {
        luaL_getsubtable(L, -1, function->interface);
        lua_pushlightuserdata(L, (void *)function);
        lua_pushcclosure(L, call_import, 1);
        lua_setfield(L, -2, function->name);
        lua_pop(L, 1);
    }
}

static void open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base}, {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_DBLIBNAME, luaopen_debug}, {0},
    };
    for (const luaL_Reg *library = libraries; library->name; library++) {
        luaL_requiref(L, library->name, library->func, true);
        lua_pop(L, 1);
    }
}

static void keep(lua_State *L, const char *name, int place) {
    lua_getfield(L, -1, name);
    lua_rawseti(L, LUA_REGISTRYINDEX, place);
}

// The prelude's files follow each other with a NUL after each. They share one table, and leave in it what is kept here.
static void start(void) {
    lua_State *L = main_thread = lua_newstate(allocate, NULL);
    lua_setwarnf(L, warn, NULL);
    open_libraries(L);
    push_host(L);
    lua_newtable(L);
    for (const char *file = prelude; file < prelude + sizeof prelude; file += strlen(file) + 1) {
        if (luaL_loadbuffer(L, file, strlen(file), "=craftbox") != LUA_OK) abort();
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 2);
        lua_call(L, 2, 0);
    }
    keep(L, "slots_metatable", SLOTS_METATABLE);
    keep(L, "map_metatable", MAP_METATABLE);
    keep(L, "fail", ERROR_HANDLER);
    lua_getfield(L, -1, "exports");
    for (int i = 0; exports[i].name; i++) keep(L, exports[i].name, FIRST_EXPORT + i);
}

static struct {
    int number;
    _Alignas(8) char memory[128];
} call;

static int call_export(lua_State *L) {
    const Function *function = &exports[call.number];
    const Type *parameters = function->parameters;
    lua_rawgeti(L, LUA_REGISTRYINDEX, FIRST_EXPORT + call.number);
    for (const Part *parameter = parameters->parts; parameter < parameters->parts + parameters->count; parameter++) {
        push_value(L, parameter->type, call.memory + parameter->offset);
    }
    lua_call(L, (int)parameters->count, 1);
    if (function->result) read_value(L, function->result, call.memory, 1, "the answer");
    // It stays on the stack until the next call, as the host has yet to read its text.
    return 1;
}

Flat run_export(int number, const Flat *flats) {
    if (main_thread) is_after_init = true, restart_labels();
    else start();
    lua_State *L = main_thread;
    const Type *result = exports[number].result;
    is_seeded = false;
    call.number = number;
    unflatten(exports[number].parameters, call.memory, flats);

    lua_settop(L, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ERROR_HANDLER);
    lua_pushcfunction(L, call_export);
    // The handler ends the call. Lua goes without it only when it is out of memory, or the handler fails.
    if (lua_pcall(L, 0, 1, 1) != LUA_OK) {
        const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error in handling an error";
        host_fail(false, message, strlen(message), "", 0);
    }
    scratch_release_later();
    Flat answer = (uintptr_t)call.memory;
    if (result && result->flats == 1) flatten(result, call.memory, &answer);
    return answer;
}
