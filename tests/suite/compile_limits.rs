//! A mod cannot hold up a load.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use craftbox::{Limits, Loader, Package};
use craftbox_tests::guests::{base, example};
use craftbox_tests::wat::{component, with_component};

fn uncached() -> Loader {
    Loader::new(Package::empty("base", "1.0.0"))
}

#[test]
fn small_components_that_would_take_seconds_are_refused_before_they_are_compiled() {
    let many = "i32 ".repeat(1000);
    let wide = format!(
        "(type $wide (func (param {many}) (result {many}))) (func $wide (type $wide) unreachable) (func $make (result {many}) unreachable)"
    );
    let sets: String = (0..600).map(|local| format!("local.get {local} memory.grow local.set {local} ")).collect();
    let closing = |loops| "i32.const 0 br_if 0 end ".repeat(loops);
    for (fields, code) in [
        (wide.clone(), format!("call $make {} unreachable", "call $wide ".repeat(1000))),
        (wide.clone(), format!("call $make {} unreachable", "loop (type $wide) i32.const 0 br_if 0 end ".repeat(300))),
        (wide + &"(func (type $wide) unreachable)".repeat(1000), String::new()),
        (String::new(), format!("{} {}", "loop ".repeat(2000), closing(2000))),
        (String::new(), format!("(local {many}) {} {sets} {}", "loop ".repeat(600), closing(600))),
        (String::new(), format!("(local {many}) {} {sets} {}", "local.get 0 if ".repeat(600), "end ".repeat(600))),
        ("(func (local {}))".replace("{}", &many.repeat(49)).repeat(200), String::new()),
    ] {
        let bytes = component("", &fields, &code);
        assert!(bytes.len() < 20_000, "{}", bytes.len());
        let error = uncached().mods(with_component("bomb", bytes)).load_catalog().unwrap_err().to_string();
        assert!(error.contains("the limit `compile_work` allows a component of"), "{error}");
    }
}

#[test]
fn the_game_sets_the_limit() {
    let mut limits = Limits::default();
    limits.compile_work = 100_000;
    let loader = Loader::new(craftbox_tests::root().join("guest-examples/base")).mods(example("gold_pan"));
    assert!(loader.limits_for("gold_pan", limits).load_catalog().unwrap_err().to_string().contains("compile_work"));
}

#[test]
fn a_cancelled_load_returns_while_compiling_is_still_under_way() {
    let (flag, gate, calls) =
        (Arc::new(AtomicBool::new(false)), Arc::new(Barrier::new(2)), Arc::new(AtomicUsize::new(0)));
    let (own_flag, own_gate, own_calls) = (flag.clone(), gate.clone(), calls.clone());
    // The compiling thread is held here until the load has returned.
    let loader = base().mods(example("gold_pan")).cancel_on(flag.clone()).on_progress(move |_, _| {
        if own_calls.fetch_add(1, Ordering::Relaxed) == 0 {
            own_flag.store(true, Ordering::Relaxed);
            own_gate.wait();
        }
    });
    let error = loader.load().unwrap_err();
    assert!(error.is_cancelled() && error.to_string().contains("the load was cancelled"));
    gate.wait();
    assert!(loader.clone().skip_failed_mods().load_catalog().unwrap_err().is_cancelled());

    flag.store(false, Ordering::Relaxed);
    assert!(loader.load().unwrap().catalog().machine("gold_pan:gold_pan").is_some());
    assert!(!uncached().mods("nowhere").load().unwrap_err().is_cancelled());
}
