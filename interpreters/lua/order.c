// An order of keys that does not depend on addresses, on the collector, or on what an instance did before.
//
// Every object has a birth, which counts up for ever and orders `pairs`. It may also have a label, which stands in for
// its address in hashes and in `tostring`. Labels start again with each call, so they are the same on a new instance.

#include <stdlib.h>

#include "bridge.h"
#include "lobject.h"
#include "lstate.h"
#include "ltable.h"
#include "lvm.h"

static uint64_t births;
// Above the numbers that C functions have for addresses. `labels_of_init` is 0 until `init` is over.
static unsigned labels = 0x10000, labels_of_init;

void craftbox_born(GCObject *object) {
    births++;
    object->birthhigh = (unsigned short)(births >> 32);
    object->birthlow = (unsigned)births;
    // In a call it waits until it needs one, so that filling a cache does not shift the others.
    object->label = labels_of_init ? 0 : ++labels;
}

unsigned craftbox_label(GCObject *object) {
    if (!object->label) object->label = ++labels;
    return object->label;
}

void restart_labels(void) {
    if (!labels_of_init) labels_of_init = labels;
    labels = labels_of_init;
}

static int rank(const TValue *key) {
    return ttisnumber(key) ? 0 : ttisstring(key) ? 1 : ttisfalse(key) ? 2 : ttistrue(key) ? 3 : iscollectable(key) ? 5 : 4;
}

static uint64_t age(const TValue *key) {
    if (iscollectable(key)) return (uint64_t)gcvalue(key)->birthhigh << 32 | gcvalue(key)->birthlow;
    return ttislcf(key) ? (uintptr_t)fvalue(key) : ttislightuserdata(key) ? (uintptr_t)pvalue(key) : 0;
}

static int compare(const void *first, const void *second) {
    const TValue *a = first, *b = second;
    if (ttisstring(a) && ttisstring(b)) {
        size_t a_length = tsslen(tsvalue(a)), b_length = tsslen(tsvalue(b));
        int order = memcmp(getstr(tsvalue(a)), getstr(tsvalue(b)), a_length < b_length ? a_length : b_length);
        return order ? order : (a_length > b_length) - (a_length < b_length);
    }
    if (ttisnumber(a) && ttisnumber(b)) return luaV_lessthan(main_thread, b, a) - luaV_lessthan(main_thread, a, b);
    if (rank(a) != rank(b)) return rank(a) - rank(b);
    return (age(a) > age(b)) - (age(a) < age(b));
}

static void sort(TValue *keys, int count) {
    // Most tables are small, or are lists, and then this is far quicker than `qsort`.
    for (int i = 1, moves = 0; i < count; i++) {
        TValue key = keys[i];
        int place = i;
        for (; place > 0 && compare(&keys[place - 1], &key) > 0; place--, moves++) keys[place] = keys[place - 1];
        keys[place] = key;
        if (moves > 4 * i + 64) return qsort(keys, (size_t)count, sizeof *keys, compare);
    }
}

static Table *table_at(lua_State *L, int index) {
    return hvalue(s2v(L->ci->func.p + lua_absindex(L, index)));
}

int push_sorted_keys(lua_State *L, int index) {
    index = lua_absindex(L, index);
    Table *table = table_at(L, index);
    lua_createtable(L, (int)luaH_realasize(table) + allocsizenode(table), 0);
    int count = 0;
    for (lua_pushnil(L); lua_next(L, index);) {
        lua_copy(L, -2, -1);
        lua_rawseti(L, -3, ++count);
    }
    // Only a finalizer can have added keys since the list was made.
    if (luaH_realasize(table_at(L, -1)) < (unsigned)count) luaH_resizearray(L, table_at(L, -1), (unsigned)count);
    sort(table_at(L, -1)->array, count);
    return count;
}

// How many of the keys are not after `key`.
static int count_up_to(const TValue *keys, int count, const TValue *key) {
    int low = 0;
    while (low < count) {
        int middle = low + (count - low) / 2;
        if (compare(&keys[middle], key) <= 0) low = middle + 1;
        else count = middle;
    }
    return low;
}

// Like `next`. Its upvalues are the keys, their count, and how many it has passed.
static int next_sorted(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_pushvalue(L, lua_upvalueindex(1));
    const TValue *keys = table_at(L, 3)->array, *previous = s2v(L->ci->func.p + 2);
    int count = (int)lua_tointeger(L, lua_upvalueindex(2)), passed = (int)lua_tointeger(L, lua_upvalueindex(3));
    if (ttisnil(previous)) passed = 0;
    else if (passed == 0 || !luaV_rawequalobj(&keys[passed - 1], previous)) passed = count_up_to(keys, count, previous);
    for (; passed < count; lua_pop(L, 2)) {
        lua_rawgeti(L, 3, ++passed);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) == LUA_TNIL) continue;
        lua_pushinteger(L, passed);
        lua_replace(L, lua_upvalueindex(3));
        return 2;
    }
    lua_pushnil(L);
    return 1;
}

static int finish_pairs(lua_State *L, int status, lua_KContext context) {
    (void)L, (void)status, (void)context;
    return 3;
}

// Its upvalue is the stock `pairs`, which serves for `__pairs`, for errors, and for lists.
int sorted_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    lua_settop(L, 1);
    if (!lua_istable(L, 1) || isdummy(table_at(L, 1)) || luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, finish_pairs);
        return 3;
    }
    lua_pushinteger(L, push_sorted_keys(L, 1));
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_sorted, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
