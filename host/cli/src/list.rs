//! `craftbox list`.

use craftbox::{Catalog, Recipe};
use serde_json::{Value as Json, json};

use crate::{Out, Verdict, load, show};

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// The game and the mods, in load order
    Mods,
    /// Every registry's entries, with their integers
    Ids,
    /// Machines, with their grids and categories
    Machines,
    /// Recipes
    Recipes,
    /// Tags, with their items
    Tags,
}

#[derive(clap::Args)]
pub struct Args {
    /// What to list
    what: What,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let runtime = args.load.load()?;
    let catalog = runtime.catalog();
    let (key, header, rows): (_, &[_], Vec<Json>) = match args.what {
        What::Mods => ("mods", &["id", "version", "side", "code", "name"], mods(catalog)),
        What::Ids => ("ids", &["kind", "integer", "id", "name"], ids(catalog)),
        What::Machines => {
            ("machines", &["id", "width", "height", "automatic", "categories", "processor"], machines(catalog))
        }
        What::Tags => ("tags", &["id", "items"], tags(catalog)),
        What::Recipes => {
            let row = if out.json { recipe_json } else { recipe_text };
            (
                "recipes",
                &["id", "category", "structure", "inputs", "outputs", "edited_by"],
                catalog.recipes().iter().map(|r| row(catalog, r)).collect(),
            )
        }
    };
    if out.json {
        out.json_line(&json!({ key: rows }))?;
    } else {
        out.line(show::json_columns(header, &rows))?;
    }
    Ok(true)
}

fn mods(catalog: &Catalog) -> Vec<Json> {
    let row = |info: &craftbox::ModInfo| {
        json!({
            "id": info.id(), "version": info.version(), "side": info.side(), "code": info.has_code(),
            "name": info.name(), "description": info.description(),
        })
    };
    catalog.mods().iter().map(row).collect()
}

fn ids(catalog: &Catalog) -> Vec<Json> {
    let mut rows = Vec::new();
    for registry in catalog.registries() {
        for entry in registry.entries() {
            let mut row = show::entry_json(catalog, registry.kind(), entry);
            (row["kind"], row["integer"]) = (json!(registry.kind()), json!(entry.integer().0));
            rows.push(row);
        }
    }
    rows
}

fn machines(catalog: &Catalog) -> Vec<Json> {
    catalog.machines().iter().map(|machine| json!(machine.view(catalog))).collect()
}

fn tags(catalog: &Catalog) -> Vec<Json> {
    let ids = |items: &[_]| items.iter().filter_map(|&item| Some(catalog.item(item)?.entry().id())).collect::<Vec<_>>();
    catalog.tags().map(|(id, items)| json!({ "id": id, "items": ids(items) })).collect()
}

fn recipe_text(catalog: &Catalog, recipe: &Recipe) -> Json {
    json!({
        "id": recipe.id(), "category": recipe.category(), "structure": recipe.structure().to_string(),
        "inputs": show::pattern(recipe),
        "outputs": recipe.outputs().iter().map(|output| show::output(catalog, output)).collect::<Vec<_>>(),
        "edited_by": recipe.edited_by().collect::<Vec<_>>(),
    })
}

fn recipe_json(catalog: &Catalog, recipe: &Recipe) -> Json {
    json!(recipe.view(catalog))
}
