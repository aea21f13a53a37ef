// A stack of memory for values on their way to or from the host.

#include <stdlib.h>

#include "abi.h"

struct Overflow {
    struct Overflow *older;
    _Alignas(8) char bytes[];
};

static _Alignas(8) char buffer[8192];
static ScratchMark top;
static bool is_stale;

void scratch_release(ScratchMark mark) {
    while (top.overflow != mark.overflow) {
        struct Overflow *newest = top.overflow;
        top.overflow = newest->older;
        free(newest);
    }
    top.used = mark.used;
}

void scratch_release_later(void) {
    is_stale = true;
}

ScratchMark scratch_mark(void) {
    if (is_stale) scratch_release((ScratchMark){0});
    is_stale = false;
    return top;
}

void *scratch(size_t size) {
    size_t used = scratch_mark().used;
    if (size <= sizeof buffer - used) {
        top.used += (size + 7) & ~(size_t)7;
        return buffer + used;
    }
    struct Overflow *newest = size < SIZE_MAX / 2 ? malloc(sizeof *newest + size) : NULL;
    if (!newest) abort();
    newest->older = top.overflow;
    top.overflow = newest;
    return newest->bytes;
}

__attribute__((export_name("cabi_realloc"))) void *cabi_realloc(void *old, size_t old_size, size_t align, size_t size) {
    (void)align;
    void *memory = scratch(size);
    return old_size ? memcpy(memory, old, old_size < size ? old_size : size) : memory;
}
