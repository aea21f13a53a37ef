//! The index against a linear search, on the vanilla pack's answer key.

use std::hint::black_box;
use std::num::NonZeroUsize;

use craftbox::{Loader, MatchCache};
use craftbox_tests::linear::Linear;
use craftbox_tests::{corpus, timing};

fn main() {
    let catalog = Loader::new(corpus::path("vanilla-26.1.zip")).load_catalog().unwrap();
    let table = catalog.machine("minecraft:crafting_table").unwrap();
    let linear = Linear::new(&catalog, table);
    let grids: Vec<_> = corpus::answers().iter().map(|answer| answer.slots(&catalog)).collect();
    let mut cache = MatchCache::new(&catalog, NonZeroUsize::new(grids.len()).unwrap());
    for grid in &grids {
        let expected = linear.find(grid).map(|recipe| recipe.id());
        assert_eq!(catalog.find(table, grid).unwrap().map(|found| found.recipe().id()), expected);
        assert_eq!(cache.find(table, grid).unwrap().map(|found| found.recipe().id()), expected);
    }

    let [by_search, by_index, by_cache] = timing::race([
        &mut || grids.iter().for_each(|grid| _ = black_box(linear.find(grid))),
        &mut || grids.iter().for_each(|grid| _ = black_box(catalog.find(table, grid))),
        &mut || grids.iter().for_each(|grid| _ = black_box(cache.find(table, grid))),
    ])
    .map(|seconds| seconds * 1e9 / grids.len() as f64);
    println!("vanilla 26.1, {} grids on the crafting table", grids.len());
    println!("  linear search  {by_search:7.0} ns a lookup");
    println!("  index          {by_index:7.0} ns a lookup, {:.1} times as fast", by_search / by_index);
    println!("  cache, all hit {by_cache:7.0} ns a lookup, {:.1} times as fast", by_search / by_cache);
}
