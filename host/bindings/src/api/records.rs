//! What operations give. A record may gain fields.

use std::collections::BTreeMap;

use craftbox::{Data, Id, IdChangeKind, IdentityId, Location, NamedStack, Position};
use serde::Serialize;

use super::choices::{Face, IdentityKind, Share};
use crate::content::Content;
use crate::plain::Slot;

/// Some of one item, named by text. Unlike a slot, it may be stored and sent.
#[derive(Serialize)]
pub struct ItemStack {
    /// The item's id.
    pub item: Id,
    /// How many there are.
    pub count: u32,
    /// The data that each of them carries.
    pub data: Data,
}

impl From<NamedStack> for ItemStack {
    fn from(NamedStack { item, count, data }: NamedStack) -> Self {
        Self { item, count: count.get(), data }
    }
}

/// An amount of an item, a fluid or another measured thing.
#[derive(Serialize)]
pub struct Quantity {
    /// `item`, or a measured kind such as `fluid`.
    pub kind: String,
    /// Its id.
    pub id: Id,
    /// How many, or how much.
    pub amount: u64,
}

impl From<&craftbox::Quantity> for Quantity {
    fn from(thing: &craftbox::Quantity) -> Self {
        Self { kind: thing.kind.to_string(), id: thing.id.clone(), amount: thing.amount }
    }
}

/// A problem with a mod, or a note about one.
#[derive(Debug, Serialize)]
pub struct Diagnostic {
    /// `error`, `warning` or `note`.
    pub severity: String,
    /// A word for the kind of problem, which keeps its meaning across releases.
    pub code: String,
    /// What is wrong.
    pub message: String,
    /// The mod that it is about.
    pub mod_id: Option<String>,
    /// The file that it is in.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column, counted from 1.
    pub column: Option<usize>,
    /// How to mend it.
    pub help: Option<String>,
}

impl From<&craftbox::Diagnostic> for Diagnostic {
    fn from(diagnostic: &craftbox::Diagnostic) -> Self {
        let location = diagnostic.location();
        Self {
            severity: diagnostic.severity().to_string(),
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            mod_id: diagnostic.mod_id().map(Into::into),
            file: location.map(|location| location.file().into()),
            line: location.map(Location::line),
            column: location.map(Location::column),
            help: diagnostic.help().map(Into::into),
        }
    }
}

/// The game, a mod or a data pack.
#[derive(Serialize)]
pub struct ModInfo {
    /// Its id, which is also the prefix of what it defines.
    pub id: String,
    /// Its version.
    pub version: String,
    /// What players call it.
    pub name: Option<String>,
    /// What it says of itself.
    pub description: Option<String>,
    /// Whether it has a script or a component.
    pub has_code: bool,
    /// Who it says has made it.
    pub authors: Vec<String>,
    /// Its licence.
    pub license: Option<String>,
    /// Its page on the web.
    pub homepage: Option<String>,
    /// The digest of its files, once it has loaded.
    pub digest: Option<String>,
    /// Which of the loader's keys has signed it.
    pub signer: Option<String>,
}

impl From<&craftbox::ModInfo> for ModInfo {
    fn from(info: &craftbox::ModInfo) -> Self {
        Self {
            id: info.id().into(),
            version: info.version().into(),
            name: info.name().map(Into::into),
            description: info.description().map(Into::into),
            has_code: info.has_code(),
            authors: info.authors().into(),
            license: info.license().map(Into::into),
            homepage: info.homepage().map(Into::into),
            digest: info.digest().map(|digest| digest.to_string()),
            signer: info.signer().map(ToString::to_string),
        }
    }
}

/// How a mod's code has behaved.
#[derive(Serialize)]
pub struct ModStats {
    /// `running`, `quarantined` or `disabled`.
    pub status: String,
    /// How often it has been called.
    pub calls: u64,
    /// How many of those calls failed.
    pub faults: u64,
    /// The latest failure.
    pub last_fault: Option<String>,
    /// The fuel that it has used, which is about one for each instruction.
    pub fuel: u64,
    /// The memory that it holds.
    pub memory_bytes: u64,
}

