//! Hooks, handlers, storage, timers, events and settings.

use craftbox::{Context, Data, Holder, Loader, ModStatus, Package, RuntimeError, TickEvent, Value, WorldError};
use craftbox_tests::guests::{base, example, hooked, probe};
use craftbox_tests::packages::data_mod;

use crate::bench::{Bench, KEY, assert_reports};
use crate::site::{ADA, BOB, HERE, Site, THERE, veto};

fn with(mods: impl IntoIterator<Item = Package>) -> Loader {
    mods.into_iter().fold(base(), Loader::mods)
}

/// Whether one more cake is taken into an inventory with room, and into a full one.
fn carries(mods: impl IntoIterator<Item = Package>) -> [bool; 2] {
    let Bench { mut runtime, catalog, state, .. } = Bench::new(&with(mods), "furnace", 0);
    let cake = catalog.parse_stack("cake").unwrap();
    [1, 2].map(|filled| {
        let mut inventory = vec![Some(cake.clone()); filled];
        let is_taken = runtime.pick_up(&state, &mut inventory, 2, &cake, &Context::new()).is_ok();
        assert_eq!(inventory, vec![Some(cake.clone()); filled + usize::from(is_taken)]);
        is_taken
    })
}

#[test]
fn each_answer_of_the_inventory_check_does_what_it_says() {
    let answering = |id, answer| hooked(id, &["check-inventory"], answer);
    assert_eq!(carries([]), [true, false]);
    assert_eq!(carries([answering("a", "")]), [true, false], "default");
    assert_eq!(carries([answering("a", "can-carry-more")]), [true, true]);
    assert_eq!(carries([answering("a", "cannot-carry-more")]), [false, false]);
    assert_eq!(carries([answering("a", "can-carry-more"), answering("b", "")]), [true, true]);
    assert_eq!(carries([answering("a", "can-carry-more"), answering("b", "cannot-carry-more")]), [false, false]);
    assert_eq!(carries([answering("a", "cannot-carry-more"), answering("b", "can-carry-more")]), [false, false]);
    assert_eq!(carries([answering("a", "panic")]), [false, false], "a fault");
    for answer in ["cannot-carry-more", "panic"] {
        let unpermitted = probe("a", &format!("[settings]\nhooks = ['check-inventory']\nanswer = '{answer}'"));
        assert_eq!(carries([unpermitted]), [true, false], "{answer} without the permission");
    }
}

#[test]
fn the_backpack_adds_as_many_slots_as_its_setting_says() {
    for (loader, extra) in
        [(with([example("backpack")]), 9), (with([example("backpack")]).setting("backpack", "extra_slots", 2), 2)]
    {
        let mut site = Site::new(&loader);
        site.world.give(ADA, &site.stack("backpack:backpack")).unwrap();
        let cakes =
            [ADA, BOB].map(|who| (0..100).filter(|_| site.world.give(who, &site.stack("cake")).is_ok()).count());
        assert_eq!(cakes, [35 + extra, 36]);
    }
}

#[test]
fn a_setting_must_exist_and_keep_its_type() {
    assert_reports(
        &with([example("backpack")]).setting("backpack", "extra_slot", 2),
        "bad-setting",
        "did you mean `extra_slots`?",
    );
    assert_reports(&with([example("backpack")]).setting("backpack", "extra_slots", "many"), "bad-setting", "same type");
    assert_reports(
        &with([example("backpack")]).setting("backpak", "extra_slots", 2),
        "unknown-mod",
        "did you mean `backpack`?",
    );
}

#[test]
fn the_land_claim_keeps_others_out_until_its_stone_is_broken() {
    let mut site = Site::new(&with([example("land_claim")]));
    site.build(BOB, "stone", [-1, 0, -1])
        .build(BOB, "stone", [3, 0, 3])
        .build(ADA, "land_claim:claim_stone", HERE)
        .build(ADA, "stone", [15, 90, 15]);
    let refusal = ("land_claim".to_owned(), "this land is ada's".to_owned());
    assert_eq!(veto(site.refuses(|site| site.try_build(BOB, "stone", [1, 0, 0]))), refusal);
    assert_eq!(veto(site.refuses(|site| site.world.break_block(BOB, [3, 0, 3]))), refusal);
    site.build(BOB, "stone", [16, 0, 0]).world.break_block(BOB, [-1, 0, -1]).unwrap();
    site.world.break_block(ADA, HERE).unwrap();
    site.world.break_block(BOB, [3, 0, 3]).unwrap();
}

