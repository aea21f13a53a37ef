//! The example mods, built from source.

use std::collections::BTreeMap;

use craftbox::{Crafted, Data, Id, Value};
use craftbox_tests::guests::{base, example};
use craftbox_tests::packages::padded;

use crate::bench::{Bench, chi_square, chi_square_limit};

fn bench(mod_id: &str, machine: &str, seed: u64) -> Bench {
    Bench::new(&base().mods(example(mod_id)), machine, seed)
}

fn pan(bench: &mut Bench, input: &str, times: u32) -> Vec<Id> {
    bench.fill(&format!("{times} {input}"));
    let mut once = || {
        assert_eq!(bench.craft(), Ok(Some(Crafted::Delivered)));
        let drop = bench.outputs[0].take().unwrap();
        assert_eq!((drop.count(), &bench.outputs[1]), (1, &None));
        bench.catalog.name_stack(&drop).item
    };
    (0..times).map(|_| once()).collect()
}

#[track_caller]
pub fn assert_odds(drops: &[Id], weights: &[(&str, u32)]) {
    let mut counts = BTreeMap::new();
    drops.iter().for_each(|id| *counts.entry(id.as_str()).or_insert(0) += 1);
    assert_eq!(counts.len(), weights.len(), "{counts:?}");
    let statistic = chi_square(&weights.iter().map(|(id, weight)| (counts[id], *weight)).collect::<Vec<_>>());
    assert!(statistic < chi_square_limit(weights.len()), "{counts:?} gives {statistic}");
}

pub const GRAVEL: [(&str, u32); 4] =
    [("base:flint", 40), ("gold_pan:sifted_ore", 35), ("base:clay_ball", 20), ("base:iron_nugget", 5)];

#[test]
fn a_hundred_thousand_pans_fit_their_weights_and_repeat_under_one_seed() {
    let run = |seed, times| pan(&mut bench("gold_pan", "gold_pan:gold_pan", seed), "gravel", times);
    let drops = run(42, 100_000);
    assert_odds(&drops, &GRAVEL);
    assert!(drops == run(42, 100_000));
    assert_ne!(drops[..50], run(43, 50));
}

#[test]
fn the_nether_pan_has_its_own_inputs_and_weights() {
    let mut bench = bench("gold_pan", "gold_pan:nether_gold_pan", 1);
    let weights = [
        ("base:quartz", 50),
        ("base:gold_nugget", 25),
        ("base:nether_wart", 10),
        ("base:blaze_powder", 8),
        ("base:glowstone_dust", 5),
        ("base:ghast_tear", 2),
    ];
    for input in ["soul_sand", "soul_soil"] {
        assert_odds(&pan(&mut bench, input, 10_000), &weights);
    }
    assert_eq!(bench.fill("gravel").craft(), Ok(None));
}

#[test]
fn the_game_can_change_the_weights_and_zero_removes_a_drop() {
    let drops = [("base:flint", 1), ("base:diamond", 3), ("base:clay_ball", 0)]
        .map(|(id, weight)| (id.to_owned(), weight.into()));
    let loader = base().mods(example("gold_pan")).setting("gold_pan", "gravel_drops", Value::Map(drops.into()));
    assert_odds(
        &pan(&mut Bench::new(&loader, "gold_pan:gold_pan", 1), "gravel", 2000),
        &[("base:flint", 1), ("base:diamond", 3)],
    );
}

#[test]
fn the_anvil_mends_by_its_tier_and_keeps_other_data() {
    let other = serde_json::from_str::<Data>(
        r#"{"base:name": "Ünï", "base:runes": [{"fire": 2, "odds": 0.5}, [true], {"$bytes": [0, 255]}]}"#,
    )
    .unwrap();
    let table = [("diamond_pickaxe", 1000, [844, 610]), ("iron_pickaxe", 100, [75, 38]), ("golden_pickaxe", 5, [2, 0])];
    for (tier, machine) in ["auto_anvil:auto_anvil", "auto_anvil:auto_anvil_2"].into_iter().enumerate() {
        let mut bench = bench("auto_anvil", machine, 0);
        for ((item, before, after), tool_slot) in table.into_iter().flat_map(|row| [(row, 0), (row, 1)]) {
            let tool = bench.catalog.parse_stack(item).unwrap();
            bench.fill("2 auto_anvil:duct_tape, 2 auto_anvil:duct_tape").inputs[tool_slot] =
                Some(tool.clone().with_data(other.with_damage(before)));
            assert_eq!(bench.craft(), Ok(Some(Crafted::Started { done_at: bench.state.current_tick() + 60 })));
            bench.tick(60);
            assert_eq!(bench.outputs[0].take(), Some(tool.with_data(other.with_damage(after[tier]))));
            bench.assert_slots(["_, auto_anvil:duct_tape", "auto_anvil:duct_tape"][tool_slot], "_");
        }
        assert_eq!(bench.fill("iron_pickaxe, auto_anvil:duct_tape").craft(), Ok(None), "an undamaged tool");
    }
}

#[test]
fn only_the_full_smeltery_makes_alloys() {
    let inputs = "smeltery:carbon, smeltery:iron_dust, flint, iron_ingot";
    let (mut full, mut improvised) =
        (bench("smeltery", "smeltery:smeltery", 0), bench("smeltery", "smeltery:improvised_smeltery", 0));
    full.fill(inputs).craft().unwrap();
    full.assert_slots("_, _, flint", "smeltery:steel_ingot");
    improvised.fill(inputs).craft().unwrap();
    improvised.assert_slots("smeltery:carbon, _, flint, iron_ingot", "iron_ingot");
}

#[test]
fn the_altar_carries_its_catalysts_data_over() {
    let mut bench = bench("ancient_altar", "ancient_altar:ancient_altar", 0);
    let ring = "ghast_tear, R, diamond, R, ancient_altar:broken_spawner, R, diamond, R, ghast_tear"
        .replace('R', "ancient_altar:fire_rune");
    let creature = |id| Data::new().with("ancient_altar:creature", id).unwrap();
    let named_zombie = creature("base:zombie").with("base:name", "Bob").unwrap();
    for (given, expected) in [(named_zombie.clone(), named_zombie), (Data::new(), creature("base:pig"))] {
        bench.fill(&ring);
        bench.inputs[4] = bench.inputs[4].take().map(|catalyst| catalyst.with_data(given));
        bench.craft().unwrap();
        assert_eq!(
            bench.outputs[0].take(),
            Some(bench.catalog.parse_stack("ancient_altar:spawner").unwrap().with_data(expected))
        );
        bench.assert_slots("_", "_");
    }
    assert!(bench.catalog.registry("creature").unwrap().get("ancient_altar:wisp").is_some());
}

#[test]
fn copper_wire_has_two_recipes_and_jerky_is_shapeless() {
    let mut bench = bench("gadgets", "crafting_table", 0);
    for (inputs, made) in [
        ("_, _, _, copper_ingot, copper_ingot, copper_ingot", "8 gadgets:copper_wire"),
        ("hammer, copper_ingot", "2 gadgets:copper_wire"),
        ("_, salt, _, _, _, rotten_flesh", "gadgets:monster_jerky"),
    ] {
        bench.fill(inputs).fill_outputs("_").craft().unwrap();
        assert_eq!(bench.outputs, padded(&bench.catalog, made, 9));
    }
}
