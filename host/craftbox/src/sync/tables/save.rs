//! A save's tables, and how they follow a change of mods.

use serde::{Deserialize, Serialize};

use super::{IdTable, PackedStack, SaveId, TableError, no_table};
use crate::catalog::{Catalog, CatalogId, Registry};
use crate::source::definitions::ITEM;
use crate::value::{Format, Id, NamedStack, Stack, excerpt};

/// How one entry of a save stands to the mods that are loaded.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum IdChangeKind {
    /// The save did not have it.
    Added,
    /// The catalog has it at this other integer. The save keeps its own, and translates.
    Moved(CatalogId),
    /// The save knew it by this id.
    Renamed(Id),
    /// No loaded mod has it. It keeps its integer.
    Missing,
}

/// One finding of [`SaveTables::reconcile`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdChange {
    /// The registry.
    pub kind: String,
    /// The entry's id from now on. Its prefix is its mod.
    pub id: Id,
    /// The integer under which the save holds it.
    pub integer: SaveId,
    /// What is the matter with it.
    pub change: IdChangeKind,
}

/// The id tables of one world or character, one for each kind. A serde value for the game's save.
///
/// They start as a copy of the default registries. After that no integer ever changes its meaning
/// or is reused, so what was stored with them stays right whatever becomes of the mods.
///
/// ```
/// use craftbox::{Loader, Package, SaveTables};
///
/// let load = |content: &str| {
///     let files = [("mod.toml", "[mod]\nid = 'base'\nversion = '1.0.0'"), ("content.toml", content)];
///     Loader::new(Package::from_files("base", files)).load_catalog()
/// };
/// let old = load("items.coal = {}")?;
/// let mut tables = SaveTables::new(&old);
/// let stored = tables.pack(&old, &old.parse_stack("5 coal")?)?;
///
/// let new = load("items = { ash = {}, charcoal.renamed_from = 'coal' }")?;
/// tables.reconcile(&new)?;
/// assert_eq!(tables.unpack(&new, &stored)?, new.parse_stack("5 charcoal")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct SaveTables {
    format: Format<1>,
    tables: Vec<IdTable<SaveId>>,
}

#[derive(Deserialize)]
struct Stored {
    format: Format<1>,
    tables: Vec<IdTable<SaveId>>,
}

impl TryFrom<Stored> for SaveTables {
    type Error = TableError;

    fn try_from(Stored { format, tables }: Stored) -> Result<Self, TableError> {
        Ok(Self { format, ..Self::from_tables(tables)? })
    }
}

impl SaveTables {
    /// For a new save.
    pub fn new(catalog: &Catalog) -> Self {
        Self { format: Format(1), tables: catalog.registries().iter().map(IdTable::copy_of).collect() }
    }

    /// For a save whose integers came from elsewhere. No kind may come twice.
    pub fn from_tables(tables: Vec<IdTable<SaveId>>) -> Result<Self, TableError> {
        let mut kinds = crate::value::HashSet::default();
        match tables.iter().find(|table| !kinds.insert(table.kind())) {
            Some(twice) => Err(TableError::Invalid(format!("the kind `{}` is there twice", twice.kind))),
            None => Ok(Self { format: Format(1), tables }),
        }
    }

    /// Every table.
    pub fn tables(&self) -> &[IdTable<SaveId>] {
        &self.tables
    }

    /// The table of one kind.
    pub fn table(&self, kind: &str) -> Result<&IdTable<SaveId>, TableError> {
        self.tables.iter().find(|table| table.kind == kind).ok_or_else(|| no_table(kind))
    }

    /// The integer under which this save holds an entry, such as a block in a chunk.
    pub fn integer(&self, kind: &str, id: &str) -> Result<SaveId, TableError> {
        self.table(kind)?.integer(id).ok_or_else(|| TableError::UnknownId { kind: kind.into(), id: excerpt(id, 300) })
    }

    /// The id that one of this save's integers stands for, even if its mod is missing.
    pub fn id(&self, kind: &str, integer: SaveId) -> Result<&Id, TableError> {
        self.table(kind)?.id(integer)
    }

    /// Brings the tables up to date with the mods that are loaded, all or nothing, and says what
    /// differs. Call it when a save is opened; for a dry run, call it on a clone.
    ///
    /// A renamed entry keeps its integer. A new one takes its default integer if the save has never
    /// used that, and else the next after the save's highest. Entries of absent mods stay.
    pub fn reconcile(&mut self, catalog: &Catalog) -> Result<Vec<IdChange>, TableError> {
        let (mut tables, mut changes) = (self.tables.clone(), Vec::new());
        let new_kinds = catalog.registries().iter().filter(|registry| self.table(registry.kind()).is_err());
        tables.extend(new_kinds.map(|registry| IdTable::empty(registry.kind())));
        for table in &mut tables {
            let (kind, registry) = (table.kind.clone(), catalog.registry(&table.kind));
            let mut note = |integer, id: &Id, change| {
                changes.push(IdChange { kind: kind.clone(), id: id.clone(), integer: SaveId(integer), change })
            };
            table.review(registry, &mut note);
            registry.map(|registry| table.add_new(registry, &mut note)).transpose()?;
        }
        self.tables = tables;
        Ok(changes)
    }