#[test]
fn each_veto_hook_sees_its_context_and_stops_its_action() {
    let table = "tick 0 base:crafting_table at 0,0,0 tier 0 by ada of ada from ada";
    type Act = fn(&mut Site) -> Result<(), WorldError>;
    let cases: [(_, Act, _); 6] = [
        (
            "before-place",
            |s| s.try_build(BOB, "stone", THERE),
            "place: tick 0 base:stone at 100,0,0 tier 0 by bob of - from bob".into(),
        ),
        ("before-break", |s| s.world.break_block(ADA, HERE).map(drop), format!("break: {table}")),
        (
            "before-craft",
            |s| s.world.craft(ADA, HERE, 1).map(drop),
            format!("Some(\"base:oak_planks\") base:oak_planks: {table}"),
        ),
        ("access", |s| s.world.craft(ADA, HERE, 1).map(drop), format!("Action::Use: {table}")),
        ("access", |s| s.take(ADA, HERE).map(drop), format!("Action::Take: {table}")),
        ("access", |s| s.world.transfer(ADA, HERE, None), format!("Action::Transfer: {table}")),
    ];
    for (hook, act, reason) in cases {
        let mut site = Site::new(&with([hooked("a", &[hook], ""), hooked("b", &[hook], "refuse"), probe("deaf", "")]));
        site.world.set_mod_enabled("b", false).unwrap();
        site.build(ADA, "crafting_table", HERE).fill(ADA, "oak_log", HERE).world.set_mod_enabled("b", true).unwrap();
        assert_eq!(veto(site.refuses(act)), ("b".into(), reason));
        assert_eq!(site.stats("deaf").calls, 0, "a mod that did not subscribe");
    }
}

#[test]
fn no_objection_does_not_grant_what_the_owner_denies() {
    let mut site = Site::new(&with([hooked("a", &["access"], "")]));
    site.build(ADA, "chest", HERE).fill(ADA, "coal", HERE);
    assert!(matches!(site.refuses(|site| site.take(BOB, HERE)), WorldError::Runtime(RuntimeError::Denied { .. })));
}

#[test]
fn a_veto_hook_that_traps_refuses_until_the_operator_disables_it() {
    let mut site = Site::new(&with([hooked("a", &["before-place"], "panic")]));
    for attempt in 0..12 {
        let (_, reason) = veto(site.refuses(|site| site.try_build(ADA, "stone", HERE)));
        assert!(reason.contains(if attempt < 10 { "on purpose" } else { "quarantined" }), "{reason}");
    }
    site.world.set_mod_enabled("a", false).unwrap();
    assert_eq!((site.try_build(ADA, "stone", HERE), site.stats("a").status), (Ok(()), ModStatus::Disabled));
}

#[test]
fn a_vetoed_machine_tries_again_by_itself() {
    let mut site = Site::new(&with([hooked("a", &["before-craft"], "refuse")]));
    let events = site.build(ADA, "furnace", HERE).fill(ADA, "oak_log", HERE).tick(5);
    assert!(
        matches!(&events[..], [TickEvent::Stalled(_, RuntimeError::Vetoed { reason, .. })] if reason.ends_with("by ada of ada from ada"))
    );
    site.world.set_mod_enabled("a", false).unwrap();
    site.tick(220);
    assert_eq!(site.outputs(HERE), "charcoal");
}

#[test]
fn after_hooks_are_told_what_happened() {
    let mut site = Site::new(&with([hooked("a", &["after-place", "after-craft", "after-break"], "")]));
    site.build(ADA, "furnace", HERE).fill(ADA, "oak_log", HERE).tick(300);
    site.world.transfer(ADA, HERE, Some(BOB)).unwrap();
    site.world.break_block(BOB, HERE).unwrap();
    let expected = [
        "placed: tick 0 base:furnace at 0,0,0 tier 0 by ada of ada from ada",
        "Some(\"base:charcoal\") base:charcoal: tick 201 base:furnace at 0,0,0 tier 0 by ada of ada from ada",
        "broken: tick 300 base:furnace at 0,0,0 tier 0 by bob of bob from ada",
    ];
    assert_eq!(site.notes("a"), expected);
}

