//! Rotating recipes, and a handler that carries the catalyst's data over to the result.

use craftbox_sdk::prelude::*;

const CENTRE: usize = 4;
const CREATURE: &str = "ancient_altar:creature";

craftbox_sdk::init!(|| {
    machine("ancient_altar").name("Ancient Altar").grid(3, 3).category("rituals");
    item("blank_rune").name("Blank Rune");
    item("fire_rune").name("Fire Rune");
    item("broken_spawner").name("Broken Spawner");
    block("spawner").name("Spawner");
    entry("creature", "wisp").name("Wisp");

    recipe("blank_rune", "base:crafting", Structure::Shapeless)
        .row(["base:stone", "base:glowstone_dust"])
        .output("blank_rune");
    recipe("fire_rune", "rituals", Structure::Rotating)
        .row(["base:blaze_powder", "base:coal", "base:flint"])
        .row(["base:quartz", "blank_rune", "base:quartz"])
        .row(["base:flint", "base:coal", "base:blaze_powder"])
        .output("4 fire_rune");
    recipe("spawner", "rituals", Structure::Rotating)
        .row(["fire_rune", "base:ghast_tear", "fire_rune"])
        .row(["base:diamond", "broken_spawner", "base:diamond"])
        .row(["fire_rune", "base:ghast_tear", "fire_rune"])
        .output("spawner")
        .handler("keep_creature");

    handler("keep_creature", |_recipe, slots, mut craft| {
        let Some(catalyst) = &slots[CENTRE] else { return Amendment::Keep };
        for product in &mut craft.produce {
            product.data.clone_from(&catalyst.data);
            product.data.entry(CREATURE.into()).or_insert_with(|| "base:pig".into());
        }
        Amendment::Replace(craft)
    });
});
