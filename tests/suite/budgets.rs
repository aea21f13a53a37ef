//! Each mod's fuel for one tick, and the work that waits.

use craftbox::{Holder, Limits, Loader, ModStatus};
use craftbox_tests::guests::{base, hooked, probe};

use crate::site::{ADA, Site};

const BUDGET: u64 = 3_000_000;

fn tight(faults: u64, backlog: u64) -> Loader {
    let mut limits = Limits::default();
    (limits.fuel_per_call, limits.fuel_per_tick, limits.faults, limits.backlog) = (1_000_000, BUDGET, faults, backlog);
    base().limits(limits)
}

fn row(site: &mut Site, mod_id: &str, y: i32, machines: i32, order: &str) {
    let stack = site.order(60, order);
    (0..machines).for_each(|x| {
        _ = site.build(ADA, &format!("{mod_id}:automatic"), [x, y, 0]).put(ADA, &stack, Holder::Block([x, y, 0]))
    });
}

fn crafts(site: &Site, mod_id: &str) -> Vec<u64> {
    site.world
        .state()
        .machines()
        .iter()
        .filter(|machine| machine.machine_id().prefix() == mod_id)
        .map(|machine| machine.crafts())
        .collect()
}

/// The fuel that the mod takes in each of so many ticks.
fn spending(site: &mut Site, mod_id: &str, ticks: usize) -> Vec<u64> {
    let one = |_| {
        let before = site.stats(mod_id).fuel;
        site.tick(1);
        site.stats(mod_id).fuel - before
    };
    (0..ticks).map(one).collect()
}

#[test]
fn a_slow_mods_machines_take_turns_and_hold_up_no_other_mod() {
    let mut site = Site::new(&tight(10, 100).mods(probe("slow", "")).mods(probe("quick", "")));
    row(&mut site, "slow", 0, 30, "burn 40000");
    row(&mut site, "quick", 1, 30, "nothing");
    assert!(spending(&mut site, "slow", 40).iter().all(|fuel| (BUDGET / 2..=BUDGET).contains(fuel)));
    assert_eq!(crafts(&site, "quick"), [40; 30]);
    let slow = crafts(&site, "slow");
    let (least, most) = (slow.iter().min().unwrap(), slow.iter().max().unwrap());
    assert!(*least > 0 && *most < 30 && most - least <= 1, "{slow:?}");
}

#[test]
fn looping_processors_stay_within_the_budget_and_end_in_quarantine() {
    let mut site = Site::new(&tight(10, 100).mods(probe("bad", "")));
    row(&mut site, "bad", 0, 200, "loop");
    // A restart's `init` comes on top of a call's fuel, and is taken off the next tick's.
    let spent = spending(&mut site, "bad", 10);
    assert!(spent.iter().all(|&fuel| fuel < BUDGET + 200_000) && spent[9] == 0, "{spent:?}");
    assert_eq!((site.stats("bad").calls, site.stats("bad").status), (10, ModStatus::Quarantined));
}

#[test]
fn a_slow_listener_falls_behind_alone_and_misses_nothing() {
    let mut site =
        Site::new(&tight(10, 1000).mods(probe("p", "")).mods(hooked("slow", &["after-craft"], "burn 40000")));
    row(&mut site, "p", 0, 20, "nothing");
    assert!(spending(&mut site, "slow", 60).iter().all(|&fuel| fuel <= BUDGET));
    assert!(crafts(&site, "p") == [60; 20] && site.notes("slow").len() < 1000);
    site.tick(400);
    let positions: Vec<_> = site.notes("slow").iter().map(|note| note.split(' ').nth(6).unwrap().to_owned()).collect();
    assert_eq!(positions, (0..1200).map(|n| format!("{},0,0", n % 20)).collect::<Vec<_>>());
}

#[test]
fn a_listener_that_falls_too_far_behind_is_quarantined() {
    let mut site = Site::new(&tight(10, 50).mods(probe("p", "")).mods(hooked("slow", &["after-craft"], "burn 40000")));
    row(&mut site, "p", 0, 20, "nothing");
    site.tick(20);
    assert!(site.stats("slow").last_fault.unwrap().to_string().contains("`backlog`"));
    assert_eq!((site.stats("slow").status, crafts(&site, "p")), (ModStatus::Quarantined, vec![20; 20]));
}

#[test]
fn a_disabled_mods_machines_say_so_once_and_go_on_when_it_is_enabled() {
    let mut site = Site::new(&base().mods(probe("p", "")));
    row(&mut site, "p", 0, 3, "nothing");
    site.world.set_mod_enabled("p", false).unwrap();
    assert_eq!(site.tick(100).len(), 3);
    site.world.break_block(ADA, [1, 0, 0]).unwrap();
    site.world.set_mod_enabled("p", true).unwrap();
    site.tick(2);
    assert_eq!(crafts(&site, "p"), [2, 2]);
}
