//! Mods that are JavaScript scripts.

mod errors;
mod imports;
mod language;
mod misbehaving;

use std::sync::Once;

use craftbox::{Diagnostic, Fault, Holder, Loader, Package, RuntimeError, WorldError};
use craftbox_tests::guests::base;
use craftbox_tests::packages::{files, manifest};

use crate::bench::diagnostics;
use crate::site::{ADA, HERE, Site};

/// The line of `main.js` at which [`machine`] puts its code.
const BODY: usize = 6;

/// The mod `m`.
fn package(main: &str, others: &[(&str, &str)]) -> Package {
    let manifest = manifest("m", "script = 'main.js'\npermissions = ['veto', 'edit']");
    Package::from_files("m", files([("mod.toml", &*manifest), ("main.js", main)].into_iter().chain(others.to_vec())))
}

fn game(main: &str, others: &[(&str, &str)]) -> Loader {
    // Or each thread would compile the interpreter.
    static COMPILED: Once = Once::new();
    COMPILED.call_once(|| drop(base().mods(package("", &[])).load()));
    base().mods(package(main, others))
}

/// A script whose machine runs `body`, unless it is told to behave. `say` answers with a paper that holds a text.
fn machine(body: &str) -> String {
    format!(
        r#"import * as api from "craftbox";
const say = (text) => ({{ consume: [{{ slot: 0 }}], produce: [{{ item: "base:paper", data: {{ "base:text": `${{text}}` }} }}] }});
api.machine("manual", {{ grid: [2, 1], processor: "obey" }});
api.processor("obey", (slots) => {{
  if (slots[0].data["base:do"] === "behave") return say(api.storage.keys("mod").length);
{body}
}});"#
    )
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

#[track_caller]
fn fault_of(body: &str) -> Fault {
    fault_in(&mut site(&game(&machine(body), &[])))
}

#[track_caller]
fn answer_of(body: &str) -> String {
    site(&game(&machine(body), &[])).ask(HERE, "it")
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
