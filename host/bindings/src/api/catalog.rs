//! Level 1.

use std::sync::Arc;

use craftbox::{CatalogId, Data, Entry, Id, Registry};
use serde_json::{Value as Json, json};

use super::records::{Added, Diagnostic, ItemStack, MachineInfo, ModInfo};
use super::{Bytes, Guide, View};
use crate::content::Content;
use crate::error::{Error, Result};
use crate::plain::{Code, Slot};

/// What the mods have defined. An id without a prefix is the game's.
pub struct Catalog {
    pub(crate) content: Arc<Content>,
}

fn unknown(kind: &str, id: &str) -> Error {
    Error::new(Code::NotFound, format!("unknown {kind:.100} `{id:.300}`"))
}

impl Catalog {
    fn inner(&self) -> &craftbox::Catalog {
        &self.content.catalog
    }

    fn qualified(&self, id: &str) -> Result<Id> {
        Ok(Id::qualify(id, self.inner().game())?)
    }

    fn registry(&self, kind: &str) -> Result<&Registry> {
        self.inner().registry(kind).ok_or_else(|| unknown("kind", kind))
    }

    fn entry(&self, kind: &str, id: &str) -> Result<&Entry> {
        self.registry(kind)?.get(self.qualified(id)?.as_str()).ok_or_else(|| unknown(kind, id))
    }

    /// The game and the mods that have loaded, in their order.
    pub fn mods(&self) -> Vec<ModInfo> {
        self.inner().mods().iter().map(Into::into).collect()
    }

