//! Rust's own lookups, as a library that the C# benchmark races against those through the bindings.
#![allow(unsafe_code, reason = "the benchmark calls this by its name")]

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::LazyLock;

use craftbox::{Catalog, Loader, Stack};

static VANILLA: LazyLock<(Catalog, Vec<Vec<Option<Stack>>>)> = LazyLock::new(|| {
    let corpus = PathBuf::from(std::env::var_os("CRAFTBOX_CORPUS").expect("CRAFTBOX_CORPUS"));
    let catalog = Loader::new(corpus.join("vanilla-26.1.zip")).load_catalog().unwrap();
    let grid = |line: &str| {
        let answer: serde_json::Value = serde_json::from_str(line).unwrap();
        let cells = answer["grid"].as_array().unwrap().iter();
        let is_known = cells.clone().filter_map(|cell| cell.as_str()).all(|id| catalog.item_id(id).is_some());
        is_known.then(|| cells.map(|cell| catalog.parse_stack(cell.as_str()?).ok()).collect())
    };
    let grids =
        std::fs::read_to_string(corpus.join("vanilla-26.1-grids.jsonl")).unwrap().lines().filter_map(grid).collect();
    (catalog, grids)
});

/// Looks up each of vanilla's grids, and says how many gave a recipe.
#[unsafe(no_mangle)]
pub extern "C" fn rust_lookups() -> i32 {
    let (catalog, grids) = &*VANILLA;
    let table = catalog.machine("minecraft:crafting_table").unwrap();
    grids
        .iter()
        .map(|grid| i32::from(black_box(catalog.find(table, grid).unwrap().map(|found| found.recipe())).is_some()))
        .sum()
}
