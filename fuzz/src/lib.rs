//! What the fuzz targets share.

use craftbox::{Catalog, Diagnostic, Loader, Package, Stack, printable};

/// Loads a package beside a small game. Whatever it holds, nothing panics, every message is safe to
/// print, and each recipe's own ingredients can be looked up.
pub fn load(package: Package) {
    let game = [
        ("mod.toml", "[mod]\nid = 'base'\nversion = '1.0.0'"),
        ("content.toml", "items.stick = {}\nkinds.creature = {}"),
    ];
    load_with(&Loader::new(Package::from_files("base", game)).mods(package));
}

/// The same checks, on whatever the loader has.
pub fn load_with(loader: &Loader) {
    match loader.load_catalog() {
        Ok(catalog) => {
            check_messages(catalog.diagnostics());
            look_up(&catalog);
        }
        Err(error) => check_messages(error.diagnostics()),
    }
}

fn check_messages(diagnostics: &[Diagnostic]) {
    for text in diagnostics.iter().map(ToString::to_string) {
        assert_eq!(printable(&text), text);
    }
}

fn look_up(catalog: &Catalog) {
    for recipe in catalog.recipes() {
        let (width, height) = if recipe.structure().is_positional() { recipe.size() } else { (16, 8) };
        let mut grid = vec![None; width * height];
        for (number, each) in recipe.ingredients().iter().enumerate() {
            let slot =
                if recipe.structure().is_positional() { each.position().1 * width + each.position().0 } else { number };
            grid[slot] = each
                .items()
                .last()
                .and_then(|&item| Stack::new(item, each.count()))
                .map(|s| s.with_data(each.data().clone()));
        }
        let can_match = !recipe.is_guide_only() && recipe.ingredients().iter().all(|each| !each.items().is_empty());
        let found = catalog.find_in(catalog.category(recipe.category().as_str()).unwrap(), width, &grid).unwrap();
        assert_eq!(found.iter().any(|found| found.recipe().id() == recipe.id()), can_match);
    }
}
