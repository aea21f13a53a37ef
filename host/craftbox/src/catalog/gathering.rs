//! Finding a recipe's ingredients anywhere in an inventory.

use super::{Catalog, Ingredient, Recipe};
use crate::value::{HashMap, Stack, Usage};

/// All of an inventory's stacks that are alike.
struct Heap {
    sample: Stack,
    count: u64,
}

/// Shares heaps out among the ingredients of one craft.
struct Sharing<'a> {
    ingredients: &'a [Ingredient],
    /// For each ingredient, the heaps that it accepts, and the one that it has been given.
    options: &'a [Vec<usize>],
    given: Vec<Option<usize>>,
    /// For each heap.
    left: Vec<u64>,
}

impl Sharing<'_> {
    fn count(&self, ingredient: usize) -> u64 {
        self.ingredients[ingredient].count.into()
    }

    fn give(&mut self, ingredient: usize, heap: Option<usize>) {
        let count = self.count(ingredient);
        std::mem::replace(&mut self.given[ingredient], heap).into_iter().for_each(|old| self.left[old] += count);
        heap.into_iter().for_each(|new| self.left[new] -= count);
    }

    /// If no heap has enough left, it tries to send another ingredient elsewhere.
    fn serve(&mut self, ingredient: usize, tried: &mut [bool]) -> bool {
        let (options, needed) = (&self.options[ingredient], self.count(ingredient));
        if let Some(&heap) = options.iter().find(|&&heap| self.left[heap] >= needed) {
            self.give(ingredient, Some(heap));
            return true;
        }
        for &heap in options {
            if std::mem::replace(&mut tried[heap], true) {
                continue;
            }
            for other in 0..self.given.len() {
                if self.given[other] != Some(heap) || self.left[heap] + self.count(other) < needed {
                    continue;
                }
                self.give(other, None);
                self.give(ingredient, Some(heap));
                if self.serve(other, tried) {
                    return true;
                }
                self.give(ingredient, None);
                self.give(other, Some(heap));
            }
        }
        false
    }
}

/// The heaps that a recipe has a use for.
struct Stock<'a> {
    ingredients: &'a [Ingredient],
    heaps: Vec<Heap>,
    options: Vec<Vec<usize>>,
}

impl<'a> Stock<'a> {
    fn new(catalog: &Catalog, recipe: &'a Recipe, slots: &[Option<Stack>]) -> Self {
        let ingredients = recipe.ingredients();
        let (mut heaps, mut places) = (Vec::new(), HashMap::default());
        for held in slots.iter().flatten().filter(|held| ingredients.iter().any(|each| each.suits(held))) {
            let place = *places.entry((held.item, &held.data)).or_insert(heaps.len());
            heaps.extend((place == heaps.len()).then(|| Heap { sample: held.clone(), count: 0 }));
            heaps[place].count += u64::from(held.count());
        }
        // What few ingredients can use goes first, so that "any plank" leaves the oak to "an oak plank".
        heaps.sort_by_cached_key(|Heap { sample, .. }| {
            let takers = ingredients.iter().filter(|each| each.suits(sample)).count();
            (takers, catalog.item(sample.item).map(|item| &item.entry.id))
        });
        let options_of = |each: &Ingredient| (0..heaps.len()).filter(|&heap| each.suits(&heaps[heap].sample)).collect();
        Self { ingredients, options: ingredients.iter().map(options_of).collect(), heaps }
    }

    /// A heap for each ingredient, if there is enough for one craft.
    fn share_out(&self) -> Option<Vec<usize>> {
        let Self { ingredients, heaps, options } = self;
        let (given, left) = (vec![None; ingredients.len()], heaps.iter().map(|heap| heap.count).collect());
        let mut sharing = Sharing { ingredients, options, given, left };
        let mut order = Vec::from_iter(0..ingredients.len());
        order.sort_by_key(|&each| (ingredients[each].items().len(), std::cmp::Reverse(ingredients[each].count)));
        let is_enough = order.into_iter().all(|each| sharing.serve(each, &mut vec![false; heaps.len()]));
        is_enough.then(|| sharing.given.into_iter().flatten().collect())
    }
}

impl Ingredient {
    /// Whether a stack would meet it, if it were large enough.
    pub(crate) fn suits(&self, stack: &Stack) -> bool {
        self.choice.holds(stack.item) && stack.data.contains(&self.data)
    }
}

