//! A mod and recipe runtime for games. Mods are sandboxed WebAssembly components, or plain data;
//! the host owns the registries, the recipe matcher, ownership and the id tables.
//!
//! A game may stop at any level:
//!
//! 1. [`Catalog`]: frozen registries, tags and recipes, and the matcher.
//! 2. `Runtime` (feature `runtime`): running mods, crafting on slots that the game owns.
//! 3. `World` (feature `world`, the default): placed blocks, timed machines, identities and a save.
//!
//! Each starts with a [`Loader`]. The library starts no async runtime, opens no socket and prints
//! nothing; guests' output goes to `tracing`.
#![cfg_attr(not(feature = "runtime"), allow(dead_code))]

mod catalog;
mod data;
mod definitions;
mod diagnostic;
mod format;
mod freeze;
mod id;
mod limits;
mod load;
mod matcher;
mod minecraft;
mod mod_info;
mod net;
mod package;
mod slots;
mod stack;
mod structure;
mod tables;
mod text;

#[cfg(feature = "analysis")]
mod analysis;
#[cfg(feature = "runtime")]
mod error;
#[cfg(feature = "analysis")]
mod guide;
#[cfg(feature = "runtime")]
mod runtime;
#[cfg(feature = "runtime")]
mod sandbox;
#[cfg(feature = "runtime")]
mod state;
#[cfg(feature = "world")]
mod world;

pub use catalog::{
    Block, Catalog, CatalogId, Category, Entry, Ingredient, Item, LookupError, Machine, Output, Processor,
    ProcessorExample, Recipe, Registry,
};
pub use data::{Data, DataError, Value};
pub use definitions::{
    CategoryDef, Definitions, EntryDef, IngredientDef, KindDef, MachineDef, OutputDef, RecipeDef, RecipeEdit,
};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use id::{Id, IdError};
pub use limits::Limits;
pub use load::{Assets, LoadError, Loader};
pub use matcher::{GridError, Match, MatchCache};
pub use mod_info::{ModInfo, Permission, Side};
pub use net::{Handshake, HandshakeError, Mismatch, Session};
pub use package::Package;
pub use slots::refit_slots;
pub use stack::{ItemId, NamedStack, Stack};
pub use structure::{Structure, Usage};
pub use tables::{
    IdChange, IdChangeKind, IdTable, PackedStack, SaveId, SaveTables, TableError, TableInteger, Translator, WireId,
};
pub use text::printable;
#[cfg(feature = "world")]
pub use world::{
    EntryReport, GridId, Holder, OnMissing, OpenedWorld, PlacedBlock, Position, SaveError, SaveInfo, SaveProblem,
    SaveReport, World, WorldError,
};
#[cfg(feature = "analysis")]
pub use {
    analysis::{Finding, MissReason, NearMiss},
    guide::{CraftingStep, CraftingTree, Guide, Route, Tally, TreeError},
};
#[cfg(feature = "runtime")]
pub use {
    error::{Fault, FaultCause, ModStatus, RuntimeError},
    runtime::{Crafted, EventAnswer, MachineSlots, Migration, Plan, Runtime, SlotSource, TickEvent},
    sandbox::{FunctionCall, ModStats},
    state::{
        Action, Context, Identity, IdentityId, IdentityKind, Job, MachineKey, MachineState, Ownership, Share, State,
        StateError,
    },
};

// Seeded afresh in each process, so that a mod cannot pick ids that collide.
type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;
/// A list that is most often short enough to need no allocation.
#[cfg(feature = "runtime")]
type Few<T> = smallvec::SmallVec<[T; 2]>;
