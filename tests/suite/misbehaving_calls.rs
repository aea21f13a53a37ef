//! Guests that misbehave in a call. Nothing changes, the error says why, and both the next call and
//! a good mod beside it still craft.

use craftbox::{Fault, FaultCause, Holder, Limits, Loader, ModStatus, RuntimeError, WorldError};
use craftbox_tests::guests::{base, example, hooked, probe, probe_files};
use craftbox_tests::packages::write_folder;

use crate::site::{ADA, HERE, Site, THERE, veto};

fn site(loader: Loader) -> Site {
    let mut site = Site::new(&loader.mods(example("gold_pan")));
    site.build(ADA, "bad:manual", HERE).build(ADA, "gold_pan:gold_pan", THERE).fill(ADA, "64 gravel", THERE);
    site
}

#[track_caller]
fn try_order(site: &mut Site, order: &str) -> RuntimeError {
    site.put(ADA, &site.order(1, order), Holder::Slot(HERE, 0));
    let WorldError::Runtime(error) = site.refuses(|site| site.world.craft(ADA, HERE, 1)) else {
        panic!("not the runtime's error")
    };
    assert_eq!(site.world.craft(ADA, THERE, 1), Ok(1), "the good mod");
    site.world.move_items(ADA, Holder::Slot(HERE, 0), Holder::Inventory, None, 1).unwrap();
    site.world.withdraw(ADA, site.stack("stone").item(), 1).unwrap();
    error
}

#[track_caller]
fn fault_of(loader: Loader, order: &str) -> Fault {
    let mut site = site(loader.mods(probe("bad", "")));
    let RuntimeError::Fault(fault) = try_order(&mut site, order) else { panic!("{order} is no fault") };
    assert_eq!((fault.mod_id(), fault.call()), ("bad", "process(bad:obey)"));
    assert_eq!((site.ask(HERE, "count"), site.stats("bad").faults), ("1 1".into(), 1), "the next call");
    assert!(!format!("{fault:#}").contains('\u{1b}'));
    fault
}

macro_rules! cases {
    ($($name:ident: $order:literal => $cause:pat, $words:literal;)*) => {$(
        #[test]
        fn $name() {
            let fault = fault_of(base(), $order);
            assert!(matches!(fault.cause(), $cause) && fault.to_string().contains($words), "{fault:#}");
        }
    )*};
}

cases! {
    a_loop: "loop" => FaultCause::Limit("fuel_per_call"), "fuel_per_call";
    a_loop_after_a_write: "count-then loop" => FaultCause::Limit("fuel_per_call"), "";
    deep_recursion: "recurse" => FaultCause::Limit("stack_bytes"), "";
    hoarding_memory: "hoard" => FaultCause::Limit("memory_bytes"), "";
    an_exit: "exit" => FaultCause::Misuse(_), "exit";
    a_flood_of_host_calls: "flood-calls" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_logs: "flood-log" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_storage: "flood-storage" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_timers: "flood-timers" => FaultCause::Limit("fuel_per_call"), "";
    a_huge_argument: "huge-argument" => FaultCause::Limit("bytes_per_call"), "";
    a_long_key: "long-key" => FaultCause::Misuse(_), "longer than 1024";
    registering_after_init: "register late" => FaultCause::Misuse(_), "outside `init`";
    a_timer_of_no_ticks: "zero-timer" => FaultCause::Misuse(_), "0 ticks";
    a_random_number_below_zero: "zero-random" => FaultCause::Misuse(_), "below 0";
    an_unknown_item: "answer unknown-item" => FaultCause::BadAnswer(_), "did you mean `base:paper`?";
    a_malformed_id: "answer bad-id" => FaultCause::BadAnswer(_), "not a valid id";
    a_count_of_zero: "answer zero-count" => FaultCause::BadAnswer(_), "a count of 0";
    an_overflowing_count: "answer huge-count" => FaultCause::BadAnswer(_), "4294967295";
    taking_nothing: "answer take-zero" => FaultCause::BadAnswer(_), "count of 0 from slot 0";
    taking_too_many: "answer take-too-many" => FaultCause::BadAnswer(_), "takes 2 from slot 0, which holds 1";
    taking_twice: "answer take-twice" => FaultCause::BadAnswer(_), "takes 2 from slot 0";
    takes_that_overflow: "answer take-overflow" => FaultCause::BadAnswer(_), "takes 4294967297";
    taking_from_an_empty_slot: "answer take-empty" => FaultCause::BadAnswer(_), "slot 1, which holds 0";
    a_wrong_slot: "answer wrong-slot" => FaultCause::BadAnswer(_), "slot 99, and the machine has 2";
    too_many_stacks: "answer many-stacks" => FaultCause::BadAnswer(_), "more than 256";
    data_that_is_not_a_number: "answer nan-data" => FaultCause::BadAnswer(_), "not finite";
    data_that_nests_too_deep: "answer deep-data" => FaultCause::BadAnswer(_), "more than 32 deep";
    data_that_is_too_large: "answer large-data" => FaultCause::BadAnswer(_), "larger than";
}

