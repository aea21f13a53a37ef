// `craftbox build` puts this header in .craftbox/. It describes all that a mod can do.
#include "craftbox.h"

// Says what the mill makes of its slots: fills in `craft`, or returns false if it makes nothing.
static bool grind(cb_slots slots, cb_craft *craft) {
    // The slots hold full ids: this mod's dust would be "MOD_ID:dust".
    int slot = cb_find(slots, "base:stone");
    if (slot < 0) return false;
    cb_consume(craft, slot, 1);
    cb_produce(craft, "dust", 1 + cb_random(3));
    return true;
}

// This registers what the mod adds. A bare name such as "dust" is the mod's own.
// Nothing that a `cb_` function gives you needs freeing.
void cb_init(void) {
    cb_item("dust", .name = "Stone Dust");

    cb_recipe_ref brick = cb_recipe("brick", "base:crafting", CB_SHAPELESS);
    cb_row(brick, {"4 dust"}); // Each ingredient has braces of its own.
    cb_output(brick, "base:stone");

    cb_machine("mill", .name = "Mill", .processor = "grind");
    cb_processor("grind", grind);
}
