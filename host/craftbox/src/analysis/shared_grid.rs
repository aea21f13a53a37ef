//! Builds a grid that two ways of laying out recipes both match, if there is one.

use crate::catalog::matcher::{Mask, Pairing, Way};
use crate::catalog::{Catalog, Choice, Ingredient, Machine, Recipe};
use crate::value::{HashMap, ItemId, Stack, Structure};

const COST_OF_SEARCH: usize = 4;

pub(super) struct SharedGrids<'a> {
    catalog: &'a Catalog,
    /// For two choices and a count, the alphabetically first item that will do for both.
    common: HashMap<(*const Choice, *const Choice, u32), Option<ItemId>>,
    /// Steps taken so far.
    pub work: usize,
}

impl<'a> SharedGrids<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, common: HashMap::default(), work: 0 }
    }

    /// The alphabetically first item that both accept, and of which a slot holds `count`.
    fn item(&mut self, few: &Ingredient, many: &Ingredient, count: u32) -> Option<ItemId> {
        let catalog = self.catalog;
        let is_common = |item: &ItemId| many.items().binary_search_by_key(&item.0, |item| item.0).is_ok();
        let first_of = |items: &mut dyn Iterator<Item = ItemId>| {
            let items = items.filter_map(|item| catalog.item(item)).filter(|item| item.max_stack() >= count);
            items.min_by_key(|item| item.entry().id()).map(|item| item.item_id())
        };
        let all = few.items().iter().copied();
        self.work += COST_OF_SEARCH;
        if all.len() == 1 {
            return first_of(&mut all.filter(is_common));
        }
        // Where one tag holds the other, the first item of the inner one is the answer.
        let first = *self.common.entry((&*few.choice, &*few.choice, count)).or_insert_with(|| {
            self.work += all.len();
            first_of(&mut all.clone())
        });
        if is_common(&first?) {
            return first;
        }
        *self.common.entry((&*few.choice, &*many.choice, count)).or_insert_with(|| {
            self.work += COST_OF_SEARCH * all.len();
            first_of(&mut all.filter(is_common))
        })
    }

    /// The least stack that meets both.
    fn stack(&mut self, a: &Ingredient, b: &Ingredient) -> Option<Stack> {
        let count = a.count().max(b.count());
        let item = if a.items().len() < b.items().len() { self.item(a, b, count) } else { self.item(b, a, count) };
        let data = item.and_then(|_| a.data().merged(b.data()).ok()).filter(|data| data.contains(a.data()))?;
        Some(Stack::new(item?, count)?.with_data(data))
    }

    /// A stack for each of `full`'s cells, such that `other` has what it needs among them.
    pub fn stacks(&mut self, full: &Way, other: &Way) -> Option<Vec<Stack>> {
        let (recipe, rival) = (&self.catalog.recipes()[full.recipe], &self.catalog.recipes()[other.recipe]);
        let ingredients = |recipe: &'a Recipe, way: &Way| -> Vec<_> {
            way.cells.iter().map(|&(ingredient, ..)| &recipe.ingredients()[ingredient]).collect()
        };
        let (own, others) = (ingredients(recipe, full), ingredients(rival, other));
        if others.len() != own.len() && (rival.structure() != Structure::Subset || others.len() > own.len()) {
            return None;
        }
        if rival.structure().is_positional() {
            return own.iter().zip(others).map(|(a, b)| self.stack(a, b)).collect();
        }
        let mut met_by = |a| others.iter().rev().fold(0, |mask, b| mask << 1 | Mask::from(self.stack(a, b).is_some()));
        let masks: Vec<_> = own.iter().map(|a| met_by(a)).collect();
        let mut partners = own.clone();
        for (cell, partner) in Pairing::find(&masks, others.len())?.lowest().into_iter().zip(&others) {
            partners[cell] = partner;
        }
        own.iter().zip(partners).map(|(a, b)| self.stack(a, b)).collect()
    }

    /// The slots for `full`'s cells in a machine that can make both.
    pub fn slots(&self, full: &Way, other: &Way, machine: &Machine) -> Option<Vec<usize>> {
        let structure = |way: &Way| self.catalog.recipes()[way.recipe].structure();
        let slots = |way: &Way| {
            let slot = |&(_, x, y)| (x < machine.width() && y < machine.height()).then(|| y * machine.width() + x);
            way.cells.iter().map(slot).collect::<Option<Vec<_>>>()
        };
        let shape = |way: &Way| -> Vec<_> {
            way.cells.iter().map(|&(_, x, y)| (x.wrapping_sub(way.cells[0].1), y - way.cells[0].2)).collect()
        };
        match (structure(full), structure(other)) {
            (own, _) if !own.is_positional() => Some((0..full.cells.len()).collect()),
            (_, rival) if !rival.is_positional() => slots(full),
            _ if shape(full) != shape(other) => None,
            (Structure::Shaped, _) => slots(other),
            (_, Structure::Shaped) => slots(full),
            _ => slots(full).filter(|own| Some(own) == slots(other).as_ref()),
        }
    }
}
