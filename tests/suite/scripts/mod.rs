//! Mods that are scripts. Each language has a `game` with the mod `m`, and a `machine` that runs a piece of code.

/// Tests of code that misbehaves, each with the cause of its fault and some of the message.
macro_rules! calls {
    ($($name:ident: $body:expr => $cause:pat, $words:literal;)*) => {$(
        #[test]
        fn $name() {
            let fault = fault_in(&mut site(&limited(game(&machine($body), &[]))));
            assert!(matches!(fault.cause(), $cause) && fault.to_string().contains($words), "{fault:#}");
        }
    )*};
}

mod javascript;
mod lua;

use craftbox::{Diagnostic, Fault, Holder, Limits, Loader, Package, RuntimeError, WorldError};
use craftbox_tests::packages::{files, manifest};

use crate::bench::diagnostics;
use crate::site::{ADA, HERE, Site};

/// The mod `m`, whose main file is `script`.
fn package(script: &str, main: &str, others: &[(&str, &str)]) -> Package {
    let manifest = manifest("m", &format!("script = '{script}'\npermissions = ['veto', 'edit', 'act']"));
    Package::from_files("m", files([("mod.toml", &*manifest), (script, main)].into_iter().chain(others.to_vec())))
}

/// Small, so that each is soon reached.
fn limited(loader: Loader) -> Loader {
    let mut limits = Limits::default();
    (limits.memory_bytes, limits.fuel_per_init, limits.storage_bytes) = (48 << 20, 300_000_000, 1 << 20);
    (limits.definitions, limits.definition_bytes) = (500, 1 << 20);
    loader.limits(limits)
}

fn site(loader: &Loader) -> Site {
    let mut site = Site::new(loader);
    site.build(ADA, "m:manual", HERE);
    site
}

/// Checks that the fault changes nothing, and that the next call works.
#[track_caller]
fn fault_in(site: &mut Site) -> Fault {
    site.put(ADA, &site.order(1, "it"), Holder::Slot(HERE, 0));
    let error = site.refuses(|site| site.world.craft(ADA, HERE, 1));
    let WorldError::Runtime(RuntimeError::Fault(fault)) = error else { panic!("no fault: {error}") };
    site.world.move_items(ADA, Holder::Slot(HERE, 0), Holder::Inventory, None, 1).unwrap();
    site.world.withdraw(ADA, site.stack("stone").item(), 1).unwrap();
    assert_eq!(site.ask(HERE, "behave"), "0", "the next call, and what is stored");
    fault
}

fn line_of(fault: &Fault) -> usize {
    fault.location().unwrap_or_else(|| panic!("no place: {fault:#}")).line()
}

/// The load reports one thing, with `code` and `words`, at a `place` such as `main.js:3`.
#[track_caller]
fn assert_mistake(loader: &Loader, code: &str, place: &str, words: &str) -> Diagnostic {
    let mut found = diagnostics(loader);
    let texts: Vec<_> = found.iter().map(ToString::to_string).collect();
    assert!(found.len() == 1 && found[0].code() == code && texts[0].contains(words), "{texts:#?}");
    let location = found[0].location().map(|at| format!("{}:{}", at.file(), at.line()));
    assert_eq!(location, Some(format!("m/{place}")), "{texts:#?}");
    found.remove(0)
}
