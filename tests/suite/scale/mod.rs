//! Content that scales: several files, patterns, renames and odds.

mod files;
mod former_ids;
mod item_data;
mod odds;
mod patterns;
mod renames;

use craftbox::{Catalog, Loader, Package};
use craftbox_tests::guests::component;
use craftbox_tests::packages::manifest;

const EDIT: &str = "permissions = ['edit']";

fn load(loader: &Loader) -> Catalog {
    loader.load_catalog().unwrap_or_else(|error| panic!("{error}"))
}

/// Such as `2 g:dust`, for a recipe's first output.
fn made(catalog: &Catalog, recipe: &str) -> String {
    let stack = catalog.name_stack(&catalog.parse_recipe(recipe).unwrap().outputs()[0].choices()[0].1);
    format!("{} {}", stack.count, stack.item)
}

/// The guest in `tests/guests/keeper`. `rest` ends its `mod.toml`.
fn keeper(id: &str, version: &str, rest: &str, content: &str) -> Package {
    let manifest = manifest(id, &format!("component = 'keeper.wasm'\n{rest}")).replace("1.0.0", version);
    Package::from_files(
        id,
        [("mod.toml", manifest.into()), ("content.toml", content.into()), ("keeper.wasm", component("keeper"))],
    )
}
