// Two pans, each a processor that turns one block into one drop, drawn by weight.

#include "craftbox.h"

// `setting` has the first weights, which the host gives sorted by item. It also names the odds that other mods can edit.
static void add_drops(cb_processor_ref processor, const char *input, const char *setting) {
    cb_value table = cb_setting(setting);
    if (table.kind != CB_MAP) CB_FAIL("mod.toml has no table `%s`", setting);
    cb_weighted *drops = cb_alloc(table.length, sizeof *drops);
    for (size_t i = 0; i < table.length; i++) {
        const char *item = table.map[i].key;
        int64_t weight = cb_as_integer(table.map[i].value, -1);
        if (weight < 0 || weight > UINT32_MAX) {
            CB_FAIL("the weight of %s in `%s` is not a whole number from 0 up", item, setting);
        }
        drops[i] = (cb_weighted){weight, {.item = item, .count = 1}};
    }
    cb_add_odds(processor, setting, CB_INPUTS({input}), drops, table.length);
}

static bool pan(int slot, const char *odds, cb_craft *craft) {
    if (slot < 0) return false;
    cb_yield drops = cb_odds(odds);
    const cb_stack *drop = cb_draw(drops.choices, drops.count);
    if (!drop) return false;
    cb_consume(craft, slot, 1);
    cb_produce_stack(craft, *drop);
    return true;
}

static bool pan_gravel(cb_slots slots, cb_craft *craft) {
    return pan(cb_find(slots, "base:gravel"), "gravel_drops", craft);
}

static bool pan_nether(cb_slots slots, cb_craft *craft) {
    int sand = cb_find(slots, "base:soul_sand");
    return pan(sand >= 0 ? sand : cb_find(slots, "base:soul_soil"), "nether_drops", craft);
}

// For add-ons: the weight of each item that gravel can give.
static cb_result gravel_odds(const char *caller, cb_value arguments) {
    (void)caller, (void)arguments;
    cb_yield drops = cb_odds("gravel_drops");
    cb_value weights = cb_none();
    for (size_t i = 0; i < drops.count; i++) {
        const char *item = drops.choices[i].stack.item;
        weights = cb_with(weights, item, cb_integer(cb_as_integer(cb_get(weights, item), 0) + drops.choices[i].weight));
    }
    return (cb_result){.answer = weights};
}

void cb_init(void) {
    cb_item("sifted_ore", .name = "Sifted Ore");

    cb_machine("gold_pan", .name = "Gold Pan", .processor = "gold_pan");
    add_drops(cb_processor("gold_pan", pan_gravel), "base:gravel", "gravel_drops");

    cb_machine("nether_gold_pan", .name = "Nether Gold Pan", .processor = "nether_gold_pan");
    add_drops(cb_processor("nether_gold_pan", pan_nether), "base:soul_sand | base:soul_soil", "nether_drops");

    cb_recipe_ref plain = cb_recipe("gold_pan", "base:crafting", CB_SHAPED);
    cb_row(plain, {"base:stone"}, {"base:bowl"}, {"base:stone"});
    cb_row(plain, {"base:stone"}, {"base:stone"}, {"base:stone"});
    cb_output(plain, "gold_pan");

    cb_recipe_ref nether = cb_recipe("nether_gold_pan", "base:crafting", CB_SHAPELESS);
    cb_row(nether, {"gold_pan"}, {"4 base:quartz"});
    cb_output(nether, "nether_gold_pan");

    cb_offer("gravel_odds", gravel_odds);
}
