//! A pack's recipes as steps that turn numbered goods into others.
//!
//! An ingredient that accepts several items draws on a *pile*, and further steps put each of those
//! items onto it. Amounts are averages.

use super::net::Net;
use super::stocks::Stocks;
use crate::analysis::Workshops;
use crate::analysis::budget::Budget;
use crate::catalog::{Catalog, Choice, Ingredient, Item, Recipe};
use crate::value::{Data, HashMap, HashSet, Id, ItemId, Usage};

/// Stands for any gain of an item that nothing goes on to use.
pub(super) const SURPLUS: usize = 0;
const COST_OF_STEP: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Good<'a> {
    Surplus,
    Stack(ItemId),
    /// With how much of it counts as one.
    Measured(&'a Id, f64),
    /// What is left on it is as good as the items that were put there.
    Pile,
    /// Putting an item on it gives a remainder at once, so all of it has to be used up.
    StrictPile,
}

/// A craft; or, without a recipe, a move onto a pile.
pub(super) struct Step<'a> {
    pub recipe: Option<&'a Recipe>,
    pub net: Net,
}

pub(super) struct Economy<'a> {
    pub goods: Vec<Good<'a>>,
    pub steps: Vec<Step<'a>>,
    /// The goods that some recipe gives tick by tick, as generators give energy.
    pub generated: HashSet<usize>,
}

/// Ingredients share a pile if they have the same choice and data, and are all used up or all worn.
type PileKey<'a> = (*const Choice, &'a Data, bool);

fn pile_key(each: &Ingredient) -> PileKey<'_> {
    (&*each.choice, each.data(), each.usage() == Usage::Consume)
}

/// What a craft draws on for an ingredient.
#[derive(Clone, Copy)]
struct Supply {
    good: usize,
    /// The good that each one leaves, if that is the same for all.
    remainder: Option<usize>,
}

pub(super) struct Builder<'a, 'b> {
    pub catalog: &'a Catalog,
    pub budget: &'b mut Budget,
    pub economy: Economy<'a>,
    pub stocks: Stocks<'a>,
    /// Sorted by id.
    pub fuel_items: Vec<&'a Item>,
    numbers: HashMap<(ItemId, Data), usize>,
    /// By an item's place in the catalog, its goods and their data.
    pub made: Vec<Vec<(usize, Data)>>,
    /// For each good, the latest pile that takes it in as it is.
    latest_pile: Vec<Option<usize>>,
    /// How many kinds of stack each of those piles takes in.
    pile_sizes: HashMap<usize, usize>,
}

impl<'a> Economy<'a> {
    pub fn new(
        catalog: &'a Catalog,
        workshops: &Workshops<'a>,
        recipes: &[&'a Recipe],
        budget: &mut Budget,
    ) -> Option<Self> {
        let economy = Self { goods: vec![Good::Surplus], steps: Vec::new(), generated: HashSet::default() };
        let (made, (numbers, latest_pile, pile_sizes)) = (vec![Vec::new(); catalog.items().len()], Default::default());
        let mut fuel_items: Vec<_> = catalog.items().iter().filter(|item| item.fuel().is_some()).collect();
        fuel_items.sort_by_key(|item| item.entry().id());
        let stocks = Stocks::new(recipes);
        let mut builder =
            Builder { catalog, budget, economy, stocks, fuel_items, numbers, made, latest_pile, pile_sizes };
        let outputs: Vec<_> = recipes.iter().map(|recipe| builder.outputs(recipe)).collect();
        let mut remainders: Vec<_> = catalog.items().iter().filter_map(Item::remainder).collect();
        let ashes = builder.fuel_items.iter().filter_map(|item| item.fuel()?.leaves());
        remainders.extend(ashes.filter_map(|id| catalog.item_id(id.as_str())));
        remainders.sort_by_key(|&item| catalog.item_name(item));
        remainders.into_iter().for_each(|item| _ = builder.stack(item, &Data::new()));
        builder.latest_pile = vec![None; builder.economy.goods.len()];

        // Small choices first, so that a tag's pile can be filled from those of the tags inside it.
        let mut ingredients: Vec<_> = recipes.iter().flat_map(|recipe| recipe.ingredients()).collect();
        ingredients.retain(|each| each.usage() != Usage::Keep);
        ingredients.sort_by_key(|each| each.items().len());
        let mut supplies = HashMap::default();
        for each in ingredients {
            if let std::collections::hash_map::Entry::Vacant(entry) = supplies.entry(pile_key(each)) {
                builder.budget.spend(each.items().len())?;
                let lasts = |tool: &Item| each.usage() != Usage::Consume && tool.max_damage() == 0;
                let is_free = each.usage() != Usage::Consume && catalog.usable_items(each).any(lasts);
                entry.insert(if is_free { None } else { Some(builder.supply(each)?) });
            }
        }

        let mut crafts = Vec::new();
        for (recipe, mut changes) in recipes.iter().zip(outputs) {
            for each in recipe.ingredients().iter().filter(|each| each.usage() != Usage::Keep) {
                let Some(Supply { good, remainder }) = supplies[&pile_key(each)] else { continue };
                let wear = if let Usage::Wear(wear) = each.usage() { wear } else { 1 };
                changes.push((good, -f64::from(wear) * f64::from(each.count())));
                changes.extend(remainder.map(|remainder| (remainder, f64::from(each.count()))));
            }
            for amounts in builder.amounts(recipe, workshops)? {
                crafts.push(Step { recipe: Some(recipe), net: Net::sum([&changes[..], &amounts].concat()) });
            }
        }
        crafts.append(&mut builder.economy.steps);
        Some(Self { steps: crafts, ..builder.economy })
    }

    /// How much a gain of it counts. A loop through a generator could be told as a gain of steam too, but the energy is
    /// what its author would look for.
    pub fn weight(&self, good: usize) -> f64 {
        match good {
            _ if self.is_strict(good) => 0.0,
            _ if self.generated.contains(&good) => 32.0,
            _ => 1.0,
        }
    }

    pub fn is_strict(&self, good: usize) -> bool {
        self.goods[good] == Good::StrictPile
    }
}

impl Builder<'_, '_> {
    pub fn place(&self, item: ItemId) -> usize {
        self.catalog.0.registries[0].place_at(item.into())
    }