impl Catalog {
    /// How many crafts of a recipe the items in `slots` are enough for, wherever they lie. Tools count for as long as they
    /// last. It looks at items alone, and gives `u32::MAX` for a recipe that uses none up.
    ///
    /// ```
    /// # use craftbox::{Definitions, Loader, Package, Structure};
    /// # let mut game = Definitions::new();
    /// # game.item("plank");
    /// # game.item("stick");
    /// # game.machine("bench").category("crafting");
    /// game.recipe("stick", "crafting", Structure::Shapeless).row(["2 plank"]).output("4 stick");
    /// # let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
    /// let inventory = [Some(catalog.parse_stack("3 plank")?), None, Some(catalog.parse_stack("4 plank")?)];
    /// assert_eq!(catalog.affordable(catalog.parse_recipe("stick")?, &inventory), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn affordable(&self, recipe: &Recipe, slots: &[Option<Stack>]) -> u32 {
        let (mut stock, mut crafts) = (Stock::new(self, recipe, slots), 0u64);
        // The crafts that each heap has served as a tool, since the last of it broke.
        let mut served = vec![0u64; stock.heaps.len()];
        // Each round makes as many as it can in one way, which leaves too little in at least one heap.
        while let Some(given) = stock.share_out().filter(|_| crafts < u32::MAX.into()) {
            let mut uses = HashMap::<usize, Use>::default();
            for (ingredient, heap) in recipe.ingredients().iter().zip(given) {
                uses.entry(heap).or_default().add(self, ingredient, &stock.heaps[heap].sample);
            }
            let limits = uses.iter().map(|(&heap, each)| each.most(stock.heaps[heap].count, served[heap]));
            let times = limits.fold(u32::MAX.into(), u64::min);
            for (heap, Use { consumed, worn, life, .. }) in uses {
                served[heap] += if worn > 0 { times } else { 0 };
                let used = times * consumed + served[heap] / life.max(1) * worn;
                stock.heaps[heap].count = stock.heaps[heap].count.saturating_sub(used);
                served[heap] %= life.max(1);
            }
            crafts += times;
        }
        crafts.try_into().unwrap_or(u32::MAX)
    }

    /// Takes one craft's ingredients out of `slots`, if they are all there. Gives each with a slot that it came from.
    #[cfg(feature = "runtime")]
    pub(crate) fn gather(&self, recipe: &Recipe, slots: &mut [Option<Stack>]) -> Option<Vec<(usize, Stack)>> {
        let (stock, mut gathered) = (Stock::new(self, recipe, slots), Vec::new());
        for (ingredient, heap) in recipe.ingredients().iter().zip(stock.share_out()?) {
            let (sample, mut wanted, mut source) = (&stock.heaps[heap].sample, ingredient.count, 0);
            for (place, slot) in slots.iter_mut().enumerate() {
                let Some(held) = slot.as_ref().filter(|held| wanted > 0 && held.stacks_with(sample)) else { continue };
                let taken = wanted.min(held.count());
                (*slot, wanted, source) = (held.with_count(held.count() - taken), wanted - taken, place);
            }
            gathered.push((source, sample.with_count(ingredient.count)?));
        }
        Some(gathered)
    }
}

/// What one craft needs of one heap.
#[derive(Default)]
struct Use {
    consumed: u64,
    kept: u64,
    worn: u64,
    /// For how many crafts a worn one lasts.
    life: u64,
}

impl Use {
    fn add(&mut self, catalog: &Catalog, ingredient: &Ingredient, sample: &Stack) {
        let count = u64::from(ingredient.count);
        match (ingredient.usage, catalog.item(sample.item).map_or(0, |item| item.max_damage)) {
            (Usage::Consume, _) => self.consumed += count,
            (Usage::Wear(wear @ 1..), max_damage @ 1..) => {
                self.worn += count;
                self.life = max_damage.saturating_sub(sample.data.damage()).div_ceil(wear).max(1).into();
            }
            _ => self.kept += count,
        }
    }

    /// For a heap that is enough for one craft.
    fn most(&self, count: u64, served: u64) -> u64 {
        let spare = count - self.kept;
        match (self.consumed, self.worn) {
            (0, 0) => u64::MAX,
            (consumed, 0) => spare / consumed,
            (0, worn) => (spare / worn).saturating_mul(self.life).saturating_sub(served).max(1),
            // Both ways at once: as if each craft broke its tools, which the next round makes up for.
            (consumed, worn) => spare / (consumed + worn),
        }
    }
}
