//! Mods that are Lua scripts.

mod api;
mod errors;
mod language;
mod misbehaving;
mod modules;
mod own_tests;

use std::sync::Once;

use craftbox::{Fault, Loader};
use craftbox_tests::guests::base;

use super::{assert_mistake, fault_in, limited, line_of, package, site};
use crate::site::{ADA, HERE};

/// The line of `main.lua` at which [`machine`] puts its code.
const BODY: usize = 6;

fn game(main: &str, others: &[(&str, &str)]) -> Loader {
    // Or each thread would compile the interpreter.
    static COMPILED: Once = Once::new();
    COMPILED.call_once(|| drop(base().mods(package("main.lua", "", &[])).load()));
    base().mods(package("main.lua", main, others))
}

/// A script whose machine runs `body`, unless it is told to behave. `say` answers with a paper that holds a text.
fn machine(body: &str) -> String {
    format!(
        r#"local api = craftbox
local function say(text) return {{ consume = {{ {{ slot = 1 }} }}, produce = {{ {{ item = "base:paper", data = {{ ["base:text"] = tostring(text) }} }} }} }} end
api.machine("manual", {{ grid = {{ 2, 1 }}, processor = "obey" }})
api.processor("obey", function(slots)
  if slots[1].data["base:do"] == "behave" then return say(#api.storage.keys("mod")) end
{body}
end)"#
    )
}

#[track_caller]
fn fault_of(body: &str) -> Fault {
    fault_in(&mut site(&game(&machine(body), &[])))
}

#[track_caller]
fn answer_of(body: &str) -> String {
    site(&game(&machine(body), &[])).ask(HERE, "it")
}
