// One processor behind two machines, which differ only in a parameter.

#include "craftbox.h"

#define TAPE "auto_anvil:duct_tape"
#define TICKS 60

static bool repair(cb_slots slots, cb_craft *craft) {
    int tape_slot = cb_find(slots, TAPE), tool_slot = 0;
    while (tool_slot < slots.count && cb_damage(slots.at[tool_slot]) == 0) tool_slot++;
    if (tape_slot < 0 || tool_slot == slots.count) return false;

    cb_stack tool = slots.at[tool_slot];
    int64_t max_damage = cb_max_damage(tool.item);
    cb_value parameter = cb_parameter("repair_factor");
    if (max_damage <= 0 || parameter.kind != CB_INTEGER) return false;
    int64_t factor = parameter.integer < 1 ? 1 : parameter.integer > 100 ? 100 : parameter.integer;

    // Both divisions round down, so a factor of 30 mends a third.
    int64_t damage = cb_damage(tool) - max_damage / (100 / factor);
    tool.count = 1;
    cb_consume(craft, tape_slot, 1);
    cb_consume(craft, tool_slot, 1);
    cb_produce_stack(craft, cb_with_damage(tool, damage > 0 ? damage : 0));
    craft->ticks = TICKS;
    return true;
}

static void anvil(const char *id, const char *name, int factor) {
    cb_machine(id, .name = name, .width = 2, .height = 1, .output_slots = 2, .automatic = true, .processor = "repair",
               .parameters = cb_map({"repair_factor", cb_integer(factor)}));
}

void cb_init(void) {
    cb_item(TAPE, .name = "Duct Tape");
    cb_recipe_ref tape = cb_recipe("duct_tape", "base:crafting", CB_SHAPELESS);
    cb_row(tape, {"base:paper"}, {"base:clay_ball"});
    cb_output(tape, "2 duct_tape");

    cb_example(cb_processor("repair", repair),
               CB_INPUTS({"base:iron_pickaxe", .data = cb_map({"craftbox:damage", cb_integer(100)})}, {TAPE}),
               CB_YIELDS(cb_just(cb_with_damage(cb_stack_of("base:iron_pickaxe"), 75))));
    anvil("auto_anvil", "Auto Anvil", 10);
    anvil("auto_anvil_2", "Auto Anvil II", 25);
}
