//! Each request, and that a call's requests take effect together or not at all.

use craftbox::{Face, FaultCause, Holder, Limits, Permission, Share, Target};
use craftbox_tests::guests::{base, example, meddler};

use super::{ORIGIN, Play, actor};
use crate::bench::assert_reports;

#[test]
fn a_call_sees_its_own_requests_and_then_they_take_effect() {
    let mut play = Play::plain();
    play.chest(play.ada, [1, 0, 0], "5 coal");
    play.give(play.ada, "chest");
    let answers = play.run(
        "move 1,0,0 inv any 2; read 1,0,0; turn 1,0,0 up; look 1,0,0; place inv base:chest 2,0,0 east; look 2,0,0; \
         give 1,0,0/3 70 base:stick; give 1,0,0/3 7 base:stick; take inv base:coal 3; take inv base:coal 1; carried",
    );
    assert_eq!(
        answers,
        "2; [0=3 base:coal][]; ok; base:chest up true; ok; base:chest east true; no: there is no room at 1 0 0; ok; \
         no: there are not enough such items; 1; [1=1 base:coal]"
    );
    assert_eq!((play.held([1, 0, 0]), play.carried(play.ada)), ("3 coal, 7 stick".into(), "1 coal".into()));
    let [old, new] = [[1, 0, 0], [2, 0, 0]].map(|at| play.world.block(at).unwrap());
    assert_eq!((old.facing(), new.facing()), (Face::Up, Face::East));
    assert_eq!((new.ownership().owner(), new.grid()), (Some(play.ada), old.grid()));
}

#[test]
fn a_fault_a_refusal_or_an_undo_takes_back_every_request() {
    const BUSY: &str = "move 1,0,0 inv any 2; break 1,0,0 inv; place inv base:chest 0,1,0 up; give inv 1 base:diamond";
    let mut play = Play::plain();
    play.chest(play.ada, [1, 0, 0], "5 coal");
    assert!(matches!(play.fault_of(&format!("{BUSY}; set key value; trap")), FaultCause::Trap(_)));
    assert_eq!(play.fault_of(&format!("{BUSY}; loop")), FaultCause::Limit("fuel_per_call"));
    let before = play.snapshot();
    assert_eq!(
        play.try_run(&format!("{BUSY}; set key value; refuse")).unwrap_err().to_string(),
        "refused by m: refused"
    );
    assert_eq!(play.run(&format!("{BUSY}; undo")), "2; ok; ok; ok; ok");
    assert_eq!(play.snapshot(), before);
    play.run(BUSY);
    assert_eq!(play.carried(play.ada), "5 coal, 1 diamond");
}

#[test]
fn a_break_without_room_for_everything_changes_nothing() {
    let mut play = Play::plain();
    play.chest(play.ada, [1, 0, 0], "5 coal");
    play.give(play.ada, "35 cake");
    let before = play.snapshot();
    assert_eq!(
        play.run("break 1,0,0 inv; break 1,0,0 1,0,0; move 1,0,0/0 1,0,0 any 5"),
        "no: the inventory is full; no: a block cannot be broken into itself; \
         no: items cannot be moved within one block or inventory"
    );
    assert_eq!(play.snapshot(), before);
}

#[test]
fn a_machine_that_a_mod_fills_starts_and_gives_its_job_back_when_broken() {
    let mut play = Play::plain();
    play.build(play.ada, "furnace", [1, 0, 0]);
    assert_eq!(
        play.run("give 1,0,0/1 1 base:coal; give 1,0,0 3 base:iron_ore"),
        "no: there is no slot 1 that can be used so; ok"
    );
    (0..205).for_each(|_| drop(play.world.tick()));
    assert_eq!(play.run("read 1,0,0; break 1,0,0 inv"), "[0=1 base:iron_ore][0=1 base:iron_ingot]; ok");
    assert_eq!(play.carried(play.ada), "1 furnace, 2 iron_ore, 1 iron_ingot");
    assert!(play.world.state().machines().is_empty());
}

#[test]
fn fuel_goes_to_its_group() {
    let content = "[items.peat]\nfuel = { category = 'solid', gives = '9 base:power' }\n[machines.stove]\n\
                   tanks.power = { kind = 'energy', capacity = 9, role = 'input' }\nslot_groups.fuel = { role = 'fuel' }";
    let mut play = Play::new(&base().mods(actor("m", "")).mods(craftbox_tests::packages::data_mod("s", "", content)));
    play.build(play.ada, "s:stove", ORIGIN);
    play.run("give 0,0,0 3 s:peat; give 0,0,0 1 base:flint; give 0,0,0/10 1 s:peat");
    assert_eq!(
        play.run("give 0,0,0/10 1 base:flint; read 0,0,0"),
        "no: there is no room at 0 0 0; [0=1 base:flint][] fuel[0=4 s:peat] power=0/9"
    );
    // By hand, from the group to the same machine, it would go back where it was.
    assert!(play.world.move_items(play.ada, Holder::Group(ORIGIN, 0), Holder::Block(ORIGIN), None, 3).is_err());
    assert_eq!(play.listed(&play.world.slot_groups(ORIGIN).unwrap()[0].1), "4 peat");
}