impl ModStats {
    pub(crate) fn all(runtime: &craftbox::Runtime) -> BTreeMap<String, Self> {
        let plain = |craftbox::ModStats { status, calls, faults, last_fault, fuel, memory_bytes, .. }| {
            let last_fault = last_fault.map(|fault| fault.to_string());
            Self { status: status.to_string(), calls, faults, last_fault, fuel, memory_bytes }
        };
        runtime.stats().map(|(id, stats)| (id.into(), plain(stats))).collect()
    }
}

/// The shape of a kind of machine.
#[derive(Serialize)]
pub struct MachineInfo {
    /// Its id.
    pub id: Id,
    /// The number by which `find` knows it.
    pub number: u32,
    /// How many input slots are in a row of its grid.
    pub width: usize,
    /// How many input slots it has.
    pub inputs: usize,
    /// How many output slots it has.
    pub outputs: usize,
    /// Whether it starts by itself.
    pub is_automatic: bool,
}

/// A player or an agent.
#[derive(Serialize)]
pub struct Identity {
    /// The id by which operations know it.
    pub id: IdentityId,
    /// What is behind it.
    pub kind: IdentityKind,
    /// Its name, which need not be unique.
    pub name: String,
    /// The faction that it belongs to.
    pub faction: Option<String>,
}

impl From<&craftbox::Identity> for Identity {
    fn from(it: &craftbox::Identity) -> Self {
        Self { id: it.id(), kind: it.kind().into(), name: it.name().into(), faction: it.faction().map(Into::into) }
    }
}

/// Who built a block, and who owns it.
#[derive(Serialize)]
pub struct Ownership {
    /// Who placed it.
    pub builder: IdentityId,
    /// Who owns it. A block without an owner is open to anybody.
    pub owner: Option<IdentityId>,
    /// Whom the owner shares it with.
    pub share: Share,
}

impl From<craftbox::Ownership> for Ownership {
    fn from(it: craftbox::Ownership) -> Self {
        Self { builder: it.builder(), owner: it.owner(), share: it.share().into() }
    }
}

/// A block in a world.
#[derive(Serialize)]
pub struct PlacedBlock {
    /// The id of its kind.
    pub id: Id,
    /// Where it is.
    pub position: Position,
    /// Which way it looks.
    pub facing: Face,
    /// The key by which events, `progress` and `level` know it, if it is a machine or has tanks.
    pub key: Option<u64>,
    /// The group of blocks that it was built onto.
    pub grid: u64,
    /// Whose it is.
    pub ownership: Ownership,
    /// A machine's input slots, or all of a container's.
    pub inputs: Vec<Option<ItemStack>>,
    /// A machine's output slots.
    pub outputs: Vec<Option<ItemStack>>,
}

/// One tank of a block.
#[derive(Serialize)]
pub struct Tank {
    /// Its name.
    pub name: String,
    /// The measured kind that it holds, such as `fluid`.
    pub kind: String,
    /// What is in it, unless it is empty.
    pub id: Option<Id>,
    /// How much it holds.
    pub amount: u64,
    /// How much it can hold.
    pub capacity: u64,
}

impl From<craftbox::TankLevel> for Tank {
    fn from(craftbox::TankLevel { name, kind, id, amount, capacity, .. }: craftbox::TankLevel) -> Self {
        Self { name: name.to_string(), kind: kind.to_string(), id, amount, capacity }
    }
}

/// How a machine is getting on.
#[derive(Serialize)]
pub struct Status {
    /// How much of its job is done, from 0 to 1, if it has one.
    pub progress: Option<f64>,
    /// The ticks of work that its job has left.
    pub ticks_left: Option<u64>,
    /// Its speed, with upgrades and the game's factor.
    pub speed: f64,
    /// A word for why it is not working, such as `no-power`.
    pub stop: Option<String>,
    /// The same in a sentence for the player.
    pub cause: Option<String>,
}

impl Status {
    pub(crate) fn new(
        craftbox::Status { progress, ticks_left, speed, stop, .. }: craftbox::Status,
        content: &Content,
    ) -> Self {
        let cause = stop.as_ref().map(|stop| content.say(&stop.phrase()).unwrap_or_else(|| stop.to_string()));
        Self { progress, ticks_left, speed, stop: stop.map(|stop| stop.code().into()), cause }
    }
}

