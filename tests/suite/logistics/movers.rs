//! Hoppers, and machines that push and pull.

use craftbox::{Face, Holder};
use craftbox_tests::guests::{base, example};

use super::{loader, site, x, y};
use crate::site::{ADA, HERE, Site};

#[test]
fn a_hopper_moves_its_amount_once_a_period() {
    let mut site = site();
    site.row(ADA, y, "chest hopper chest").fill(ADA, "10 coal", y(2)).tick(3);
    assert_eq!(site.inputs(y(0)), "");
    site.tick(1);
    assert_eq!([site.inputs(y(2)), site.inputs(y(1)), site.inputs(y(0))], ["6 coal", "", "4 coal"]);
    site.tick(8);
    assert_eq!([site.inputs(y(2)), site.inputs(y(0))], ["", "10 coal"]);
}

#[test]
fn a_column_of_hoppers_passes_items_down_with_their_data() {
    let mut site = site();
    let named = site.order(9, "x");
    site.row(ADA, y, "chest hopper hopper hopper chest").put(ADA, &named, Holder::Block(y(4))).tick(40);
    assert_eq!(site.world.block(y(0)).unwrap().inputs()[0], Some(named));
}

#[test]
fn a_blocked_hopper_goes_on_when_there_is_room_or_a_block_to_give_to() {
    let mut site = site();
    site.row(ADA, y, "_ hopper chest").fill(ADA, "70 coal", y(2)).tick(20);
    assert_eq!(site.inputs(y(2)), "64 coal, 6 coal");
    site.build(ADA, "m:box", y(0)).tick(200);
    assert_eq!(site.inputs(y(2)), "6 coal");
    site.take(ADA, y(0)).unwrap();
    site.tick(8);
    assert_eq!([site.inputs(y(2)), site.inputs(y(0))], ["", "6 coal"]);
}

#[test]
fn front_back_left_and_right_turn_with_the_block() {
    use Face::*;
    let more = "[blocks.switch]\nmovers.m = { from = 'left', to = 'right', amount = 1 }";
    for (block, facing, to) in [
        ("m:arm", Up, Up),
        ("m:arm", East, East),
        ("m:switch", North, East),
        ("m:switch", East, South),
        ("m:switch", South, West),
        ("m:switch", West, North),
    ] {
        let mut site = Site::new(&loader(more));
        site.build(ADA, block, HERE).face(ADA, HERE, facing);
        Face::around(HERE).for_each(|(_, at)| _ = site.build(ADA, "chest", at));
        site.fill(ADA, "coal", to.opposite().step(HERE).unwrap()).tick(3);
        assert_eq!(site.inputs(to.step(HERE).unwrap()), "coal", "{block} facing {facing}");
    }
}

#[test]
fn a_filter_and_its_exceptions_choose_what_moves() {
    let mut site = site();
    site.row(ADA, x, "chest m:log_feeder chest").face(ADA, x(1), Face::East);
    ["coal", "birch_log", "2 oak_log"].into_iter().for_each(|stack| _ = site.fill(ADA, stack, x(0)));
    site.tick(100);
    assert_eq!([site.inputs(x(0)), site.inputs(x(2))], ["coal, birch_log", "2 oak_log"]);
}

#[test]
fn a_machine_gets_only_what_it_can_use_and_gives_only_its_outputs() {
    let mut site = site();
    site.row(ADA, y, "chest hopper m:mill hopper chest").fill(ADA, "stick", y(4)).fill(ADA, "3 stone", y(4)).tick(40);
    assert_eq!([site.inputs(y(4)), site.inputs(y(2)), site.inputs(y(0))], ["stick", "", "3 gravel"]);
}

#[test]
fn one_ingredient_does_not_take_the_slot_of_another_and_a_lock_narrows_what_is_taken() {
    let more = "[machines.mixer]\ngrid = [2, 1]\ncategories = ['mixing']
        [recipes.a]\ncategory = 'mixing'\nstructure = 'subset'\ninputs = ['base:coal', 'base:flint']\noutputs = ['base:torch']
        [recipes.b]\ncategory = 'mixing'\nstructure = 'subset'\ninputs = ['base:salt']\noutputs = ['base:sugar']";
    let mut site = Site::new(&loader(more));
    site.row(ADA, y, "m:mixer hopper chest");
    site.world.lock(ADA, y(0), site.catalog.recipe("m:a").unwrap()).unwrap();
    ["salt", "100 coal", "flint"].into_iter().for_each(|stack| _ = site.fill(ADA, stack, y(2)));
    site.tick(200);
    assert_eq!(site.inputs(y(0)), "64 coal, flint");
}

