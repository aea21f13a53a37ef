//! Two pans, each a processor that turns one block into one drop, drawn by weight.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    item("sifted_ore").name("Sifted Ore");
    pan("gold_pan", "Gold Pan", &["base:gravel"], "gravel_drops");
    pan("nether_gold_pan", "Nether Gold Pan", &["base:soul_sand", "base:soul_soil"], "nether_drops");

    recipe("gold_pan", "base:crafting", Structure::Shaped)
        .row(["base:stone", "base:bowl", "base:stone"])
        .row(["base:stone", "base:stone", "base:stone"])
        .output("gold_pan");
    recipe("nether_gold_pan", "base:crafting", Structure::Shapeless)
        .row(["gold_pan", "4 base:quartz"])
        .output("nether_gold_pan");

    // For add-ons: the weight of each item that gravel can give.
    offer("gravel_odds", |_caller, _arguments| {
        let mut weights = BTreeMap::<String, i64>::new();
        for (weight, stack) in catalog::odds("gravel_drops") {
            *weights.entry(stack.item).or_default() += i64::from(weight);
        }
        Ok(weights.into_iter().map(|(item, weight)| (item, weight.into())).collect())
    });
});

/// `drops` names both the setting with the first weights, and the odds that other mods can edit.
fn pan(id: &str, name: &str, inputs: &'static [&str], drops: &'static str) {
    let edited = LazyCell::new(|| catalog::odds(drops));
    machine(id).name(name).processor(id);
    processor(id, move |slots| {
        let slot = inputs.iter().find_map(|input| slots.find(input))?;
        Some(Craft::new().consume(slot, 1).produce(context::draw(&edited)?.clone()))
    })
    .odds(drops, [inputs.join("|").as_str()], weights(drops));
}

/// Weights and items, sorted by item.
fn weights(setting: &str) -> Vec<(u32, Stack)> {
    let Some(Value::Map(table)) = environment::setting(setting) else { panic!("mod.toml has no table `{setting}`") };
    let weighted = |(item, weight): (String, Value)| match weight.as_integer().map(u32::try_from) {
        Some(Ok(weight)) => (weight, Stack::new(item, 1)),
        _ => panic!("the weight of {item} in `{setting}` is not a whole number from 0 up"),
    };
    table.into_iter().map(weighted).collect()
}
