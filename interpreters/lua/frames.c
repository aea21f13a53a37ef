// Where the script is. This also runs after a trap, so it only reads, and takes no memory.

#include <stdio.h>

#include "bridge.h"
#include "lobject.h"
#include "lstate.h"

enum { MAX_LEVELS = 64, MAX_COROUTINES = 200 };

static char text[8192];
static size_t length;

// Our own Lua files have names that start with `=`, and what `load` makes has no file.
static bool is_in_script(const lua_Debug *frame) {
    return frame->source[0] == '@' && frame->currentline > 0;
}

// The coroutine that `thread` is in the middle of resuming, with `resume` or through `wrap`.
static lua_State *resumed_by(lua_State *thread) {
    StkId function = thread->ci->func.p;
    if (isLua(thread->ci) || thread->ci == &thread->base_ci) return NULL;
    const TValue *held = ttisCclosure(s2v(function)) ? &clCvalue(s2v(function))->upvalue[0] : s2v(function + 1);
    if (!ttisthread(held)) return NULL;
    lua_State *inner = thvalue(held);
    return inner->status == LUA_OK && inner->errorJmp && getCcalls(inner) > getCcalls(thread) ? inner : NULL;
}

static void describe(lua_State *thread, int depth) {
    lua_State *inner = depth < MAX_COROUTINES ? resumed_by(thread) : NULL;
    if (inner) describe(inner, depth + 1);
    lua_Debug frame, caller;
    for (int level = 0; level < MAX_LEVELS && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "Sln", &frame);
        if (!is_in_script(&frame)) continue;
        // A name is the caller's for it, and ours would mean nothing to the author.
        bool is_named = frame.name && lua_getstack(thread, level + 1, &caller) && lua_getinfo(thread, "Sl", &caller) && is_in_script(&caller);
        size_t room = sizeof text - length;
        int added = snprintf(text + length, room, "%s\t%d\t%s\n", frame.source + 1, frame.currentline, is_named ? frame.name : "");
        if ((size_t)added >= room) break;
        length += (size_t)added;
    }
    text[length] = '\0';
}

__attribute__((export_name("craftbox_whereabouts"))) const char *whereabouts(void) {
    length = 0;
    if (main_thread) describe(main_thread, 0);
    return text;
}

int list_frames(lua_State *L) {
    lua_pushstring(L, whereabouts());
    return 1;
}

// Gives the file and line of the script's innermost frame, or nothing.
int find_caller(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; level < MAX_LEVELS && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (!is_in_script(&frame)) continue;
        lua_pushstring(L, frame.source + 1);
        lua_pushinteger(L, frame.currentline);
        return 2;
    }
    return 0;
}