#[test]
fn a_trap_in_an_after_hook_undoes_only_its_own_writes() {
    let mut site = Site::new(&with([hooked("a", &["after-place"], "panic"), hooked("b", &["after-place"], "")]));
    site.build(ADA, "stone", HERE);
    assert_eq!((site.notes("a").len(), site.stats("a").faults, site.notes("b").len()), (0, 1, 1));
}

#[test]
fn hooks_run_in_an_order_that_client_only_mods_do_not_change() {
    let refusing = |id, dependencies| {
        probe(
            id,
            &format!(
                "permissions = ['veto']\n[dependencies]\n{dependencies}\n[settings]\nhooks = ['before-place']\nanswer = 'refuse'"
            ),
        )
    };
    let shared = with([refusing("b", "d = { optional = true }"), refusing("c", "")]);
    for (loader, first_loaded) in [(shared.clone(), "b"), (shared.mods(data_mod("d", "side = 'client'", "")), "c")] {
        let mut site = Site::new(&loader);
        assert_eq!(site.catalog.mods()[1].id(), first_loaded);
        assert_eq!(veto(site.try_build(ADA, "stone", HERE).unwrap_err()).0, "b");
    }
}

#[test]
fn a_processor_reads_its_context_and_the_catalog() {
    let elk = |id, side| data_mod(id, side, "entries.creature.elk.properties.legs = 4");
    let mut site = Site::new(&with([probe("p", ""), elk("both", ""), elk("client", "side = 'client'")]));
    site.build(BOB, "p:manual", THERE).tick(7);
    site.world.share(BOB, THERE, craftbox::Share::Everybody).unwrap();
    assert_eq!(site.ask(THERE, "context"), "tick 7 p:manual at 100,0,0 tier 3 by ada of bob from bob");
    let ingots = r#"["base:copper_ingot", "base:gold_ingot", "base:iron_ingot"]"#;
    assert_eq!(
        site.ask(THERE, "catalog both:elk"),
        format!("(Some(16), None, false, true, {ingots}, Some(Integer(4)))")
    );
    assert!(site.ask(THERE, "catalog client:elk").ends_with("None)"));
    assert_eq!(
        ["both", "client", "absent"].map(|id| site.ask(THERE, &format!("version {id}"))),
        ["Some(\"1.0.0\")", "None", "None"]
    );
}

#[test]
fn storage_is_per_mod_and_per_machine() {
    let mut site = Site::new(&with([probe("p", ""), probe("q", "")]));
    site.build(ADA, "p:manual", HERE).build(ADA, "p:manual", THERE).build(ADA, "q:manual", [5; 3]);
    assert_eq!([HERE, HERE, THERE, [5; 3]].map(|at| site.ask(at, "count")), ["1 1", "2 2", "3 1", "1 1"]);
    site.world.break_block(ADA, HERE).unwrap();
    assert_eq!(site.build(ADA, "p:manual", HERE).ask(HERE, "count"), "4 1");
    assert_eq!(["keys c", "keys x"].map(|order| site.ask(HERE, order)), ["can", ""]);
}

#[test]
fn a_processors_writes_take_effect_only_with_its_craft() {
    let mut bench = Bench::new(&with([probe("p", "")]), "p:manual", 0);
    bench.inputs[0] =
        Some(bench.catalog.parse_stack("9 stone").unwrap().with_data(Data::new().with("base:do", "count").unwrap()));
    let count = |bench: &Bench| bench.state.storage("p").map(|(_, value)| value.clone()).collect::<Vec<_>>();
    let early = bench.plan().unwrap().unwrap();
    assert_eq!(bench.fill_outputs(&["cake"; 9].join(",")).craft(), Err(RuntimeError::OutputFull));
    assert_eq!(count(&bench), []);

    // Another machine's craft changes what the early plan had read.
    let (other, mut inputs) = ("other".into(), bench.fill_outputs("_").inputs.clone());
    bench.state.add_machine(Clone::clone(&other), bench.catalog.machine("p:manual").unwrap()).unwrap();
    bench.runtime.craft(&mut bench.state, &other, &mut inputs, &mut [None], &Context::new()).unwrap();
    assert_eq!((bench.commit(early), count(&bench)), (Err(RuntimeError::Stale), vec![Value::Integer(1)]));
    assert_eq!(bench.state.machine(&KEY).unwrap().storage("p").count(), 0);
}

