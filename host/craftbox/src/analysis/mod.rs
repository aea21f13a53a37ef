//! What is wrong with a pack as a whole, or with one grid. Reads only the frozen catalog.

mod amounts;
mod budget;
mod conflicts;
mod contest;
mod dead_ends;
mod finding;
pub(crate) mod guide;
mod itemless;
mod loops;
mod near_misses;
mod never_wins;
pub(crate) mod rates;
mod shared_grid;
mod slips;
mod tank_fit;

pub use finding::Finding;
pub use near_misses::{MissReason, NearMiss};

use crate::catalog::{Catalog, Ingredient, Item, Machine, Recipe};
use crate::value::{HashMap, HashSet, Id, ItemId};

/// The machines of each category and of each processor, sorted by id so that no result depends on the load order.
pub(crate) struct Workshops<'a> {
    of_category: HashMap<&'a Id, Vec<&'a Machine>>,
    of_processor: HashMap<&'a Id, Vec<&'a Machine>>,
}

impl<'a> Workshops<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let mut machines: Vec<_> = catalog.machines().iter().collect();
        machines.sort_by_key(|machine| machine.id());
        let mut of_category = HashMap::<_, Vec<_>>::default();
        let mut of_processor = HashMap::<_, Vec<_>>::default();
        for machine in machines {
            machine
                .processor()
                .iter()
                .for_each(|processor| of_processor.entry(processor.id()).or_default().push(machine));
            machine.categories().iter().for_each(|category| of_category.entry(category).or_default().push(machine));
        }
        Self { of_category, of_processor }
    }

    pub fn listing(&self, category: &Id) -> &[&'a Machine] {
        self.of_category.get(category).map_or(&[], Vec::as_slice)
    }

    pub fn making(&self, recipe: &Recipe) -> impl Iterator<Item = &'a Machine> {
        self.listing(recipe.category()).iter().copied().filter(|machine| machine.has_room_for(recipe))
    }

    /// Those of them whose tanks are large enough.
    fn running(&self, recipe: &Recipe) -> impl Iterator<Item = &'a Machine> {
        self.making(recipe).filter(|machine| tank_fit::misfit(machine, recipe).is_none())
    }

    /// The same, for a recipe that can be crafted or for a processor's odds, which alone among those are guide-only.
    fn running_or_drawing(&self, recipe: &Recipe) -> impl Iterator<Item = &'a Machine> {
        let is_odds = recipe.is_guide_only();
        let drawing = self.of_processor.get(recipe.category()).filter(|_| is_odds).into_iter().flatten().copied();
        drawing.chain((!is_odds).then(|| self.running(recipe)).into_iter().flatten())
    }

    /// Whether some machine can be given its inputs.
    pub fn can_craft(&self, catalog: &Catalog, recipe: &Recipe) -> bool {
        let can_be_met = |each| catalog.usable_items(each).next().is_some();
        !recipe.is_guide_only() && self.running(recipe).next().is_some() && recipe.ingredients().iter().all(can_be_met)
    }

    /// Keeps one of the machines that match alike.
    fn distinct(mut self) -> Self {
        for machines in self.of_category.values_mut() {
            let mut seen = HashSet::default();
            machines.retain(|machine| {
                !machine.outfit.is_empty() || seen.insert((machine.width(), machine.height(), machine.categories()))
            });
        }
        self
    }
}

impl Catalog {
    /// Looks over the whole pack for recipes that conflict, never win or cannot be made, for empty
    /// tags, for loops that yield items or energy from nothing, and for slips such as a misspelt tag or a
    /// forgotten dependency.
    ///
    /// The work is bounded by the pack's size. Where a bound is reached, a finding with the code
    /// `analysis-incomplete` says so.
    ///
    /// ```
    /// use craftbox::{Definitions, Loader, Package, Structure};
    ///
    /// let mut game = Definitions::new();
    /// ["apple", "pie", "tart"].map(|id| _ = game.item(id));
    /// game.machine("oven").category("baking");
    /// game.recipe("pie", "baking", Structure::Shapeless).row(["apple"]).output("pie");
    /// game.recipe("tart", "baking", Structure::Shapeless).row(["apple"]).output("tart");
    /// let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
    ///
    /// let findings = catalog.analyze();
    /// let (oven, grid) = findings[0].example().expect("a conflict has an example");
    /// assert_eq!(catalog.find_all(oven, grid)?.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn analyze(&self) -> Vec<Finding<'_>> {
        let workshops = Workshops::new(self).distinct();
        let mut findings = conflicts::find(self, &workshops);
        findings.extend(itemless::find(self));
        let (dead_ends, mut craftable) = dead_ends::find(self, &workshops);
        findings.extend(dead_ends);
        craftable.extend(self.odds());
        findings.extend(loops::find(self, &workshops, craftable));
        findings.extend(slips::find(self));
        findings
    }

    /// The items of which one slot can hold as many as the ingredient asks for.
    pub(crate) fn usable_items<'a>(&'a self, ingredient: &'a Ingredient) -> impl Iterator<Item = &'a Item> {
        ingredient
            .items()
            .iter()
            .filter_map(|&item| self.item(item))
            .filter(|item| item.max_stack() >= ingredient.count())
    }

    pub(crate) fn item_name(&self, item: ItemId) -> &str {
        self.item(item).map_or("craftbox:unknown", |item| item.entry().id().as_str())
    }
}
