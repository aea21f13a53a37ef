//! One load's catalog, with the numbers by which other languages name what is in it.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use craftbox::{
    Assets, CatalogId, Data, Entry, Id, ItemId, Machine, NamedStack, Offer, Quantity, Recipe, Stack, Translations,
};
use foldhash::{HashMap, HashSet};

use crate::api::records::ItemStack;
use crate::error::{Error, Result};
use crate::plain::{Code, Slot};

/// Numbers stay below this, since C# and GDScript hold them as signed.
const LIMIT: u32 = i32::MAX as u32;

/// A catalog's handles share it with the runtime or the world that they came from.
pub(crate) struct Content {
    pub catalog: craftbox::Catalog,
    /// By number. A gap holds [`ItemId::UNKNOWN`].
    pub items: Vec<ItemId>,
    /// The entries of all measured kinds, sorted by kind and id.
    things: Vec<Quantity>,
    data: Mutex<DataNumbers>,
    loader: craftbox::Loader,
    assets: OnceLock<Assets>,
    offer: OnceLock<Offer>,
    /// Set once the game has chosen a language, with its tag.
    chosen: Mutex<Option<(String, Arc<Translations>)>>,
    english: OnceLock<Arc<Translations>>,
}

/// Gives equal data one number, so that a slot is three integers that the game can copy and compare.
#[derive(Default)]
struct DataNumbers {
    by_number: HashMap<u32, Data>,
    by_data: HashMap<Data, u32>,
    last: u32,
}

impl DataNumbers {
    fn number_of(&mut self, data: &Data) -> u32 {
        if let Some(&number) = self.by_data.get(data) {
            return number;
        }
        // A forgotten number comes round again as late as it can, so that using one by mistake is noticed.
        self.last = self.last % LIMIT + 1;
        while self.by_number.contains_key(&self.last) {
            self.last = self.last % LIMIT + 1;
        }
        self.by_number.insert(self.last, data.clone());
        self.by_data.insert(data.clone(), self.last);
        self.last
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cold]
fn no_such(what: &str, number: u32) -> Error {
    Error::new(Code::BadArgument, format!("the catalog has no {what} with the number {number}"))
}

impl Content {
    /// `loader` is kept to read the mods' assets.
    pub fn new(catalog: &craftbox::Catalog, loader: craftbox::Loader) -> Arc<Self> {
        let mut items = Vec::new();
        for item in catalog.items() {
            let number = item.entry().integer().0 as usize;
            items.resize(items.len().max(number + 1), ItemId::UNKNOWN);
            items[number] = item.item_id();
        }
        let mut things = Vec::new();
        for registry in catalog.registries().iter().filter(|registry| registry.is_measured()) {
            let thing = |entry: &Entry| Quantity::new(registry.kind(), entry.id().clone(), 0);
            things.extend(registry.entries().iter().map(thing));
        }
        things.sort_by(|a, b| (&a.kind, &a.id).cmp(&(&b.kind, &b.id)));
        let (data, assets, chosen, english) = Default::default();
        Arc::new(Self {
            catalog: catalog.clone(),
            items,
            things,
            data,
            loader,
            assets,
            offer: OnceLock::new(),
            chosen,
            english,
        })
    }

    #[inline]
    pub fn machine(&self, number: u32) -> Result<&Machine> {
        self.catalog.machines().get(number as usize).ok_or_else(|| no_such("machine", number))
    }

    pub fn machine_number(&self, machine: &Machine) -> u32 {
        self.catalog.machines().element_offset(machine).map_or(LIMIT, |place| place as u32)
    }

    pub fn recipe(&self, number: u32) -> Result<&Recipe> {
        self.catalog.recipes().get(number as usize).ok_or_else(|| no_such("recipe", number))
    }

    #[inline]
    pub fn recipe_number(&self, recipe: &Recipe) -> u32 {
        self.catalog.recipes().element_offset(recipe).map_or(LIMIT, |place| place as u32)
    }

    pub fn thing(&self, number: u32, amount: u64) -> Result<Quantity> {
        Ok(self.things.get(number as usize).ok_or_else(|| no_such("fluid or energy", number))?.with_amount(amount))
    }

    pub fn thing_number(&self, kind: &str, id: &Id) -> Option<u32> {
        self.things.binary_search_by(|thing| (&*thing.kind, &thing.id).cmp(&(kind, id))).ok().map(|place| place as u32)
    }

    pub fn parse_thing(&self, id: &str, amount: u64) -> Result<Quantity> {
        Ok(self.catalog.parse_quantity(&format!("1 {id}"))?.with_amount(amount))
    }

    pub fn parse_item(&self, id: &str) -> Result<ItemId> {
        if id.trim().contains(char::is_whitespace) {
            return Err(Error::new(Code::BadArgument, format!("`{id:.100}` is not an id; give a count as `count`")));
        }
        Ok(self.catalog.parse_stack(id)?.item())
    }

    pub fn parse_stack(&self, item: &str, count: Option<u32>, data: Option<Data>) -> Result<Stack> {
        let stack = Stack::new(self.parse_item(item)?, count.unwrap_or(1)).filter(|stack| stack.count() <= LIMIT);
        let stack = stack.ok_or_else(|| Error::new(Code::BadArgument, format!("a count is from 1 to {LIMIT}")))?;
        Ok(stack.with_data(data.unwrap_or_default()))
    }

