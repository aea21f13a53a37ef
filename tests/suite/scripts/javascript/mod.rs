//! Mods that are JavaScript scripts.

mod errors;
mod imports;
mod language;
mod misbehaving;

use std::sync::Once;

use craftbox::{Fault, Loader};
use craftbox_tests::guests::base;

use super::{assert_mistake, fault_in, limited, line_of, package, site};
use crate::site::{ADA, HERE};

/// The line of `main.js` at which [`machine`] puts its code.
const BODY: usize = 6;

fn game(main: &str, others: &[(&str, &str)]) -> Loader {
    // Or each thread would compile the interpreter.
    static COMPILED: Once = Once::new();
    COMPILED.call_once(|| drop(base().mods(package("main.js", "", &[])).load()));
    base().mods(package("main.js", main, others))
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

#[track_caller]
fn fault_of(body: &str) -> Fault {
    fault_in(&mut site(&game(&machine(body), &[])))
}

#[track_caller]
fn answer_of(body: &str) -> String {
    site(&game(&machine(body), &[])).ask(HERE, "it")
}
