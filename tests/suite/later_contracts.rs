//! Guests that were built for another 1.x of the WIT than the host's.

use craftbox::Loader;
use craftbox_tests::wat::with_component;

use crate::bench::{assert_reports, game};
use crate::log::lines_of;

/// A guest of `version` whose `init` asks for the timer `tick` once for each of `periods`.
/// `more` stands among its imports.
fn guest(id: &str, version: &str, more_functions: &str, more: &str, periods: &[u32]) -> Loader {
    let calls: String =
        periods.iter().map(|ticks| format!("(call $every (i32.const {ticks}) (i32.const 0) (i32.const 4))")).collect();
    let text = format!(
        r#"(component {more}
            (import "craftbox:mods/registry@{version}" (instance $registry {more_functions}
                (export "add-category" (func (param "id" string) (param "name" string)))
                (export "every" (func (param "ticks" u32) (param "name" string)))))
            (core module $data (memory (export "memory") 1) (data (i32.const 0) "tick"))
            (core instance $data (instantiate $data))
            (alias core export $data "memory" (core memory $memory))
            (core func $category (canon lower (func $registry "add-category") (memory $memory)))
            (core func $every (canon lower (func $registry "every") (memory $memory)))
            (core instance $host (export "category" (func $category)) (export "every" (func $every)))
            (core module $code
                (import "host" "category" (func $category (param i32 i32 i32 i32)))
                (import "host" "every" (func $every (param i32 i32 i32)))
                (func (export "init") (call $category (i32.const 0) (i32.const 4) (i32.const 0) (i32.const 4)) {calls})
                (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 16))
                (func (export "on-timer") (param i32 i32)))
            (core instance $code (instantiate $code (with "host" (instance $host))))
            (alias core export $code "realloc" (core func $realloc))
            (func $init (canon lift (core func $code "init")))
            (func $on-timer (param "name" string)
                (canon lift (core func $code "on-timer") (memory $memory) (realloc $realloc)))
            (instance $setup (export "init" (func $init)))
            (instance $timers (export "on-timer" (func $on-timer)))
            (export "craftbox:mods/setup@{version}" (instance $setup))
            (export "craftbox:mods/timer-hook@{version}" (instance $timers))
            (export "craftbox:mods/weather-hook@{version}" (instance $setup)))"#
    );
    game("").mods(with_component(id, wat::parse_str(text).unwrap()))
}

#[test]
fn a_guest_of_any_minor_version_runs_if_it_imports_only_what_we_have() {
    for version in ["1.0.0", "1.1.0", "1.1.7", "1.9.0"] {
        let mut runtime = guest("m", version, "", "", &[2]).load().unwrap_or_else(|error| panic!("{version}: {error}"));
        assert!(runtime.catalog().category("m:tick").is_some(), "{version}");
        let mut state = craftbox::State::new(0);
        for _ in 0..6 {
            runtime.tick(&mut state, &mut crate::bench::Lent(&mut [], &mut []));
        }
        let (_, stats) = runtime.stats().next().unwrap();
        assert_eq!((stats.calls, stats.faults), (3, 0), "{version}");
    }
}

#[test]
fn one_that_imports_something_newer_is_told_what_and_which_versions() {
    let versions = "it was built for craftbox:mods 1.9.0, and this game has 1.1.0 (update the game";
    let weather = r#"(import "craftbox:mods/weather@1.9.0" (instance (export "is-raining" (func (result bool)))))"#;
    for (functions, imports, lacking) in [
        (r#"(export "add-planet" (func))"#, "", "registry.add-planet"),
        (r#"(export "planet" (type (sub resource)))"#, "", "registry.planet"),
        ("", weather, "weather.is-raining"),
    ] {
        let loader = guest("m", "1.9.0", functions, imports, &[]);
        assert_reports(&loader, "bad-component", &format!("it needs `{lacking}`: {versions}"));
    }
}

#[test]
fn a_guest_that_gives_one_timer_two_periods_loads_with_a_warning() {
    let lines = lines_of("two_periods", || _ = guest("two_periods", "1.0.0", "", "", &[2, 2, 3]).load().unwrap());
    assert!(matches!(&lines[..], [line] if line.contains("every 3 ticks, and no longer every 2")), "{lines:?}");
}
