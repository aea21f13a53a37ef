//! One processor behind two machines, which differ only in a parameter.

use craftbox_sdk::prelude::*;

const TAPE: &str = "auto_anvil:duct_tape";
const TICKS: u32 = 60;

craftbox_sdk::init!(|| {
    item(TAPE).name("Duct Tape");
    recipe("duct_tape", "base:crafting", Structure::Shapeless)
        .row(["base:paper", "base:clay_ball"])
        .output("2 duct_tape");

    let pickaxe = |damage| Stack::new("base:iron_pickaxe", 1).with_damage(damage);
    processor("repair", repair)
        .example([Ingredient::from("base:iron_pickaxe").with("craftbox:damage", 100), TAPE.into()], [pickaxe(75)]);
    for (id, name, factor) in [("auto_anvil", "Auto Anvil", 10), ("auto_anvil_2", "Auto Anvil II", 25)] {
        machine(id)
            .name(name)
            .grid(2, 1)
            .output_slots(2)
            .automatic()
            .processor("repair")
            .parameter("repair_factor", factor);
    }
});

fn repair(slots: &Slots) -> Option<Craft> {
    let tape_slot = slots.find(TAPE)?;
    let (tool_slot, tool) = slots.filled().find(|(_, stack)| stack.damage() > 0)?;
    let max_damage = catalog::max_damage(&tool.item).filter(|&max_damage| max_damage > 0)?;
    let factor = context::parameter("repair_factor")?.as_integer()?.clamp(1, 100) as u32;

    // Both divisions round down, so a factor of 30 mends a third.
    let damage = tool.damage().saturating_sub(max_damage / (100 / factor));
    let mended = Stack { count: 1, ..tool.clone() }.with_damage(damage);
    Some(Craft::new().consume(tape_slot, 1).consume(tool_slot, 1).produce(mended).ticks(TICKS))
}