#[test]
fn what_is_poured_out_is_not_also_kept_in_the_broken_block() {
    let mut play = Play::plain();
    [[1, 0, 0], [2, 0, 0]].into_iter().for_each(|at| play.build(play.ada, "m:robot", at));
    for (at, amount) in [([1, 0, 0], "600 water"), ([2, 0, 0], "800 water")] {
        play.world.fill(play.ada, at, None, &play.world.catalog().parse_quantity(amount).unwrap()).unwrap();
    }
    let answers = play.run(
        "pour 1,0,0 2,0,0 base:water 500; pour 1,0,0 2,0,0 base:power 5; break 1,0,0 inv; place inv m:robot 3,0,0 up",
    );
    assert_eq!(answers, "200; 0; ok; ok");
    assert_eq!([[2, 0, 0], [3, 0, 0]].map(|at| play.world.tanks(at).unwrap()[0].amount), [1000, 400]);
    assert!(play.world.block([3, 0, 0]).unwrap().data().is_empty());
}

#[test]
fn a_hopper_hears_of_what_a_mod_does() {
    let mut play = Play::plain();
    [[0, 2, 0], ORIGIN].into_iter().for_each(|at| play.build(play.ada, "chest", at));
    play.give(play.ada, "hopper");
    for script in ["place inv base:hopper 0,1,0 north", "give 0,2,0 2 base:coal"] {
        play.run(script);
        (0..100).for_each(|_| drop(play.world.tick()));
    }
    assert_eq!(play.held(ORIGIN), "2 coal");
}

#[test]
fn a_gift_cannot_forge_storage_or_damage() {
    let mut play = Play::plain();
    assert!(play.run("give-worn base:hammer 61").starts_with("no: the item would have"));
    assert_eq!(play.run("forge m:robot; give-worn base:hammer 60"), "ok; ok");
    assert!(play.world.inventory(play.ada).unwrap()[0].as_ref().unwrap().data().is_empty());
    for (script, words) in
        [("give inv 1 base:caol", "did you mean `base:coal`"), ("place inv base:chess 1,0,0 up", "`base:chest`")]
    {
        assert!(play.fault_of(script).to_string().contains(words), "{script}");
    }
}

#[test]
fn the_inventory_hooks_have_their_say() {
    let mut play = Play::new(&base().mods(actor("m", "")).mods(example("backpack")));
    play.give(play.ada, "36 cake");
    assert_eq!(
        play.run("give inv 1 base:coal; take inv/0 any 1; give inv/0 1 backpack:backpack; give inv 1 base:coal"),
        "no: the inventory is full; 1; ok; ok"
    );
    let mut play = Play::new(&base().mods(actor("m", "")).mods(craftbox_tests::guests::hooked(
        "p",
        &["check-inventory"],
        "cannot-carry-more",
    )));
    assert_eq!(
        play.run("give inv 1 base:coal; give inv/2 1 base:coal"),
        ["no: refused by p: cannot carry more"; 2].join("; ")
    );
}

#[test]
fn acting_needs_a_permission_that_the_game_has_to_grant() {
    let loader = craftbox::Loader::new(craftbox_tests::root().join("guest-examples/base"));
    let loader = loader.cache(craftbox_tests::scratch("guests/compiled")).mods(actor("m", ""));
    assert_reports(&loader, "permission-refused", "`act`");
    let script = "give inv 1 base:coal; look 0,0,0";
    assert_eq!(Play::new(&loader).run(script), "no: the game does not let this mod change the world; nothing");
    assert_eq!(Play::new(&loader.permit("m", Permission::Act, true)).run(script), "ok; nothing");

    let mut play = Play::new(&base().mods(meddler("m", "")));
    assert_eq!(play.run("look 0,0,0"), "nothing");
    assert!(play.fault_of(script).to_string().contains("without `permissions"));
    let client = meddler("m", "side = 'client'\npermissions = ['act']\n[settings]\nis_one_sided = true");
    assert_reports(&base().mods(client), "wrong-side", "`act`");
}

#[test]
fn reads_and_requests_are_limited() {
    let mut play = Play::plain();
    assert_eq!(play.fault_of("repeat 1001 give inv 1 base:coal"), FaultCause::Limit("requests_per_call"));
    let mut limits = Limits::default();
    limits.reads_per_call = 50;
    let mut strict = Play::new(&base().mods(actor("m", "")).limits(limits));
    assert_eq!(strict.fault_of("repeat 51 look 0,0,0"), FaultCause::Limit("reads_per_call"));
    assert_eq!(strict.run("repeat 50 look 0,0,0"), "nothing");
    play.run("repeat 1000 give inv 1 base:coal");
    assert_eq!(play.carried(play.ada), "64 coal, ".repeat(15) + "40 coal");
}

#[test]
fn reach_is_limited() {
    let mut play = Play::plain();
    [[32, -32, 32], [0, 33, 0], [i32::MIN, 0, 0]].into_iter().for_each(|at| play.build(play.ada, "chest", at));
    play.world.share(play.ada, [0, 33, 0], Share::Everybody).unwrap();
    assert_eq!(
        play.run("look 32,-32,32; look 0,33,0; read 0,33,0; break 0,33,0 inv; look -2147483648,0,0"),
        "base:chest north true; nothing; hidden; no: 0 33 0 is out of reach; nothing"
    );
    assert_eq!(play.command(play.ada, "m:do", "look 32,-32,32; carried", Target::Nothing).unwrap(), "nothing; []");
}

#[test]
fn other_calls_do_not_see_the_world() {
    let mut play =
        Play::new(&base().mods(actor("m", "hooks = ['after-place']\nblocks = ['base:stone']\non_hook = 'look 0,0,0'")));
    play.build(play.ada, "stone", ORIGIN);
    assert!(play.stats("m").last_fault.unwrap().to_string().contains("which is for a use of an item"));
}
