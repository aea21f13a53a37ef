//! A mod can do no more than the one for whom it acts.

use craftbox::{Limits, ModStatus, Share, Target};
use craftbox_tests::guests::{base, example};

use super::{ORIGIN, Play, actor};

#[test]
fn a_strangers_block_can_be_seen_but_not_opened_or_changed() {
    let mut play = Play::plain();
    play.chest(play.eve, [1, 0, 0], "5 coal");
    play.build(play.eve, "m:robot", [2, 0, 0]);
    play.build(play.ada, "m:robot", [3, 0, 0]);
    let before = play.snapshot();
    assert_eq!(play.run("look 1,0,0; read 1,0,0"), "base:chest north false; hidden");
    let misdeeds =
        ["move 1,0,0 inv any 1", "take 1,0,0/0 any 1", "give 1,0,0 1 base:coal", "break 1,0,0 inv", "turn 1,0,0 up"];
    for script in misdeeds.into_iter().chain(["pour 2,0,0 3,0,0 base:water 1", "pour 3,0,0 2,0,0 base:water 1"]) {
        assert!(play.run(script).ends_with("it is eve's"), "{script}");
    }
    assert!(play.command(play.ada, "m:do", "set key value", Target::Block([2, 0, 0])).is_err());
    assert_eq!(play.snapshot(), before);

    play.world.share(play.eve, [1, 0, 0], Share::Everybody).unwrap();
    assert_eq!(play.run("move 1,0,0 inv any 1; read 1,0,0"), "1; [0=4 base:coal][]");
    assert!(play.run("break 1,0,0 inv").ends_with("it is eve's"));
}

#[test]
fn a_land_claim_holds_against_requests() {
    let mut play = Play::new(&base().mods(actor("m", "")).mods(example("land_claim")));
    play.build(play.eve, "land_claim:claim_stone", [1, 0, 0]);
    play.chest(play.eve, [2, 0, 0], "coal");
    play.world.share(play.eve, [2, 0, 0], Share::Everybody).unwrap();
    play.give(play.ada, "stone");
    let refusal = "no: refused by land_claim: this land is eve's";
    assert_eq!(
        play.run("read 2,0,0; move 2,0,0 inv any 1; break 1,0,0 inv; place inv base:stone 3,0,0 up; place inv base:stone -1,0,0 up"),
        format!("hidden; {refusal}; {refusal}; {refusal}; ok")
    );
}

#[test]
fn a_mods_own_hooks_hold_too() {
    let mut play =
        Play::new(&base().mods(actor("m", "hooks = ['before-break']\nblocks = ['base:stone']\non_hook = 'refuse'")));
    play.build(play.ada, "stone", [1, 0, 0]);
    play.build(play.ada, "gravel", [2, 0, 0]);
    assert_eq!(
        play.run("set key value; break 1,0,0 inv; break 2,0,0 inv; get key"),
        "ok; no: refused by m: refused; ok; value"
    );
    assert_eq!((play.carried(play.ada), play.stats("m").faults), ("1 gravel".into(), 0));
}

#[test]
fn a_mod_that_its_own_hook_gets_quarantined_changes_nothing() {
    let mut play =
        Play::new(&base().mods(actor("m", "hooks = ['before-break']\nblocks = ['base:stone']\non_hook = 'trap'")));
    play.build(play.ada, "stone", [1, 0, 0]);
    let error = play.try_run("give inv 1 base:coal; repeat 12 break 1,0,0 inv").unwrap_err();
    assert_eq!((error.to_string(), play.carried(play.ada)), ("the mod m is quarantined".into(), String::new()));
}

#[test]
fn a_block_has_its_owners_rights_and_no_inventory() {
    let mut play = Play::plain();
    play.build(play.ada, "m:robot", ORIGIN);
    play.world.share(play.ada, ORIGIN, Share::Everybody).unwrap();
    play.chest(play.ada, [1, 0, 0], "stone");
    play.chest(play.eve, [2, 0, 0], "coal");
    play.schedule(play.eve, ORIGIN, "who; carried; give inv 1 base:coal; read 2,0,0; place 1,0,0 base:stone 0,1,0 up");
    play.world.tick();
    assert_eq!(play.notes("m"), ["timer: ada; hidden; no: a block has no inventory; hidden; ok"]);
    assert_eq!(play.world.block([0, 1, 0]).unwrap().ownership().builder(), play.ada);
}

#[test]
fn an_unclaimed_gift_gives_no_reach() {
    const THEFT: &str = "read 1,0,0; move 1,0,0 2,0,0 any 5; place 2,0,0 base:stone 0,1,0 up";
    for script in [THEFT.into(), format!("emit ping {THEFT}")] {
        let mut play = Play::new(&base().mods(actor("m", "events = ['ping']")));
        play.chest(play.ada, [1, 0, 0], "5 coal");
        play.chest(play.eve, [2, 0, 0], "stone");
        play.world.share(play.eve, [2, 0, 0], Share::Everybody).unwrap();
        play.build(play.eve, "m:robot", ORIGIN);
        play.schedule(play.eve, ORIGIN, &script);
        play.world.transfer(play.eve, ORIGIN, Some(play.ada)).unwrap();
        (0..2).for_each(|_| drop(play.world.tick()));
        let note = play.notes("m").pop().unwrap();
        assert!(
            note.contains("hidden; no: a block that waits to be claimed may not take")
                && note.ends_with("cannot build"),
            "{note}"
        );
        assert_eq!(play.run("look 0,0,0"), "m:robot north false");

        play.world.claim(play.ada, ORIGIN).unwrap();
        play.schedule(play.ada, ORIGIN, &script);
        (0..2).for_each(|_| drop(play.world.tick()));
        assert_eq!((play.held([1, 0, 0]), play.held([2, 0, 0])), (String::new(), "5 coal".into()));
    }
}

#[test]
fn an_event_does_not_get_the_rights_of_a_block_that_has_taken_the_senders_place() {
    let mut play = Play::new(&base().mods(actor("m", "events = ['ping']")));
    play.chest(play.ada, [1, 0, 0], "5 coal");
    play.build(play.eve, "m:robot", ORIGIN);
    play.command(play.eve, "m:do", "emit ping who; take 1,0,0 any 5", Target::Block(ORIGIN)).unwrap();
    play.world.break_block(play.eve, ORIGIN).unwrap();
    play.build(play.ada, "m:robot", ORIGIN);
    play.world.tick();
    assert_eq!(play.notes("m"), ["event: nobody; no: 1 0 0 is out of reach"]);
}

#[test]
fn a_mod_cannot_use_up_the_budget_of_the_hooks_that_check_it() {
    let mut limits = Limits::default();
    limits.fuel_per_call = 10_000_000;
    let guard = actor("guard", "hooks = ['access']\nblocks = ['base:chest']\non_hook = 'spend 200000'");
    let mut play = Play::new(&base().mods(actor("m", "")).mods(guard).limits(limits));
    play.build(play.ada, "chest", [1, 0, 0]);
    assert!(play.run("repeat 100 give 1,0,0 1 base:coal").contains("the limit `fuel_per_call`"));
    let (payer, guard) = (play.stats("m"), play.stats("guard"));
    assert!(payer.fuel > 10_000_000 && (1..100).contains(&guard.calls), "{payer:?} {guard:?}");
    assert_eq!((guard.fuel, guard.faults, payer.faults, guard.status), (0, 0, 0, ModStatus::Running));
    assert_eq!(play.held([1, 0, 0]), format!("{} coal", guard.calls));
}