#[test]
fn a_handler_keeps_amends_or_refuses() {
    let mut bench = Bench::new(&with([probe("p", "")]), "p:manual", 0);
    let milk = bench.catalog.parse_stack("milk_bucket").unwrap();
    let craft = |bench: &mut Bench, order: Option<&str>| {
        bench.fill_outputs("_").inputs[0] = Some(
            milk.clone().with_data(order.map_or(Data::new(), |order| Data::new().with("base:do", order).unwrap())),
        );
        bench.craft().map(drop).map_err(|error| error.to_string())
    };
    craft(&mut bench, None).unwrap();
    bench.assert_slots("bucket", "cake");
    craft(&mut bench, Some("more")).unwrap();
    bench.assert_slots("bucket", "cake, sugar");
    assert_eq!(craft(&mut bench, Some("refuse")), Err("refused by p: not today".into()));
    assert!(
        craft(&mut bench, Some("take-twice")).unwrap_err().contains("failed in handle(p:amend): its answer is invalid")
    );
}

#[test]
fn timers_fire_once_and_intervals_again_and_again() {
    let mut site = Site::new(&with([probe("p", ""), hooked("q", &["every"], "")]));
    site.build(ADA, "p:manual", HERE).build(ADA, "p:manual", THERE).tick(2);
    [(HERE, "timer 50"), (HERE, "timer 5"), (THERE, "timer 5")]
        .into_iter()
        .for_each(|(at, order)| _ = site.ask(at, order));
    site.world.break_block(ADA, THERE).unwrap();
    site.tick(60);
    assert_eq!(site.notes("p"), ["ring: tick 7 p:manual at 0,0,0 tier 3 by ada of ada from ada"]);
    let notes = site.notes("q");
    let words = |n| notes.iter().map(|note| note.split(' ').nth(n).unwrap()).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(
        (words(3), words(1).len()),
        (["10", "20", "30", "40", "50", "60"].into(), 6),
        "each with other random numbers"
    );
}

#[test]
fn a_machines_timer_wakes_it() {
    let mut site = Site::new(&with([probe("p", "")]));
    let order = site.order(1, "timer 30");
    site.build(ADA, "p:automatic", HERE).put(ADA, &order, Holder::Block(HERE)).tick(10);
    let calls = site.stats("p").calls;
    site.tick(100);
    assert_eq!(site.stats("p").calls, calls + 2, "the timer, and then the processor");
}

#[test]
fn the_games_events_reach_their_subscribers_and_bring_answers() {
    let client = probe("c", "side = 'client'\n[settings]\ninit = 'one-sided'\nhooks = ['base:player_joined']");
    let mut site = Site::new(&with([hooked("a", &["base:player_joined"], ""), probe("b", ""), client]));
    let answers = site.world.emit("player_joined", &Data::new().with("base:n", 1).unwrap(), Some(BOB)).unwrap();
    let answers: Vec<_> = answers.into_iter().map(|answer| (answer.mod_id, answer.data)).collect();
    assert_eq!(serde_json::to_string(&answers).unwrap(), r#"[["a",{"a:echo":{"base:n":1}}]]"#);
    assert_eq!([site.notes("a"), site.notes("c")], [["event: tick 0 - at - tier 0 by bob of - from -"]; 2]);
    assert!(matches!(
        site.world.emit("left", &Data::new(), None),
        Err(WorldError::Runtime(RuntimeError::UnknownEvent(_)))
    ));
    assert_reports(
        &with([hooked("a", &["base:player_joind"], "")]),
        "unknown-event",
        "did you mean `base:player_joined`?",
    );
}

#[test]
fn a_guest_calls_the_games_functions() {
    let loader = with([probe("p", "")]).function("fail", |_| Err("no".into())).function("double", |call| {
        let Some(Value::Integer(x)) = call.arguments().get("base:x") else { return Err("no x".into()) };
        Ok(Data::new().with("base:y", format!("{} for {} by {:?}", 2 * x, call.mod_id(), call.actor())).unwrap())
    });
    let mut site = Site::new(&loader);
    site.build(ADA, "p:manual", HERE);
    assert_eq!(site.ask(HERE, "call base:double"), r#"Ok({"base:y": Text("40 for p by Some(IdentityId(0))")})"#);
    assert_eq!(site.ask(HERE, "call base:fail"), r#"Err("no")"#);
    assert!(site.ask(HERE, "call base:other").contains("no function"));
}