    /// Forgets the entries that no loaded mod has. Their integers stay spent, and stand for nothing.
    pub fn purge(&mut self, catalog: &Catalog) {
        for IdTable { kind, ids, integers, retired, .. } in &mut self.tables {
            let is_missing = |id: &Id| catalog.registry(kind).and_then(|registry| registry.get(id.as_str())).is_none();
            retired.extend(ids.extract_if(.., |_, id| is_missing(id)).map(|(integer, _)| (integer, None)));
            integers.retain(|id, _| !is_missing(id));
            retired.values_mut().for_each(|heir| *heir = heir.filter(|heir| ids.contains_key(heir)));
        }
    }

    /// A stack as this save stores it. An item that the tables lack gets an integer, so store the
    /// tables after the stacks.
    pub fn pack(&mut self, catalog: &Catalog, stack: &Stack) -> Result<PackedStack<SaveId>, TableError> {
        let NamedStack { item, count, data } = catalog.name_stack(stack);
        let table = self.tables.iter_mut().find(|table| table.kind == ITEM).ok_or_else(|| no_table(ITEM))?;
        let integer = table
            .integers
            .get(&item)
            .copied()
            .map_or_else(|| table.append(&item, catalog.registries()[0].max(), &mut 0), Ok)?;
        Ok(PackedStack { item: SaveId(integer), count, data })
    }

    /// A stored stack in the catalog's terms. A missing item gives a
    /// [stand-in](Catalog::resolve_stack), which packs back to what it was.
    pub fn unpack(&self, catalog: &Catalog, stack: &PackedStack<SaveId>) -> Result<Stack, TableError> {
        let item = self.id(ITEM, stack.item)?.clone();
        Ok(catalog.resolve_stack(&NamedStack { item, count: stack.count, data: stack.data.clone() }))
    }

    /// [Packs](Self::pack) an inventory.
    pub fn pack_slots(
        &mut self,
        catalog: &Catalog,
        slots: &[Option<Stack>],
    ) -> Result<Vec<Option<PackedStack<SaveId>>>, TableError> {
        slots.iter().map(|slot| slot.as_ref().map(|stack| self.pack(catalog, stack)).transpose()).collect()
    }

    /// [Unpacks](Self::unpack) an inventory.
    pub fn unpack_slots(
        &self,
        catalog: &Catalog,
        slots: &[Option<PackedStack<SaveId>>],
    ) -> Result<Vec<Option<Stack>>, TableError> {
        slots.iter().map(|slot| slot.as_ref().map(|stack| self.unpack(catalog, stack)).transpose()).collect()
    }
}

impl IdTable<SaveId> {
    /// Follows renames, and notes what is missing or has another integer in the catalog.
    fn review(&mut self, registry: Option<&Registry>, note: &mut impl FnMut(u32, &Id, IdChangeKind)) {
        let mut heirs = crate::value::HashMap::default();
        for (integer, id) in self.ids.clone() {
            match registry.and_then(|registry| registry.get(id.as_str())) {
                None => note(integer, &id, IdChangeKind::Missing),
                Some(entry) if *entry.id() != id => {
                    self.ids.remove(&integer);
                    self.integers.remove(&id);
                    match self.integers.get(entry.id()) {
                        // The save has both names, and both integers must go on working.
                        Some(&heir) => {
                            self.retired.insert(integer, Some(heir));
                            heirs.insert(integer, heir);
                        }
                        None => self.insert(integer, entry.id().clone()),
                    }
                    note(integer, entry.id(), IdChangeKind::Renamed(id));
                }
                Some(entry) if entry.integer().0 != integer => note(integer, &id, IdChangeKind::Moved(entry.integer())),
                Some(_) => {}
            }
        }
        self.retired.values_mut().flatten().for_each(|heir| *heir = heirs.get(heir).copied().unwrap_or(*heir));
    }

    fn add_new(
        &mut self,
        registry: &Registry,
        note: &mut impl FnMut(u32, &Id, IdChangeKind),
    ) -> Result<(), TableError> {
        let new = registry.entries().iter().filter(|entry| !self.integers.contains_key(entry.id()));
        // Those that can have their default go first, so that the others do not take it.
        let (displaced, free): (Vec<_>, Vec<_>) = new.partition(|entry| self.is_used(entry.integer().0));
        for entry in free {
            self.insert(entry.integer().0, entry.id().clone());
            note(entry.integer().0, entry.id(), IdChangeKind::Added);
        }
        let mut lowest_gap = 0;
        for entry in displaced {
            note(self.append(entry.id(), registry.max(), &mut lowest_gap)?, entry.id(), IdChangeKind::Added);
        }
        Ok(())
    }

    /// Gives `id` the integer after the highest; or, past `max`, the first from `gap` on that was
    /// never used.
    fn append(&mut self, id: &Id, max: u32, gap: &mut u32) -> Result<u32, TableError> {
        let highest = self.ids.keys().next_back().max(self.retired.keys().next_back());
        let mut integer = highest.map_or(0, |highest| highest + 1);
        if integer > max {
            let free = (*gap..=max).find(|&integer| !self.is_used(integer));
            integer = free.ok_or_else(|| TableError::Full { kind: self.kind.clone(), id: id.clone() })?;
            *gap = integer;
        }
        self.insert(integer, id.clone());
        Ok(integer)
    }
}
