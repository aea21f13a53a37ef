//! Functions that mods offer to each other, and their events.

use craftbox::{FaultCause, Limits, Loader, ModStatus, Package, RuntimeError, Target};
use craftbox_tests::guests::{base, meddler};

use super::{ORIGIN, Play, actor, order};
use crate::bench::{Bench, assert_reports};

fn dependent(id: &str, dependency: &str) -> Package {
    meddler(id, &format!("permissions = ['act']\n[dependencies]\n{dependency} = '*'"))
}

/// `m` depends on `lib`, and that on `core`.
fn chain() -> Loader {
    base().mods(dependent("m", "lib")).mods(dependent("lib", "core")).mods(actor("core", ""))
}

#[test]
fn a_function_answers_those_who_depend_on_its_mod_from_its_own_storage() {
    let mut play = Play::new(&chain());
    play.command(play.ada, "lib:do", "set key theirs", Target::Nothing).unwrap();
    assert_eq!(
        play.run("set key mine; call lib:do get key; who; call core:do get key"),
        "ok; m -> theirs; ada; lib -> unset"
    );
    assert_eq!(play.run("call lib:do refuse"), "no: refused");
    for function in ["core:do", "m:do", "lib:other"] {
        assert_eq!(
            play.run(&format!("call {function}")),
            format!("no: no dependency of `m` offers the function `{function}`")
        );
    }
    assert!(play.command(play.ada, "lib:do", "call m:do", Target::Nothing).unwrap().starts_with("no: no dependency"));
    play.world.set_mod_enabled("lib", false).unwrap();
    assert_eq!(play.run("call lib:do"), "no: the mod lib is disabled");
}

#[test]
fn optional_dependencies_give_no_way_round_in_a_circle_or_to_the_other_side() {
    let optional =
        |id, other: &str| meddler(id, &format!("[dependencies]\n{other} = {{ version = '*', optional = true }}"));
    let mut play = Play::new(&base().mods(optional("m", "n")).mods(optional("n", "m")));
    let answers = [("m:do", "call n:do"), ("n:do", "call m:do")];
    let answers = answers.map(|(command, script)| play.command(play.ada, command, script, Target::Nothing).unwrap());
    assert_eq!(answers.iter().filter(|answer| answer.starts_with("no: no dependency")).count(), 1, "{answers:?}");

    let server = meddler("n", "side = 'server'\n[settings]\nis_one_sided = true");
    assert_eq!(
        Play::new(&base().mods(optional("m", "n")).mods(server)).run("call n:do"),
        "no: the game has no function `n:do`"
    );
}

#[test]
fn a_functions_fault_is_its_own_mods_and_gets_nobody_quarantined() {
    let mut play = Play::new(&chain());
    let misdeeds = [
        ("trap", "it trapped"),
        ("loop", "`fuel_per_function`"),
        ("set key value", "may only read"),
        ("emit ping", "may only read"),
        ("look 0,0,0", "which is for a use"),
        ("give inv 1 base:coal", "which is for a use"),
    ];
    let before = play.snapshot();
    for (script, words) in misdeeds.iter().chain(&misdeeds) {
        let answer = play.run(&format!("call lib:do call core:do {script}"));
        assert!(
            answer.starts_with("m -> no: the mod core failed in answer(core:do), called by lib")
                && answer.contains(words),
            "{answer}"
        );
    }
    assert_eq!(play.snapshot(), before);
    assert_eq!(["m", "lib", "core"].map(|id| play.stats(id).faults), [0, 0, 12]);
    assert_eq!((play.stats("core").status, play.stats("core").fuel), (ModStatus::Running, 0));
    assert!(matches!(play.fault_of("repeat 1 call lib:do say hello; trap"), FaultCause::Trap(_)));
    assert_eq!(play.stats("lib").faults, 0);
}

#[test]
fn the_caller_pays_and_cannot_ask_without_end() {
    let mut play = Play::new(&chain());
    assert!(play.run("repeat 200 call lib:do call core:do spend 500000").contains("the limit `fuel_per_call`"));
    let [m, lib, core] = ["m", "lib", "core"].map(|id| play.stats(id));
    assert!((50_000_000..70_000_000).contains(&m.fuel) && core.calls < 50, "{m:?} {core:?}");
    assert_eq!([lib.fuel, core.fuel, m.faults, lib.faults, core.faults], [0; 5]);
    play.run("repeat 200 call lib:do trap");
    assert_eq!(play.stats("lib").faults, 5);
}

#[test]
fn functions_nest_only_so_deep() {
    let mut limits = Limits::default();
    limits.function_depth = 1;
    let answer = Play::new(&chain().limits_for("m", limits)).run("call lib:do call core:do");
    assert_eq!(answer, "m -> no: the calls are nested deeper than the limit `function_depth`");
}

