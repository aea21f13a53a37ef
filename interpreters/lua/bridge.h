// What the interpreter's C files share.

#include "abi.h"
#include "lauxlib.h"
#include "lua.h"

// values.c. `what` names the value in an error.
void push_value(lua_State *L, const Type *type, const char *memory);
void read_value(lua_State *L, const Type *type, char *memory, int index, const char *what);
Span read_text(lua_State *L, int index, const char *what);
int mismatch(lua_State *L, int index, const char *what, const char *expected);

// data.c
void push_nodes(lua_State *L, Span nodes, bool is_data);
Span read_nodes(lua_State *L, int index, bool is_data, const char *what);

// labels.c
void restart_labels(void);

// order.c. Pushes a list of the table's keys, and gives its length.
int push_sorted_keys(lua_State *L, int index);

// heap.c
void *allocate(void *state, void *block, size_t old_size, size_t size);

// frames.c
int list_frames(lua_State *L);
int find_caller(lua_State *L);

// main.c. The numbers are places in Lua's registry.
enum { SLOTS_METATABLE = LUA_RIDX_LAST + 1, MAP_METATABLE, ERROR_HANDLER, FIRST_EXPORT };
extern lua_State *main_thread;
