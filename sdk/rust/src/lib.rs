//! Write a craftbox mod in Rust. Build it as a `cdylib`, with `--target wasm32-wasip2`.
//!
//! ```no_run
//! use craftbox_sdk::prelude::*;
//!
//! craftbox_sdk::init!(|| {
//!     item("dust").name("Stone Dust");
//!     machine("mill").processor("grind");
//!     processor("grind", |slots| {
//!         let slot = slots.find("base:stone")?;
//!         Some(Craft::new().consume(slot, 1).produce(Stack::new("dust", 1 + context::random(3) as u32)))
//!     });
//! });
//! ```
//!
//! A bare name such as `dust` takes the mod's own prefix; the host always gives full ids. What is
//! printed goes to the game's log, and a panic's message reaches whoever runs the mod.
//!
//! Memory is disposable: the host may start a new instance at any time, and `init` must then
//! register the same things. Keep what must last in [`storage`].

mod craft;
mod data;
mod dispatch;
mod equipment;
pub mod hooks;
mod host;
mod ingredient;
mod mover;
mod offers;
mod phrases;
mod registry;
mod renames;
pub mod world;

pub use craft::{Amendment, Craft, Slots, Stack};
pub use data::{Data, Value};
pub use equipment::{Fuel, SlotGroup, Tank, Upgrade};
pub use host::{catalog, context, environment, storage, tanks, timers};
pub use ingredient::{Ingredient, Output};
pub use mover::Mover;
pub use offers::{command, events, offer};
pub use phrases::phrase;
pub use registry::{
    Entry, Machine, Processor, Recipe, RecipeEdit, add_machine_draw, add_machine_tank, add_to_machine, block, category,
    edit_item, edit_recipes, entry, handler, item, machine, processor, recipe, remove_from_tag, set_machine_handler,
    set_machine_speed, set_odds, tag, tag_of_kind,
};
pub use renames::{rename_category, rename_data_key, rename_tag};
pub use wit::registry::Structure;
pub use wit::types::{Action, Carry, Face, Identity, Position, Scope};

/// All that a mod usually needs.
pub mod prelude {
    pub use crate::hooks::{UseOutcome, Verdict};
    pub use crate::phrase;
    pub use crate::renames::{rename_category, rename_data_key, rename_tag};
    pub use crate::world::Holder;
    pub use crate::{
        Action, Amendment, Carry, Craft, Data, Fuel, Ingredient, Mover, Output, Scope, SlotGroup, Slots, Stack,
        Structure, Tank, Upgrade, Value, add_machine_draw, add_machine_tank, add_to_machine, block, catalog, category,
        context, edit_item, edit_recipes, entry, environment, handler, hooks, item, machine, processor, recipe,
        remove_from_tag, set_machine_handler, set_machine_speed, set_odds, storage, tag, tag_of_kind, tanks, timers,
    };
    pub use crate::{Face, command, events, offer, world};
}

#[allow(missing_docs, unsafe_code, clippy::all, reason = "generated from the WIT")]
mod bindings {
    wit_bindgen::generate!({ path: "wit", world: "guest", additional_derives: [PartialEq] });

    use crate::dispatch::Dispatcher;
    // Elsewhere the crate is only checked and documented, and these names would not link.
    #[cfg(target_arch = "wasm32")]
    export!(Dispatcher with_types_in self);
    #[cfg(not(target_arch = "wasm32"))]
    const _: Dispatcher = Dispatcher;
}
use bindings::craftbox::mods as wit;

/// Names the function or closure that registers what the mod adds. A mod uses this once.
#[macro_export]
macro_rules! init {
    ($init:expr) => {
        #[unsafe(no_mangle)]
        fn __craftbox_init() {
            let init: fn() = $init;
            init();
        }
    };
}
