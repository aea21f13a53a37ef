// Lua's memory. `malloc` gives each size of block a page of its own, which would double what a small mod takes.
// Here all sizes share their pages, and blocks need no header, since Lua says how large each was.

#include <stdlib.h>

#include "bridge.h"

enum { PAGE = 65536, STEP = 8, MOST_BY_STEPS = 256, MOST_SHARED = 32768 };
enum { STEPS = MOST_BY_STEPS / STEP, CLASSES = STEPS + 8 };

// For each class, a chain of the blocks that were freed.
static struct Free { struct Free *next; } *freed[CLASSES];
static uintptr_t unused, unused_end;

// Small sizes are rounded up to a step, and larger ones to a power of two.
static unsigned class_of(size_t size) {
    if (size <= MOST_BY_STEPS) return (size + STEP - 1) / STEP;
    return STEPS + (unsigned)(__builtin_clz(MOST_BY_STEPS - 1) - __builtin_clz(size - 1));
}

static size_t size_of(unsigned class) {
    return class <= STEPS ? class * STEP : (size_t)MOST_BY_STEPS << (class - STEPS);
}

static void *take(size_t size) {
    if (size > MOST_SHARED) return malloc(size);
    unsigned class = class_of(size);
    struct Free *block = freed[class];
    if (block) {
        freed[class] = block->next;
        return block;
    }
    size = size_of(class);
    if (unused_end - unused < size) {
        size_t page = __builtin_wasm_memory_grow(0, 1);
        if (page == SIZE_MAX) return NULL;
        if (page * PAGE != unused_end) unused = page * PAGE;
        unused_end = (page + 1) * PAGE;
    }
    unused += size;
    return (void *)(unused - size);
}

static void give_back(void *block, size_t size) {
    if (size > MOST_SHARED) return free(block);
    struct Free **chain = &freed[class_of(size)];
    ((struct Free *)block)->next = *chain;
    *chain = block;
}

void *allocate(void *state, void *block, size_t old_size, size_t size) {
    (void)state;
    if (!block) return size ? take(size) : NULL;
    if (size > MOST_SHARED && old_size > MOST_SHARED) return realloc(block, size);
    void *moved = NULL;
    if (size) {
        moved = take(size);
        if (!moved) return NULL;
        memcpy(moved, block, old_size < size ? old_size : size);
    }
    give_back(block, old_size);
    return moved;
}