/// What a craft would do.
#[derive(Serialize)]
pub struct Preview {
    /// Its recipe, unless a processor has planned it.
    pub recipe: Option<Id>,
    /// What it would use up.
    pub consumed: Vec<ItemStack>,
    /// What it would make.
    pub products: Vec<ItemStack>,
    /// Whether chance has a part in it. If so, do not show the products to the player.
    pub is_random: bool,
    /// How long it would take.
    pub ticks: u64,
}

/// What a mod answered to one of the game's events.
#[derive(Serialize)]
pub struct EventAnswer {
    /// The mod.
    pub mod_id: String,
    /// Its answer.
    pub data: Data,
}

impl From<craftbox::EventAnswer> for EventAnswer {
    fn from(answer: craftbox::EventAnswer) -> Self {
        Self { mod_id: answer.mod_id, data: answer.data }
    }
}

/// One difference between a save and the mods that it was opened with.
#[derive(Clone, Serialize)]
pub struct IdChange {
    /// `added`, `moved`, `renamed` or `missing`.
    pub change: String,
    /// The entry's registry, such as `item`.
    pub kind: String,
    /// The entry's id.
    pub id: Id,
}

impl From<&craftbox::IdChange> for IdChange {
    fn from(entry: &craftbox::IdChange) -> Self {
        let change = match entry.change {
            IdChangeKind::Added => "added",
            IdChangeKind::Moved(_) => "moved",
            IdChangeKind::Renamed(_) => "renamed",
            IdChangeKind::Missing => "missing",
            _ => "changed",
        };
        Self { change: change.into(), kind: entry.kind.clone(), id: entry.id.clone() }
    }
}

/// What opening a save has found.
#[derive(Clone, Default, Serialize)]
pub struct SaveReport {
    /// The entries that differ.
    pub changes: Vec<IdChange>,
    /// The mods that it was saved with and that are not loaded, with their versions.
    pub missing_mods: BTreeMap<String, String>,
    /// The mods that have other files than at the last save and still the same version, with that version.
    pub changed_mods: BTreeMap<String, String>,
    /// The mods that have brought their storage up to date.
    pub migrated_mods: Vec<String>,
    /// Where the save was copied to, before it was purged.
    pub backup: Option<String>,
}

impl From<craftbox::SaveReport> for SaveReport {
    fn from(report: craftbox::SaveReport) -> Self {
        Self {
            changes: report.entries.values().flatten().map(|each| (&each.entry).into()).collect(),
            missing_mods: report.missing_mods,
            changed_mods: report.changed_mods,
            migrated_mods: report.migrations.into_iter().map(|migration| migration.mod_id).collect(),
            backup: None,
        }
    }
}

/// The game's slots, as they come back from a save.
#[derive(Serialize)]
pub struct Restored {
    /// The slots of each machine, by its key, in the shape that the machine has now.
    pub machines: BTreeMap<u64, Vec<Slot>>,
    /// The stacks that no longer fit, for each machine that has shrunk. Give them to the player.
    pub spilled: BTreeMap<u64, Vec<Slot>>,
    /// The other slots, by the names that they were saved under.
    pub others: BTreeMap<String, Vec<Slot>>,
    /// How the mods differ from the save's.
    pub report: SaveReport,
}

/// Slots after something has been added to them.
#[derive(Serialize)]
pub struct Added {
    /// The slots.
    pub slots: Vec<Slot>,
    /// What did not fit. It is empty if everything did.
    pub rest: Slot,
}

/// One recipe in a crafting tree.
#[derive(Serialize)]
pub struct CraftingStep {
    /// The recipe.
    pub recipe: Id,
    /// The machine to make it in.
    pub machine: Id,
    /// How often.
    pub times: u64,
    /// What all those crafts take.
    pub inputs: Vec<Quantity>,
}

/// How to make something from raw materials.
#[derive(Serialize)]
pub struct CraftingTree {
    /// The crafts.
    pub steps: Vec<CraftingStep>,
    /// What has to be gathered.
    pub materials: Vec<Quantity>,
    /// What is made beyond the need.
    pub leftovers: Vec<Quantity>,
    /// What the machines draw while they run, such as power.
    pub draws: Vec<Quantity>,
}

/// What one slot of a recipe takes.
#[derive(Serialize)]
pub struct Ingredient {
    /// Any of these items will do.
    pub items: Vec<Id>,
    /// How many it takes.
    pub count: u32,
}
