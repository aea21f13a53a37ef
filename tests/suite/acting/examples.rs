//! What the examples' scenarios cannot show.

use craftbox::{Holder, Target, Value};
use craftbox_tests::guests::{base, example};

use super::{ORIGIN, Play};
use crate::bench::{chi_square, chi_square_limit};

#[test]
fn a_cargo_network_that_is_too_large_and_jammed_does_not_fault() {
    let mut play = Play::new(&base().mods(example("cargo_net")));
    play.build(play.ada, "cargo_net:manager", ORIGIN);
    for (x, y) in (1..=20).flat_map(|x| (0..20).map(move |y| (x, y))) {
        let is_input = (x + y) % 2 == 0;
        play.build(play.ada, if is_input { "cargo_net:input_node" } else { "cargo_net:output_node" }, [x, y, 0]);
        play.chest(play.ada, [x, y, -1], if is_input { "coal" } else { "27 cake" });
    }
    let cake = play.world.catalog().parse_stack("cake").unwrap().item();
    play.world.move_items(play.ada, Holder::Block([1, 0, -1]), Holder::Inventory, Some(cake), 1).unwrap();
    (0..30).for_each(|_| drop(play.world.tick()));
    assert!(play.held([1, 0, -1]).contains("coal"));
    assert_eq!(play.stats("cargo_net").faults, 0);
}

#[test]
fn a_manager_without_a_network_costs_nothing() {
    let mut play = Play::new(&base().mods(example("cargo_net")));
    play.build(play.ada, "cargo_net:manager", ORIGIN);
    (0..100).for_each(|_| drop(play.world.tick()));
    assert_eq!(play.stats("cargo_net").calls, 2);
    play.build(play.ada, "cargo_net:connector", [1, 0, 0]);
    (0..25).for_each(|_| drop(play.world.tick()));
    assert_eq!(play.stats("cargo_net").calls, 5);
}

#[test]
fn the_hand_held_pan_follows_the_gold_pans_odds() {
    let odds =
        ["base:flint", "gold_pan:sifted_ore", "base:clay_ball", "base:iron_nugget"].into_iter().zip([0, 0, 3, 1]);
    let odds = Value::Map(odds.map(|(item, weight)| (item.into(), Value::Integer(weight))).collect());
    let loader = base().mods(example("gold_pan")).mods(example("hand_tools"));
    let mut play = Play::new(&loader.setting("gold_pan", "gravel_drops", odds));
    ["hand_tools:pan", "400 gravel"].iter().for_each(|stack| play.give(play.ada, stack));
    (0..400).for_each(|_| drop(play.world.use_item(play.ada, 0, Target::Nothing).unwrap()));
    let held = play.world.inventory(play.ada).unwrap().iter().flatten();
    let count =
        |item| held.clone().filter(|held| held.item() == play.stack(item).item()).map(|held| held.count()).sum();
    let (clay, iron): (u32, u32) = (count("clay_ball"), count("iron_nugget"));
    assert_eq!(clay + iron, 400);
    assert!(chi_square(&[(clay, 3), (iron, 1)]) < chi_square_limit(2), "{clay} and {iron}");
}
