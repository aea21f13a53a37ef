//! The index against a linear search, and against the least that any lookup could do.

use std::hint::black_box;
use std::num::NonZeroUsize;

use craftbox::{Catalog, CatalogId, Loader, Machine, MatchCache, Recipe, Stack};
use craftbox_tests::large_packs::{self, Grid, WorstCase};
use craftbox_tests::linear::Linear;
use craftbox_tests::{corpus, timing::race};

use crate::Target::{Faster, Within};
use crate::row;

const LARGE: usize = 100_000;

/// Grids on a machine, on all of which the index and the linear search agree.
struct Case<'a> {
    catalog: &'a Catalog,
    machine: &'a Machine,
    linear: Linear<'a>,
    grids: Vec<Grid>,
}

impl<'a> Case<'a> {
    fn new(catalog: &'a Catalog, machine: &str, grids: Vec<Grid>) -> Self {
        let machine = catalog.parse_machine(machine).unwrap();
        let linear = Linear::new(catalog, machine);
        for grid in &grids {
            assert_eq!(
                catalog.find(machine, grid).unwrap().map(|found| found.recipe().id()),
                linear.find(grid).map(Recipe::id)
            );
        }
        Self { catalog, machine, linear, grids }
    }

    fn by_index(&self) {
        for grid in &self.grids {
            black_box(self.catalog.find(self.machine, grid).unwrap().map(|found| found.recipe()));
        }
    }

    /// Seconds a lookup, by the index and by `other`.
    fn against(&self, mut other: impl FnMut()) -> [f64; 2] {
        race([&mut || self.by_index(), &mut other]).map(|seconds| seconds / self.grids.len() as f64)
    }

    fn against_search(&self, work: &str, target: f64) {
        let [index, search] = self.against(|| self.grids.iter().for_each(|grid| _ = black_box(self.linear.find(grid))));
        row(work, index, "linear search", search, Faster(target));
    }
}

fn vanilla() -> Catalog {
    Loader::new(corpus::path("vanilla-26.1.zip")).load_catalog().unwrap()
}

fn answer_key(catalog: &Catalog) -> Case<'_> {
    Case::new(catalog, "crafting_table", corpus::answers().iter().map(|answer| answer.slots(catalog)).collect())
}

/// All that matters of a grid to vanilla recipes, which ask for no counts or data.
fn key(grid: &[Option<Stack>]) -> [u32; 9] {
    std::array::from_fn(|slot| grid[slot].as_ref().map_or(u32::MAX, |stack| CatalogId::from(stack.item()).0))
}

pub fn real_recipes() {
    let vanilla = vanilla();
    let small = answer_key(&vanilla);
    small.against_search("Lookup, vanilla's 4,000 grids", 30.0);

    let known: foldhash::HashMap<_, _> =
        small.grids.iter().filter_map(|grid| Some((key(grid), small.linear.find(grid)?))).collect();
    for grid in &small.grids {
        assert_eq!(known.get(&key(grid)).map(|recipe| recipe.id()), small.linear.find(grid).map(Recipe::id));
    }
    let [index, probe] = small.against(|| small.grids.iter().for_each(|grid| _ = black_box(known.get(&key(grid)))));
    row("The same", index, "one hash-map probe", probe, Within(8.0));

    let recipes: Vec<_> = vanilla.recipes().iter().filter(|recipe| small.machine.can_make(recipe)).collect();
    let catalog = large_packs::load(large_packs::copies_of(&vanilla, &recipes, LARGE));
    let grids = large_packs::grids(&catalog, catalog.parse_machine("crafting_table").unwrap(), small.grids.len(), 4);
    let large = Case::new(&catalog, "crafting_table", grids);
    large.against_search("Lookup among 100,000 recipes", 3000.0);
    let [in_large, in_small] = large.against(|| small.by_index());
    row("The same", in_large, "our time on vanilla", in_small, Within(2.0));
}

pub fn worst_cases() {
    for (case, work) in [
        (WorstCase::OverlappingTags, "100,000 recipes, all of overlapping tags"),
        (WorstCase::Subsets, "100,000 subset recipes, full slots"),
        (WorstCase::OneCommonItem, "100,000 recipes, one item in most"),
        (WorstCase::FiveByFive, "100,000 recipes of 5 by 5, near misses"),
    ] {
        let catalog = case.pack(LARGE);
        Case::new(&catalog, "bench", case.grids(&catalog, 500)).against_search(work, 100.0);
    }
}

/// Each grid is looked up as its stacks shrink from 64 to 1, after a first lookup that is not timed.
pub fn repeating() {
    let catalog = vanilla();
    let Case { machine, linear, grids, .. } = answer_key(&catalog);
    let shrinking = |grid: &Grid| {
        (1..=64).rev().map(|count| grid.iter().map(|slot| slot.as_ref()?.with_count(count)).collect()).collect()
    };
    let runs: Vec<Vec<Grid>> =
        grids.iter().filter(|grid| linear.find(grid).is_some()).take(20).map(shrinking).collect();
    let room = NonZeroUsize::new(16).unwrap();
    let mut ours: Vec<_> = runs.iter().map(|_| MatchCache::new(room)).collect();
    let mut theirs: Vec<_> = runs.iter().map(|_| lru::LruCache::new(room)).collect();
    let by_ours =
        |cache: &mut MatchCache, grid| cache.find(&catalog, machine, grid).unwrap().map(|found| found.recipe());
    let by_theirs = |cache: &mut lru::LruCache<_, _>, grid| *cache.get_or_insert(key(grid), || linear.find(grid));
    for (number, run) in runs.iter().enumerate() {
        for grid in run {
            assert_eq!(
                by_ours(&mut ours[number], grid).map(Recipe::id),
                by_theirs(&mut theirs[number], grid).map(Recipe::id)
            );
        }
    }
    let [ours, theirs] = race([
        &mut || {
            runs.iter()
                .zip(&mut ours)
                .for_each(|(run, cache)| run.iter().for_each(|grid| _ = black_box(by_ours(cache, grid))))
        },
        &mut || {
            runs.iter()
                .zip(&mut theirs)
                .for_each(|(run, cache)| run.iter().for_each(|grid| _ = black_box(by_theirs(cache, grid))))
        },
    ])
    .map(|seconds| seconds / (64 * runs.len()) as f64);
    row("A machine repeating a craft, with `MatchCache`", ours, "linear search with an LRU cache", theirs, Faster(1.0));
}

pub fn threads() {
    let (catalog, threads) = (vanilla(), std::thread::available_parallelism().unwrap().get());
    let case = answer_key(&catalog);
    let work = || (0..100).for_each(|_| case.by_index());
    let [one, all] =
        race([&mut || work(), &mut || std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)))]);
    println!("\n{threads} threads on one catalog make {:.2}× the lookups of one.", threads as f64 * one / all);
}
