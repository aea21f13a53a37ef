//! Being called when something happens. Subscribe in `init`; [`context`] says who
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
use crate::{Action, Carry, Face, catalog, context, world};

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

/// Somebody is using an item. If they use it on a block, that is [`context::block`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ItemUse {
    /// Where it is in their inventory.
    pub slot: usize,
    /// The stack in that slot.
    pub held: Stack,
    /// The face of the block that they touch, if the game has said.
    pub face: Option<Face>,
}

/// What has come of a use of an item, unless it is refused.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum UseOutcome {
    /// Nothing. It is left to the next function or mod, and the call's requests are taken back.
    Pass,
    /// It is dealt with. The text is for the player, and may be empty.
    Done(String),
}

/// Hooks that are called only for certain blocks. Make one with [`for_blocks`].
#[derive(Debug, Clone)]
pub struct ForBlocks(Rc<[String]>);

/// Narrows hooks to these blocks and `#tags`. For any other block the mod is not called, which costs nothing.
pub fn for_blocks(blocks: impl IntoIterator<Item = impl Into<String>>) -> ForBlocks {
    ForBlocks(blocks.into_iter().map(Into::into).collect())
}

macro_rules! filtered {
    ($($name:ident: $hook:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)? = $otherwise:expr;)*) => {$(
        #[doc = concat!("Like [`", stringify!($name), "`], for these blocks.")]
        pub fn $name(&self, hook: impl Fn($($type),*) $(-> $answer)? + 'static) -> &Self {
            let blocks = self.clone();
            let hook = move |$($argument: $type),*| if blocks.include_this() { hook($($argument),*) } else { $otherwise };
            register(|callbacks| callbacks.hooks.$name.push(Rc::new(hook)));
            wit::subscribe_for(Hook::$hook, &self.0);
            self
        }
    )*};
}

impl ForBlocks {
    /// The host calls the mod once for all of its functions, and those may have different filters.
    fn include_this(&self) -> bool {
        context::block().is_some_and(|block| catalog::is_among(&block, &self.0))
    }

    filtered! {
        before_craft: BeforeCraft(recipe: Option<&str>, slots: &Slots, craft: &Craft) -> Verdict = Verdict::NoObjection;
        after_craft: AfterCraft(recipe: Option<&str>, made: &[Stack]) = {};
        before_place: BeforePlace() -> Verdict = Verdict::NoObjection;
        after_place: AfterPlace() = {};
        before_break: BeforeBreak() -> Verdict = Verdict::NoObjection;
        after_break: AfterBreak() = {};
        access: Access(action: Action) -> Verdict = Verdict::NoObjection;
    }

    /// Like [`on_use`], for items that are used on these blocks.
    pub fn on_use(&self, items: &[&str], hook: impl Fn(&ItemUse) -> Result<UseOutcome, String> + 'static) -> &Self {
        subscribe_use(items, Some(self.clone()), hook);
        self
    }

    /// Runs in the tick after a block was placed, broken or turned at that face of one of these.
    pub fn on_neighbour(&self, hook: impl Fn(Face) + 'static) -> &Self {
        let blocks = self.clone();
        let hook = move |face| {
            if blocks.include_this() {
                hook(face);
            }
        };
        register(|callbacks| callbacks.neighbours.push(Rc::new(hook)));
        wit::subscribe_neighbours(&self.0);
        self
    }
}

/// Runs when somebody uses one of these items and `#tags`, alone or on a block. With none, any item counts. An error
/// refuses the use, and then nothing that the call did takes effect.
pub fn on_use(items: &[&str], hook: impl Fn(&ItemUse) -> Result<UseOutcome, String> + 'static) {
    subscribe_use(items, None, hook);
}

fn subscribe_use(
    items: &[&str],
    blocks: Option<ForBlocks>,
    hook: impl Fn(&ItemUse) -> Result<UseOutcome, String> + 'static,
) {
    let items: Option<Vec<String>> = (!items.is_empty()).then(|| items.iter().map(|&item| item.into()).collect());
    wit::subscribe_use(items.as_deref(), blocks.as_ref().map(|blocks| &*blocks.0));
    let hook = move |used: &ItemUse| {
        let is_meant = items.as_ref().is_none_or(|items| catalog::is_among(&used.held.item, items))
            && blocks.as_ref().is_none_or(ForBlocks::include_this);
        let outcome = if is_meant { hook(used) } else { Ok(UseOutcome::Pass) };
        if outcome == Ok(UseOutcome::Pass) {
            world::undo();
        }
        outcome
    };
    register(|callbacks| callbacks.uses.push(Rc::new(hook)));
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

/// Runs for an event that the game or a mod declared, given by its full id. The game says what its events carry,
/// and what it makes of the answer. The answer to a mod's event is ignored.
pub fn on_event(id: &str, hook: impl Fn(&Data) -> Data + 'static) {
    let full_id = crate::craft::qualified(id).into_owned();
    register(|callbacks| callbacks.events.push((full_id, Rc::new(hook))));
    wit::subscribe_event(id);
}

/// Runs, with the version that the world was saved with, when that is not this one: once for the
/// mod's own storage, and then for each machine on which it has any, with
/// [`context::block`] set. All of those calls take effect, or none.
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