    pub fn stack(&self, slot: Slot) -> Result<Option<Stack>> {
        if slot.count == 0 {
            return Ok(None);
        }
        if slot.count > LIMIT {
            return Err(Error::new(Code::BadArgument, format!("a slot's count is from 0 to {LIMIT}")));
        }
        // A missing mod's item is a stand-in, whose data says what it stands for.
        let is_stand_in = CatalogId(slot.item) == ItemId::UNKNOWN.into();
        let item = self.items.get(slot.item as usize).copied().unwrap_or(ItemId::UNKNOWN);
        if item == ItemId::UNKNOWN && !is_stand_in {
            return Err(no_such("item", slot.item));
        }
        let data = match slot.data {
            0 => Data::new(),
            number => lock(&self.data).by_number.get(&number).cloned().ok_or_else(|| no_such("item data", number))?,
        };
        Ok(Stack::new(item, slot.count).map(|stack| stack.with_data(data)))
    }

    pub fn stacks<C: FromIterator<Option<Stack>>>(&self, slots: &[Slot]) -> Result<C> {
        slots.iter().map(|&slot| self.stack(slot)).collect()
    }

    pub fn slot(&self, stack: Option<&Stack>) -> Slot {
        let Some(stack) = stack else { return Slot::default() };
        let data = if stack.data().is_empty() { 0 } else { lock(&self.data).number_of(stack.data()) };
        Slot { item: CatalogId::from(stack.item()).0, count: stack.count(), data }
    }

    pub fn slots<C: FromIterator<Slot>>(&self, stacks: &[Option<Stack>]) -> C {
        stacks.iter().map(|stack| self.slot(stack.as_ref())).collect()
    }

    /// Says how many numbers are left.
    pub fn forget_data(&self, keep: &[Slot]) -> usize {
        let kept: HashSet<u32> = keep.iter().filter(|slot| slot.count > 0).map(|slot| slot.data).collect();
        let mut data = lock(&self.data);
        data.by_number.retain(|number, _| kept.contains(number));
        data.by_data.retain(|_, number| kept.contains(number));
        data.by_number.len()
    }

    pub fn named(&self, stack: &Stack) -> ItemStack {
        self.catalog.name_stack(stack).into()
    }

    pub fn named_slots(&self, stacks: &[Option<Stack>]) -> Vec<Option<ItemStack>> {
        stacks.iter().map(|stack| Some(self.named(stack.as_ref()?))).collect()
    }

    /// In the form that may be stored.
    pub fn stored_slots(&self, slots: &[Slot]) -> Result<Vec<Option<NamedStack>>> {
        let stacks: Vec<_> = self.stacks(slots)?;
        Ok(stacks.iter().map(|stack| Some(self.catalog.name_stack(stack.as_ref()?))).collect())
    }

    pub fn resolved(&self, stored: &[Option<NamedStack>]) -> Vec<Option<Stack>> {
        stored.iter().map(|stack| Some(self.catalog.resolve_stack(stack.as_ref()?))).collect()
    }

    /// A slot for each stack.
    pub fn loose(&self, stacks: impl IntoIterator<Item = Stack>) -> Vec<Slot> {
        stacks.into_iter().map(|stack| self.slot(Some(&stack))).collect()
    }

    pub fn assets(&self) -> Result<&Assets> {
        if let Some(assets) = self.assets.get() {
            return Ok(assets);
        }
        let assets = self.loader.assets()?;
        Ok(self.assets.get_or_init(|| assets))
    }

    fn read_language(&self, tag: &str) -> Result<Arc<Translations>> {
        Ok(Arc::new(self.assets()?.translations(&self.catalog, &tag.parse()?)))
    }

    pub fn offer(&self) -> Result<&Offer> {
        if let Some(offer) = self.offer.get() {
            return Ok(offer);
        }
        let offer = self.loader.offer(&self.catalog)?;
        Ok(self.offer.get_or_init(|| offer))
    }

    pub fn set_language(&self, tag: &str) -> Result<()> {
        let translations = self.read_language(tag)?;
        *lock(&self.chosen) = Some((tag.into(), translations));
        Ok(())
    }

    /// If the files cannot be read, the game goes on in English.
    pub fn inherit_language(&self, former: &Self) {
        if let Some((tag, _)) = &*lock(&former.chosen) {
            self.set_language(tag).ok();
        }
    }

    pub fn translations(&self) -> Result<Arc<Translations>> {
        if let Some(known) = lock(&self.chosen).as_ref().map(|(_, chosen)| chosen).or(self.english.get()) {
            return Ok(known.clone());
        }
        let english = self.read_language("en")?;
        Ok(self.english.get_or_init(|| english).clone())
    }

    /// A phrase in the chosen language, if one has been chosen.
    pub fn say(&self, phrase: &craftbox::Phrase) -> Option<String> {
        lock(&self.chosen).as_ref().map(|(_, translations)| translations.say(phrase))
    }

    pub fn in_language(&self, error: Error) -> Error {
        error.reworded(|phrase| self.say(phrase))
    }
}