    /// The warnings of the load, and the errors of any mods that it skipped.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.inner().diagnostics().iter().map(Into::into).collect()
    }

    /// Looks for recipes that conflict, items that cannot be made, and loops that make something from nothing.
    pub fn analyze(&self) -> Vec<Diagnostic> {
        self.inner().analyze().iter().map(|finding| finding.diagnostic().into()).collect()
    }

    /// All ids of a kind: `item`, `block`, `machine`, `recipe`, `category`, `tag`, or one that the game has declared.
    pub fn ids(&self, kind: String) -> Result<Vec<Id>> {
        let catalog = self.inner();
        Ok(match kind.as_str() {
            "machine" => catalog.machines().iter().map(|each| each.id().clone()).collect(),
            "recipe" => catalog.recipes().iter().map(|each| each.id().clone()).collect(),
            "category" => catalog.categories().iter().map(|each| each.id().clone()).collect(),
            "tag" => catalog.tags().map(|(id, _)| id.clone()).collect(),
            _ => self.registry(&kind)?.entries().iter().map(|each| each.id().clone()).collect(),
        })
    }

    /// All that defines something of one of those kinds, as `craftbox list --json` shows it. For a tag, that is its items.
    pub fn describe(&self, kind: String, id: String) -> Result<Json> {
        let catalog = self.inner();
        let item_id = |item: &craftbox::ItemId| catalog.item(*item).map(|item| item.entry().id());
        let view = match kind.as_str() {
            "item" => catalog.item(self.content.parse_item(&id)?).map(|item| json!(item.view(catalog))),
            "block" => Some(json!(catalog.parse_block(&id)?.view(catalog))),
            "machine" => Some(json!(catalog.parse_machine(&id)?.view(catalog))),
            "recipe" => Some(json!(catalog.parse_recipe(&id)?.view(catalog))),
            "category" => catalog.category(self.qualified(&id)?.as_str()).map(|each| json!(each.view(catalog))),
            "tag" => catalog
                .tag(self.qualified(&id)?.as_str())
                .map(|items| items.iter().map(|item| json!(item_id(item))).collect()),
            _ => Some(json!(self.entry(&kind, &id)?.view(catalog))),
        };
        view.ok_or_else(|| unknown(&kind, &id))
    }

    /// The shape and the number of a kind of machine.
    pub fn machine(&self, id: String) -> Result<MachineInfo> {
        let machine = self.inner().parse_machine(&id)?;
        Ok(MachineInfo {
            id: machine.id().clone(),
            number: self.content.machine_number(machine),
            width: machine.width(),
            inputs: machine.input_slots(),
            outputs: machine.output_slots(),
            is_automatic: machine.is_automatic(),
        })
    }

    /// The number by which `find` knows a kind of machine.
    pub fn machine_number(&self, id: String) -> Result<u32> {
        Ok(self.machine(id)?.number)
    }

    /// The number by which a slot holds an item.
    pub fn item_number(&self, id: String) -> Result<u32> {
        Ok(CatalogId::from(self.content.parse_item(&id)?).0)
    }

    /// The number by which `fill`, `drain` and `level` know a fluid, an energy or another measured thing.
    pub fn thing_number(&self, id: String) -> Result<u32> {
        let thing = self.content.parse_thing(&id, 1)?;
        self.content.thing_number(&thing.kind, &thing.id).ok_or_else(|| unknown(&thing.kind, &id))
    }

    /// The id of the recipe whose number `find` gave.
    pub fn recipe_id(&self, number: u32) -> Result<Id> {
        Ok(self.content.recipe(number)?.id().clone())
    }

    /// Every recipe that a machine could make of these inputs, the winner first.
    pub fn find_all(&self, machine: String, inputs: Vec<Slot>) -> Result<Vec<Id>> {
        let inputs: Vec<_> = self.content.stacks(&inputs)?;
        let found = self.inner().find_all(self.inner().parse_machine(&machine)?, &inputs)?;
        Ok(found.iter().map(|found| found.recipe().id().clone()).collect())
    }

    /// A slot that holds an item: one of it, unless `count` says otherwise.
    pub fn slot(&self, item: String, count: Option<u32>, data: Option<Data>) -> Result<Slot> {
        Ok(self.content.slot(Some(&self.content.parse_stack(&item, count, data)?)))
    }

    /// What slots hold, named by text.
    pub fn read_slots(&self, slots: Vec<Slot>) -> Result<Vec<Option<ItemStack>>> {
        Ok(self.content.named_slots(&self.content.stacks::<Vec<_>>(&slots)?))
    }

    /// Adds a stack to slots as far as it fits, on top of equal stacks first.
    pub fn add_to_slots(&self, slots: Vec<Slot>, stack: Slot) -> Result<Added> {
        let mut stacks: Vec<_> = self.content.stacks(&slots)?;
        let rest = self.content.stack(stack)?.and_then(|stack| self.inner().add_to_slots(&mut stacks, &stack));
        Ok(Added { slots: self.content.slots(&stacks), rest: self.content.slot(rest.as_ref()) })
    }

    /// How many crafts of a recipe the items in these slots are enough for, wherever they lie.
    pub fn affordable(&self, recipe: String, slots: Vec<Slot>) -> Result<u32> {
        Ok(self
            .inner()
            .affordable(self.inner().parse_recipe(&recipe)?, &self.content.stacks::<Vec<_>>(&slots)?)
            .min(i32::MAX as u32))
    }

    /// Frees the item data that none of these slots has, and says how much is left. Pass every slot that the game holds.
    pub fn forget_data(&self, keep: Vec<Slot>) -> usize {
        self.content.forget_data(&keep)
    }

    /// Chooses the language of names, descriptions and refusals, also for the runtime or the world that this came from.
    pub fn set_language(&self, tag: String) -> Result<()> {
        self.content.set_language(&tag)
    }

    /// What players call something, or else its id. `kind` is a registry such as `item`, or `category`, or `mod`.
    pub fn name(&self, kind: String, id: String) -> Result<String> {
        let id = if kind == "mod" { id } else { self.qualified(&id)?.to_string() };
        Ok(self.content.translations()?.name(&kind, &id).unwrap_or(id))
    }

    /// What a tooltip would say of it.
    pub fn description(&self, kind: String, id: String) -> Result<Option<String>> {
        let id = if kind == "mod" { id } else { self.qualified(&id)?.to_string() };
        Ok(self.content.translations()?.description(&kind, &id))
    }

    /// The PNG picture of an item or another entry. It is empty if there is none.
    pub fn icon(&self, kind: String, id: String) -> Result<Bytes> {
        Ok(self.content.assets()?.icon(self.entry(&kind, &id)?).unwrap_or_default())
    }

    /// The PNG picture that a mod names as its `icon`. It is empty if there is none.
    pub fn mod_icon(&self, mod_id: String) -> Result<Bytes> {
        let info =
            self.inner().mods().iter().find(|info| info.id() == mod_id).ok_or_else(|| unknown("mod", &mod_id))?;
        Ok(self.content.assets()?.mod_icon(info).unwrap_or_default())
    }

    /// The text of a lock file, with the versions, the digests and the settings of the mods.
    pub fn lock_file(&self) -> String {
        craftbox::Lock::new(self.inner()).to_string()
    }

    /// Starts a client's empty view of a server's world.
    pub fn view(&self) -> View {
        View::new(self.content.clone())
    }

    /// Indexes the recipes by item, for a recipe book.
    pub fn guide(&self) -> Guide {
        Guide::new(self.content.clone())
    }
}
