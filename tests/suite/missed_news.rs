//! A mod that was not running hears of what it missed.

use craftbox::{Context, Limits, ModStatus, RuntimeError, State};
use craftbox_tests::guests::{base, example, hooked};

use crate::site::{ADA, BOB, EVE, HERE, Site, THERE, veto};

const STONE: &str = "land_claim:claim_stone";

#[test]
fn it_hears_in_order_once_it_is_enabled() {
    let mut site = Site::new(&base().mods(hooked("w", &["after-place", "after-break", "every"], "")));
    site.world.set_mod_enabled("w", false).unwrap();
    site.build(ADA, "stone", HERE).tick(30);
    site.world.break_block(BOB, HERE).unwrap();
    assert_eq!(site.stats("w").calls, 0);
    site.world.set_mod_enabled("w", true).unwrap();
    assert_eq!(
        site.notes("w"),
        [
            "placed: tick 30 base:stone at 0,0,0 tier 0 by ada of - from ada",
            "broken: tick 30 base:stone at 0,0,0 tier 0 by bob of - from ada"
        ]
    );
}

#[test]
fn claims_are_right_at_once_in_a_world_that_was_saved_meanwhile() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), base().mods(example("land_claim")));
    let mut site = Site::new(&loader);
    site.build(ADA, STONE, HERE).world.set_mod_enabled("land_claim", false).unwrap();
    site.world.break_block(ADA, HERE).unwrap();
    // The second stone comes too late, and breaking it ends nothing.
    site.build(ADA, STONE, THERE).build(EVE, STONE, [101, 0, 0]).world.break_block(EVE, [101, 0, 0]).unwrap();
    site.world.save_as(folder.path().join("world")).unwrap();
    drop(site);

    let mut site = Site::open(&loader, &folder.path().join("world"));
    site.build(BOB, "stone", HERE);
    assert_eq!(veto(site.refuses(|site| site.try_build(EVE, "stone", [101, 0, 0]))).1, "this land is ada's");
}

#[test]
fn until_it_has_caught_up_its_vetoes_refuse() {
    let (mut runtime, mut state) = (base().mods(example("land_claim")).load().unwrap(), State::new(0));
    let (stone, context) = ("base:stone".parse().unwrap(), Context::new().at(HERE));
    runtime.disable("land_claim").unwrap();
    runtime.notify_placed(&mut state, &stone, &context);
    assert_eq!(runtime.check_place(&state, &stone, &context), Ok(()));
    runtime.enable("land_claim").unwrap();
    assert!(matches!(runtime.check_place(&state, &stone, &context), Err(RuntimeError::Vetoed { .. })));
    runtime.tell_missed_news(&mut state);
    assert_eq!(runtime.check_place(&state, &stone, &context), Ok(()));
}

#[test]
fn what_is_kept_is_limited_and_crafts_leave_room_for_blocks() {
    let mut limits = Limits::default();
    (limits.backlog, limits.faults) = (4, 1);
    let mut site = Site::new(&base().limits(limits).mods(hooked("w", &["after-craft", "after-place"], "")));
    site.build(ADA, "crafting_table", HERE).fill(ADA, "9 oak_log", HERE).world.set_mod_enabled("w", false).unwrap();
    assert_eq!(site.world.craft(ADA, HERE, 9), Ok(9));
    (1..9).for_each(|x| _ = site.build(ADA, "stone", [x, 0, 0]));
    assert_eq!((site.stats("w").status, site.stats("w").faults), (ModStatus::Disabled, 1));

    site.world.set_mod_enabled("w", true).unwrap();
    let is_of_block: Vec<_> = site.notes("w").iter().map(|note| note.starts_with("placed")).collect();
    assert_eq!(is_of_block, [true, false, false, true, true]);
}
