// A table's keys in order, as the host gets them: numbers, then strings by their bytes, then any others.

#include <stdlib.h>

#include "bridge.h"
#include "lobject.h"
#include "lstate.h"
#include "ltable.h"
#include "lvm.h"

static int rank(const TValue *key) {
    return ttisnumber(key) ? 0 : ttisstring(key) ? 1 : 2;
}

static int compare(const void *first, const void *second) {
    const TValue *a = first, *b = second;
    if (ttisstring(a) && ttisstring(b)) {
        size_t a_length = tsslen(tsvalue(a)), b_length = tsslen(tsvalue(b));
        int order = memcmp(getstr(tsvalue(a)), getstr(tsvalue(b)), a_length < b_length ? a_length : b_length);
        return order ? order : (a_length > b_length) - (a_length < b_length);
    }
    if (ttisnumber(a) && ttisnumber(b)) return luaV_lessthan(main_thread, b, a) - luaV_lessthan(main_thread, a, b);
    return rank(a) - rank(b);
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
