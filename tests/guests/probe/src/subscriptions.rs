//! Hooks that answer as the settings say, and write down what they are told.

use craftbox_sdk::prelude::*;

use crate::{describe_context, increment, misdeeds, text_setting};

/// Adds a line to the mod's storage.
fn note(what: &str) {
    let number = increment(Scope::Mod, "notes");
    storage::set(Scope::Mod, &format!("note {number:06}"), format!("{what}: {}", describe_context()));
    misdeeds::commit(&text_setting("answer"));
}

fn verdict(what: &str) -> Verdict {
    match text_setting("answer").as_str() {
        "refuse" => Verdict::Refuse(format!("{what}: {}", describe_context())),
        other => {
            misdeeds::commit(other);
            Verdict::NoObjection
        }
    }
}

fn carry() -> Carry {
    match text_setting("answer").as_str() {
        "can-carry-more" => Carry::CanCarryMore,
        "cannot-carry-more" => Carry::CannotCarryMore,
        other => {
            misdeeds::commit(other);
            Carry::Default
        }
    }
}

/// Writes down each version that it comes from, and fails on a machine if told to.
fn migrate(previous: &str) {
    let scope = if context::block().is_some() { Scope::Machine } else { Scope::Mod };
    increment(scope, &format!("from {previous}"));
    if scope == Scope::Machine {
        misdeeds::commit(&text_setting("answer"));
    }
}

pub fn subscribe() {
    hooks::on_timer("ring", || note("ring"));
    let wanted = environment::setting("hooks");
    for hook in wanted.iter().flat_map(|list| list.as_list().unwrap()) {
        match hook.as_text().unwrap() {
            "check-inventory" => hooks::check_inventory(|_| carry()),
            "before-craft" => {
                hooks::before_craft(|recipe, _, craft| verdict(&format!("{recipe:?} {}", craft.produce[0].item)))
            }
            "before-place" => hooks::before_place(|| verdict("place")),
            "before-break" => hooks::before_break(|| verdict("break")),
            "access" => hooks::access(|action| verdict(&format!("{action:?}"))),
            "after-craft" => hooks::after_craft(|recipe, made| note(&format!("{recipe:?} {}", made[0].item))),
            "after-place" => hooks::after_place(|| note("placed")),
            "after-break" => hooks::after_break(|| note("broken")),
            "every" => hooks::every(10, "ten", || note(&format!("ten {}", context::random(1 << 40)))),
            "migrate" => hooks::on_migrate(migrate),
            event => hooks::on_event(event, |arguments| {
                note("event");
                Data::from([("echo".into(), arguments.clone().into())])
            }),
        }
    }
}
