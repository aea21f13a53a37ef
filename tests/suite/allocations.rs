//! A lookup allocates nothing.

use std::num::NonZeroUsize;

use craftbox::{Catalog, Definitions, MatchCache, Structure};
use craftbox_tests::large_packs::{self, Grid, WorstCase};

/// How many of the grids match, and how many allocations finding out takes.
fn look_up(catalog: &Catalog, grids: &[Grid]) -> (usize, u64) {
    let (machine, mut hits) = (catalog.machine("g:bench").unwrap(), 0);
    let counted = allocation_counter::measure(|| {
        hits = grids.iter().filter_map(|grid| catalog.find(machine, grid).unwrap()).count()
    });
    (hits, counted.count_total)
}

#[test]
fn hits_and_misses_allocate_nothing() {
    for case in [WorstCase::OverlappingTags, WorstCase::Subsets, WorstCase::OneCommonItem, WorstCase::FiveByFive] {
        let catalog = case.pack(300);
        let (hits, allocations) = look_up(&catalog, &case.grids(&catalog, 200));
        assert!((1..200).contains(&hits), "{case:?}");
        assert_eq!(allocations, 0, "{case:?}");
    }
}

#[test]
fn nor_does_pairing_in_full_on_the_largest_grid() {
    let mut game = Definitions::new();
    game.item("a");
    game.item("b");
    game.machine("bench").grid(64, 64).category("all");
    game.recipe("r", "all", Structure::Subset).row(["a | b", "a"]).output("b");
    let catalog = large_packs::load(game);
    let mut grid = vec![catalog.parse_stack("b").ok(); 64 * 64];
    grid[0] = catalog.parse_stack("a").ok();
    assert_eq!(look_up(&catalog, &[grid]), (1, 0));
}

#[test]
fn a_cache_allocates_only_for_what_is_new_and_forgets_another_catalogs_answers() {
    let mut cache = MatchCache::new(NonZeroUsize::new(20).unwrap());
    let catalogs = [300, 30].map(|recipes| WorstCase::OneCommonItem.pack(recipes));
    let grids = WorstCase::OneCommonItem.grids(&catalogs[0], 20);
    for catalog in &catalogs {
        let machine = catalog.machine("g:bench").unwrap();
        let mut ask_all = || {
            for grid in grids.iter().flat_map(|grid| [grid; 2]) {
                let answers = [cache.find(catalog, machine, grid), catalog.find(machine, grid)];
                let [cached, direct] = answers.map(|found| found.unwrap().map(|found| found.recipe().id()));
                assert_eq!(cached, direct);
            }
        };
        assert!(allocation_counter::measure(&mut ask_all).count_total > 0);
        assert_eq!(allocation_counter::measure(ask_all).count_total, 0);
    }
}
