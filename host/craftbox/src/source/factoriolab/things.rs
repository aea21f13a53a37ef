//! The file's `items`, which are items or fluids here.

use super::format::{Data, Item, Text};
use super::gaps::Gap;
use super::number::count;
use super::reader::Reader;
use crate::source::definitions::{Definitions, EntryDef, ITEM, Name};
use crate::value::{HashMap, HashSet, MAX_COUNT, quoted};

pub(super) const FLUID: &str = "fluid";
const DEFAULT_STACK: u64 = 64;

pub(super) struct Thing<'a> {
    pub json: &'a Item<'a>,
    pub name: Name,
    /// A fluid has none.
    pub stack: Option<u64>,
}

impl Thing<'_> {
    pub fn is_fluid(&self) -> bool {
        self.stack.is_none()
    }

    /// So much of it, as definitions write that.
    pub fn amount(&self, amount: u64, owner: &Name) -> Name {
        let kind = if self.is_fluid() { "fluid " } else { "" };
        Name { text: format!("{amount} {kind}{}", self.name.text), origin: owner.origin.clone() }
    }

    pub fn define<'d>(&self, definitions: &'d mut Definitions, reader: &mut Reader<'_>) -> &'d mut EntryDef {
        reader.gaps.add_if(self.json.is_transport() || self.json.beacon.is_some(), Gap::Transport, &self.name);
        let kind = Name { text: if self.is_fluid() { FLUID } else { ITEM }.into(), origin: self.name.origin.clone() };
        let entry = definitions.entries.push_mut(EntryDef::new(kind, self.name.clone()));
        entry.name = self.json.name.as_deref().map(Into::into);
        entry.max_stack = self.stack.map(|stack| stack.min(MAX_COUNT.into()) as u32);
        entry
    }
}

pub(super) struct Things<'a> {
    pub all: Vec<Thing<'a>>,
    places: HashMap<&'a str, usize>,
}

/// Buildings and research often have no `stack` either.
fn could_be_fluid(item: &Item<'_>) -> bool {
    let is_building = item.machine.is_some() || item.beacon.is_some() || item.is_transport();
    item.stack.is_none() && !is_building && item.module.is_none() && item.technology.is_none()
}

/// The categories in which some recipe takes or makes a fluid. What no recipe uses is a fluid only in one of these.
fn fluid_categories<'a>(data: &'a Data<'a>) -> HashSet<Option<&'a str>> {
    if data.items.iter().all(|item| item.stack.is_none()) {
        return HashSet::default();
    }
    let amounts = data.recipes.iter().flat_map(|recipe| recipe.inputs.iter().chain(&recipe.out));
    let used: HashSet<&str> = amounts.flat_map(|amounts| &amounts.0).map(|(id, _)| &**id).collect();
    let fluids = data.items.iter().filter(|item| could_be_fluid(item) && used.contains(&*item.id));
    fluids.map(|item| item.category.as_deref()).collect()
}

impl<'a> Things<'a> {
    pub fn read(data: &'a Data<'a>, reader: &mut Reader<'_>) -> Self {
        let (mut places, mut items) = (HashMap::default(), Vec::new());
        for item in &data.items {
            if *places.entry(&*item.id).or_insert(items.len()) == items.len() {
                items.push(item);
            } else {
                let what = format!("the item {}", quoted(&item.id));
                reader.skip(&what, "duplicate-id", &item.id, "it is defined twice").remedy("remove or rename one");
            }
        }
        let fluid_categories = fluid_categories(data);
        // A game without stacks gives each solid a `stack` of 1, only to tell it from the fluids.
        let has_stacks = items.iter().any(|item| item.stack.is_some_and(|stack| stack.0 > 1.0));
        let names = reader.names(&items.iter().map(|item| &item.id).collect::<Vec<_>>());
        let thing = |(json, name): (&'a Item<'a>, Name)| {
            let is_fluid = could_be_fluid(json) && fluid_categories.contains(&json.category.as_deref());
            let stack = json.stack.filter(|_| has_stacks).map_or(DEFAULT_STACK, |stack| count(stack.0));
            Thing { json, name, stack: (!is_fluid).then_some(stack.min(MAX_COUNT.into())) }
        };
        Self { all: items.into_iter().zip(names).map(thing).collect(), places }
    }

    pub fn place(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    /// The place of an item without which `what` is skipped.
    pub fn require(&self, id: &Text<'_>, what: impl Fn() -> String, reader: &mut Reader<'_>) -> Option<usize> {
        let place = self.place(id);
        if place.is_none() {
            let spelling = reader.report.spelling(id, self.all.iter().map(|thing| &*thing.json.id));
            let diagnostic = reader.skip(&what(), "unknown-item", id, &format!("unknown item {}", quoted(id)));
            diagnostic.remedy("add it to `items`").suggest(spelling);
        }
        place
    }
}

impl<'a> std::ops::Index<usize> for Things<'a> {
    type Output = Thing<'a>;

    fn index(&self, place: usize) -> &Thing<'a> {
        &self.all[place]
    }
}
