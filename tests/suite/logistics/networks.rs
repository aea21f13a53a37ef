//! What networks carry, and how they merge and split.

use craftbox::Position;

use super::{site, x};
use crate::site::{ADA, Site};

fn above(x: i32) -> Position {
    [x, 1, 0]
}

/// A line of pipes, with these blocks on top of it.
fn piped(blocks: &str) -> Site {
    let mut site = site();
    site.row(ADA, x, &vec!["pipe"; blocks.split(' ').count()].join(" ")).row(ADA, above, blocks);
    site
}

fn amounts<const N: usize>(site: &Site) -> [u64; N] {
    std::array::from_fn(|n| site.amount(above(n as i32)))
}

#[test]
fn it_carries_up_to_the_rate_of_its_slowest_conduit() {
    let mut site = piped("m:source m:sink");
    site.supply(ADA, "5000 water", above(0)).tick(2);
    assert_eq!(amounts(&site), [3000, 2000]);
    site.build(ADA, "m:straw", x(2)).tick(2);
    assert_eq!(amounts(&site), [2986, 2014]);
    site.world.break_block(ADA, x(2)).unwrap();
    site.tick(1);
    assert_eq!(amounts(&site), [1986, 3014]);
}

#[test]
fn a_short_supply_is_shared_equally_and_what_one_cannot_hold_goes_to_the_others() {
    let mut site = piped("m:source m:source m:sink m:cup m:sink");
    site.supply(ADA, "10 water", above(0)).supply(ADA, "200 water", above(1)).tick(1);
    assert_eq!(amounts(&site), [0, 0, 100, 10, 100]);
    site.supply(ADA, "2000 water", above(0)).supply(ADA, "600 water", above(1)).tick(1);
    assert_eq!(amounts(&site), [1500, 100, 600, 10, 600]);
}

#[test]
fn what_does_not_divide_goes_to_each_about_as_often_whatever_the_rhythm() {
    let mut site = piped("m:source m:sink m:sink m:sink");
    for _ in 0..600 {
        site.supply(ADA, "1 water", above(0)).tick(3);
    }
    let [left, shares @ ..] = amounts::<4>(&site);
    assert!(left == 0 && shares.iter().all(|share| (160..240).contains(share)), "{shares:?}");
}

#[test]
fn stores_take_the_surplus_and_cover_a_shortfall_but_do_not_fill_each_other() {
    let mut site = piped("m:source m:cup m:vat");
    site.supply(ADA, "100 water", above(0)).tick(1);
    assert_eq!(amounts(&site), [0, 10, 90]);
    site.world.drain(ADA, above(1), None, &site.quantity("8 water")).unwrap();
    site.build(ADA, "m:vat", x(3)).supply(ADA, "3 water", above(0)).tick(10);
    assert_eq!((amounts(&site), site.amount(x(3))), ([0, 10, 85], 0));
}

#[test]
fn a_machine_is_kept_running_and_is_not_given_its_own_product() {
    let mut site = piped("m:source m:still m:vat");
    // 210 water are ten jobs of 7 ticks, with never a pause. The vat is kept for brine.
    site.supply(ADA, "210 water", above(0)).supply(ADA, "1 m:brine", above(2)).tick(71);
    assert_eq!(amounts(&site), [0, 3, 208]);
    site.tick(1);
    assert_eq!(amounts(&site), [0, 0, 211]);
}

#[test]
fn placing_merges_and_breaking_splits() {
    let mut site = site();
    site.row(ADA, x, "m:source pipe pipe _ pipe m:sink").build(ADA, "cable", above(1)).supply(ADA, "5000 water", x(0));
    site.tick(3);
    assert_eq!((site.conduits(x(1)), site.conduits(x(4)), site.amount(x(5))), (2, 1, 0));
    site.build(ADA, "pipe", x(3)).tick(1);
    assert_eq!((site.conduits(x(1)), site.amount(x(5))), (4, 1000));
    site.world.break_block(ADA, x(2)).unwrap();
    site.tick(3);
    assert_eq!((site.conduits(x(1)), site.conduits(x(4)), site.amount(x(5))), (1, 2, 1000));
}

#[test]
fn a_ring_stays_whole_when_it_is_cut_once() {
    let mut site = site();
    let edge = |[a, _, b]: &Position| [a, b].iter().any(|n| [0, 99].contains(*n));
    let ring = (0..100).flat_map(|a| (0..100).map(move |b| [a, 0, b])).filter(edge);
    ring.for_each(|at| _ = site.build(ADA, "cable", at));
    assert_eq!(site.conduits(x(0)), 396);
    site.world.break_block(ADA, x(50)).unwrap();
    assert_eq!(site.conduits(x(0)), 395);
    site.world.break_block(ADA, [50, 0, 99]).unwrap();
    assert_eq!((site.conduits(x(0)), site.conduits(x(99))), (198, 196));
}

#[test]
fn an_item_network_feeds_machines_from_chests_and_brings_their_outputs_back() {
    let mut site = site();
    site.row(ADA, x, "chest m:duct m:duct m:mill").fill(ADA, "stick", x(0)).fill(ADA, "7 stone", x(0)).tick(1);
    assert_eq!(site.inputs(x(3)), "3 stone");
    site.tick(50);
    assert_eq!(site.inputs(x(0)), "stick, 7 gravel");
}