#[test]
fn a_plan_rests_on_what_a_function_read_and_drew() {
    let mut bench = Bench::new(&chain(), "m:robot", 7);
    bench.inputs[0] = Some(bench.catalog.parse_stack("3 stone").unwrap().with_data(order("call lib:do get key; roll")));
    let plan = bench.plan().unwrap().unwrap();
    assert!(plan.is_random());
    bench.runtime.set_storage(&mut bench.state, "lib", None, "key", Some("new".into())).unwrap();
    assert_eq!(bench.commit(plan), Err(RuntimeError::Stale));
    (0..2).for_each(|_| _ = bench.craft().unwrap());
    let texts: Vec<_> =
        bench.outputs.iter().flatten().map(|paper| paper.data().get("base:text").unwrap().as_text().unwrap()).collect();
    assert!(texts.len() == 2 && texts.iter().all(|text| text.starts_with("m -> new; ")), "{texts:?}");
}

#[test]
fn a_hook_can_call_the_mod_whose_request_it_checks() {
    let guard = "permissions = ['veto']\n[dependencies]\nm = '*'\n[settings]\nhooks = ['access']\nblocks = ['base:chest']\non_hook = 'call m:do'";
    let mut play = Play::new(&base().mods(actor("m", "")).mods(meddler("guard", guard)));
    play.build(play.ada, "chest", ORIGIN);
    assert_eq!(play.run("give 0,0,0 1 base:coal"), "ok");
    assert_eq!(["m", "guard"].map(|id| (play.stats(id).calls, play.stats(id).faults)), [(2, 0), (1, 0)]);
}

#[test]
fn an_event_is_heard_in_the_next_tick_if_its_call_took_effect() {
    let loader = base()
        .mods(actor("m", ""))
        .mods(actor("a", "events = ['m:ping']"))
        .mods(actor("z", "events = ['m:ping', 'ping']"));
    let mut play = Play::new(&loader);
    play.try_run("repeat 1 emit ping say lost; refuse").unwrap_err();
    play.run("repeat 1 emit ping say first; emit ping say second");
    let mut play = play.reopened(&loader);
    play.world.set_mod_enabled("a", false).unwrap();
    assert_eq!(play.notes("z"), [""; 0]);
    play.world.tick();
    assert_eq!(play.notes("z"), ["event: first", "event: second"]);

    let mut play = play.reopened(&loader);
    play.run("emit ping trap");
    play.world.tick();
    assert_eq!(play.notes("a"), play.notes("z"));
    assert_eq!(["m", "a", "z"].map(|id| play.stats(id).faults), [0, 1, 1]);
}

#[test]
fn a_processors_event_is_sent_only_with_its_craft() {
    let mut bench = Bench::new(&base().mods(actor("m", "events = ['ping']")), "m:robot", 7);
    bench.inputs[0] = Some(bench.catalog.parse_stack("stone").unwrap().with_data(order("emit ping say made")));
    bench.plan().unwrap().unwrap();
    bench.craft().unwrap();
    bench.tick(2);
    assert_eq!(bench.state.storage("m").map(|(_, note)| note.as_text().unwrap()).collect::<Vec<_>>(), ["event: made"]);
}

#[test]
fn an_event_that_sends_itself_takes_a_tick_each_time() {
    let mut play = Play::new(&base().mods(actor("m", "events = ['ping']")));
    play.run(&"emit ping ".repeat(3));
    assert_eq!((0..4).map(|_| (play.world.tick(), play.notes("m").len()).1).collect::<Vec<_>>(), [1, 2, 3, 3]);
}

#[test]
fn events_are_limited_and_a_flood_is_no_fault_of_the_listener() {
    let mut limits = Limits::default();
    (limits.backlog, limits.storage_bytes) = (10, 50_000);
    let mut play = Play::new(&base().mods(actor("m", "")).mods(actor("n", "events = ['m:ping']")).limits(limits));
    assert_eq!(play.fault_of("repeat 101 emit ping"), FaultCause::Limit("events_per_call"));
    for id in ["pong", "n:ping", "base:player_joined"] {
        assert!(play.fault_of(&format!("emit {id}")).to_string().contains("has not declared"));
    }
    play.run("repeat 100 emit ping");
    assert_eq!(play.fault_of("repeat 100 emit ping"), FaultCause::Limit("storage_bytes"));
    (0..3).for_each(|_| drop(play.world.tick()));
    assert_eq!((play.notes("n").len(), play.stats("n").faults), (10, 0));
    play.run("repeat 100 emit ping");
}

#[test]
fn events_are_declared_by_their_own_mod() {
    assert_reports(&base().mods(actor("m", "events = ['pong']")), "unknown-event", "m:ping");
    assert_reports(&base().mods(actor("m", "init = 'declare base:ping'")), "reserved-prefix", "base:ping");
    let client = meddler("m", "side = 'client'\n[settings]\nis_one_sided = true\ninit = 'declare ping'");
    assert_reports(&base().mods(client), "wrong-side", "declare events");
    assert!(Play::plain().world.emit("m:ping", &order(""), None).is_err());
}
