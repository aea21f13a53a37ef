//! Being called when something happens. Subscribe in `init`; [`context`](crate::context) says who
//! and where.
//!
//! Hooks that answer a [`Verdict`] need `permissions = ["veto"]` in `mod.toml`. They and
//! [`check_inventory`] may read storage, but not write it.
//!
//! Several functions for one hook, timer or event run in the order in which they were registered.
//! The first refusal ends the call, and the answers to an event are merged key by key.

use std::rc::Rc;

use crate::craft::{Craft, Slots, Stack};
use crate::data::Data;
use crate::dispatch::register;
use crate::wit::registry::{self as wit, Hook};
pub use crate::wit::types::Verdict;
use crate::{Action, Carry};

/// Somebody is about to pick up a stack.
#[derive(Debug, Clone, PartialEq)]
pub struct Pickup {
    /// Their inventory.
    pub slots: Slots,
    /// What they pick up.
    pub incoming: Stack,
    /// How many filled slots the game allows by itself.
    pub capacity: u32,
    /// How many would be filled afterwards.
    pub needed: u32,
}

macro_rules! hooks {
    ($($(#[$doc:meta])* $name:ident: $hook:ident($($parameter:ty),*) $(-> $answer:ty)?;)*) => {
        #[derive(Default)]
        pub(crate) struct Hooks {
            $(pub $name: Vec<Rc<dyn Fn($($parameter),*) $(-> $answer)?>>,)*
        }

        $($(#[$doc])*
        pub fn $name(hook: impl Fn($($parameter),*) $(-> $answer)? + 'static) {
            register(|callbacks| callbacks.hooks.$name.push(Rc::new(hook)));
            wit::subscribe(Hook::$hook);
        })*
    };
}

hooks! {
    /// The inventory-full check, asked whether or not the stack fits.
    check_inventory: CheckInventory(&Pickup) -> Carry;
    /// Asked of each planned craft, with its recipe if it has one.
    before_craft: BeforeCraft(Option<&str>, &Slots, &Craft) -> Verdict;
    /// Told what a craft made, once its time is up.
    after_craft: AfterCraft(Option<&str>, &[Stack]);
    /// Asked before a block is placed.
    before_place: BeforePlace() -> Verdict;
    /// Told after a block is placed.
    after_place: AfterPlace();
    /// Asked before a block is broken.
    before_break: BeforeBreak() -> Verdict;
    /// Told after a block is broken.
    after_break: AfterBreak();
    /// Asked before anybody does something with a block that its owner allows.
    access: Access(Action) -> Verdict;
}

/// Runs when a timer that was [started](crate::timers::start) under `name` is due.
pub fn on_timer(name: &str, hook: impl Fn() + 'static) {
    register(|callbacks| {
        // Or a mod that sets the function each time that it starts the timer would pile them up.
        if callbacks.is_init_over {
            callbacks.timers.retain(|(known, _)| known != name);
        }
        callbacks.timers.push((name.into(), Rc::new(hook)));
    });
}

/// Runs at every tick that `ticks` divides. `name` is a timer's name, and is not shared with one.
pub fn every(ticks: u32, name: &str, hook: impl Fn() + 'static) {
    // The host keeps one period for each name, so another period needs a name of its own.
    let first_period = register(|callbacks| *callbacks.periods.entry(name.into()).or_insert(ticks));
    let name = if first_period == ticks { name.into() } else { format!("{name} (every {ticks})") };
    on_timer(&name, hook);
    wit::every(ticks, &name);
}

/// Runs for an event that the game declared, given by its full id. The game says what it carries,
/// and what it makes of the answer.
pub fn on_event(id: &str, hook: impl Fn(&Data) -> Data + 'static) {
    register(|callbacks| callbacks.events.push((id.into(), Rc::new(hook))));
    wit::subscribe_event(id);
}

/// Runs, with the version that the world was saved with, when that is not this one: once for the
/// mod's own storage, and then for each machine on which it has any, with
/// [`context::block`](crate::context::block) set. All of those calls take effect, or none.
pub fn on_migrate(hook: impl Fn(&str) + 'static) {
    register(|callbacks| callbacks.migrate.push(Rc::new(hook)));
}

/// Runs, with the version that the world was saved with, when that is not this one: for the item and
/// the data of each saved stack that is one of the mod's items or has one of its keys. It may change
/// the mod's own keys, and the damage of its own items. All of those changes take effect, or none.
pub fn on_migrate_item(hook: impl Fn(&str, &str, &mut Data) + 'static) {
    register(|callbacks| callbacks.migrate_item.push(Rc::new(hook)));
    wit::migrate_items();
}
