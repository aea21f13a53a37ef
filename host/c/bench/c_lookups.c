// Lookups through the C library, which the C# benchmark races against Rust's own.

#include <stdlib.h>

#include "craftbox_host.h"

// Says how many of the grids, each of 9 slots, gave a recipe.
int c_lookups(craftbox_handle catalog, uint32_t table, const craftbox_slot *grids, int count) {
    int found = 0;
    for (int grid = 0; grid < count; grid++) {
        int32_t recipe;
        if (craftbox_find(catalog, table, grids + 9 * grid, 9, &recipe)) abort();
        found += recipe >= 0;
    }
    return found;
}
