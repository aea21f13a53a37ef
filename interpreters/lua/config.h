// Lua's own hooks for an embedder. Every file is compiled with this in front.

#include <stddef.h>
#include <string.h>
#include <time.h>

struct GCObject;
void craftbox_born(struct GCObject *object);
unsigned craftbox_label(struct GCObject *object);
void craftbox_write(int is_error, const char *text, size_t length);

// Nothing may depend on a clock, an address or a locale.
#define time(pointer) ((time_t)0)
#define luai_makeseed(L) 0x5eed
#define l_randomizePivot() (~0u)
#define lua_getlocaledecpoint() '.'
#define strcoll strcmp

#define lua_writestring(text, length) craftbox_write(0, text, length)
#define lua_writeline() craftbox_write(0, "\n", 1)
#define lua_writestringerror(format, text) ((void)0)

// A `switch` becomes one `br_table`, which computed gotos do not.
#define LUA_USE_JUMPTABLE 0
// Only hooks for signals would need more.
#define l_signalT int
