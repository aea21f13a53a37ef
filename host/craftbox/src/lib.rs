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

#[cfg(feature = "analysis")]
mod analysis;
mod catalog;
mod load;
#[cfg(feature = "runtime")]
mod runtime;
mod source;
mod sync;
mod translation;
mod value;
#[cfg(feature = "world")]
mod world;

#[cfg(feature = "analysis")]
pub use analysis::{
    Finding, MissReason, NearMiss,
    guide::{CraftingStep, CraftingTree, Guide, Route, Tally, TreeError},
    rates::{Good, Rate, RateGoal, RatePlan, RatePlanner, RateStep, RatesError},
};
pub use catalog::matcher::{GridError, Match, MatchCache};
pub use catalog::slots::refit_slots;
pub use catalog::{
    Block, Catalog, CatalogId, Category, Conduit, Demand, Entry, Fuel, Ingredient, Item, LookupError, Machine,
    ModCommand, Output, Processor, ProcessorExample, Recipe, Registry, SlotGroup, Tank, Upgrade,
};
pub use load::{Assets, Download, Joining, LoadError, Loader, ModStore};
#[cfg(feature = "runtime")]
pub use runtime::{
    Attempt, BlockView, Crafted, EventAnswer, GridId, Grids, MachineSlots, Migration, NamedSlots, Network, NewBlock,
    Plan, Runtime, SlotSource, SplitSlots, Status, TankLevel, Target, TickEvent, TickLimit, Ticked, Used, Want,
    WorldEditor,
    error::{Fault, FaultCause, ModStatus, RuntimeError},
    identity::{Action, Identity, IdentityId, IdentityKind, Ownership, Share},
    key::MachineKey,
    live::{Feed, Region, Reply, SeenBlock, SeenContents, SeenJob, View, ViewError},
    sandbox::{FunctionCall, ModStats},
    state::{
        Activity, Changes, Context, DetachedMachine, Job, MachineState, Order, Products, Revision, State, StateError,
    },
    stop::{Shortage, Stop},
};
pub use source::definitions::{
    CategoryDef, Definitions, EntryDef, FuelDef, IngredientDef, KindDef, MachineDef, MoverDef, OutputDef, RecipeDef,
    RecipeEdit, SlotGroupDef, TankDef, UpgradeDef,
};
pub use source::minecraft::SkippedRecipe;
pub use source::package::Package;
pub use sync::lock::Lock;
pub use sync::net::offer::{Offer, OfferedMod, Upload};
pub use sync::net::pieces::TransferError;
pub use sync::net::{Handshake, HandshakeError, Mismatch, Session};
pub use sync::tables::{
    IdChange, IdChangeKind, IdTable, PackedStack, SaveId, SaveTables, TableError, TableInteger, Translator, WireId,
};
pub use translation::{Language, Translations};
pub use value::Phrase;
pub use value::{
    Data, DataError, Diagnostic, Face, Id, IdError, ItemId, Limits, Location, ModDigest, ModInfo, NamedStack,
    ParseError, Permission, Position, PublicKey, Quantity, Severity, Side, SlotRole, Stack, Structure, TankRole, Usage,
    Value, printable,
};
#[cfg(feature = "world")]
pub use world::{
    ClientId, EntryReport, FailedOpen, Holder, LoadedRegion, OnMissing, OpenedWorld, PendingSave, PlacedBlock, Request,
    RequestError, SaveError, SaveInfo, SaveProblem, SaveReport, TimeAway, World, WorldError,
};