#[test]
fn parts_are_reached_only_through_their_faces_and_upgrades_not_at_all() {
    let groups = |site: &Site| site.text(site.world.slot_groups(y(0)).unwrap().iter().flat_map(|it| &it.1).flatten());
    let mut site = site();
    site.row(ADA, y, "m:kiln hopper chest").build(ADA, "m:arm", x(1)).face(ADA, x(1), Face::West).build(
        ADA,
        "chest",
        x(2),
    );
    site.world.set_paused(ADA, y(0), true).unwrap();
    for stack in ["m:peat", "m:turbo", "iron_ore"] {
        site.fill(ADA, stack, y(2)).fill(ADA, stack, x(2));
    }
    site.tick(30);
    assert_eq!([site.inputs(y(2)), site.inputs(x(2))], ["peat, turbo", "turbo, iron_ore"]);
    assert_eq!([site.inputs(y(0)), groups(&site)], ["iron_ore", "peat"]);
}

#[test]
fn a_machine_pushes_its_outputs() {
    let mut site = site();
    site.build(ADA, "m:kiln", HERE)
        .build(ADA, "chest", [0, 0, -1])
        .fill(ADA, "m:peat", HERE)
        .fill(ADA, "iron_ore", HERE);
    site.tick(230);
    assert_eq!(site.inputs([0, 0, -1]), "iron_ingot");
}

#[test]
fn several_neighbours_get_equal_shares_and_machines_come_first() {
    let mut site = site();
    site.row(ADA, x, "chest m:sprayer chest").fill(ADA, "12 coal", x(1)).tick(2);
    assert_eq!([site.inputs(x(0)), site.inputs(x(2))], ["6 coal", "6 coal"]);
    site.build(ADA, "m:mill", [1, 1, 0]).fill(ADA, "6 stone", x(1)).tick(1);
    assert_eq!(site.inputs([1, 1, 0]), "6 stone");
}

#[test]
fn a_pump_moves_fluid_between_stores() {
    let mut site = site();
    site.row(ADA, x, "m:vat m:pump m:vat").face(ADA, x(1), Face::East).supply(ADA, "100 water", x(0)).tick(4);
    assert_eq!([site.amount(x(0)), site.amount(x(2))], [40, 60]);
}

#[test]
fn a_missing_mods_items_stay_where_they_are() {
    let mut site = site();
    site.row(ADA, y, "chest _ chest").fill(ADA, "m:peat", y(2)).fill(ADA, "coal", y(2));
    site.world.swap(base().load().unwrap()).unwrap();
    let mut site = Site::in_world(site.world);
    site.build(ADA, "hopper", y(1)).tick(20);
    assert_eq!([site.inputs(y(2)), site.inputs(y(0))], ["peat", "coal"]);
}

/// The line of the Ore Works' scenario.
fn ore_line() -> Site {
    let mut site = Site::new(&base().mods(example("ore_works")));
    site.row(ADA, y, "chest hopper furnace hopper ore_works:crusher hopper chest");
    site.row(ADA, |n| [1, 4 + n, 0], "cable cable ore_works:generator").face(ADA, [1, 6, 0], Face::East);
    site.fill(ADA, "coal", y(6)).fill(ADA, "iron_ore", y(6));
    site
}

#[test]
fn a_line_runs_the_same_when_it_is_reopened_at_every_tick() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut steady, mut interrupted) = (folder.path().join("world"), ore_line(), ore_line());
    interrupted.world.save_as(&path).unwrap();
    for tick in 0..560 {
        interrupted = interrupted.reopened(&path);
        steady.tick(1);
        interrupted.tick(1);
        assert_eq!(interrupted.snapshot(), steady.snapshot(), "at tick {tick}");
    }
    assert_eq!(interrupted.inputs(y(0)), "2 iron_ingot");
}
