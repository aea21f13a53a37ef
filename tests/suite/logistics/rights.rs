//! Movers and networks do only what their owners could, and strangers get nothing by building beside them.

use craftbox::{Face, Share};
use craftbox_tests::guests::{example, hooked};

use super::{loader, site, x, y};
use crate::site::{ADA, BOB, EVE, Site};

const BESIDE: [i32; 3] = [1, 1, 0];

/// Ada's water is on its way to a cup, so that most of it waits.
fn adas_network() -> Site {
    let mut site = site();
    site.row(ADA, x, "m:source pipe m:cup").supply(ADA, "500 water", x(0));
    site
}

#[test]
fn a_strangers_hopper_needs_a_share_and_stops_when_that_ends() {
    let mut site = site();
    site.build(ADA, "chest", y(2)).fill(ADA, "64 coal", y(2)).row(EVE, y, "chest hopper").tick(8);
    assert_eq!(site.inputs(y(0)), "");
    site.world.share(ADA, y(2), Share::Faction).unwrap();
    site.world.set_faction(ADA, Some("red")).unwrap();
    site.tick(8);
    site.world.set_faction(EVE, Some("red")).unwrap();
    site.tick(8);
    assert_eq!(site.inputs(y(0)), "8 coal");
    site.world.share(ADA, y(2), Share::Nobody).unwrap();
    site.tick(8);
    assert_eq!(site.inputs(y(0)), "8 coal");
}

#[test]
fn a_gifted_hopper_does_nothing_until_it_is_claimed() {
    let mut site = site();
    site.build(ADA, "chest", y(2)).fill(ADA, "coal", y(2)).row(EVE, y, "chest hopper");
    site.world.share(EVE, y(0), Share::Everybody).unwrap();
    site.world.transfer(EVE, y(1), Some(ADA)).unwrap();
    site.tick(8);
    assert_eq!(site.inputs(y(0)), "");
    site.world.claim(ADA, y(1)).unwrap();
    site.tick(8);
    assert_eq!(site.inputs(y(0)), "coal");
}

#[test]
fn only_the_owner_turns_a_shared_block() {
    let mut site = site();
    site.build(ADA, "m:arm", x(0)).world.share(ADA, x(0), Share::Everybody).unwrap();
    site.refuses(|site| site.world.turn(EVE, x(0), Face::East));
}

#[test]
fn no_kind_of_ownership_lets_a_stranger_tap_foul_slow_or_extend_a_network() {
    let tricks: [fn(&mut Site); 4] = [
        |_| {},
        |site| site.world.share(EVE, BESIDE, Share::Everybody).unwrap(),
        |site| site.world.transfer(EVE, BESIDE, None).unwrap(),
        |site| site.world.transfer(EVE, BESIDE, Some(ADA)).unwrap(),
    ];
    for (number, trick) in tricks.into_iter().enumerate() {
        for block in ["m:sink", "m:vat", "m:source", "m:straw", "pipe"] {
            let mut site = site();
            site.row(ADA, x, "m:source pipe m:cup").build(EVE, block, BESIDE).build(EVE, "m:sink", [1, 2, 0]);
            site.world.share(EVE, [1, 2, 0], Share::Everybody).unwrap();
            if block == "m:source" {
                site.supply(EVE, "50 m:brine", BESIDE);
            }
            trick(&mut site);
            site.tick(3);
            site.supply(ADA, "500 water", x(0)).tick(1);
            assert_eq!((site.amount(x(0)), site.amount(x(2)), site.conduits(x(1))), (490, 10, 1), "{block}, {number}");
        }
    }
}

#[test]
fn two_owners_connect_when_each_shares_with_the_other() {
    let mut site = adas_network();
    site.build(BOB, "m:sink", BESIDE).world.share(ADA, x(1), Share::Everybody).unwrap();
    site.tick(3);
    assert_eq!(site.amount(BESIDE), 0);
    site.world.share(ADA, x(1), Share::Nobody).unwrap();
    site.world.share(BOB, BESIDE, Share::Everybody).unwrap();
    site.tick(3);
    assert_eq!(site.amount(BESIDE), 0);
    site.world.share(ADA, x(1), Share::Everybody).unwrap();
    site.tick(1);
    assert_eq!(site.amount(BESIDE), 490);
}

#[test]
fn a_mover_that_gives_to_all_sides_passes_over_a_strangers_open_chest() {
    let mut site = site();
    site.build(ADA, "m:sprayer", x(0)).fill(ADA, "coal", x(0)).build(EVE, "chest", x(1));
    site.world.share(EVE, x(1), Share::Everybody).unwrap();
    site.tick(3);
    assert_eq!(site.inputs(x(1)), "");
    site.world.share(ADA, x(0), Share::Everybody).unwrap();
    site.tick(1);
    assert_eq!(site.inputs(x(1)), "coal");
}

#[test]
fn a_claim_on_the_land_stops_movers_and_networks_until_it_ends() {
    let mut site = Site::new(&loader("").mods(example("land_claim")));
    site.row(BOB, |n| [5, n, 5], "chest hopper chest").fill(BOB, "coal", [5, 2, 5]);
    site.row(BOB, x, "m:source pipe m:sink").supply(BOB, "9 water", x(0));
    site.build(ADA, "land_claim:claim_stone", [9, 0, 9]).tick(8);
    assert_eq!((site.inputs([5, 0, 5]), site.amount(x(2))), ("".into(), 0));
    site.world.break_block(ADA, [9, 0, 9]).unwrap();
    site.tick(4);
    assert_eq!((site.inputs([5, 0, 5]), site.amount(x(2))), ("coal".into(), 9));
}

#[test]
fn hooks_are_not_asked_while_nothing_could_move() {
    let mut site = Site::new(&loader("").mods(hooked("guard", &["access"], "")));
    site.row(ADA, y, "m:box hopper chest").fill(ADA, "100 coal", y(2));
    site.row(ADA, |n| [5 + n, 0, 0], "m:source pipe m:cup").supply(ADA, "500 water", x(5)).tick(100);
    let calls = site.stats("guard").calls;
    site.tick(100);
    assert_eq!((site.stats("guard").calls, site.inputs(y(0)), site.amount(x(7))), (calls, "64 coal".into(), 10));
}

#[test]
fn a_hooks_budget_holds_and_every_hopper_still_gets_its_turn() {
    let mut limits = craftbox::Limits::default();
    (limits.fuel_per_call, limits.fuel_per_tick) = (1_000_000, 1_030_000);
    let mut site = Site::new(&loader("").mods(hooked("guard", &["access"], "")).limits_for("guard", limits));
    for n in 0..40 {
        [(0, "chest"), (1, "hopper"), (2, "chest")].into_iter().for_each(|(y, id)| _ = site.build(ADA, id, [n, y, 0]));
        site.fill(ADA, "1000 coal", [n, 2, 0]);
    }
    let served = |site: &Site| (0..40).filter(|&n| !site.inputs(x(n)).is_empty()).count();
    site.tick(4);
    assert!((1..40).contains(&served(&site)), "{}", served(&site));
    site.tick(800);
    assert_eq!(served(&site), 40);
}
