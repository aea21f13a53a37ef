//! The key and the arguments of each refusal. `lang/en.ftl` has a message for every key.

use super::access::{STRANGER, UNCLAIMED};
use super::error::{Fault, RuntimeError};
use super::identity::Action;
use super::stop::{Shortage, Stop};
use crate::value::{BUILTIN_PREFIX, Phrase, SPEEDS};

impl RuntimeError {
    pub(super) fn vetoed(mod_id: &str, phrase: Phrase, fault: Option<Fault>) -> Self {
        Self::Vetoed { mod_id: mod_id.into(), reason: phrase.to_string(), phrase, fault }
    }

    /// The same, in a form that can be [translated](crate::Translations::say).
    pub fn phrase(&self) -> Phrase {
        let key = |key| Phrase::new(BUILTIN_PREFIX, key, self);
        match self {
            Self::UnknownKey(machine) => key("unknown-key").with("key", machine),
            Self::DuplicateKey(machine) => key("duplicate-key").with("key", machine),
            Self::UnknownIdentity(identity) => key("unknown-identity").with("identity", identity),
            Self::DuplicateIdentity(identity) => key("duplicate-identity").with("identity", identity),
            Self::UnknownEvent(event) => key("unknown-event").with("event", event),
            Self::UnknownMod(mod_id) => key("unknown-mod").with("mod", mod_id),
            Self::MissingMachine(machine) => key("missing-machine").with("machine", machine),
            Self::Grid(error) => key("bad-grid").with("detail", error),
            Self::Busy => key("busy"),
            Self::OutputFull => key("output-full"),
            Self::InventoryFull => key("inventory-full"),
            Self::Stale => key("stale"),
            Self::Data(error) => key("bad-result").with("detail", error),
            Self::Denied { actor, action, block, owner } => key("denied")
                .with("actor", actor.strip_prefix('`').and_then(|name| name.strip_suffix('`')).unwrap_or(actor))
                .with("who", sort_of(actor))
                .with("action", word_for(*action))
                .with_name_of("block", "block", block)
                .with("owner", owner),
            Self::Vetoed { mod_id, phrase, .. } => {
                key("vetoed").with_name_of("mod", "mod", mod_id).with_reason(phrase.clone())
            }
            Self::Fault(fault) => key("fault")
                .with_name_of("mod", "mod", fault.mod_id())
                .with("call", fault.call())
                .with("detail", fault.cause()),
            Self::Unavailable { mod_id, status } => {
                key("unavailable").with_name_of("mod", "mod", mod_id).with("status", status)
            }
            Self::ForeignRecipe(recipe) => key("foreign-recipe").with("recipe", recipe),
            Self::Storage(detail) => key("storage-full").with("detail", detail),
            Self::Stopped(stop) => stop.phrase(),
            Self::UnknownTank(tank) => key("unknown-tank").with("tank", tank),
            Self::UnknownSlotGroup(group) => key("unknown-slot-group").with("group", group),
            Self::NoBlock([x, y, z]) => key("no-block").with("position", format_args!("{x} {y} {z}")),
            Self::EmptySlot(slot) => key("empty-slot").with("slot", slot),
            Self::UnknownCommand(command) => key("unknown-command").with("command", command),
            Self::OverBudget { mod_id } => key("over-budget").with_name_of("mod", "mod", mod_id),
            Self::QueueFull => key("queue-full"),
            Self::BadSpeed(speed) => {
                key("bad-speed").with("speed", speed).with("min", SPEEDS.start()).with("max", SPEEDS.end())
            }
        }
    }
}

/// `actor` is a name in backticks, or else the words for one who has none.
fn sort_of(actor: &str) -> &'static str {
    match actor {
        STRANGER => "stranger",
        UNCLAIMED => "unclaimed",
        _ => "named",
    }
}

fn word_for(action: Action) -> &'static str {
    match action {
        Action::Use => "use",
        Action::Insert => "insert",
        Action::Take => "take",
        Action::Break => "break",
        Action::Transfer => "transfer",
    }
}

impl Stop {
    /// The same, in a form that can be [translated](crate::Translations::say).
    pub fn phrase(&self) -> Phrase {
        let key = |key| Phrase::new(BUILTIN_PREFIX, key, self);
        match self {
            Self::NoRecipe => key("stop-no-recipe"),
            Self::NoInput(None) => key("stop-no-input"),
            Self::NoInput(Some(shortage)) => with_shortage(key("stop-short"), shortage),
            Self::NoPower(shortage) => with_shortage(key("stop-no-power"), shortage),
            Self::NoRoom => key("stop-no-room"),
            Self::NoTool(group) => key("stop-no-tool").with("group", group),
            Self::Paused => key("stop-paused"),
            Self::Closed(recipe) => key("stop-closed").with("recipe", recipe),
            Self::Waiting { mod_id, phrase, .. } => {
                key("stop-waiting").with_name_of("mod", "mod", mod_id).with_reason(phrase.clone())
            }
            Self::Refused(phrase) => phrase.clone(),
        }
    }
}

fn with_shortage(phrase: Phrase, Shortage { wanted, kind, needed, held }: &Shortage) -> Phrase {
    phrase.with_name_of("wanted", kind, wanted).with("needed", needed).with("held", held)
}