    pub fn stack(&mut self, item: ItemId, data: &Data) -> usize {
        let place = self.place(item);
        *self.numbers.entry((item, data.clone())).or_insert_with(|| {
            self.made[place].push((self.economy.goods.len(), data.clone()));
            self.economy.goods.push(Good::Stack(item));
            self.economy.goods.len() - 1
        })
    }

    fn outputs(&mut self, recipe: &Recipe) -> Vec<(usize, f64)> {
        let mut gives = Vec::new();
        for output in recipe.outputs().iter().filter(|output| output.chance() > 0.0) {
            let total: f64 = output.choices().iter().map(|&(weight, _)| f64::from(weight)).sum();
            for (weight, stack) in output.choices() {
                let amount = output.chance() * f64::from(*weight) / total * f64::from(stack.count());
                gives.push((self.stack(stack.item(), stack.data()), amount));
            }
        }
        gives
    }

    fn supply(&mut self, each: &Ingredient) -> Option<Supply> {
        let (catalog, is_worn) = (self.catalog, each.usage() != Usage::Consume);
        let (mut members, mut looked_at) = (Vec::new(), 0);
        for &item in each.items() {
            let place = self.place(item);
            looked_at += self.made[place].len();
            for (good, data) in &self.made[place] {
                if each.data().is_empty() || data.contains(each.data()) {
                    members.push((*good, &catalog.items()[place]));
                }
            }
        }
        self.budget.spend(looked_at)?;

        let left_by = |item: &Item| item.remainder.filter(|_| !is_worn);
        let first_leaves = members.first().and_then(|(_, item)| left_by(item));
        let common = first_leaves.filter(|_| members.iter().all(|(_, item)| left_by(item) == first_leaves));
        let remainder = common.map(|item| self.stack(item, &Data::new()));
        if let ([(good, _)], false) = (&members[..], is_worn) {
            return Some(Supply { good: *good, remainder });
        }

        let pile = self.economy.goods.len();
        self.economy.goods.push(Good::Pile);
        let (mut moves, mut plain) = (Vec::new(), Vec::new());
        for &(good, item) in &members {
            if is_worn {
                moves.push(vec![(good, -1.0), (pile, item.max_damage().into())]);
            } else if let (Some(left), None) = (item.remainder, common) {
                self.economy.goods[pile] = Good::StrictPile;
                moves.push(vec![(good, -1.0), (pile, 1.0), (self.stack(left, &Data::new()), 1.0)]);
            } else {
                plain.push(good);
            }
        }
        let sources = self.with_piles_for_members(&plain);
        if moves.is_empty() {
            plain.iter().for_each(|&good| self.latest_pile[good] = Some(pile));
            self.pile_sizes.insert(pile, plain.len());
        }
        moves.extend(sources.into_iter().map(|good| vec![(good, -1.0), (pile, 1.0)]));
        // The members came in the order of their integers.
        moves.sort_by_key(|changes| changes[0].0);
        self.budget.spend(COST_OF_STEP * moves.len())?;
        self.economy.steps.extend(moves.into_iter().map(|changes| Step { recipe: None, net: Net::sum(changes) }));
        Some(Supply { good: pile, remainder })
    }

    /// The same goods, with an earlier pile in place of its members wherever all of those are there.
    fn with_piles_for_members(&self, goods: &[usize]) -> Vec<usize> {
        let runs = || goods.chunk_by(|&a, &b| self.latest_pile[a] == self.latest_pile[b]);
        let mut present = HashMap::<usize, usize>::default();
        for run in runs() {
            if let Some(pile) = self.latest_pile[run[0]] {
                *present.entry(pile).or_default() += run.len();
            }
        }
        present.retain(|pile, members| self.pile_sizes[pile] == *members);
        let is_covered = |run: &&[usize]| self.latest_pile[run[0]].is_some_and(|pile| present.contains_key(&pile));
        runs().filter(|run| !is_covered(run)).flatten().chain(present.keys()).copied().collect()
    }
}
