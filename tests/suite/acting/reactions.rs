//! Filters on hooks, uses of items, neighbours and commands.

use craftbox::{Face, Limits, RuntimeError, Target, WorldError};
use craftbox_tests::guests::{base, meddler};

use super::{ORIGIN, Play, actor, order};
use crate::bench::{assert_reports, codes};

#[test]
fn a_filtered_hook_is_not_called_for_other_blocks_even_in_quarantine() {
    let settings =
        "hooks = ['before-place', 'access', 'after-break']\nblocks = ['#base:logs', 'base:furnace']\non_hook = 'trap'";
    let mut play = Play::new(&base().mods(actor("m", settings)));
    let catalog = play.world.catalog().clone();
    for round in 0..12 {
        play.chest(play.ada, ORIGIN, "coal");
        play.world.break_block(play.ada, ORIGIN).unwrap();
        assert_eq!(play.stats("m").calls, round.min(10));
        assert!(play.world.build(play.ada, catalog.parse_block("birch_log").unwrap(), ORIGIN, None).is_err());
    }
}

#[test]
fn a_filter_names_blocks_that_exist() {
    let watching = |blocks: &str| format!("[settings]\nhooks = ['neighbour']\nblocks = {blocks}");
    assert_reports(&base().mods(meddler("m", &watching("['base:chess']"))), "unknown-block", "base:chest");
    assert_reports(&base().mods(meddler("m", &watching("['base:coal']"))), "unknown-block", "base:coal");
    let optional =
        format!("[dependencies]\nbees = {{ version = '*', optional = true }}\n{}", watching("['bees:hive']"));
    assert_eq!(codes(&base().mods(meddler("m", &optional))), [""; 0]);
    assert_reports(
        &base().mods(meddler("m", "[settings]\nhooks = ['access']\nblocks = []")),
        "missing-permission",
        "veto",
    );
}

#[test]
fn a_use_goes_to_one_mod_after_another() {
    let mut play = Play::new(&base().mods(actor("m", "")).mods(actor("n", "hooks = ['use']\nblocks = ['base:stone']")));
    play.build(play.ada, "stone", ORIGIN);
    play.give(play.ada, "coal");
    for script in ["say hello", "give inv 1 base:diamond; set key value; pass", "trap", "refuse"] {
        play.world.give(play.ada, &play.stack("m:wand").with_data(order(script))).unwrap();
    }
    let before = play.snapshot();
    let mut used = |slot, target| match play.world.use_item(play.ada, slot, target) {
        Ok(used) => used.map_or("unused".into(), |used| format!("{}: {}", used.mod_id, used.text)),
        Err(WorldError::Runtime(RuntimeError::Fault(fault))) => format!("fault of {}", fault.mod_id()),
        Err(error) => error.to_string(),
    };
    let on_stone = Target::Face(ORIGIN, Face::Up);
    let alone = [
        "unused",
        "m: slot 1 None: hello",
        "unused",
        "fault of m",
        "refused by m: refused",
        "slot 5 of the inventory is empty",
    ];
    assert_eq!((0..6).map(|slot| used(slot, Target::Nothing)).collect::<Vec<_>>(), alone);
    let on_block =
        ["n: base:coal", "m: slot 1 Some(Face::Up): hello", "n: m:wand", "n: m:wand", "refused by m: refused"];
    assert_eq!((0..5).map(|slot| used(slot, on_stone)).collect::<Vec<_>>(), on_block);
    assert_eq!(used(1, Target::Block([1, 2, 3])), "there is no block at 1 2 3");
    assert_eq!(play.snapshot(), before);
}

#[test]
fn a_block_hears_of_its_neighbours_in_the_next_tick_even_after_a_save() {
    let loader = base().mods(actor("m", "hooks = ['neighbour']\nblocks = ['base:chest']\non_hook = 'who'"));
    let mut play = Play::new(&loader);
    play.build(play.ada, "chest", ORIGIN);
    for at in [[1, 0, 0], [0, 1, 0], [2, 0, 0], [1, 1, 0]] {
        play.build(play.eve, "stone", at);
    }
    play.world.break_block(play.eve, [1, 0, 0]).unwrap();
    let mut play = play.reopened(&loader);
    assert_eq!(play.notes("m"), [""; 0]);
    play.world.tick();
    assert_eq!(play.notes("m"), ["up: ada", "east: ada"]);

    play.world.turn(play.eve, [0, 1, 0], Face::West).unwrap();
    play.world.tick();
    play.run("break 0,1,0 inv; place inv base:stone 0,0,1 up");
    (0..3).for_each(|_| drop(play.world.tick()));
    assert_eq!(play.notes("m")[2..], ["up: ada", "up: ada", "south: ada"]);
}

#[test]
fn a_block_that_keeps_changing_its_neighbour_cannot_hold_up_a_tick() {
    let flip = "break 0,1,0 0,0,0; place 0,0,0 base:stone 0,1,0 up";
    let mut play = Play::new(
        &base().mods(actor("m", &format!("hooks = ['neighbour']\nblocks = ['base:chest']\non_hook = '{flip}'"))),
    );
    play.build(play.ada, "chest", ORIGIN);
    play.build(play.ada, "stone", [0, 1, 0]);
    for tick in 1..=10 {
        play.world.tick();
        assert_eq!((play.notes("m").len(), play.world.block([0, 1, 0]).is_some()), (tick, tick % 2 == 0));
    }
}

#[test]
fn neighbours_wait_for_the_mods_budget() {
    let mut limits = Limits::default();
    limits.fuel_per_tick = limits.fuel_per_call;
    let mut play = Play::new(&base().mods(actor("m", "hooks = ['neighbour']\nblocks = ['base:chest']")).limits(limits));
    (0..3).for_each(|x| play.build(play.ada, "chest", [x, 0, 0]));
    let heard = (0..5).map(|_| (play.world.tick(), play.notes("m").len()).1);
    assert_eq!(heard.collect::<Vec<_>>(), [1, 2, 3, 4, 4]);
}

#[test]
fn commands_are_found_by_name_and_their_text_is_safe_to_print() {
    let mut play = Play::new(&base().mods(actor("m", "init = 'command own'")).mods(actor("n", "")));
    let catalog = play.world.catalog().clone();
    let found =
        |text| catalog.parse_command(text).map_or_else(|error| error.to_string(), |found| found.id().to_string());
    assert_eq!(found("own"), "m:own");
    assert_eq!(found("do"), "it could be `m:do` or `n:do`; write which");
    assert_eq!(found("m:owm"), "unknown command `m:owm`; did you mean `m:own`?");
    assert_eq!(play.run("say \x1b[2J"), "\\u{1b}[2J");
    assert_eq!(play.run(&format!("say {}", "a".repeat(20_000))), "a".repeat(16 << 10) + "…");

    assert_reports(&base().mods(actor("m", "init = 'command do'")), "duplicate-id", "the command `m:do`");
    assert_reports(&base().mods(actor("m", "init = 'command base:op'")), "reserved-prefix", "base:op");
}