#[test]
fn a_panic_brings_its_message_and_backtrace() {
    let fault = fault_of(base(), "panic \u{1b}[2J");
    assert!(matches!(fault.cause(), FaultCause::Trap(_)));
    assert!(fault.message()[0].contains("misdeeds.rs") && fault.message()[1] == "on purpose \\u{1b}[2J", "{fault}");
    assert!(fault.backtrace().iter().any(|frame| frame.starts_with("probe::")), "{fault:#}");
}

#[test]
fn deep_recursion_on_a_thread_with_a_small_stack() {
    // Building the guests is no part of the test.
    probe("bad", "");
    let thread = std::thread::Builder::new().stack_size(128 * 1024).spawn(|| fault_of(base(), "recurse"));
    assert_eq!(thread.unwrap().join().unwrap().cause(), &FaultCause::Limit("stack_bytes"));
}

#[test]
fn storage_is_limited_across_calls_and_machines() {
    let mut limits = Limits::default();
    limits.storage_bytes = 400;
    assert_eq!(fault_of(base().limits(limits.clone()), "flood-storage").cause(), &FaultCause::Limit("storage_bytes"));

    let mut site = site(base().limits(limits).mods(probe("bad", "")));
    for x in 1..=2 {
        site.build(ADA, "bad:manual", [x, 0, 0]).ask([x, 0, 0], "count");
    }
    assert!(
        matches!(try_order(&mut site, "count"), RuntimeError::Fault(fault) if *fault.cause() == FaultCause::Limit("storage_bytes"))
    );
    site.world.break_block(ADA, [1, 0, 0]).unwrap();
    assert_eq!(site.ask(HERE, "count"), "3 1", "breaking a machine frees its storage");
}

#[test]
fn a_hook_that_only_answers_may_not_write_or_reach_a_machine_that_is_not_there() {
    for (answer, words) in [("write", "may only read"), ("machine-storage", "about none")] {
        let mut site = Site::new(&base().mods(hooked("bad", &["before-place"], answer)));
        assert!(veto(site.refuses(|site| site.try_build(ADA, "stone", HERE))).1.contains(words));
    }
}

#[test]
fn repeated_faults_quarantine_a_mod_until_it_is_enabled() {
    let mut site = site(base().mods(probe("bad", "")));
    (0..10).for_each(|_| assert!(matches!(try_order(&mut site, "panic"), RuntimeError::Fault(_))));
    assert_eq!(try_order(&mut site, "nothing").to_string(), "the mod bad is quarantined");
    let stats = site.stats("bad");
    assert_eq!((stats.status, stats.calls, stats.faults, stats.memory_bytes), (ModStatus::Quarantined, 10, 10, 0));
    assert!(stats.last_fault.is_some() && site.stats("gold_pan").memory_bytes > 0);
    site.world.set_mod_enabled("bad", true).unwrap();
    assert_eq!(site.ask(HERE, "count"), "1 1");
}

#[test]
fn an_init_that_registers_something_else_the_second_time() {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), probe_files("bad", "[settings]\ninit = 'register-asset'"));
    files.insert("assets/name".into(), "first".into());
    write_folder(folder.path(), &files);
    let mut site = site(base().mods(folder.path()));
    std::fs::write(folder.path().join("assets/name"), "second").unwrap();
    try_order(&mut site, "panic");
    assert!(
        matches!(try_order(&mut site, "nothing"), RuntimeError::Fault(fault) if *fault.cause() == FaultCause::ChangedDefinitions)
    );
    assert_eq!(site.stats("bad").status, ModStatus::Quarantined);
}

#[test]
fn init_sees_the_same_clock_after_a_restart() {
    let mut site = site(base().mods(probe("bad", "[settings]\ninit = 'register-time'")));
    site.tick(5);
    try_order(&mut site, "panic");
    assert_eq!(site.ask(HERE, "count"), "1 1");
}

#[test]
fn a_restart_gives_its_memory_back() {
    let mut limits = Limits::default();
    (limits.total_memory_bytes, limits.faults) = (20 << 20, 100);
    let mut site = site(base().limits(limits).mods(probe("bad", "")));
    for _ in 0..20 {
        site.ask(HERE, "hold 10000000");
        try_order(&mut site, "panic");
    }
    assert_eq!(site.stats("bad").faults, 20);
}
